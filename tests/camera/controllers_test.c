/* Orbit, track, follow, zoom and shakes, against their formulas. */
#include "camera/poses.h"

TEST(looking_straight_down_continues_the_view_from_the_front) {
    DEFAULTS(ks_camera, camera);
    for (int power = 3; power <= 18; power++) {
        vec3_store(VEC(0, 10, power < 18 ? pow(10, -power) : 0), camera.eye);
        assert_near_vec3(UP(pose_at(&camera, 0)), VEC(0, 0, -1), 1e-3);
    }
    vec3_store(VEC(0, 0, 0), camera.eye);
    assert_near_vec3(FORWARD(pose_at(&camera, 0)), VEC(0, 0, -1), 0);
}

TEST(an_orbit_circles_the_target_even_after_a_month) {
    DEFAULTS(ks_orbit, orbit);
    orbit.speed = 30;
    orbit.phase = 30;
    DEFAULTS(ks_camera, camera);
    vec3_store(VEC(1, 3, 4), camera.eye);
    vec3_store(VEC(1, 0, 0), camera.target);
    camera.orbit = &orbit;
    const ks_pose pose = pose_at(&camera, 30 * 86400 + 2);
    assert_near_vec3(EYE(pose), VEC(5, 3, 0), 1e-9);
    assert_near_vec3(FORWARD(pose), VEC(-0.8, -0.6, 0), 1e-9);
    assert_near(pose.distance, 5, 1e-9);
}

/* From rest at time 0 along +X at two units a second, along +Z from 10, and at rest from 20. */
static ks_result runner(void *user, double time, double position[3]) {
    (void)user;
    vec3_store(VEC(2 * ks_clamp(time, 0, 10), 0, 2 * ks_clamp(time - 10, 0, 10)), position);
    return KS_OK;
}

TEST(tracking_adds_the_parts_of_a_target) {
    DEFAULTS(ks_target, target);
    target.position[1] = 3;
    target.locate = runner;
    DEFAULTS(ks_camera, camera);
    camera.track = &target;
    assert_near_vec3(FORWARD(pose_at(&camera, 2)), vec3_unit(VEC(4, 3, -10)), 1e-12);
}

TEST(a_follower_trails_behind_and_never_jolts) {
    DEFAULTS(ks_target, target);
    target.locate = runner;
    DEFAULTS(ks_follow, follow);
    follow.target = &target;
    follow.damping = 2;
    DEFAULTS(ks_camera, camera);
    camera.follow = &follow;

    const ks_pose steady = pose_at(&camera, 5);
    assert_near_vec3(EYE(steady), VEC(10 - 2 - 4, 1, 0), 1e-9);
    assert_near_vec3(FORWARD(steady), vec3_unit(VEC(6, -1, 0)), 1e-9);
    assert_near_vec3(EYE(pose_at(&camera, 12)), VEC(20, 1, 4 - 2 - 4), 1e-9);
    assert_near_vec3(EYE(pose_at(&camera, 30)), VEC(20, 1, 20 - 4), 1e-9);

    /* Undamped, the corner would move the eye by more than 5 in one step. */
    const double dt = 1.0 / 60;
    for (int i = 9 * 60; i < 13 * 60; i++) {
        const vec3 mean =
            vec3_mix(EYE(pose_at(&camera, (i - 1) * dt)), EYE(pose_at(&camera, (i + 1) * dt)), 0.5);
        assert_near_vec3(EYE(pose_at(&camera, i * dt)), mean, 0.005);
    }
}

TEST(a_follower_never_swings_when_its_target_starts_or_stops) {
    DEFAULTS(ks_target, target);
    target.locate = runner;
    DEFAULTS(ks_follow, follow);
    follow.target = &target;
    DEFAULTS(ks_camera, camera);
    camera.follow = &follow;
    for (int i = -5 * 60; i < 40 * 60; i++)
        assert_near_vec3(EYE(pose_at(&camera, i / 60.0)), EYE(pose_at(&camera, (i + 1) / 60.0)),
                         i > 9 * 60 && i < 12 * 60 ? 0.3 : 0.04);
}

TEST(zoom_magnifies_either_lens) {
    DEFAULTS(ks_camera, camera);
    camera.zoom = 2;
    camera.zoom_keys = (const double[]){1, 1, 3, 9, 3, 5};
    camera.zoom_key_count = 3;
    const double expected[] = {2, 2, 6, 10, 10};
    for (int lens = 0; lens < 2; lens++) {
        camera.fov = 90;
        camera.ortho_height = lens * 20;
        for (size_t second = 0; second < KS_COUNT(expected); second++) {
            const ks_pose pose = pose_at(&camera, (double)second);
            const ks_view view = view_of(&pose, 1, 1);
            assert_near(project(&view, VEC(10, 0, 0)).x, expected[second], 1e-9);
        }
    }
}

static vec3 offset_of(const ks_shake *shakes, uint32_t count, double time) {
    DEFAULTS(ks_camera, camera);
    camera.shakes = shakes;
    camera.shake_count = count;
    const ks_pose pose = pose_at(&camera, time);
    assert_near_vec3(FORWARD(pose), VEC(0, 0, -1), 0);
    return vec3_sub(EYE(pose), vec3_load(camera.eye));
}

static double cycles_squared(void *user, double cycles) {
    return *(const double *)user * cycles * cycles;
}

