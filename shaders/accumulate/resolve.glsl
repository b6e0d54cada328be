// Decodes the sums of every blend mode, and lays them over the gears.
// Needs READS_SUMS, READS_LAYERS, READS_GEAR_COLOR, and a ks_grade named `grade`.
#ifndef RESOLVE_GLSL
#define RESOLVE_GLSL

#include "accumulate/layers.glsl"

const uint USES_ADD = 1u, USES_SCREEN = 2u, USES_WEIGHTED = 4u, USES_OVER = 8u;

// What a pixel makes of a background B: light + passed * B.
struct Layer {
    vec3 light, passed;
};

// A field's true sum: what it holds and has carried out, less what was carried into it.
float uncarry(uint field, int bits, uint carried_out, uint carried_in) {
    uint borrow;
    uint low = usubBorrow(field | carried_out << bits, carried_in, borrow);
    return float((carried_out >> (32 - bits)) - borrow) * 4294967296.0 + float(low);
}

// The inverse of accumulate/sums.glsl, in units. A sum that is flagged as full has reached `full`.
vec3 read_sums(usamplerBuffer low, usamplerBuffer high, int index, uint full) {
    uvec3 fields = uvec3(0u);
    if (HAS(KS_READ_LOW)) {
        uvec2 word = texelFetch(low, index).xy;
        fields = uvec3(word.x & 0x1fffffu, (word.x >> 21 | word.y << 11) & 0x1fffffu, word.y >> 10);
    }
    vec3 sums = vec3(ivec3(fields));
    if (HAS(KS_READ_HIGH)) {
        uvec4 words = texelFetch(high, index);
        sums =
            HAS(KS_READ_LOW)
                ? vec3(uncarry(fields.r, 21, words.r, 0u), uncarry(fields.g, 21, words.g, words.r),
                       uncarry(fields.b, 22, words.b, words.g))
                : vec3(min(words.rgb | (words.aaa >> uvec3(0u, 1u, 2u) & 1u) * full, full));
    }
    return sums;
}

// With what the hardware drew.
vec3 read_light(usamplerBuffer low, usamplerBuffer high, sampler2D drawn, int index, ivec2 pixel) {
    vec3 total = read_sums(low, high, index, KS_FULL);
    if (HAS(KS_READ_DRAWN))
        total += texelFetch(drawn, pixel, 0).rgb;
    return min(total, float(KS_FULL)) * (1.0 / KS_UNITS);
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

// The `over` layers of a pixel, as the front ones and the deep ones.
struct Stack {
    vec3 front_light, deep_color;
    float past_front, past_all; // transmittances
};

Stack read_stack(int index) {
    Layers layers = load_layers(uint(index));
    vec4 front = vec4(texelFetch(over_cells, 2 * index)) * (1.0 / KS_UNITS);
    vec4 deep = vec4(texelFetch(over_cells, 2 * index + 1));
    ivec4 groups = tied_nearness(layers);
    float tied = depth_of_those(layers, equal(groups, groups.wwww));
    float deep_depth = layers.depths.w > 0.0 ? tied + layers.rest : 0.0;
    return Stack(front.rgb, deep.rgb / max(deep.a, 1.0), exp(-front.a), exp(-front.a - deep_depth));
}

// The light of the layers that are in front of where the transmittance has fallen to `through`.
vec3 light_before(Stack stack, float through) {
    float opaque = 1.0 - stack.past_front;
    return stack.front_light * (opaque > 1.0 - through ? (1.0 - through) / opaque : 1.0) +
           stack.deep_color * max(stack.past_front - max(through, stack.past_all), 0.0);
}

// Slips a layer of another mode into the stack. Its `depth` has been dimmed by the stack, and
// `weights` give by how much, as the ratio of z to x.
Layer cover_within(Layer under, Stack stack, vec3 color, vec3 depth, vec3 weights) {
    float through = weights.x > 0.0 ? clamp(weights.z / weights.x, 1.0 / 1024.0, 1.0) : 1.0;
    vec3 before = min(light_before(stack, through), under.light);
    under.light -= before;
    under = cover(under, color * through, exp(-depth * (1.0 / KS_UNITS) / through));
    return Layer(before + under.light, under.passed);
}

Layer resolve(ivec2 pixel) {
    int index = int(plane_index(uvec2(pixel), grade.stride));
    vec4 gears = HAS(KS_GEARS) ? read_gears(pixel) : vec4(0.0);
    Layer layer = Layer(gears.rgb, vec3(1.0 - gears.a));
    Stack stack;
    if (HAS(USES_OVER)) {
        stack = read_stack(index);
        layer = Layer(light_before(stack, 0.0) + layer.light * stack.past_all,
                      layer.passed * stack.past_all);
    }
    if (HAS(USES_WEIGHTED)) {
        vec3 color = read_sums(weighted_low, weighted_high, 2 * index, KS_FULL_WEIGHTED);
        vec3 weights = read_sums(weighted_low, weighted_high, 2 * index + 1, KS_FULL_WEIGHTED);
        color /= max(weights.x, 1.0);
        layer = HAS(USES_OVER) ? cover_within(layer, stack, color, weights.yyy, weights)
                               : cover(layer, color, vec3(exp(-weights.y * (1.0 / KS_UNITS))));
    }
    if (HAS(USES_SCREEN))
        layer =
            HAS(USES_OVER)
                ? cover_within(layer, stack, vec3(1.0),
                               read_sums(screen_low, screen_high, 2 * index, KS_FULL_WEIGHTED),
                               read_sums(screen_low, screen_high, 2 * index + 1, KS_FULL_WEIGHTED))
                : cover(layer, vec3(1.0),
                        exp(-read_light(screen_low, screen_high, screen_drawn, index, pixel)));
    if (HAS(USES_ADD))
        layer.light += read_light(add_low, add_high, add_drawn, index, pixel);
    return layer;
}

#endif
