/* Gears in trains and in fields. */
#include "support/pieces.h"

static ks_scene *scene;

static ks_gear_desc involute_gear(uint32_t teeth) {
    DEFAULTS(ks_gear_desc, desc);
    desc.profile = KS_PROFILE_INVOLUTE;
    desc.teeth = teeth;
    desc.module = 1;
    return desc;
}

static ks_gear create(const ks_gear_desc *desc) {
    ks_gear gear;
    assert_ok(ks_gear_create(scene, desc, &gear));
    return gear;
}

static ks_gear_desc desc_of(ks_gear gear) {
    DEFAULTS(ks_gear_desc, desc);
    assert_ok(ks_gear_get_desc(scene, gear, &desc));
    return desc;
}

static ks_gear mesh_with(ks_gear driver, uint32_t teeth, double bearing) {
    ks_gear_desc desc = involute_gear(teeth);
    desc.mesh = driver;
    desc.bearing = bearing;
    return create(&desc);
}

/* The greatest overlap over a turn of `a`, at steps that fall all over a tooth's pitch. */
static double overlap_in_a_turn(ks_gear a, ks_gear b, int steps) {
    const ks_gear_desc p = desc_of(a), q = desc_of(b);
    double most = -HUGE_VAL;
    for (int step = 0; step < steps; step++)
        most = fmax(most, gear_overlap(&p, &q, 360 / p.speed * step / steps));
    return most;
}

static double overlap_of_pair(ks_gear_desc a, ks_gear_desc b, double bearing) {
    a.speed = 10;
    a.phase = 3 * bearing;
    b.mesh = create(&a);
    b.bearing = bearing;
    return overlap_in_a_turn(b.mesh, create(&b), 211);
}

TEST(involute_gears_touch_but_never_overlap) {
    static const struct {
        uint32_t teeth[2];
        double pressure_angle;
    } pairs[] = {{{8, 8}, 20}, {{8, 41}, 20},    {{120, 8}, 20}, {{3, 60}, 20},  {{17, 23}, 20},
                 {{6, 7}, 20}, {{13, 30}, 14.5}, {{12, 31}, 25}, {{29, 35}, 30}, {{12, 50}, 10}};
    for (size_t i = 0; i < KS_COUNT(pairs); i++) {
        ks_gear_desc a = involute_gear(pairs[i].teeth[0]), b = involute_gear(pairs[i].teeth[1]);
        a.pressure_angle = b.pressure_angle = pairs[i].pressure_angle;
        assert_between(overlap_of_pair(a, b, 47.0 * (double)i - 100), -0.01, 1e-9);
    }
}

TEST(backlash_is_the_play_between_two_gears) {
    ks_gear_desc a = involute_gear(20), b = involute_gear(31);
    a.backlash = b.backlash = 0.1;
    a.speed = 10;
    b.mesh = create(&a);
    b = desc_of(create(&b));
    const double half_play = ks_degrees(0.1 / 15.5) / 2, phase = b.phase;
    for (int side = -1; side <= 1; side += 2) {
        b.phase = phase + side * 0.95 * half_play;
        assert_true(gear_overlap(&a, &b, 0.3) < 0);
        b.phase = phase + side * 1.2 * half_play;
        assert_true(gear_overlap(&a, &b, 0.3) > 0);
    }
}

TEST(default_trapezoid_gears_turn_together) {
    DEFAULTS(ks_gear_desc, desc);
    assert_between(overlap_of_pair(desc, desc, 25), -0.05, 0);
}

TEST(a_train_follows_from_the_tooth_counts) {
    ks_gear_desc desc = involute_gear(10);
    desc.speed = 60;
    desc.position[0] = 100;
    quat_store(quat_about((vec3){1, 0, 0}, KS_PI / 2), desc.orientation);
    const ks_gear first = create(&desc), second = mesh_with(first, 30, 90);
    desc = involute_gear(12);
    desc.axle = second;
    desc.offset = 2;
    const ks_gear third = create(&desc), fourth = mesh_with(third, 48, 180);
    assert_near_vec3(vec3_load(desc_of(second).position), ((vec3){100, 0, 20}), 1e-12);
    assert_near_vec3(vec3_load(desc_of(fourth).position), ((vec3){70, -2, 20}), 1e-12);
    assert_near(desc_of(third).speed, -20, 1e-12);
    assert_near(desc_of(fourth).speed, 5, 1e-12);

    desc = desc_of(first);
    desc.teeth = 20;
    assert_ok(ks_gear_update(scene, first, &desc));
    assert_near_vec3(vec3_load(desc_of(fourth).position), ((vec3){70, -2, 25}), 1e-12);
    assert_near(desc_of(fourth).speed, 10, 1e-12);
}

TEST(gears_keep_their_motion_when_their_driver_goes) {
    ks_gear_desc desc = involute_gear(10);
    desc.speed = 60;
    desc.phase = 7;
    const ks_gear first = create(&desc);
    desc.axle = first;
    desc.phase = 4;
    const ks_gear second = create(&desc), third = mesh_with(second, 23, 10);
    assert_ok(ks_gear_destroy(scene, first));
    assert_near(desc_of(second).phase, 11, 0);
    assert_int_equal(desc_of(second).axle.id, 0);
    assert_between(overlap_in_a_turn(second, third, 37), -0.01, 1e-9);
    assert_fails(ks_gear_create(scene, &desc, &(ks_gear){0}), KS_ERROR_STALE_ID, "driving gear");
}

