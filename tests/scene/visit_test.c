/* Visiting what a scene holds, without having kept the ids. */
#include "support/check.h"

TEST(every_living_set_is_visited_once_and_knows_its_count) {
    ks_scene *scene;
    assert_ok(ks_scene_create(&test_host, &scene));
    assert_false(ks_trails_next(scene, &(ks_trails){0}));
    DEFAULTS(ks_wander, wander);
    DEFAULTS(ks_trails_desc, desc);
    desc.wander = &wander;
    ks_trails made[4];
    for (uint32_t i = 0; i < 4; i++) {
        wander.count = 1u << i;
        assert_ok(ks_trails_create(scene, &desc, &made[i]));
    }
    assert_ok(ks_trails_destroy(scene, made[1]));

    uint32_t trails = 0;
    for (ks_trails set = {0}; ks_trails_next(scene, &set);) {
        assert_ok(ks_trails_get_desc(scene, set, &desc));
        assert_ok(ks_trails_update(scene, set, &desc));
        assert_ok(ks_trails_destroy(scene, set));
        trails += desc.count;
    }
    assert_int_equal(trails, 1 + 4 + 8);
    assert_false(ks_trails_next(scene, &(ks_trails){0}));
    assert_false(ks_trails_next(scene, NULL));
    assert_false(ks_trails_next(NULL, &made[0]));
    ks_scene_destroy(scene);
}

TEST(gears_and_spirals_are_visited_by_their_ids) {
    ks_scene *scene;
    assert_ok(ks_scene_create(&test_host, &scene));
    DEFAULTS(ks_gear_field, field);
    DEFAULTS(ks_spiral_desc, desc);
    ks_gear gears[5], gear = {0};
    ks_spiral made, spiral = {0};
    field.count = KS_COUNT(gears);
    assert_ok(ks_gear_field_create(scene, &field, gears));
    assert_ok(ks_spiral_create(scene, &desc, &made));

    for (size_t i = 0; i < KS_COUNT(gears); i++)
        assert_true(ks_gear_next(scene, &gear) && gear.id == gears[i].id);
    assert_false(ks_gear_next(scene, &gear));
    assert_true(ks_spiral_next(scene, &spiral) && spiral.id == made.id);
    assert_false(ks_spiral_next(scene, &spiral));
    ks_scene_destroy(scene);
}

TEST(spans_lie_between_the_samples_of_each_trail) {
    ks_scene *scene;
    ks_trails trails;
    assert_ok(ks_scene_create(&test_host, &scene));
    DEFAULTS(ks_trails_desc, desc);
    DEFAULTS(ks_samples, samples);
    desc.count = samples.count = 2;
    assert_ok(ks_trails_create(scene, &desc, &trails));
    for (int i = 0; i < 4; i++) {
        samples.positions = (const float[6]){(float)i, 0, 0, (float)-i, 1, 0};
        assert_ok(ks_trails_push(scene, trails, i, &samples));
    }
    DEFAULTS(ks_keys, keys);
    keys.rows = (const double[]){0, 0, 0, 0, 1, 1, 0, 0, 2, 1, 1, 0};
    keys.row_count = 3;
    desc.keys = &keys;
    assert_ok(ks_trails_create(scene, &desc, &trails));

    DEFAULTS(ks_scene_info, info);
    assert_ok(ks_scene_get_info(scene, &info));
    assert_int_equal(info.spans, 2 * 3 + 2);
    ks_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_living_set_is_visited_once_and_knows_its_count),
        cmocka_unit_test(gears_and_spirals_are_visited_by_their_ids),
        cmocka_unit_test(spans_lie_between_the_samples_of_each_trail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
