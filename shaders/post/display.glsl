// From linear light to what a display is sent.
#ifndef DISPLAY_GLSL
#define DISPLAY_GLSL

const float LEAST_KNEE = 0.6;

// Leaves light below the knee alone and bends the rest towards 1. All three channels are scaled
// alike, which keeps the hue, and the light that is lost pales the colour as a hot core does.
vec3 tone_map(vec3 light, float knee) {
    knee = clamp(knee, LEAST_KNEE, 1.0);
    light = min(light, 1e8); // which is white, and whose fourth power fits
    float peak = max(max(light.r, light.g), max(light.b, 1e-9));
    float excess = max(peak - knee, 0.0), room = 1.0 - knee;
    // The mapped peak and what is lost, times `bend`. That leaves one division, which is slow.
    float bend = max(room + excess, 1e-9), mapped = min(peak, knee) * bend + room * excess;
    float lost = 0.12 * excess * excess;
    vec3 bent = (light * bend + peak * lost) * (mapped / (bend * peak * (bend + lost)));
    return excess > 0.0 ? bent : light;
}

// The power is a fitted quartic in the fourth root, which is good to 0.01 of an 8-bit step.
vec3 encode_srgb(vec3 light) {
    light = clamp(light, 0.0, 1.0);
    vec3 s = sqrt(light), q = sqrt(s);
    vec3 curve = (-0.0648025 + 1.1175197 * s + 0.0784636 * light) + q * (0.1978248 - 0.3290056 * s);
    return mix(curve, 12.92 * light, lessThanEqual(light, vec3(0.0031308)));
}

vec3 decode_srgb(vec3 value) {
    vec3 curve = pow(max((value + 0.055) / 1.055, 1e-6), vec3(2.4));
    return mix(curve, value / 12.92, lessThanEqual(value, vec3(0.04045)));
}

// Evenly spread noise of just under half a step either way, so that black stays black.
float dither_noise(ivec2 pixel) {
    uint bits = uint(pixel.x) * 0xc13fa9a9u + uint(pixel.y) * 0x91e10da5u;
    return 0.9 * (uintBitsToFloat(bits >> 9 | 0x3f800000u) - 1.5);
}

#endif
