/* Side vectors: unit vectors at right angles to a unit tangent. */
#ifndef KS_GEOMETRY_FRAME_H
#define KS_GEOMETRY_FRAME_H

#include "geometry/cubic.h"

/* The side vector nearest to `guess`. */
static inline vec3 ks_side_nearest(vec3 guess, vec3 tangent) {
    const vec3 side = vec3_add_scaled(guess, tangent, -vec3_dot(guess, tangent));
    return vec3_length(side) > 1e-6 ? vec3_unit(side) : vec3_perpendicular(tangent);
}

/* Carries a side vector along by the least rotation that takes one tangent to another. */
static inline vec3 ks_side_transport(vec3 side, vec3 from, vec3 to) {
    const double scale = vec3_dot(side, to) / fmax(1 + vec3_dot(from, to), 1e-4);
    return ks_side_nearest(vec3_add_scaled(side, vec3_add(from, to), -scale), to);
}

static inline vec3 ks_side_turn(vec3 side, vec3 tangent, double radians) {
    return vec3_add_scaled(vec3_scale(side, cos(radians)), vec3_cross(tangent, side), sin(radians));
}

/* The angle about the tangent from one side vector to another. */
static inline double ks_side_angle(vec3 from, vec3 to, vec3 tangent) {
    return atan2(vec3_dot(vec3_cross(from, to), tangent), vec3_dot(from, to));
}

/* A cheap length for tiling textures, which the GPU works out in the same way. */
static inline double ks_tiling_length(const ks_cubic *cubic) {
    const vec3 *p = cubic->p;
    return (vec3_distance(p[0], p[3]) + vec3_distance(p[0], p[1]) + vec3_distance(p[1], p[2]) +
            vec3_distance(p[2], p[3])) /
           2;
}

#endif
