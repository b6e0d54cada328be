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
    float steps;               // that the live range wants
    vec2 blurs;                // as in its Extent
    uint strands;              // that may be seen
    bool small;                // enough for small.comp, which does not clip
};

// What a span covers on the screen, judged by the control points of its live part.
struct Extent {
    bool visible, clear; // clear of the near and far planes
    float path, radius;  // pixels
    float girth;         // the radius, and what perspective may add to it
    float steps;         // that the live part's shape needs
    vec2 blurs;          // pixels: the least and the greatest
};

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
    if (CURVE == CURVE_LINEAR) {
        p1 = p0;
        p2 = p3;
    }
    vec4 distances = vec4(p0.z, p1.z, p2.z, p3.z);
    float nearest = -largest(max(-distances.xy, -distances.zw));
    float farthest = largest(max(distances.xy, distances.zw));
    float half_width = largest(span.half_widths) * style.widening;
    float bulk = HAS(KS_ORIENTED) ? 2.0 * world_half_width(half_width, farthest) : 0.0;
    float stray = strand_reach();
    nearest -= stray;
    farthest += stray;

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
    extent.blurs = blur_range(nearest, farthest);
    float halo = KS_BLUR_REACH * extent.blurs.y;
    float margin =
        reach + halo + (STRANDED ? (frame.focal + spread * frame.perspective) * stray / w : 0.0);
    extent.visible =
        extent.clear ? largest(max(-high, low - screen_size())) < margin + 2.0
                     : farthest + bulk > frame.near_distance && nearest - bulk < frame.far_distance;
    extent.girth = (HAS(KS_ORIENTED) ? 0.5 * reach : extent.radius) + halo;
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

// How far a cubic's control points are from its chord.
float bulge_of(Cubic c) {
    vec3 third = chord_of(c) / 3.0;
    return max(distance(c.leg0, third), distance(c.leg2, third));
}

// A bundle that passes the eye would have many strands cut finely, so it is culled more closely.
bool bundle_in_view(Span span) {
    Cubic c = span.curve;
    vec4 center = vec4(c.start + 0.5 * chord_of(c), 1.0);
    float radius = 0.5 * length(chord_of(c)) + bulge_of(c) + strand_reach();
    float farthest = length(center.xyz) + radius;
    radius += 2.0 * world_half_width(largest(span.half_widths) * style.widening, farthest) +
              (2.0 + blur_margin()) * pixel_size(farthest);
    return SPHERE_IN_VIEW(frame.cull, center, radius);
}

// That the waves of a span's strands need.
float steps_for_strands(Span span) {
    Cubic c = span.curve;
    float gap = max(gap_to_eye(c.start, chord_of(c)) - bulge_of(c), strand_reach());
    return (length(c.leg0) + length(c.leg1) + length(c.leg2)) * (span.live.y - span.live.x) *
           sqrt(style.bundle.bending / (TOLERANCE * pixel_size(gap)));
}

