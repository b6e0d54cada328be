#version 450
// The compute rasteriser for large pieces. An invocation takes one column of a tile, sums a chunk
// of the tile's pieces in registers, and only then adds to the planes: once for each pixel,
// however many pieces cover it. It runs again for the loose pieces, a workgroup to each.
#include "common/packed.glsl"

#include "trail/bins.glsl"
#include "trail/pieces.glsl"

#include "common/sums.glsl"

layout(local_size_x = KS_GROUP) in;

#define EACH_ROW(step) step(0) step(1) step(2) step(3) step(4) step(5) step(6) step(7)

Spill add_to_band(Spot spot, Amounts sum) {
    vec2 at = spot.pixel;
    uint most =
        at.x < frame.width && at.y >= float(band_top) && at.y < float(band_bottom) ? KS_FULL : 0u;
    return deposit(at, Amounts(min(sum.first, most), min(sum.second, most)));
}

// Draws the pieces that are named by `count` words from `first`.
void draw_tile(vec2 tile, uint first, uint count) {
    vec2 top = tile * TILE + vec2(gl_LocalInvocationID.x % KS_TILE, 0.0);
    Spot spots[KS_TILE];
    Amounts sums[KS_TILE];
#define BEGIN(row)                                                        \
    spots[row] = spot_at(min(top + vec2(0.0, row), screen_size() - 1.0)); \
    spots[row].pixel = top + vec2(0.0, row);                              \
    sums[row] = Amounts(uvec3(0u), uvec3(0u));
    EACH_ROW(BEGIN)

    uint end = first + count;
    do {
        Brush brush = brush_of(load_piece(bin_words[first]));
        Amounts light;
#define ADD(row)                                 \
    light = piece_light(brush, spots[row], 1.0); \
    sums[row] = Amounts(sums[row].first + light.first, sums[row].second + light.second);
        EACH_ROW(ADD)
    } while (++first < end);

#define FINISH(row) add_to_band(spots[row], sums[row])
    settle(FINISH(0), FINISH(1), FINISH(2));
    settle(FINISH(3), FINISH(4), FINISH(5));
    settle(FINISH(6), FINISH(7), NO_SPILL);
}

void main() {
    bool loose = list != 0u;
    uint slot = gl_LocalInvocationID.x / KS_TILE;
    uint item = loose ? group_item() : group_item() * TILES_IN_GROUP + slot;
    if (item >= (loose ? bins.loose.w : bins.chunks.w))
        return;

    uint first = first_chunk - 1u - item, count = 1u;
    Walk walk;
    if (loose) {
        walk = walk_tiles(piece_box(load_piece(bin_words[first])),
                          gl_WorkGroupID.z * TILES_IN_GROUP + slot,
                          gl_NumWorkGroups.z * TILES_IN_GROUP);
    } else {
        uint tile = bin_words[first_chunk + 2u * item],
             range = bin_words[first_chunk + 2u * item + 1u];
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
