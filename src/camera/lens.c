/* What a pose sees: its matrices and its frustum. */
#include <string.h>

#include "camera/rig.h"
#include "schema/camera_options.h"

/* An orthographic projection needs some far plane. This one is beyond any coordinate. */
#define ORTHOGRAPHIC_FAR 1e15

void ks_pose_init(ks_pose *pose, size_t struct_size) {
    ks_schema_init(&ks_pose_schema, pose, struct_size);
}

ks_result ks_lens_check(const ks_env *env, double near_plane, double far_plane, double aspect) {
    if (far_plane != 0 && far_plane <= near_plane)
        return KS_INVALID(env, "far (%g) must be beyond near (%g), or 0", far_plane, near_plane);
    if (!(aspect >= 1e-6 && aspect <= 1e6))
        return KS_INVALID(env, "the aspect ratio %g is not between 1e-06 and 1e+06", aspect);
    return KS_OK;
}

typedef struct lens {
    vec3 eye;
    ks_basis basis;
    bool orthographic;
    double half_width, half_height; /* of the view; in perspective, at distance 1 */
    double near_plane, far_plane, focus;
} lens;

static ks_result read_lens(const ks_env *env, const ks_pose *given, double aspect, lens *out) {
    ks_pose pose;
    KS_TRY(ks_schema_read(&ks_pose_schema, env, given, &pose));
    KS_TRY(ks_lens_check(env, pose.near_plane, pose.far_plane, aspect));
    const bool orthographic = pose.ortho_height > 0;
    const double half_height =
        orthographic ? fmax(pose.ortho_height, KS_TINY) / 2 : tan(ks_radians(pose.fov) / 2);
    *out = (lens){
        .eye = vec3_load(pose.eye),
        .basis = ks_basis_looking(vec3_load(pose.forward), vec3_unit(vec3_load(pose.up))),
        .orthographic = orthographic,
        .half_width = half_height * aspect,
        .half_height = half_height,
        .near_plane = pose.near_plane,
        .far_plane = pose.far_plane,
        .focus = pose.distance,
    };
    return KS_OK;
}

static void view_matrix(const lens *l, double m[16]) {
    const vec3 x = l->basis.right, y = l->basis.up, z = vec3_scale(l->basis.forward, -1);
    const double columns[4][4] = {
        {x.x, y.x, z.x, 0},
        {x.y, y.y, z.y, 0},
        {x.z, y.z, z.z, 0},
        {-vec3_dot(x, l->eye), -vec3_dot(y, l->eye), -vec3_dot(z, l->eye), 1},
    };
    memcpy(m, columns, sizeof columns);
}

/* Depth is 0, where floats are densest, at the far plane in perspective and else at the near. */
static void projection_matrix(const lens *l, bool flip_y, double m[16]) {
    double columns[4][4] = {{1 / l->half_width}, {0, (flip_y ? 1 : -1) / l->half_height}};
    if (l->orthographic) {
        const double far_plane = l->far_plane > 0 ? l->far_plane : ORTHOGRAPHIC_FAR;
        columns[2][2] = -1 / (far_plane - l->near_plane);
        columns[3][2] = -l->near_plane / (far_plane - l->near_plane);
        columns[3][3] = 1;
    } else {
        columns[2][2] = l->far_plane > 0 ? l->near_plane / (l->far_plane - l->near_plane) : 0;
        columns[3][2] = l->near_plane * (1 + columns[2][2]);
        columns[2][3] = -1;
    }
    memcpy(m, columns, sizeof columns);
}

ks_result ks_view_set_pose(const ks_host *host, ks_view *view, const ks_pose *pose) {
    ks_env env;
    KS_TRY(ks_env_init(&env, host));
    ks_view own = {.struct_size = sizeof own};
    KS_TRY(ks_struct_read(&env, "ks_view", view, &own));
    if (own.width == 0 || own.height == 0)
        return KS_INVALID(&env, "ks_view_set_pose: set the view's width and height first");
    lens l;
    KS_TRY(read_lens(&env, pose, (double)own.width / own.height, &l));
    view_matrix(&l, own.view);
    projection_matrix(&l, own.flip_y, own.projection);
    own.reversed_depth = !l.orthographic;
    own.focus = l.focus;
    return ks_struct_write(&env, "ks_view", view, &own);
}

/* The plane that faces along `inward`, and has the eye `clearance` inside it. */
static void set_plane(const lens *l, vec3 inward, double clearance, double plane[4]) {
    const vec3 normal = vec3_unit(inward);
    vec3_store(normal, plane);
    plane[3] = clearance - vec3_dot(normal, l->eye);
}

static void set_side(const lens *l, vec3 inward, double half_size, double plane[4]) {
    if (l->orthographic)
        set_plane(l, inward, half_size, plane);
    else
        set_plane(l, vec3_add_scaled(inward, l->basis.forward, half_size), 0, plane);
}

ks_result ks_pose_get_frustum(const ks_host *host, const ks_pose *pose, double aspect,
                              ks_frustum *frustum) {
    ks_env env;
    KS_TRY(ks_env_init(&env, host));
    KS_REQUIRE(&env, frustum);
    lens l;
    KS_TRY(read_lens(&env, pose, aspect, &l));
    *frustum = (ks_frustum){0};
    set_side(&l, l.basis.right, l.half_width, frustum->planes[0]);
    set_side(&l, vec3_scale(l.basis.right, -1), l.half_width, frustum->planes[1]);
    set_side(&l, l.basis.up, l.half_height, frustum->planes[2]);
    set_side(&l, vec3_scale(l.basis.up, -1), l.half_height, frustum->planes[3]);
    set_plane(&l, l.basis.forward, -l.near_plane, frustum->planes[4]);
    if (l.far_plane > 0)
        set_plane(&l, vec3_scale(l.basis.forward, -1), l.far_plane, frustum->planes[5]);
    return KS_OK;
}

/* Tests a box grown by `radius`, by its corner that is furthest inside each plane. */
static bool test_rounded_box(const ks_frustum *frustum, const double low[3], const double high[3],
                             double radius) {
    if (!frustum || !low || !high)
        return false;
    for (size_t i = 0; i < KS_COUNT(frustum->planes); i++) {
        const double *plane = frustum->planes[i];
        double inside = plane[3] + radius;
        for (int k = 0; k < 3; k++)
            inside += plane[k] * (plane[k] > 0 ? high[k] : low[k]);
        if (inside < 0)
            return false;
    }
    return true;
}

bool ks_frustum_test_point(const ks_frustum *frustum, const double point[3]) {
    return test_rounded_box(frustum, point, point, 0);
}

bool ks_frustum_test_sphere(const ks_frustum *frustum, const double center[3], double radius) {
    return test_rounded_box(frustum, center, center, radius);
}

bool ks_frustum_test_box(const ks_frustum *frustum, const double low[3], const double high[3]) {
    return test_rounded_box(frustum, low, high, 0);
}
