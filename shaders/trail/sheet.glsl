// Cuts a span that lies in the world into pieces. Its frame is anchored at its two knots by
// src/scene/frames.c, and carried between them here.
#ifndef SHEET_GLSL
#define SHEET_GLSL

#include "trail/curve.glsl"
#include "trail/piece.glsl"

struct Sheet {
    vec3 middle_tangent;
    vec3 side0, side1;   // fixed sides; or else the frame at the middle, and a quarter turn from it
    float turn;          // about the tangent, from one knot's frame to the other's
    vec3 mitre0, mitre1; // from the span's own tangent to the joint's, at each end
    float bend;          // roughly, radians through which the side vector moves
};

vec3 unpack_side(uint bits, vec3 fallback) {
    vec2 xy = (vec2(bits & 0xffffu, bits >> 16) - 32768.0) / 32767.0;
    float z = 1.0 - abs(xy.x) - abs(xy.y);
    vec2 folded = (1.0 - abs(xy.yx)) * vec2(xy.x < 0.0 ? -1.0 : 1.0, xy.y < 0.0 ? -1.0 : 1.0);
    return bits == 0u ? fallback : normalize(vec3(z < 0.0 ? folded : xy, z));
}

vec3 nearest_side(vec3 guess, vec3 tangent) {
    vec3 any_side =
        cross(abs(tangent.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(0.0, 0.0, 1.0), tangent);
    vec3 side = guess - tangent * dot(guess, tangent);
    return normalize(dot(side, side) > 1e-10 ? side : any_side);
}

vec3 transport(vec3 side, vec3 from, vec3 to) {
    return nearest_side(side - (from + to) * (dot(side, to) / max(1.0 + dot(from, to), 1e-4)), to);
}

vec3 tangent_at(Cubic curve, float s) {
    vec3 velocity = velocity_at(curve, s);
    return unit_or(velocity / max(largest(abs(velocity)), 1e-30), vec3(1.0, 0.0, 0.0));
}

vec3 joint_tangent(vec3 own, Neighbour other) {
    vec3 theirs = other.chord == vec3(0.0) ? own : unit_or(other.heading, own);
    return CURVE == CURVE_SMOOTH || dot(own, theirs) < KS_MITRE_COSINE ? own
                                                                       : normalize(own + theirs);
}

Sheet sheet_of(Span span) {
    vec3 own0 = tangent_at(span.curve, 0.0), own1 = tangent_at(span.curve, 1.0);
    vec3 t0 = joint_tangent(own0, span.before), t1 = joint_tangent(own1, span.after);
    Sheet sheet;
    sheet.middle_tangent = tangent_at(span.curve, 0.5);
    sheet.mitre0 = t0 - own0;
    sheet.mitre1 = t1 - own1;
    if (HAS(KS_FIXED)) {
        sheet.side0 = unpack_side(span.given_sides.x, batch.side.xyz);
        sheet.side1 = unpack_side(span.given_sides.y, batch.side.xyz);
        // A ribbon looks the same either way up, and must not narrow on its way to the opposite.
        sheet.side1 *= dot(sheet.side0, sheet.side1) < -0.99 ? -1.0 : 1.0;
        sheet.turn = 0.0;
        sheet.bend = 2.0 * distance(sheet.side0, sheet.side1);
        return sheet;
    }
    vec3 middle = sheet.middle_tangent;
    vec3 from = transport(nearest_side(unpack_side(span.frame_sides.x, t0), t0), t0, middle);
    vec3 to = transport(nearest_side(unpack_side(span.frame_sides.y, t1), t1), t1, middle);
    sheet.side0 = from;
    sheet.side1 = cross(middle, from);
    sheet.turn = atan(dot(to, sheet.side1), dot(to, from));
    sheet.bend = abs(sheet.turn) + 1.5 * (distance(t0, middle) + distance(middle, t1));
    if (HAS(KS_TWISTED)) // at up to twice this rate, but seldom and not for long
        sheet.bend +=
            max(batch.twist, sqrt(batch.twist)) * batch.twist_rate * (span.ages.x - span.ages.y);
    return sheet;
}

// A cubic B-spline through control angles that come from a hash of the trail and the time.
float twist_at(uint trail, float age) {
    uint seed = hash(trail ^ 0x7a15u);
    float place = batch.twist_fraction + fraction_of(seed) - age * batch.twist_rate;
    uint cell = seed + batch.twist_cell + uint(int(floor(clamp(place, -1e9, 1e9))));
    float t = fract(place), r = 1.0 - t;
    vec4 weights =
        vec4(r * r * r, 4.0 - t * t * (3.0 + 3.0 * r), 4.0 - r * r * (3.0 + 3.0 * t), t * t * t);
    vec4 angles = vec4(fraction_of(hash(cell)), fraction_of(hash(cell + 1u)),
                       fraction_of(hash(cell + 2u)), fraction_of(hash(cell + 3u)));
    return batch.twist * (dot(weights, angles) / 3.0 - 1.0);
}

// A side vector, lengthened where a mitre leans it, so that the ribbon keeps its width.
vec3 mitred(vec3 side, vec3 tangent) {
    float lean = dot(side, tangent);
    return side * inversesqrt(max(1.0 - lean * lean, 0.3));
}

vec3 side_at(Span span, Sheet sheet, float s) {
    if (HAS(KS_FIXED))
        return unit_or(LERP(sheet.side0, sheet.side1, s), sheet.side0);
    float angle = sheet.turn * s;
    if (HAS(KS_TWISTED))
        angle += twist_at(span.trail, LERP(span.ages.x, span.ages.y, s));
    angle -= TAU * round(angle / TAU);
    vec3 own = tangent_at(span.curve, s);
    vec3 tangent = normalize(own + LERP(sheet.mitre0, sheet.mitre1, s));
    vec3 side = transport(sheet.side0 * cos(angle) + sheet.side1 * sin(angle), sheet.middle_tangent,
                          tangent);
    return mitred(side, own);
}

struct SheetRib {
    vec3 left, right; // in eye space, and then in clip space
    vec4 color;
    float u;
};

// `cap` is an angle around a round cap: 0 at the rib itself, and -pi/2 or pi/2 at the cap's tip.
SheetRib sheet_rib(Span span, Sheet sheet, float s, float cap) {
    Style style = style_at(span, s);
    vec3 point = position_at(span.curve, s);
    float half_width = world_half_width(style.half_width, clip_vector(point).z);
    vec3 side = side_at(span, sheet, s);
    if (HAS(KS_SHEEN)) { // a slanting line of sight passes through more of the cloth
        vec3 sight = frame.perspective != 0.0 ? unit_or(point, side) : frame.to_clip[2].xyz;
        float facing = dot(cross(side, tangent_at(span.curve, s)), sight);
        style.color.rgb *= LERP(1.0, 0.6 * inversesqrt(facing * facing + 0.03), batch.sheen);
    }
    side *= half_width;
    if (cap != 0.0) {
        point += tangent_at(span.curve, s) * (half_width * sin(cap));
        side *= max(cos(cap), 0.0);
        if (HAS(KS_SOFT))
            style.color *= smoothstep(0.0, softness(), 1.0 - abs(sin(cap)));
    }
    return SheetRib(point - side, point + side, style.color, style.u);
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
void clip_sheet(inout SheetRib a, inout SheetRib b) {
    bool a_inside = pull_inside(a.left, a.right) && pull_inside(a.right, a.left);
    bool b_inside = pull_inside(b.left, b.right) && pull_inside(b.right, b.left);
    a_inside = a_inside || (pull_inside(a.left, b.left) && pull_inside(a.right, b.right));
    b_inside = b_inside || (pull_inside(b.left, a.left) && pull_inside(b.right, a.right));
    if (!a_inside || !b_inside)
        a.color = b.color = vec4(0.0);
}

Piece sheet_piece(SheetRib a, SheetRib b, uint bits, bool clip) {
    a.left = clip_point(a.left);
    a.right = clip_point(a.right);
    b.left = clip_point(b.left);
    b.right = clip_point(b.right);
    if (clip)
        clip_sheet(a, b);
    vec2 rib0 = 0.5 * (on_screen(a.right) - on_screen(a.left));
    vec2 rib1 = 0.5 * (on_screen(b.right) - on_screen(b.left));
    vec2 start = on_screen(a.left) + rib0, chord = on_screen(b.left) + rib1 - start;
    vec2 any_rib = unit_or(rib0 + rib1, vec2(1.0, 0.0));
    vec4 normals =
        vec4(perpendicular(unit_or(rib0, any_rib)), perpendicular(unit_or(rib1, any_rib)));
    vec2 rises = 0.5 * vec2(a.right.z - a.left.z, b.right.z - b.left.z);
    return Piece(vec4(start, chord), vec4(rib0, rib1), normals, vec3(length(chord), rises), bits,
                 a.color, b.color, vec4(vec2(a.left.z, b.left.z) + rises, a.u, b.u));
}

#endif
