// The indirect draw for a page of gears, and the counts that put its instances in order of gear.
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

// A Fenwick tree gives prefix sums with atomics alone, whatever the order of work.
void add_instances(uint gear, uint count) {
    work[KS_GEAR_WORK_COUNTS + gear] = count;
    for (uint node = gear + 1u; node <= KS_GEAR_PAGE; node += node & -node)
        atomicAdd(work[KS_GEAR_WORK_TREE + node], count);
}

uint instances_before(uint gear) {
    uint sum = 0u;
    for (uint node = gear; node != 0u; node &= node - 1u)
        sum += work[KS_GEAR_WORK_TREE + node];
    return sum;
}

#endif