TEST(impossible_trains_are_refused) {
    ks_gear_desc desc = involute_gear(10);
    const ks_gear first = create(&desc), second = mesh_with(first, 20, 0);
    desc.mesh = second;
    assert_invalid(ks_gear_update(scene, first, &desc), "a gear that it drives");
    desc.axle = first;
    assert_invalid(ks_gear_create(scene, &desc, &(ks_gear){0}), "not both");
    desc.axle.id = 0;
    desc.module = 2;
    assert_invalid(ks_gear_create(scene, &desc, &(ks_gear){0}), "needs module 1");
    desc.profile = KS_PROFILE_TRAPEZOID;
    assert_invalid(ks_gear_create(scene, &desc, &(ks_gear){0}), "same profile");
    assert_int_equal(desc_of(first).mesh.id, 0);
}

TEST(a_long_axle_takes_no_stack_and_little_time) {
    ks_gear_desc desc = involute_gear(10);
    desc.phase = 1;
    desc.offset = 1;
    const ks_gear first = desc.axle = create(&desc);
    for (int i = 1; i < 200000; i++)
        desc.axle = create(&desc);
    const ks_gear last = desc.axle;
    desc = desc_of(first);
    desc.speed = 3;
    assert_ok(ks_gear_update(scene, first, &desc));
    assert_near(desc_of(last).speed, 3, 0);
    assert_ok(ks_gear_destroy(scene, desc_of(last).axle));
    assert_near(remainder(desc_of(last).phase - 200000, 360), 0, 0);
}

enum {
    FIELD = 400
};

static void assert_field_is_clear(const ks_gear_field *field, double least_fill) {
    static ks_gear ids[FIELD];
    static ks_gear_desc gears[FIELD];
    assert_ok(ks_gear_field_create(scene, field, ids));
    double covered = 0, rim = 0;
    for (size_t i = 0; i < FIELD; i++) {
        const ks_gear_desc *gear = &gears[i];
        gears[i] = desc_of(ids[i]);
        assert_in_range(gear->teeth, field->min_teeth, field->max_teeth);
        const double reach = field->module * (gear->teeth / 2.0 + 1);
        covered += reach * reach;
        rim = fmax(rim, vec3_length(vec3_load(gear->position)) + reach);
        for (size_t j = 0; j < i; j++)
            if (gear->mesh.id == ids[j].id)
                assert_between(gear_overlap(gear, &gears[j], 0.37 * (double)i), -field->module / 10,
                               0);
            else
                assert_between(
                    vec3_distance(vec3_load(gear->position), vec3_load(gears[j].position)),
                    reach + field->module * (gears[j].teeth / 2.0 + 1), HUGE_VAL);
    }
    assert_between(covered / (rim * rim), least_fill, 1);
}

TEST(fields_are_compact_and_have_no_overlaps) {
    DEFAULTS(ks_gear_field, field);
    field.count = FIELD;
    assert_field_is_clear(&field, 0.4);
    field.seed = 1;
    field.train_length = 1;
    assert_field_is_clear(&field, 0.4);
    field.train_length = 1000;
    field.min_teeth = field.max_teeth = 6;
    assert_field_is_clear(&field, 0.2);
    field.train_length = 5;
    field.max_teeth = 90;
    field.bore = 0.45;
    assert_field_is_clear(&field, 0.3);
}

TEST(a_field_depends_on_its_seed_alone) {
    DEFAULTS(ks_gear_field, field);
    ks_gear ids[3][100];
    for (size_t i = 0; i < 3; i++) {
        field.seed = i == 2;
        assert_ok(ks_gear_field_create(scene, &field, ids[i]));
    }
    assert_near(desc_of(ids[0][99]).position[0], desc_of(ids[1][99]).position[0], 0);
    assert_true(desc_of(ids[0][99]).position[0] != desc_of(ids[2][99]).position[0]);
    field.max_teeth = 8;
    assert_invalid(ks_gear_field_create(scene, &field, NULL), "from min_teeth, 9");
}

static int new_scene(void **state) {
    (void)state;
    return (int)ks_scene_create(&test_host, &scene);
}

static int end_scene(void **state) {
    (void)state;
    ks_scene_destroy(scene);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(involute_gears_touch_but_never_overlap, new_scene,
                                        end_scene),
        cmocka_unit_test_setup_teardown(backlash_is_the_play_between_two_gears, new_scene,
                                        end_scene),
        cmocka_unit_test_setup_teardown(default_trapezoid_gears_turn_together, new_scene,
                                        end_scene),
        cmocka_unit_test_setup_teardown(a_train_follows_from_the_tooth_counts, new_scene,
                                        end_scene),
        cmocka_unit_test_setup_teardown(gears_keep_their_motion_when_their_driver_goes, new_scene,
                                        end_scene),
        cmocka_unit_test_setup_teardown(impossible_trains_are_refused, new_scene, end_scene),
        cmocka_unit_test_setup_teardown(a_long_axle_takes_no_stack_and_little_time, new_scene,
                                        end_scene),
        cmocka_unit_test_setup_teardown(fields_are_compact_and_have_no_overlaps, new_scene,
                                        end_scene),
        cmocka_unit_test_setup_teardown(a_field_depends_on_its_seed_alone, new_scene, end_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
