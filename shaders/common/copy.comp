#version 450
// Copies uploaded cells to their places in an arena. Workgroups along x take a record each.
#include "shared/layout.h"

layout(local_size_x = KS_GROUP) in;
layout(binding = 0) readonly buffer Records {
    ks_copy records[];
};
layout(binding = 1) readonly buffer Upload {
    uvec4 upload[];
};
layout(binding = 2) writeonly buffer Arena {
    uvec4 arena[];
};

void main() {
    ks_copy copy = records[gl_WorkGroupID.x];
    uint item = gl_WorkGroupID.y * KS_GROUP + gl_LocalInvocationID.x;
    if (item < copy.count)
        arena[copy.target + item * copy.stride] = upload[copy.source + item];
}
