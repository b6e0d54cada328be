/* A ribbon's frame and its texture's phase depend on the whole path so far. They are anchored here
 * at each knot, once, so that the GPU can evaluate any span alone. */
#include "geometry/frame.h"
#include "scene/track.h"

#define NOISY 0.1       /* the least second difference that may be noise, in steps */
#define NOISE_CHORD 8.0 /* how far a rough path's chord reaches each way, in second differences */

/* The tangent at a joint: the bisector, unless the path folds back there. */
static vec3 joint_tangent(vec3 own, vec3 other_chord) {
    const vec3 other = vec3_unit_or(other_chord, own);
    return vec3_dot(own, other) < KS_MITRE_COSINE ? own : vec3_unit(vec3_add(own, other));
}

/* The tangents at the start, the middle and the end. */
static void span_tangents(const ks_span *span, ks_curve curve, vec3 tangents[3]) {
    for (int i = 0; i < 3; i++)
        tangents[i] = ks_cubic_tangent(&span->curve, i / 2.0);
    if (curve != KS_CURVE_SMOOTH) {
        tangents[0] = joint_tangent(tangents[0], vec3_sub(span->curve.p[0], span->before));
        tangents[2] = joint_tangent(tangents[2], vec3_sub(span->after, span->curve.p[3]));
    }
}

/* Tangent x axis. A path that starts along the axis borrows from where it goes next. */
static vec3 first_side(const ks_span *span, vec3 tangent, vec3 axis) {
    vec3 side = vec3_cross(tangent, axis);
    if (vec3_length(side) < 1e-3)
        side = vec3_cross(vec3_unit(vec3_sub(span->after, span->curve.p[0])), axis);
    return ks_side_nearest(side, tangent);
}

/* Tangent x axis spins ever faster as the tangent nears the axis, and flips as it passes. So steer
 * towards it, or its opposite, but no faster than the path's own turning and length allow. */
static vec3 steer(vec3 side, const vec3 tangents[3], vec3 axis, double length_in_widths) {
    vec3 goal = vec3_cross(tangents[2], axis);
    if (vec3_length(goal) < 1e-3)
        return side;
    goal = vec3_scale(vec3_unit(goal), vec3_dot(goal, side) < 0 ? -1 : 1);
    const double turn =
        vec3_distance(tangents[0], tangents[1]) + vec3_distance(tangents[1], tangents[2]);
    const double limit = 2 * turn + length_in_widths / 2;
    return ks_side_turn(side, tangents[2],
                        ks_clamp(ks_side_angle(side, goal, tangents[2]), -limit, limit));
}

/* Noise makes the second differences of a path point against each other. Gives the greatest of them
 * near a span, if they do that and are small against the width; or else 0. */
static double noise_near(const ks_track *track, uint32_t knot) {
    uint32_t first = knot, last = knot + 1;
    while (first > 0 && knot - first < 6 && !ks_track_is_broken(track, first))
        first--;
    while (last + 1 < track->count && last - knot < 3 && !ks_track_is_broken(track, last + 1))
        last++;
    double greatest = 0;
    bool opposed = false;
    vec3 place = ks_track_place(track, first), step = {0}, bend = {0};
    for (uint32_t i = first + 1; i <= last; i++) {
        const vec3 next = ks_track_place(track, i), next_step = vec3_sub(next, place);
        const vec3 next_bend = i > first + 1 ? vec3_sub(next_step, step) : bend;
        opposed |= vec3_dot(bend, next_bend) < -NOISY * NOISY * vec3_dot(step, step) &&
                   vec3_length(step) > 0 && i > first + 2;
        greatest = fmax(greatest, vec3_length(next_bend));
        place = next, step = next_step, bend = next_bend;
    }
    return opposed && greatest < track->set->desc.width ? greatest : 0;
}

/* The first place that is at least so far from a knot, trying ever longer strides; or else the last
 * tried, which is not past a break that they land on. */
static vec3 place_beyond(const ks_track *track, uint32_t knot, double distance, bool forward) {
    const vec3 own = ks_track_place(track, knot);
    const uint32_t room = forward ? track->count - 1 - knot : knot;
    vec3 found = own;
    for (uint32_t stride = 1; stride / 2 < room && vec3_distance(found, own) < distance;
         stride *= 2) {
        const uint32_t at = forward ? knot + KS_MIN(stride, room) : knot - KS_MIN(stride, room);
        const vec3 place = ks_track_place(track, at);
        if (vec3_distance(place, own) > 4 * distance && stride > 1) /* it has jumped */
            break;
        found = place;
    }
    return found;
}

