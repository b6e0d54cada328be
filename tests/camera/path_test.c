/* Cameras on paths: timing, and turning without a flip or a jolt. */
#include "camera/poses.h"

/* A camera that takes one second over a path. It must not move. */
typedef struct ride {
    ks_spline *spline;
    ks_path path;
    ks_camera camera;
} ride;

static void board(ride *r, const void *points, size_t count, ks_curve curve, bool closed) {
    DEFAULTS(ks_spline_desc, desc);
    desc.points = points;
    desc.point_count = (uint32_t)count;
    desc.curve = curve;
    desc.closed = closed;
    assert_ok(ks_spline_create(&test_host, &desc, &r->spline));
    ks_path_init(&r->path, sizeof r->path);
    r->path.spline = r->spline;
    r->path.duration = 1;
    ks_camera_init(&r->camera, sizeof r->camera);
    r->camera.path = &r->path;
    r->camera.aim = KS_AIM_AHEAD;
}

/* The fastest that the camera turns or rolls between two times, in radians a second. */
static double fastest_turn(const ks_camera *camera, double from, double to) {
    const int steps = 2000;
    const double dt = (to - from) / steps;
    ks_pose last = pose_at(camera, from);
    double most = 0;
    for (int i = 1; i <= steps; i++) {
        const ks_pose pose = pose_at(camera, from + i * dt);
        most = fmax(most, vec3_distance(FORWARD(pose), FORWARD(last)));
        most = fmax(most, vec3_distance(UP(pose), UP(last)));
        last = pose;
    }
    return most / dt;
}

static const double line[][3] = {{0, 0, 5}, {16, 0, 5}};
static const double corner[][3] = {{0, 0, 0}, {5, 0, 0}, {5, 0, 5}};

TEST(easing_shapes_a_pass) {
    const double at_quarter[] = {4, 1, 7, 2.5};
    ride r;
    board(&r, line, 2, KS_CURVE_LINEAR, false);
    r.camera.aim = KS_AIM_TARGET;
    r.path.start = 10;
    r.path.duration = 4;
    for (size_t i = 0; i < KS_COUNT(at_quarter); i++) {
        r.path.easing = (ks_easing)i;
        const ks_pose pose = pose_at(&r.camera, 11);
        assert_near_vec3(EYE(pose), VEC(at_quarter[i], 0, 5), 1e-9);
        assert_near_vec3(FORWARD(pose), vec3_unit(VEC(-at_quarter[i], 0, -5)), 1e-9);
        assert_near(pose_at(&r.camera, 0).eye[0], 0, 1e-9);
        assert_near(pose_at(&r.camera, 99).eye[0], 16, 1e-9);
    }
    ks_spline_destroy(r.spline);
}

TEST(a_smooth_path_has_no_jolt_at_a_knot) {
    ride r;
    board(&r, corner, 3, KS_CURVE_SMOOTH, false);
    const double dt = 1e-4;
    const ks_pose before = pose_at(&r.camera, 0.5 - dt), after = pose_at(&r.camera, 0.5 + dt);
    const vec3 knot = EYE(pose_at(&r.camera, 0.5));
    assert_near_vec3(knot, VEC(5, 0, 0), 1e-9);
    assert_near(vec3_distance(EYE(before), knot) / vec3_distance(knot, EYE(after)), 1, 1e-3);
    assert_near_vec3(FORWARD(before), vec3_unit(VEC(1, 0, 1)), 1e-3);
    assert_near_vec3(FORWARD(after), vec3_unit(VEC(1, 0, 1)), 1e-3);
    assert_between(fastest_turn(&r.camera, 0, 1), 1, 10);
    ks_spline_destroy(r.spline);
}

TEST(looking_ahead_rounds_a_corner) {
    ride r;
    board(&r, corner, 3, KS_CURVE_LINEAR, false);
    r.camera.look_ahead = 2;
    assert_near_vec3(FORWARD(pose_at(&r.camera, 0.4)), vec3_unit(VEC(1, 0, 1)), 1e-9);
    assert_near_vec3(FORWARD(pose_at(&r.camera, 1)), VEC(0, 0, 1), 1e-9);
    assert_between(fastest_turn(&r.camera, 0, 1), 1, 15);
    ks_spline_destroy(r.spline);
}

