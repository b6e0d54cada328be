#version 450
// Lists the instances in order of gear. Primitives are depth-tested in order, so wherever two gears
// are equally near, the earlier is seen.
#include "gear/section.glsl"
#include "gear/work.glsl"

layout(local_size_x = KS_GROUP) in;
layout(binding = KS_BIND_OUTPUT_TEXELS) uniform usamplerBuffer drawn;
layout(binding = KS_BIND_INSTANCES) writeonly buffer Instances {
    uint instances[];
};

void main() {
    if (gl_GlobalInvocationID.x >= batch.count)
        return;
    uint gear = shuffled(gl_GlobalInvocationID.x, batch.count);
    uint count = work[KS_GEAR_WORK_COUNTS + gear], first = instances_before(gear);
    if (gear == batch.count - 1u) {
        work[DRAW_INDICES] = 6u * KS_GEAR_QUADS;
        work[DRAW_INSTANCES] = first + count;
    }
    if (count == 0u)
        return;
    Section s = unpack_section(texelFetch(drawn, int(gear * KS_DRAWN_GEAR_CELLS + DRAWN_SHAPE)).x);
    uint parts = instances_per_section(s);
    for (uint i = 0u, copy = 0u, part = 0u; i < count; i++) {
        instances[first + i] = instance_of(gear, copy, part++);
        if (part == parts && copy < s.copies) {
            part = 0u;
            copy++;
        }
    }
}
