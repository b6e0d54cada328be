// Cuts a planned span at its ribs, and makes a segment of what lies between two.
#ifndef RIBS_GLSL
#define RIBS_GLSL

#include "raster/segment.glsl"
#include "trail/plan.glsl"

#ifdef SPLAT
const bool SPLATS = true; // which are all drawn as strips
#else
const bool SPLATS = false;
#endif

// A cut across a ribbon, in clip space.
struct Rib {
    vec3 point;
    // Oriented: from there to its edge. A stroke has no such vector, and keeps here its heading on
    // the screen, of any length, and its radius as from clip_radius.
    vec3 side;
    vec4 color;
    float u, age, weight;
    uint light; // as in ks_detail
    vec4 data;  // as in ks_extra
    uint tangent, normal;
};

vec2 heading_of(Rib rib) {
    return rib.side.xy;
}

float radius_of(Rib rib) {
    return rib.side.z;
}

// How fast a clip-space point moves on the screen, in pixels.
vec2 screen_velocity(vec3 point, vec3 velocity) {
    float w = clip_w(point.z);
    return (velocity.xy - point.xy * (velocity.z * frame.perspective / w)) / w;
}

const float FOLD = 1e3;

// The tangent of half the turn from a span to its neighbour on the screen.
// `s` is 0 or 1.
float half_turn(Span span, Neighbour other, float s) {
    Cubic curve = projected(span.curve);
    vec3 point = position_at(curve, s);
    vec2 own = unit_or(screen_velocity(point, velocity_at(curve, s)), vec2(1.0, 0.0));
    vec2 theirs = unit_or(screen_velocity(point, project_vector(other.heading)), own);
    bool ends = s == 0.0 ? has_tail(span) : has_head(span);
    float turn = cross2(own, theirs) / max(1.0 + dot(own, theirs), 1e-6);
    return ends ? 0.0 : dot(own, theirs) < -0.8 ? FOLD : turn;
}

// In pixels: of what is alive of the neighbour at the other end from `s`.
float length_beside(Span span, float s) {
    Neighbour other = s == 0.0 ? span.after : span.before;
    return length(screen_velocity(position_at(projected(span.curve), 1.0 - s),
                                  project_vector(other.chord * other.alive)));
}

// A square end faces the way that the trail went in its last girth. If that is a gentle bend over
// one joint, this gives the end its tilt, and there is no tangle. `s` is the end, and `turns` are
// those of the span.
bool bend_end(Plan plan, float beside, float s, inout vec2 turns) {
    float turn = s == 0.0 ? turns.y : turns.x, girth = plan.radius + 0.5;
    bool gentle = abs(turn) < 0.1 && beside > max(girth - plan.path, 2.0);
    turns = mix(turns, vec2(2.0 * turn * saturate(1.0 - plan.path / girth)),
                bvec2(gentle && s == 0.0, gentle && s != 0.0));
    return gentle;
}

// Spans share their tangent at a joint, so that the light on a tube runs smoothly over it.
vec3 tube_tangent(Plan plan, float s) {
    vec3 own = tangent_at(plan.span.curve, s);
    return unit_or(own + LERP(plan.sweep.mitre0, plan.sweep.mitre1, s), own);
}

// `cap` is an angle around a round cap: 0 at the rib itself, and -pi/2 or pi/2 at the cap's tip.
void orient(inout Rib rib, Plan plan, float s, vec3 point, float half_width, float cap) {
    vec3 side = side_at(plan.span, plan.sweep, s), tangent = tangent_at(plan.span.curve, s);
    vec3 normal = cross(side, tangent);
    // A slanting line of sight passes through more of the cloth.
    float facing = dot(normal, line_of_sight(point));
    rib.color.rgb *= flat_lighting(point, unit_or(normal, vec3(0.0))) *
                     LERP(1.0, 0.6 * inversesqrt(facing * facing + 0.03), style.sheen);
    rib.normal = pack_side(to_world(unit_or(normal, side)));
    half_width = world_half_width(half_width, rib.point.z);
    rib.side = project_vector(side * half_width);
    if (cap != 0.0) {
        rib.point += project_vector(tangent * (half_width * sin(cap)));
        rib.side *= max(cos(cap), 0.0);
        rib.color *=
            style.softness > 0.0 ? smoothstep(0.0, style.softness, 1.0 - abs(sin(cap))) : 1.0;
    }
}

