#version 450
// The library's metal, without the chamfers that a plain mesh knows nothing of.
#include "common/bindings.glsl"

READS_FRAME;
READS_HOST_DEPTH;

#include "gear/metal.glsl"

layout(location = 0) in Surface surface;
layout(location = 3) flat in Finish finish;
layout(location = 0) out vec4 result;

void main() {
    result = lit(surface, finish, NO_SPILL, surface.normal, fwidth(length(surface.outward)) + 1e-9);
}
