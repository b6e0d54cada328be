/* Which way a camera faces. */
#ifndef KS_CAMERA_BASIS_H
#define KS_CAMERA_BASIS_H

#include "base/vec.h"

/* Unit vectors at right angles. */
typedef struct ks_basis {
    vec3 right, up, forward;
} ks_basis;

/* The level view of a world whose up is this unit vector, with +X to the right where it can be. */
static inline ks_basis ks_basis_level(vec3 up) {
    const vec3 side = fabs(up.x) < 0.9 ? (vec3){1, 0, 0} : (vec3){0, 0, 1};
    const vec3 forward = vec3_unit(vec3_cross(up, side));
    return (ks_basis){vec3_cross(forward, up), up, forward};
}

/* The upright view along `direction`. Straight up or down, it is the level view tipped over; with
 * no direction, it is the level view. */
static inline ks_basis ks_basis_looking(vec3 direction, vec3 up) {
    const ks_basis level = ks_basis_level(up);
    const vec3 forward = vec3_unit_or(direction, level.forward);
    const vec3 across = vec3_cross(forward, up);
    const vec3 side = vec3_length(across) > 1e-7 ? across : level.right;
    const vec3 own_up = vec3_unit(vec3_cross(side, forward));
    return (ks_basis){vec3_cross(forward, own_up), own_up, forward};
}

static inline ks_basis ks_basis_turned(ks_basis basis, quat turn) {
    return (ks_basis){quat_rotate(turn, basis.right), quat_rotate(turn, basis.up),
                      quat_rotate(turn, basis.forward)};
}

#endif
