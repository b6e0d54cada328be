#version 450
// One invocation for each tile: turns its count of pieces into the place of their list, and cuts
// that list into chunks, so that no invocation of tile.comp runs for long.
#include "trail/bins.glsl"

#include "common/tally.glsl"

layout(local_size_x = KS_GROUP) in;

void main() {
    uint tile = group_item() * KS_GROUP + gl_LocalInvocationID.x;
    uint count = tile < sorted_pieces ? bin_words[tile] : 0u;
    if (count == 0u)
        return;
    uint place = atomicAdd(bins.allotted, count), end = place + count;
    uint chunk = atomicAdd(bins.chunks.w, (count + KS_CHUNK - 1u) / KS_CHUNK);
    bin_words[tile] = place;
    do {
        bin_words[first_chunk + 2u * chunk] = tile;
        bin_words[first_chunk + 2u * chunk + 1u] = place << 8 | min(end - place, KS_CHUNK);
        if (chunk % TILES_IN_GROUP == 0u) {
            DISPATCH_ROWS(bins.chunks, chunk / TILES_IN_GROUP);
        }
        chunk++;
        place += KS_CHUNK;
    } while (place < end);
}
