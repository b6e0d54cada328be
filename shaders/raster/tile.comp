#version 450
// Draws the busy tiles of one tier. An invocation owns some pixels of a tile. It goes through the
// tile's lists, sums their light in registers, and stores each pixel once.
//
// In a crowded tile a workgroup owns one pixel, and its invocations share the lists. Where splats
// blend by `over`, a first run only adds the tile's layers to their survey.
#include "common/bindings.glsl"

layout(local_size_x = KS_GROUP) in;
READS_FRAME;
READS_RASTER;
READS_PUSH(ks_step, run);
READS_TABLE;
READS_SEGMENTS;
READS_LINKS;
READS_JOINTS;
READS_DETAILS;
READS_TEXTURES;
READS_OCCLUDER;
READS_TOTALS;
READS_PACKED;
USES_QUEUES;
WRITES_COUNTERS;
layout(binding = KS_BIND_BINS) uniform usamplerBuffer bin_cells;
layout(binding = KS_BIND_ENTRIES) uniform usamplerBuffer entry_cells;
layout(binding = KS_BIND_SUMS) uniform usamplerBuffer sum_cells;
layout(binding = KS_BIND_LAYERS) buffer Survey {
    ks_layers surveyed[];
};
layout(binding = KS_BIND_PICTURE, rg32ui) writeonly uniform uimage2DArray picture;

#include "common/counters.glsl"
#include "raster/bins.glsl"
#include "raster/pixels.glsl"
#include "raster/planes.glsl"
#include "raster/resolve.glsl"
#include "raster/texel.glsl"
#include "raster/visits.glsl"

shared uvec4 exchange[3u * WAYS];

// These give every invocation of a crowded tile what all have found, by pairs, fours and so on.
void share_layers() {
    uint lane = gl_LocalInvocationID.x;
    for (uint step = 1u; step < WAYS; step *= 2u) {
        exchange[lane] = vector_of(layers[0].nearest);
        exchange[WAYS + lane] = vector_of(layers[0].dense);
        exchange[2u * WAYS + lane] = vector_of(layers[0].moments);
        barrier();
        uint other = lane ^ step;
        merge_layers(layers[0], Layers(words_of(exchange[other]), words_of(exchange[WAYS + other]),
                                       words_of(exchange[2u * WAYS + other])));
        barrier();
    }
}

void share_sums() {
    uint lane = gl_LocalInvocationID.x;
    for (uint step = 1u; step < WAYS; step *= 2u) {
        exchange[lane] = min(vector_of(firsts[0]), KS_MOST_SUM - 1u);
        exchange[WAYS + lane] = min(vector_of(seconds[0]), KS_MOST_SUM - 1u);
        barrier();
        add_amounts(0u, Amounts(exchange[lane ^ step], exchange[WAYS + (lane ^ step)]));
        barrier();
    }
}

// The inverse of raster/splat.glsl.
uvec4 splatted_cell(uint cell, uint mode) {
    uvec4 sums = texelFetch(sum_cells, int(raster.packed != 0u ? 0u : cell));
    if (raster.packed != 0u) // the bound is the greatest float that fits
        sums = uvec4(ivec3(min(sums_of(texelFetch(packed_cells, int(cell)).xy), 2147483520.0)), 0);
    else if (mode != BLEND_OVER) // the fourth word flags the sums that are full
        sums = uvec4(sums.rgb | sums.aaa << uvec3(31u, 30u, 29u) & KS_MOST_SUM, 0u);
    return min(sums, KS_MOST_SUM);
}

Amounts splatted_sums(uint index, uint mode) {
    uint cell = index * raster.sum_cells + one_of(raster.mode_cells, mode);
    return Amounts(splatted_cell(cell, mode), HAS(KS_BLENDED | KS_LAYERED) && mode != BLEND_ADD
                                                  ? splatted_cell(cell + 1u, mode)
                                                  : uvec4(0u));
}

uint index_in_planes(uint i) {
    return plane_index(uvec2(pixel_of(i)), run.band_top);
}

// Draws the list of one blend mode.
void draw_list(ks_bin bin, uvec4 fronts, Square square, uint mode, bool surveying) {
    if (HAS(KS_BARE))
        return;
    uvec4 counts = bin.counts, starts = bin.first + uvec4(0u, counts.x, counts.x + counts.y,
                                                          counts.x + counts.y + counts.z);
    uint way = gl_LocalInvocationID.x % WAYS, start = one_of(starts, mode),
         end = start + one_of(counts, mode);
    uint middle = end > start ? one_of(fronts, mode) : end;
    draw_strips(start + way, middle, mode, surveying);
    if (HAS(KS_TANGLED))
        walk_runs(middle + way, end, square, mode, surveying);
}

