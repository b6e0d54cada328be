#version 450
// The compute rasteriser for stored segments. The first run draws a chunk of each tile's list. The
// second draws the loose segments, which are in no list, with whole workgroups.
#include "common/bindings.glsl"

layout(local_size_x = KS_GROUP) in;
READS_FRAME;
READS_PASS(ks_trail_pass);
READS_PUSH(ks_step, run);
READS_SEGMENTS;
READS_TEXTURE;
READS_OCCLUDER;
READS_LAYERS;
USES_BINS;
WRITES_SUMS;
WRITES_COUNTERS;
layout(binding = KS_BIND_BIN_TEXELS) uniform usamplerBuffer bin_cells;

#include "trail/stored.glsl"
#include "trail/tile.glsl"

// The same as bin_words, but a fetch is far quicker on a CPU driver.
uint bin_word(uint index) {
    uvec4 cell = texelFetch(bin_cells, int(KS_BINS_CELLS + index / 4u));
    uvec2 pair = (index & 2u) != 0u ? cell.zw : cell.xy;
    return (index & 1u) != 0u ? pair.y : pair.x;
}

// Draws the segments that are named by `count` words from `first`.
void draw_tile(vec2 tile, uint first, uint count) {
    Block block = begin_block(tile);
    uint end = first + count, index = bin_word(first);
    do {
        Segment segment = load_segment(index);
        index = bin_word(min(first + 1u, end - 1u)); // a step ahead, to hide its latency
        add_to_block(block, segment);
    } while (++first < end);
    finish_block(block);
}

void main() {
    bool loose = run.part != 0u;
    uint item = loose ? group_number() : invocation_number() / TILE_LANES;
    if (item >= (loose ? bins.loose.w : bins.chunks.w))
        return;

    uint first = first_chunk - 1u - item, count = 1u;
    Walk walk;
    if (loose) {
        walk = walk_tiles_together(load_segment(bin_word(first)).box, gl_NumWorkGroups.z);
    } else {
        uint tile = bin_word(first_chunk + 2u * item),
             range = bin_word(first_chunk + 2u * item + 1u);
        walk = walk_one(vec2(tile % tile_grid.x, tile / tile_grid.x));
        first = first_entry + (range >> 8);
        count = range & 0xffu;
    }
    if (walk_goes_on(walk))
        do {
            if (walk_is_inside(walk, 0.0))
                draw_tile(walk_place(walk, 0.0), first, count);
            walk_step(walk, 1.0);
        } while (walk_goes_on(walk));
    finish_sums();
}
