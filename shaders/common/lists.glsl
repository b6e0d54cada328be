// Lists that one shader fills and another is dispatched over.
#ifndef LISTS_GLSL
#define LISTS_GLSL

#include "shared/layout.h"

uint group_number() {
    return gl_WorkGroupID.x + gl_WorkGroupID.y * gl_NumWorkGroups.x;
}

uint invocation_number() {
    return group_number() * KS_GROUP + gl_LocalInvocationID.x;
}

// The item that one of `count` invocations takes, or else `count` or more. Reversed bits make each
// share a fair sample of the list.
uint item_in_share(ks_share share, uint invocation, uint count) {
    if (share.end - share.start == 1u << KS_SHARE_BITS)
        return invocation;
    uint bits = uint(findMSB(max(count, 2u) - 1u)) + 1u;
    uint place = (share.start >> (KS_SHARE_BITS - bits)) + invocation;
    return place < share.end >> (KS_SHARE_BITS - bits) ? bitfieldReverse(place) >> (32u - bits)
                                                       : count;
}

// Grows an indirect dispatch, which starts zeroed, so that it has `count` more invocations after
// `first`. Its z is at least 1.
#define COVER(dispatch, first, count)                                                            \
    if (((first) + (count) + KS_GROUP - 1u) / KS_GROUP > ((first) + KS_GROUP - 1u) / KS_GROUP) { \
        uint groups = ((first) + (count) + KS_GROUP - 1u) / KS_GROUP;                            \
        atomicMax(dispatch.x, KS_GROUPS_ACROSS(groups));                                         \
        atomicMax(dispatch.y, KS_GROUPS_DOWN(groups));                                           \
        atomicMax(dispatch.z, 1u);                                                               \
    }

#endif
