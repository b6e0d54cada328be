#include "geometry/wander.h"

#include "base/hash.h"
#include "geometry/flow.h"

/* In radii. A span strays from its chord by at most 3/4 of a handle, and so stays within 1. */
#define KNOT_REACH 0.7
#define HANDLE 0.4

/* The mean length of a span, in radii, for handles of full length and of none. Between the two it
 * goes as a power of the handle's length. All three are fitted to measured paths. */
#define ROUND_SPAN 1.179
#define SHARP_SPAN 1.0
#define SPAN_POWER 1.4

/* Radians round a current, from one knot to the next. */
static double flow_step(const ks_wander *wander) {
    return 0.4 / (1 + 6 * wander->whirlpools);
}

static uint64_t trail_seed(const ks_wander *wander, uint32_t trail) {
    return ks_hash_with(ks_hash(wander->seed), trail);
}

static vec3 random_direction(uint64_t *state) {
    for (;;) {
        vec3 v;
        v.x = ks_random_between(state, -1, 1);
        v.y = ks_random_between(state, -1, 1);
        v.z = ks_random_between(state, -1, 1);
        const double square = vec3_dot(v, v);
        if (square <= 1 && square > 1e-4)
            return vec3_scale(v, 1 / sqrt(square));
    }
}

static vec3 free_stop(uint64_t seed, int64_t k) {
    uint64_t state = ks_hash_with(seed, (uint64_t)k);
    const vec3 direction = random_direction(&state);
    return vec3_scale(direction, KNOT_REACH * ks_random_between(&state, 0.55, 1));
}

/* A stop between two free ones: the corner of a random equilateral triangle that is most nearly
 * one radius from both. Each can crowd only one corner, so no chord is ever short. */
static vec3 chosen_stop(uint64_t seed, int64_t k, vec3 before, vec3 after) {
    uint64_t state = ks_hash_with(seed, (uint64_t)k);
    const vec3 x = random_direction(&state);
    const vec3 y = vec3_unit_or(vec3_cross(x, random_direction(&state)), vec3_perpendicular(x));
    const double sine = sqrt(0.75);
    const double corners[3][2] = {{1, 0}, {-0.5, sine}, {-0.5, -sine}};
    vec3 best = x;
    double least_error = HUGE_VAL;
    for (int i = 0; i < 3; i++) {
        const vec3 stop = vec3_add_scaled(vec3_scale(x, KNOT_REACH * corners[i][0]), y,
                                          KNOT_REACH * corners[i][1]);
        const double error =
            fmax(fabs(vec3_distance(stop, before) - 1), fabs(vec3_distance(stop, after) - 1));
        if (error < least_error) {
            least_error = error;
            best = stop;
        }
    }
    return best;
}

/* The stops k - 1, k and k + 1, in the unit ball. Even ones are free. */
static void stops_around(uint64_t seed, int64_t k, vec3 stops[3]) {
    if (k % 2 == 0) {
        stops[1] = free_stop(seed, k);
        stops[0] = chosen_stop(seed, k - 1, free_stop(seed, k - 2), stops[1]);
        stops[2] = chosen_stop(seed, k + 1, stops[1], free_stop(seed, k + 2));
    } else {
        stops[0] = free_stop(seed, k - 1);
        stops[2] = free_stop(seed, k + 1);
        stops[1] = chosen_stop(seed, k, stops[0], stops[2]);
    }
}

double ks_wander_interval(const ks_wander *wander) {
    const double span = wander->flow > 0 ? flow_step(wander) * ks_flow_pace(wander)
                                         : SHARP_SPAN + (ROUND_SPAN - SHARP_SPAN) *
                                                            pow(1 - wander->sharpness, SPAN_POWER);
    return fmin(span * wander->radius / wander->speed, KS_HUGE);
}

double ks_wander_phase(uint32_t trail) {
    return (uint32_t)(trail * 0x9e3779b9u) * 0x1p-32;
}

/* By the three-gap theorem, the next phase is always one of three steps away (van Ravenstein,
 * 1988). */
void ks_wander_order(uint32_t count, uint32_t *order) {
    uint32_t least = 1, most = 1;
    for (uint32_t trail = 2; trail < count; trail++) {
        least = ks_wander_phase(trail) < ks_wander_phase(least) ? trail : least;
        most = ks_wander_phase(trail) > ks_wander_phase(most) ? trail : most;
    }
    for (uint32_t rank = 0, trail = 0; rank < count; rank++) {
        order[rank] = trail;
        trail = trail + least < count ? trail + least
                : trail >= most       ? trail - most
                                      : trail + least - most;
    }
}

vec3 ks_wander_home(const ks_wander *wander, uint32_t trail) {
    uint64_t state = trail_seed(wander, trail) ^ 1;
    double home[3];
    for (int i = 0; i < 3; i++)
        home[i] = wander->center[i] + wander->spread[i] * ks_random_between(&state, -1, 1);
    return vec3_load(home);
}

static ks_waypoint lone_knot(const ks_wander *wander, uint32_t trail, int64_t k) {
    vec3 stops[3];
    stops_around(trail_seed(wander, trail), k, stops);

    /* Bisecting the chords turns even a reversal into a round loop. */
    const vec3 in = vec3_unit(vec3_sub(stops[1], stops[0]));
    const vec3 out = vec3_unit(vec3_sub(stops[2], stops[1]));
    const vec3 tangent = vec3_unit_or(vec3_add(in, out), vec3_perpendicular(in));
    return (ks_waypoint){stops[1], vec3_scale(tangent, HANDLE * (1 - 0.95 * wander->sharpness))};
}

/* In a whirlpool the velocity changes too fast to stand for a span, so the handle comes from its
 * mean. It is kept within the unit ball, and so is the curve. */
static ks_waypoint whirling_knot(const ks_wander *wander, uint32_t trail, double angle) {
    const double reach = flow_step(wander) / 3;
    const vec3 place = ks_flow_position(wander, trail, angle);
    const vec3 handle = vec3_scale(vec3_sub(ks_flow_position(wander, trail, angle + reach),
                                            ks_flow_position(wander, trail, angle - reach)),
                                   0.5);
    const double outward = fabs(vec3_dot(place, handle)), room = 1 - vec3_dot(place, place);
    const double most =
        room / (outward + sqrt(outward * outward + room * vec3_dot(handle, handle)));
    return (ks_waypoint){place, vec3_scale(handle, fmin(most, 1))};
}

/* The handle is a third of the velocity, which a central difference gives. */
static ks_waypoint flowing_knot(const ks_wander *wander, uint32_t trail, int64_t k) {
    const double step = flow_step(wander), reach = step / 32;
    const double angle = step * ((double)k + ks_wander_phase(trail));
    if (wander->whirlpools > 0)
        return whirling_knot(wander, trail, angle);
    const vec3 before = ks_flow_position(wander, trail, angle - reach);
    const vec3 after = ks_flow_position(wander, trail, angle + reach);
    return (ks_waypoint){vec3_mix(before, after, 0.5),
                         vec3_scale(vec3_sub(after, before), step / (6 * reach))};
}

ks_waypoint ks_wander_knot(const ks_wander *wander, uint32_t trail, int64_t k) {
    const ks_waypoint knot =
        wander->flow > 0 ? flowing_knot(wander, trail, k) : lone_knot(wander, trail, k);
    const vec3 scale = vec3_scale(vec3_load(wander->scale), wander->radius);
    return (ks_waypoint){vec3_mul(knot.position, scale), vec3_mul(knot.handle, scale)};
}
