/* Endless paths whose every knot comes from a hash, so that any time is reachable at once. The idea
 * of a ribbon on an endless Bezier chain is from omoikane's Kanata and Konata. */
#ifndef KS_GEOMETRY_WANDER_H
#define KS_GEOMETRY_WANDER_H

#include <kiseki/trails.h>

#include "base/vec.h"

/* A knot of a chain of cubic spans, with the handle that leaves it. The one arriving mirrors it. */
typedef struct ks_waypoint {
    vec3 position, handle;
} ks_waypoint;

/* Seconds from one knot to the next. */
double ks_wander_interval(const ks_wander *wander);

/* Knot k of a trail comes at (k + phase) intervals, so that trails do not turn in step. */
double ks_wander_phase(uint32_t trail);

/* Fills `order` with the numbers of `count` trails, by rising phase. */
void ks_wander_order(uint32_t count, uint32_t *order);

vec3 ks_wander_home(const ks_wander *wander, uint32_t trail);

/* Relative to the trail's home. */
ks_waypoint ks_wander_knot(const ks_wander *wander, uint32_t trail, int64_t k);

#endif
