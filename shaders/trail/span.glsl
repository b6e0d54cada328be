// A span: the cubic from one kept knot to the next, as src/geometry/cubic.c makes it, and its
// style. Needs READS_SECTIONS, and what track.glsl needs.
#ifndef SPAN_GLSL
#define SPAN_GLSL

#include "trail/strand.glsl"

struct Cubic {
    vec3 start;
    vec3 leg0, leg1, leg2; // from each control point to the next
};

vec3 chord_of(Cubic c) {
    return c.leg0 + c.leg1 + c.leg2;
}

vec3 position_at(Cubic c, float s) {
    float r = 1.0 - s;
    return c.start + c.leg0 * (1.0 - r * r * r) + c.leg1 * (s * s * (3.0 - 2.0 * s)) +
           c.leg2 * (s * s * s);
}

// The velocity. Where a handle has no length, this still points the way that the limit does.
vec3 velocity_at(Cubic c, float s) {
    float r = 1.0 - s;
    return 3.0 *
           (c.leg0 * (r * r + 1e-12) + c.leg1 * (2.0 * r * s + 1e-6) + c.leg2 * (s * s + 1e-12));
}

// How far a cubic's control points are from its chord.
float bulge_of(Cubic c) {
    vec3 third = chord_of(c) / 3.0;
    return max(distance(c.leg0, third), distance(c.leg2, third));
}

ks_section section_of(uint slot) {
    return load_section(section_cells, track.first_section + slot / KS_SECTION);
}

uint node_size(ks_section section) {
    return 1u << (section.sizes & KS_NODE_MASK);
}

// The slot of the kept knot after a kept one.
uint kept_after(uint slot) {
    if (!is_merging())
        return wrapped(slot + 1u);
    ks_section section = section_of(slot);
    uint later = section.kept & ~1u << slot % KS_SECTION, first = slot & ~(KS_SECTION - 1u);
    return wrapped(
        min(first + (later != 0u ? uint(findLSB(later)) : node_size(section)), track.ring));
}

uint kept_before(uint slot) {
    slot = (slot == 0u ? track.ring : slot) - 1u;
    if (!is_merging())
        return slot;
    ks_section section = section_of(slot);
    uint earlier = section.kept & ~0u >> KS_SECTION - 1u - slot % KS_SECTION;
    return (slot & ~(node_size(section) - 1u)) + uint(findMSB(earlier));
}

// How many spans were merged into the one between two kept knots.
float merged_spans(uint from, uint to) {
    return is_merging() ? float(wrapped(to + track.ring - from)) : 1.0;
}

// A pause is two knots at one place.
bool is_pause(Knot a, Knot b) {
    return curve_kind() != CURVE_BEZIER && largest(abs(a.offset - b.offset)) <= a.blur + b.blur;
}

// What joins a span at one end, pointing forward.
struct Neighbour {
    vec3 chord;   // zero if there is none
    vec3 heading; // at the joint
    float alive;  // the fraction of it that is drawn; with 0, the trail ends here
    float spans;  // that were merged into it
    uint slot;    // at which it starts
};

vec3 tangent_at(Cubic curve, float s) {
    vec3 velocity = velocity_at(curve, s);
    return unit_or(velocity / max(largest(abs(velocity)), 1e-30), vec3(1.0, 0.0, 0.0));
}

// A smooth path has joints too, beside spans that were merged.
vec3 joint_tangent(vec3 own, Neighbour other) {
    vec3 theirs = other.chord == vec3(0.0) ? own : unit_or(other.heading, own);
    return dot(own, theirs) < KS_MITRE_COSINE ? own : normalize(own + theirs);
}

// The nearest span before or after a knot that is not a pause. The loop carries scalars.
Neighbour load_neighbour(uint slot, Knot own, bool after) {
    uint at, other_slot = slot, pauses = 0u;
    float x, y, z, near_age, far_age = own.age;
    bool joined, broken = own.broken, paused;
    do {
        at = other_slot;
        other_slot = after ? kept_after(at) : kept_before(at);
        Knot other = load_knot(other_slot);
        joined = after ? !other.broken : !broken;
        paused = joined && is_pause(own, other);
        x = other.offset.x, y = other.offset.y, z = other.offset.z;
        near_age = far_age, far_age = other.age;
        broken = other.broken;
    } while (paused && ++pauses < KS_MOST_PAUSES);

    vec3 chord =
        joined && !paused ? (vec3(x, y, z) - own.offset) * (after ? 1.0 : -1.0) : vec3(0.0);
    vec2 live = after ? live_range(near_age, far_age) : live_range(far_age, near_age);
    return Neighbour(chord,
                     curve_kind() == CURVE_BEZIER ? load_handle(slot, after) + 1e-6 * chord : chord,
                     chord != vec3(0.0) ? live.y - live.x : 0.0,
                     after ? merged_spans(at, other_slot) : merged_spans(other_slot, at),
                     after ? at : other_slot);
}

