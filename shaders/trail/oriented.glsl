// Cuts a span that lies in the world into segments. Its frame is anchored at its two knots by
// src/scene/frames.c, and carried between them here.
#ifndef ORIENTED_GLSL
#define ORIENTED_GLSL

#include "trail/lighting.glsl"
#include "trail/segment.glsl"

// How the side vector sweeps along a span.
struct Sweep {
    vec3 middle_tangent;
    vec3 side0,
        side1;  // if fixed or rough; else the frame at the middle, and a quarter turn from it
    float turn; // about the tangent, from one knot's frame to the other's
    vec3 mitre0, mitre1; // from the span's own tangent to the joint's, at each end
    float bend;          // roughly, radians through which the side vector moves
};

Sweep sweep_of(Span span) {
    vec3 own0 = tangent_at(span.curve, 0.0), own1 = tangent_at(span.curve, 1.0);
    vec3 t0 = joint_tangent(own0, span.before), t1 = joint_tangent(own1, span.after);
    Sweep sweep;
    sweep.middle_tangent = tangent_at(span.curve, 0.5);
    sweep.mitre0 = t0 - own0;
    sweep.mitre1 = t1 - own1;
    if (HAS(KS_FIXED)) {
        sweep.side0 = unpack_side(span.given_sides.x, style.side);
        sweep.side1 = unpack_side(span.given_sides.y, style.side);
        // A ribbon looks the same either way up, and must not narrow on its way to the opposite.
        sweep.side1 *= dot(sweep.side0, sweep.side1) < -0.99 ? -1.0 : 1.0;
        sweep.turn = 0.0;
        sweep.bend = 2.0 * distance(sweep.side0, sweep.side1);
        return sweep;
    }
    vec3 middle = sweep.middle_tangent;
    vec3 from = transport(nearest_side(unpack_side(span.frame_sides.x, t0), t0), t0, middle);
    vec3 to = transport(nearest_side(unpack_side(span.frame_sides.y, t1), t1), t1, middle);
    sweep.side0 = from;
    sweep.side1 = cross(middle, from);
    sweep.turn = atan(dot(to, sweep.side1), dot(to, from));
    sweep.bend = abs(sweep.turn) + 1.5 * (distance(t0, middle) + distance(middle, t1));
    if (span.rough) {
        sweep.side0 = unpack_side(span.frame_sides.x, from);
        sweep.side1 = unpack_side(span.frame_sides.y, to);
        sweep.side1 *= dot(sweep.side0, sweep.side1) < 0.0 ? -1.0 : 1.0;
        sweep.turn = 0.0;
        sweep.bend = 2.0 * distance(sweep.side0, sweep.side1);
    }
    if (HAS(KS_TWISTED)) // at up to twice this rate, but seldom and not for long
        sweep.bend += max(style.twist_amplitude, sqrt(style.twist_amplitude)) * style.twist_rate *
                      (span.ages.x - span.ages.y);
    return sweep;
}

// A cubic B-spline through control angles that come from a hash of the trail and the time.
float twist_at(uint trail, float age) {
    uint seed = hash(trail ^ 0x7a15u);
    float place = batch.twist_phase + fraction_of(seed) - age * style.twist_rate;
    uint number = seed + batch.twist_angle + uint(int(floor(clamp(place, -1e9, 1e9))));
    float t = fract(place), r = 1.0 - t;
    vec4 weights =
        vec4(r * r * r, 4.0 - t * t * (3.0 + 3.0 * r), 4.0 - r * r * (3.0 + 3.0 * t), t * t * t);
    vec4 angles = vec4(fraction_of(hash(number)), fraction_of(hash(number + 1u)),
                       fraction_of(hash(number + 2u)), fraction_of(hash(number + 3u)));
    return style.twist_amplitude * (dot(weights, angles) / 3.0 - 1.0);
}

// A side vector, lengthened where a mitre leans it, so that the ribbon keeps its width.
vec3 mitred(vec3 side, vec3 tangent) {
    float lean = dot(side, tangent);
    return side * inversesqrt(max(1.0 - lean * lean, 0.3));
}

vec3 side_at(Span span, Sweep sweep, float s) {
    if (HAS(KS_FIXED))
        return unit_or(LERP(sweep.side0, sweep.side1, s), sweep.side0);
    float angle = sweep.turn * s;
    if (HAS(KS_TWISTED))
        angle += twist_at(source_number(), LERP(span.ages.x, span.ages.y, s));
    angle -= TAU * round(angle / TAU);
    vec3 own = tangent_at(span.curve, s);
    vec3 tangent = normalize(own + LERP(sweep.mitre0, sweep.mitre1, s));
    vec3 side = transport(sweep.side0 * cos(angle) + sweep.side1 * sin(angle), sweep.middle_tangent,
                          tangent);
    vec3 given = unit_or(LERP(sweep.side0, sweep.side1, s), sweep.side0);
    return span.rough ? given * cos(angle) + nearest_side(cross(own, given), given) * sin(angle)
                      : mitred(side, own);
}

