#version 450
// Lists the instances in order of gear. Primitives are depth-tested in order, so wherever two gears
// are equally near, the earlier is seen.
#include "gear/drawn.glsl"
#include "gear/work.glsl"

layout(local_size_x = KS_GROUP) in;
layout(binding = KS_BIND_INSTANCES) writeonly buffer Instances {
    uint instances[];
};

void main() {
    if (gl_GlobalInvocationID.x >= batch.count)
        return;
    uint gear = shuffled(gl_GlobalInvocationID.x, batch.count);
    uint count = work[KS_GEAR_WORK_COUNTS + gear];
    if (gear == 0u) {
        work[DRAW_INDICES] = 6u * KS_GEAR_QUADS;
        work[DRAW_INSTANCES] = work[tree_node(false, KS_GEAR_PAGE)];
        work[KS_GEAR_WORK_TRACED_DRAW] = 6u * work[tree_node(true, KS_GEAR_PAGE)];
        work[KS_GEAR_WORK_TRACED_DRAW + 1u] = 1u;
    }
    if (count == 0u)
        return;
    Section s = unpack_section(drawn_cell(gear, DRAWN_SHAPE).x);
    uint first = items_before(gear, s.copies == 0u);
    if (s.copies == 0u) {
        work[KS_GEAR_WORK_TRACED + first] = gear;
        return;
    }
    uint parts = instances_per_section(s);
    for (uint i = 0u, copy = 0u, part = 0u; i < count; i++) {
        instances[first + i] = instance_of(gear, copy, part++);
        if (part == parts && copy < s.copies) {
            part = 0u;
            copy++;
        }
    }
}