// The centripetal Catmull-Rom velocity at the knot that `chord` shares with `other`.
vec3 knot_velocity(vec3 chord, vec3 other) {
    float own = sqrt(length(chord)), theirs = sqrt(length(other));
    return theirs > 0.0 ? (chord * theirs + other * (own * own / theirs)) / (own + theirs) : chord;
}

// What sets a trail apart from the rest of its set.
struct Variety {
    vec4 color;
    float half_width;
    vec2 lengths; // with KS_FITTED: of the path so far, at its tail and its head
};

// The length of the path so far, where it has an age.
float length_at(float age) {
    uint low = 0u, step = 1u << findMSB(HAS(KS_STORED) ? track.count : track.ring);
    do {
        uint next = min(low + step, track.count - 1u);
        low = load_knot(wrapped(track.oldest + next)).age >= age ? next : low;
        step /= 2u;
    } while (step != 0u);
    uint older = wrapped(track.oldest + low),
         newer = wrapped(track.oldest + min(low + 1u, track.count - 1u));
    float from = load_knot(older).age, to = load_knot(newer).age;
    return LERP(shape_at(older).tile, shape_at(newer).tile,
                saturate((from - age) / max(from - to, 1e-30)));
}

Variety load_variety() {
    float place = float(track.trail) * style.palette_step;
    uint entries = whole_number(style.palette_count), palette = batch.style + KS_STYLE_CELLS;
    uint entry = (style.palette_step > 0.0 ? uint(place) : track.trail) % entries;
    uint random = hash(track.trail);
    vec3 own = scene_floats(palette + entry).rgb;
    vec3 next = scene_floats(palette + min(entry + 1u, entries - 1u)).rgb;
    vec3 color = style.color.rgb * frame.pre_exposure * LERP(own, next, fract(place)) *
                 (1.0 - style.brightness_variation * fraction_of(random));
    return Variety(vec4(color, style.color.a),
                   style.half_width * (1.0 - style.width_variation * fraction_of(random << 16)),
                   is(KS_FITTED) ? vec2(length_at(style.lifetime), length_at(0.0)) : vec2(0.0));
}

struct Span {
    uint end_slot;
    vec3 chord;  // from its first knot to its last
    Cubic curve; // in eye space
    Neighbour before, after;
    bool merged, still;
    vec2 ages;
    vec2 live; // empty if there is nothing to draw
    vec4 color0, color1, data0, data1;
    vec2 half_widths;
    vec2 tiles;
    uvec2 given_sides, frame_sides;
    bool rough; // at either knot
};

// A merged span is straight, and shapes the spans beside it as its mean span would. Both spans at a
// knot leave it in the same direction.
void shape_smooth_span(inout Span span, vec3 chord, float spans) {
    vec3 v0 = knot_velocity(chord / spans, span.before.chord / span.before.spans);
    span.before.heading = span.before.spans == 1.0 ? v0 : span.before.heading;
    vec3 v1 = knot_velocity(chord / spans, span.after.chord / span.after.spans);
    span.after.heading = span.after.spans == 1.0 ? v1 : span.after.heading;
    v0 = span.before.chord == vec3(0.0) ? 2.0 * chord - v1 : v0;
    v1 = span.after.chord == vec3(0.0) ? 2.0 * chord - v0 : v1;
    if (!span.merged)
        span.curve = Cubic(span.curve.start, v0 / 3.0, chord - (v0 + v1) / 3.0, v1 / 3.0);
}

void load_attributes(inout Span span, uint slot, Variety variety) {
    ks_shape a = shape_at(slot), b = shape_at(span.end_slot);
    span.color0 = variety.color * tint_at(slot);
    span.color1 = variety.color * tint_at(span.end_slot);
    span.data0 = data_at(slot);
    span.data1 = data_at(span.end_slot);
    span.half_widths = variety.half_width * vec2(a.width, b.width);
    span.given_sides = uvec2(a.given_side, b.given_side);
    span.frame_sides = uvec2(a.frame_side, b.frame_side);
    // Knots hold only the fraction of a tile. The span's length gives the whole tiles between.
    Cubic c = span.curve;
    float span_length =
        0.5 * (length(chord_of(c)) + length(c.leg0) + length(c.leg1) + length(c.leg2));
    if (HAS(KS_DRIFTING) && is(KS_DRIFTS) && style.tiles > 0.0)
        span_length = laid_length(slot, span.end_slot, span.ages.x - span.ages.y);
    vec2 tiles = vec2(a.tile, b.tile);
    span.tiles = vec2(tiles.x, tiles.y + round(tiles.x + span_length * style.tiles - tiles.y));
    if (is(KS_FITTED))
        span.tiles =
            (tiles - variety.lengths.x) / max(variety.lengths.y - variety.lengths.x, 1e-20);
    span.rough = ((a.frame_side | b.frame_side) & KS_SIDE_ROUGH) != 0u;
}

