// Lists that one shader fills and another is dispatched over, in rows of KS_GROUP_ROW workgroups.
#ifndef LISTS_GLSL
#define LISTS_GLSL

#include "shared/layout.h"

uint group_number() {
    return gl_WorkGroupID.x + gl_WorkGroupID.y * KS_GROUP_ROW;
}

uint invocation_number() {
    return group_number() * KS_GROUP + gl_LocalInvocationID.x;
}

// Grows an indirect dispatch so that it has the invocation numbered `invocation`. It must be asked
// for every multiple of KS_GROUP up to there. The dispatch starts zeroed, and its z becomes
// `depth`.
#define COVER_INVOCATION(dispatch, invocation, depth)                           \
    if ((invocation) % KS_GROUP == 0u) {                                        \
        atomicMax(dispatch.x, min((invocation) / KS_GROUP + 1u, KS_GROUP_ROW)); \
        atomicMax(dispatch.y, (invocation) / (KS_GROUP * KS_GROUP_ROW) + 1u);   \
        atomicMax(dispatch.z, depth);                                           \
    }

#endif
