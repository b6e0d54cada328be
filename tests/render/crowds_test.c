/* More large segments than the renderer's lists have room for. */
#include "render/context.h"
#include "support/studio.h"

static void add_copies(ks_trails_desc desc, uint32_t count, vec3 from, vec3 to) {
    desc.count = count;
    desc.capacity = 2;
    empty_the_scene();
    const ks_trails trails = add_trails(desc);
    for (uint32_t i = 0; i < count; i++) {
        push(trails, i, 0, from.x, from.y, from.z);
        push(trails, i, 1, to.x, to.y, to.z);
    }
}

static void tune(const char *name, double value) {
    assert_ok(ks_renderer_set_tuning(studio.context->renderer, name, value));
}

/* Each covers all 256 tiles, and the lists hold 512 such. */
TEST(segments_that_find_the_lists_full_give_the_same_sums) {
    ks_trails_desc desc = plain_trails();
    desc.width = 1000;
    desc.opacity = 0.01;
    tune("most_segments", 4096);
    add_copies(desc, 1000, (vec3){-100, 0, 0}, (vec3){100, 0, 0});
    const picture *p = shoot(1);
    EACH_PIXEL(x, y)
    assert_near(p->at[y][x][0], 10, 0.005);
    studio.view.shuffle = 30001;
    assert_same_bytes(p, shoot(1));
}

static void add_crowd(ks_facing facing, ks_blend blend) {
    DEFAULTS(ks_wander, wander);
    wander.count = 40;
    wander.speed = 8;
    ks_trails_desc desc = plain_trails();
    desc.wander = &wander;
    desc.lifetime = desc.fade = 2;
    desc.opacity = desc.softness = desc.sheen = 0.3;
    desc.cap = KS_CAP_ROUND;
    desc.facing = facing;
    desc.blend = blend;
    empty_the_scene();
    add_trails(desc);
}

/* The eye is among the ribbons, so some are clipped. */
TEST(segments_that_find_no_room_give_the_same_sums) {
    look_from((vec3){0, 0, 3}, (vec3){0});
    const ks_blend blends[] = {KS_BLEND_ADD, KS_BLEND_WEIGHTED, KS_BLEND_OVER};
    for (size_t i = 0; i < KS_COUNT(blends); i++) {
        add_crowd(i == 1 ? KS_FACING_TWIST : KS_FACING_CAMERA, blends[i]);
        tune("most_segments", 1e9);
        const picture *roomy = shoot(3);
        const ks_stats stats = last_stats();
        assert_true(total_light(roomy) > 1000 && stats.segments > 600);
        for (studio.view.shuffle = 1; studio.view.shuffle < 3; studio.view.shuffle++) {
            tune("most_segments", studio.view.shuffle == 1 ? 1 : 300);
            assert_same_bytes(roomy, shoot(3));
            assert_true(last_stats().pixel_adds > stats.pixel_adds);
        }
        studio.view.shuffle = 0;
    }
}

/* An oriented ribbon through the near plane asks for the most segments that a span can have, which
 * the renderer cannot foresee. */
TEST(room_grows_to_what_is_wanted_and_changes_no_pixel) {
    ks_trails_desc desc = plain_trails();
    desc.facing = KS_FACING_FIXED;
    desc.width = 0.04;
    look_from((vec3){0}, (vec3){0, 0, -1});
    add_copies(desc, 1, (vec3){0.2, 0, -5}, (vec3){0.2, 0, 5});
    const double one = total_light(shoot(1));
    const uint64_t bytes = last_stats().device_bytes;
    add_copies(desc, 150, (vec3){0.2, 0, -5}, (vec3){0.2, 0, 5});
    const picture *first = shoot(1);
    const uint64_t adds = last_stats().pixel_adds;
    assert_near(total_light(first) / one, 150, 0.1);
    assert_same_bytes(first, shoot(1));
    assert_true(last_stats().pixel_adds < adds && last_stats().device_bytes > bytes + (4 << 20));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST_WITH(room_grows_to_what_is_wanted_and_changes_no_pixel, KS_RASTER_COMPUTE),
        STUDIO_TEST_WITH(segments_that_find_the_lists_full_give_the_same_sums, KS_RASTER_COMPUTE),
        WITH_EACH_RASTERISER(segments_that_find_no_room_give_the_same_sums),
    };
    return RUN_STUDIO_TESTS(tests);
}
