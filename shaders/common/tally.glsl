// Counts and flags that the host and later passes read.
#ifndef TALLY_GLSL
#define TALLY_GLSL

#include "common/layout.h"

layout(binding = KS_BIND_TALLY) buffer Tally {
    ks_tally tally;
};

void count_up(uint column, uint amount) {
    uint row = (gl_WorkGroupID.x + gl_WorkGroupID.y * KS_GROUP_ROW) % KS_TALLY_ROWS;
    if (amount != 0u)
        atomicAdd(tally.counts[row * KS_TALLY_COLUMNS + column], amount);
}

// The item of a list that this workgroup takes, when the list is dispatched in rows.
uint group_item() {
    return gl_WorkGroupID.x + gl_WorkGroupID.y * KS_GROUP_ROW;
}

// Grows such a dispatch to take the item at `index`.
#define DISPATCH_ROWS(arguments, index)       \
    if ((index) < KS_GROUP_ROW)               \
        atomicMax(arguments.x, (index) + 1u); \
    if ((index) % KS_GROUP_ROW == 0u)         \
    atomicMax(arguments.y, (index) / KS_GROUP_ROW + 1u)

#endif
