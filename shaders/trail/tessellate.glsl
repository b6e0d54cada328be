// Decides how finely to cut a span, from its error on the screen, and makes its ribs and segments.
#ifndef TESSELLATE_GLSL
#define TESSELLATE_GLSL

#include "trail/oriented.glsl"
#include "trail/sharp.glsl"
#include "trail/stroke.glsl"

const float TOLERANCE = 0.3; // pixels between a segment and the curve, at worst
const int CAP_SEGMENTS = 7;
const float MAX_BODY = float(KS_MOST_SPAN_SEGMENTS) - 2.0 * float(CAP_SEGMENTS) - 2.0;
const float MOST_STOP_RIBS = 72.0;

// Ribs lie on a grid over the whole span, so that they stay still as the head and tail move.
struct Plan {
    Span span;
    ScreenSpan screen;
    Sweep sweep;
    float origin, step;        // of the grid
    int lead, body;            // segments of a round tail cap, and of the live range
    ivec2 stop_ribs;           // the number of the first that the live range has, and how many
    int count;                 // with any for a round head cap or a loose joint; 0 if out of view
    float path, radius, girth; // as in its Extent
    float size;                // pixels: the path, with its depth if it is oriented
    bool small;                // enough for small.comp, which does not clip
};

// What a span covers on the screen, judged by the control points of its live part.
struct Extent {
    bool visible, clear; // clear of the near and far planes
    float path, radius;  // pixels
    float girth;         // the radius, and what perspective may add to it
    float steps;         // that the live part's shape needs
};

vec3 from_clip(vec3 p) {
    return vec3((p.xy - 0.5 * screen_size() * clip_w(p.z)) / frame.focal, p.z);
}

// For a stroke that crosses the near plane. What is in view is at least half as far from that plane
// as from the eye, in any lens that is not extreme, so only a curve that passes close needs many.
float steps_past_eye(vec3 p0, vec3 p1, vec3 p2, vec3 p3) {
    vec3 a = from_clip(p0), b = from_clip(p1), c = from_clip(p2), d = from_clip(p3), chord = d - a;
    float bow = max(length(a - 2.0 * b + c), length(b - 2.0 * c + d));
    float gap =
        length(a + chord * saturate(-dot(a, chord) / max(dot(chord, chord), 1e-30))) - 0.75 * bow;
    return sqrt(0.75 / TOLERANCE * bow / pixel_size(0.5 * gap));
}

Extent extent_of(Span span, Cubic curve) {
    float third = (span.live.y - span.live.x) / 3.0;
    vec3 p0 = position_at(curve, span.live.x), p3 = position_at(curve, span.live.y);
    vec3 p1 = p0 + velocity_at(curve, span.live.x) * third;
    vec3 p2 = p3 - velocity_at(curve, span.live.y) * third;
    if (CURVE == CURVE_LINEAR) {
        p1 = p0;
        p2 = p3;
    }
    vec4 distances = vec4(p0.z, p1.z, p2.z, p3.z);
    float nearest = -largest(max(-distances.xy, -distances.zw));
    float farthest = largest(max(distances.xy, distances.zw));
    float half_width = largest(span.half_widths) * style.widening;
    float bulk = HAS(KS_ORIENTED) ? 2.0 * world_half_width(half_width, farthest) : 0.0;

    Extent extent;
    extent.clear = nearest - bulk > frame.near_distance && farthest + bulk < frame.far_distance;
    vec2 q0 = on_screen(p0), q1 = on_screen(p1), q2 = on_screen(p2), q3 = on_screen(p3);
    vec2 low = min(min(q0, q1), min(q2, q3)), high = max(max(q0, q1), max(q2, q3));
    float w = clip_w(max(nearest - bulk, frame.near_distance));
    extent.radius = clip_radius(half_width, max(nearest, frame.near_distance)) / w;
    // Away from the middle of the view, an oriented ribbon's depth also spreads it over the screen.
    float spread = largest(max(high - 0.5 * screen_size(), 0.5 * screen_size() - low)) +
                   largest(screen_size());
    float reach = HAS(KS_ORIENTED) ? 2.0 * extent.radius + spread * frame.perspective * bulk / w
                                   : extent.radius;
    extent.visible =
        extent.clear ? largest(max(-high, low - screen_size())) < reach + 2.0
                     : farthest + bulk > frame.near_distance && nearest - bulk < frame.far_distance;
    extent.girth = HAS(KS_ORIENTED) ? 0.5 * reach : extent.radius;
    extent.path = extent.clear ? distance(q0, q1) + distance(q1, q2) + distance(q2, q3) : 1e9;

    // Wang's bound on the steps that flatten a cubic, widened for perspective.
    float bow = max(length(q0 - 2.0 * q1 + q2), length(q1 - 2.0 * q2 + q3));
    extent.steps = CURVE == CURVE_LINEAR ? 0.0
                   : extent.clear        ? sqrt(0.75 / TOLERANCE * bow * clip_w(farthest) / w)
                                         : steps_past_eye(p0, p1, p2, p3);
    // A quad is clipped only roughly, which must be fine wherever the cut can be seen.
    if (!extent.clear && HAS(KS_ORIENTED) &&
        (frame.perspective == 0.0 || farthest + bulk >= frame.far_distance))
        extent.steps = MAX_BODY;
    return extent;
}