// `turns` are as from half_turn, at both ends of the span. `s` goes on to the rib, and never back:
// those of stops that are less than a pixel apart come out of order.
Rib make_rib(Plan plan, vec2 turns, int index, inout float s) {
    Span span = plan.span;
    s = max(s, rib_parameter(plan, index));
    Look look = look_at(span, s, plan.spread);
    Motion stray = stray_from(span, s);
    vec3 place = position_at(span.curve, s) + stray.place;
    vec3 point = position_at(plan.curve, s), velocity = velocity_at(plan.curve, s);
    if (HAS(KS_RICH | KS_STRANDED)) { // which need the other curve, and are short of registers
        point = project(place);
        velocity = project_vector(velocity_at(span.curve, s) + stray.velocity);
    }
    // Tilting every rib a little keeps a joint's from crossing the ones beside it.
    vec2 heading = screen_velocity(point, velocity);
    turns = mix(turns, vec2(0.0), equal(turns, vec2(FOLD)));
    float tilt = LERP(turns.x, turns.y, (s - span.live.x) / max(span.live.y - span.live.x, 1e-30));
    Rib rib = Rib(
        point, vec3(heading + perpendicular(heading) * tilt, clip_radius(look.half_width, point.z)),
        look.color, look.u, look.age, weight_at(span, s), 0u, vec4(0.0), 0u, 0u);
    if (is(KS_PAINTED)) {
        rib.data = LERP(span.data0, span.data1, s);
        rib.tangent = pack_side(to_world(tube_tangent(plan, s)));
    }

    int step = index - plan.lead;
    if (is(KS_ORIENTED)) {
        orient(rib, plan, s, place, look.half_width,
               float(step - clamp(step, 0, plan.body)) * (0.5 * PI / float(CAP_SEGMENTS)));
    } else if (is(KS_SHADED)) {
        float w = clip_w(point.z), radius = radius_of(rib) / w, deep = abs(velocity.z);
        float end_on = end_on_of(1e3 * deep / pixel_size(point.z), 1e3 * length(heading),
                                 1e3 * radius * deep * frame.perspective / w, radius);
        rib.light = pack_side(light_on_tube(place, tube_tangent(plan, s), end_on));
        rib.color.rgb *= shaded();
    }
    return rib;
}

// Narrows a range of t to where a + (b - a) t is not negative.
void keep_positive(inout vec2 range, float a, float b) {
    float t = a / (a - b);
    if (a < 0.0)
        range.x = b < 0.0 ? 2.0 : max(range.x, t);
    else if (b < 0.0)
        range.y = min(range.y, t);
}

Rib rib_between(Rib a, Rib b, float t) {
    vec3 point = LERP(a.point, b.point, t);
    point.z = max(point.z, frame.near_distance);
    return Rib(point, vec3(0.0, 0.0, max(LERP(radius_of(a), radius_of(b), t), 0.0)),
               LERP(a.color, b.color, t), LERP(a.u, b.u, t), LERP(a.age, b.age, t),
               LERP(a.weight, b.weight, t), t < 0.5 ? a.light : b.light, LERP(a.data, b.data, t),
               t < 0.5 ? a.tangent : b.tangent, 0u);
}

// Clips to the near and far planes, and to where the stroke can touch the screen. It is cut square
// there. Gives whether any is left.
bool clip_stroke(inout Rib a, inout Rib b, inout uint flags) {
    vec2 range = vec2(0.0, 1.0);
    keep_positive(range, a.point.z - frame.near_distance, b.point.z - frame.near_distance);
    keep_positive(range, frame.far_distance - a.point.z, frame.far_distance - b.point.z);
    vec2 w = vec2(clip_w(a.point.z), clip_w(b.point.z));
    vec2 margin = 8.0 * vec2(radius_of(a), radius_of(b)) + (64.0 + 2.0 * blur_margin()) * w;
    [[unroll]] for (int axis = 0; axis < 2; axis++) {
        vec2 x = vec2(a.point[axis], b.point[axis]);
        vec2 low = x + margin, high = w * screen_size()[axis] - x + margin;
        keep_positive(range, low.x, low.y);
        keep_positive(range, high.x, high.y);
    }
    if (range.y < 1.0) {
        b = rib_between(a, b, range.y);
        flags = flags & ~KS_ROUND_LAST | KS_LAST;
    }
    if (range.x > 0.0) {
        a = rib_between(a, b, min(range.x / range.y, 1.0));
        flags = flags & ~KS_ROUND_FIRST | KS_FIRST;
    }
    return range.x < range.y;
}

