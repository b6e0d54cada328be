// The counts that put the items of a pass in order of gear. Needs USES_GEAR_WORK and the
// ks_gear_pass. The lists in work_words are: the traced gears; the items of each gear; and two
// trees of those.
#ifndef GEAR_WORK_GLSL
#define GEAR_WORK_GLSL

#include "common/frame.glsl"

// There is a list of instances, and one of traced gears. A Fenwick tree for each gives prefix sums
// with atomics alone, whatever the order of work.
uint tree_node(bool traced, uint node) {
    return (traced ? 3u : 2u) * pass.room + node - 1u;
}

uint items_of(uint gear) {
    return work_words[pass.room + gear];
}

void add_items(uint gear, bool traced, uint count) {
    work_words[pass.room + gear] = count;
    for (uint node = gear + 1u; node <= pass.room; node += node & -node)
        atomicAdd(work_words[tree_node(traced, node)], count);
}

uint items_before(uint gear, bool traced) {
    uint sum = 0u;
    for (uint node = gear; node != 0u; node &= node - 1u)
        sum += work_words[tree_node(traced, node)];
    return sum;
}

#endif
