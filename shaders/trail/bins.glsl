// Tiles of the screen, and the lists that take stored segments to those that they touch.
// Needs the ks_trail_pass.
#ifndef BINS_GLSL
#define BINS_GLSL

#include "common/walk.glsl"

const float TILE = float(KS_TILE);
const uint BLOCK_COLUMNS = 2u; // of a tile, that one invocation draws
const uint TILE_LANES = KS_TILE / BLOCK_COLUMNS, TILES_IN_GROUP = KS_GROUP / TILE_LANES;

uvec2 tile_grid = (uvec2(screen_size()) + KS_TILE - 1u) / KS_TILE;

// In bin_words, after a count for each tile, come: the segments, binned ones from the front and
// loose ones from the back; the chunks, two words each; and the segments of each tile in turn.
uint tile_count = tile_grid.x * tile_grid.y;
uint first_chunk = tile_count + pass.segment_room;
uint first_entry = first_chunk + 2u * (tile_count + pass.entry_room / KS_CHUNK);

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
