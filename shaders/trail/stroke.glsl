// Cuts a span that faces the eye into pieces.
#ifndef STROKE_GLSL
#define STROKE_GLSL

#include "trail/curve.glsl"
#include "trail/piece.glsl"

// A span in clip space, and how it meets its neighbours on the screen.
struct Stroke {
    Cubic curve;
    vec2 tilts;   // of the cuts at the live range's ends: the tangent of the angle from square
    vec2 leaving; // the next span's direction, if wedges must fill the joint with it; else zero
};

// How fast a clip-space point moves on the screen, in pixels.
vec2 screen_velocity(vec3 point, vec3 velocity) {
    float w = clip_w(point.z);
    return (velocity.xy - point.xy * (velocity.z * frame.perspective / w)) / w;
}

// The half width in pixels, times w: unlike the half width itself, it is linear in clip space.
float clip_radius(float half_width, float view_distance) {
    return half_width * LERP(frame.focal, clip_w(view_distance), batch.in_pixels);
}

// Two strokes share the bisector of a joint as their cut only if each is long enough to fill what
// the other gives up. Both sides work this out from the same values. Returns the tangent of half
// the turn, and sets `loose` if the strokes must overlap instead.
float joint_tilt(vec2 arriving, vec2 leaving, float shorter, float radius, out bool loose) {
    float sine = cross2(arriving, leaving), cosine = dot(arriving, leaving);
    float tilt = sine / max(1.0 + cosine, 1e-9);
    loose = cosine < -0.95 || (radius + 0.5) * max(abs(sine), abs(tilt)) > shorter + 1e-3;
    return loose ? 0.0 : tilt;
}

// The tilt where the span meets a neighbour, at s = 0 or 1, and that neighbour's direction if the
// joint is loose.
float meet(Span span, Cubic curve, Neighbour other, float s, out vec2 loose_direction) {
    vec3 point = position_at(curve, s);
    vec2 own = unit_or(screen_velocity(point, velocity_at(curve, s)), vec2(1.0, 0.0));
    vec2 theirs = unit_or(screen_velocity(point, clip_vector(other.heading)), own);
    float shorter = min(length(screen_velocity(point, curve.leg0 + curve.leg1 + curve.leg2)) *
                            (span.live.y - span.live.x),
                        length(screen_velocity(point, clip_vector(other.chord))) * other.alive);
    float radius = clip_radius(style_at(span, s).half_width, point.z) / clip_w(point.z);
    bool loose;
    float tilt = joint_tilt(own, theirs, shorter, radius, loose);
    bool meets = point.z > frame.near_distance && !(s == 0.0 ? has_tail(span) : has_head(span));
    loose_direction = meets && loose ? theirs : vec2(0.0);
    return meets ? tilt : 0.0;
}

Stroke stroke_of(Span span) {
    Cubic c = span.curve;
    Stroke stroke = Stroke(
        Cubic(clip_point(c.start), clip_vector(c.leg0), clip_vector(c.leg1), clip_vector(c.leg2)),
        vec2(0.0), vec2(0.0));
    // Generated and smooth paths have no corners.
    if (CURVE != CURVE_SMOOTH && !HAS(KS_HEADS) && batch.interval == 0.0) {
        vec2 arriving;
        stroke.tilts.x = meet(span, stroke.curve, span.before, 0.0, arriving);
        stroke.tilts.y = meet(span, stroke.curve, span.after, 1.0, stroke.leaving);
    }
    return stroke;
}

struct StrokeRib {
    vec3 point;
    float radius; // as from clip_radius
    vec2 normal;  // of the cut, of any length; zero for square to the piece
    float slack;  // pixels beyond the rib, towards its own end of the span, before rounding starts
    vec4 color;
    float u;
};

// `end` is the end of the live range on the rib's side of its piece.
StrokeRib stroke_rib(Span span, Stroke stroke, float s, float end) {
    Style style = style_at(span, s);
    vec3 point = position_at(stroke.curve, s);
    vec2 velocity = screen_velocity(point, velocity_at(stroke.curve, s));
    float radius = clip_radius(style.half_width, point.z);
    // Tilting every cut a little keeps a joint's cut from crossing the ones beside it.
    float tilt = LERP(stroke.tilts.x, stroke.tilts.y,
                      (s - span.live.x) / max(span.live.y - span.live.x, 1e-30));
    float slack =
        min(abs(end - s) * length(velocity), (radius / clip_w(point.z) + 1.0) * abs(tilt));
    return StrokeRib(point, radius, velocity + perpendicular(velocity) * tilt, slack + 0.5,
                     style.color, style.u);
}

