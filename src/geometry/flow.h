/* Strands that move as one current. Each circles a ring, and space itself is bent by a few slow
 * waves, so neighbours stay neighbours and the place at any time has a closed form. */
#ifndef KS_GEOMETRY_FLOW_H
#define KS_GEOMETRY_FLOW_H

#include <kiseki/trails.h>

#include "base/vec.h"

/* A strand's place in the unit ball, when the current has gone `angle` radians round its ring. */
vec3 ks_flow_position(const ks_wander *wander, uint32_t trail, double angle);

/* The mean length of path in one such radian. */
double ks_flow_pace(const ks_wander *wander);

#endif
