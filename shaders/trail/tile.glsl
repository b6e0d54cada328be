// Draws tiles. An invocation sums segments over a block of a tile's pixels in registers, and only
// then adds to the planes: once for each pixel, however many segments cover it.
#ifndef TILE_GLSL
#define TILE_GLSL

#include "accumulate/sums.glsl"
#include "trail/bins.glsl"
#include "trail/shade.glsl"

const uint BLOCK_PIXELS = BLOCK_COLUMNS * KS_TILE;

struct Block {
    Spot spots[BLOCK_PIXELS];
    Amounts sums[BLOCK_PIXELS];
};

Block begin_block(vec2 tile) {
    vec2 corner = tile * TILE + vec2(gl_LocalInvocationID.x % TILE_LANES * BLOCK_COLUMNS, 0.0);
    Block block;
    [[unroll]] for (uint i = 0u; i < BLOCK_PIXELS; i++) {
        vec2 pixel = corner + vec2(i / KS_TILE, i % KS_TILE);
        block.spots[i] = spot_at(min(pixel, screen_size() - 1.0));
        block.spots[i].pixel = pixel;
        block.sums[i] = Amounts(uvec3(0u), uvec3(0u));
    }
    return block;
}

void add_to_block(inout Block block, Segment segment) {
    [[unroll]] for (uint i = 0u; i < BLOCK_PIXELS; i++) {
        Amounts light = segment_light(segment, block.spots[i], 1.0);
        block.sums[i].first += light.first;
        block.sums[i].second += light.second;
    }
}

Spill add_to_band(Spot spot, Amounts sum) {
    vec2 at = spot.pixel;
    bool inside =
        at.x < frame.width && at.y >= float(run.band_top) && at.y < float(run.band_bottom);
    uint most = inside ? KS_FULL : 0u;
    return deposit(at, Amounts(min(sum.first, most), min(sum.second, most)));
}

void finish_block(Block block) {
#define SPILL(i)                                                                        \
    (i < BLOCK_PIXELS                                                                   \
         ? add_to_band(block.spots[(i) % BLOCK_PIXELS], block.sums[(i) % BLOCK_PIXELS]) \
         : NO_SPILL)
    [[unroll]] for (uint i = 0u; i < BLOCK_PIXELS; i += 3u)
        carry_over(SPILL(i), SPILL(i + 1u), SPILL(i + 2u));
#undef SPILL
}

// The tiles of a box that fall to this invocation, when all workgroups along z share them.
Walk walk_tiles_together(Box box) {
    return walk_tiles(box, gl_WorkGroupID.z * TILES_IN_GROUP + gl_LocalInvocationID.x / TILE_LANES,
                      gl_NumWorkGroups.z * TILES_IN_GROUP);
}

#endif
