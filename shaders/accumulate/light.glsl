// Turns a fragment of translucent light into the whole numbers that its blend mode sums. Both
// rasterisers use this. Needs READS_OCCLUDER.
//
// Several shaders must get the very same numbers from this, so its arithmetic is `precise`.
#ifndef LIGHT_GLSL
#define LIGHT_GLSL

#include "common/frame.glsl"

const uint BLEND = VARIANT & KS_BLEND_BITS;
const uint BLEND_SCREEN = 1u, BLEND_WEIGHTED = 2u;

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

float visibility(uvec2 solid, float view_distance, float sharpness) {
    precise vec2 ahead = clamp((uintBitsToFloat(solid) - view_distance) * sharpness, 0.0, 1.0);
    precise float seen = LERP(ahead.y, ahead.x, float((solid.x & 3u) + 1u) * 0.25);
    return seen;
}

vec3 optical_depth(vec3 alpha) {
    precise vec3 depth = max(-log(1.0 - min(alpha, 1.0 - 1.0 / 1024.0)), 0.0);
    return depth;
}

// Light is scaled so that a unit is 2^32. Any 32-bit integer is then a bias of up to half a unit.
const float UNIT = 4294967296.0;

// Rounds to units. Adding a large float leaves the whole number in the low bits, as in whole_pixel.
// Dim light gets the same result with or without KS_BRIGHT. None may be negative.
uvec3 rounded(vec3 light, float bias) {
    const float LARGE = 12582912.0 * UNIT; // 2^23 + 2^22
    precise vec3 sum = (light + bias) + LARGE;
    if (!HAS(KS_BRIGHT))
        return floatBitsToUint(sum) & 0x3fffffu;
    // Past 2^22 the sum counts in twos, which is an error of one unit in millions.
    ivec3 whole = min(floatBitsToInt(sum) - floatBitsToInt(LARGE), int(KS_FULL));
    return uvec3(min(max(whole, 2 * whole - (1 << 22)), int(KS_FULL)));
}

// `color` is premultiplied, and not negative. `area` is how much of the pixel this segment covers,
// and `cover` how much its whole trail or point does: the logarithms are taken of the whole, so
// that segments sharing a pixel add up with no seam. `source` numbers the trail or point within its
// set.
Amounts amounts_of(ks_material material, vec4 color, float area, float cover, float view_distance,
                   Spot spot, uint source) {
    if (HAS(KS_OCCLUDED))
        color *= visibility(spot.solid, view_distance, material.depth_sharpness);
    if (HAS(KS_FOGGED))
        color *= exp(-frame.fog.w * max(view_distance, 0.0));

    area = max(area * (KS_UNITS * UNIT), 0.0);
    precise vec3 first = color.rgb * area, second = vec3(0.0);
    cover = clamp(cover, 1.0 / 1024.0, 1.0);
    if (BLEND == BLEND_SCREEN)
        first = optical_depth(color.rgb * cover) * (area / cover);
    if (BLEND == BLEND_WEIGHTED) {
        float weight = clamp(material.weight_distance / max(view_distance, 1e-20), 1.0 / 16.0, 1.0);
        first *= weight;
        second.x = weight * color.a * area;
        second.y = optical_depth(vec3(color.a * cover)).x * (area / cover);
        if (HAS(KS_BRIGHT)) { // so many points at once that a sum is clamped must keep their colour
            precise float room =
                min(float(KS_FULL) * UNIT / max(max(largest(first), second.x), 1.0), 1.0);
            first *= room;
            second.x *= room;
        }
    }

    // Rounding at a threshold that is evenly spread over pixels and sources keeps faint light.
    float bias = float(int(spot.noise + source * 0x9e3779b9u));
    return Amounts(rounded(first, bias),
                   BLEND == BLEND_WEIGHTED ? rounded(second, bias) : uvec3(0u));
}

#endif
