// Adds small shapes to the planes with atomics, exactly and in any order. Needs READS_RASTER,
// READS_OCCLUDER, READS_LAYERS, WRITES_SUMS, WRITES_COUNTERS, and a ks_step named `run`.
//
// A sum has a word, and the fourth word of its cell flags those that are full. PACKED is for a view
// with no layers: the sums are as in raster/packed.glsl, and the cell counts their carries.
#ifndef SPLAT_GLSL
#define SPLAT_GLSL

#include "common/counters.glsl"
#include "common/walk.glsl"
#include "raster/blend.glsl"
#include "raster/planes.glsl"

// What all fragments of a shape share.
struct Paint {
    uint mode, source; // the source numbers a trail or a point within its set
    float weight_distance, depth_sharpness;
};

// An add that has been sent, and what it found there. Adds are looked at only once several are on
// their way, so that none waits for the one before.
struct Add {
    uint cell;
    uvec3 amount, before;
};

bool carried = false;
uint pixel_adds = 0u;

bool is_zero(uvec4 amount) {
    return (amount.x | amount.y | amount.z | amount.w) == 0u;
}

#ifdef PACKED
Add send(uint cell, uvec4 amount) {
    uvec2 word = uvec2(0u);
    if (!is_zero(amount))
        word = unpackUint2x32(atomicAdd(packed_plane[cell], packUint2x32(word_of(amount.rgb))));
    return Add(cell, amount.rgb, fields_of(word));
}

// What is still to be added to the words of its cell, four bits for each.
uint excess_of(Add add) {
    uvec3 sums = add.before + add.amount;
    uint r = sums.r >> FIELD_BITS, g = sums.g + r >> FIELD_BITS;
    return r | g << 4 | sums.b + g >> FIELD_BITS << 8;
}

void add_excess(uint word, uint excess) {
    atomicAdd(sum_plane[word], excess);
    carried = true;
}
#else
Add send(uint cell, uvec4 amount) {
    uvec3 before = uvec3(0u);
    if (!is_zero(amount))
        before = uvec3(atomicAdd(sum_plane[4u * cell], amount.r),
                       atomicAdd(sum_plane[4u * cell + 1u], amount.g),
                       atomicAdd(sum_plane[4u * cell + 2u], amount.b));
    if (HAS(KS_LAYERED) && amount.a != 0u)
        atomicAdd(sum_plane[4u * cell + 3u], amount.a);
    return Add(cell, amount.rgb, before);
}

uint excess_of(Add add) {
    uvec3 filled = (add.before + add.amount & ~add.before) >> 31;
    return (filled.r | filled.g << 1 | filled.b << 2) << 12;
}

void add_excess(uint word, uint flags) {
    atomicOr(sum_plane[word], flags);
}
#endif

// As add_layer does in registers.
void sink_key(uint first_word, uint key) {
    [[unroll]] for (uint i = 0u; i < 4u; i++) if (key != 0u) key =
        min(key, atomicMax(sum_plane[first_word + i], key));
    uint solid = is_dense(key) ? key : 0u;
    uvec4 moments = moments_of(key ^ solid);
    [[unroll]] for (uint i = 4u; i < 7u; i++) if (solid != 0u) solid =
        min(solid, atomicMax(sum_plane[first_word + i], solid));
    if (solid != 0u)
        atomicAdd(sum_plane[first_word + 7u], behind_of(solid));
    if (moments.x != 0u) [[unroll]]
        for (uint i = 0u; i < 4u; i++)
            atomicAdd(sum_plane[first_word + 8u + i], moments[i]);
}

// The two cells of a fragment on their way.
struct Adds {
    Add first, second;
};

