/* A trail along a spline. Each measured step of the spline becomes a Bezier span, timed by its arc
 * length, which keeps the head's speed even. */
#include "geometry/spline.h"
#include "scene/stored.h"
#include "schema/schema.h"

#define TRACK_SPANS (KS_STORED_KNOTS - 3) /* a knot of context lies beyond each end */

/* A route's steps: those of its spline, twice over if that is closed. */
typedef struct course {
    const ks_spline *spline;
    size_t per_span, lap, steps;
    double duration;
    size_t first_step; /* of the track that is being filled, with its context */
} course;

void ks_route_init(ks_route *route, size_t struct_size) {
    ks_schema_init(&ks_route_schema, route, struct_size);
}

static ks_cubic step_curve(const course *c, size_t step) {
    const double share = 1.0 / (double)c->per_span, from = (double)(step % c->per_span) * share;
    return ks_cubic_part(&c->spline->spans[step % c->lap / c->per_span], from, from + share);
}

static double step_time(const course *c, size_t step) {
    const double length = ks_spline_length(c->spline);
    const size_t laps = step / c->lap;
    const size_t measured = step % c->lap * (KS_SPLINE_STEPS / c->per_span);
    const double share = length > 0 ? c->spline->distances[measured] / length : 0;
    return ((double)laps + share) * c->duration;
}

/* The knot at the start of a step, between its handles. */
static void step_knot(const course *c, size_t step, vec3 points[3]) {
    const ks_cubic before = step_curve(c, step ? step - 1 : 0);
    const ks_cubic after = step_curve(c, KS_MIN(step, c->steps - 1));
    points[1] = step < c->steps ? after.p[0] : before.p[3];
    points[0] = step ? before.p[2] : points[1];
    points[2] = step < c->steps ? after.p[1] : points[1];
}

static ks_key read_key(const void *user, uint32_t knot) {
    const course *c = user;
    vec3 points[3];
    step_knot(c, c->first_step + knot, points);
    return (ks_key){points[1], step_time(c, c->first_step + knot)};
}

static uint32_t knots_from(const course *c, size_t step) {
    const size_t last = KS_MIN(step + TRACK_SPANS, c->steps);
    return (uint32_t)(last - step) + 1 + (step > 0) + (last < c->steps);
}

/* A Bezier span lies within its handles, so those widen the bounds. */
static void add_handles(ks_trail_set *set, const ks_track *track, const course *c, uint32_t knot) {
    vec3 points[3];
    step_knot(c, c->first_step + knot, points);
    set->bounds = box3_with(set->bounds, points[1]);
    const vec3 in = vec3_sub(points[1], points[0]), out = vec3_sub(points[2], points[1]);
    set->handles[track->base + knot] = (ks_handles){{(float)in.x, (float)in.y, (float)in.z, 0},
                                                    {(float)out.x, (float)out.y, (float)out.z, 0}};
    for (uint32_t side = knot == 0; side < 2; side++) {
        struct ks_anchor *anchor = &track->anchors[(knot + side - 1) / KS_SECTION];
        const vec3 center = vec3_add(vec3_load_floats(anchor->place),
                                     (vec3){anchor->bounds.x, anchor->bounds.y, anchor->bounds.z});
        anchor->bounds.w =
            fmaxf(anchor->bounds.w, (float)vec3_distance(points[side ? 2 : 0], center));
    }
    set->bulge = fmax(set->bulge, fmax(vec3_length(in), vec3_length(out)));
}

static void add_track(ks_trail_set *set, course *c, size_t step) {
    const uint32_t lead = step > 0, follow = step + TRACK_SPANS < c->steps;
    const uint32_t flags = lead << KS_TRACK_LEAD_SHIFT | follow << KS_TRACK_FOLLOW_SHIFT |
                           (follow ? 0 : KS_TRACK_HAS_HEAD);
    c->first_step = step - lead;
    const ks_track track = ks_stored_add(set, knots_from(c, step), flags, read_key, c);
    for (uint32_t knot = 0; knot < track.count; knot++)
        add_handles(set, &track, c, knot);
}

ks_result ks_route_build(ks_trail_set *set, ks_env *env, const ks_route *route) {
    ks_route own;
    KS_TRY(ks_schema_read(&ks_route_schema, env, route, &own));
    if (!own.spline)
        return KS_INVALID(env, "ks_route: spline is null");
    const bool closed = own.spline->closed;
    const size_t per_span = own.spline->curve == KS_CURVE_LINEAR ? 1 : KS_SPLINE_STEPS;
    const size_t lap = own.spline->span_count * per_span;
    course c = {own.spline, per_span, lap, closed ? 2 * lap : lap, own.duration, 0};

    set->source = KS_PATH_ROUTE;
    set->trail_count = 1;
    set->samples = own.spline->point_count;
    set->epoch = set->first_time = own.start;
    set->last_time = own.start + own.duration;
    set->period = closed ? own.duration : 0;

    ks_stored_size size = {0};
    for (size_t step = 0; step < c.steps; step += TRACK_SPANS)
        ks_stored_count(&size, knots_from(&c, step));
    KS_TRY(ks_stored_allocate(set, env, size));
    set->handles = ks_alloc(env, size.knots, sizeof *set->handles);
    if (!set->handles)
        return KS_ERROR_OUT_OF_MEMORY;
    for (size_t step = 0; step < c.steps; step += TRACK_SPANS)
        add_track(set, &c, step);
    return KS_OK;
}
