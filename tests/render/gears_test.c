/* Gears as they are drawn: their outline, their levels of detail, culling and ties in depth. */
#include "support/studio.h"

static ks_gear add_gear(const ks_gear_desc *desc) {
    ks_gear gear;
    assert_ok(ks_gear_create(studio.scene, desc, &gear));
    return gear;
}

static ks_gear_desc involute(uint32_t teeth, double module) {
    DEFAULTS(ks_gear_desc, desc);
    desc.profile = KS_PROFILE_INVOLUTE;
    desc.teeth = teeth;
    desc.module = module;
    desc.thickness = 3 * module;
    desc.bore_radius = module * teeth / 8;
    return desc;
}

static double covered(const picture *p) {
    double sum = 0;
    EACH_PIXEL(x, y)
    sum += p->at[y][x][3];
    return sum;
}

TEST(a_gear_seen_from_the_front_covers_its_area_at_each_level_of_detail) {
    studio.look.transparent = true;
    for (int halvings = 0; halvings < 5; halvings++) {
        const ks_gear_desc desc = involute(halvings < 3 ? 17 : 90, 6.0 / (1 << halvings));
        DEFAULTS(ks_gear_mass, mass);
        assert_ok(ks_gear_get_mass(&test_host, &desc, &mass));
        empty_the_scene();
        add_gear(&desc);
        for (int lod = 0; lod < 2; lod++) {
            studio.view.lod = lod;
            assert_near(covered(shoot(0)) / (mass.volume / desc.thickness), 1, 0.015);
        }
    }
}

TEST(a_traced_gear_is_like_its_mesh_from_any_side) {
    studio.look.transparent = true;
    look_from((vec3){0, 0, 4}, (vec3){0});
    uint64_t seed = 5;
    for (int i = 0; i < 24; i++) {
        DEFAULTS(ks_gear_desc, trapezoid);
        trapezoid.bore_radius = 0.2;
        ks_gear_desc desc = i % 2 ? trapezoid : involute(12, 0.09);
        const double around = KS_TAU * ks_random(&seed);
        quat_store(quat_about((vec3){cos(around), sin(around), 0}, KS_PI * i / 22),
                   desc.orientation);
        desc.position[0] = i < 12 ? 0 : ks_random_between(&seed, -2.5, 2.5);
        desc.phase = 360 * ks_random(&seed);
        empty_the_scene();
        add_gear(&desc);
        studio.view.lod = true;
        const picture *traced = shoot(0);
        studio.view.lod = false;
        const picture *mesh = shoot(0);
        double misplaced = 0;
        EACH_PIXEL(x, y)
        misplaced += fabs((double)traced->at[y][x][3] - mesh->at[y][x][3]);
        assert_between(misplaced / covered(mesh), 0, 0.06);
        assert_near(total_light(traced) / covered(mesh), total_light(mesh) / covered(mesh), 0.08);
    }
}

TEST(neither_culling_nor_order_changes_a_pixel) {
    DEFAULTS(ks_gear_field, field);
    field.count = 5000;
    assert_ok(ks_gear_field_create(studio.scene, &field, NULL));
    look_from((vec3){20, 0, 2}, (vec3){24, 3, 0});
    const picture *culled = shoot(2);
    assert_between((double)last_stats().gears, 100, field.count / 2.0);
    studio.view.shuffle = 4321;
    assert_same_bytes(culled, shoot(2));
    studio.view.cull_planes = (const double[24]){0};
    assert_same_bytes(culled, shoot(2));
    assert_int_equal(last_stats().gears, field.count);
}

/* Their front faces share a plane. Alone, the large would be a mesh, and the small be traced. */
TEST(the_first_of_gears_that_overlap_in_one_plane_is_seen) {
    const double modules[][2] = {{12, 1.5}, {1.5, 12}, {1.5, 1.5}, {12, 12}, {1.5, 2}};
    for (size_t i = 0; i < KS_COUNT(modules); i++) {
        empty_the_scene();
        for (int k = 0; k < 70; k++) {
            ks_gear_desc desc = involute(15, modules[i][k > 0]);
            desc.thickness = 4;
            desc.bore_radius = 0;
            vec3_store((vec3){k == 0, 0, k > 0}, desc.color);
            add_gear(&desc);
        }
        for (studio.view.shuffle = 0; studio.view.shuffle < 60; studio.view.shuffle += 19) {
            const picture *p = glance(0);
            EACH_PIXEL(x, y)
            assert_true(hypot(x - 64, y - 64) > 7 || p->at[y][x][0] > 2 * p->at[y][x][2]);
        }
    }
}

TEST(a_long_gear_seen_end_on_is_its_outline) {
    studio.look.transparent = true;
    ks_gear_desc desc = involute(17, 4);
    add_gear(&desc);
    const double thin = covered(shoot(0));
    desc.position[2] = -9000;
    desc.thickness = 3000;
    empty_the_scene();
    add_gear(&desc);
    assert_near(covered(shoot(0)) / thin, 1, 0.005);
}

TEST(a_gear_turns_as_truly_after_years_and_changes_shape_at_once) {
    ks_gear_desc desc = involute(15, 6);
    desc.phase = 10;
    const ks_gear gear = add_gear(&desc);
    studio.look.transparent = true;
    const picture *still = shoot(0);
    desc.phase = 0;
    desc.speed = 40;
    assert_ok(ks_gear_update(studio.scene, gear, &desc));
    const picture *turned = shoot(9e7 + 0.25), *unturned = shoot(0);
    double moved = 0, unmoved = 0;
    EACH_PIXEL(x, y) {
        moved += fabs((double)turned->at[y][x][3] - still->at[y][x][3]);
        unmoved += fabs((double)unturned->at[y][x][3] - still->at[y][x][3]);
    }
    assert_true(moved < 2 && unmoved > 1000);

    desc.module = 5;
    desc.bore_radius *= 5.0 / 6;
    assert_ok(ks_gear_update(studio.scene, gear, &desc));
    assert_near(covered(shoot(0)) / covered(still), 25.0 / 36, 0.005);
}

TEST(markers_are_dark_spheres_on_the_first_section) {
    DEFAULTS(ks_gear_desc, desc);
    desc.markers = true;
    add_gear(&desc);
    studio.look.transparent = true;
    look_flat((vec3){0, 0.5, 0}, 0.5);
    const picture *p = shoot(0);
    const vec3 beyond_tip = project((vec3){0.055, 0.6, 0}); /* vertex 4 is at 0.05, 0.5933 */
    const float *pixel = p->at[(int)beyond_tip.y][(int)beyond_tip.x];
    assert_near(pixel[3], 1, 0);
    assert_between(pixel[0], 0, 0.1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(a_gear_seen_from_the_front_covers_its_area_at_each_level_of_detail),
        STUDIO_TEST(a_traced_gear_is_like_its_mesh_from_any_side),
        STUDIO_TEST(neither_culling_nor_order_changes_a_pixel),
        STUDIO_TEST(the_first_of_gears_that_overlap_in_one_plane_is_seen),
        STUDIO_TEST(a_long_gear_seen_end_on_is_its_outline),
        STUDIO_TEST(a_gear_turns_as_truly_after_years_and_changes_shape_at_once),
        STUDIO_TEST(markers_are_dark_spheres_on_the_first_section),
    };
    return RUN_STUDIO_TESTS(tests);
}