Span span_between(uint slot, uint end_slot, Knot from, Knot to, Variety variety) {
    Span span;
    span.end_slot = end_slot;
    vec3 chord = to.offset - from.offset;
    span.chord = chord;
    span.before = load_neighbour(slot, from, false);
    span.after = load_neighbour(span.end_slot, to, true);
    span.merged = merged_spans(slot, span.end_slot) > 1.0;
    span.curve = Cubic(track.place + from.offset, chord / 3.0, chord / 3.0, chord / 3.0);
    if (curve_kind() == CURVE_SMOOTH)
        shape_smooth_span(span, chord, merged_spans(slot, span.end_slot));
    if (curve_kind() == CURVE_BEZIER) {
        vec3 leaving = load_handle(slot, true), arriving = load_handle(span.end_slot, false);
        span.curve = Cubic(span.curve.start, leaving, chord - leaving - arriving, arriving);
    }
    span.ages = vec2(from.age, to.age);
    span.live = live_range(from.age, to.age);
    load_attributes(span, slot, variety);
    bool still = is_pause(from, to) || (chord == vec3(0.0) && span.curve.leg1 == vec3(0.0));
    bool fans = is(KS_FIXED) && span.given_sides.x != span.given_sides.y;
    if (to.broken || (still && !fans))
        span.live = vec2(0.0);
    span.still = still;
    return span;
}

Span load_span(uint slot, Variety variety) {
    uint end_slot = kept_after(slot);
    return span_between(slot, end_slot, load_knot(slot), load_knot(end_slot), variety);
}

// From a span to the open strand.
Motion stray_from(Span span, float s) {
    if (!HAS(KS_STRANDED))
        return Motion(vec3(0.0), vec3(0.0));
    return stray_at(Motion(position_at(span.curve, s), velocity_at(span.curve, s)),
                    vec2(LERP(span.ages.x, span.ages.y, s), span.ages.y - span.ages.x));
}

float weight_at(Span span, float s) {
    return HAS(KS_STRANDED) ? strand_weight(position_at(span.curve, s)) : 1.0;
}

bool has_tail(Span span) {
    return span.live.x > 0.0 || span.before.alive <= 0.0;
}

bool has_head(Span span) {
    return span.live.y < 1.0 || span.after.alive <= 0.0;
}

uint stops_cell() {
    return batch.style + KS_STYLE_CELLS + whole_number(style.palette_count);
}

// Only the knots of a rich set differ, and a compiler may not take a - a for 0.
#define ATTRIBUTE(a, b, s) (HAS(KS_RICH) ? LERP(a, b, s) : (a))

// The style at one place on a span.
struct Look {
    vec4 color; // premultiplied
    vec3 hue;   // not so
    float half_width;
    float u;   // along the texture
    float age; // 0 to 1
};

// Sharp stops are averaged over `spread` lifetimes each way, so that they move evenly.
Look look_at(Span span, float s, float spread) {
    float age = saturate(LERP(span.ages.x, span.ages.y, s) / style.lifetime), left = 1.0 - age;
    float older = is(KS_SHARP) ? min(age + spread, 1.0) : age, width;
    ks_interval interval = interval_at(stops_cell(), older);
    vec4 tint;
    read_stops(interval, older, tint, width);
    if (is(KS_SHARP)) {
        float younger = max(age - spread, 0.0), young_width;
        vec4 young_tint;
        read_stops(interval_at(stops_cell(), younger), younger, young_tint, young_width);
        float share = interval.start > younger ? (older - interval.start) / (older - younger) : 0.5;
        tint = LERP(young_tint, tint, share);
        width = LERP(young_width, width, share);
    }
    vec4 color = ATTRIBUTE(span.color0, span.color1, s) * tint;
    color.a *= style.fade == 0.0   ? 1.0
               : style.fade == 1.0 ? left
                                   : pow(max(left, 1e-30), style.fade);
    float u = is(KS_FITTED) || style.tiles > 0.0 ? LERP(span.tiles.x, span.tiles.y, s) : left;
    return Look(vec4(color.rgb * color.a, color.a), color.rgb,
                ATTRIBUTE(span.half_widths.x, span.half_widths.y, s) * max(width, 0.0),
                u - batch.scroll, age);
}

// The span that a head is on, or rests at the start of. Its live range is the head's one place.
Span load_head_span(uint slot, Variety variety) {
    Span span = load_span(slot, variety);
    bool leads_on = !load_knot(span.end_slot).broken;
    span.live = vec2(leads_on ? live_range(span.ages.x, span.ages.y).y : 0.0);
    if (!leads_on && (track.ended || number_of(slot) < track.last))
        span.color0.a *= saturate(1.0 - span.ages.x / style.head_linger);
    return span;
}

// The half width in world units, at a view distance.
float world_half_width(float half_width, float view_distance) {
    return half_width * LERP(1.0, pixel_size(view_distance), style.in_pixels);
}

#endif
