/* What the tests of strands, depth of field and the shading of gears share. */
#ifndef TESTS_RENDER_EFFECTS_H
#define TESTS_RENDER_EFFECTS_H

#include "render/context.h"
#include "support/studio.h"

/* Neither the order of work nor a lack of room for segments changes a byte, and the rasterisers
 * agree. */
static inline void assert_exact(double time) {
    ks_renderer *renderer = studio.context->renderer;
    const ks_view view = studio.view;
    const picture *first = shoot(time);
    assert_true(total_light(first) > 10);
    for (studio.view.shuffle = 1; studio.view.shuffle <= 3; studio.view.shuffle++) {
        const double room = studio.view.shuffle == 2 ? 50 : 1e9;
        assert_ok(ks_renderer_set_tuning(renderer, "most_segments", room));
        assert_same_bytes(first, glance(time));
    }
    studio.view = view;
    studio.view.raster = KS_RASTER_COMPUTE;
    assert_near(greatest_difference(first, glance(time)), 0, 0.01);
    studio.view = view;
}

/* Of the red light in some columns, about its middle, in pixels squared. */
static inline double vertical_variance(const picture *p, int left, int right) {
    double sum = 0, first = 0, second = 0;
    EACH_PIXEL(x, y) {
        const double light = x >= left && x < right ? p->at[y][x][0] : 0;
        sum += light;
        first += light * y;
        second += light * y * y;
    }
    return second / sum - first * first / (sum * sum);
}

static inline ks_trails add_wanderers(ks_trails_desc desc, uint32_t count, double radius) {
    DEFAULTS(ks_wander, wander);
    wander.count = count;
    wander.radius = wander.speed = radius;
    desc.wander = &wander;
    desc.lifetime = 2;
    return add_trails(desc);
}

#endif
