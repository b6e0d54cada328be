#include "render/cloud.h"

#include "render/light.h"

quat ks_spiral_turn(const ks_spiral_desc *desc, double time) {
    const double angle = ks_radians(fmod(desc->spin * time, 360));
    return quat_mul(quat_load(desc->orientation), quat_about((vec3){0, 1, 0}, angle));
}

uint32_t ks_cloud_rings(const struct ks_cloud *cloud) {
    return (uint32_t)cloud->rim / KS_TILE_COILS + 1;
}

static uint32_t tile_count(uint32_t rings) {
    uint32_t tiles = 0;
    for (uint32_t ring = 0, sectors = 4; ring < rings; ring++) {
        sectors *= ring > 0 && (ring & (ring - 1)) == 0 ? 2 : 1; /* as sector_bits does */
        tiles += sectors;
    }
    return tiles;
}

static void set_planes(const ks_viewpoint *viewpoint, const ks_spiral_desc *desc, double time,
                       struct ks_cloud *cloud) {
    const vec3 tip = vec3_sub(vec3_load(desc->position), viewpoint->eye);
    quat back = ks_spiral_turn(desc, time);
    back.w = -back.w;
    for (size_t i = 0; i < 3; i++) {
        const ks_plane row = viewpoint->to_clip[i];
        cloud->to_clip[i] = ks_vec4(vec3_scale(quat_rotate(back, row.normal), desc->spacing),
                                    vec3_dot(row.normal, tip) + row.offset);
    }
    for (size_t i = 0; i < 6; i++) {
        const ks_plane plane = viewpoint->cull[i];
        cloud->cull[i] = ks_vec4(quat_rotate(back, plane.normal),
                                 (vec3_dot(plane.normal, tip) + plane.offset) / desc->spacing);
    }
}

static void bound_height(const ks_spiral_desc *desc, struct ks_cloud *cloud) {
    double slope = 0, range = 0;
    for (uint32_t i = 1; i < desc->height.count; i++) {
        const float *row = desc->height.stops[i], *last = desc->height.stops[i - 1];
        const double rise = fabs((double)row[1] - last[1]) / desc->spacing;
        slope = fmax(slope, rise * cloud->inverse_full_rim / fmax((double)row[0] - last[0], 1e-9));
        range += rise;
    }
    cloud->height_slope = (float)slope;
    cloud->height_range = (float)range;
}

uint32_t ks_cloud_describe(const ks_viewpoint *viewpoint, const ks_spiral_desc *desc, double time,
                           struct ks_cloud *cloud) {
    const double count =
        desc->growth > 0 ? floor(ks_clamp(desc->growth * time, 0, desc->count)) : desc->count;
    *cloud = (struct ks_cloud){
        .count = (uint32_t)count,
        .rim = (float)sqrt(count / KS_PI),
        .inverse_full_rim = (float)sqrt(KS_PI / (KS_MAX(desc->count, 2) - 1)),
        .point_radius = (float)(desc->size / 2 / desc->spacing),
        .spacing = (float)desc->spacing,
    };
    cloud->list_size = tile_count(ks_cloud_rings(cloud)) * KS_GROUP;
    const ks_light_desc light = {
        .color = vec3_scale(vec3_load(desc->color), desc->intensity * viewpoint->view.pre_exposure),
        .opacity = desc->opacity,
        .softness = desc->softness,
        .weight_distance = desc->weight_distance,
        .gradient = &desc->gradient,
        .ramp = &desc->height,
        .ramp_scale = 1 / desc->spacing,
    };
    ks_light_fill(&light, &cloud->light);
    set_planes(viewpoint, desc, time, cloud);
    bound_height(desc, cloud);
    return ks_light_variant(&desc->gradient, &desc->height) | (desc->softness > 0 ? KS_SOFT : 0);
}