/* A flip would show as 4000 radians a second. */
TEST(a_path_along_an_axis_does_not_flip) {
    const double points[][3] = {{0, 0, 0}, {0, 0, 1}, {0, 1, 2}};
    ride r;
    board(&r, points, 3, KS_CURVE_SMOOTH, false);
    assert_between(fastest_turn(&r.camera, 0, 1), 0.5, 5);
    vec3_store(VEC(0, 0, 1), r.camera.up);
    assert_between(fastest_turn(&r.camera, 0, 1), 0.5, 50);
    ks_spline_destroy(r.spline);
}

TEST(a_vertical_loop_rolls_upright_and_meets_itself) {
    const double loop[][3] = {{0, -3, 0}, {3, 0, 0}, {0, 3, 0}, {-3, 0, 0}};
    ride r;
    board(&r, loop, 4, KS_CURVE_SMOOTH, true);
    assert_between(fastest_turn(&r.camera, 0.9, 2.1), 5, 150);
    assert_near_vec3(UP(pose_at(&r.camera, 0.5)), VEC(0, 1, 0), 1e-6);
    ks_spline_destroy(r.spline);
}

TEST(the_horizon_stays_level_up_a_helix) {
    double helix[40][3];
    for (size_t i = 0; i < KS_COUNT(helix); i++)
        vec3_store(VEC(cos((double)i), 1.5 * (double)i, sin((double)i)), helix[i]);
    ride r;
    board(&r, helix, KS_COUNT(helix), KS_CURVE_SMOOTH, false);
    for (int i = 0; i <= 200; i++) {
        const ks_pose pose = pose_at(&r.camera, i / 200.0);
        assert_near(vec3_cross(FORWARD(pose), UP(pose)).y, 0, 1e-9);
    }
    ks_spline_destroy(r.spline);
}

TEST(orientations_are_met_the_short_way) {
    double turns[4][4];
    for (int i = 0; i < 4; i++)
        quat_store(quat_about(VEC(0, 1, 0), ks_radians(i * 90 + (i % 2 ? 360 : 0))), turns[i]);
    for (int closed = 0; closed < 2; closed++) {
        ride r;
        board(&r, corner, 3, KS_CURVE_SMOOTH, closed);
        r.camera.aim = KS_AIM_ORIENTATIONS;
        r.camera.orientations = (const void *)turns;
        r.camera.orientation_count = 4;
        for (int i = 0; i <= 50; i++) {
            const double yaw = ks_radians(closed ? 360 : 270) * i / 50;
            assert_near_vec3(FORWARD(pose_at(&r.camera, i / 50.0)), VEC(-sin(yaw), 0, -cos(yaw)),
                             1e-9);
        }
        ks_spline_destroy(r.spline);
    }
}

TEST(turning_is_smooth_through_an_orientation) {
    double turns[3][4] = {{0, 0, 0, 1}};
    quat_store(quat_about(VEC(0, 1, 0), 1), turns[1]);
    quat_store(quat_about(VEC(1, 0, 0), 1), turns[2]);
    ride r;
    board(&r, line, 2, KS_CURVE_LINEAR, false);
    r.camera.aim = KS_AIM_ORIENTATIONS;
    r.camera.orientations = (const void *)turns;
    r.camera.orientation_count = 3;
    const double dt = 1e-5;
    const vec3 at = FORWARD(pose_at(&r.camera, 0.5));
    assert_near_vec3(at, VEC(-sin(1), 0, -cos(1)), 1e-9);
    assert_near_vec3(vec3_sub(at, FORWARD(pose_at(&r.camera, 0.5 - dt))),
                     vec3_sub(FORWARD(pose_at(&r.camera, 0.5 + dt)), at), 0.01 * dt);
    ks_spline_destroy(r.spline);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(easing_shapes_a_pass),
        cmocka_unit_test(a_smooth_path_has_no_jolt_at_a_knot),
        cmocka_unit_test(looking_ahead_rounds_a_corner),
        cmocka_unit_test(a_path_along_an_axis_does_not_flip),
        cmocka_unit_test(a_vertical_loop_rolls_upright_and_meets_itself),
        cmocka_unit_test(the_horizon_stays_level_up_a_helix),
        cmocka_unit_test(orientations_are_met_the_short_way),
        cmocka_unit_test(turning_is_smooth_through_an_orientation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
