// Finds tangles: places where a ribbon would overlap the spans just before or after it, because it
// turns within less than its own width, or because what is left of its noise does. The spans of a
// tangle are drawn by untangle.comp.
#ifndef TANGLE_GLSL
#define TANGLE_GLSL

#include "trail/bins.glsl"
#include "trail/tessellate.glsl"

const uint MOST_RIVALS = 32u;   // spans on each side that one may share its pixels with
const float CORNER_REACH = 6.5; // half widths from a corner that its arms overlap, short of a fold
const float NOISE_REACH = 1.5;  // pixels
const float UNTANGLED_BLUR = 1.5; // pixels: light that is blurred so far overlaps by right
const float FAR = 1e9;
const float VAST = 1e6; // pixels: a longer span is left to trail/vast.glsl

// These go from 0 to 1, so that nothing pops. A span of less than a pixel may be noise.
float noisiness(float pixels) {
    return 1.0 - smoothstep(0.6, 0.9, pixels);
}

// The joints of a hairline overlap by too little to see. A ribbon with fixed sides really folds.
float wideness(float radius) {
    return HAS(KS_FIXED) ? 0.0 : saturate(radius - 1.0);
}

// A short step in eye space, in pixels, as seen at a clip-space point. A stroke has no depth.
vec3 step_in_pixels(vec3 point, vec3 step) {
    return HAS(KS_ORIENTED) ? step / pixel_size(point.z)
                            : vec3(screen_velocity(point, clip_vector(step)), 0.0);
}

// How far from a corner its two arms overlap. `side` is zero unless only turns towards it count.
float overlap_of(vec3 arriving, vec3 leaving, vec3 side, float radius) {
    vec3 a = unit_or(arriving, vec3(0.0)), b = unit_or(leaving, a);
    float cosine = dot(a, b), sine = side == vec3(0.0) ? length(cross(a, b)) : abs(dot(side, b));
    return cosine < FOLD_COSINE ? FAR : (radius + 0.5) * sine / min(1.0 + cosine, 1.0);
}

float distance_to_line(vec3 point, vec3 start, vec3 chord) {
    vec3 offset = point - start;
    return length(offset - chord * saturate(dot(offset, chord) / (dot(chord, chord) + 1e-20)));
}

// Between a line from the origin and another, unless they cross.
float gap_between(vec3 own, vec3 start, vec3 chord) {
    return min(min(distance_to_line(start, vec3(0.0), own),
                   distance_to_line(start + chord, vec3(0.0), own)),
               min(distance_to_line(vec3(0.0), start, chord), distance_to_line(own, start, chord)));
}

// What lies beyond one end of a span.
struct Vicinity {
    bool tangled;
    uint rivals;  // spans that may share pixels with it
    float to_end; // pixels to the end of the trail, not counting noise, or else FAR
    uint last;    // the slot of the farthest span that was seen to be alive
};

