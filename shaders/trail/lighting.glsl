// Matt lighting from one direction. Needs the open section's style.
#ifndef LIGHTING_GLSL
#define LIGHTING_GLSL

#include "trail/span.glsl"

vec3 line_of_sight(vec3 point) {
    vec3 forward = to_set(frame.to_clip[2].xyz);
    return frame.perspective != 0.0 ? unit_or(point, forward) : forward;
}

// What is left of a colour where the light does not reach.
float shaded() {
    return max(1.0 - style.lighting * (1.0 - frame.light.w), 1.0 / 4096.0);
}

// Of a flat ribbon, on the side that is seen.
float flat_lighting(vec3 point, vec3 normal) {
    float lit = dot(normal, to_set(frame.light.xyz)) *
                (dot(normal, line_of_sight(point)) > 0.0 ? -1.0 : 1.0);
    return LERP(shaded(), 1.0, max(lit, 0.0));
}

// The light in a tube's own axes: along it, across it as the screen turns, and out towards the eye.
// As a tube turns `end_on`, these become the axes of the ball that it then looks like.
vec3 light_on_tube(vec3 point, vec3 tangent, float end_on) {
    vec3 sight = line_of_sight(point);
    vec3 across = unit_or(cross(sight, tangent), to_set(frame.to_view[0].xyz));
    tangent = unit_or(LERP(tangent, cross(across, sight), end_on), tangent);
    float hand = sign(dot(cross(frame.to_clip[0].xyz, frame.to_clip[1].xyz), frame.to_clip[2].xyz));
    return to_set(frame.light.xyz) * mat3(tangent, across * hand, cross(across, tangent));
}

#endif