void main() {
    const uint LANES = HAS(KS_CROWDED) ? KS_GROUP : KS_TILE * KS_TILE / PIXELS;
    uint count = 0u;
    [[unroll]] for (uint i = 0u; i < KS_TIERS; i++) count =
        i == run.tier ? totals.tiers[i].w : count;
    uint item = item_in_share(run.share, invocation_number() / LANES, count);
    if (item >= count)
        return;
    uint queued = queues[first_tile(run.tier) + shuffled(item, count)];
    uvec2 tile = uvec2(queued & 0xffffu, queued >> 16), origin = uvec2(raster.left, raster.top);
    uint first_pixel = HAS(KS_CROWDED) ? gl_WorkGroupID.z : invocation_number() % LANES * PIXELS;
    corner = ivec2(origin + tile * KS_TILE) + ivec2(place_of(first_pixel));
    own_patches = (1u << (PIXELS + KS_PATCH - 1u) / KS_PATCH) - 1u
                  << KS_MISSES_SHIFT + first_pixel / KS_PATCH;

    // Each band of the planes has a run of its own, and the first takes what is in none.
    bool splatted = HAS(KS_SPLATTED) && has_splats() && is_in_planes(uvec2(corner)),
         surveying = run.part == 0u;
    if (splatted ? corner.y < run.band_top || corner.y >= run.band_bottom
                 : surveying || run.band_top != raster.plane_top)
        return;
    uint level = bin_level(), way = gl_LocalInvocationID.x % WAYS;
    uint at = bin_index(tile >> level, level);
    ks_bin bin = load_bin(bin_cells, at * KS_BIN_CELLS);
    uvec4 fronts = HAS(KS_BARE) ? uvec4(0u) : texelFetch(bin_cells, int(cursors_of(at)));
    Square square = square_of(vec2(ivec2(tile >> level)), level);
    UNROLLED (i, PIXELS) {
        uvec2 solid =
            HAS(KS_OCCLUDED)
                ? texelFetch(occluder,
                             bin.counts != uvec4(0u) ? pixel_of(i) - ivec2(origin) : ivec2(0), 0)
                      .xy
                : uvec2(0u);
        solids[i] = Solid(solid.x, solid.y);
        layers[i] = NO_LAYERS;
    }

    if (HAS(KS_LAYERED)) {
        bool in_survey = splatted && raster.layered != 0u;
        if (in_survey && (way == 0u || !surveying))
            UNROLLED (i, PIXELS)
                layers[i] = Layers(words_of(surveyed[index_in_planes(i)].nearest),
                                   words_of(surveyed[index_in_planes(i)].dense),
                                   words_of(surveyed[index_in_planes(i)].moments));
        if (surveying || !in_survey) {
            draw_list(bin, fronts, square, BLEND_OVER, true);
            if (HAS(KS_CROWDED))
                share_layers();
        }
        if (surveying) {
            if (way == 0u)
                UNROLLED (i, PIXELS)
                    surveyed[index_in_planes(i)] =
                        ks_layers(vector_of(layers[i].nearest), vector_of(layers[i].dense),
                                  vector_of(layers[i].moments));
            return;
        }
        furthest_horizon = 0xffffff;
        UNROLLED (i, PIXELS)
            furthest_horizon = min(furthest_horizon, horizons[i] = horizon_of(layers[i]));
    }

    Resolved pixels[PIXELS];
    UNROLLED (i, PIXELS)
        pixels[i] = NOTHING;
    uvec4 listed = uvec4(notEqual(bin.counts, uvec4(0u)));
    uint modes =
        listed.x | listed.y << 1 | listed.z << 2 | listed.w << 3 | (splatted ? plane_modes() : 0u);
    modes = modes & (1u | (HAS(KS_BLENDED) ? 6u : 0u) | (HAS(KS_LAYERED) ? 8u : 0u));
    do {
        uint mode = drawn_mode(uint(findMSB(modes | 1u)));
        bool has_sums = splatted && way == 0u && any_of(plane_modes(), 1u << mode);
        UNROLLED (i, PIXELS) {
            Amounts sums =
                has_sums ? splatted_sums(index_in_planes(i), mode) : Amounts(uvec4(0u), uvec4(0u));
            firsts[i] = words_of(sums.first);
            seconds[i] = words_of(sums.second);
        }
        draw_list(bin, fronts, square, mode, false);
        if (HAS(KS_CROWDED))
            share_sums();
        UNROLLED (i, PIXELS)
            resolve(pixels[i], mode, Amounts(vector_of(firsts[i]), vector_of(seconds[i])),
                    layers[i]);
        modes &= (1u << mode) - 1u;
    } while (HAS(KS_BLENDED | KS_LAYERED) && modes != 0u);

    if (way == 0u) {
        UNROLLED (i, PIXELS)
            imageStore(picture, texel_of(pixel_of(i) - ivec2(origin), LIGHT, 0u),
                       texel_from(light_of(pixels[i])));
        if (HAS(KS_BLENDED | KS_LAYERED) && raster.veiled != 0u)
            UNROLLED (i, PIXELS)
                imageStore(picture,
                           texel_of(pixel_of(i) - ivec2(origin), PASSED, raster.columns * KS_TILE),
                           texel_from(passed_of(pixels[i])));
        count_up(KS_COUNT_PIXEL_ADDS, first_pixel == 0u ? KS_TILE * KS_TILE : 0u);
    }
}
