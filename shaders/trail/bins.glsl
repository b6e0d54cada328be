// The lists that take large pieces to the tiles of the screen that they touch.
#ifndef BINS_GLSL
#define BINS_GLSL

#include "trail/batch.glsl"

#include "common/walk.glsl"

layout(binding = KS_BIND_BINS) buffer Bins {
    ks_bins bins;
    uint bin_words[];
};

const float TILE = float(KS_TILE);
const uint TILES_IN_GROUP = KS_GROUP / KS_TILE;

uvec2 tile_grid = (uvec2(screen_size()) + KS_TILE - 1u) / KS_TILE;

// After a count for each tile come: the pieces, binned ones from the front and loose ones from the
// back; the chunks, two words each; and the pieces of each tile in turn.
uint sorted_pieces = tile_grid.x * tile_grid.y;
uint first_chunk = sorted_pieces + batch.max_pieces;
uint first_entry = first_chunk + 2u * (sorted_pieces + batch.max_entries / KS_CHUNK);

uint tile_index(vec2 tile) {
    uvec2 at = uvec2(whole_pixel(tile));
    return at.y * tile_grid.x + at.x;
}

// Over the tiles that hold a pixel of a box, and a few more near its corners.
Walk walk_tiles(Box box, uint lane, uint lanes) {
    vec2 reach = box_reach(box), size = screen_size() - 1.0;
    vec2 low = max(ceil(box.center - 0.5 - reach), 0.0),
         high = min(floor(box.center - 0.5 + reach), size);
    box.reach += 0.5 * (TILE - 1.0) * (abs(box.axis.x) + abs(box.axis.y));
    return walk_begin(Box(box.center / TILE, box.axis, box.reach / TILE),
                      floor(vec4(low, high) / TILE), lane, lanes);
}

#endif