Vicinity survey(Plan plan, uint slot, bool after) {
    Span span = plan.span;
    float s = after ? span.live.y : span.live.x;
    vec3 point = position_at(plan.screen.curve, s);
    vec3 heading = step_in_pixels(point, velocity_at(span.curve, s));
    vec3 side = HAS(KS_ORIENTED) && !HAS(KS_FIXED) ? side_at(span, plan.sweep, s) : vec3(0.0);
    bool wide = wideness(plan.radius) > 0.0, ends = after ? span.live.y < 1.0 : span.live.x > 0.0;
    float reach = wide ? CORNER_REACH * (plan.radius + 0.5) : NOISE_REACH;
    float near = HAS(KS_FIXED) ? NOISE_REACH : 2.0 * plan.radius + 1.0;

    Vicinity found = Vicinity(false, 0u, FAR, slot);
    uint at = after ? span.end_slot : slot, count = 0u;
    Knot knot = load_knot(at);
    // Places count from this end, and are mirrored if it is the start.
    vec3 place = vec3(0.0),
         own = step_in_pixels(point, chord_of(span.curve)) * (span.live.x - span.live.y);
    float path = 0.0, shape = 0.0, noise = noisiness(plan.size); // `shape` is the path, less noise
    do {
        uint next_slot = after ? kept_after(at) : kept_before(at);
        Knot next = load_knot(next_slot);
        vec2 live = after ? live_range(knot.age, next.age) : live_range(next.age, knot.age);
        float alive = ends || (after ? next.broken : knot.broken) ? 0.0 : live.y - live.x;
        vec3 chord = is_pause(knot, next) ? vec3(0.0) : next.offset - knot.offset;
        vec3 step = step_in_pixels(point, chord * (after ? alive : -alive));
        float size = length(step), overlap = overlap_of(heading, step, side, plan.radius);
        // A neighbour has room for a mitre, unless it bends.
        float room = path > 0.0 ? path : min(size, plan.size) * (CURVE == CURVE_LINEAR ? 1.0 : 0.3);
        noise = size > 0.0 ? max(noise, noisiness(size)) : noise;
        found.tangled = found.tangled || (overlap > room + 1e-3 && (wide || noise > 0.0));
        // A curve may be far from its chord.
        float bulge = CURVE == CURVE_LINEAR ? 0.0 : 0.25 * (size + plan.size);
        bool rival =
            shape < max(near, 2.0 * overlap) && gap_between(own, place, step) < near + bulge;
        found.rivals = alive > 0.0 && rival ? count + 1u : found.rivals;
        place += step;
        found.last = size > 0.0 ? (after ? at : next_slot) : found.last;
        path += size;
        shape += size * (1.0 - noisiness(size));
        ends = alive < 1.0;
        knot = next;
        at = next_slot;
    } while (!ends && ++count < MOST_RIVALS && shape < (found.tangled ? 2.0 * reach : reach));
    found.tangled = found.tangled && point.z > frame.near_distance;
    found.to_end = ends ? shape : FAR;
    return found;
}

void survey_both(Plan plan, uint slot, out Vicinity behind, out Vicinity ahead) {
    Vicinity found[2];
    UNROLLED (i, 2u)
        found[i] = survey(plan, slot, i == 1u);
    behind = found[0];
    ahead = found[1];
}

// Whether a stroke's own curve bends tightly, judged by its control polygon.
bool bends_tightly(Plan plan) {
    if (CURVE == CURVE_LINEAR || HAS(KS_ORIENTED))
        return false;
    Cubic curve = plan.span.curve;
    vec3 point = position_at(plan.screen.curve, 0.5);
    vec3 a = step_in_pixels(point, curve.leg0), b = step_in_pixels(point, curve.leg1),
         c = step_in_pixels(point, curve.leg2);
    return wideness(plan.radius) > 0.0 && point.z > frame.near_distance &&
           (1.5 * overlap_of(a, b, vec3(0.0), plan.radius) > min(length(a), length(b)) + 1e-3 ||
            1.5 * overlap_of(b, c, vec3(0.0), plan.radius) > min(length(b), length(c)) + 1e-3);
}

// Roughly how many turns of its loops untangle.comp needs for a span, and the most that the lanes
// of one tile may be given.
float untangling_cost(Plan plan, Vicinity behind, Vicinity ahead) {
    float count = float(HAS(KS_ORIENTED) ? plan.count : plan.body),
          across = 2.0 * plan.girth / float(KS_TILE) + 2.0;
    float tiles = min((plan.path / float(KS_TILE) + count * across) * across,
                      count * (frame.width + 8.0) * (frame.height + 8.0) / 64.0);
    return tiles * (12.0 * float(behind.rivals + ahead.rivals + 2u) + 3.0 * count + 96.0);
}

const float TANGLE_COST = 16384.0;

// How many workgroups share the rows of a large span.
uint untangling_slices(float cost) {
    return uint(min(cost * float(pass.job_spans) / (TANGLE_COST * float(TILES_IN_GROUP)), 1023.0)) +
           1u;
}

// The cost, or 0 if the span is in no tangle.
float find_tangle(Plan plan, uint slot) {
    if (HAS(KS_GENERATED | KS_HEADS) || STRANDED)
        return 0.0;
    Vicinity behind, ahead;
    survey_both(plan, slot, behind, ahead);
    bool drawn = plan.count > 0 && pass.tangles != 0u && (plan.path < VAST || plan.path >= FAR) &&
                 plan.blurs.x < UNTANGLED_BLUR;
    return drawn && (behind.tangled || ahead.tangled || bends_tightly(plan))
               ? untangling_cost(plan, behind, ahead)
               : 0.0;
}

#endif
