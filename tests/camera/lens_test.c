/* Matrices, frusta and framing, judged by where points land in clip space. */
#include "camera/poses.h"

TEST(perspective_is_upright_with_reversed_depth) {
    DEFAULTS(ks_pose, pose);
    pose.fov = 90;
    pose.near_plane = 1;
    ks_view view = view_of(&pose, 200, 100);
    assert_true(view.reversed_depth);
    assert_near_vec3(project(&view, VEC(2, 1, 9)), VEC(1, -1, 1), 1e-12);
    assert_near_vec3(project(&view, VEC(-10, -5, 0)), VEC(-0.5, 0.5, 0.1), 1e-12);
    assert_between(project(&view, VEC(0, 0, -1e12)).z, 1e-13, 1e-11);

    pose.far_plane = 30;
    view.flip_y = true;
    assert_ok(ks_view_set_pose(&test_host, &view, &pose));
    assert_near_vec3(project(&view, VEC(2, 1, 9)), VEC(1, 1, 1), 1e-12);
    assert_near(project(&view, VEC(0, 0, -20)).z, 0, 1e-12);
}

TEST(orthographic_size_ignores_distance) {
    DEFAULTS(ks_pose, pose);
    pose.ortho_height = 4;
    pose.near_plane = 2;
    ks_view view = view_of(&pose, 100, 200);
    assert_near_vec3(project(&view, VEC(1, 2, -1e12)), VEC(1, -1, 0.001), 1e-9);
    assert_false(view.reversed_depth);
    pose.far_plane = 12;
    view = view_of(&pose, 100, 200);
    assert_near_vec3(project(&view, VEC(1, 2, 8)), VEC(1, -1, 0), 1e-12);
    assert_near_vec3(project(&view, VEC(-1, 1, -2)), VEC(-1, -0.5, 1), 1e-12);
}

static bool is_drawn(const ks_view *view, vec3 point) {
    const vec3 p = project(view, point);
    return fabs(p.x) <= 1 && fabs(p.y) <= 1 && p.z >= 0 && p.z <= 1;
}

/* Which sides of the clip volume a point lies beyond, as bits. */
static unsigned outcode(const ks_view *view, const ks_pose *pose, vec3 point) {
    const double depth = vec3_dot(vec3_sub(point, EYE(*pose)), FORWARD(*pose));
    const double w = pose->ortho_height > 0 ? 1 : depth;
    const double *m = view->view;
    const double x = view->projection[0] * (vec3_dot(VEC(m[0], m[4], m[8]), point) + m[12]);
    const double y = view->projection[5] * (vec3_dot(VEC(m[1], m[5], m[9]), point) + m[13]);
    const bool beyond[] = {x<-w, x> w, y<-w, y> w,
                           depth<pose->near_plane, pose->far_plane> 0 && depth > pose->far_plane};
    unsigned code = 0;
    for (size_t i = 0; i < KS_COUNT(beyond); i++)
        code |= (unsigned)beyond[i] << i;
    return code;
}

static unsigned box_outcode(const ks_view *view, const ks_pose *pose, vec3 center, vec3 half) {
    unsigned shared = ~0u;
    for (int i = 0; i < 8; i++) {
        const vec3 signs = {i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1};
        shared &= outcode(view, pose, vec3_add(center, vec3_mul(half, signs)));
    }
    return shared;
}

/* Over a Fibonacci lattice on the surface. */
static unsigned sphere_outcode(const ks_view *view, const ks_pose *pose, vec3 center, double r) {
    unsigned shared = ~0u;
    for (int i = 0; i < 400 && shared; i++) {
        const double z = 1 - (i + 0.5) / 200, ring = sqrt(1 - z * z), angle = i * 2.399963;
        const vec3 normal = {ring * cos(angle), ring * sin(angle), z};
        shared &= outcode(view, pose, vec3_add_scaled(center, normal, r));
    }
    return shared;
}

TEST(frustum_tests_agree_with_clip_space) {
    uint64_t random = 1;
    int drawn = 0;
    for (int trial = 0; trial < 40; trial++) {
        DEFAULTS(ks_pose, pose);
        vec3_store(random_point(&random, 3), pose.eye);
        vec3_store(vec3_unit(random_point(&random, 1)), pose.forward);
        vec3_store(random_point(&random, 1), pose.up);
        pose.fov = ks_random_between(&random, 20, 140);
        pose.ortho_height = trial % 2 ? 7 : 0;
        pose.near_plane = 1;
        pose.far_plane = trial % 4 ? 8 : 0;
        const ks_view view = view_of(&pose, 100 + 10 * (uint32_t)trial, 300);
        ks_frustum frustum;
        assert_ok(ks_pose_get_frustum(&test_host, &pose, view.width / 300.0, &frustum));

        for (int i = 0; i < 300; i++) {
            const vec3 center = random_point(&random, 10);
            const vec3 half = vec3_add(random_point(&random, 1), VEC(1, 1, 1));
            double point[3], low[3], high[3];
            vec3_store(center, point);
            vec3_store(vec3_sub(center, half), low);
            vec3_store(vec3_add(center, half), high);
            drawn += is_drawn(&view, center);
            assert_int_equal(ks_frustum_test_point(&frustum, point), is_drawn(&view, center));
            assert_int_equal(ks_frustum_test_box(&frustum, low, high),
                             box_outcode(&view, &pose, center, half) == 0);
            if (ks_frustum_test_sphere(&frustum, point, half.x))
                assert_false(sphere_outcode(&view, &pose, center, 1.02 * half.x));
            else
                assert_true(sphere_outcode(&view, &pose, center, half.x));
        }
    }
    assert_between(drawn, 500, 6000);
}

