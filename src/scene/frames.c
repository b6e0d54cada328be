/* A ribbon's frame and its texture's phase depend on the whole path so far. They are anchored here
 * at each knot, once, so that the GPU can evaluate any span alone. */
#include "geometry/frame.h"
#include "scene/track.h"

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
    if (desc->texture_length > 0)
        end->tile = (float)ks_fract(start->tile + length / desc->texture_length);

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
