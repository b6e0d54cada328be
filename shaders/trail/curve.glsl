// A span: the cubic between two knots, as src/geometry/cubic.c makes it, and its style.
#ifndef CURVE_GLSL
#define CURVE_GLSL

#include "trail/track.glsl"

#include "common/light.glsl"

layout(binding = KS_BIND_COLORS) uniform usamplerBuffer colors;
layout(binding = KS_BIND_SHAPES) uniform usamplerBuffer shapes;

struct Cubic {
    vec3 start;
    vec3 leg0, leg1, leg2; // from each control point to the next
};

// What joins a span at one end, pointing forward.
struct Neighbour {
    vec3 chord;   // zero if there is none
    vec3 heading; // at the joint
    float alive;  // the fraction of it that is drawn; with 0, the trail ends here
};

struct Span {
    Cubic curve; // in eye space
    Neighbour before, after;
    vec2 ages;
    vec2 live;
    uint trail;
    vec4 color0, color1;
    vec2 half_widths;
    vec2 tiles;
    uvec2 given_sides, frame_sides;
};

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

// Steps over a pause, which is two knots at one place. `way` is -1 or 1.
Neighbour load_neighbour(Track track, uint knot, Knot own, int way) {
    Knot next = load_knot(track, knot + way);
    bool joined = way > 0 ? !next.broken : !own.broken;
    if (CURVE != CURVE_BEZIER) {
        Knot beyond = load_knot(track, knot + 2 * way);
        if (next.offset == own.offset) {
            joined = joined && (way > 0 ? !beyond.broken : !next.broken);
            own = next;
            next = beyond;
        }
    }
    vec3 chord = joined ? (next.offset - own.offset) * float(way) : vec3(0.0);
    vec2 live = way > 0 ? live_range(own.age, next.age) : live_range(next.age, own.age);
    Neighbour neighbour = Neighbour(chord, chord, chord != vec3(0.0) ? live.y - live.x : 0.0);
    if (CURVE == CURVE_BEZIER)
        neighbour.heading =
            (load_handle(track, knot, way) - own.offset) * float(way) + 1e-6 * chord;
    return neighbour;
}

// The centripetal Catmull-Rom velocity at the knot that `chord` shares with `other`.
vec3 knot_velocity(vec3 chord, vec3 other) {
    float own = sqrt(length(chord)), theirs = sqrt(length(other));
    return theirs > 0.0 ? (chord * theirs + other * (own * own / theirs)) / (own + theirs) : chord;
}

Cubic smooth_cubic(vec3 start, vec3 chord, vec3 before, vec3 after) {
    vec3 v0 = knot_velocity(chord, before), v1 = knot_velocity(chord, after);
    if (before == vec3(0.0))
        v0 = 2.0 * chord - v1;
    if (after == vec3(0.0))
        v1 = 2.0 * chord - v0;
    return Cubic(start, v0 / 3.0, chord - (v0 + v1) / 3.0, v1 / 3.0);
}

// The colour and the half width of a trail, from its place in the set.
void vary(uint trail, out vec4 color, out float half_width) {
    float place = float(trail) * batch.palette_step;
    uint entry = (batch.palette_step > 0.0 ? uint(place) : trail) % batch.palette_count;
    color = LIGHT.color;
    color.rgb *=
        LERP(batch_block.palette[entry].rgb,
             batch_block.palette[min(entry + 1u, batch.palette_count - 1u)].rgb, fract(place));
    uint random = hash(trail);
    color.rgb *= 1.0 - batch.brightness_variation * fraction_of(random);
    half_width = batch.half_width * (1.0 - batch.width_variation * fraction_of(random << 16));
}

