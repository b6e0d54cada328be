#version 450
// The hardware rasteriser: two triangles over each stored segment's box.
#include "common/bindings.glsl"

READS_FRAME;
READS_SEGMENTS;
layout(location = 0) flat out vec4 cells[KS_SEGMENT_CELLS];

#include "trail/stored.glsl"

void main() {
    vec4 own[KS_SEGMENT_CELLS];
    fetch_segment(uint(gl_VertexIndex) / 6u, own);
    cells = own;
    Box box = unpack_segment(own).box;
    uint corner = uint(gl_VertexIndex) % 6u;
    vec2 signs = vec2(0x1au >> corner & 1u, 0x34u >> corner & 1u) * 2.0 - 1.0;

    // The box may be vast, so it is trimmed to the screen. The margin outlasts vertex snapping.
    mat2 turn = mat2(box.axis, perpendicular(box.axis));
    vec2 middle = 0.5 * screen_size();
    vec2 limit = vec2(dot(abs(box.axis), middle), dot(abs(box.axis.yx), middle));
    vec2 place = clamp((box.center - middle) * turn + signs * (box.reach + 0.0625), -limit, limit);
    gl_Position = vec4(turn * place / middle, 0.0, 1.0);
}