struct OrientedRib {
    vec3 left, right; // in clip space
    vec4 color;
    vec2 uw;
    float weight;
};

// `cap` is an angle around a round cap: 0 at the rib itself, and -pi/2 or pi/2 at the cap's tip.
OrientedRib oriented_rib(Span span, Sweep sweep, float s, float cap) {
    Look look = look_at(span, s);
    vec3 point = position_at(span.curve, s);
    point = STRANDED ? point + stray_from(span, s).place : point;
    float half_width = world_half_width(look.half_width, clip_vector(point).z);
    vec3 side = side_at(span, sweep, s);
    vec3 normal = cross(side, tangent_at(span.curve, s));
    if (HAS(KS_LIT))
        look.color.rgb *= flat_lighting(point, unit_or(normal, vec3(0.0)));
    if (HAS(KS_SHEEN)) { // a slanting line of sight passes through more of the cloth
        float facing = dot(normal, line_of_sight(point));
        look.color.rgb *=
            LERP(1.0, 0.6 * inversesqrt(facing * facing + 0.03), style.material.sheen);
    }
    side *= half_width;
    if (cap != 0.0) {
        point += tangent_at(span.curve, s) * (half_width * sin(cap));
        side *= max(cos(cap), 0.0);
        if (HAS(KS_SOFT))
            look.color *= smoothstep(0.0, style.material.softness, 1.0 - abs(sin(cap)));
    }
    return OrientedRib(clip_point(point - side), clip_point(point + side), look.color, look.uw,
                       weight_at(span, s));
}

// Moves a corner that is outside the near or the far plane onto it, towards `goal`. Returns false
// if the goal is outside too.
bool pull_inside(inout vec3 corner, vec3 goal) {
    float inside = clamp(corner.z, frame.near_distance, frame.far_distance);
    if (inside == corner.z)
        return true;
    float t = (inside - corner.z) / (goal.z - corner.z);
    if (!(t > 0.0 && t <= 1.0))
        return false;
    corner = vec3(LERP(corner.xy, goal.xy, t), inside);
    return true;
}

// Shortens each rib to the part that is inside; a rib with no such part slides towards the other.
void clip_quad(inout OrientedRib a, inout OrientedRib b) {
    bool a_inside = pull_inside(a.left, a.right) && pull_inside(a.right, a.left);
    bool b_inside = pull_inside(b.left, b.right) && pull_inside(b.right, b.left);
    a_inside = a_inside || (pull_inside(a.left, b.left) && pull_inside(a.right, b.right));
    b_inside = b_inside || (pull_inside(b.left, a.left) && pull_inside(b.right, a.right));
    if (!a_inside || !b_inside)
        a.color = b.color = vec4(0.0);
}

// The tighter of the boxes along it and across it.
Box quad_box(Quad quad) {
    vec2 end = quad.start + quad.chord;
    vec2 a = quad.start - quad.rib0, b = quad.start + quad.rib0, c = end + quad.rib1,
         d = end - quad.rib1;
    Box along = box_around(a, b, c, d, unit_or(quad.chord, vec2(1.0, 0.0)));
    Box across = box_around(a, b, c, d, unit_or(quad.rib0 + quad.rib1, vec2(1.0, 0.0)));
    return along.reach.x * along.reach.y < across.reach.x * across.reach.y ? along : across;
}

Segment oriented_segment(OrientedRib a, OrientedRib b, uint bits, bool clip) {
    if (clip)
        clip_quad(a, b);
    vec2 rib0 = 0.5 * (on_screen(a.right) - on_screen(a.left));
    vec2 rib1 = 0.5 * (on_screen(b.right) - on_screen(b.left));
    vec2 start = on_screen(a.left) + rib0, chord = on_screen(b.left) + rib1 - start;
    vec2 any_rib = unit_or(rib0 + rib1, vec2(1.0, 0.0));
    // A fan does not move, but needs a direction to measure across.
    chord = dot(chord, chord) < 1e-6 ? 1e-3 * perpendicular(any_rib) : chord;
    vec2 rises = 0.5 * vec2(a.right.z - a.left.z, b.right.z - b.left.z);

    Segment segment;
    segment.quad = Quad(start, chord, rib0, rib1, perpendicular(unit_or(rib0, any_rib)),
                        perpendicular(unit_or(rib1, any_rib)), rises);
    segment.box = quad_box(segment.quad);
    segment.line_length = length(chord);
    segment.bits = bits;
    segment.color0 = a.color;
    segment.color1 = b.color;
    segment.distances = vec2(a.left.z, b.left.z) + rises;
    segment.weights = vec2(a.weight, b.weight);
    segment.blurs = vec2(signed_blur(segment.distances.x), signed_blur(segment.distances.y));
    if (IS_BLURRED)
        segment.box.reach += 0.5 * floor(blur_square(largest(abs(segment.blurs))) + 1e-3) *
                             (abs(segment.box.axis.x) + abs(segment.box.axis.y));
    segment.texture_us = vec2(a.uw.x, b.uw.x);
    segment.book.xy = vec2(a.uw.y, b.uw.y);
    return segment;
}

#endif
