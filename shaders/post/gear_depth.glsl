// Needs READS_GEAR_DEPTH, and what common/depth.glsl needs.
#ifndef GEAR_DEPTH_GLSL
#define GEAR_DEPTH_GLSL

#include "common/depth.glsl"

float gear_distance(ivec2 pixel, int quarter) {
    float depth = HAS(KS_GEAR_SAMPLES) ? texelFetch(gear_depth_samples, pixel, quarter).x
                                       : texelFetch(gear_depth, pixel, 0).x;
    return distance_of(depth, frame.depth_scale, frame.depth_offset, 0.0);
}

#endif
