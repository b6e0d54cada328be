#version 450
// One invocation for each block of the picture. This gives its bins room for their lists, queues
// each busy tile for the cheapest tier that can draw it, and lists the block for the composite.
#include "common/bindings.glsl"

layout(local_size_x = KS_GROUP) in;
READS_FRAME;
READS_RASTER;
USES_WORK;
READS_TOTALS;
USES_QUEUES;
layout(binding = KS_BIND_BINS) uniform usamplerBuffer bin_cells;
layout(binding = KS_BIND_ENTRIES) writeonly buffer Bins {
    uvec4 cells[];
};
layout(binding = KS_BIND_BLOCKS) buffer Blocks {
    ks_block_list busy;
    uint blocks[];
};

#include "common/lists.glsl"
#include "raster/bins.glsl"
#include "raster/planes.glsl"

const uint SIDE = KS_BLOCK / KS_TILE;
const uint TIERS[KS_TIERS] = {KS_TIER_LIST};

uint tier_for(uint needs, uint segments) {
    // Textures take many turns of a loop, and lavapipe allows only so many.
    uint crowd = any_of(needs, KS_PAINTED)    ? raster.painted_crowd
                 : any_of(needs, KS_TEXTURED) ? KS_CROWD / 4u
                                              : KS_CROWD;
    bool crowded = segments > crowd && (raster.tiers >> KS_CROWDED_TIER & 7u) != 0u;
    needs |= crowded ? KS_CROWDED : 0u;
    uint tier = KS_BARE_TIER;
    [[unroll]] for (uint i = KS_BARE_TIER; i-- > 0u;) tier =
        (needs & ~(TIERS[i] ^ KS_FACING)) == 0u && any_of(raster.tiers, 1u << i) ? i : tier;
    return segments != 0u ? tier : KS_BARE_TIER;
}

uvec2 tile_of(uvec2 block, uint number) {
    return block * SIDE + uvec2(number % SIDE, number / SIDE);
}

uint entries_of(ks_bin bin) {
    return bin.counts.x + bin.counts.y + bin.counts.z + bin.counts.w;
}

// `tiles` has a bit for each that is the first of a bin with entries.
void give_room(uvec2 block, uint tiles, uint entries, uint level) {
    uint first = atomicAdd(work.entries, entries);
    do {
        uint at = bin_index(tile_of(block, uint(findLSB(tiles))) >> level, level);
        ks_bin bin = load_bin(bin_cells, at * KS_BIN_CELLS);
        uvec4 counts = bin.counts,
              ends = first + uvec4(counts.x, counts.x + counts.y, entries_of(bin) - counts.w,
                                   entries_of(bin));
        cells[at * KS_BIN_CELLS + 1u].x = first;
        cells[cursors_of(at)] = ends - counts;
        cells[cursors_of(at) + 1u] = ends;
        first = ends.w;
        tiles &= tiles - 1u;
    } while (tiles != 0u);
}

// Gives those of the tiles that will store what they let pass.
uint queue(uvec2 block, uint tiles, uint tier) {
    uint lanes = 0u, needs = needs_of_planes(), count = uint(bitCount(tiles)), left = tiles;
    [[unroll]] for (uint i = 0u; i < KS_TIERS; i++) {
        lanes = i == tier ? raster.lanes[i / 4u][i % 4u] : lanes;
        needs = i == tier && i != KS_BARE_TIER ? TIERS[i] : needs;
    }
    uint place = atomicAdd(work.tiers[tier].w, count);
    COVER(work.tiers[tier], place * lanes, count * lanes)
    if (any_of(needs, KS_CROWDED))
        atomicMax(work.tiers[tier].z, KS_TILE * KS_TILE);
    do {
        uvec2 tile = tile_of(block, uint(findLSB(left)));
        queues[first_tile(tier) + place++] = tile.y << 16 | tile.x;
        left &= left - 1u;
    } while (left != 0u);
    return any_of(needs, KS_BLENDED | KS_LAYERED) && raster.veiled != 0u ? tiles : 0u;
}

void main() {
    uint number = invocation_number(), columns = raster.columns / SIDE,
         count = columns * (raster.rows / SIDE);
    uvec2 block = uvec2(number % columns, number / columns);
    if (number >= count)
        return;
    // A bit for each tile: in one word for each bit of its tier, and in these.
    uint busy_tiles = 0u, owners = 0u, ones = 0u, twos = 0u, fours = 0u, eights = 0u, entries = 0u,
         level = bin_level();
    for (uint i = 0u; i < SIDE * SIDE; i++) {
        uvec2 tile = tile_of(block, i), corner = uvec2(raster.left, raster.top) + tile * KS_TILE;
        ks_bin bin = load_bin(bin_cells, bin_index(tile >> level, level) * KS_BIN_CELLS);
        bool splatted = has_splats() && is_in_planes(corner),
             owns = entries_of(bin) != 0u && tile >> level << level == tile;
        uint tier = tier_for(load_bin(bin_cells, bin_index(tile, 0u) * KS_BIN_CELLS).needs |
                                 (splatted ? needs_of_planes() : 0u),
                             entries_of(bin) + bin.lingering);
        busy_tiles |=
            uint((entries_of(bin) != 0u || splatted) && all(lessThan(vec2(corner), screen_size())))
            << i;
        owners |= uint(owns) << i;
        entries += owns ? entries_of(bin) : 0u;
        ones |= (tier & 1u) << i, twos |= (tier >> 1 & 1u) << i, fours |= (tier >> 2 & 1u) << i,
            eights |= tier >> 3 << i;
    }
    if (owners != 0u)
        give_room(block, owners, entries, level);

    uint left = busy_tiles, veiled = 0u;
    if (left != 0u) {
        do {
            uvec4 bits = uvec4(ones, twos, fours, eights) >> findLSB(left) & 1u;
            uvec4 same = uvec4(ones, twos, fours, eights) ^ bits - 1u;
            uint tiles = left & same.x & same.y & same.z & same.w;
            veiled |= queue(block, tiles, bits.x | bits.y << 1 | bits.z << 2 | bits.w << 3);
            left ^= tiles;
        } while (left != 0u);
        uint place = atomicAdd(busy.vertices, 6u) / 6u;
        blocks[count + place] = number;
        COVER(work.blocks, place * KS_GROUP, KS_GROUP)
        atomicMax(busy.instances, 1u);
    }
    blocks[number] = busy_tiles | veiled << 16;
}
