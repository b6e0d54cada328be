#include "geometry/flow.h"

#include "base/env.h"
#include "base/hash.h"

#define RING 0.68
#define TUBE 0.5  /* its radius, for a flow of 1 */
#define SHEAR 0.1 /* how much faster one edge of the current runs than its middle */

/* Each wave shifts space at right angles to the way that it travels, which keeps volumes: the
 * current folds into sheets but never tears or collapses. No two rates have a common period. */
static const struct wave {
    vec3 number, shift;
    double rate;
} waves[] = {
    {{2.1, 0.0, 1.2}, {0.0, 0.62, 0.0}, 0.211},  {{0.0, 2.4, 0.9}, {0.5, 0.0, 0.0}, -0.163},
    {{1.9, -1.9, 0.0}, {0.0, 0.0, 0.46}, 0.277}, {{-1.6, 0.0, 3.2}, {0.16, 0.22, 0.08}, -0.347},
    {{3.3, 3.3, -2.2}, {0.1, -0.1, 0.0}, 0.439},
};

/* The strands lie in a band that turns over as it goes round, in order of their numbers. */
static vec3 on_ring(const ks_wander *wander, uint32_t trail, double angle) {
    uint64_t state = ks_hash_with(ks_hash(wander->seed), trail);
    const double across = 2 * (trail + 0.5) / wander->count - 1;
    const double through = 0.4 * (ks_random(&state) - ks_random(&state));
    const double around = KS_TAU * ks_random(&state) + angle * (1 + SHEAR * across);
    const double sine = sin(around), cosine = cos(around), roll = around + 0.131 * angle;
    const double tube = TUBE * wander->flow, lift = sin(roll), level = cos(roll);
    const double radius = RING + tube * (across * level - through * lift);
    return (vec3){radius * cosine, tube * (across * lift + through * level), radius * sine};
}

/* Whirlpools of one size, which drift round the ring and turn left and right in turn. */
static const struct street {
    int count;      /* even */
    double radius;  /* at which each has died away */
    double aside;   /* from the middle of the ring */
    double winding; /* radians at its core */
    double drift;   /* against the current */
} streets[] = {{18, 0.19, 0.2, 4.6, 0.34}, {6, 0.48, 0.13, 6.5, 0.16}};

/* Turns each cylinder about a whirlpool's axis by its own angle, which also keeps volumes. */
static vec3 wound(vec3 p, const struct street *street, int number, const ks_wander *wander,
                  double angle) {
    uint64_t state = ks_hash_with(ks_hash(wander->seed), (uint32_t)(number + 100 * street->count));
    const double side = number % 2 ? 1 : -1;
    const double bearing =
        KS_TAU * (number + 0.4 * ks_random(&state)) / street->count + street->drift * angle;
    const double out = RING + side * street->aside * ks_random_between(&state, 0.4, 1.3);
    const double x = p.x - out * cos(bearing), z = p.z - out * sin(bearing);
    const double inside = 1 - (x * x + z * z) / (street->radius * street->radius);
    if (inside <= 0)
        return p;
    const double pulse = 0.75 + 0.25 * sin(KS_TAU * ks_random(&state) + 0.53 * angle);
    const double turn =
        side * wander->whirlpools * street->winding * pulse * inside * inside * inside;
    const double sine = sin(turn), versine = 1 - cos(turn);
    return (vec3){p.x - x * versine - z * sine, p.y, p.z - z * versine + x * sine};
}

static vec3 with_whirlpools(vec3 p, const ks_wander *wander, double angle) {
    for (const struct street *street = streets; street < streets + KS_COUNT(streets); street++)
        for (int i = 0; i < street->count; i++)
            p = wound(p, street, i, wander, angle);
    return p;
}

vec3 ks_flow_position(const ks_wander *wander, uint32_t trail, double angle) {
    uint64_t state = ks_hash(wander->seed);
    vec3 p = on_ring(wander, trail, angle);
    if (wander->whirlpools > 0)
        p = with_whirlpools(p, wander, angle);
    for (const struct wave *wave = waves; wave < waves + KS_COUNT(waves); wave++) {
        const double phase = KS_TAU * ks_random(&state) + wave->rate * angle;
        p = vec3_add_scaled(p, wave->shift,
                            wander->turbulence * sin(vec3_dot(wave->number, p) + phase));
    }
    const double square = vec3_dot(p, p);
    return vec3_scale(p, 0.98 / sqrt(sqrt(1 + square * square)));
}

/* Fitted to measured paths. */
double ks_flow_pace(const ks_wander *wander) {
    const double t = wander->turbulence, f = wander->flow, e = wander->whirlpools;
    return (0.635 + 0.044 * f * f + t * t * (0.2 + 0.065 * t * t)) * (1 + 1.44 * e * e);
}
