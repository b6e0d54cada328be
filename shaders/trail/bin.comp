#version 450
// One invocation for each piece. The first run counts the pieces in each tile, and the second,
// after allot.comp, lists them. A piece that is vast, or that finds the list full, is left loose.
// Which ones are depends on the order of work, but tile.comp gives the same sums either way.
#include "trail/bins.glsl"
#include "trail/pieces.glsl"
#include "trail/work.glsl"

#include "common/tally.glsl"

layout(local_size_x = KS_GROUP) in;
layout(push_constant) uniform Push {
    uint listing;
};

const float MOST_TILES = 512.0;   // of a binned piece
const float LOOSE_TILES = 1024.0; // of a loose one, for each invocation

void leave_loose(uint piece, float tiles) {
    uint index = atomicAdd(bins.loose.w, 1u);
    bin_words[first_chunk - 1u - index] = piece;
    DISPATCH_ROWS(bins.loose, index);
    atomicMax(bins.loose.z, uint(tiles / (LOOSE_TILES * float(TILES_IN_GROUP))) + 1u);
}

bool reserve_entries(uint piece, Walk walk) {
    float tiles = walk_bound(walk);
    // Far more may be asked for than fits, but too little to wrap: 512 for each of 2^19 pieces.
    if (tiles > MOST_TILES ||
        atomicAdd(bins.reserved, uint(tiles)) + uint(tiles) > batch.max_entries) {
        leave_loose(piece, tiles);
        return false;
    }
    APPEND(bins.list, 1u, place);
    bin_words[sorted_pieces + place] = piece;
    if (place == 0u) {
        uint groups = (sorted_pieces + KS_GROUP - 1u) / KS_GROUP;
        bins.allot = uvec4(KS_GROUP_ROW, (groups + KS_GROUP_ROW - 1u) / KS_GROUP_ROW, 1u, 0u);
        bins.list.yz = uvec2(1u);
        bins.chunks.z = 1u;
    }
    return true;
}

void main() {
    uint count = listing != 0u ? bins.list.w : work.draw.x / 6u, job = gl_GlobalInvocationID.x;
    if (job >= count)
        return;
    uint piece = listing != 0u ? bin_words[sorted_pieces + job] : shuffled(job, count);
    Walk walk = walk_tiles(piece_box(load_piece(piece)), 0u, 1u);
    if (!walk_goes_on(walk) || (listing == 0u && !reserve_entries(piece, walk)))
        return;
    do {
        if (walk_is_inside(walk, 0.0)) {
            uint place = atomicAdd(bin_words[tile_index(walk_place(walk, 0.0))], 1u);
            if (listing != 0u)
                bin_words[first_entry + place] = piece;
        }
        walk_step(walk, 1.0);
    } while (walk_goes_on(walk));
}
