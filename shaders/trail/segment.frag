#version 450
// Whole numbers add exactly in a float attachment until they pass KS_FULL, where the resolve
// clamps.
#include "common/bindings.glsl"

READS_FRAME;
READS_TEXTURE;
READS_OCCLUDER;
layout(location = 0) flat in vec4 cells[KS_SEGMENT_CELLS];
layout(location = 0) out vec4 first;
#ifdef TWO_PLANES
layout(location = 1) out vec4 second;
#endif

#include "trail/shade.glsl"

void main() {
    Amounts amounts = segment_light(unpack_segment(cells), spot_at(floor(gl_FragCoord.xy)), 1.0);
    first = vec4(ivec3(amounts.first), 0.0);
#ifdef TWO_PLANES
    second = vec4(ivec3(amounts.second), 0.0);
#endif
}
