/* What a view leaves out: other layers, and what is before an oblique near plane. And that its
 * handedness does not matter. */
#include <kiseki/gears.h>
#include <kiseki/spirals.h>

#include "support/studio.h"

static void add_wheel(double radius, uint32_t layers, vec3 place) {
    DEFAULTS(ks_gear_desc, gear);
    gear.body_radius = radius;
    gear.layers = layers;
    vec3_store(place, gear.position);
    assert_ok(ks_gear_create(studio.scene, &gear, &(ks_gear){0}));
}

TEST(a_view_draws_only_its_layers) {
    const vec3 places[] = {{-40, 0, 0}, {0, 0, 0}, {40, 0, 0}};
    ks_trails_desc trails = plain_trails();
    trails.width = 4;
    ADD_KEYED(trails, {0, -50, 0, 0}, {1, -30, 0, 0});
    add_wheel(10, 2, places[1]);
    DEFAULTS(ks_spiral_desc, points);
    points.count = 100;
    points.size = 3;
    points.layers = 128 | 2;
    vec3_store(places[2], points.position);
    assert_ok(ks_spiral_create(studio.scene, &points, &(ks_spiral){0}));
    const uint32_t masks[] = {0, 1, 2, 128, KS_ALL_LAYERS}, layers[] = {1, 2, 130};
    for (size_t i = 0; i < KS_COUNT(masks); i++) {
        studio.view.layers = masks[i];
        const picture *p = glance(1);
        for (size_t k = 0; k < 3; k++)
            assert_int_equal(light_at(p, places[k]) > 0.01, (masks[i] & layers[k]) != 0);
    }
    studio.view.layers = 256;
    assert_invalid(ks_context_render(studio.context, studio.scene, &studio.view, KS_PIXELS_FLOAT,
                                     blank_picture()),
                   "layers");
}

/* The plane is 0.6 x + 0.3 y - z = 50, in the view's axes. */
static void slant_the_near_plane(void) {
    const double plane[4] = {0.6, 0.3, -1, -50};
    double *m = studio.view.projection;
    for (size_t i = 0; i < 4; i++)
        m[4 * i + 2] =
            studio.view.reversed_depth ? m[4 * i + 3] - 1e-3 * plane[i] : 1e-3 * plane[i];
}

/* A sheet of light and a gear both lie 50 from the eye, so the plane cuts them along one line. */
TEST(an_oblique_near_plane_cuts_light_and_gears) {
    for (int i = 0; i < 8; i++) {
        const bool solid = i & 1, flat = i & 2;
        ks_trails_desc sheet = plain_trails();
        sheet.width = 500;
        empty_the_scene();
        if (solid)
            add_wheel(200, 1, (vec3){0, 0, 49.9});
        else
            ADD_KEYED(sheet, {0, -200, 0, 50}, {1, 200, 0, 50});
        studio.view.reversed_depth = studio.view.flip_y = i & 4;
        if (flat)
            look_flat((vec3){0}, SIDE);
        else
            look_from((vec3){0, 0, 100}, (vec3){0});
        slant_the_near_plane();
        const picture *p = glance(1);
        EACH_PIXEL(x, y) {
            const double past = 0.6 * (x - 63.5) + 0.3 * (63.5 - y) *
                                                       (studio.view.flip_y ? -1 : 1) *
                                                       (studio.view.projection[5] < 0 ? 1 : -1);
            if (fabs(past) > 1)
                assert_int_equal(p->at[y][x][0] > 1e-3, past > 0);
        }
    }
}

/* The mark lies in the face of a gear, which is seen at a slant. */
TEST(a_depth_bias_shows_a_mark_that_lies_in_a_surface_whole) {
    ks_trails_desc mark = plain_trails();
    mark.facing = KS_FACING_FIXED;
    mark.width = 8;
    mark.depth_bias = 0.01;
    look_from((vec3){10, -50, 20}, (vec3){0});
    const ks_trails set = ADD_KEYED(mark, {0, -20, -9, 0}, {1, 20, 9, 0});
    const double whole = total_light(glance(1));
    add_wheel(40, 1, (vec3){0, 0, -0.1});
    const double metal = total_light(glance(-1));
    assert_near(total_light(glance(1)) - metal, whole, 0.005 * whole);
    mark.position[2] = -2;
    assert_ok(ks_trails_update(studio.scene, set, &mark));
    assert_near(total_light(glance(1)) - metal, 0, 0.05 * whole);
}

/* With each z multiplied by `hand`. No two corners of the texture are alike. */
static void build_in_hand(double hand) {
    static const uint8_t pixels[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 9, 9, 9, 255};
    empty_the_scene();
    add_wheel(14, 1, (vec3){-12, 3, hand < 0 ? -0.1 : 0}); /* which is 0.1 thick, above its place */
    ks_trails_desc desc = plain_trails();
    desc.lifetime = desc.lighting = 1;
    desc.width = 9;
    desc.cap = KS_CAP_ROUND;
    assert_ok(ks_texture_create(studio.scene, 2, 2, pixels, &desc.texture));
    ADD_KEYED(desc, {0, -35, -9, -9 * hand}, {0.5, 0, -5, 6 * hand}, {1, 30, 25, 9 * hand});
    desc.facing = KS_FACING_FIXED;
    vec3_store((vec3){0, 0.8, 0.6 * hand}, desc.side);
    ADD_KEYED(desc, {0, -30, -25, 5 * hand}, {1, 30, -20, -9 * hand});
}

/* A left-handed engine has the same scene with z the other way, and looks along +z. */
TEST(a_left_handed_host_gets_the_same_picture) {
    for (int flat = 0; flat < 2; flat++) {
        if (flat)
            look_flat((vec3){0}, 90);
        else
            look_from((vec3){15, 10, 45}, (vec3){0});
        build_in_hand(1);
        const picture *expected = shoot(1);
        assert_true(total_light(expected) > 100);
        for (size_t i = 0; i < 4; i++) {
            studio.view.view[4 * i + 2] *= -1;
            studio.view.projection[8 + i] *= -1;
        }
        assert_near(greatest_difference(expected, glance(1)), 0, 0.001);
        for (size_t i = 0; i < 4; i++)
            studio.view.view[8 + i] *= -1;
        build_in_hand(-1);
        /* A driver may snap a few corners of the gear's triangles the other way. */
        const picture *p = glance(1);
        int differing = 0;
        EACH_PIXEL(x, y)
        differing += fabsf(p->at[y][x][0] - expected->at[y][x][0]) > 0.002f;
        assert_in_range(differing, 0, 10);
        assert_near(greatest_difference(expected, p), 0, 0.05);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(a_view_draws_only_its_layers),
        STUDIO_TEST(an_oblique_near_plane_cuts_light_and_gears),
        STUDIO_TEST(a_depth_bias_shows_a_mark_that_lies_in_a_surface_whole),
        STUDIO_TEST(a_left_handed_host_gets_the_same_picture),
    };
    return RUN_STUDIO_TESTS(tests);
}
