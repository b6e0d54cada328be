#version 450
// Whole numbers add exactly in a float attachment until they pass KS_FULL, where the resolve
// clamps. Modes with more than three sums are never drawn this way.
#include "common/bindings.glsl"

READS_FRAME;
READS_TEXTURE;
READS_OCCLUDER;
READS_LAYERS;
layout(location = 0) flat in vec4 cells[KS_SEGMENT_CELLS];
layout(location = 0) out vec4 sums;

#include "trail/shade.glsl"

void main() {
    Amounts amounts = segment_light(unpack_segment(cells), spot_at(floor(gl_FragCoord.xy)), 1.0);
    sums = vec4(ivec3(amounts.first.rgb), 0.0);
}
