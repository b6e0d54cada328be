/* A pose being worked out, and the controllers that work on it. Each checks its own description. */
#ifndef KS_CAMERA_RIG_H
#define KS_CAMERA_RIG_H

#include <kiseki/camera.h>

#include "base/env.h"
#include "camera/basis.h"

typedef struct ks_rig {
    const ks_env *env;
    ks_camera camera; /* a checked copy, whose lens the controllers may change */
    double time;
    double aspect;
    vec3 world_up; /* unit */

    vec3 eye;
    vec3 subject; /* what it looks at, and orbits */
    ks_basis basis;
} ks_rig;

static inline void ks_rig_look_at(ks_rig *rig, vec3 subject) {
    rig->subject = subject;
    rig->basis = ks_basis_looking(vec3_sub(subject, rig->eye), rig->world_up);
}

/* These three place the eye and aim it. */
ks_result ks_rig_travel(ks_rig *rig);
ks_result ks_rig_follow(ks_rig *rig);
ks_result ks_rig_frame(ks_rig *rig);

ks_result ks_rig_track(ks_rig *rig);
ks_result ks_rig_shake(ks_rig *rig);

ks_result ks_path_read(const ks_env *env, const ks_path *given, ks_path *path);
vec3 ks_path_position(const ks_path *path, double time);

/* Fails unless the lens leaves something to see. */
ks_result ks_lens_check(const ks_env *env, double near_plane, double far_plane, double aspect);

#endif
