/* Tracking and following things that move. */
#include "camera/rig.h"
#include "schema/camera_options.h"

/* How many moments of the target's past a follower averages. */
enum {
    TAPS = 64
};

void ks_target_init(ks_target *target, size_t struct_size) {
    ks_schema_init(&ks_target_schema, target, struct_size);
}

void ks_follow_init(ks_follow *follow, size_t struct_size) {
    ks_schema_init(&ks_follow_schema, follow, struct_size);
}

/* Checked copies of a target and of its path, which has no spline if there is none. */
typedef struct quarry {
    ks_target target;
    ks_path path;
} quarry;

static ks_result read_quarry(const ks_env *env, const ks_target *given, quarry *q) {
    q->path.spline = NULL;
    KS_TRY(ks_schema_read(&ks_target_schema, env, given, &q->target));
    return q->target.path ? ks_path_read(env, q->target.path, &q->path) : KS_OK;
}

static ks_result locate(const ks_env *env, const quarry *q, double time, vec3 *position) {
    double found[3] = {0};
    if (q->target.locate)
        KS_TRY(q->target.locate(q->target.user, fmax(time, -KS_HUGE), found));
    if (!vec3_in_range(vec3_load(found)))
        return KS_INVALID(env, "a camera's target is at (%g, %g, %g); it must be within %g",
                          found[0], found[1], found[2], KS_HUGE);
    *position = vec3_add(vec3_load(q->target.position), vec3_load(found));
    if (q->path.spline)
        *position = vec3_add(*position, ks_path_position(&q->path, time));
    return KS_OK;
}

ks_result ks_rig_track(ks_rig *rig) {
    quarry q;
    vec3 position;
    KS_TRY(read_quarry(rig->env, rig->camera.track, &q));
    KS_TRY(locate(rig->env, &q, rig->time, &position));
    ks_rig_look_at(rig, position);
    return KS_OK;
}

/* The direction of the level part of `travel`. Below `slow`, it gives way gradually to `rest`. */
static vec3 level_heading(vec3 travel, vec3 up, double slow, vec3 rest) {
    const vec3 level = vec3_add_scaled(travel, up, -vec3_dot(travel, up));
    return vec3_unit_or(vec3_add_scaled(level, rest, fmax(slow - vec3_length(level), 0)), rest);
}

ks_result ks_rig_follow(ks_rig *rig) {
    ks_follow follow;
    quarry q;
    vec3 now;
    KS_TRY(ks_schema_read(&ks_follow_schema, rig->env, rig->camera.follow, &follow));
    KS_TRY(read_quarry(rig->env, follow.target, &q));
    KS_TRY(locate(rig->env, &q, rig->time, &now));

    /* A Hann window averages position, and its derivative averages velocity. Both fall to zero at
     * the window's ends, so that a corner in the target's path enters and leaves without a jolt. */
    vec3 lag = {0}, travel = {0};
    for (int i = 0; i < TAPS; i++) {
        const double age = (i + 0.5) / TAPS;
        vec3 then;
        KS_TRY(locate(rig->env, &q, rig->time - age * follow.damping, &then));
        const vec3 offset = vec3_sub(then, now);
        lag = vec3_add_scaled(lag, offset, (1 - cos(KS_TAU * age)) / TAPS);
        travel = vec3_add_scaled(travel, offset, KS_TAU * sin(KS_TAU * age) / TAPS);
    }

    const vec3 up = rig->world_up;
    const vec3 heading =
        level_heading(travel, up, follow.distance / 20, vec3_cross(up, rig->basis.right));
    const vec3 station = vec3_add_scaled(vec3_scale(up, follow.height), heading, -follow.distance);
    rig->eye = vec3_add(now, vec3_add(lag, station));
    ks_rig_look_at(rig, now);
    return KS_OK;
}
