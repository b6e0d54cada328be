#version 450
// Writes the gears' depth in the host's terms, wherever they cover at least half of a pixel.
#include "common/bindings.glsl"

READS_FRAME;
READS_HOST_DEPTH;
READS_GEAR_DEPTH;
layout(location = 0) out vec4 unwritten;

#include "post/gear_depth.glsl"

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy) - ivec2(frame.host_x, frame.host_y);
    vec4 d = vec4(gear_distance(pixel, 0), gear_distance(pixel, 1), gear_distance(pixel, 2),
                  gear_distance(pixel, 3));
    float second_nearest =
        min(max(min(d.x, d.y), min(d.z, d.w)), min(max(d.x, d.y), max(d.z, d.w)));
    if (second_nearest == NOWHERE)
        discard;
    gl_FragDepth =
        saturate((second_nearest * frame.host_scale + frame.host_offset) / clip_w(second_nearest) +
                 host_slant(vec2(pixel)));
    unwritten = vec4(0.0);
}
