// What lies in front of a fragment, among the layers that blend by `over`. A first pass surveys
// them, and keeps for each pixel:
//
// - The keys of its four nearest layers, nearest first, or 0. A key is a nearness in 24 bits and an
//   opacity in 8. The first three are in *front*; all the others are *deep*.
// - Of the others that are *dense*, the three nearest keys, and the opacity of those behind them.
// So
//   solid things keep their order behind any amount of haze.
// - Of the others that are faint, the moments: the sums of t, t u and t u^2, where t is a layer's
//   optical depth and u its nearness from 0 to 1. A coarse sum of t tells an overflow.
#ifndef LAYERS_GLSL
#define LAYERS_GLSL

#include "common/frame.glsl"

// The optical depth of an alpha of 1 - 2^-10, which has the opacity 255. Below that it goes as the
// square, so that faint layers have their share of the values.
const float OPAQUE = 6.931472, OPACITY_UNIT = OPAQUE / (255.0 * 255.0);
const uint DENSE = 72u;          // an alpha of 0.42
const float MOMENT_STEPS = 32.0; // to that unit
const uint BEHIND_SHIFT = 6u;

// Four words that leave loops: see "Writing shaders for lavapipe" in docs/architecture.md.
struct Words {
    uint x, y, z, w;
};

const Words NO_WORDS = Words(0u, 0u, 0u, 0u);

uvec4 vector_of(Words words) {
    return uvec4(words.x, words.y, words.z, words.w);
}

Words words_of(uvec4 v) {
    return Words(v.x, v.y, v.z, v.w);
}

struct Layers {
    Words nearest, dense, moments;
};

const Layers NO_LAYERS = Layers(NO_WORDS, NO_WORDS, NO_WORDS);

// Floats are in the order of their bits, so this is as fine near the eye as a distance is, however
// deep the scene. src/render/layers.c has the same.
int nearness_of(float view_distance) {
    int rank = floatBitsToInt(abs(view_distance) + frame.layer_offset) -
               floatBitsToInt(frame.layer_offset);
    rank = view_distance < 0.0 ? -rank : rank;
    return min(max(int(frame.layer_far) - rank, 0) >> frame.layer_shift, 0xffffff);
}

// Rounds up as often as `chance`, from 0 to 1, needs to keep the mean.
float opacity_of(float depth, float chance) {
    float square = depth * (1.0 / OPACITY_UNIT), below = floor(sqrt(square));
    return min(below + float(square - below * below > chance * (2.0 * below + 1.0)), 255.0);
}

uint layer_key(float view_distance, float opacity) {
    return opacity > 0.0 ? uint(nearness_of(view_distance)) << 8 | whole_number(opacity) : 0u;
}

bool is_dense(uint key) {
    return (key & 255u) >= DENSE;
}

uint behind_of(uint key) {
    return (key & 255u) * (key & 255u) >> BEHIND_SHIFT;
}

uvec4 moments_of(uint key) {
    float opacity = float(int(key & 255u)), u = min(float(int(key >> 8)) * frame.layer_scale, 1.0);
    precise vec3 moments = floor(opacity * opacity * MOMENT_STEPS * vec3(1.0, u, u * u) + 0.5);
    uint first = whole_number(moments.x);
    return uvec4(first, whole_number(moments.y), whole_number(moments.z), first + 1023u >> 10);
}

// Each word keeps the greater key and passes on the lesser. Whatever the order, the same ones stay.
void add_layer(inout Layers layers, uint key) {
    uvec4 nearest = vector_of(layers.nearest), dense = vector_of(layers.dense);
    uint dropped = min(key, nearest.w), solid = is_dense(dropped) ? dropped : 0u;
    layers = Layers(words_of(max(nearest, min(uvec4(key), uvec4(key, nearest.xyz)))),
                    words_of(uvec4(max(dense.xyz, min(uvec3(solid), uvec3(solid, dense.xy))),
                                   dense.w + behind_of(min(solid, dense.z)))),
                    words_of(vector_of(layers.moments) + moments_of(dropped ^ solid)));
}

void merge_layers(inout Layers layers, Layers more) {
    uint keys[] = {more.nearest.x, more.nearest.y, more.nearest.z, more.nearest.w,
                   more.dense.x,   more.dense.y,   more.dense.z};
    [[unroll]] for (uint i = 0u; i < 7u; i++) add_layer(layers, keys[i]);
    layers.dense.w += more.dense.w;
    layers.moments = words_of(vector_of(layers.moments) + vector_of(more.moments));
}

// The layers that have no key.
struct Rest {
    float depth, mean, variance; // of the faint ones: optical, and how that is spread in u
    float behind;                // the optical depth of the dense ones
};

