#version 450
// Lists the instances in order of gear. Primitives are depth-tested in order, so wherever two gears
// are equally near, the earlier is seen.
#include "common/bindings.glsl"

layout(local_size_x = KS_GROUP) in;
READS_FRAME;
READS_PASS(ks_gear_pass);
READS_DRAWN_GEARS;
USES_GEAR_WORK;
layout(binding = KS_BIND_INSTANCES) writeonly buffer Instances {
    uint instances[];
};

#include "gear/drawn.glsl"
#include "gear/work.glsl"

void main() {
    if (gl_GlobalInvocationID.x >= pass.count)
        return;
    uint gear = shuffled(gl_GlobalInvocationID.x, pass.count);
    uint count = items_of(gear);
    if (gear == 0u) {
        work.index_count = 6u * KS_GEAR_QUADS;
        work.instance_count = items_before(pass.room, false);
        work.traced = uvec4(6u * items_before(pass.room, true), 1u, 0u, 0u);
    }
    if (count == 0u)
        return;
    Section s = unpack_section(drawn_cell(gear, DRAWN_SHAPE).x);
    uint first = items_before(gear, s.copies == 0u);
    if (s.copies == 0u) {
        work_words[first] = gear;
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
