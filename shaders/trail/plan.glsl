// Decides how finely to cut a span, from its error on the screen.
#ifndef PLAN_GLSL
#define PLAN_GLSL

#include "common/defocus.glsl"
#include "trail/sharp.glsl"
#include "trail/sweep.glsl"

const float TOLERANCE = 0.3; // pixels between a segment and the curve, at worst
const int CAP_SEGMENTS = 7;  // of an oriented ribbon's round end
const float MAX_BODY = float(KS_MOST_SPAN_SEGMENTS) - 2.0 * float(CAP_SEGMENTS) - 2.0;
const float MOST_STOP_RIBS = 72.0;

// Ribs lie on a grid over the whole span, so that they stay still as the head and tail move.
struct Plan {
    Span span;
    Cubic curve; // in clip space
    Sweep sweep;
    float steps;        // that the live range wants
    float origin, step; // of the grid
    float path, radius; // as in Extent
    float spread;       // half a pixel, in lifetimes
    int lead, body;     // segments of a round tail cap, and of the live range
    ivec2 stop_ribs;    // the number of the first that the live range has, and how many
    int count;          // with any for a round head cap; 0 if it is out of view
};

// What a span covers on the screen, judged by the control points of its live part.
struct Extent {
    bool visible, clear; // clear of the near and far planes
    float path, radius;  // pixels
    float steps;         // that the live part's shape needs
    float end_on;        // as from end_on_of
    float doublings;     // of its size on the screen, from one end to the other
    vec2 blurs;          // pixels: the least and the greatest
};

// The half width in pixels, times w: unlike the half width itself, it is linear in clip space.
float clip_radius(float half_width, float view_distance) {
    return half_width * LERP(frame.focal, clip_w(view_distance), style.in_pixels);
}

// From 0 to 1: how far a stroke that goes `deep` pixels from the eye and `path` over the screen is
// seen from behind, so that perspective sweeps its nearer discs over its further ones. `growth` is
// what perspective adds to its radius. Hairlines and noise never count.
float end_on_of(float deep, float path, float growth, float radius) {
    path += 1e-6;
    return saturate(deep / (1.5 * path) - 1.0) * saturate(5.0 * growth / path - 0.5) *
           saturate(0.5 * deep - 0.5) * saturate(0.5 * radius - 1.0);
}

vec3 from_clip(vec3 p) {
    return vec3((p.xy - 0.5 * screen_size() * clip_w(p.z)) / frame.focal, p.z);
}

// For a stroke that crosses the near plane. What is in view is at least half as far from that plane
// as from the eye, in any lens that is not extreme, so only a curve that passes close needs many.
float steps_past_eye(vec3 p0, vec3 p1, vec3 p2, vec3 p3) {
    vec3 a = from_clip(p0), b = from_clip(p1), c = from_clip(p2), d = from_clip(p3), chord = d - a;
    float bow = max(length(a - 2.0 * b + c), length(b - 2.0 * c + d));
    float gap = gap_to_eye(a, chord) - 0.75 * bow;
    return sqrt(0.75 / TOLERANCE * bow / pixel_size(0.5 * gap));
}

