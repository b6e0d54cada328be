#version 450
// One invocation for each tile: turns its count of segments into the place of their list, and cuts
// that list into chunks, so that no invocation of tile.comp runs for long.
#include "common/bindings.glsl"

layout(local_size_x = KS_GROUP) in;
READS_FRAME;
READS_PASS(ks_trail_pass);
USES_BINS;

#include "common/lists.glsl"
#include "trail/bins.glsl"

void main() {
    uint tile = invocation_number();
    uint count = tile < tile_count ? bin_words[tile] : 0u;
    if (count == 0u)
        return;
    uint place = atomicAdd(bins.allotted, count), end = place + count;
    uint chunk = atomicAdd(bins.chunks.w, (count + KS_CHUNK - 1u) / KS_CHUNK);
    bin_words[tile] = place;
    do {
        bin_words[first_chunk + 2u * chunk] = tile;
        bin_words[first_chunk + 2u * chunk + 1u] = place << 8 | min(end - place, KS_CHUNK);
        COVER_INVOCATION(bins.chunks, chunk * TILE_LANES, 1u)
        chunk++;
        place += KS_CHUNK;
    } while (place < end);
}
