/* A host's view, checked and taken apart into what the passes need. */
#ifndef KS_RENDER_VIEWPOINT_H
#define KS_RENDER_VIEWPOINT_H

#include <kiseki/view.h>

#include "base/env.h"
#include "base/vec.h"
#include "common/layout.h"

/* An affine function of a position relative to the eye. */
typedef struct ks_plane {
    vec3 normal;
    double offset;
} ks_plane;

typedef struct ks_viewpoint {
    ks_view view; /* with null pointers */
    ks_look look;
    vec3 eye;
    ks_plane to_clip[3], cull[6];
    bool mirrored; /* the picture turns anticlockwise triangles clockwise */
    struct ks_frame frame;
} ks_viewpoint;

ks_result ks_viewpoint_read(const ks_env *env, const ks_view *view, double time, ks_viewpoint *out);

static inline vec4 ks_vec4(vec3 v, double w) {
    return (vec4){(float)v.x, (float)v.y, (float)v.z, (float)w};
}

/* Splits a number into two floats whose sum is nearer to it than either. */
static inline void ks_split(double x, float *high, float *low) {
    *high = (float)x;
    *low = (float)(x - *high);
}

#endif
