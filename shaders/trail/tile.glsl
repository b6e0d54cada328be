// Draws tiles. An invocation sums segments over a block of a tile's pixels in registers, and only
// then adds to the planes: once for each pixel, however many segments cover it.
#ifndef TILE_GLSL
#define TILE_GLSL

#include "accumulate/sums.glsl"
#include "trail/bins.glsl"
#include "trail/shade.glsl"

const uint BLOCK_PIXELS = BLOCK_COLUMNS * KS_TILE;

// Sums are scalars because they leave a loop: see "Writing shaders for lavapipe" in the
// architecture.
struct Sum {
    uint r, g, b, a;
};

const Sum NO_SUM = Sum(0u, 0u, 0u, 0u);

uvec4 words_of(Sum sum) {
    return uvec4(sum.r, sum.g, sum.b, sum.a);
}

Sum sum_of(uvec4 words) {
    return Sum(WORDS(words));
}

struct Block {
    Spot spots[BLOCK_PIXELS];
    Sum first[BLOCK_PIXELS], second[BLOCK_PIXELS];
};

// The first pixel of this invocation's block.
vec2 block_corner(vec2 tile) {
    return tile * TILE + vec2(gl_LocalInvocationID.x % TILE_LANES * BLOCK_COLUMNS, 0.0);
}

vec2 block_pixel(vec2 corner, uint i) {
    return corner + vec2(i / KS_TILE, i % KS_TILE);
}

// The pixel may be past the edge of the screen.
Spot spot_in_block(vec2 pixel) {
    Spot spot = spot_at(min(pixel, screen_size() - 1.0));
    spot.pixel = pixel;
    return spot;
}

Block begin_block(vec2 tile) {
    Block block;
    UNROLLED (i, BLOCK_PIXELS) {
        block.spots[i] = spot_in_block(block_pixel(block_corner(tile), i));
        block.first[i] = block.second[i] = NO_SUM;
    }
    return block;
}

void add_to_pixel(inout Sum first, inout Sum second, Amounts light) {
    uvec4 a = words_of(first), b = words_of(second);
    if (SURVEY) {
        gather_key(a, b, light.first.x);
    } else {
        a += light.first;
        b += light.second;
    }
    first = sum_of(a);
    second = sum_of(b);
}

void add_to_block(inout Block block, Segment segment) {
    UNROLLED (i, BLOCK_PIXELS)
        add_to_pixel(block.first[i], block.second[i], segment_light(segment, block.spots[i], 1.0));
}

Spill add_to_band(Spot spot, Sum first, Sum second) {
    vec2 at = spot.pixel;
    bool inside =
        at.x < frame.width && at.y >= float(run.band_top) && at.y < float(run.band_bottom);
    uint most = !inside ? 0u : OVER ? ~0u : KS_FULL;
    return deposit(at, Amounts(min(words_of(first), most), min(words_of(second), most)), false);
}

void add_alone(Spot spot, Amounts light) {
    carry_over(add_to_band(spot, sum_of(light.first), sum_of(light.second)), NO_SPILL, NO_SPILL);
}

// Takes off what add_to_band has added, and gives the bits of the rest.
uint take_added(inout Sum first, inout Sum second) {
    uvec4 a = words_of(first), b = words_of(second);
    if (OVER) {
        b = SURVEY || is_zero(a) ? uvec4(0u) : b;
        a = SURVEY ? uvec4(a.yzw, 0u) : uvec4(0u);
    } else {
        a -= min(a, KS_FULL);
        b -= min(b, KS_FULL);
    }
    first = sum_of(a);
    second = sum_of(b);
    a |= b;
    return a.x | a.y | a.z | a.w;
}

// One add holds one key, one cell, or no more than KS_FULL, which ends only a single plane.
void finish_block(Block block) {
    uint rest;
    do {
        Spill spills[BLOCK_PIXELS];
        rest = 0u;
        UNROLLED (i, BLOCK_PIXELS) {
            spills[i] = add_to_band(block.spots[i], block.first[i], block.second[i]);
            rest |= take_added(block.first[i], block.second[i]);
        }
        [[unroll]] for (uint i = 0u; i < BLOCK_PIXELS - 1u; i += 3u)
            carry_over(spills[i], spills[i + 1u], spills[i + 2u]);
        carry_over(spills[BLOCK_PIXELS - 1u], NO_SPILL, NO_SPILL);
    } while ((TWO_PLANES || OVER) && rest != 0u);
}

// The tiles of a box that fall to this invocation, when each so many workgroups along z share them.
Walk walk_tiles_together(Box box, uint slices) {
    return walk_tiles(
        box, gl_WorkGroupID.z % slices * TILES_IN_GROUP + gl_LocalInvocationID.x / TILE_LANES,
        slices * TILES_IN_GROUP);
}

#endif
