#version 450
// Pushes a sample from a host's arrays into each ring of some runs, or replaces it with points, by
// the rules of shared/pushing.h.
#include "trail/fed.glsl"

layout(binding = KS_BIND_SOURCE) readonly buffer Source {
    uint source[];
};
layout(binding = KS_BIND_COUNTERS) buffer Reports {
    ks_fed_report reports[];
};

#include "shared/pushing.h"

const uint SKIP = 1u, BREAK = 2u, CLEAR = 4u; // KS_SAMPLE_ bits
const uint POSITIONS = 0u, COLORS = 1u, WIDTHS = 2u, SIDES = 3u, VELOCITIES = 4u, LIFETIMES = 5u,
           FLAGS = 6u, DATA = 7u;

#define IS_GIVEN(array) (run.strides[array] != 0u)
#define WORD(array, i) source[run.starts[array] + item * run.strides[array] + (i)]
#define FLOAT(array, i) uintBitsToFloat(WORD(array, i))
#define VECTOR(array) vec3(FLOAT(array, 0u), FLOAT(array, 1u), FLOAT(array, 2u))

// Its place is from the run's origin.
ks_sample read_sample(uint item) {
    ks_sample s =
        ks_sample(VECTOR(POSITIONS), 0.0, vec3(1.0), 1.0, 1.0, vec3(0.0), vec3(0.0), vec4(0.0));
    if (HAS(KS_RULE_ATTRIBUTES)) {
        s.color = IS_GIVEN(COLORS) ? VECTOR(COLORS) : s.color;
        s.alpha = IS_GIVEN(COLORS) ? FLOAT(COLORS, 3u) : s.alpha;
        s.width = IS_GIVEN(WIDTHS) ? FLOAT(WIDTHS, 0u) : s.width;
        s.side = IS_GIVEN(SIDES) ? VECTOR(SIDES) : s.side;
        s.velocity = IS_GIVEN(VELOCITIES) ? VECTOR(VELOCITIES) : s.velocity;
        s.data = IS_GIVEN(DATA) ? vec4(VECTOR(DATA), FLOAT(DATA, 3u)) : s.data;
    }
    return s;
}

// By their bits, since a comparison need not fail for NaN.
bool within(vec3 values, float most) {
    return all(lessThanEqual(floatBitsToUint(values) & 0x7fffffffu, uvec3(floatBitsToUint(most))));
}

// As ks_trails_push would have it.
bool is_good(ks_sample s, float share) {
    return within(s.place, 1e13) && within(s.place + run.high.xyz, 1e12) &&
           within(s.color, 1024.0) && within(vec3(s.alpha, share, 0.0), 1.0) &&
           within(vec3(s.width), 1e6) && within(s.side, 1e12) && within(s.velocity, 1e12) &&
           within(s.data.xyz, 1e12) && within(s.data.www, 1e12) &&
           all(greaterThanEqual(vec4(s.color, s.alpha), vec4(0.0))) && s.width >= 0.0 &&
           share > 0.0 && !(IS_GIVEN(SIDES) && within(s.side, 1e-30));
}

// The ring's anchor, and the sphere about its knots.
vec3 anchor;
vec2 anchor_time;
vec4 bounds;
bool refits; // the sphere is to be made afresh

// (a - b) + c + d, in that order.
vec4 exact_sum(vec4 a, vec4 b, vec4 c, vec4 d) {
    precise vec4 sum = ((a - b) + c) + d;
    return sum;
}

// A sample's place and time from the anchor, as a knot will have them.
vec4 from_anchor(vec3 position) {
    vec4 own = exact_sum(run.high, vec4(anchor, anchor_time.x),
                         vec4(position, run.low.w - anchor_time.y), vec4(run.low.xyz, 0.0));
    return uintBitsToFloat(floatBitsToUint(own) & ~uvec4(0u, 0u, 0u, KS_KNOT_BREAK));
}

void put_knot(uint track, uint knot, vec3 place, float time, bool broken) {
    arena[run.rings.knots + index_of(track, knot)] =
        uvec4(floatBitsToUint(place), floatBitsToUint(time) & ~KS_KNOT_BREAK | uint(broken));
}

void put_head(uint track, ks_sample s, bool broken) {
    uint knot = pen.count - 1u, index = index_of(track, knot);
    put_knot(track, knot, s.place, s.time, broken);
    bounds = grown(bounds, s.place);
    if (has_array(run.rings.colors))
        arena[run.rings.colors + index] = floatBitsToUint(vec4(s.color, s.alpha));
    if (has_array(run.rings.velocities))
        arena[run.rings.velocities + index] = floatBitsToUint(vec4(s.velocity, 0.0));
    if (has_array(run.rings.data))
        arena[run.rings.data + index] = floatBitsToUint(s.data);
    if (has_array(run.rings.shapes)) {
        ks_shape shape = ks_track_shape(track, knot);
        shape.given_side = s.side == vec3(0.0) ? 0u : pack_side(s.side);
        shape.width = s.width;
        bool framed = (run.rules.flags & KS_RULE_FRAMED) != 0u;
        ks_track_put_shape(track, knot,
                           framed ? shape : ks_shape(shape.given_side, 0u, s.width, 0.0));
    }
}