void load_style(inout Span span, int slot0, int slot1) {
    vec4 color;
    float half_width;
    vary(span.trail, color, half_width);
    span.color0 = span.color1 = color;
    span.half_widths = vec2(half_width);
    span.tiles = vec2(0.0);
    span.given_sides = span.frame_sides = uvec2(0u);
    if (HAS(KS_TINTED)) {
        span.color0 *= uintBitsToFloat(texelFetch(colors, slot0));
        span.color1 *= uintBitsToFloat(texelFetch(colors, slot1));
    }
    if (HAS(KS_SHAPED)) {
        uvec4 a = texelFetch(shapes, slot0), b = texelFetch(shapes, slot1);
        span.given_sides = uvec2(a.x, b.x);
        span.frame_sides = uvec2(a.y, b.y);
        span.half_widths *= uintBitsToFloat(uvec2(a.z, b.z));
        // Knots hold only the fraction of a tile. The span's length gives the whole tiles between.
        Cubic c = span.curve;
        float span_length = 0.5 * (length(c.leg0 + c.leg1 + c.leg2) + length(c.leg0) +
                                   length(c.leg1) + length(c.leg2));
        span.tiles = uintBitsToFloat(uvec2(a.w, b.w));
        span.tiles.y += round(span.tiles.x + span_length * batch.tiles - span.tiles.y);
    }
}

// A span with nothing to draw has an empty live range.
Span load_span(uint id) {
    uint index = id / batch.ring, knot = id - index * batch.ring;
    Track track = load_track(index);
    Knot from = load_knot(track, knot), to = load_knot(track, knot + 1u);
    vec3 start = track.anchor + from.offset, chord = to.offset - from.offset;

    Span span;
    span.trail = track.flags & KS_TRACK_TRAIL_MASK;
    span.before = load_neighbour(track, knot, from, -1);
    span.after = load_neighbour(track, knot + 1u, to, 1);
    span.curve = Cubic(start, chord / 3.0, chord / 3.0, chord / 3.0);
    if (CURVE == CURVE_SMOOTH)
        span.curve = smooth_cubic(start, chord, span.before.chord, span.after.chord);
    if (CURVE == CURVE_BEZIER) {
        vec3 handle0 = load_handle(track, knot, 1), handle1 = load_handle(track, knot + 1u, -1);
        span.curve = Cubic(start, handle0 - from.offset, handle1 - handle0, to.offset - handle1);
    }
    span.ages = vec2(from.age, to.age);
    span.live = live_range(from.age, to.age);
    if (HAS(KS_HEADS)) // at the knot itself, if nothing leads on from it
        span.live = vec2(to.broken ? 0.0 : span.live.y);
    else if (to.broken || (chord == vec3(0.0) && span.curve.leg1 == vec3(0.0)))
        span.live = vec2(0.0);
    load_style(span, slot_of(track, knot), slot_of(track, knot + 1u));
    return span;
}

bool has_tail(Span span) {
    return span.live.x > 0.0 || span.before.alive <= 0.0;
}

bool has_head(Span span) {
    return span.live.y < 1.0 || span.after.alive <= 0.0;
}

struct Style {
    vec4 color; // premultiplied
    float half_width;
    float u; // along the texture
};

Style style_at(Span span, float s) {
    float age = saturate(LERP(span.ages.x, span.ages.y, s) / batch.lifetime);
    vec4 tint;
    float width;
    read_stops(age, tint, width);
    vec4 color = LERP(span.color0, span.color1, s) * tint;
    float left = 1.0 - age;
    color.a *= batch.fade == 0.0   ? 1.0
               : batch.fade == 1.0 ? left
                                   : pow(max(left, 1e-30), batch.fade);
    return Style(vec4(color.rgb * color.a, color.a),
                 LERP(span.half_widths.x, span.half_widths.y, s) * max(width, 0.0),
                 batch.tiles > 0.0 ? LERP(span.tiles.x, span.tiles.y, s) : left);
}

// The half width in world units, at a view distance.
float world_half_width(float half_width, float view_distance) {
    return half_width * LERP(1.0, pixel_size(view_distance), batch.in_pixels);
}

#endif
