// Turns a fragment of translucent light into the whole numbers that its blend mode sums. Both
// rasterisers use this. The including shader defines LIGHT as its ks_light.
#ifndef LIGHT_GLSL
#define LIGHT_GLSL

#include "common/frame.glsl"

const uint BLEND = VARIANT & KS_BLEND_BITS;
const uint BLEND_SCREEN = 1u, BLEND_WEIGHTED = 2u;

// For each pixel: the view distance of its nearest solid, with the number of quarters that this
// covers, less one, in the low two bits; and the distance of whatever is in the other quarters.
layout(binding = KS_BIND_OCCLUDER) uniform usampler2D occluder;

// Weighted blending has two planes of three sums, and the other modes one.
struct Amounts {
    uvec3 first, second;
};

// A pixel, and what every fragment in it needs to know.
struct Spot {
    vec2 pixel; // its corner
    uvec2 solid;
    uint noise;
};

Spot spot_at(vec2 pixel) {
    ivec2 at = whole_pixel(pixel);
    return Spot(pixel, HAS(KS_OCCLUDED) ? texelFetch(occluder, at, 0).xy : uvec2(0u),
                uint(at.x) * 0xc13fa9a9u + uint(at.y) * 0x91e10da5u);
}

float visibility(uvec2 solid, float view_distance) {
    vec2 ahead = clamp((uintBitsToFloat(solid) - view_distance) * LIGHT.depth_sharpness, 0.0, 1.0);
    return LERP(ahead.y, ahead.x, float((solid.x & 3u) + 1u) * 0.25);
}

vec3 optical_depth(vec3 alpha) {
    return -log(1.0 - min(alpha, 1.0 - 1.0 / 1024.0));
}

// As whole_pixel does it. Past 2^23 the float counts in twos.
uvec3 rounded(vec3 units, float threshold) {
    vec3 whole = floor(clamp(units + threshold, 0.0, float(KS_FULL)));
    ivec3 steps = floatBitsToInt(whole + 8388608.0) - floatBitsToInt(8388608.0);
    return uvec3(max(steps, 2 * steps - (1 << 23)));
}

// `color` is premultiplied. `area` is how much of the pixel this piece covers, and `cover` how much
// its whole trail or point does: the logarithms are taken of the whole, so that pieces sharing a
// pixel add up with no seam. `source` numbers the trail or point within its set.
Amounts amounts_of(vec4 color, float area, float cover, float view_distance, Spot spot,
                   uint source) {
    if (HAS(KS_OCCLUDED))
        color *= visibility(spot.solid, view_distance);
    if (HAS(KS_FOGGED))
        color *= exp(-frame.fog.w * max(view_distance, 0.0));

    area *= KS_UNITS;
    vec3 first = color.rgb * area, second = vec3(0.0);
    cover = clamp(cover, 1.0 / 1024.0, 1.0);
    if (BLEND == BLEND_SCREEN)
        first = optical_depth(color.rgb * cover) * (area / cover);
    if (BLEND == BLEND_WEIGHTED) {
        float weight = clamp(LIGHT.weight_distance / max(view_distance, 1e-20), 1.0 / 16.0, 1.0);
        first *= weight;
        second.x = weight * color.a * area;
        second.y = optical_depth(vec3(color.a * cover)).x * (area / cover);
    }

    // Rounding at a threshold that is evenly spread over pixels and sources keeps faint light.
    float threshold = fraction_of(spot.noise + source * 0x9e3779b9u);
    return Amounts(rounded(first, threshold),
                   BLEND == BLEND_WEIGHTED ? rounded(second, threshold) : uvec3(0u));
}

// Stops are read at constant indices, which keeps them in registers.
#define ADD_STOP(i)                                                                               \
    tint += LIGHT.gradient[i] * saturate((position - LIGHT.stops[i].x) * LIGHT.stops[i].y + 1.0); \
    value += LIGHT.ramp[(i) / 4][(i) % 4] *                                                       \
             saturate((position - LIGHT.stops[i].z) * LIGHT.stops[i].w + 1.0);
#define ADD_STOPS(i) ADD_STOP(i) ADD_STOP(i + 1) ADD_STOP(i + 2)

// The gradient and the ramp at a position.
void read_stops(float position, out vec4 tint, out float value) {
    tint = LIGHT.gradient[0];
    value = LIGHT.ramp[0].x;
    if (HAS(KS_RAMPED)) {
        ADD_STOPS(1)
    }
    if (HAS(KS_MANY_STOPS)) {
        ADD_STOPS(4) ADD_STOPS(7) ADD_STOPS(10) ADD_STOPS(13)
    }
    tint = max(tint, 0.0);
}

#endif
