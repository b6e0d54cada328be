#include "scene/track.h"

#include <string.h>

#include "schema/schema.h"

void ks_track_set_anchor(ks_track *track, vec3 position, double time) {
    ks_cell *anchor = ks_track_edit(track, KS_TRACK_ANCHOR);
    ks_cell *ring = ks_track_edit(track, KS_TRACK_RING);
    vec3_store_floats(position, anchor->f);
    anchor->f[3] = (float)time;
    ring->f[0] = (float)(time - anchor->f[3]);
    track->anchor = vec3_load_floats(anchor->f);
    track->time = (double)anchor->f[3] + ring->f[0];
}

void ks_track_put_bezier(const ks_track *track, uint32_t knot, const vec3 points[3], double time) {
    for (uint32_t i = 0; i < 3; i++)
        *ks_store_edit(&track->page->knots, 3 * ks_track_slot(track, knot) + i) =
            ks_knot_pack(points[i], time, false);
}

/* The nearest joined knot at another place than `knot`. A pause is stored as two knots at most. */
static vec3 neighbour(const ks_track *track, uint32_t knot, bool forward) {
    const vec3 own = vec3_load_floats(ks_track_knot(track, knot)->f);
    for (int step = 0; step < 2; step++) {
        const uint32_t next = forward ? knot + 1 : knot - 1;
        if (next >= track->count || ks_knot_is_broken(ks_track_knot(track, KS_MAX(knot, next))))
            break;
        const vec3 other = vec3_load_floats(ks_track_knot(track, next)->f);
        if (!vec3_equal(other, own))
            return other;
        knot = next;
    }
    return own;
}

ks_span ks_track_span(const ks_track *track, uint32_t knot) {
    const ks_cell *start = ks_track_knot(track, knot), *end = ks_track_knot(track, knot + 1);
    const vec3 from = vec3_load_floats(start->f), to = vec3_load_floats(end->f);
    const ks_curve curve = ks_trail_set_curve(track->set);
    ks_span span = {ks_cubic_line(from, to), neighbour(track, knot, false),
                    neighbour(track, knot + 1, true)};
    if (curve == KS_CURVE_BEZIER) {
        span.curve.p[1] = vec3_load_floats(start[1].f);
        span.curve.p[2] = vec3_load_floats(end[-1].f);
        span.before = vec3_mix(vec3_load_floats(start[-1].f), span.before, 1e-6);
        span.after = vec3_mix(vec3_load_floats(end[1].f), span.after, 1e-6);
    } else if (curve == KS_CURVE_SMOOTH && !vec3_equal(from, to)) {
        span.curve = ks_cubic_smooth(span.before, from, to, span.after);
    }
    return span;
}

vec3 ks_track_position(const ks_track *track, double time) {
    time -= track->time;
    uint32_t low = ks_track_first(track), high = ks_track_last(track);
    while (low < high) {
        const uint32_t middle = (low + high + 1) / 2;
        if (ks_knot_time(*ks_track_knot(track, middle)) <= time)
            low = middle;
        else
            high = middle - 1;
    }
    const ks_cell *start = ks_track_knot(track, low);
    vec3 offset = vec3_load_floats(start->f);
    if (low < ks_track_last(track) && time > ks_knot_time(*start)) {
        const ks_cell *end = ks_track_knot(track, low + 1);
        const ks_span span = ks_track_span(track, low);
        const double s =
            (time - ks_knot_time(*start)) / (ks_knot_time(*end) - ks_knot_time(*start));
        if (!ks_knot_is_broken(end))
            offset = ks_cubic_position(&span.curve, s);
    }
    return vec3_add(track->anchor, offset);
}

const char *ks_attributes_fault(ks_attributes attributes) {
    for (int i = 0; attributes.color && i < 4; i++)
        if (!(attributes.color[i] >= 0 && attributes.color[i] <= (i < 3 ? KS_MAX_LIGHT : 1)))
            return "its color must be between 0 and 1024, and its alpha between 0 and 1";
    if (attributes.width && !(*attributes.width >= 0 && *attributes.width <= 1e6))
        return "its width must be between 0 and 1e6";
    if (attributes.side) {
        const vec3 side = vec3_load_floats(attributes.side);
        if (!vec3_in_range(side) || vec3_length(side) == 0)
            return "its side vector must be finite and not zero";
    }
    return NULL;
}

void ks_track_put_attributes(const ks_track *track, uint32_t knot, ks_attributes attributes) {
    static const float white[4] = {1, 1, 1, 1};
    ks_page *page = track->page;
    const uint32_t slot = ks_track_slot(track, knot);
    if (page->colors.cells)
        memcpy(ks_store_edit(&page->colors, slot), attributes.color ? attributes.color : white,
               sizeof white);
    if (page->shapes.cells) {
        ks_cell *shape = ks_store_edit(&page->shapes, slot);
        shape->u[0] = attributes.side ? ks_side_pack(vec3_load_floats(attributes.side)) : 0;
        shape->f[2] = attributes.width ? *attributes.width : 1;
    }
}

/* Mirrors the lower half of the octahedron over the corners of the square, or back again. */
static vec3 fold(vec3 v) {
    if (v.z >= 0)
        return v;
    return (vec3){copysign(1 - fabs(v.y), v.x), copysign(1 - fabs(v.x), v.y), v.z};
}

uint32_t ks_side_pack(vec3 side) {
    const vec3 v = fold(vec3_scale(side, 1 / (fabs(side.x) + fabs(side.y) + fabs(side.z))));
    return (uint32_t)(32768.5 + 32767 * v.x) | (uint32_t)(32768.5 + 32767 * v.y) << 16;
}

vec3 ks_side_unpack(uint32_t packed) {
    const double x = ((packed & 0xffff) - 32768.0) / 32767, y = ((packed >> 16) - 32768.0) / 32767;
    return vec3_unit(fold((vec3){x, y, 1 - fabs(x) - fabs(y)}));
}
