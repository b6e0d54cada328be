#include "render/light.h"

#define STEEPEST 1e20

static float steepness(double run) {
    return (float)(run > 1 / STEEPEST ? 1 / run : STEEPEST);
}

static void fill_gradient(const ks_gradient *gradient, struct ks_light *light) {
    static const float nothing[5];
    light->gradient[0] = (vec4){1, 1, 1, 1};
    for (uint32_t i = 0; i < gradient->count; i++) {
        const float *row = gradient->stops[i], *last = i ? gradient->stops[i - 1] : nothing;
        light->stops[i].x = row[0];
        light->stops[i].y = steepness(row[0] - last[0]);
        light->gradient[i] =
            (vec4){row[1] - last[1], row[2] - last[2], row[3] - last[3], row[4] - last[4]};
    }
}

static void fill_ramp(const ks_light_desc *desc, struct ks_light *light) {
    static const float nothing[2];
    float rises[KS_MAX_STOPS] = {(float)desc->no_ramp};
    for (uint32_t i = 0; i < desc->ramp->count; i++) {
        const float *row = desc->ramp->stops[i], *last = i ? desc->ramp->stops[i - 1] : nothing;
        light->stops[i].z = row[0];
        light->stops[i].w = steepness(row[0] - last[0]);
        rises[i] = (float)((row[1] - last[1]) * desc->ramp_scale);
    }
    for (size_t i = 0; i < KS_COUNT(light->ramp); i++)
        light->ramp[i] = (vec4){rises[4 * i], rises[4 * i + 1], rises[4 * i + 2], rises[4 * i + 3]};
}

void ks_light_fill(const ks_light_desc *desc, struct ks_light *light) {
    *light = (struct ks_light){
        .color = ks_vec4(desc->color, desc->opacity),

        .softness = (float)desc->softness,
        .weight_distance = (float)desc->weight_distance,
        .depth_sharpness = steepness(desc->soft_depth),
    };
    fill_gradient(desc->gradient, light);
    fill_ramp(desc, light);
}

uint32_t ks_light_variant(const ks_gradient *gradient, const ks_ramp *ramp) {
    const uint32_t stops = KS_MAX(gradient->count, ramp->count);
    return (stops > 1 ? KS_RAMPED : 0) | (stops > KS_FEW_STOPS ? KS_MANY_STOPS : 0);
}
