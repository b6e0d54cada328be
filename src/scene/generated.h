/* Wandering trails. The scene holds no knots for them: a renderer asks for those that it lacks.
 *
 * Their tracks are in order of phase. As time passes, they reach their next knots in that order, so
 * the tracks that a frame changes are consecutive. */
#ifndef KS_SCENE_GENERATED_H
#define KS_SCENE_GENERATED_H

#include "scene/trail_set.h"

/* The knots that the rings hold at some time. Each holds `ring` of them from number `first`, or
 * from the one before if its track is `first_late` or later. Knot k is in slot k modulo the ring.
 */
typedef struct ks_window {
    int64_t first;
    uint32_t first_late;
} ks_window;

ks_window ks_generated_window(const ks_trail_set *set, double time);

static inline uint32_t ks_generated_slot(const ks_trail_set *set, int64_t k) {
    return (uint32_t)((k % set->ring + set->ring) % set->ring);
}

struct ks_anchor ks_generated_anchor(const ks_trail_set *set, uint32_t trail);

/* `shape` is null unless the set has shapes. */
void ks_generated_knot(const ks_trail_set *set, uint32_t trail, int64_t k, struct ks_knot *knot,
                       vec4 *handle, struct ks_shape *shape);

vec3 ks_generated_position(const ks_trail_set *set, uint32_t trail, double time);

#endif