void lay_grid(inout Plan plan) {
    float steps = plan.steps;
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

// Segments, once the span, its joints and its steps are known.
void count_segments(inout Plan plan, bool visible) {
    Span span = plan.span;
    bool rounded = HAS(KS_ORIENTED) && style.round_caps != 0.0 && !span.still;
    int extra = HAS(KS_ORIENTED) ? (rounded && has_head(span) ? CAP_SEGMENTS : 0)
                : plan.screen.last.leaving != vec2(0.0) ? 2
                                                        : 0;
    plan.lead = rounded && has_tail(span) ? CAP_SEGMENTS : 0;
    lay_grid(plan);
    plan.count = visible && span.live.y > span.live.x ? plan.lead + plan.body + extra : 0;
    if (HAS(KS_HEADS)) {
        plan.origin = span.live.x;
        plan.step = 0.0;
        plan.body = 1;
        plan.stop_ribs = ivec2(0);
        plan.count =
            visible && LERP(span.ages.x, span.ages.y, span.live.x) < style.lifetime ? 1 : 0;
    }
}

// For a bundle, this is of its trail, and plan_strand must follow.
Plan plan_span(Span span) {
    Plan plan;
    plan.span = span;
    plan.screen = screen_span_of(span, !STRANDED);
    Extent extent = extent_of(span, plan.screen.curve);

    float alive = span.live.y - span.live.x;
    float for_style = style.style_steps * (span.ages.x - span.ages.y) * alive / style.lifetime;
    plan.strands = 1u;
    if (STRANDED) {
        plan.strands = strands_drawn(span.curve.start, chord_of(span.curve), bulge_of(span.curve));
        extent.visible = extent.visible && bundle_in_view(span);
        float for_strands = steps_for_strands(span);
        extent.steps = length(vec2(extent.steps, for_strands));
        extent.path += 2.0 * for_strands;
        for_style = (for_style + 4.0 * style.bundle.fray * (span.ages.x - span.ages.y) * alive /
                                     style.lifetime) /
                    (1.0 - KS_STRAND_SHORTFALL * style.bundle.variation);
    }
    // Blur hides a coarser cut, but must change little along a segment.
    vec2 blurs = extent.blurs;
    float for_blur = min(3.0 * (blurs.y - blurs.x) / (blurs.x + 3.0), 8.0);
    plan.steps = max(
        DEFOCUSED ? max(extent.steps * inversesqrt(1.0 + 0.2 * blurs.x), for_blur) : extent.steps,
        min(for_style + (HAS(KS_TINTED) ? 4.0 * alive : 0.0), extent.path / (4.0 + blurs.x)));
    if (HAS(KS_ORIENTED)) {
        plan.sweep = sweep_of(span);
        plan.steps += plan.sweep.bend * alive * sqrt(extent.radius / (2.0 * TOLERANCE));
        plan.steps += extent.clear ? 0.0 : min(steps_to_clip(span, plan.sweep), MAX_BODY);
    }
    count_segments(plan, extent.visible);

    plan.blurs = blurs;
    plan.path = extent.path;
    plan.radius = extent.radius;
    plan.girth = extent.girth;
    plan.size = !HAS(KS_ORIENTED) ? extent.path
                                  : max(extent.path, length(chord_of(span.curve)) * alive /
                                                         pixel_size(plan.screen.curve.start.z));
    float width = 2.0 * extent.girth;
    float area = (extent.path + float(plan.count) * (width + 2.0)) * (width + 3.0);
    plan.small = extent.clear && width <= pass.small_width &&
                 area <= pass.small_area * (STRANDED ? 4.0 : float(1u << pass.lane_bits));
    return plan;
}

// The most segments that a span and all its strands make. A strand may have a cap, wedges or stops
// where its trail has none, and expand.comp may round a count up.
uint most_segments(Plan plan) {
    int spare = !STRANDED ? 1
                          : (HAS(KS_ORIENTED) ? CAP_SEGMENTS : 2) +
                                (is_sharp() ? int(MOST_STOP_RIBS) : 0) + 2;
    return uint(plan.count + spare) * plan.strands;
}

// Opens one strand of a planned span, and gives the style its lifetime.
Plan plan_strand(Plan plan, uint number) {
    Traits traits = open_strand(number);
    style.lifetime *= traits.life;
    Span span = plan.span;
    if (!HAS(KS_HEADS)) {
        float tail = max(span.live.x, live_range(span.ages.x, span.ages.y).x);
        bool outlived = span.ages.y >= style.lifetime;
        plan.steps *= (span.live.y - tail) / max(span.live.y - span.live.x, 1e-30);
        span.live.x = outlived ? span.live.y : tail;
    }
    span.color0.rgb = with_hue(span.color0.rgb, traits.hue) * traits.brightness;
    span.color1.rgb = with_hue(span.color1.rgb, traits.hue) * traits.brightness;
    plan.span = span;
    plan.screen = screen_span_of(span, true);
    count_segments(plan, plan.count > 0 && number < plan.strands);
    return plan;
}

// The first segment that a lane takes, and one past its last. In a bundle it has a whole strand.
ivec2 lane_share(Plan plan, uint lane) {
    return STRANDED ? ivec2(0, plan.count) : plan.count * ivec2(lane, lane + 1u) >> pass.lane_bits;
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
    ks_material material = style.material;
    if (HAS(KS_HEADS) && DEFOCUSED) {
        float w = clip_w(max(a.stroke.point.z, frame.near_distance));
        Profile disc = blurred_disc(a.stroke.radius / w, 1.0, abs(signed_blur(a.stroke.point.z)));
        a.stroke.radius = b.stroke.radius = disc.radius * w;
        a.stroke.color = b.stroke.color *= disc.gain;
        material.softness = disc.softness;
    }
    uint bits = source_number() | ends;
    Segment segment = HAS(KS_ORIENTED) ? oriented_segment(a.oriented, b.oriented, bits, clip)
                                       : stroke_segment(a.stroke, b.stroke, bits | rounded, clip);
    segment.w_ratio = clip_w(segment.distances.x) / clip_w(segment.distances.y);
    segment.material = material;
    segment.book.zw = vec2(style.columns, style.rows);
    segment.depth_bias = style.depth_bias;
    segment.color0 = max(segment.color0, 0.0);
    segment.color1 = max(segment.color1, 0.0);
    if (segment.color0.a + segment.color1.a <= 0.0 || largest(segment.weights) <= 0.0)
        segment.box.reach = vec2(0.0);
    return segment;
}

#endif
