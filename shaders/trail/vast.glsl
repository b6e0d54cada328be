// A straight span far longer than the view loses its width and its place to rounding. This cuts it
// down to the part that can be seen, which it finds with exact arithmetic.
#ifndef VAST_GLSL
#define VAST_GLSL

#include "trail/span.glsl"

// Adds what rounding took from the sum to `rest` (Knuth's two-sum).
vec3 exact_sum(vec3 a, vec3 b, inout vec3 rest) {
    precise vec3 sum = a + b, part = sum - a, error = (a - (sum - part)) + (b - part);
    rest += error;
    return sum;
}

// From the eye to a knot, at the set's own scale, as the sum of two vectors.
mat2x3 exact_place(vec3 offset) {
    vec3 rest = -batch.eye_low;
    vec3 point = exact_sum(exact_sum(track.anchor.place, -batch.eye_high, rest), offset, rest);
    return mat2x3(point, rest);
}

// The point nearest to the eye on the line from such a place, and in w its parameter.
vec4 nearest_to_eye(mat2x3 start, vec3 chord) {
    vec3 high = SHORTENED(chord), low = chord - high;
    precise vec3 point = start[0];
    float square = dot(chord, chord) + 1e-30;
    float first = SHORTENED(-dot(point, chord) / square);
    point = (point + high * first) + low * first;
    float second = SHORTENED(-dot(point, chord) / square);
    point = (point + high * second) + low * second;
    return vec4(point + start[1], first + second);
}

// The part of a chord that can be seen. It has no size if that is no less than an eighth.
struct Part {
    vec3 start; // in eye space
    float size;
    vec2 range; // of the chord's parameter
    bvec2 cut;  // at each end
};

Part visible_part(Span span, mat2x3 start) {
    vec3 chord = span.chord;
    vec4 nearest = nearest_to_eye(start, chord / style.scale);
    nearest.xyz *= style.scale;
    float size = length(chord);
    vec3 way = chord / max(size, 1e-30);
    vec2 ends = vec2(dot(span.curve.start - nearest.xyz, way),
                     dot(span.curve.start + chord - nearest.xyz, way));

    // A line that recedes is seen until it all but reaches its vanishing point.
    float gap = length(nearest.xyz);
    gap += pixel_size(gap) * largest(screen_size()) +
           world_half_width(largest(span.half_widths) * style.widening, gap) + strand_reach();
    float recedes = frame.perspective * abs(dot(to_world(way), frame.to_clip[2].xyz));
    float reach = gap * clamp(16384.0 * recedes, 32.0, 2048.0);
    vec2 kept = clamp(ends, -reach, reach);
    return Part(nearest.xyz + way * kept.x, size > 8.0 * reach ? kept.y - kept.x : 0.0,
                clamp(nearest.w + kept / size, 0.0, 1.0), bvec2(kept.x > ends.x, kept.y < ends.y));
}

Span load_narrowed_span(uint slot, Variety variety) {
    uint end_slot = kept_after(slot);
    Knot from = load_knot(slot), to = load_knot(end_slot);
    mat2x3 start = exact_place(from.offset / style.scale);
    Span span = span_between(slot, end_slot, from, to, variety);
    Part part = visible_part(span, start);

    Cubic c = span.curve;
    float size = length(span.chord);
    bool straight = distance(c.leg0, c.leg1) + distance(c.leg2, c.leg1) < 1e-6 * size;
    if (straight && part.size > 0.0 && !HAS(KS_GENERATED) && span.live.x < span.live.y &&
        span.given_sides.x == span.given_sides.y) {
        vec2 s = part.range;
        vec3 leg = span.chord * (part.size / (3.0 * size));
        span.curve = Cubic(part.start, leg, leg, leg);
        Neighbour onward = Neighbour(leg, leg, 1.0, 1.0, KS_NONE);
        if (part.cut.x)
            span.before = onward;
        if (part.cut.y)
            span.after = onward;
        span.ages = LERP(span.ages.xx, span.ages.yy, s);
        span.live = live_range(span.ages.x, span.ages.y);
        span.half_widths = ATTRIBUTE(span.half_widths.xx, span.half_widths.yy, s);
        span.tiles = is(KS_FITTED) ? LERP(span.tiles.xx, span.tiles.yy, s)
                                   : fract(LERP(span.tiles.x, span.tiles.y, s.x)) +
                                         vec2(0.0, part.size * style.tiles);
        vec4 color = span.color0, data = span.data0;
        span.data0 = LERP(data, span.data1, s.x);
        span.data1 = LERP(data, span.data1, s.y);
        span.color0 = ATTRIBUTE(color, span.color1, s.x);
        span.color1 = ATTRIBUTE(color, span.color1, s.y);
    }
    return span;
}

#endif