Adds splat(Paint paint, vec2 place, Fragment f) {
    ivec2 pixel = whole_pixel(place);
    uint index = plane_index(uvec2(pixel), run.band_top), noise = noise_at(pixel, paint.source);
    uvec2 solid = HAS(KS_OCCLUDED)
                      ? texelFetch(occluder, pixel - ivec2(raster.left, raster.top), 0).xy
                      : uvec2(0u);
    f.color *= visibility(solid, place, f.view_distance, paint.depth_sharpness);
    Add none = Add(0u, uvec3(0u), uvec3(0u));
    if (HAS(KS_SURVEY)) {
        sink_key(4u * KS_LAYER_CELLS * index, key_of(f, noise));
        return Adds(none, none);
    }

    int cell = int(KS_LAYER_CELLS * index);
    Layers layers = NO_LAYERS;
    if (HAS(KS_LAYERED) && raster.layered != 0u)
        layers = Layers(words_of(texelFetch(layer_cells, cell)),
                        words_of(texelFetch(layer_cells, cell + 1)),
                        words_of(texelFetch(layer_cells, cell + 2)));
    uint mode = drawn_mode(paint.mode);
    Amounts amounts = amounts_of(mode, f, paint.weight_distance, layers, noise);
    pixel_adds += uint(!is_zero(amounts.first | amounts.second));
    if (!HAS(KS_BLENDED | KS_LAYERED))
        return Adds(send(index, amounts.first), none);
    index = index * raster.sum_cells + one_of(raster.mode_cells, mode);
    return Adds(send(index, amounts.first), send(index + 1u, amounts.second));
}

// A cell, and what excess_of gave for it and for the one after.
struct Excess {
    uint cell, nibbles;
};

const Excess NO_EXCESS = Excess(0u, 0u);

void note_excess(inout Excess kept, Adds adds) {
    uint nibbles = excess_of(adds.first) | excess_of(adds.second) << 16;
    kept = Excess(nibbles != 0u ? adds.first.cell : kept.cell, kept.nibbles | nibbles);
}

// Excesses are rare, but a CPU driver runs both sides of every branch. So one short loop deals with
// those of several pixels.
void add_excesses(Excess a, Excess b, Excess c) {
    if ((a.nibbles | b.nibbles | c.nibbles) != 0u)
        do {
            Excess own = a.nibbles != 0u ? a : b.nibbles != 0u ? b : c;
            uint shift = uint(findLSB(own.nibbles)) & ~3u, rest = own.nibbles & ~(15u << shift);
            add_excess(4u * own.cell + shift / 4u, own.nibbles >> shift & 15u);
            c.nibbles = (a.nibbles | b.nibbles) == 0u ? rest : c.nibbles;
            b.nibbles = a.nibbles == 0u && b.nibbles != 0u ? rest : b.nibbles;
            a.nibbles = a.nibbles != 0u ? rest : 0u;
        } while ((a.nibbles | b.nibbles | c.nibbles) != 0u);
}

// The least and the greatest pixel that a splat may add to.
vec4 splat_limits() {
    return vec4(raster.plane_left, run.band_top,
                min(vec2(raster.plane_right, run.band_bottom), screen_size()) - 1.0);
}

// The pixels of a column that a step takes, which share work. The more that a shader holds, the
// fewer fit in a GPU's registers.
const uint ROWS = HAS(KS_TEXTURED | KS_BLENDED | KS_LAYERED) ? 1u : HAS(KS_STRANDED) ? 2u : 3u;

// Over the pixels of a box. `fragment` is an expression of `pixel`. An excess ends the inner loop,
// so that it need not deal with them.
#define FILL(paint, box, lane, lanes, fragment)                                                \
    Walk walk = walk_begin(box, splat_limits(), lane, lanes);                                  \
    if (walk_goes_on(walk))                                                                    \
        do {                                                                                   \
            Excess excesses[3] = {NO_EXCESS, NO_EXCESS, NO_EXCESS};                            \
            do {                                                                               \
                Adds adds[3];                                                                  \
                UNROLLED (row, ROWS) {                                                         \
                    vec2 pixel = walk_place(walk, float(row));                                 \
                    Fragment f = fragment;                                                     \
                    f.area = walk_is_inside(walk, float(row)) ? f.area : 0.0;                  \
                    adds[row] = splat(paint, pixel, f);                                        \
                }                                                                              \
                UNROLLED (row, ROWS)                                                           \
                    note_excess(excesses[row], adds[row]);                                     \
                walk_step(walk, float(ROWS));                                                  \
            } while (walk_goes_on(walk) &&                                                     \
                     (excesses[0].nibbles | excesses[1].nibbles | excesses[2].nibbles) == 0u); \
            add_excesses(excesses[0], excesses[1], excesses[2]);                               \
        } while (walk_goes_on(walk));

// Every shader that splats ends with this, which has any carries settled.
void finish_splats() {
    count_up(KS_COUNT_PIXEL_ADDS, pixel_adds);
    if (carried)
        counters.settle = uvec4(KS_SETTLE_GROUPS, 1u, 1u, 0u);
}

#endif
