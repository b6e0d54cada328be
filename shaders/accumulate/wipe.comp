#version 450
// Zeroes a band of a high plane. It is dispatched only after a frame that wrote to the plane.
#include "shared/layout.h"

layout(local_size_x = KS_GROUP) in;
layout(binding = 0) writeonly buffer Plane {
    uvec4 plane[];
};

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < uint(plane.length()); i += KS_WIPE_GROUPS * KS_GROUP)
        plane[i] = uvec4(0u);
}
