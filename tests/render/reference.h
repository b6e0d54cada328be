/* The plain way to draw a ribbon, in double precision: cut it into specks far smaller than a pixel,
 * and give the area of each to the pixel that it is in. */
#ifndef TESTS_RENDER_REFERENCE_H
#define TESTS_RENDER_REFERENCE_H

#include "support/studio.h"

typedef struct ribbon {
    vec3 (*position)(double time);
    vec3 (*side)(double time); /* a unit vector; null faces the camera */
    double now, lifetime, width, opacity, fade;
} ribbon;

/* Where a point of the ribbon is in the picture. `across` runs from -1 to 1. */
static inline vec3 ribbon_place(const ribbon *r, double time, double across) {
    const vec3 point = r->position(time);
    const double offset = across * r->width / 2;
    if (r->side)
        return project(vec3_add_scaled(point, r->side(time), offset));
    const double *view = studio.view.view;
    const vec3 middle = project(point), right = {view[0], view[4], view[8]};
    const vec3 way = vec3_sub(project(r->position(time + 1e-6)), project(r->position(time - 1e-6)));
    const double scale = project(vec3_add(point, right)).x - middle.x;
    return vec3_add_scaled(middle, vec3_unit((vec3){-way.y, way.x, 0}), offset * scale);
}

static inline const picture *draw_reference(const ribbon *r) {
    enum {
        ALONG = 4000,
        ACROSS = 101
    };
    picture *p = blank_picture();
    vec3 ribs[2][ACROSS + 1];
    for (int i = 0; i <= ALONG; i++) {
        vec3 *rib = ribs[i % 2], *last = ribs[1 - i % 2];
        const double alpha = r->opacity * pow((i - 0.5) / ALONG, r->fade);
        for (int j = 0; j <= ACROSS; j++)
            rib[j] =
                ribbon_place(r, r->now - r->lifetime * (ALONG - i) / ALONG, 2.0 * j / ACROSS - 1);
        for (int j = 0; i > 0 && j < ACROSS; j++) {
            const vec3 at = vec3_mix(last[j], rib[j + 1], 0.5);
            const double area =
                fabs(vec3_cross(vec3_sub(rib[j + 1], last[j]), vec3_sub(rib[j], last[j + 1])).z) /
                2;
            if (at.x >= 0 && at.x < SIDE && at.y >= 0 && at.y < SIDE)
                p->at[(int)at.y][(int)at.x][0] += (float)(area * alpha);
        }
    }
    return p;
}

/* The same light to 2%, and no edge further than a third of a pixel from its place. */
static inline void assert_like_reference(const picture *drawn, const ribbon *r) {
    const picture *expected = draw_reference(r);
    double misplaced = 0, worst = 0;
    EACH_PIXEL(x, y) {
        const double error = fabs((double)drawn->at[y][x][0] - expected->at[y][x][0]);
        misplaced += error;
        worst = fmax(worst, error);
    }
    assert_true(total_light(expected) > 10);
    assert_near(total_light(drawn) / total_light(expected), 1, 0.02);
    assert_between(worst / brightest(expected), 0, 0.4);
    assert_between(misplaced / total_light(expected), 0, 0.15);
}

#endif
