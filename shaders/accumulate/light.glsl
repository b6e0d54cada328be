// Turns a fragment of translucent light into the whole numbers that its blend mode sums. Both
// rasterisers use this. Needs READS_OCCLUDER and READS_LAYERS.
//
// Several shaders must get the very same numbers from this, so its arithmetic is `precise`.
#ifndef LIGHT_GLSL
#define LIGHT_GLSL

#include "accumulate/layers.glsl"

const uint BLEND = VARIANT & KS_BLEND_BITS;
const uint BLEND_ADD = 0u, BLEND_SCREEN = 1u, BLEND_WEIGHTED = 2u, BLEND_OVER = 3u;
// glslc can join specialised conditions only once they have names.
const bool OVER = BLEND == BLEND_OVER, SURVEY = HAS(KS_SURVEY), DIMMED = HAS(KS_DIMMED);
const bool TWO_PLANES = DIMMED ? BLEND != BLEND_ADD : BLEND == BLEND_WEIGHTED;

// The three sums of each plane, or the two cells of `over`. For the survey they are keys, and the
// moments of any others.
struct Amounts {
    uvec4 first, second;
};

// A pixel, and what every fragment in it needs to know.
struct Spot {
    vec2 pixel; // its corner
    uvec2 solid;
    uint noise;
    Layers layers;
};

Spot spot_at(vec2 pixel) {
    ivec2 at = whole_pixel(pixel);
    bool layered = SURVEY ? false : DIMMED || OVER;
    return Spot(pixel, HAS(KS_OCCLUDED) ? texelFetch(occluder, at, 0).xy : uvec2(0u),
                uint(at.x) * 0xc13fa9a9u + uint(at.y) * 0x91e10da5u,
                layered ? load_layers(plane_index(uvec2(at), frame.stride)) : NO_LAYERS);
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

Amounts layer_amounts(vec4 color, float area, float cover, float view_distance, Spot spot,
                      uint noise) {
    precise float alpha = clamp(color.a * cover, 1.0 / 1024.0, 1.0 - 1.0 / 1024.0);
    precise float per_alpha =
        min(max(area, 0.0) * optical_depth(vec3(alpha)).x / max(alpha, color.a * cover),
            OPAQUE / max(color.a, 1e-20));
    precise float depth = color.a * per_alpha;
    float opacity = opacity_of(depth, fraction_of(noise));
    if (SURVEY)
        return Amounts(uvec4(layer_key(view_distance, opacity), 0u, 0u, 0u), uvec4(0u));

    Standing standing = standing_of(spot.layers, view_distance, depth, opacity);
    precise vec4 light = color * (per_alpha * standing.weight * (KS_UNITS * UNIT));
    precise float last = standing.deep ? light.a : depth * (KS_UNITS * UNIT);
    float bias = float(int(noise));
    uvec4 amount = uvec4(rounded(light.rgb, bias), rounded(vec3(last), bias).x);
    return Amounts(standing.deep ? uvec4(0u) : amount, standing.deep ? amount : uvec4(0u));
}

// `color` is premultiplied, and not negative. `area` is how much of the pixel this segment covers,
// and `cover` how much its whole trail or point does: the logarithms are taken of the whole, so
// that segments sharing a pixel add up with no seam. `source` numbers the trail or point within its
// set.
Amounts amounts_of(ks_material material, vec4 color, float area, float cover, float view_distance,
                   Spot spot, uint source) {
    if (HAS(KS_OCCLUDED))
        color *= visibility(spot.solid, view_distance, material.depth_sharpness);
    if (HAS(KS_OBLIQUE))
        color *= is_cut_off(spot.pixel, view_distance) ? 0.0 : 1.0;
    if (HAS(KS_FOGGED))
        color *= exp(-frame.fog.w * max(view_distance, 0.0));

    // Rounding at a threshold that is evenly spread over pixels and sources keeps faint light.
    uint noise = spot.noise + source * 0x9e3779b9u;
    cover = clamp(cover, 1.0 / 1024.0, 1.0);
    if (OVER)
        return layer_amounts(color, area, cover, view_distance, spot, noise);

    float through = DIMMED ? transmittance(spot.layers, view_distance) : 1.0;
    area = max(area * (KS_UNITS * UNIT), 0.0) * through;
    precise vec3 first = color.rgb * area, second = vec3(0.0);
    if (BLEND == BLEND_SCREEN) {
        first = optical_depth(color.rgb * cover) * (area / cover);
        second.x = min(largest(first), float(KS_FULL) * UNIT);
    }
    if (BLEND == BLEND_WEIGHTED) {
        float weight = clamp(material.weight_distance / max(view_distance, 1e-20), 1.0 / 16.0, 1.0);
        first *= weight;
        second.x = weight * color.a * area;
        precise float alpha = color.a * cover;
        second.y = optical_depth(vec3(alpha)).x * (area / cover);
        if (HAS(KS_BRIGHT)) { // so many points at once that a sum is clamped must keep their colour
            precise float room =
                min(float(KS_FULL) * UNIT / max(max(largest(first), second.x), 1.0), 1.0);
            first *= room;
            second.x *= room;
        }
    }

    second.z = DIMMED ? second.x * through : 0.0; // tells the resolve how deep these lie

    float bias = float(int(noise));
    return Amounts(uvec4(rounded(first, bias), 0u),
                   TWO_PLANES ? uvec4(rounded(second, bias), 0u) : uvec4(0u));
}

#endif
