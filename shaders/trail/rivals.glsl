// Adds up what a segment and its rivals, the segments near it along the trail, claim of a block of
// pixels. Segments that are far apart along the trail are no rivals, so a trail that crosses itself
// still adds twice.
#ifndef RIVALS_GLSL
#define RIVALS_GLSL

#include "trail/cap.glsl"
#include "trail/tile.glsl"

// The segment that is being drawn.
struct Own {
    uint slot;
    int index;
    float radius, noise; // of its span
    vec2 start, chord;   // pixels
    vec2 gauge;   // its dot product with an offset from the start gives pixels along the chord
    vec2 to_ends; // pixels from its start to the tail, and from its end to the head
    uint behind, ahead; // spans with rivals
};

// What the segments add up to in one pixel, and what they cover of it.
struct Claim {
    float area, cover;
};

Claim claims[BLOCK_PIXELS];
Cap caps[2]; // at the tail, and at the head

// The way along the trail from the segment to a rival, in pixels and radians.
struct Way {
    float path; // not counting noise
    float heading, turn, most_turn;
    float noise;
};

const float NO_HEADING = 9.0;

float heading_of(vec2 chord, float noise) {
    return noise < 1.0 && chord != vec2(0.0) ? atan(chord.y, chord.x) : NO_HEADING;
}

void go_on(inout Way way, vec2 chord, float noise) {
    float heading = heading_of(chord, noise), turn = heading - way.heading;
    way.turn += max(heading, way.heading) < NO_HEADING ? turn - TAU * round(turn / TAU) : 0.0;
    way.most_turn = max(way.most_turn, abs(way.turn));
    way.heading = heading < NO_HEADING ? heading : way.heading;
    way.path += length(chord) * (1.0 - noise);
    way.noise = max(way.noise, noise);
}

// The path, in pixels, within which two parts of a trail are one pass over a pixel. The arms of a
// corner are; those of a fold or a loop are only close to where it turns.
float pass_length(Own own, Way way) {
    float folded = smoothstep(acos(FOLD_COSINE), 0.99 * PI, way.most_turn),
          girth = own.radius + 0.5;
    return max(wideness(own.radius) * girth * LERP(2.0 * CORNER_REACH, 2.5, folded),
               way.noise * (HAS(KS_ORIENTED) ? NOISE_REACH : 2.0 * girth)) +
           1e-6;
}

vec2 rib_place(Plan plan, int index) {
    vec3 point = position_at(plan.screen.curve, rib_parameter(plan, index));
    return point.xy / clip_w(max(point.z, frame.near_distance));
}

Segment segment_at(Plan plan, int index) {
    return make_segment(plan, index, make_rib(plan, index), make_rib(plan, index + 1), true);
}

// An oriented ribbon's ribs may be aslant.
vec2 gauge_of(Segment segment, vec2 chord) {
    vec2 axis = unit_or(chord, vec2(0.0)), normal = segment.quad.normal0 + segment.quad.normal1;
    float facing = dot(axis, normal);
    return HAS(KS_ORIENTED) ? normal * (facing / (facing * facing + 1e-6)) : axis;
}

// The most of a pixel that the caps leave to a segment. They trim only what is near their ends.
float left_by_caps(vec2 pixel, vec2 to_ends, float radius) {
    bool square = !HAS(KS_ORIENTED) && style.round_caps == 0.0;
    return min(square && to_ends.x < radius + 1.0 ? kept_by(caps[0], pixel) : 1.0,
               square && to_ends.y < radius + 1.0 ? kept_by(caps[1], pixel) : 1.0);
}

// `path` is the range of the way that the rival takes up. Its claim fades out beyond `one_pass`.
void add_rival(vec2 corner, Own own, Segment rival, bool after, vec2 path, float one_pass) {
    float own_length = length(own.chord);
    vec2 to_ends = own.to_ends + (after ? vec2(own_length + path.x, -path.y)
                                        : vec2(-path.y, own_length + path.x));
    UNROLLED (i, BLOCK_PIXELS) {
        vec2 pixel = block_pixel(corner, i);
        Hit hit = hit_segment(rival, pixel);
        float gained = hit.along * rival.line_length -
                       clamp(dot(pixel + 0.5 - own.start, own.gauge), 0.0, own_length);
        float apart = path.x + (after ? own_length + gained : rival.line_length - gained);
        float weight = saturate(3.0 - 2.0 * apart / one_pass) * saturate(one_pass);
        float left = left_by_caps(pixel, to_ends, own.radius);
        claims[i].area += weight * min(hit.area, left);
        claims[i].cover = max(claims[i].cover, weight * min(hit.cover, left));
    }
}

bool may_touch(Plan plan, vec2 start, vec2 chord, vec2 corner) {
    vec2 middle = corner + 0.5 * vec2(BLOCK_COLUMNS, KS_TILE);
    float gap = distance_to_line(vec3(middle, 0.0), vec3(start, 0.0), vec3(chord, 0.0));
    float tilt =
        HAS(KS_ORIENTED) ? 1.0 : max(abs(plan.screen.first.tilt), abs(plan.screen.last.tilt));
    return plan.path >= FAR || gap < plan.girth * (1.0 + tilt) + 5.0;
}

// Goes through a span's segments from the one after `index`, or before it. The inner loop passes
// quickly over those that are not near the block.
void add_rivals_in(inout Way way, vec2 corner, Own own, Plan plan, int index, bool after) {
    int step = after ? 1 : -1, end = after ? plan.count - 1 : 0;
    float noise = noisiness(plan.size);
    if ((end - index) * step > 0)
        do {
            float before;
            bool near;
            do {
                index += step;
                vec2 start = rib_place(plan, index), chord = rib_place(plan, index + 1) - start;
                before = way.path;
                go_on(way, chord, noise);
                near = may_touch(plan, start, chord, corner);
            } while (!near && index != end);
            add_rival(corner, own, segment_at(plan, index), after, vec2(before, way.path),
                      pass_length(own, way));
        } while (index != end);
}

// The segment's own claim is left out. One flat loop goes back from it, and then forward, and each
// way starts in its own span.
void gather_claims(vec2 corner, Own own, Variety variety) {
    [[unroll]] for (uint i = 0u; i < BLOCK_PIXELS; i++) claims[i] = Claim(0.0, 0.0);
    Way way;
    uint slot, turn = 0u;
    do {
        bool after = turn > own.behind, starts = turn == 0u || turn == own.behind + 1u;
        slot = starts ? own.slot : after ? kept_after(slot) : kept_before(slot);
        if (starts)
            way = Way(0.0, heading_of(own.chord, own.noise), 0.0, 0.0, own.noise);
        Plan plan = plan_span(load_span(slot, variety));
        add_rivals_in(way, corner, own, plan, starts ? own.index : after ? -1 : plan.count, after);
    } while (++turn < own.behind + own.ahead + 2u);
}

#endif
