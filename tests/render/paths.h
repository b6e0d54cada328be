/* Paths in the plane z = 0, sampled at any spacing and with noise, as keys or by pushing. A path's
 * time is the distance along it. */
#ifndef TESTS_RENDER_PATHS_H
#define TESTS_RENDER_PATHS_H

#include <stdlib.h>

#include "support/studio.h"

#define OPACITY 0.3

typedef struct path {
    vec3 (*place)(const struct path *self, double time);
    double length;
    double heading, turn; /* radians: at its start; and at its corner, or over all of its arc */
} path;

static inline vec3 along(double heading, double distance) {
    return (vec3){distance * cos(heading), distance * sin(heading), 0};
}

/* Two arms that meet at the origin. */
static inline vec3 on_corner(const path *self, double time) {
    const double past = time - self->length / 2;
    return along(self->heading + (past > 0 ? self->turn : 0), past);
}

static inline vec3 on_arc(const path *self, double time) {
    return along(self->heading + self->turn * time / self->length, self->length / self->turn);
}

typedef struct sampling {
    double spacing, noise; /* the noise is the most that a sample is moved */
    bool pushed;
    uint32_t resting; /* more samples, at the end */
    uint64_t seed;
} sampling;

static inline ks_trails_desc ribbon_of(double width) {
    ks_trails_desc desc = plain_trails();
    desc.curve = KS_CURVE_LINEAR;
    desc.lifetime = 1000;
    desc.opacity = OPACITY;
    desc.width = width;
    return desc;
}

static inline vec3 any_noise(uint64_t *seed, double most) {
    const vec3 way = {ks_random(seed) - 0.5, ks_random(seed) - 0.5, ks_random(seed) - 0.5};
    return vec3_scale(vec3_unit(way), most * sqrt(ks_random(seed)));
}

/* The middle of the path is always a sample. A rest lasts one second. */
static inline void show_path(ks_trails_desc desc, const path *clean, sampling how) {
    const size_t moving = 2 * (size_t)ceil(clean->length / how.spacing / 2);
    const size_t count = moving + 1 + how.resting;
    double(*rows)[4] = malloc(count * sizeof *rows);
    for (size_t i = 0; i < count; i++) {
        const double time = clean->length * (double)KS_MIN(i, moving) / (double)moving;
        rows[i][0] = time + (i > moving ? (double)(i - moving) / how.resting : 0);
        vec3_store(vec3_add(clean->place(clean, time), any_noise(&how.seed, how.noise)),
                   &rows[i][1]);
    }
    empty_the_scene();
    if (how.pushed) {
        desc.count = 1;
        desc.capacity = (uint32_t)KS_MIN(count + 37, 16384);
        const ks_trails trails = add_trails(desc);
        for (int i = 0; i < 50; i++) /* so that the ring wraps */
            push(trails, 0, i - 1e4, i, 1000, 0);
        assert_ok(ks_trails_break(studio.scene, trails, 0, 1));
        for (size_t i = 0; i < count; i++)
            push(trails, 0, rows[i][0], rows[i][1], rows[i][2], rows[i][3]);
    } else {
        add_keyed(desc, rows[0], count);
    }
    free(rows);
}

#endif
