// Decides how finely to cut a span, from its error on the screen, and makes any one of its pieces.
#ifndef TESSELLATE_GLSL
#define TESSELLATE_GLSL

#include "trail/sheet.glsl"
#include "trail/stroke.glsl"

const float TOLERANCE = 0.3; // pixels between a piece and the curve, at worst
const int CAP_PIECES = 7;
const float MAX_BODY = float(KS_MAX_PIECES) - 2.0 * float(CAP_PIECES) - 2.0;

// Ribs lie on a grid over the whole span, so that they stay still as the head and tail move.
struct Plan {
    Span span;
    Stroke stroke;
    Sheet sheet;
    float origin, step; // of the grid
    int lead, body;     // pieces of a round tail cap, and of the live range
    int count;          // with any for a round head cap or a loose joint; 0 if out of view
    bool small;         // enough for the fused rasteriser, which does not clip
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
    vec4 distances = vec4(p0.z, p1.z, p2.z, p3.z);
    float nearest = -largest(max(-distances.xy, -distances.zw));
    float farthest = largest(max(distances.xy, distances.zw));
    float half_width = largest(span.half_widths) * batch.widening;
    float bulk = HAS(KS_SHEET) ? 2.0 * world_half_width(half_width, farthest) : 0.0;

    Extent extent;
    extent.clear = nearest - bulk > frame.near_distance && farthest + bulk < frame.far_distance;
    vec2 q0 = on_screen(p0), q1 = on_screen(p1), q2 = on_screen(p2), q3 = on_screen(p3);
    vec2 low = min(min(q0, q1), min(q2, q3)), high = max(max(q0, q1), max(q2, q3));
    float w = clip_w(max(nearest - bulk, frame.near_distance));
    extent.radius = clip_radius(half_width, max(nearest, frame.near_distance)) / w;
    // Away from the middle of the view, a sheet's depth also spreads it over the screen.
    float spread = largest(max(high - 0.5 * screen_size(), 0.5 * screen_size() - low)) +
                   largest(screen_size());
    float reach =
        HAS(KS_SHEET) ? 2.0 * extent.radius + spread * frame.perspective * bulk / w : extent.radius;
    extent.visible =
        extent.clear ? largest(max(-high, low - screen_size())) < reach + 2.0
                     : farthest + bulk > frame.near_distance && nearest - bulk < frame.far_distance;
    extent.girth = HAS(KS_SHEET) ? 0.5 * reach : extent.radius;
    extent.path = extent.clear ? distance(q0, q1) + distance(q1, q2) + distance(q2, q3) : 1e9;

    // Wang's bound on the steps that flatten a cubic, widened for perspective.
    float bow = max(length(q0 - 2.0 * q1 + q2), length(q1 - 2.0 * q2 + q3));
    extent.steps = extent.clear    ? sqrt(0.75 / TOLERANCE * bow * clip_w(farthest) / w)
                   : HAS(KS_SHEET) ? MAX_BODY
                                   : steps_past_eye(p0, p1, p2, p3);
    if (CURVE == CURVE_LINEAR && (extent.clear || !HAS(KS_SHEET)))
        extent.steps = 0.0;
    return extent;
}

void lay_grid(inout Plan plan, float steps) {
    vec2 live = plan.span.live;
    float alive = live.y - live.x;
    plan.step = 1.0 / ceil(clamp(steps, 1e-3 * alive, MAX_BODY - 2.0) / alive);
    plan.origin = floor(live.x / plan.step) * plan.step;
    plan.body = int(clamp(ceil((live.y - plan.origin) / plan.step - 1e-3), 1.0, MAX_BODY));
}

Plan plan_span(uint id) {
    Plan plan;
    Span span = plan.span = load_span(id);
    plan.stroke = stroke_of(span);
    Extent extent = extent_of(span, plan.stroke.curve);

    float alive = span.live.y - span.live.x;
    float for_style = batch.style_steps * (span.ages.x - span.ages.y) * alive / batch.lifetime;
    float steps =
        max(extent.steps, min(for_style + (HAS(KS_TINTED) ? 4.0 * alive : 0.0), extent.path / 4.0));
    int extra = plan.stroke.leaving != vec2(0.0) ? 2 : 0;
    plan.lead = 0;
    if (HAS(KS_SHEET)) {
        plan.sheet = sheet_of(span);
        steps += plan.sheet.bend * alive * sqrt(extent.radius / (2.0 * TOLERANCE));
        plan.lead = batch.round_caps != 0u && has_tail(span) ? CAP_PIECES : 0;
        extra = batch.round_caps != 0u && has_head(span) ? CAP_PIECES : 0;
    }
    lay_grid(plan, steps);
    plan.count = extent.visible && alive > 0.0 ? plan.lead + plan.body + extra : 0;
    if (HAS(KS_HEADS)) {
        plan.origin = span.live.x;
        plan.step = 0.0;
        plan.body = 1;
        plan.count =
            extent.visible && LERP(span.ages.x, span.ages.y, span.live.x) < batch.lifetime ? 1 : 0;
    }

    float width = 2.0 * extent.girth;
    float area = (extent.path + float(plan.count) * (width + 2.0)) * (width + 3.0);
    plan.small =
        extent.clear && width <= batch.fused_width && area <= batch.fused_area * float(batch.lanes);
    return plan;
}

// Cuts the live range evenly into fewer pieces, with no caps or wedges.
void coarsen(inout Plan plan, int count) {
    plan.lead = 0;
    plan.body = plan.count = count;
    plan.origin = plan.span.live.x;
    plan.step = (plan.span.live.y - plan.span.live.x) / float(count);
}

// Ribs before the first and after the last of the body stay at those.
float rib_parameter(Plan plan, int rib) {
    vec2 live = plan.span.live;
    return rib >= plan.body ? live.y : clamp(plan.origin + float(rib) * plan.step, live.x, live.y);
}

float cap_angle(Plan plan, int rib) {
    return float(rib - clamp(rib, 0, plan.body)) * (0.5 * PI / float(CAP_PIECES));
}

Piece make_piece(Plan plan, int index, bool clip) {
    Span span = plan.span;
    int rib = index - plan.lead;
    float s0 = rib_parameter(plan, rib), s1 = rib_parameter(plan, rib + 1);
    uint ends = (index == 0 && has_tail(span) ? END0 : 0u) |
                (index == plan.count - 1 && has_head(span) ? END1 : 0u);
    if (HAS(KS_SHEET))
        return sheet_piece(sheet_rib(span, plan.sheet, s0, cap_angle(plan, rib)),
                           sheet_rib(span, plan.sheet, s1, cap_angle(plan, rib + 1)),
                           span.trail | ends, clip);

    StrokeRib a = stroke_rib(span, plan.stroke, s0, span.live.x);
    StrokeRib b = stroke_rib(span, plan.stroke, s1, span.live.y);
    if (rib >= plan.body)
        make_wedge(a, b, plan.stroke.leaving, rib > plan.body);
    if (HAS(KS_HEADS)) {
        ends = END0 | END1;
        // A stroke conserves its width, not its area, so a disc smaller than a pixel is dimmed.
        a.color = b.color = a.color * min(2.0 * a.radius / clip_w(a.point.z), 1.0);
    }
    uint rounded = batch.round_caps != 0u ? ends * (ROUND0 / END0) : 0u;
    return stroke_piece(a, b, span.trail | ends | rounded, clip);
}

#endif
