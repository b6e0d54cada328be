#version 450
// Each instance twice: as it is drawn from the front, and then its faces at the back.
#include "common/bindings.glsl"

layout(local_size_x = KS_GROUP) in;
READS_FRAME;
READS_PUSH(ks_export_range, range);
READS_DRAWN_GEARS;
READS_GEAR_WORK;
WRITES_EXPORT;
layout(binding = KS_BIND_INSTANCES) readonly buffer Instances {
    uint instances[];
};

#include "common/export.glsl"
#include "gear/corner.glsl"

void main() {
    uint count = work.instance_count;
    if (gl_GlobalInvocationID.x == 0u)
        total.x = count;
    if (item_index() >= count)
        return;
    uint instance = instances[item_index()], gear = gear_of(instance);
    uvec4 shape = drawn_cell(gear, DRAWN_SHAPE);
    Section s = unpack_section(shape.x);
    s.back = vertex_index() >= 4u * KS_GEAR_QUADS;
    Corner corner = corner_of(instance, vertex_index() % (4u * KS_GEAR_QUADS), s,
                              uintBitsToFloat(shape.yzw), drawn_floats(gear, DRAWN_PLACE).w);
    vec4 turn = drawn_floats(gear, DRAWN_TURN);
    put(rotate(turn, corner.position), rotate(turn, corner.normal),
        vec4(drawn_floats(gear, DRAWN_FINISH).rgb, 1.0), gear,
        !corner.on_marker && (corner.on_face || !s.back));
}
