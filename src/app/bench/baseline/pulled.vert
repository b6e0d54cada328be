#version 450
// One long strip over many trails, whose first and last vertices are doubled to part them.
#include "item.glsl"

layout(push_constant) uniform Pull {
    baseline_pull pull;
};
// For each set, a row for each slot of the rings, with a place for each trail.
layout(binding = BASELINE_BIND_PLACES) uniform usamplerBuffer places;
// For each trail: its tint, and its set. For each set: its ring. For each set: its style by age.
layout(binding = BASELINE_BIND_TABLES) uniform usamplerBuffer tables;
layout(location = 0) out vec4 light; // w runs from -1 to 1 across the ribbon

void main() {
    int ribs = int(pull.ribs), vertices = 2 * ribs + 2;
    int number = gl_VertexIndex / vertices, trail = number + int(pull.first_trail);
    int vertex = clamp(gl_VertexIndex - number * vertices - 1, 0, 2 * ribs - 1), rib = vertex >> 1;
    uvec4 own = texelFetch(tables, trail), ring = texelFetch(tables, int(pull.first_ring + own.w));
    int column = int(ring.x) + trail, row = int(ring.y), tail_slot = int(ring.z & 0xffffu);
    float cut = uintBitsToFloat(ring.w);

    ivec3 slots = tail_slot + clamp(rib + ivec3(-1, 0, 1), 0, ribs - 1);
    slots = column + row * mix(slots, slots - ribs, greaterThanEqual(slots, ivec3(ribs)));
    vec3 before = uintBitsToFloat(texelFetch(places, slots.x).xyz),
         after = uintBitsToFloat(texelFetch(places, slots.z).xyz);
    vec3 place = uintBitsToFloat(texelFetch(places, slots.y).xyz);
    place = rib == 0 ? mix(place, after, cut) : rib == ribs - 1 ? mix(before, place, cut) : place;

    float age = clamp(1.0 - (float(rib) - cut) / float(ribs - 2), 0.0, 1.0);
    float step = min(age * float(BASELINE_AGE_STEPS), float(BASELINE_AGE_STEPS) - 1e-3);
    int entry = int(pull.first_age + own.w * (BASELINE_AGE_STEPS + 1u)) + int(step);
    vec4 style = mix(uintBitsToFloat(texelFetch(tables, entry)),
                     uintBitsToFloat(texelFetch(tables, entry + 1)), fract(step));

    // A ribbon thinner than a pixel is drawn a pixel wide and dimmer, so that it does not break up.
    vec3 sight = item.eye.w != 0.0 ? place - item.eye.xyz : item.forward.xyz;
    vec3 side = cross(after - before, sight);
    float half_pixel = item.forward.w * abs(dot(sight, item.forward.xyz)) + 1e-30;
    float wanted = style.w * (ring.z >> 16 != 0u ? 2.0 * half_pixel : 1.0);
    float drawn = max(wanted, half_pixel), across = float(vertex & 1) * 2.0 - 1.0;
    light = vec4(style.rgb * uintBitsToFloat(own.rgb) * item.color.rgb * (wanted / drawn), across);
    gl_Position = to_clip(place + side * (across * drawn * inversesqrt(dot(side, side) + 1e-30)));
}
