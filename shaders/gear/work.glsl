// The indirect draws for a page of gears, and the counts that put their items in order of gear.
#ifndef GEAR_WORK_GLSL
#define GEAR_WORK_GLSL

#include "common/frame.glsl"

layout(binding = KS_BIND_ITEM) uniform Batch {
    ks_gear_batch batch;
};
layout(binding = KS_BIND_WORK) buffer Work {
    uint work[];
};

const uint DRAW_INDICES = 0u, DRAW_INSTANCES = 1u;

// There is a list of instances, and one of traced gears. A Fenwick tree for each gives prefix sums
// with atomics alone, whatever the order of work.
uint tree_node(bool traced, uint node) {
    return KS_GEAR_WORK_TREES + (traced ? KS_GEAR_PAGE : 0u) + node - 1u;
}

void add_items(uint gear, bool traced, uint count) {
    work[KS_GEAR_WORK_COUNTS + gear] = count;
    for (uint node = gear + 1u; node <= KS_GEAR_PAGE; node += node & -node)
        atomicAdd(work[tree_node(traced, node)], count);
}

uint items_before(uint gear, bool traced) {
    uint sum = 0u;
    for (uint node = gear; node != 0u; node &= node - 1u)
        sum += work[tree_node(traced, node)];
    return sum;
}

#endif
