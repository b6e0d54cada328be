#version 450
// A gear whose teeth are small on the screen is one quad, through its middle and square to the line
// of sight, and traced.frag finds its surface.
#include "common/bindings.glsl"

READS_FRAME;
READS_DRAWN_GEARS;
READS_GEAR_WORK;

#include "gear/drawn.glsl"
#include "gear/surface.glsl"
#include "gear/traced.glsl"

layout(location = 0) out Ray ray;
layout(location = 2) flat out Solid solid;
layout(location = 8) flat out Finish finish;

void main() {
    uint gear = work_words[uint(gl_VertexIndex) / 6u];
    vec4 turn = drawn_floats(gear, DRAWN_TURN), place = drawn_floats(gear, DRAWN_PLACE);
    vec4 paint = drawn_floats(gear, DRAWN_FINISH), flank = drawn_floats(gear, DRAWN_RUNGS);
    vec3 radii = drawn_floats(gear, DRAWN_SHAPE).yzw;
    mat3 axes = mat3(rotate(turn, vec3(1.0, 0.0, 0.0)), rotate(turn, vec3(0.0, 1.0, 0.0)),
                     rotate(turn, vec3(0.0, 0.0, 1.0)));

    vec3 center = place.xyz + axes[2] * (0.5 * place.w);
    vec3 sight = frame.perspective != 0.0 ? normalize(center) : frame.to_clip[2].xyz;
    vec3 level = cross(axes[2], sight);
    vec3 across = dot(level, level) > 1e-6 ? normalize(level) : axes[0];
    float view_distance = clip_vector(center).z, pixel = pixel_size(view_distance);
    float bulk = length(vec2(radii.z, 0.5 * place.w));
    vec2 reach = vec2(radii.z, radii.z * abs(dot(axes[2], sight)) + 0.5 * place.w * length(level));
    reach = reach / (1.0 - frame.perspective * bulk / max(length(center), 2.0 * bulk)) +
            pixel * (HAS(KS_GEAR_SAMPLES) ? 0.75 : 0.1);
    uint corner = uint(gl_VertexIndex) % 6u;
    reach *= vec2(0x1au >> corner & 1u, 0x34u >> corner & 1u) * 2.0 - 1.0;
    vec3 position = center + across * reach.x + cross(sight, across) * reach.y;

    ray = Ray((position - place.xyz) * axes / radii.y,
              (frame.perspective != 0.0 ? position / length(center) : sight) * axes);
    solid = Solid(mat3(to_view(axes[0]), to_view(axes[1]), to_view(axes[2])) * radii.y,
                  to_view(place.xyz), vec3(vec2(radii.z, place.w) / radii.y, flank.w), flank.xyz);
    finish = Finish(paint.rgb, paint.a, radii.x / radii.y);

    vec3 clip = clip_point(position);
    float w = clip_w(clip.z);
    gl_Position = vec4(2.0 * clip.xy / screen_size() - w, 0.5 * w, w);
}
