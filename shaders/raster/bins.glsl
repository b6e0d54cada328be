// The grid of bins, and which of them a segment concerns. Needs READS_RASTER and READS_TOTALS.
//
// A *run* is a stretch of a tangle that a tile walks from one segment to the next. Only its first
// segment is listed.
#ifndef BINS_GLSL
#define BINS_GLSL

#include "common/walk.glsl"
#include "raster/segment.glsl"

const float LARGE_TILES = 128.0; // a segment that touches more is binned by whole workgroups
const float CORNER_REACH = 6.5;  // girths from a corner that its arms overlap, short of a fold

// Flattening adds this to a queued segment's number if it is tangled, and marking takes it off.
const uint TANGLED_IN_QUEUE = 1u << 31;

// That of the run of flattening which stands.
uint tally_number() {
    return uint(totals.firsts + totals.tallies[0].extras > raster.segment_room);
}

ks_tally tally() {
    return tally_number() != 0u ? totals.tallies[1] : totals.tallies[0];
}

uint segment_count() {
    return totals.firsts + tally().extras;
}

uint queued_count() {
    return tally().queued + totals.join.w;
}

bool has_splats() {
    return (raster.points | totals.splats) != 0u;
}

// Where a tier's tiles are in the queues. Only those that are dispatched have room.
uint first_tile(uint tier) {
    uint before = uint(bitCount(raster.tiers & (1u << tier) - 1u));
    return raster.segment_room + raster.large_room + before * raster.columns * raster.rows;
}

// The sum is kept in two words, since it may not fit in one.
#define NOTE_TOUCHED(number, tiles)                                 \
    if ((tiles) != 0u)                                              \
        atomicAdd(work.tallies[number].touched_low, (tiles)&1023u); \
    if ((tiles) > 1023u)                                            \
        atomicAdd(work.tallies[number].touched_high, (tiles) >> 10);

// Bins are 2 to this power tiles wide: the least whose lists are sure to fit. A convex shape that
// touches m tiles touches no more than m / n^2 + 2 (m + 1) / n + 4 bins that are n tiles wide.
uint bin_level() {
    float touched = float(tally().touched_high) * 1024.0 + float(tally().touched_low);
    float count = float(segment_count()), room = float(raster.entry_room);
    float spare = room - 4.0 * count, sides = touched + count;
    float width = 1.001 * (sides + sqrt(sides * sides + spare * touched)) / spare;
    return touched <= room ? 0u : uint(clamp((floatBitsToInt(width) >> 23) - 126, 1, 11));
}

// A view with no room for segments has one bin, which is empty.
uint bin_index(uvec2 bin, uint level) {
    return raster.segment_room != 0u ? bin.y * ((raster.columns - 1u >> level) + 1u) + bin.x : 0u;
}

// The cell of its fronts. Its backs follow.
uint cursors_of(uint bin) {
    return raster.columns * raster.rows * KS_BIN_CELLS + bin * KS_CURSOR_CELLS;
}

// Of a pixel in its tile, by its number. Those of a patch are consecutive, down its columns.
vec2 place_of(uint number) {
    return vec2(ivec2(number >> 2 & 1u | number >> 4 << 1, number & 3u | number >> 1 & 4u));
}

// The square that holds the centres of a bin's pixels.
struct Square {
    float x, y, reach;
};

Square square_of(vec2 bin, uint level) {
    float side = float(int(KS_TILE << level));
    vec2 center = vec2(raster.left, raster.top) + (bin + 0.5) * side;
    return Square(center.x, center.y, 0.5 * side - 0.5);
}

// How far a square is inside each side of the region in which a run goes on past a segment: behind
// and to the right, then ahead and to the left. Binning and the tiles must agree to the last bit.
vec4 room_in_run(ks_segment segment, ks_joint joint, Square square) {
    precise float x = square.x - segment.x1, y = square.y - segment.y1;
    precise vec2 place =
        vec2(x * joint.axis_x + y * joint.axis_y, y * joint.axis_x - x * joint.axis_y);
    precise float slack = square.reach * (abs(joint.axis_x) + abs(joint.axis_y));
    precise float girth = max(segment.radius0, segment.radius1) + 0.5;
    precise vec4 limits = vec4(unpackHalf2x16(joint.along), unpackHalf2x16(joint.across)) * girth +
                          vec2(-slack, slack).xyxy;
    precise vec4 room = vec4(place - limits.xz, limits.yw - place);
    return room;
}

bool runs_on(ks_segment segment, ks_joint joint, Square square) {
    vec4 room = room_in_run(segment, joint, square);
    return joint.leaving > 0.0 && min(min(room.x, room.y), min(room.z, room.w)) >= 0.0;
}

// That of a tangled segment also holds all the tiles in which its run goes on.
Box queued_box(ks_segment segment, ks_link link, ks_joint joint) {
    vec2 axis = vec2(joint.axis_x, joint.axis_y);
    float girth = girth_of(segment), size = dot(end_of(segment) - start_of(segment), axis);
    vec2 overhangs = unpackHalf2x16(joint.overhangs) * (1.002 * girth);
    vec4 limits = vec4(unpackHalf2x16(joint.along), unpackHalf2x16(joint.across)) * girth;
    vec2 low = vec2(min(-size - overhangs.x, limits.x), limits.z),
         high = vec2(max(overhangs.y, limits.y), limits.w);
    Box box = Box(end_of(segment) + mat2(axis, perpendicular(axis)) * (0.5 * (low + high)), axis,
                  0.5 * (high - low) + 0.01 + 1e-6 * (high.x - low.x));
    return any_of(link.flags, KS_TANGLED) ? box
                                          : box_of(segment, link.flags, unpackHalf2x16(link.tilts));
}

// Over the bins that have a pixel's centre in a box. If it is `tight`, those that are off its
// corners may be left out.
Walk walk_bins(Box box, uint level, bool tight, uint lane, uint lanes) {
    float scale = uintBitsToFloat(124u - level << 23), margin = 0.5 - 0.5 * scale;
    vec2 center = (box.center - vec2(raster.left, raster.top)) * scale;
    vec2 reach = tight ? box_reach(box) * scale + margin : vec2(1e9);
    vec4 limits = vec4(max(ceil(center - 0.5 - reach), 0.0),
                       min(floor(center - 0.5 + reach),
                           vec2(ivec2(uvec2(raster.columns, raster.rows) - 1u >> level))));
    return walk_begin(
        Box(center, box.axis, box.reach * scale + margin * (abs(box.axis.x) + abs(box.axis.y))),
        limits, lane, lanes);
}

// No fewer than a box has.
float tiles_touched(Box box) {
    return max(walk_bound(walk_bins(box, 0u, false, 0u, 1u)), 0.0);
}

#endif
