// Decodes the sums of every blend mode, and lays them over the gears.
// Needs READS_SUMS, READS_GEAR_COLOR, and a ks_grade named `grade`.
#ifndef RESOLVE_GLSL
#define RESOLVE_GLSL

#include "common/frame.glsl"

const uint USES_ADD = 1u, USES_SCREEN = 2u, USES_WEIGHTED = 4u;

// What a pixel makes of a background B: light + passed * B.
struct Layer {
    vec3 light, passed;
};

// A field's true sum: what it holds and has carried out, less what was carried into it.
uint uncarry(uint field, int bits, uint carried_out, uint carried_in) {
    uint borrow;
    uint low = usubBorrow(field | carried_out << bits, carried_in, borrow);
    return (carried_out >> (32 - bits)) - borrow != 0u ? KS_FULL : min(low, KS_FULL);
}

// The inverse of accumulate/sums.glsl.
vec3 read_sums(usamplerBuffer low, usamplerBuffer high, sampler2D drawn, int index, ivec2 pixel) {
    uvec3 sums = uvec3(0u);
    if (HAS(KS_READ_LOW)) {
        uvec2 word = texelFetch(low, index).xy;
        sums = uvec3(word.x & 0x1fffffu, (word.x >> 21 | word.y << 11) & 0x1fffffu, word.y >> 10);
    }
    if (HAS(KS_READ_HIGH)) {
        uvec4 words = texelFetch(high, index);
        sums = HAS(KS_READ_LOW)
                   ? uvec3(uncarry(sums.r, 21, words.r, 0u), uncarry(sums.g, 21, words.g, words.r),
                           uncarry(sums.b, 22, words.b, words.g))
                   : min(words.rgb | (words.aaa >> uvec3(0u, 1u, 2u) & 1u) * KS_FULL, KS_FULL);
    }
    vec3 total = vec3(ivec3(sums));
    if (HAS(KS_READ_DRAWN))
        total = min(total + texelFetch(drawn, pixel, 0).rgb, float(KS_FULL));
    return total * (1.0 / KS_UNITS);
}

vec4 read_gears(ivec2 pixel) {
    if (!HAS(KS_GEAR_SAMPLES))
        return texelFetch(gear_color, pixel, 0);
    return 0.25 *
           (texelFetch(gear_color_samples, pixel, 0) + texelFetch(gear_color_samples, pixel, 1) +
            texelFetch(gear_color_samples, pixel, 2) + texelFetch(gear_color_samples, pixel, 3));
}

Layer cover(Layer under, vec3 color, vec3 passed) {
    return Layer(color * (1.0 - passed) + under.light * passed, under.passed * passed);
}

Layer resolve(ivec2 pixel) {
    uvec2 p = uvec2(pixel);
    int index = int((p.y & ~(KS_STRIP - 1u)) * grade.stride + p.x * KS_STRIP + p.y % KS_STRIP);
    vec4 gears = HAS(KS_GEARS) ? read_gears(pixel) : vec4(0.0);
    Layer layer = Layer(gears.rgb, vec3(1.0 - gears.a));
    if (HAS(USES_WEIGHTED)) {
        vec3 color = read_sums(weighted_low, weighted_high, weighted_drawn, 2 * index, pixel);
        vec3 weights = read_sums(weighted_low, weighted_high, weights_drawn, 2 * index + 1, pixel);
        layer = cover(layer, color / max(weights.x, 1.0 / KS_UNITS), vec3(exp(-weights.y)));
    }
    if (HAS(USES_SCREEN))
        layer = cover(layer, vec3(1.0),
                      exp(-read_sums(screen_low, screen_high, screen_drawn, index, pixel)));
    if (HAS(USES_ADD))
        layer.light += read_sums(add_low, add_high, add_drawn, index, pixel);
    return layer;
}

#endif
