#version 450
// Smoke that erodes: with age, holes open where it is thinnest, and grow until only rags are left.
#include <kiseki/material.glsl>

#include "noise.glsl"

vec4 material(ks_fragment f) {
    vec4 puffs = ks_texture(0u, f.uv, f.uv_rate);
    vec3 place = f.position - vec3(0.3, 0.35, 0.0) * f.time;
    // Seen end-on, a ribbon crosses much noise in few pixels, and would show stripes.
    float end_on = abs(dot(f.tangent, normalize(f.from_eye)));
    float grain = 0.6 * mix(noise(2.6 * place), 0.5, smoothstep(0.75, 0.97, end_on)) +
                  0.4 * mix(noise(6.5 * place), 0.5, smoothstep(0.45, 0.8, end_on));
    float left = puffs.a * (0.5 + grain) - 0.95 * f.age;
    float light = (0.75 + 0.5 * grain) * (0.7 + 0.3 * f.normal.y + 0.15 * f.normal.z);
    return f.color * vec4(puffs.rgb * light, smoothstep(0.0, 0.6, left) * min(f.behind, 1.0));
}