Extent extent_of(Span span, Cubic curve) {
    float third = (span.live.y - span.live.x) / 3.0;
    vec3 p0 = position_at(curve, span.live.x), p3 = position_at(curve, span.live.y);
    vec3 p1 = p0 + velocity_at(curve, span.live.x) * third;
    vec3 p2 = p3 - velocity_at(curve, span.live.y) * third;
    float half_width = largest(span.half_widths) * style.widening, stray = strand_reach();
    float nearest = min(min(p0.z, p1.z), min(p2.z, p3.z)) - stray;
    float farthest = max(max(p0.z, p1.z), max(p2.z, p3.z)) + stray;
    float bulk = is(KS_ORIENTED) ? 2.0 * world_half_width(half_width, farthest) : 0.0;

    Extent extent;
    extent.clear = nearest - bulk > frame.near_distance && farthest + bulk < frame.far_distance;
    vec2 q0 = on_screen(p0), q1 = on_screen(p1), q2 = on_screen(p2), q3 = on_screen(p3);
    vec2 low = min(min(q0, q1), min(q2, q3)), high = max(max(q0, q1), max(q2, q3));
    float w = clip_w(max(nearest - bulk, frame.near_distance));
    extent.radius = clip_radius(half_width, max(nearest, frame.near_distance)) / w;
    // Away from the middle of the view, an oriented ribbon's depth also spreads it over the screen.
    float spread = largest(max(high - 0.5 * screen_size(), 0.5 * screen_size() - low)) +
                   largest(screen_size());
    extent.blurs = blur_range(nearest, farthest);
    float margin = 2.0 * extent.radius + KS_BLUR_REACH * extent.blurs.y + 2.0 +
                   (spread * frame.perspective * (bulk + stray) + frame.focal * stray) / w;
    extent.visible =
        extent.clear ? largest(max(-high, low - screen_size())) < margin
                     : farthest + bulk > frame.near_distance && nearest - bulk < frame.far_distance;
    extent.path = extent.clear ? distance(q0, q1) + distance(q1, q2) + distance(q2, q3) : 1e9;

    vec2 ws = vec2(clip_w(max(p0.z, frame.near_distance)), clip_w(max(p3.z, frame.near_distance)));
    float change = abs(ws.x - ws.y) / largest(ws);
    extent.doublings = 1.5 * change / (1.1 - change);
    extent.end_on = extent.clear ? end_on_of(abs(p3.z - p0.z) / pixel_size(farthest), extent.path,
                                             extent.radius * change, extent.radius)
                                 : saturate(0.5 * extent.radius - 1.0);

    // Wang's bound on the steps that flatten a cubic, widened for perspective.
    float bow = max(length(q0 - 2.0 * q1 + q2), length(q1 - 2.0 * q2 + q3));
    extent.steps = curve_kind() == CURVE_LINEAR || span.merged ? 0.0
                   : extent.clear ? sqrt(0.75 / TOLERANCE * bow * clip_w(farthest) / w)
                                  : steps_past_eye(p0, p1, p2, p3);
    // A quad is clipped only roughly, which must be fine wherever the cut can be seen.
    if (!extent.clear && is(KS_ORIENTED) &&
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
    float depth = abs(project_vector(chord).z) + bow;
    return 8.0 * depth * (span.live.y - span.live.x) / max(gap - 4.0 * frame.near_distance, 1e-20);
}

// A sphere about a span, which culls one that passes the eye more closely than its extent can.
bool span_is_in_view(Span span) {
    Cubic c = span.curve;
    vec3 center = c.start + 0.5 * chord_of(c);
    float radius = 0.5 * length(chord_of(c)) + bulge_of(c) + strand_reach();
    float farthest = length(center) + radius;
    radius += 2.0 * world_half_width(largest(span.half_widths) * style.widening, farthest) +
              (2.0 + blur_margin()) * pixel_size(farthest);
    return is_in_view(center, radius);
}

// That the waves of a span's strands need, if it comes within a gap of the eye.
float steps_for_strands(Span span, float gap) {
    Cubic c = span.curve;
    return (length(c.leg0) + length(c.leg1) + length(c.leg2)) * (span.live.y - span.live.x) *
           sqrt(style.bundle.bending / (TOLERANCE * pixel_size(max(gap, strand_reach()))));
}

// Gives the open strand's lifetime to the style, and its length and colour to a span.
void enter_strand(inout Span span, uint number) {
    Traits traits = open_strand(number);
    style.lifetime *= traits.life;
    span.color0.rgb = with_hue(span.color0.rgb, traits.hue) * traits.brightness;
    span.color1.rgb = with_hue(span.color1.rgb, traits.hue) * traits.brightness;
    if (!is(KS_HEAD)) {
        float tail = max(span.live.x, live_range(span.ages.x, span.ages.y).x);
        span.live.x = span.ages.y >= style.lifetime ? span.live.y : tail;
    }
}

Cubic projected(Cubic c) {
    return Cubic(project(c.start), project_vector(c.leg0), project_vector(c.leg1),
                 project_vector(c.leg2));
}

Plan plan_span(Span span) {
    Plan plan;
    plan.span = span;
    plan.curve = projected(span.curve);
    Extent extent = extent_of(span, plan.curve);

    plan.path = extent.path;
    plan.radius = extent.radius;

    float alive = span.live.y - span.live.x;
    float lifetimes = (span.ages.x - span.ages.y) * alive / style.lifetime;
    float for_style = style.style_steps * lifetimes;
    for_style += HAS(KS_RICH) && batch.colors != 0u ? 4.0 * alive : 0.0;
    if (HAS(KS_STRANDED)) {
        float gap = gap_to_eye(span.curve.start, chord_of(span.curve)) - bulge_of(span.curve);
        float for_strands = steps_for_strands(span, gap);
        extent.visible =
            extent.visible && span_is_in_view(span) && strand.number < strands_drawn(gap);
        extent.steps = length(vec2(extent.steps, for_strands));
        extent.path += 2.0 * for_strands;
        for_style += 4.0 * style.bundle.fray * lifetimes;
    }
    // Blur hides a coarser cut, but must change little along a segment.
    vec2 blurs = extent.blurs;
    float for_blur = min(3.0 * (blurs.y - blurs.x) / (blurs.x + 3.0), 8.0);
    plan.steps = max(max(extent.steps * inversesqrt(1.0 + 0.2 * blurs.x), for_blur),
                     min(for_style, extent.path / (4.0 + blurs.x)));
    if (HAS(KS_RICH))
        plan.sweep = sweep_of(span);
    if (is(KS_ORIENTED)) {
        plan.steps += plan.sweep.bend * alive * sqrt(extent.radius / (2.0 * TOLERANCE));
        plan.steps += extent.clear ? 0.0 : min(steps_to_clip(span, plan.sweep), MAX_BODY);
    } else {
        plan.steps = max(plan.steps,
                         extent.end_on * (for_style + 24.0 * lifetimes + 4.0 * extent.doublings));
    }

    plan.step = 1.0 / ceil(clamp(plan.steps, 1e-3 * alive,
                                 MAX_BODY - 2.0 - (is(KS_SHARP) ? MOST_STOP_RIBS : 0.0)) /
                           alive);
    plan.origin = floor(span.live.x / plan.step) * plan.step;
    plan.spread = clamp(0.5 * lifetimes / (extent.path + 1e-9), 1e-5, 0.01);
    plan.stop_ribs = HAS(KS_RICH) ? count_stop_ribs(span, plan.spread) : ivec2(0);
    plan.body = int(clamp(ceil((span.live.y - plan.origin) / plan.step - 1e-3), 1.0, MAX_BODY)) +
                plan.stop_ribs.y;
    bool rounded = is(KS_ORIENTED) && is(KS_ROUNDED) && !span.still;
    plan.lead = rounded && has_tail(span) ? CAP_SEGMENTS : 0;
    plan.count = extent.visible && alive > 0.0
                     ? plan.lead + plan.body + (rounded && has_head(span) ? CAP_SEGMENTS : 0)
                     : 0;
    return plan;
}

// Segment i runs from rib i to rib i + 1. The ribs of caps stay at the ends of the body.
float rib_parameter(Plan plan, int index) {
    vec2 live = plan.span.live;
    int step = index - plan.lead;
    // The ribs of stops are merged into the grid. Each that comes earlier moves the grid on by one.
    int place = step;
    float at_stop = -1.0;
    if (HAS(KS_RICH))
        for (int i = 0; i < plan.stop_ribs.y; i++) {
            float s = stop_rib(plan.span, plan.stop_ribs.x + plan.stop_ribs.y - 1 - i, plan.spread);
            float grid_ribs = floor((s - plan.origin) / plan.step) + 1.0;
            int rank = i + int(clamp(grid_ribs, 1.0, float(plan.body - plan.stop_ribs.y)));
            at_stop = rank == step ? s : at_stop;
            place -= int(rank < step);
        }
    float s = at_stop >= 0.0 ? at_stop : plan.origin + float(place) * plan.step;
    return step >= plan.body ? live.y : clamp(s, live.x, live.y);
}

#endif