// Narrows a range of t to where a + (b - a) t is not negative.
void keep_positive(inout vec2 range, float a, float b) {
    float t = a / (a - b);
    if (a < 0.0)
        range.x = b < 0.0 ? 2.0 : max(range.x, t);
    else if (b < 0.0)
        range.y = min(range.y, t);
}

StrokeRib rib_between(StrokeRib a, StrokeRib b, float t) {
    vec3 point = LERP(a.point, b.point, t);
    point.z = max(point.z, frame.near_distance);
    return StrokeRib(point, max(LERP(a.radius, b.radius, t), 0.0), vec2(0.0), 0.5,
                     LERP(a.color, b.color, t), LERP(a.u, b.u, t));
}

// Clips to the near and far planes, and to where the stroke can touch the screen.
void clip_stroke(inout StrokeRib a, inout StrokeRib b, inout uint bits) {
    vec2 range = vec2(0.0, 1.0);
    keep_positive(range, a.point.z - frame.near_distance, b.point.z - frame.near_distance);
    keep_positive(range, frame.far_distance - a.point.z, frame.far_distance - b.point.z);
    vec2 w = vec2(clip_w(a.point.z), clip_w(b.point.z));
    vec2 margin = 8.0 * vec2(a.radius, b.radius) + 64.0 * w; // wider than any tilted cut reaches
    for (int axis = 0; axis < 2; axis++) {
        vec2 x = vec2(a.point[axis], b.point[axis]);
        vec2 low = x + margin, high = w * screen_size()[axis] - x + margin;
        keep_positive(range, low.x, low.y);
        keep_positive(range, high.x, high.y);
    }
    StrokeRib first = rib_between(a, b, min(range.x, 1.0)), last = rib_between(a, b, range.y);
    if (range.x > 0.0) {
        a = first;
        bits = bits & ~ROUND0 | END0;
    }
    if (range.y < 1.0) {
        b = last;
        bits = bits & ~ROUND1 | END1;
    }
    if (range.x >= range.y)
        a.color = b.color = vec4(0.0);
}

vec2 cut_normal(vec2 normal, vec2 direction) {
    normal = largest(abs(normal)) > 1e-20 ? normal : direction;
    return normal / largest(abs(normal));
}

Piece stroke_piece(StrokeRib a, StrokeRib b, uint bits, bool clip) {
    if (clip)
        clip_stroke(a, b, bits);
    vec2 start = on_screen(a.point), chord = on_screen(b.point) - start;
    float chord_length = length(chord);
    vec2 direction =
        chord_length > 1e-2 ? chord / chord_length : unit_or(a.normal + b.normal, vec2(1.0, 0.0));
    vec4 cuts = vec4(cut_normal(a.normal, direction), cut_normal(b.normal, direction));
    vec2 to_length = 1.0 / max(vec2(dot(cuts.xy, direction), dot(cuts.zw, direction)), 0.05);
    vec2 square = vec2((bits & ROUND0) != 0u ? 0.0 : -a.slack,
                       (bits & ROUND1) != 0u ? chord_length : chord_length + b.slack);
    return Piece(vec4(start, direction), cuts, vec4(to_length, square),
                 vec3(chord_length, a.radius / clip_w(a.point.z), b.radius / clip_w(b.point.z)),
                 bits, a.color, b.color, vec4(a.point.z, b.point.z, a.u, b.u));
}

// Makes two ribs at a span's end into one of the two wedges that fill the outside of a loose joint.
void make_wedge(inout StrokeRib a, inout StrokeRib b, vec2 leaving, bool second) {
    vec2 arriving = unit_or(a.normal, leaving);
    vec2 middle = unit_or(arriving + leaving, perpendicular(arriving));
    a.normal = second ? middle : arriving;
    b.normal = second ? leaving : middle;
    a.slack = b.slack = 0.0;
}

#endif
