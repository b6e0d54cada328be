#version 450
#include "common/bindings.glsl"

READS_FRAME;
READS_DRAWN_GEARS;

#include "gear/corner.glsl"
#include "gear/surface.glsl"

layout(location = 0) in uint instance;
layout(location = 0) out Surface surface;
layout(location = 3) flat out Finish finish;
layout(location = 6) out Tooth tooth;

void main() {
    uint gear = gear_of(instance);
    vec4 turn = drawn_floats(gear, DRAWN_TURN), place = drawn_floats(gear, DRAWN_PLACE);
    vec4 paint = drawn_floats(gear, DRAWN_FINISH);
    uvec4 shape = drawn_cell(gear, DRAWN_SHAPE);
    vec3 radii = uintBitsToFloat(shape.yzw);
    Corner corner =
        corner_of(instance, uint(gl_VertexIndex), unpack_section(shape.x), radii, place.w);

    vec3 position = place.xyz + rotate(turn, corner.position);
    vec3 outward = vec3(corner.on_face ? corner.position.xy / radii.y : vec2(0.0), 0.0);
    surface = Surface(to_view(position), to_view(rotate(turn, corner.normal)),
                      to_view(rotate(turn, outward)));
    finish = Finish(corner.on_marker ? vec3(0.03) : paint.rgb, paint.a, radii.x / radii.y);
    tooth = Tooth(corner.tooth.x / radii.y, corner.tooth.y / radii.y, radii.z / radii.y);

    vec3 clip = clip_point(position);
    float w = clip_w(clip.z);
    gl_Position =
        vec4(2.0 * clip.xy / screen_size() - w, clip.z * frame.depth_scale + frame.depth_offset, w);
}
