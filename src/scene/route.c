/* A trail along a spline. Each measured step of the spline becomes a Bezier span, timed by its arc
 * length, which keeps the head's speed even. */
#include "geometry/spline.h"
#include "scene/track.h"
#include "schema/schema.h"

enum {
    TRACK_SPANS = 60,
    TRACK_KNOTS = TRACK_SPANS + 3, /* with one of context beyond each end */
    PAGE_TRACKS = KS_PAGE_KNOTS / TRACK_KNOTS,
};

/* A route's steps: those of its spline, twice over if that is closed. */
typedef struct course {
    const ks_spline *spline;
    size_t per_span, lap, steps;
    double duration;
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

static void fill_track(ks_trail_set *set, ks_track *track, const course *c, size_t first_step) {
    const size_t last_step = KS_MIN(first_step + TRACK_SPANS, c->steps);
    const uint32_t lead = first_step > 0, follow = last_step < c->steps;
    ks_track_set_anchor(track, step_curve(c, first_step).p[0], step_time(c, first_step));
    track->count = (uint32_t)(last_step - first_step) + 1 + lead + follow;
    track->flags = lead << KS_TRACK_LEAD_SHIFT | follow << KS_TRACK_FOLLOW_SHIFT |
                   (follow ? 0 : KS_TRACK_HAS_HEAD);
    ks_track_save_ring(track);

    box3 bounds = box3_empty();
    for (uint32_t i = 0; i < track->count; i++) {
        const size_t step = first_step - lead + i;
        vec3 points[3];
        step_knot(c, step, points);
        set->bounds = box3_with(set->bounds, points[1]);
        for (int k = 0; k < 3; k++) {
            points[k] = vec3_sub(points[k], track->anchor);
            bounds = box3_with(bounds, points[k]);
        }
        ks_track_put_bezier(track, i, points, step_time(c, step) - track->time);
    }
    ks_track_save_bounds(track, bounds);
}

ks_result ks_route_build(ks_trail_set *set, ks_env *env, const ks_route *route) {
    ks_route own;
    KS_TRY(ks_schema_read(&ks_route_schema, env, route, &own));
    if (!own.spline)
        return KS_INVALID(env, "ks_route: spline is null");
    const bool closed = own.spline->closed;
    const size_t per_span = own.spline->curve == KS_CURVE_LINEAR ? 1 : KS_SPLINE_STEPS;
    const size_t lap = own.spline->span_count * per_span;
    const course c = {own.spline, per_span, lap, closed ? 2 * lap : lap, own.duration};

    set->source = KS_SOURCE_ROUTE;
    set->trail_count = 1;
    set->ring = TRACK_KNOTS;
    set->samples = own.spline->point_count;
    set->epoch = set->first_time = own.start;
    set->last_time = own.start + own.duration;
    set->period = closed ? own.duration : 0;

    const size_t tracks = KS_DIV_UP(c.steps, TRACK_SPANS);
    for (size_t first = 0; first < tracks; first += PAGE_TRACKS) {
        const uint32_t count = (uint32_t)KS_MIN(PAGE_TRACKS, tracks - first);
        KS_TRY(ks_trail_set_add_page(set, env, count, count * TRACK_KNOTS));
        ks_page *page = &set->pages.items[set->pages.count - 1];
        for (uint32_t i = 0; i < count; i++) {
            ks_track track = {.set = set, .page = page, .index = i, .base = i * TRACK_KNOTS};
            fill_track(set, &track, &c, (first + i) * TRACK_SPANS);
        }
    }
    return KS_OK;
}
