/* Tracking and following things that move. */
#include "camera/rig.h"
#include "schema/camera_options.h"

enum {
    TAPS = 64,      /* moments of the target's past that a follower averages */
    DOUBLINGS = 28, /* from an eighth of a second, these reach half a year */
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
        KS_TRY(q->target.locate(q->target.user, ks_clamp(time, -KS_HUGE, KS_HUGE), found));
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

static vec3 level_part(const ks_rig *rig, vec3 v) {
    return vec3_add_scaled(v, rig->world_up, -vec3_dot(v, rig->world_up));
}

/* The level direction in which the target gets `reach` away from `origin`, or zero if it never
 * does. Searches from the present in doubling steps of either sign, then by halving. */
static ks_result find_way_out(const ks_rig *rig, const quarry *q, vec3 origin, double reach,
                              double step, vec3 *way) {
    double inside = 0, outside = 0;
    *way = (vec3){0};
    for (int i = 0; i < (outside == 0 ? DOUBLINGS : 3 * DOUBLINGS); i++) {
        const double delay = outside == 0 ? ldexp(step, i) : (inside + outside) / 2;
        vec3 then;
        KS_TRY(locate(rig->env, q, rig->time + delay, &then));
        const vec3 offset = level_part(rig, vec3_sub(then, origin));
        if (vec3_length(offset) < reach) {
            inside = delay;
        } else {
            outside = delay;
            *way = vec3_unit(offset);
        }
    }
    return KS_OK;
}

/* A target at rest faces the way that it came, or else the way that it will go, so that the eye
 * does not swing round when it stops or starts. */
static ks_result resting_heading(const ks_rig *rig, const quarry *q, vec3 now, double reach,
                                 double step, vec3 *heading) {
    vec3 came_from, will_go = {0}, origin;
    KS_TRY(find_way_out(rig, q, now, reach, -step, &came_from));
    if (vec3_length(came_from) == 0) {
        KS_TRY(locate(rig->env, q, rig->time - ldexp(step, DOUBLINGS - 1), &origin));
        KS_TRY(find_way_out(rig, q, origin, reach, step, &will_go));
    }
    *heading =
        vec3_unit_or(vec3_sub(will_go, came_from), vec3_cross(rig->world_up, rig->basis.right));
    return KS_OK;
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

    /* As the target slows below this much travel in a window, its resting heading takes over. */
    const double slow = follow.distance / 20;
    vec3 rest = {0};
    travel = level_part(rig, travel);
    if (vec3_length(travel) < slow)
        KS_TRY(resting_heading(rig, &q, now, slow, follow.damping / 8, &rest));
    const vec3 heading =
        vec3_unit_or(vec3_add_scaled(travel, rest, slow - vec3_length(travel)), rest);

    const vec3 station =
        vec3_add_scaled(vec3_scale(rig->world_up, follow.height), heading, -follow.distance);
    rig->eye = vec3_add(now, vec3_add(lag, station));
    ks_rig_look_at(rig, now);
    return KS_OK;
}
