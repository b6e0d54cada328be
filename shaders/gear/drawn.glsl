// Reads what cull.comp wrote for a gear. Needs READS_DRAWN_GEARS.
#ifndef DRAWN_GLSL
#define DRAWN_GLSL

#include "gear/section.glsl"

uvec4 drawn_cell(uint gear, uint cell) {
    return texelFetch(drawn, int(gear * KS_DRAWN_GEAR_CELLS + cell));
}

vec4 drawn_floats(uint gear, uint cell) {
    return uintBitsToFloat(drawn_cell(gear, cell));
}

vec3 to_view(vec3 v) {
    return vec3(dot(frame.to_view[0].xyz, v), dot(frame.to_view[1].xyz, v),
                dot(frame.to_view[2].xyz, v));
}

#endif
