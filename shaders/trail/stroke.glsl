// Cuts a span that faces the eye into segments.
#ifndef STROKE_GLSL
#define STROKE_GLSL

#include "trail/lighting.glsl"
#include "trail/segment.glsl"

// How a span meets a neighbour on the screen.
struct Joint {
    float tilt;   // of the cut: the tangent of its angle from square
    float room;   // pixels of ribbon on the shorter side; 0 at an end, or where the colour may jump
    vec2 leaving; // the neighbour's direction, if wedges must fill the joint; else zero
};

// A span in clip space, with the joints at the ends of its live range.
struct ScreenSpan {
    Cubic curve;
    Joint first, last;
};

// How fast a clip-space point moves on the screen, in pixels.
vec2 screen_velocity(vec3 point, vec3 velocity) {
    float w = clip_w(point.z);
    return (velocity.xy - point.xy * (velocity.z * frame.perspective / w)) / w;
}

// The half width in pixels, times w: unlike the half width itself, it is linear in clip space.
float clip_radius(float half_width, float view_distance) {
    return half_width * LERP(frame.focal, clip_w(view_distance), style.in_pixels);
}

const float FOLD_COSINE = -0.95; // a sharper turn folds back

// Two strokes share the bisector of a joint as their cut only if each is long enough to fill what
// the other gives up. Both sides work this out from the same values. Returns the tangent of half
// the turn, and sets `loose` if the strokes must overlap instead.
float joint_tilt(vec2 arriving, vec2 leaving, float shorter, float radius, out bool loose) {
    float sine = cross2(arriving, leaving), cosine = dot(arriving, leaving);
    float tilt = sine / max(1.0 + cosine, 1e-9);
    loose = cosine < FOLD_COSINE || (radius + 0.5) * max(abs(sine), abs(tilt)) > shorter + 1e-3;
    return loose ? 0.0 : tilt;
}

// On the open strand, if there is one. `curve` is the span's, in clip space.
Motion clip_motion(Span span, Cubic curve, float s) {
    Motion motion = Motion(position_at(curve, s), velocity_at(curve, s)),
           stray = stray_from(span, s);
    if (STRANDED)
        motion = Motion(motion.place + clip_vector(stray.place),
                        motion.velocity + clip_vector(stray.velocity));
    return motion;
}

// `s` is 0 or 1.
Joint meet(Span span, Cubic curve, Neighbour other, float s) {
    Motion motion = clip_motion(span, curve, s);
    vec3 point = motion.place;
    float shorter =
        min(length(screen_velocity(point, chord_of(curve))) * (span.live.y - span.live.x),
            length(screen_velocity(point, clip_vector(other.chord))) * other.alive);
    bool meets = point.z > frame.near_distance && !(s == 0.0 ? has_tail(span) : has_head(span));
    bool jumps = other.paused && (style.fade > 0.0 || style.style_steps > 0.0 || HAS(KS_TINTED));
    Joint joint = Joint(0.0, meets && !jumps ? shorter : 0.0, vec2(0.0));
    // Generated paths have no corners, and smooth ones have them only beside a merged span.
    // Their strands have slight ones where the pace changes.
    bool rounded = CURVE == CURVE_SMOOTH && !span.merged && other.spans == 1.0 && !STRANDED;
    if (HAS(KS_GENERATED) || rounded || !meets)
        return joint;

    vec3 heading = other.heading;
    if (STRANDED)
        heading += stray_at(Motion(position_at(span.curve, s), heading),
                            vec2(LERP(span.ages.x, span.ages.y, s), -other.seconds))
                       .velocity;
    vec2 own = unit_or(screen_velocity(point, motion.velocity), vec2(1.0, 0.0));
    vec2 theirs = unit_or(screen_velocity(point, clip_vector(heading)), own);
    float radius = clip_radius(look_at(span, s).half_width, point.z) / clip_w(point.z);
    bool loose;
    joint.tilt = joint_tilt(own, theirs, shorter, radius, loose);
    return loose ? Joint(0.0, 0.0, theirs) : joint;
}

ScreenSpan screen_span_of(Span span, bool with_joints) {
    Cubic c = span.curve;
    c = Cubic(clip_point(c.start), clip_vector(c.leg0), clip_vector(c.leg1), clip_vector(c.leg2));
    ScreenSpan screen = ScreenSpan(c, Joint(0.0, 0.0, vec2(0.0)), Joint(0.0, 0.0, vec2(0.0)));
    if (with_joints && !HAS(KS_HEADS | KS_ORIENTED))
        screen = ScreenSpan(c, meet(span, c, span.before, 0.0), meet(span, c, span.after, 1.0));
    return screen;
}