// Moves a corner that is outside the near or the far plane onto it, towards `goal`. Returns false
// if the goal is outside too.
bool pull_inside(inout vec3 corner, vec3 goal) {
    float inside = clamp(corner.z, frame.near_distance, frame.far_distance);
    // The quotient cannot tell: on a GPU, x / x may be more than 1.
    bool stays = inside == corner.z, lost = corner.z < inside ? goal.z < inside : goal.z > inside;
    float t = saturate((inside - corner.z) / (goal.z - corner.z));
    corner = stays || lost ? corner : vec3(LERP(corner.xy, goal.xy, t), inside);
    return stays || !lost;
}

// Shortens each rib to the part that is inside; a rib with no such part slides towards the other.
// Their points and sides are then on the screen. Gives whether any is left.
bool clip_quad(inout Rib a, inout Rib b) {
    vec3 a0 = a.point - a.side, a1 = a.point + a.side, b0 = b.point - b.side, b1 = b.point + b.side;
    bool a_inside = pull_inside(a0, a1) && pull_inside(a1, a0);
    bool b_inside = pull_inside(b0, b1) && pull_inside(b1, b0);
    a_inside = a_inside || (pull_inside(a0, b0) && pull_inside(a1, b1));
    b_inside = b_inside || (pull_inside(b0, a0) && pull_inside(b1, a1));
    a.side = 0.5 * vec3(on_screen(a1) - on_screen(a0), a1.z - a0.z);
    b.side = 0.5 * vec3(on_screen(b1) - on_screen(b0), b1.z - b0.z);
    a.point = vec3(on_screen(a0), a0.z) + a.side;
    b.point = vec3(on_screen(b0), b0.z) + b.side;
    return a_inside && b_inside;
}

// Whether a quad is too short to have a direction, or its edges go opposite ways in space.
bool is_creased(Rib a, Rib b) {
    vec3 chord = from_clip(b.point) - from_clip(a.point);
    vec3 turn = from_clip(b.point + b.side) - from_clip(a.point + a.side) - chord;
    float pixel = pixel_size(a.point.z);
    return curve_kind() != CURVE_BEZIER &&
           (dot(chord, chord) < 2.25 * pixel * pixel ||
            (!is(KS_FIXED) && abs(dot(turn, chord)) > dot(chord, chord)));
}

const float MOST_TILT = 3.0;

// A clipped end has no heading.
float tilt_of(vec2 heading, vec2 axis) {
    return clamp(cross2(axis, heading) / max(dot(heading, axis), 1e-20), -MOST_TILT, MOST_TILT);
}

// Whether a stroke is more than a strip between its ribs: because they cross, because a mitre would
// be a spike, or because it ends the trail in a way that the segments before it must know.
bool is_tangled(float size, float girth, vec2 tilts, vec2 corners, uint flags, vec2 alphas) {
    const float SPIKE = 0.25; // pixels
    float sharpest =
        max(largest(abs(tilts)) * (any_of(flags, KS_CURVED) ? 0.3 : 1.0), largest(abs(corners)));
    bool steady =
        size >=
        (any_of(flags, KS_CURVED) ? (girth > 1.0 && frame.most_blur > 0.0 ? girth : 0.0) : girth);
    if (girth <= 1.5 && size >= 0.9) // the joints of a hairline overlap by too little to see
        return false;
    // A curve may overlap itself by a little, since its tilts are only estimates.
    return (girth - (any_of(flags, KS_CURVED) ? 1.25 : 0.5)) * abs(tilts.x - tilts.y) >
               size + 0.01 ||
           girth * sharpest * sharpest > 2.0 * SPIKE ||
           (any_of(flags, KS_FIRST) && alphas.x > 0.0 &&
            (!steady || any_of(flags, KS_ROUND_FIRST))) ||
           (any_of(flags, KS_LAST) && alphas.y > 0.0 && (!steady || any_of(flags, KS_ROUND_LAST)));
}