// For an oriented span that may cross the near plane. Clipping spoils the segment that does, and
// that is out of view if it is short against the ribbon's distance from the eye.
float steps_to_clip(Span span, Sweep sweep) {
    Cubic c = span.curve;
    vec3 chord = chord_of(c), normal = unit_or(cross(chord, sweep.side0), vec3(0.0));
    float bow = length(c.leg0 - c.leg1) + length(c.leg1 - c.leg2);
    float half_width =
        world_half_width(largest(span.half_widths) * style.widening, length(c.start));
    float gap = abs(dot(c.start, normal)) - bow - half_width * sweep.bend;
    float depth = abs(clip_vector(chord).z) + bow;
    return 8.0 * depth * (span.live.y - span.live.x) / max(gap - 4.0 * frame.near_distance, 1e-20);
}

void lay_grid(inout Plan plan, float steps) {
    vec2 live = plan.span.live;
    float alive = live.y - live.x;
    plan.step = 1.0 / ceil(clamp(steps, 1e-3 * alive,
                                 MAX_BODY - 2.0 - (is_sharp() ? MOST_STOP_RIBS : 0.0)) /
                           alive);
    plan.origin = floor(live.x / plan.step) * plan.step;
    plan.body = int(clamp(ceil((live.y - plan.origin) / plan.step - 1e-3), 1.0, MAX_BODY));
    plan.stop_ribs = is_sharp() ? count_stop_ribs(plan.span) : ivec2(0);
    plan.body += plan.stop_ribs.y;
}

Plan plan_span(Span span) {
    Plan plan;
    plan.span = span;
    plan.screen = screen_span_of(span);
    Extent extent = extent_of(span, plan.screen.curve);

    float alive = span.live.y - span.live.x;
    float for_style = style.style_steps * (span.ages.x - span.ages.y) * alive / style.lifetime;
    float steps =
        max(extent.steps, min(for_style + (HAS(KS_TINTED) ? 4.0 * alive : 0.0), extent.path / 4.0));
    int extra = plan.screen.last.leaving != vec2(0.0) ? 2 : 0;
    plan.lead = 0;
    if (HAS(KS_ORIENTED)) {
        plan.sweep = sweep_of(span);
        steps += plan.sweep.bend * alive * sqrt(extent.radius / (2.0 * TOLERANCE));
        steps += extent.clear ? 0.0 : min(steps_to_clip(span, plan.sweep), MAX_BODY);
        bool rounded = style.round_caps != 0.0 && !span.still;
        plan.lead = rounded && has_tail(span) ? CAP_SEGMENTS : 0;
        extra = rounded && has_head(span) ? CAP_SEGMENTS : 0;
    }
    lay_grid(plan, steps);
    plan.count = extent.visible && alive > 0.0 ? plan.lead + plan.body + extra : 0;
    if (HAS(KS_HEADS)) {
        plan.origin = span.live.x;
        plan.step = 0.0;
        plan.body = 1;
        plan.stop_ribs = ivec2(0);
        plan.count =
            extent.visible && LERP(span.ages.x, span.ages.y, span.live.x) < style.lifetime ? 1 : 0;
    }

    plan.path = extent.path;
    plan.radius = extent.radius;
    plan.girth = extent.girth;
    plan.size = !HAS(KS_ORIENTED) ? extent.path
                                  : max(extent.path, length(chord_of(span.curve)) * alive /
                                                         pixel_size(plan.screen.curve.start.z));
    float width = 2.0 * extent.girth;
    float area = (extent.path + float(plan.count) * (width + 2.0)) * (width + 3.0);
    plan.small = extent.clear && width <= pass.small_width &&
                 area <= pass.small_area * float(1u << pass.lane_bits);
    return plan;
}

