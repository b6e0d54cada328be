/* More than the renderer has room for: in the bins' lists, in a tile, and for segments. */
#include "render/context.h"
#include "render/state.h"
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

#define RENDERER (studio.context->renderer)

/* Each covers all 256 tiles. */
TEST(lists_that_are_short_of_room_give_the_same_sums) {
    ks_trails_desc desc = plain_trails();
    desc.width = 1000;
    desc.opacity = 0.01;
    add_copies(desc, 1000, (vec3){-100, 0, 0}, (vec3){100, 0, 0});
    const picture *p = shoot(1);
    EACH_PIXEL(x, y)
    assert_near(p->at[y][x][0], 10, 0.005);
    studio.view.shuffle = 30001;
    for (RENDERER->most_entries = 5000; RENDERER->most_entries < 1000000;
         RENDERER->most_entries *= 8)
        assert_same_bytes(p, glance(1));
}

/* Lavapipe ends a loop after 65,535 turns, and a GPU would keep one invocation at it alone. */
TEST(a_crowded_tile_loses_nothing) {
    ks_trails_desc desc = plain_trails();
    desc.width = 4;
    const ks_blend blends[] = {KS_BLEND_ADD, KS_BLEND_OVER};
    for (size_t i = 0; i < KS_COUNT(blends); i++) {
        desc.blend = blends[i];
        desc.opacity = 1.0 / 40000;
        RENDERER->most_segments = 1 << 17;
        add_copies(desc, 70000, (vec3){1, 4, 0}, (vec3){7, 4, 0});
        assert_near(light_at(shoot(1), (vec3){4.5, 4.5, 0}), i ? 1 - exp(-1.75) : 1.75, 0.03);
    }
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

static void assert_unmoved_by_order(const picture *p, double time) {
    for (studio.view.shuffle = 1; studio.view.shuffle < 3; studio.view.shuffle++)
        assert_same_bytes(p, glance(time));
    studio.view.shuffle = 0;
}

/* With a little too little they are cut more coarsely, and with far too little they are splatted.
 */
TEST(with_no_room_for_segments_a_picture_is_rougher_but_as_exact) {
    look_from((vec3){0, 0, 9}, (vec3){0});
    const ks_blend blends[] = {KS_BLEND_ADD, KS_BLEND_WEIGHTED, KS_BLEND_OVER};
    for (size_t i = 0; i < KS_COUNT(blends); i++) {
        add_crowd(i == 1 ? KS_FACING_TWIST : KS_FACING_CAMERA, blends[i]);
        RENDERER->most_segments = RENDERER->most_entries = 0;
        const picture *roomy = shoot(3);
        const ks_stats stats = last_stats();
        assert_true(total_light(roomy) > 1000 && stats.segments > 600 && stats.coarsened == 0);
        RENDERER->most_entries = 5 * (uint32_t)stats.segments;
        assert_same_bytes(roomy, glance(3));

        RENDERER->most_entries = 0;
        const uint32_t rooms[] = {(uint32_t)stats.segments * 3 / 4, 8};
        for (size_t k = 0; k < KS_COUNT(rooms); k++) {
            RENDERER->most_segments = rooms[k];
            const picture *cramped = shoot(3);
            assert_true(last_stats().coarsened > 0 || last_stats().pixel_adds > stats.pixel_adds);
            assert_near(total_light(cramped) / total_light(roomy), 1, 0.1);
            assert_unmoved_by_order(cramped, 3);
        }
    }
}

/* An oriented ribbon through the near plane asks for the most segments that a span can have, which
 * the renderer cannot foresee. */
TEST(spans_that_want_too_many_segments_are_cut_coarsely_and_all_drawn) {
    ks_trails_desc desc = plain_trails();
    desc.facing = KS_FACING_FIXED;
    desc.width = 0.04;
    look_from((vec3){0}, (vec3){0, 0, -1});
    add_copies(desc, 1, (vec3){0.2, 0, -5}, (vec3){0.2, 0, 5});
    const double one = total_light(shoot(1));
    add_copies(desc, 300, (vec3){0.2, 0, -5}, (vec3){0.2, 0, 5});
    const picture *first = shoot(1);
    assert_int_equal(last_stats().coarsened, 300);
    assert_near(total_light(first) / one, 300, 3);
    assert_unmoved_by_order(first, 1);
}

/* The middle of the spiral carries. The trail is too thin to light anything, but needs tiles. */
TEST(a_summed_view_has_the_bytes_that_tiles_would_give) {
    DEFAULTS(ks_spiral_desc, points);
    points.count = 20000;
    points.spacing = 0.3;
    points.size = 3;
    points.color[0] = 70;
    ks_spiral spiral;
    assert_ok(ks_spiral_create(studio.scene, &points, &spiral));
    const picture *summed = shoot(1);
    assert_true(RENDERER->views[0].summed == RENDERER->packed && brightest(summed) > 200);
    ks_trails_desc desc = plain_trails();
    desc.width = 1e-9;
    ADD_KEYED(desc, {0, -40, 0, 0}, {1, 40, 0, 0});
    assert_same_bytes(summed, glance(1));
    assert_false(RENDERER->views[0].summed);
}

/* From 2,048 trails up, hairlines are splatted. */
TEST(a_splatted_hairline_is_as_a_tile_draws_it) {
    ks_trails_desc desc = plain_trails();
    desc.fade = 1;
    desc.lifetime = 2;
    add_copies(desc, 1, (vec3){-40, -9, 0}, (vec3){35, 21, 0});
    const picture *tiled = shoot(1);
    assert_false(RENDERER->views[0].crowd);
    desc.opacity = 1.0 / 2048;
    add_copies(desc, 2048, (vec3){-40, -9, 0}, (vec3){35, 21, 0});
    const picture *splatted = shoot(1);
    assert_true(RENDERER->views[0].crowd);
    assert_near(greatest_difference(tiled, splatted), 0, 0.005);
    assert_unmoved_by_order(splatted, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(a_summed_view_has_the_bytes_that_tiles_would_give),
        WITH_EACH_TUNING(lists_that_are_short_of_room_give_the_same_sums),
        STUDIO_TEST(a_crowded_tile_loses_nothing),
        STUDIO_TEST(with_no_room_for_segments_a_picture_is_rougher_but_as_exact),
        STUDIO_TEST(spans_that_want_too_many_segments_are_cut_coarsely_and_all_drawn),
        STUDIO_TEST(a_splatted_hairline_is_as_a_tile_draws_it),
    };
    return RUN_STUDIO_TESTS(tests);
}
