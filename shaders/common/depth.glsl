// Reads depth images as view distances.
#ifndef DEPTH_GLSL
#define DEPTH_GLSL

#include "common/frame.glsl"

layout(binding = KS_BIND_HOST_DEPTH) uniform sampler2D host_depth;
layout(binding = KS_BIND_HOST_DEPTH + 1) uniform sampler2DMS host_depth_samples;
layout(binding = KS_BIND_GEAR_DEPTH) uniform sampler2D gear_depth;
layout(binding = KS_BIND_GEAR_DEPTH + 1) uniform sampler2DMS gear_depth_samples;

const float NOWHERE = 1e16; // the distance of a pixel with no solid in it

// Inverts depth = (distance * scale + offset) / w. A cleared depth gives NOWHERE, with no need to
// unproject a far plane that may be at infinity.
float distance_of(float depth, float scale, float offset) {
    bool rises = frame.perspective != 0.0 ? offset < 0.0 : scale > 0.0;
    if (depth == (rises ? 1.0 : 0.0))
        return NOWHERE;
    return frame.perspective != 0.0 ? min(abs(offset / (depth - scale)), NOWHERE)
                                    : (depth - offset) / scale;
}

// Each takes one of the four quarters of a pixel of the view.
float host_distance(ivec2 pixel, int quarter) {
    pixel += ivec2(frame.host_x, frame.host_y);
    float depth =
        HAS(KS_HOST_SAMPLES)
            ? texelFetch(host_depth_samples, pixel, quarter * int(frame.host_samples) / 4).x
            : texelFetch(host_depth, pixel, 0).x;
    return distance_of(depth, frame.host_scale, frame.host_offset);
}

float gear_distance(ivec2 pixel, int quarter) {
    float depth = HAS(KS_GEAR_SAMPLES) ? texelFetch(gear_depth_samples, pixel, quarter).x
                                       : texelFetch(gear_depth, pixel, 0).x;
    return distance_of(depth, frame.depth_scale, frame.depth_offset);
}

#endif
