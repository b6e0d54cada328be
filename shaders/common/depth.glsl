// Reads depth images as view distances. Needs READS_HOST_DEPTH.
#ifndef DEPTH_GLSL
#define DEPTH_GLSL

#include "common/frame.glsl"

const float NOWHERE = 1e16; // the distance of a pixel with no solid in it

// Inverts depth = (distance * scale + offset) / w + slant. A cleared depth gives NOWHERE, with no
// need to unproject a far plane that may be at infinity.
float distance_of(float depth, float scale, float offset, float slant) {
    bool rises = frame.perspective != 0.0 ? offset < 0.0 : scale > 0.0;
    if (depth == (rises ? 1.0 : 0.0))
        return NOWHERE;
    depth -= slant;
    return frame.perspective != 0.0 ? min(abs(offset / (depth - scale)), NOWHERE)
                                    : (depth - offset) / scale;
}

// Takes one of the four quarters of a pixel of the view.
float host_distance(ivec2 pixel, int quarter) {
    float slant = host_slant(vec2(pixel));
    pixel += ivec2(frame.host_x, frame.host_y);
    float depth =
        HAS(KS_HOST_SAMPLES)
            ? texelFetch(host_depth_samples, pixel, quarter * int(frame.host_samples) / 4).x
            : texelFetch(host_depth, pixel, 0).x;
    return distance_of(depth, frame.host_scale, frame.host_offset, slant);
}

#endif
