#version 450
// A jagged arc that is drawn inside a wide, straight ribbon. Each end's data is a seed, a
// brightness, how far along the arc that end is, and the arc's length.
#include <kiseki/material.glsl>

#include "noise.glsl"

const float WIDTH = 1.5; // of the ribbon

// Straight runs between random corners, at several sizes: the offset, and its slope.
vec2 zigzag(float along, float seed) {
    vec2 sum = vec2(0.0);
    float rate = 1.1;
    for (int i = 0; i < 4; i++, rate *= 2.4) {
        vec3 cell = vec3(floor(along * rate), round(seed), rate);
        float from = chance(cell) - 0.5, rise = chance(cell + vec3(1, 0, 0)) - 0.5 - from;
        sum += vec2(from + rise * fract(along * rate), rise * rate) * (0.42 / rate);
    }
    return sum;
}

vec4 material(ks_fragment f) {
    float along = clamp(f.data.z, 0.0, f.data.w), share = along / f.data.w;
    vec2 arc = zigzag(along, f.data.x) * smoothstep(0.0, 0.3, min(share, 1.0 - share));
    vec2 from_line = vec2((f.data.z - along) / WIDTH, f.uv.y - 0.5);
    float off = distance(from_line, vec2(0.0, 0.6 * arc.x));
    float gap = off * inversesqrt(1.0 + arc.y * arc.y), width = 0.002 + 0.008 * f.data.y;
    float core = clamp((width - gap) / f.uv_rate.y + 0.5, 0.0, min(2.0 * width / f.uv_rate.y, 1.0));
    float glow = 0.012 / (off + 0.02) * (1.0 - smoothstep(0.1, 0.5, length(from_line)));
    return vec4(f.data.y * (7.0 * core * mix(f.color.rgb, vec3(1.0), 0.6) + glow * f.color.rgb),
                f.color.a);
}
