// What lies in front of a fragment, among the layers that blend by `over`. A first pass surveys
// them, and leaves two cells for each pixel:
//
// - The keys of its four nearest layers, nearest first, or 0. A key is a nearness in 24 bits and an
//   opacity in 8. The first three are in *front*; the fourth, and all the *rest*, are *deep*.
// - The moments of the rest: the sums of t, t u and t u^2, where t is a layer's optical depth and u
//   its nearness from 0 to 1. The fourth word is a coarse sum of t, which tells an overflow.
//
// Needs READS_LAYERS.
#ifndef LAYERS_GLSL
#define LAYERS_GLSL

#include "common/frame.glsl"

// The optical depth of an alpha of 1 - 2^-10, which has the opacity 255. Below that it goes as the
// square, so that faint layers have their share of the values.
const float OPAQUE = 6.931472, OPACITY_UNIT = OPAQUE / (255.0 * 255.0);
const float MOMENT_STEPS = 32.0; // to that unit

// Where a pixel is in a plane, from its top.
uint plane_index(uvec2 pixel, uint stride) {
    return (pixel.y & ~(KS_STRIP - 1u)) * stride + pixel.x * KS_STRIP + pixel.y % KS_STRIP;
}

// Positive floats are in the order of their bits.
int nearness_of(float view_distance) {
    precise float shifted = view_distance + frame.layer_offset;
    int beyond = floatBitsToInt(max(shifted, 0.0));
    return min(max(int(frame.layer_far) - beyond, 0) >> frame.layer_shift, 0xffffff);
}

// Rounds up as often as `chance`, from 0 to 1, needs to keep the mean.
float opacity_of(float depth, float chance) {
    precise float square = depth * (1.0 / OPACITY_UNIT), below = floor(sqrt(square));
    precise float opacity = below + float(square - below * below > chance * (2.0 * below + 1.0));
    return min(opacity, 255.0);
}

uint layer_key(float view_distance, float opacity) {
    return opacity > 0.0 ? uint(nearness_of(view_distance)) << 8 | whole_number(opacity) : 0u;
}

uvec4 moments_of(uint key) {
    int opacity = int(key & 255u);
    precise float u = min(float(int(key >> 8)) * frame.layer_scale, 1.0);
    precise vec3 moments =
        float(opacity * opacity) * MOMENT_STEPS * vec3(1.0, u, u * u) + 8388608.0;
    uvec3 words = floatBitsToUint(moments) & 0x7fffffu;
    return uvec4(words, (words.x + 1023u) >> 10);
}

struct Layers {
    ivec4 nearness;
    vec4 depths;                // optical; 0 where there is no layer
    float rest, mean, variance; // their optical depth, and how it is spread in u
};

const Layers NO_LAYERS = Layers(ivec4(0), vec4(0.0), 0.0, 0.0, 0.0);

Layers load_layers(uint index) {
    const float LEAST_VARIANCE = 4e-6; // what rounding may have hidden
    uvec4 keys = texelFetch(layer_cells, int(2u * index));
    uvec4 words = texelFetch(layer_cells, int(2u * index + 1u));
    vec4 opacities = vec4(ivec4(keys & 255u));
    // After an overflow, they are dense and anywhere.
    vec3 moments = words.w < 1u << 21 ? vec3(ivec3(words.xyz)) : vec3(1.0, 0.5, 1.0) * 2147483648.0;
    precise vec2 means = moments.yz / max(moments.x, 1.0);
    precise Layers layers = Layers(ivec4(keys >> 8), opacities * opacities * OPACITY_UNIT,
                                   moments.x * (OPACITY_UNIT / MOMENT_STEPS), means.x,
                                   max(means.y - means.x * means.x, 0.0) + LEAST_VARIANCE);
    return layers;
}

float depth_of_those(Layers layers, bvec4 chosen) {
    vec4 depths = mix(vec4(0.0), layers.depths, chosen);
    precise float sum = (depths.x + depths.y) + (depths.z + depths.w);
    return sum;
}

// Layers that differ only by rounding are tied, and all take the nearness of the first.
ivec4 tied_nearness(Layers layers) {
    ivec4 own = layers.nearness;
    bvec3 tied = lessThanEqual(own.xyz - own.yzw, ivec3(frame.layer_tie));
    own.y = tied.x ? own.x : own.y;
    own.z = tied.y ? own.y : own.z;
    own.w = tied.z ? own.z : own.w;
    return own;
}

// What gets through to the eye from a view distance. The rest are taken to be evenly spread. An
// opaque layer lets nothing through, however bright.
float transmittance(Layers layers, float view_distance) {
    const float LEAK = 1.25 / 1024.0;
    int own = nearness_of(view_distance) + int(frame.layer_tie);
    precise float reach = sqrt(3.0 * layers.variance), last = layers.mean - reach;
    precise float first = min(layers.mean + reach, float(layers.nearness.w) * frame.layer_scale);
    precise float passed =
        saturate((first - float(own) * frame.layer_scale) / max(first - last, 1e-9));
    precise float through = exp(-depth_of_those(layers, greaterThan(layers.nearness, ivec4(own))) -
                                layers.rest * passed);
    through = saturate((through - 1.0) * (1.0 / (1.0 - LEAK)) + 1.0);
    return through;
}

// A fragment's share of its pixel is its optical depth times its weight.
struct Standing {
    float weight;
    bool deep; // the weight is then only relative to the other deep ones
};

// Fragments that are tied, or whose order is not known, lie mixed in a range of optical depth, and
// each is weighed by the mean transmittance over it.
Standing standing_of(Layers layers, float view_distance, float depth, float opacity) {
    // The survey is another pipeline, which may round differently, so the nearest key is its own.
    ivec4 groups = tied_nearness(layers);
    int own = nearness_of(view_distance), found = groups.x;
    bvec3 past = lessThan(ivec3(2 * own), layers.nearness.xyz + layers.nearness.yzw);
    found = past.x && layers.depths.y > 0.0 ? groups.y : found;
    found = past.y && layers.depths.z > 0.0 ? groups.z : found;
    found = past.z && layers.depths.w > 0.0 ? groups.w : found;
    bool deep = layers.depths.w > 0.0 && found == groups.w;
    bool among_rest = deep && own + int(frame.layer_tie) < layers.nearness.w;
    float tied = depth_of_those(layers, equal(groups, ivec4(found)));
    float before = deep ? 0.0 : depth_of_those(layers, greaterThan(groups, ivec4(found)));

    // Cantelli's inequality bounds how much of the rest is nearer. It is exact for two sheets.
    precise float behind = layers.mean - float(own) * frame.layer_scale;
    precise float doubt = layers.rest * layers.variance / (layers.variance + behind * behind);
    precise float start = among_rest ? tied + (behind > 0.0 ? layers.rest - doubt : 0.0) : before;
    precise float range =
        among_rest ? max(doubt, depth) : depth + max(tied - opacity * opacity * OPACITY_UNIT, 0.0);
    precise float mean = range > 0.01 ? (1.0 - exp(-range)) / range : 1.0 - 0.5 * range;
    // Any number may be tied with the fourth, and their sum must not overflow.
    precise float weight = min(exp(-start) * mean, deep ? 128.0 / max(layers.rest, 1.0) : 1.0);
    return Standing(weight, deep);
}

#endif