// The first segment that a lane takes, and one past its last.
ivec2 lane_share(Plan plan, uint lane) {
    return plan.count * ivec2(lane, lane + 1u) >> pass.lane_bits;
}

// Only one of the two is used.
struct Rib {
    StrokeRib stroke;
    OrientedRib oriented;
};

// Segment i runs from rib i to rib i + 1. The ribs of caps and wedges stay at the ends of the body.
float rib_parameter(Plan plan, int index) {
    vec2 live = plan.span.live;
    int step = index - plan.lead;
    // The ribs of stops are merged into the grid. Each that comes earlier moves the grid on by one.
    int place = step;
    float at_stop = -1.0;
    if (HAS(KS_SHARP))
        for (int i = 0; i < plan.stop_ribs.y; i++) {
            float s = stop_rib(plan.span, plan.stop_ribs.x + plan.stop_ribs.y - 1 - i);
            float grid_ribs = floor((s - plan.origin) / plan.step) + 1.0;
            int rank = i + int(clamp(grid_ribs, 1.0, float(plan.body - plan.stop_ribs.y)));
            at_stop = rank == step ? s : at_stop;
            place -= int(rank < step);
        }
    float s = at_stop >= 0.0 ? at_stop : plan.origin + float(place) * plan.step;
    return step >= plan.body ? live.y : clamp(s, live.x, live.y);
}

Rib make_rib(Plan plan, int index) {
    int step = index - plan.lead, beyond = step - clamp(step, 0, plan.body);
    float s = rib_parameter(plan, index);
    Rib rib;
    if (HAS(KS_ORIENTED))
        rib.oriented = oriented_rib(plan.span, plan.sweep, s,
                                    float(beyond) * (0.5 * PI / float(CAP_SEGMENTS)));
    else
        rib.stroke = stroke_rib(plan.span, plan.screen, s);
    if (!HAS(KS_GENERATED | KS_ORIENTED) && beyond > 0)
        rib.stroke = wedge_rib(rib.stroke, plan.screen.last.leaving, beyond > 1);
    if (HAS(KS_HEADS))
        rib.stroke.normal = vec2(1.0, 0.0);
    return rib;
}

Segment make_segment(Plan plan, int index, Rib a, Rib b, bool clip) {
    uint ends = (HAS(KS_HEADS) || (index == 0 && has_tail(plan.span)) ? END0 : 0u) |
                (HAS(KS_HEADS) || (index == plan.count - 1 && has_head(plan.span)) ? END1 : 0u);
    uint rounded = style.round_caps != 0.0 ? ends * (ROUND0 / END0) : 0u;
    if (!HAS(KS_ORIENTED) && index == plan.body) // the first wedge
        a.stroke.slack = vec2(0.0);
    Segment segment = HAS(KS_ORIENTED)
                          ? oriented_segment(a.oriented, b.oriented, track.trail | ends, clip)
                          : stroke_segment(a.stroke, b.stroke, track.trail | ends | rounded, clip);
    segment.w_ratio = clip_w(segment.distances.x) / clip_w(segment.distances.y);
    segment.material = style.material;
    segment.book.zw = vec2(style.columns, style.rows);
    segment.depth_bias = style.depth_bias;
    segment.color0 = max(segment.color0, 0.0);
    segment.color1 = max(segment.color1, 0.0);
    if (segment.color0.a + segment.color1.a <= 0.0)
        segment.box.reach = vec2(0.0);
    return segment;
}

#endif