/* On a rough path the direction is that of a chord much longer than the noise. Where there is none,
 * the frame stays as it is. */
static void carry_roughly(const ks_track *track, uint32_t knot, const ks_span *span, double noise,
                          struct ks_shape *start, struct ks_shape *end) {
    const ks_trails_desc *desc = &track->set->desc;
    const double reach = fmax(desc->width / 4, NOISE_CHORD * noise);
    const vec3 chord = vec3_sub(place_beyond(track, knot + 1, reach, true),
                                place_beyond(track, knot + 1, reach, false));
    const vec3 tangent = vec3_unit_or(chord, ks_cubic_tangent(&span->curve, 0.5));
    const vec3 axis = vec3_unit(vec3_load(desc->axis));
    if (!start->frame_side) {
        start->frame_side = ks_side_pack(first_side(span, tangent, axis));
        start->tile = -start->tile;
    }
    end->frame_side = start->frame_side;
    end->tile = -end->tile;
    if (vec3_length(chord) < reach)
        return;
    vec3 side = ks_side_nearest(ks_side_unpack(start->frame_side), tangent);
    if (desc->facing == KS_FACING_TWIST)
        side = steer(side, (vec3[]){tangent, tangent, tangent}, axis,
                     ks_tiling_length(&span->curve) / desc->width);
    end->frame_side = ks_side_pack(side);
}

static void carry_across(const ks_track *track, uint32_t knot) {
    const ks_trails_desc *desc = &track->set->desc;
    struct ks_shape *start = &track->set->shapes[ks_track_index(track, knot)];
    struct ks_shape *end = &track->set->shapes[ks_track_index(track, knot + 1)];

    const bool broken = ks_track_is_broken(track, knot + 1);
    const ks_span span = ks_track_span(track, knot);
    const double length = ks_tiling_length(&span.curve);
    end->frame_side = broken ? 0 : start->frame_side;
    end->tile = broken ? 0 : start->tile;
    if (broken || length == 0)
        return;
    end->tile = fabsf(start->tile);
    if (desc->texture_length > 0)
        end->tile = (float)ks_fract(end->tile + length / desc->texture_length);
    const bool framed = desc->facing == KS_FACING_TWIST || desc->facing == KS_FACING_TRANSPORT;
    const double noise = framed && length < 2 * desc->width ? noise_near(track, knot) : 0;
    if (noise > 0) {
        carry_roughly(track, knot, &span, noise, start, end);
        return;
    }

    vec3 tangents[3];
    span_tangents(&span, ks_trail_set_curve(track->set), tangents);
    const vec3 axis = vec3_unit(vec3_load(desc->axis));
    if (!start->frame_side)
        start->frame_side = ks_side_pack(first_side(&span, tangents[0], axis));
    vec3 side = ks_side_nearest(ks_side_unpack(start->frame_side), tangents[0]);
    side = ks_side_transport(side, tangents[0], tangents[1]);
    side = ks_side_transport(side, tangents[1], tangents[2]);
    if (desc->facing == KS_FACING_TWIST)
        side = steer(side, tangents, axis, length / fmax(desc->width, 1e-30));
    end->frame_side = ks_side_pack(side);
}

void ks_track_carry_frames(const ks_track *track, uint32_t knot) {
    for (; knot < ks_track_last(track); knot++)
        carry_across(track, knot);
}

void ks_trail_set_make_frames(const ks_trail_set *set) {
    struct ks_shape last = {0}; /* at which the previous track ended */
    for (size_t i = 0; i < ks_trail_set_tracks(set); i++) {
        const ks_track track = ks_track_at(set, i);
        if (track.count == 0)
            continue;
        const uint32_t first = ks_track_first(&track);
        struct ks_shape *shape = &set->shapes[ks_track_index(&track, first)];
        shape->frame_side = first ? last.frame_side : 0;
        shape->tile = first ? last.tile : 0;
        ks_track_carry_frames(&track, first);
        last = set->shapes[ks_track_index(&track, ks_track_last(&track))];
    }
}
