/* Wandering paths, against polylines of many short chords. */
#include "support/check.h"

enum {
    TRAILS = 24,
    STEPS = 3000,
};

typedef struct survey {
    double speed, reach;
} survey;

static survey survey_of(const ks_wander *wander) {
    ks_scene *scene;
    ks_trails trails;
    DEFAULTS(ks_trails_desc, desc);
    desc.wander = wander;
    assert_ok(ks_scene_create(&test_host, &scene));
    assert_ok(ks_trails_create(scene, &desc, &trails));

    const double step = wander->radius / wander->speed / 32;
    survey found = {0};
    for (uint32_t trail = 0; trail < TRAILS; trail++) {
        vec3 last = {0};
        for (int i = 0; i <= STEPS; i++) {
            double place[3];
            assert_ok(ks_trails_position(scene, trails, trail, (i - 1000) * step, place));
            const vec3 here = vec3_load(place);
            found.speed += i ? vec3_distance(here, last) / (step * STEPS * TRAILS) : 0;
            found.reach = fmax(found.reach, vec3_distance(here, vec3_load(wander->center)));
            last = here;
        }
    }
    ks_scene_destroy(scene);
    return found;
}

TEST(paths_keep_their_speed_and_their_radius_at_any_sharpness) {
    for (uint32_t quarter = 0; quarter <= 4; quarter++) {
        DEFAULTS(ks_wander, wander);
        wander.count = TRAILS;
        wander.seed = quarter;
        wander.sharpness = quarter / 4.0;
        wander.radius = 0.3 + 2 * quarter;
        wander.speed = 7.0 - quarter;
        wander.center[1] = 100;
        const survey found = survey_of(&wander);
        assert_near(found.speed / wander.speed, 1, 0.02);
        assert_between(found.reach / wander.radius, 0.69, 1);
    }
}

TEST(a_current_keeps_its_speed_and_its_radius_at_any_turbulence_and_whirlpools) {
    for (uint32_t quarter = 0; quarter <= 4; quarter++) {
        DEFAULTS(ks_wander, wander);
        wander.count = TRAILS;
        wander.seed = quarter;
        wander.flow = 1 - quarter / 5.0;
        wander.turbulence = quarter / 4.0;
        for (int halves = 0; halves <= 2; halves++) {
            wander.whirlpools = halves / 2.0;
            const survey found = survey_of(&wander);
            assert_near(found.speed / wander.speed, 1, halves ? 0.15 : 0.06);
            assert_between(found.reach / wander.radius, 0.69, 1);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_keep_their_speed_and_their_radius_at_any_sharpness),
        cmocka_unit_test(a_current_keeps_its_speed_and_its_radius_at_any_turbulence_and_whirlpools),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
