#version 450
// Each instance twice: as it is drawn from the front, and then its faces at the back.
#include "gear/corner.glsl"
#include "gear/work.glsl"

#include "common/export.glsl"

layout(binding = KS_BIND_INSTANCES) readonly buffer Instances {
    uint instances[];
};

void main() {
    uint count = work[DRAW_INSTANCES];
    if (gl_GlobalInvocationID.x == 0u)
        total.x = count;
    if (item_index() >= count)
        return;
    uint instance = instances[item_index()], gear = instance & 0xfffu;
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
