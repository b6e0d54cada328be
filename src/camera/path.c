/* Travel along a spline, and the ways to face while doing so. */
#include "camera/rig.h"
#include "geometry/spline.h"
#include "schema/camera_options.h"

void ks_path_init(ks_path *path, size_t struct_size) {
    ks_schema_init(&ks_path_schema, path, struct_size);
}

ks_result ks_path_read(const ks_env *env, const ks_path *given, ks_path *path) {
    KS_TRY(ks_schema_read(&ks_path_schema, env, given, path));
    return path->spline ? KS_OK : KS_INVALID(env, "ks_path: spline is null");
}

/* The fraction of the spline's length that has been covered in this pass. */
static double progress(const ks_path *path, double time) {
    const double passes = (time - path->start) / path->duration;
    const double t = path->spline->closed ? ks_fract(passes) : ks_clamp(passes, 0, 1);
    switch (path->easing) {
    case KS_EASING_IN:
        return t * t;
    case KS_EASING_OUT:
        return t * (2 - t);
    case KS_EASING_IN_OUT:
        return t * t * (3 - 2 * t);
    default:
        return t;
    }
}

static vec3 position_at(const ks_spline *spline, double u) {
    double position[3];
    ks_spline_evaluate(spline, u, position, NULL);
    return vec3_load(position);
}

vec3 ks_path_position(const ks_path *path, double time) {
    return position_at(path->spline, progress(path, time));
}

/* Towards the point `look_ahead` further on, or along the tangent where there is none. */
static vec3 heading_at(const ks_spline *spline, double u, double look_ahead) {
    double position[3], tangent[3];
    ks_spline_evaluate(spline, u, position, tangent);
    const double length = ks_spline_length(spline);
    if (look_ahead == 0 || length == 0)
        return vec3_load(tangent);
    const vec3 chord = vec3_sub(position_at(spline, u + look_ahead / length), vec3_load(position));
    return vec3_length(chord) > 1e-6 * length ? vec3_unit(chord) : vec3_load(tangent);
}

/* Swings `basis` the short way onto `forward`, then rolls it towards upright. The roll allowed
 * grows with the swing and with the fraction of the path `travelled`, and vanishes at the vertical:
 * enough to keep the horizon level up to a pitch of 70 degrees, and never a flip. */
static ks_basis steer(ks_basis basis, vec3 forward, vec3 world_up, double travelled) {
    const vec3 normal = vec3_cross(basis.forward, forward);
    const double sine = vec3_length(normal);
    const double swing = atan2(sine, vec3_dot(basis.forward, forward));
    const vec3 axis = sine > 1e-12 ? vec3_unit(normal) : basis.up;
    basis = ks_basis_turned(basis, quat_about(axis, swing));

    double roll = atan2(vec3_dot(world_up, basis.right), vec3_dot(world_up, basis.up));
    if (roll < 1e-3 - KS_PI) /* Upside down, rounding must not choose the way round. */
        roll += KS_TAU;
    const double limit =
        8 * (swing + KS_TAU * travelled) * vec3_length(vec3_cross(basis.forward, world_up));
    return ks_basis_turned(basis, quat_about(basis.forward, ks_clamp(roll, -limit, limit)));
}

/* Steers from the start through fixed stations, so that the result depends on `u` alone. A closed
 * path starts a lap early, to meet itself at the seam. */
static ks_basis face_ahead(const ks_rig *rig, const ks_spline *spline, double u) {
    const double stations = 64, look_ahead = rig->camera.look_ahead;
    double at = spline->closed ? -1 : 0;
    ks_basis basis = ks_basis_looking(heading_at(spline, at, look_ahead), rig->world_up);
    while (at < u) {
        const double next = fmin(at + 1 / stations, u);
        basis = steer(basis, heading_at(spline, next, look_ahead), rig->world_up, next - at);
        at = next;
    }
    return basis;
}

/* The rotation that turns `from` into `to`, in from's own frame. */
static quat turn_between(quat from, quat to) {
    return quat_mul((quat){-from.x, -from.y, -from.z, from.w}, to);
}

static quat slerp(quat from, quat to, double t) {
    const quat turn = turn_between(from, to);
    const vec3 axis = {turn.x, turn.y, turn.z};
    const double angle = 2 * atan2(vec3_length(axis), turn.w);
    return quat_mul(from, quat_about(vec3_unit_or(axis, (vec3){0, 1, 0}), angle * t));
}

/* Orientation `index`, cycling, with the sign that is the short way from `beside`. */
static quat orientation(const ks_camera *camera, size_t index, quat beside) {
    const quat q = quat_load(&camera->orientations[4 * (index % camera->orientation_count)]);
    return turn_between(beside, q).w < 0 ? (quat){-q.x, -q.y, -q.z, -q.w} : q;
}

/* A Catmull-Rom spline on the sphere, by Barry and Goldman's pyramid of interpolations. */
static quat orientation_at(const ks_camera *camera, bool closed, double u) {
    const size_t count = camera->orientation_count;
    const size_t spans = closed || count == 1 ? count : count - 1;
    const size_t span = KS_MIN((size_t)(u * (double)spans), spans - 1);
    const double t = u * (double)spans - (double)span;
    const quat from = orientation(camera, span, (quat){0, 0, 0, 1});
    const quat to = orientation(camera, span + 1, from);
    const quat before =
        closed || span > 0 ? orientation(camera, span + count - 1, from) : slerp(to, from, 2);
    const quat after =
        closed || span + 1 < spans ? orientation(camera, span + 2, to) : slerp(from, to, 2);
    const quat middle = slerp(from, to, t);
    return slerp(slerp(slerp(before, from, t + 1), middle, (t + 1) / 2),
                 slerp(middle, slerp(to, after, t - 1), t / 2), t);
}

static ks_result check_orientations(const ks_env *env, const ks_camera *camera) {
    if (!camera->orientations || camera->orientation_count == 0)
        return KS_INVALID(env, "a camera that aims by orientations needs at least one");
    for (size_t i = 0; i < camera->orientation_count; i++) {
        const double *q = &camera->orientations[4 * i];
        const double length = hypot(vec3_length(vec3_load(q)), q[3]);
        if (!(length >= 1e-15 && length <= KS_HUGE))
            return KS_INVALID(env, "orientation %zu is not a rotation: its length is %g", i,
                              length);
    }
    return KS_OK;
}

ks_result ks_rig_travel(ks_rig *rig) {
    ks_path path;
    KS_TRY(ks_path_read(rig->env, rig->camera.path, &path));
    const double u = progress(&path, rig->time);
    rig->eye = position_at(path.spline, u);
    switch (rig->camera.aim) {
    case KS_AIM_AHEAD:
        rig->basis = face_ahead(rig, path.spline, u);
        break;
    case KS_AIM_ORIENTATIONS:
        KS_TRY(check_orientations(rig->env, &rig->camera));
        rig->basis = ks_basis_turned(ks_basis_level((vec3){0, 1, 0}),
                                     orientation_at(&rig->camera, path.spline->closed, u));
        break;
    default:
        ks_rig_look_at(rig, rig->subject);
        return KS_OK;
    }
    /* It looks at nothing in particular, so the path's size stands in for a distance. */
    rig->subject = vec3_add_scaled(rig->eye, rig->basis.forward, ks_spline_length(path.spline) / 8);
    return KS_OK;
}
