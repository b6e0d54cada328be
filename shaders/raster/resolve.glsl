// Decodes the sums of each blend mode in turn, from `over` to `add`, and lays them on a pixel.
#ifndef RESOLVE_GLSL
#define RESOLVE_GLSL

#include "raster/blend.glsl"

// What a pixel makes of a background B is light + passed * B. With it go the light of its front
// layers, the colour of its deep ones, and what gets past the first and past both.
struct Resolved {
    float r, g, b, passed_r, passed_g, passed_b;
    float front_r, front_g, front_b, deep_r, deep_g, deep_b, past_front, past_all;
};

const Resolved NOTHING =
    Resolved(0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0);

vec3 light_of(Resolved p) {
    return vec3(p.r, p.g, p.b);
}

vec3 passed_of(Resolved p) {
    return vec3(p.passed_r, p.passed_g, p.passed_b);
}

// The light of the layers that are in front of where the transmittance has fallen to `through`.
vec3 light_before(Resolved p, float through) {
    float opaque = 1.0 - p.past_front;
    return vec3(p.front_r, p.front_g, p.front_b) *
               (opaque > 1.0 - through ? (1.0 - through) / opaque : 1.0) +
           vec3(p.deep_r, p.deep_g, p.deep_b) * max(p.past_front - max(through, p.past_all), 0.0);
}

vec4 decoded(uvec4 sums) {
    return vec4(ivec4(min(sums, KS_MOST_SUM - 1u))) * (1.0 / KS_UNITS);
}

void resolve(inout Resolved p, uint mode, Amounts sums, Layers layers) {
    vec4 first = decoded(sums.first), second = decoded(sums.second);
    vec3 light = light_of(p), passed = passed_of(p);
    if (mode == BLEND_ADD) {
        light += min(first.rgb, float(KS_FULL) / KS_UNITS);
    } else if (mode == BLEND_OVER) {
        vec3 deep = second.rgb / max(second.a, 1.0 / KS_UNITS);
        p = Resolved(0.0, 0.0, 0.0, 1.0, 1.0, 1.0, first.r, first.g, first.b, deep.r, deep.g,
                     deep.b, exp(-first.a), exp(-first.a - deep_depth(layers)));
        light = light_before(p, 0.0);
        passed = vec3(p.past_all);
    } else if (HAS(KS_BLENDED)) {
        // It is slipped in among the layers, which dimmed its sums by the ratio of z to x.
        bool screen = mode == BLEND_SCREEN;
        float through =
            HAS(KS_LAYERED) && second.x > 0.0 ? clamp(second.z / second.x, 1.0 / 1024.0, 1.0) : 1.0;
        vec3 color = screen ? vec3(1.0) : first.rgb / max(second.x, 1.0 / KS_UNITS);
        vec3 lets = exp(-(screen ? first.rgb : second.yyy) / through);
        vec3 before = HAS(KS_LAYERED) ? min(light_before(p, through), light) : vec3(0.0);
        light = (before + color * through) * (1.0 - lets) + light * lets;
        passed *= lets;
    }
    p.r = light.r, p.g = light.g, p.b = light.b;
    p.passed_r = passed.r, p.passed_g = passed.g, p.passed_b = passed.b;
}

#endif
