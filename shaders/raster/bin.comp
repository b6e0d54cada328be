#version 450
// Lists each segment in the bins that it touches, and each run in those that it starts in. A first
// run of this shader counts them. There is an invocation for each segment, which leaves out those
// that are QUEUED. That variant has one for each of those, and then whole workgroups for the large
// ones.
#include "common/bindings.glsl"

layout(local_size_x = KS_GROUP) in;
READS_FRAME;
READS_RASTER;
READS_SEGMENTS;
READS_LINKS;
READS_JOINTS;
READS_DETAILS;
READS_TOTALS;
USES_QUEUES;
WRITES_COUNTERS;
layout(binding = KS_BIND_BINS) buffer Bins {
    ks_bin bins[];
};
layout(binding = KS_BIND_BINS) buffer Cursors {
    uint cursors[];
};
layout(binding = KS_BIND_ENTRIES) writeonly buffer Entries {
    uint entries[];
};

#include "common/counters.glsl"
#include "common/defocus.glsl"
#include "raster/bins.glsl"

const bool QUEUED = HAS(KS_BIN_QUEUED), LISTING = HAS(KS_BIN_LISTING),
           DETAILED = HAS(KS_BIN_DETAILED);
const uint SAMPLED = 16u; // one in so many of the segments that linger in a bin is counted

// What lies within z of a place, along xy.
struct Slab {
    vec2 middle;
    vec3 way;
};

// A slanting quad fills little of its box. It lies in a slab along its ribs.
Slab slab_of_quad(ks_segment segment, ks_detail detail) {
    vec2 rib0 = vec2(detail.x0, detail.y0), rib1 = vec2(detail.x1, detail.y1);
    vec2 normal = perpendicular(unit_or(rib0 + rib1, vec2(1.0, 0.0)));
    return Slab(0.5 * (start_of(segment) + end_of(segment)),
                vec3(normal, 0.5 * abs(dot(end_of(segment) - start_of(segment), normal)) +
                                 max(abs(dot(rib0, normal)), abs(dot(rib1, normal))) +
                                 quad_halo(segment.distance0, segment.distance1) + 0.75));
}

// Whether it misses an upright rectangle, whose middle is a step from a square's.
bool misses(Slab slab, Square square, vec2 step, vec2 reach) {
    return abs(dot(vec2(square.x, square.y) - slab.middle, slab.way.xy) + dot(step, slab.way.xy)) >
           slab.way.z + 0.01 + dot(reach, abs(slab.way.xy));
}

uint patches_missed(Slab along, Slab across, Square tile) {
    const vec2 REACH = vec2(0.5, 1.5);
    uint missed = 0u;
    [[unroll]] for (uint i = 0u; i < KS_TILE * KS_TILE / KS_PATCH; i++) {
        vec2 step = place_of(i * KS_PATCH) + REACH - 0.5 * float(KS_TILE - 1u);
        missed |=
            misses(along, tile, step, REACH) || misses(across, tile, step, REACH) ? 1u << i : 0u;
    }
    return missed;
}

// How many more squares down a walk's column a run is sure to go on in, from one that it does.
float squares_in_run(ks_segment segment, ks_joint joint, Square square, bool steep) {
    vec2 axis = vec2(joint.axis_x, joint.axis_y) * (2.0 * square.reach + 1.0),
         rate = steep ? vec2(axis.x, -axis.y) : axis.yx;
    vec4 room = room_in_run(segment, joint, square);
    vec2 ahead = mix(room.zw, room.xy, lessThan(rate, vec2(0.0))) - 1e-5 * (room.xy + room.zw);
    vec2 squares = (ahead - 0.01) / max(abs(rate), 1e-6);
    return max(floor(min(squares.x, squares.y)), 0.0);
}

uint needs_of(uint flags) {
    bool facing =
        DETAILED && any_of(raster.tiers, 1u << KS_FLAT_TIER) && !any_of(flags, KS_ORIENTED);
    return flags & KS_NEEDS | (facing ? KS_FACING : 0u);
}