struct StrokeRib {
    vec3 point;
    float radius; // as from clip_radius
    vec2 normal;  // of the cut, of any length; zero for square to the segment
    float fade;   // pixels over which the cut fades
    vec2 slack; // pixels of straight ribbon before and after the rib, where rounding must not start
    vec4 color;
    vec2 uw;
    vec3 light; // as from light_on_tube
    float weight;
};

// Inside a ribbon, a sharp cut gives most pixels to one segment alone, which saves adding to them
// twice. Near an end it fades over a whole pixel, as the end itself does, so that the end moves
// evenly, and so it does where a stop may be sharp.
const float SHARPEST_CUT = 0.125;

// Spans that share a cut share their tangent there, so that the light runs smoothly over it.
vec3 tube_tangent(Span span, ScreenSpan screen, float s) {
    vec3 first = tangent_at(span.curve, 0.0), last = tangent_at(span.curve, 1.0);
    vec3 turn0 = screen.first.room > 0.0 ? joint_tangent(first, span.before) - first : vec3(0.0);
    vec3 turn1 = screen.last.room > 0.0 ? joint_tangent(last, span.after) - last : vec3(0.0);
    return unit_or(tangent_at(span.curve, s) + LERP(turn0, turn1, s), first);
}

StrokeRib stroke_rib(Span span, ScreenSpan screen, float s) {
    Look look = look_at(span, s);
    Motion motion = clip_motion(span, screen.curve, s);
    vec3 point = motion.place;
    vec2 velocity = screen_velocity(point, motion.velocity);
    float radius = clip_radius(look.half_width, point.z);
    // Tilting every cut a little keeps a joint's cut from crossing the ones beside it.
    vec2 to_ends = vec2(s - span.live.x, span.live.y - s);
    float tilt = LERP(screen.first.tilt, screen.last.tilt,
                      to_ends.x / max(span.live.y - span.live.x, 1e-30));
    vec2 pixels = to_ends * length(velocity),
         room = pixels + vec2(screen.first.room, screen.last.room);
    float least_room = to_ends.x == 0.0 ? room.x : to_ends.y == 0.0 ? room.y : min(room.x, room.y);
    vec3 light = vec3(0.0);
    if (IS_TUBE) {
        light = light_on_tube(position_at(span.curve, s), tube_tangent(span, screen, s));
        look.color.rgb *= shaded();
    }
    return StrokeRib(point, radius, velocity + perpendicular(velocity) * tilt,
                     is_sharp() ? 1.0 : clamp(2.0 - least_room, SHARPEST_CUT, 1.0),
                     min(pixels, (radius / clip_w(point.z) + 1.0) * abs(tilt)) + 0.5, look.color,
                     look.uw, light, weight_at(span, s));
}

// Turns the last rib of a span to the middle or the far side of the two wedges that fill the
// outside of a loose joint.
StrokeRib wedge_rib(StrokeRib last, vec2 leaving, bool far_side) {
    vec2 arriving = unit_or(last.normal, leaving);
    last.normal = far_side ? leaving : unit_or(arriving + leaving, perpendicular(arriving));
    last.slack = vec2(0.0);
    vec2 turn = vec2(dot(arriving, last.normal), cross2(arriving, last.normal));
    last.light.xy *= mat2(turn, perpendicular(turn));
    return last;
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
    return StrokeRib(point, max(LERP(a.radius, b.radius, t), 0.0), vec2(0.0), 1.0, vec2(0.5),
                     LERP(a.color, b.color, t), LERP(a.uw, b.uw, t), LERP(a.light, b.light, t),
                     LERP(a.weight, b.weight, t));
}