void reanchor(uint track, vec3 position) {
    vec3 place = exact_sum(run.high, vec4(0.0), vec4(position, 0.0), vec4(0.0)).xyz;
    vec4 shift = exact_sum(vec4(anchor, anchor_time.x), vec4(place, run.high.w),
                           vec4(0.0, 0.0, 0.0, anchor_time.y - run.low.w), vec4(0.0));
    for (uint knot = 0u; knot < pen.count; knot++)
        put_knot(track, knot, ks_track_place(track, knot) + shift.xyz,
                 ks_track_time(track, knot) + shift.w, ks_track_is_broken(track, knot));
    if (HAS(KS_RULE_FRAMED))
        ks_restart_lengths(track, run.rules);
    anchor = place;
    anchor_time = vec2(run.high.w, run.low.w);
}

// Gives whether the trail is crowded.
bool push(uint track, ks_sample given, float age) {
    ks_sample s = given;
    vec4 knot = from_anchor(given.place);
    s.place = knot.xyz;
    s.time = knot.w - age;
    if (HAS(KS_RULE_ATTRIBUTES) && IS_GIVEN(SIDES))
        s.side = ks_side_unpack(pack_side(given.side));
    ks_push outcome = ks_push_sample(track, run.rules, pen, s, run.first_trail + track);
    float lifetimes = run.rules.pace > 0.0 ? KS_KEPT_LIFETIMES : KS_SHORT_LIFETIMES;
    bool crowded =
        run.watched != 0u && !outcome.replaces &&
        ks_is_crowded(track, run.watched, s.time, lifetimes * run.rules.lifetime * pen.share);
    if (outcome.far)
        reanchor(track, given.place);
    pen = outcome.pen;
    knot = from_anchor(given.place);
    given.place = knot.xyz;
    given.time = knot.w - age;
    put_head(track, given, outcome.broken);
    // Bounds only grow, so once in each lap they are made afresh. Groups take turns.
    uint slot = wrapped(pen.oldest + pen.count - 1u, run.rings.slots);
    refits =
        refits || outcome.far || (!outcome.replaces && slot == group_number() % run.rings.slots);
    return crowded;
}

uint flags_of(uint item) {
    return IS_GIVEN(FLAGS) ? WORD(FLAGS, 0u) : 0u;
}

float share_of(uint item) {
    return IS_GIVEN(LIFETIMES) ? FLOAT(LIFETIMES, 0u) : pen.share;
}

// Of those that replace a trail, the ones that it will keep. The last gives it its lifetime.
uint count_points(uint first_item) {
    uint kept = 0u;
    for (uint item = first_item; item < first_item + run.points; item++)
        if ((flags_of(item) & SKIP) == 0u && is_good(read_sample(item), share_of(item))) {
            pen.share = max(share_of(item), KS_LEAST_LIFETIME);
            kept++;
        }
    return kept;
}

// Gives whether the ring has a new head.
bool take(uint track, uint item, uint points, uint report) {
    ks_sample s = read_sample(item);
    uint flags = flags_of(item);
    float share = share_of(item);
    bool given = (flags & SKIP) == 0u, good = is_good(s, share);
    pen.ended = pen.ended || (flags & BREAK) != 0u || (given && !good);
    if (given && !good)
        atomicAdd(reports[report].refused, 1u);
    if (given && good) {
        pen.share = points == 0u ? max(share, KS_LEAST_LIFETIME) : pen.share;
        if (push(track, s, points == 0u ? 0.0 : ks_age_of_point(run.rules, pen, points)))
            reports[report].crowded = 1u;
    }
    return given && good;
}

void main() {
    uint report = range.first / KS_FED_RUN_CELLS + open_run(), track = own_track();
    if (track >= run.count)
        return;
    uint cell = run.rings.anchors + track * KS_ANCHOR_CELLS, item = track * max(run.points, 1u);
    bool clears = run.points > 0u || (flags_of(item) & CLEAR) != 0u;
    vec4 first = clears ? vec4(0.0) : uintBitsToFloat(arena[cell]);
    open_pen(clears ? uvec4(0u) : arena[run.rings.tracks + track], 1.0 - first.w);
    anchor = first.xyz;
    bounds = uintBitsToFloat(arena[cell + 1u]);
    anchor_time = uintBitsToFloat(arena[cell + 2u].xy);
    refits = false;

    ks_rewind left = ks_rewind_ring(track, run.rules, pen, from_anchor(vec3(0.0)).w);
    pen = left.pen;
    if (left.shortened)
        put_head(track, left.head, false);

    uint points = count_points(item), end = item + run.points;
    bool moved = left.shortened;
    do {
        moved = take(track, item, points, report) || moved;
    } while (++item < end);
    if ((run.rules.flags & (KS_RULE_FRAMED | KS_RULE_POINTS)) == KS_RULE_FRAMED && moved)
        ks_carry_to_head(track, run.rules);

    if (refits)
        bounds = bounds_of_ring(run.rings.knots + track, run.rings.row, run.rings.slots, pen.oldest,
                                pen.count);
    arena[cell] = floatBitsToUint(vec4(anchor, 1.0 - pen.share));
    arena[cell + 1u] = floatBitsToUint(bounds);
    arena[cell + 2u].xy = floatBitsToUint(anchor_time);
    uint marks = (pen.ended ? KS_TRACK_ENDED : 0u) | (pen.near ? KS_TRACK_NEAR : 0u);
    arena[run.rings.tracks + track] = uvec4((run.first_trail + track) | KS_TRACK_HAS_HEAD | marks,
                                            pen.count, pen.oldest, floatBitsToUint(pen.debt));
}