void bin_segment(uint index, uint lane, uint lanes) {
    ks_segment segment = load_segment(segment_cells, index * KS_SEGMENT_CELLS);
    ks_link link = load_link(link_cells, index);
    ks_joint joint = load_joint(joint_cells, index * KS_JOINT_CELLS);
    uint previous = min(link.previous, segment_count() - 1u);
    ks_segment earlier = load_segment(segment_cells, previous * KS_SEGMENT_CELLS);
    ks_link earlier_link = load_link(link_cells, previous);
    ks_joint earlier_joint = load_joint(joint_cells, previous * KS_JOINT_CELLS);
    bool tangled = QUEUED && any_of(link.flags, KS_TANGLED);
    bool follows = tangled && earlier_link.next == index && any_of(earlier_link.flags, KS_TANGLED);
    uint mode = blend_of(link.flags), needs = needs_of(link.flags);
    bool sampled =
        hash(floatBitsToUint(segment.x0) + 31u * floatBitsToUint(segment.y1)) % SAMPLED == 0u;

    Box box = QUEUED ? queued_box(segment, link, joint)
                     : box_of(segment, link.flags, unpackHalf2x16(link.tilts));
    bool quad = DETAILED && !tangled && any_of(link.flags, KS_ORIENTED);
    Slab along =
             slab_of_quad(segment, load_detail(detail_cells, quad ? index * KS_DETAIL_CELLS : 0u)),
         across = Slab(box.center, vec3(perpendicular(box.axis), box.reach.y));
    along = quad ? along : Slab(box.center, vec3(box.axis, box.reach.x));
    if (QUEUED != any_of(link.flags, KS_QUEUED))
        return;

    // Needs are noted tile by tile, so that the size of the bins cannot change a tile's tier.
    uint level = bin_level();
    bool listed = true;
    do {
        Walk walk = walk_bins(box, level, !tangled, lane, lanes);
        if (walk_goes_on(walk))
            do {
                vec2 bin = walk_place(walk, 0.0);
                uint at = bin_index(uvec2(whole_pixel(bin)), level);
                Square square = square_of(bin, level);
                bool inside = walk_is_inside(walk, 0.0) &&
                              !(quad && misses(along, square, vec2(0.0), vec2(square.reach)));
                bool starts = inside && !(follows && runs_on(earlier, earlier_joint, square));
                if (!LISTING) {
                    if (starts && listed)
                        atomicAdd(bins[at].counts[mode], 1u);
                    if (needs != 0u && level == 0u &&
                        (starts || inside && needs != needs_of(earlier_link.flags)))
                        atomicOr(bins[at].needs, needs);
                    if (QUEUED && inside && !starts && sampled && listed)
                        atomicAdd(bins[at].lingering, SAMPLED);
                } else if (starts) {
                    uint place = atomicAdd(cursors[4u * (cursors_of(at) + uint(tangled)) + mode],
                                           tangled ? ~0u : 1u);
                    uint missed = DETAILED && !QUEUED && level == 0u
                                      ? patches_missed(along, across, square)
                                      : 0u;
                    entries[place - uint(tangled)] = index | missed << KS_MISSES_SHIFT;
                }
                bool skips = QUEUED && inside && !starts &&
                             (LISTING || !sampled && needs == needs_of(earlier_link.flags));
                walk_step(walk,
                          skips ? 1.0 + squares_in_run(earlier, earlier_joint, square, walk.steep)
                                : 1.0);
            } while (walk_goes_on(walk));
        listed = level == 0u;
        level = 0u;
    } while (!LISTING && !listed && needs != 0u);
}

void main() {
    uint count = QUEUED ? queued_count() : segment_count(),
         small_groups = (count + KS_GROUP - 1u) / KS_GROUP;
    bool large = QUEUED && group_number() >= small_groups;
    uint place = large ? (group_number() - small_groups) / raster.large_slices
                       : shuffled(invocation_number(), count);
    if (large ? place >= min(totals.bin_queued.w, raster.large_room) : invocation_number() >= count)
        return;
    uint index = QUEUED ? queues[large ? raster.segment_room + place : place] : place;
    uint lanes = large ? raster.large_slices * KS_GROUP : 1u;
    if (index != KS_NONE)
        bin_segment(index,
                    large ? invocation_number() - small_groups * KS_GROUP - place * lanes : 0u,
                    lanes);
    if (!QUEUED && !LISTING && invocation_number() == 0u)
        count_up(KS_COUNT_SEGMENTS, count);
}