TEST(each_wave_has_its_shape) {
    const double root = sqrt(0.5);
    const double odd_eighths[][4] = {{root, root, -root, -root},
                                     {1, 1, -1, -1},
                                     {0.5, 0.5, -0.5, -0.5},
                                     {0.25, 0.75, -0.75, -0.25}};
    DEFAULTS(ks_shake, shake);
    shake.start = 7;
    shake.frequency = 2;
    shake.amplitude = 3;
    for (int wave = 0; wave < 4; wave++) {
        shake.wave = (ks_wave)wave;
        for (int i = 0; i < 8; i++)
            assert_near_vec3(offset_of(&shake, 1, 7 + (2 * i + 1) / 16.0),
                             VEC(0, 3 * odd_eighths[wave][i % 4], 0), 1e-12);
    }
    shake.custom_wave = cycles_squared;
    shake.user = &(double){0.25};
    assert_near(offset_of(&shake, 1, 7.75).y, 3 * 0.25 * 1.5 * 1.5, 1e-12);
}

TEST(shakes_fade_and_add_up) {
    DEFAULTS(ks_shake, shake);
    shake.wave = KS_WAVE_SQUARE;
    shake.frequency = 0;
    shake.amplitude = 1;
    shake.start = 1;
    shake.fadeout = 4;
    ks_shake both[] = {shake, shake};
    both[1].start = 3;
    vec3_store(VEC(2, 0, 0), both[1].direction);
    assert_near_vec3(offset_of(both, 2, 0.99), VEC(0, 0, 0), 0);
    assert_near_vec3(offset_of(both, 2, 2), VEC(0, 1, 0), 1e-12);
    assert_near_vec3(offset_of(both, 2, 5), VEC(1.5, 0.25, 0), 1e-12);
    assert_near_vec3(offset_of(both, 2, 8), VEC(0, 0, 0), 0);
}

TEST(a_random_shake_keeps_its_size_and_ignores_frame_rate) {
    DEFAULTS(ks_shake, shake);
    shake.duration = 2;
    shake.frequency = 5.3;
    shake.randomize = 1;
    const vec3 alone = offset_of(&shake, 1, 1);
    for (int rate = 30; rate <= 240; rate *= 8) {
        vec3 offset = {0};
        double sideways = 0;
        for (int frame = 0; frame <= rate; frame++) {
            const double time = (double)frame / rate;
            offset = offset_of(&shake, 1, time);
            assert_near(vec3_length(offset), 0.1 * fabs(sin(KS_TAU * 5.3 * time)), 1e-12);
            sideways = fmax(sideways, fabs(offset.x));
        }
        assert_near_vec3(offset, alone, 0);
        assert_between(sideways, 0.03, 0.1);
    }
    shake.seed = 1;
    assert_between(vec3_distance(offset_of(&shake, 1, 1), alone), 1e-3, 0.2);
}

static ks_result lost(void *user, double time, double position[3]) {
    position[0] = NAN;
    return user && time == 0 ? KS_ERROR_NOT_FOUND : KS_OK;
}

TEST(bad_descriptions_are_named) {
    DEFAULTS(ks_camera, camera);
    DEFAULTS(ks_target, target);
    DEFAULTS(ks_path, path);
    DEFAULTS(ks_framing, framing);
    DEFAULTS(ks_pose, pose);
    assert_invalid(ks_camera_get_pose(&test_host, &camera, NAN, 1, &pose), "time");
    assert_invalid(ks_camera_get_pose(&test_host, &camera, 0, 0, &pose), "aspect");
    assert_invalid(ks_camera_get_pose(&test_host, &camera, 0, 1, NULL), "ks_pose is null");
    target.locate = lost;
    camera.track = &target;
    assert_invalid(ks_camera_get_pose(&test_host, &camera, 0, 1, &pose), "target is at");
    target.user = &target;
    assert_fails(ks_camera_get_pose(&test_host, &camera, 0, 1, &pose), KS_ERROR_NOT_FOUND, "");
    framing.bounds[0][2] = 1;
    camera.framing = &framing;
    assert_invalid(ks_camera_get_pose(&test_host, &camera, 0, 1, &pose), "bounds");
    camera.path = &path;
    assert_invalid(ks_camera_get_pose(&test_host, &camera, 0, 1, &pose), "at most one");
    camera.framing = NULL;
    assert_invalid(ks_camera_get_pose(&test_host, &camera, 0, 1, &pose), "spline is null");
    camera.fov = INFINITY;
    assert_invalid(ks_camera_get_pose(&test_host, &camera, 0, 1, &pose), "ks_camera.fov");
    assert_near_vec3(EYE(pose), VEC(0, 0, 10), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(looking_straight_down_continues_the_view_from_the_front),
        cmocka_unit_test(an_orbit_circles_the_target_even_after_a_month),
        cmocka_unit_test(tracking_adds_the_parts_of_a_target),
        cmocka_unit_test(a_follower_trails_behind_and_never_jolts),
        cmocka_unit_test(a_follower_never_swings_when_its_target_starts_or_stops),
        cmocka_unit_test(zoom_magnifies_either_lens),
        cmocka_unit_test(each_wave_has_its_shape),
        cmocka_unit_test(shakes_fade_and_add_up),
        cmocka_unit_test(a_random_shake_keeps_its_size_and_ignores_frame_rate),
        cmocka_unit_test(bad_descriptions_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