Rest rest_of(Layers layers) {
    const float LEAST_VARIANCE = 4e-6; // what rounding may have hidden
    // After an overflow, they are thick and anywhere.
    vec3 moments = layers.moments.w < 1u << 21 ? vec3(ivec3(vector_of(layers.moments).xyz))
                                               : vec3(1.0, 0.5, 1.0) * 2147483648.0;
    vec2 means = moments.yz / max(moments.x, 1.0);
    return Rest(moments.x * (OPACITY_UNIT / MOMENT_STEPS), means.x,
                max(means.y - means.x * means.x, 0.0) + LEAST_VARIANCE,
                float(int(layers.dense.w >> 1)) * (OPACITY_UNIT * float(2u << BEHIND_SHIFT)));
}

// The optical depth of the keys that are nearer than each of two nearnesses.
vec2 depths_before(Layers layers, ivec2 limits) {
    uint keys[] = {layers.nearest.x, layers.nearest.y, layers.nearest.z, layers.nearest.w,
                   layers.dense.x,   layers.dense.y,   layers.dense.z};
    vec2 sums = vec2(0.0);
    [[unroll]] for (uint i = 0u; i < 7u; i++) {
        float opacity = float(int(keys[i] & 255u));
        sums += mix(vec2(0.0), vec2(opacity * opacity), greaterThan(ivec2(keys[i] >> 8), limits));
    }
    return sums * OPACITY_UNIT;
}

// Layers that differ only by rounding are tied.
int tie() {
    return int(frame.layer_tie);
}

// Those that are no nearer than this are deep.
int deep_limit(Layers layers) {
    return layers.nearest.w != 0u ? int(layers.nearest.w >> 8) + tie() : -1;
}

float deep_depth(Layers layers) {
    vec2 depths = depths_before(layers, ivec2(deep_limit(layers), -1));
    return depths.y - depths.x + rest_of(layers).depth + rest_of(layers).behind;
}

// What gets through to the eye from a view distance. The faint rest are taken to be evenly spread.
// An opaque layer lets nothing through, however bright.
float transmittance(Layers layers, float view_distance) {
    const float LEAK = 1.25 / 1024.0;
    int own = nearness_of(view_distance) + tie();
    Rest rest = rest_of(layers);
    float reach = sqrt(3.0 * rest.variance), last = rest.mean - reach;
    float first = min(rest.mean + reach, float(int(layers.nearest.w >> 8)) * frame.layer_scale);
    float passed = saturate((first - float(own) * frame.layer_scale) / max(first - last, 1e-9));
    float through = exp(-depths_before(layers, ivec2(own)).x - rest.depth * passed -
                        (own < int(layers.dense.z >> 8) ? min(rest.behind, 1.0) : 0.0));
    return saturate((through - 1.0) * (1.0 / (1.0 - LEAK)) + 1.0);
}

// The nearness behind which the four nearest keys hide everything, or -1.
int horizon_of(Layers layers) {
    uvec4 keys = vector_of(layers.nearest), squares = (keys & 255u) * (keys & 255u);
    uint sum = 0u;
    int horizon = -1;
    [[unroll]] for (uint i = 0u; i < 4u; i++) {
        sum += squares[i];
        horizon = max(horizon, sum >= 255u * 255u ? int(keys[i] >> 8) - tie() : -1);
    }
    return horizon;
}

// A fragment's share of its pixel is its optical depth times its weight.
struct Standing {
    float weight;
    bool deep; // the weight is then only relative to the other deep ones
};

// Fragments that are tied, or whose order is not known, lie mixed in a range of optical depth, and
// each is weighed by the mean transmittance over it.
Standing standing_of(Layers layers, float view_distance, float depth, float opacity) {
    int own = nearness_of(view_distance), limit = deep_limit(layers);
    bool deep = own <= limit, keyed = own + tie() >= limit - tie();
    vec2 depths = depths_before(layers, ivec2(own + tie(), own - tie() - 1));
    float front = deep ? depths_before(layers, ivec2(limit)).x : 0.0;
    float start = depths.x - front;
    float range = depth + max(depths.y - depths.x - opacity * opacity * OPACITY_UNIT, 0.0);

    // Cantelli's inequality bounds how much of the rest is nearer. It is exact for two sheets.
    Rest rest = rest_of(layers);
    float behind = rest.mean - float(own) * frame.layer_scale;
    float doubt = rest.depth * rest.variance / (rest.variance + behind * behind);
    if (!keyed) {
        start += behind > 0.0 ? rest.depth - doubt : 0.0;
        range = opacity >= float(DENSE) ? range + doubt : max(range, doubt);
        range = own + tie() < int(layers.dense.z >> 8) ? max(range, rest.behind) : range;
    }
    float mean = range > 0.01 ? (1.0 - exp(-range)) / range : 1.0 - 0.5 * range;
    // Any number may be tied with the fourth, and their sum must not overflow.
    return Standing(min(exp(-start) * mean, deep ? 1024.0 / (rest.depth + rest.behind + 1.0) : 1.0),
                    deep);
}

#endif