// Clips to the near and far planes, and to where the stroke can touch the screen.
void clip_stroke(inout StrokeRib a, inout StrokeRib b, inout uint bits) {
    vec2 range = vec2(0.0, 1.0);
    keep_positive(range, a.point.z - frame.near_distance, b.point.z - frame.near_distance);
    keep_positive(range, frame.far_distance - a.point.z, frame.far_distance - b.point.z);
    vec2 w = vec2(clip_w(a.point.z), clip_w(b.point.z));
    vec2 margin =
        8.0 * vec2(a.radius, b.radius) + (64.0 + 2.0 * blur_margin()) * w; // past any tilted cut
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

// How a stroke ends, at its first rib and its second. Lengths are in pixels along its line.
struct Cuts {
    vec4 normals;
    vec2 fades;
    vec2 places, square; // from its start: the cuts, and the range that is not rounded
    bvec2 open;          // there is no cut, but only a round cap
};

Box stroke_box(vec2 start, vec2 direction, float radius, Cuts cuts) {
    radius += 0.5 * filter_width(direction);
    vec4 normals = cuts.normals;
    vec2 leans = abs(vec2(cross2(direction, normals.xy), cross2(direction, normals.zw)));
    vec2 reach = (0.5 * cuts.fades + radius * leans) /
                 max(vec2(dot(direction, normals.xy), dot(direction, normals.zw)), 1e-9);
    float low = max(cuts.open.x ? -1e30 : cuts.places.x - reach.x, cuts.square.x - radius);
    float high = min(cuts.open.y ? 1e30 : cuts.places.y + reach.y, cuts.square.y + radius);
    return Box(start + direction * (0.5 * (low + high)), direction,
               vec2(0.5 * (high - low), radius));
}

// Blurring is linear, so each segment is blurred by itself and they overlap: its cuts fade over the
// blur and turn square, and a round cap becomes a square one of the same area.
void blur_cuts(inout Cuts cuts, vec2 direction, vec2 radii, vec2 blurs) {
    vec2 lost = blurs / (blurs + radii + 0.5), squared = min(blurs / (radii + 0.5), 1.0);
    cuts.normals = vec4(cut_normal(LERP(cuts.normals.xy, direction, lost.x), direction),
                        cut_normal(LERP(cuts.normals.zw, direction, lost.y), direction));
    // The fades of a short segment must agree, or their difference would go below zero.
    blurs = LERP(vec2(0.5 * (blurs.x + blurs.y)), blurs,
                 saturate(cuts.places.y / (2.0 * abs(blurs.x - blurs.y) + 1e-6) - 1.0));
    vec2 widths = blurs * (sqrt(5.0) / filter_width(direction));
    cuts.fades = sqrt(cuts.fades * cuts.fades + widths * widths);

    const vec2 OUTWARD = vec2(-1.0, 1.0);
    vec2 capped = vec2(cuts.open), slack = blurs * (0.5 * sqrt(5.0));
    float softness = style.material.softness;
    vec2 lengths = radii * (disc_light(1.0, softness) / (4.0 - 2.0 * softness));
    cuts.places += OUTWARD * capped * LERP(radii + 1.5, lengths, squared);
    cuts.square += OUTWARD * LERP(slack, (slack + radii + 1.0) * squared * squared, capped);
    cuts.open = bvec2(false);
}

Segment stroke_segment(StrokeRib a, StrokeRib b, uint bits, bool clip) {
    if (clip)
        clip_stroke(a, b, bits);
    vec2 start = on_screen(a.point), chord = on_screen(b.point) - start;
    float line_length = length(chord);
    vec2 direction =
        line_length > 1e-2 ? chord / line_length : unit_or(a.normal + b.normal, vec2(1.0, 0.0));
    vec2 ws = vec2(clip_w(a.point.z), clip_w(b.point.z)), radii = vec2(a.radius, b.radius) / ws;
    // The filter makes a hairline's cap a pixel wide, so it starts early to have its true area.
    vec2 early = min(PI / 8.0 * max(1.0 - 2.0 * radii, 0.0), 0.5 * line_length);
    bvec2 open = bvec2((bits & ROUND0) != 0u, (bits & ROUND1) != 0u);
    Cuts cuts = Cuts(
        vec4(cut_normal(a.normal, direction), cut_normal(b.normal, direction)),
        vec2(a.fade, b.fade), vec2(0.0, line_length),
        vec2(open.x ? early.x : -a.slack.x, line_length + (open.y ? -early.y : b.slack.y)), open);
    vec2 blurs = IS_BLURRED ? vec2(signed_blur(a.point.z), signed_blur(b.point.z)) : vec2(0.0);
    if (IS_BLURRED)
        blur_cuts(cuts, direction, radii, abs(blurs));
    vec2 facing = vec2(dot(cuts.normals.xy, direction), dot(cuts.normals.zw, direction));
    float middle = 0.5 * (cuts.square.x + cuts.square.y), scale = 1.0 / filter_width(direction);

    Segment segment;
    segment.stroke =
        Stroke(start + direction * middle - 0.5, direction * scale, cuts.normals.xy / cuts.fades.x,
               cuts.normals.zw / cuts.fades.y, (middle - cuts.places) * facing / cuts.fades,
               cuts.fades / max(facing, 0.05), radii * scale, (cuts.square.y - middle) * scale,
               a.light, b.light);
    segment.box =
        stroke_box(start, direction, largest(radii) + KS_BLUR_REACH * largest(abs(blurs)), cuts);
    segment.blurs = blurs * scale;
    segment.weights = vec2(a.weight, b.weight);
    segment.line_length = line_length;
    segment.bits = bits;
    segment.color0 = a.color;
    segment.color1 = b.color;
    segment.distances = vec2(a.point.z, b.point.z);
    segment.texture_us = vec2(a.uw.x, b.uw.x);
    segment.book.xy = vec2(a.uw.y, b.uw.y);
    return segment;
}

#endif