// `flags` has any ends, and `corners` any half turns there.
Piece make_piece(Rib a, Rib b, uint flags, vec2 corners) {
    bool shows;
    vec2 radii, tilts;
    if (is(KS_ORIENTED)) {
        flags |= is_creased(a, b) ? KS_CREASED | KS_TANGLED : 0u;
        shows = clip_quad(a, b);
        // A fan does not move, but needs a direction to measure across.
        vec2 chord = b.point.xy - a.point.xy, side = unit_or(a.side.xy + b.side.xy, vec2(1.0, 0.0));
        chord = dot(chord, chord) < 1e-6 ? 1e-3 * perpendicular(side) : chord;
        b.point.xy = a.point.xy + chord;
        vec2 axis = unit_or(b.point.xy - a.point.xy, vec2(1.0, 0.0));
        vec2 leans = abs(vec2(dot(axis, a.side.xy), dot(axis, b.side.xy)));
        float halo = quad_halo(a.point.z, b.point.z);
        radii = any_of(flags, KS_CREASED)
                    ? vec2(length(a.side.xy), length(b.side.xy)) // its chord may be noise
                    : abs(vec2(cross2(axis, a.side.xy), cross2(axis, b.side.xy)));
        radii += halo + 0.25;
        tilts = min((max(leans, leans.yx - length(chord)) + halo) / (largest(radii) + 0.5), 6e4);
    } else {
        shows = clip_stroke(a, b, flags);
        vec2 ws = vec2(clip_w(a.point.z), clip_w(b.point.z));
        a.point.xy /= ws.x;
        b.point.xy /= ws.y;
        radii = vec2(radius_of(a), radius_of(b)) / ws;
        // One that is too short to have a direction takes the trail's.
        vec2 chord = b.point.xy - a.point.xy;
        float size = length(chord), change = abs(ws.x - ws.y) / largest(ws);
        if (size < 0.02)
            b.point.xy = a.point.xy +
                         max(size, 0.002) * unit_or(heading_of(a) + heading_of(b), vec2(1.0, 0.0));
        chord = b.point.xy - a.point.xy;
        tilts = vec2(tilt_of(heading_of(a), chord), tilt_of(heading_of(b), chord));
        a.side = vec3(radii.x, 0.0, 0.0);
        b.side = vec3(radii.y, 0.0, 0.0);
        float end_on = end_on_of(abs(b.point.z - a.point.z) / pixel_size(max(a.point.z, b.point.z)),
                                 size, largest(radii) * change, largest(radii));
        // One that only recedes steeply may still lie within the discs of those that are nearer.
        bool steep = largest(radii) > 3.0 && largest(radii) * change > 0.04 * size &&
                     abs(ws.x - ws.y) > 1.5 * size * pixel_size(largest(ws));
        uint share = SPLATS ? 0u : max(whole_number(floor(127.0 * end_on)), uint(steep));
        radii += KS_BLUR_REACH * abs(vec2(signed_blur(a.point.z), signed_blur(b.point.z)));
        bool tangled =
            !SPLATS && is_tangled(size, largest(radii) + 0.5, tilts, corners, flags,
                                  is(KS_PAINTED) ? vec2(1.0) : vec2(a.color.a, b.color.a));
        tilts = tangled ? tilts : clamp(tilts, -1.0, 1.0);
        flags |= share << KS_END_ON_SHIFT | (share != 0u || tangled ? KS_TANGLED : 0u) |
                 (share > 1u || change > 0.05 ? KS_SOFT : 0u);
    }

    // Light that is added may stand for many strands by being brighter.
    vec2 weights = vec2(a.weight, b.weight);
    shows = shows && a.color.a + b.color.a > 0.0 && largest(weights) > 0.0 &&
            is_finite(a.point.x + a.point.y + b.point.x + b.point.y + radii.x + radii.y);
    if (blend_of(flags) == BLEND_ADD) {
        a.color *= weights.x;
        b.color *= weights.y;
        weights = vec2(1.0);
    }
    if (!HAS(KS_RICH)) // which no texture needs
        a.u = b.u = a.age = b.age = 0.0;
    uvec2 color0 = pack_color(a.color.rgb), color1 = pack_color(b.color.rgb);
    return Piece(ks_segment(a.point.x, a.point.y, b.point.x, b.point.y, radii.x, radii.y, a.point.z,
                            b.point.z, color0.x, color0.y, color1.x, color1.y),
                 ks_detail(max(a.color.a, 0.0), max(b.color.a, 0.0), a.u, b.u, a.side.x, a.side.y,
                           b.side.x, b.side.y, a.side.z, b.side.z, a.light, b.light, a.age, b.age,
                           packHalf2x16(weights), batch.finish),
                 ks_extra(a.data, b.data, a.tangent, b.tangent, a.normal, b.normal, source_number(),
                          0u, 0u, 0u),
                 flags, tilts, shows);
}

#endif
