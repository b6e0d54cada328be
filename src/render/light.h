/* The colours and ramps that trails and spirals share, as common/light.glsl reads them. */
#ifndef KS_RENDER_LIGHT_H
#define KS_RENDER_LIGHT_H

#include "render/viewpoint.h"

typedef struct ks_light_desc {
    vec3 color;
    double opacity, softness, weight_distance, soft_depth;
    const ks_gradient *gradient;
    const ks_ramp *ramp;
    double ramp_scale; /* multiplies the ramp's values */
    double no_ramp;    /* the value of a ramp with no rows */
} ks_light_desc;

void ks_light_fill(const ks_light_desc *desc, struct ks_light *light);

uint32_t ks_light_variant(const ks_gradient *gradient, const ks_ramp *ramp);

#endif
