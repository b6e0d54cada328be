#version 450
// One invocation for each stored segment. The first run counts the segments in each tile, and the
// second, after allot.comp, lists them. A segment that is vast, or that finds the lists full, is
// left loose. Which ones are depends on the order of work, but tile.comp gives the same sums either
// way.
#include "common/bindings.glsl"

layout(local_size_x = KS_GROUP) in;
READS_FRAME;
READS_PASS(ks_trail_pass);
READS_SEGMENTS;
USES_BINS;
WRITES_COUNTERS;

#include "common/counters.glsl"
#include "trail/bins.glsl"
#include "trail/stored.glsl"

const float MOST_TILES = 512.0;  // of a binned segment
const float LOOSE_TILES = 512.0; // of a loose one, for each invocation

void leave_loose(uint segment, float tiles) {
    uint index = atomicAdd(bins.loose.w, 1u);
    bin_words[first_chunk - 1u - index] = segment;
    COVER_INVOCATION(bins.loose, index * KS_GROUP,
                     uint(tiles / (LOOSE_TILES * float(TILES_IN_GROUP))) + 1u)
}

bool reserve_entries(uint segment, Walk walk) {
    // Far more may be asked for than fits, but too little to wrap: 512 for each of 2^21 segments.
    float tiles = walk_bound(walk);
    uint own = tiles <= MOST_TILES ? whole_number(tiles) : 0u;
    uint reserved = atomicAdd(bins.reserved, own) + own;
    want_segment_room(reserved / KS_SEGMENT_TILES);
    if (tiles > MOST_TILES || reserved > pass.entry_room) {
        leave_loose(segment, tiles);
        return false;
    }
    uint place = atomicAdd(bins.list.w, 1u);
    bin_words[tile_count + place] = segment;
    COVER_INVOCATION(bins.list, place, 1u)
    if (place == 0u)
        bins.allot =
            uvec4(KS_GROUP_ROW, (tile_count - 1u) / (KS_GROUP * KS_GROUP_ROW) + 1u, 1u, 0u);
    return true;
}

void main() {
    const bool listing = VARIANT != 0u;
    uint count = listing ? bins.list.w : bins.draw.x / 6u, number = invocation_number();
    if (number >= count)
        return;
    uint segment = listing ? bin_words[tile_count + number] : shuffled(number, count);
    Walk walk = walk_tiles(load_segment(segment).box, 0u, 1u);
    if (!walk_goes_on(walk) || (!listing && !reserve_entries(segment, walk)))
        return;
    do {
        if (walk_is_inside(walk, 0.0)) {
            uint place = atomicAdd(bin_words[tile_index(walk_place(walk, 0.0))], 1u);
            if (listing)
                bin_words[first_entry + place] = segment;
        }
        walk_step(walk, 1.0);
    } while (walk_goes_on(walk));
}