/* How much of the picture a box takes, in its tighter direction. No corner may be cut off. */
static double filled(const ks_camera *camera, double time, uint32_t width, uint32_t height) {
    const ks_pose pose = pose_for(camera, time, (double)width / height);
    const ks_view view = view_of(&pose, width, height);
    const double(*bounds)[3] = camera->framing->bounds;
    box3 seen = box3_empty();
    for (int i = 0; i < 8; i++) {
        const vec3 corner = {bounds[i & 1][0], bounds[i >> 1 & 1][1], bounds[i >> 2][2]};
        assert_true(is_drawn(&view, corner));
        seen = box3_with(seen, project(&view, corner));
    }
    return fmax(seen.high.x - seen.low.x, seen.high.y - seen.low.y) / 2;
}

TEST(framing_is_tight_at_any_size_and_aspect) {
    uint64_t random = 2;
    for (int trial = 0; trial < 200; trial++) {
        const double size = pow(10, ks_random_between(&random, -4, 7));
        const vec3 center = random_point(&random, 100 * size);
        const vec3 half = vec3_add(random_point(&random, 0.9 * size), VEC(size, size, size));
        DEFAULTS(ks_framing, framing);
        vec3_store(vec3_sub(center, half), framing.bounds[0]);
        vec3_store(vec3_add(center, half), framing.bounds[1]);
        framing.orthographic = trial % 3 == 0;
        DEFAULTS(ks_camera, camera);
        camera.framing = &framing;
        vec3_store(trial % 2 ? VEC(0, 0, 1) : random_point(&random, 1), camera.up);
        const uint32_t width = (uint32_t)ks_random_between(&random, 200, 3000);
        assert_near(filled(&camera, 0, width, 1000), framing.fill, 1e-6);

        DEFAULTS(ks_orbit, orbit);
        camera.orbit = &orbit;
        double most = 0;
        for (int second = 0; second < 36; second++)
            most = fmax(most, filled(&camera, second, width, 1000));
        assert_between(most, 0.6, framing.fill + 1e-6);
    }
}

static ks_pose framed(vec3 size, vec3 up, double margin) {
    DEFAULTS(ks_framing, framing);
    vec3_store(size, framing.bounds[1]);
    framing.margin = margin;
    framing.fill = 1;
    DEFAULTS(ks_camera, camera);
    vec3_store(up, camera.up);
    camera.framing = &framing;
    camera.fov = 60;
    return pose_at(&camera, 0);
}

TEST(flat_data_is_seen_face_on) {
    const vec3 y = {0, 1, 0}, z = {0, 0, 1};
    assert_near_vec3(FORWARD(framed(VEC(5, 3, 0), y, 0)), VEC(0, 0, -1), 1e-12);
    assert_near_vec3(FORWARD(framed(VEC(5, 0.01, 3), y, 0)), VEC(0, -1, 0), 1e-12);
    assert_near_vec3(FORWARD(framed(VEC(0, 0, 3), y, 0)), VEC(-1, 0, 0), 1e-12);
    const ks_pose map = framed(VEC(5, 3, 0), z, 0), solid = framed(VEC(5, 3, 1), z, 0);
    assert_near_vec3(FORWARD(map), VEC(0, 0, -1), 1e-12);
    assert_near_vec3(UP(map), y, 1e-12);
    assert_between(solid.forward[2], -0.6, -0.2);
    assert_near(vec3_cross(FORWARD(solid), UP(solid)).z, 0, 1e-12);
}

/* A sphere fills a 60 degree view from twice its radius. */
TEST(a_point_is_framed_by_its_margin) {
    assert_near_vec3(EYE(framed(VEC(0, 0, 0), VEC(0, 1, 0), 3)), VEC(0, 0, 6), 1e-9);
    assert_near_vec3(EYE(framed(VEC(0, 0, 0), VEC(0, 1, 0), 0)), VEC(0, 0, 2), 1e-9);
}

TEST(bad_lenses_are_named) {
    DEFAULTS(ks_pose, pose);
    ks_view view = {.struct_size = sizeof view};
    ks_frustum frustum;
    assert_invalid(ks_view_set_pose(&test_host, &view, &pose), "width and height");
    assert_invalid(ks_pose_get_frustum(&test_host, &pose, NAN, &frustum), "aspect");
    pose.far_plane = 0.05;
    assert_invalid(ks_pose_get_frustum(&test_host, &pose, 1, &frustum), "beyond near");
    pose.eye[1] = INFINITY;
    assert_invalid(ks_pose_get_frustum(&test_host, &pose, 1, &frustum), "ks_pose.eye");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(perspective_is_upright_with_reversed_depth),
        cmocka_unit_test(orthographic_size_ignores_distance),
        cmocka_unit_test(frustum_tests_agree_with_clip_space),
        cmocka_unit_test(framing_is_tight_at_any_size_and_aspect),
        cmocka_unit_test(flat_data_is_seen_face_on),
        cmocka_unit_test(a_point_is_framed_by_its_margin),
        cmocka_unit_test(bad_lenses_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
