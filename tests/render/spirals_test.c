/* Spirals: where their points fall, and that their light is kept however they are drawn. */
#include "support/studio.h"

/* Seen from +Z, with its tip at the origin. */
static ks_spiral_desc facing_spiral(uint32_t count, double radius) {
    DEFAULTS(ks_spiral_desc, desc);
    desc.count = count;
    desc.spacing = radius / sqrt(count / KS_PI);
    desc.size = desc.spacing / 2;
    quat_store(quat_about((vec3){1, 0, 0}, KS_PI / 2), desc.orientation);
    return desc;
}

static void show_only(const ks_spiral_desc *desc) {
    empty_the_scene();
    assert_ok(ks_spiral_create(studio.scene, desc, &(ks_spiral){0}));
}

static vec3 true_place(const ks_spiral_desc *desc, double index) {
    const double r = sqrt(index / KS_PI), angle = KS_TAU * ks_fract(r);
    return quat_rotate(quat_load(desc->orientation),
                       vec3_scale((vec3){sin(angle), 0, cos(angle)}, desc->spacing * r));
}

TEST(a_points_light_is_its_area_at_every_size) {
    for (uint32_t count = 4; count < 2000000000; count *= 7) {
        const ks_spiral_desc desc = facing_spiral(count, count < 10 ? 40 : 60);
        show_only(&desc);
        const double area = count * KS_PI * desc.size * desc.size / 4;
        for (int lod = count > 100000000; lod < 2; lod++) {
            studio.view.lod = lod;
            assert_near(total_light(shoot(0)) / area, 1, 0.01);
            assert_true(lod || last_stats().points == count);
        }
    }
}

TEST(each_speck_of_dust_lights_the_pixel_that_it_is_in) {
    ks_spiral_desc desc = facing_spiral(400000, 8);
    quat_store(quat_about((vec3){0.6, 0, 0.8}, 1.1), desc.orientation);
    show_only(&desc);
    look_from((vec3){0, 0, 14}, (vec3){0});
    studio.view.lod = false;
    picture *expected = blank_picture();
    for (uint32_t i = 0; i < desc.count; i++) {
        const vec3 at = project(true_place(&desc, i));
        expected->at[(int)at.y][(int)at.x][0] += (float)(KS_PI * pow(32 * desc.size / at.z, 2));
    }
    const picture *p = shoot(0);
    double misplaced = 0;
    EACH_PIXEL(x, y)
    misplaced += fabs((double)p->at[y][x][0] - expected->at[y][x][0]);
    assert_between(misplaced / total_light(expected), 0, 0.01);
}

TEST(merging_keeps_the_picture) {
    ks_spiral_desc desc = facing_spiral(30000000, 8);
    quat_store(quat_about((vec3){1, 0, 0}, 0.6), desc.orientation);
    desc.gradient = (ks_gradient){2, {{0, 1, 1, 1, 1}, {1, 0.1f, 0, 1, 0.5f}}};
    desc.height = (ks_ramp){3, {{0, -3}, {0.5f, 0}, {1, 0.5f}}};
    show_only(&desc);
    look_from((vec3){0, 0, 14}, (vec3){0});
    const picture *merged = shoot(0);
    assert_int_equal(last_stats().points, 0);
    studio.view.lod = false;
    const picture *whole = shoot(0);
    double misplaced = 0;
    EACH_PIXEL(x, y)
    misplaced += fabs((double)merged->at[y][x][0] - whole->at[y][x][0]);
    assert_near(total_light(merged) / total_light(whole), 1, 0.01);
    assert_between(misplaced / total_light(whole), 0, 0.05);
}

TEST(points_at_the_rim_of_two_billion_are_in_their_places) {
    ks_spiral_desc desc = facing_spiral(2000000000, sqrt(2e9 / KS_PI));
    show_only(&desc);
    for (uint32_t index = 1999999999; index > 1000; index /= 7) {
        look_flat(true_place(&desc, index), 1);
        const picture *p = shoot(0);
        assert_near(total_light(p) / (KS_PI * 32 * 32), 1, 0.01);
        assert_near_vec3(light_center(p), ((vec3){64, 64, 0}), 0.05 * SIDE);
        assert_true(last_stats().points < 100000);
    }
}

TEST(neither_culling_nor_order_changes_a_pixel) {
    ks_spiral_desc desc = facing_spiral(300000, 100);
    quat_store(quat_about((vec3){1, 0, 0}, 0.1), desc.orientation);
    desc.blend = KS_BLEND_WEIGHTED;
    desc.opacity = 0.6;
    show_only(&desc);
    look_from((vec3){30, 1, 0}, (vec3){40, -2, -9});
    const picture *culled = shoot(0);
    assert_true(total_light(culled) > 100 && last_stats().points < desc.count / 2);
    studio.view.shuffle = 12345;
    assert_same_bytes(culled, shoot(0));
    studio.view.cull_planes = (const double[24]){0};
    assert_same_bytes(culled, shoot(0));
}

TEST(a_spiral_grows_and_spins_with_time) {
    ks_spiral_desc desc = facing_spiral(100, 50);
    desc.growth = 1;
    desc.spin = 30;
    show_only(&desc);
    const picture *p = shoot(3); /* three points, turned by a right angle */
    assert_near(total_light(p) / (KS_PI * desc.size * desc.size / 4), 3, 0.03);
    const vec3 third = true_place(&desc, 2);
    assert_near(light_at(p, (vec3){-third.y, third.x, 0}), 1, 0.001);
}

TEST(a_point_at_the_eye_fills_the_screen) {
    ks_spiral_desc desc = facing_spiral(1, 1);
    desc.size = 1000;
    desc.opacity = 0.5;
    show_only(&desc);
    look_from((vec3){0, 0, 0.1001}, (vec3){0});
    const picture *p = shoot(0);
    EACH_PIXEL(x, y)
    assert_near(p->at[y][x][0], 0.5, 0.001);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(a_points_light_is_its_area_at_every_size),
        STUDIO_TEST(each_speck_of_dust_lights_the_pixel_that_it_is_in),
        STUDIO_TEST(merging_keeps_the_picture),
        STUDIO_TEST(points_at_the_rim_of_two_billion_are_in_their_places),
        STUDIO_TEST(neither_culling_nor_order_changes_a_pixel),
        STUDIO_TEST(a_spiral_grows_and_spins_with_time),
        STUDIO_TEST(a_point_at_the_eye_fills_the_screen),
    };
    return RUN_STUDIO_TESTS(tests);
}
