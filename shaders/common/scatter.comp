#version 450
// Applies a list of changed cells to a mirror.
#include "common/layout.h"

layout(local_size_x = KS_GROUP) in;
layout(push_constant) uniform Push {
    uint count;
};
layout(binding = 0) readonly buffer Indices {
    uint indices[];
};
layout(binding = 1) readonly buffer Cells {
    uvec4 cells[];
};
layout(binding = 2) writeonly buffer Mirror {
    uvec4 mirror[];
};

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < count)
        mirror[indices[i]] = cells[i];
}
