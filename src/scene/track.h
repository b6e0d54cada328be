/* Reading and writing one track, as shaders/trail/track.glsl reads it. */
#ifndef KS_SCENE_TRACK_H
#define KS_SCENE_TRACK_H

#include "scene/trail_set.h"

/* A track's header, unpacked. Knots are numbered from the oldest. */
typedef struct ks_track {
    const ks_trail_set *set;
    ks_page *page;
    uint32_t index; /* in the page */
    vec3 anchor;
    double time; /* of the anchor, from the set's epoch */
    uint32_t base, oldest, count;
    uint32_t flags; /* with the trail's index */
} ks_track;

static inline ks_track ks_track_load(const ks_trail_set *set, ks_page *page, uint32_t index) {
    const ks_cell *cells = &page->tracks.cells[(size_t)index * KS_TRACK_CELLS];
    const ks_cell *ring = &cells[KS_TRACK_RING];
    return (ks_track){
        .set = set,
        .page = page,
        .index = index,
        .anchor = vec3_load_floats(cells[KS_TRACK_ANCHOR].f),
        .time = (double)cells[KS_TRACK_ANCHOR].f[3] + ring->f[0],
        .base = ring->u[1],
        .oldest = ring->u[2] & 0xffff,
        .count = ring->u[2] >> 16,
        .flags = ring->u[3],
    };
}

/* The track of a trail in a set of rings. */
static inline ks_track ks_track_of_trail(const ks_trail_set *set, uint32_t trail) {
    const uint32_t per_page = KS_PAGE_KNOTS / set->ring;
    return ks_track_load(set, &set->pages.items[trail / per_page], trail % per_page);
}

static inline ks_cell *ks_track_edit(const ks_track *track, uint32_t cell) {
    return ks_store_edit(&track->page->tracks, track->index * KS_TRACK_CELLS + cell);
}

static inline void ks_track_save_ring(const ks_track *track) {
    ks_cell *ring = ks_track_edit(track, KS_TRACK_RING);
    ring->u[1] = track->base;
    ring->u[2] = track->oldest | track->count << 16;
    ring->u[3] = track->flags;
}

/* `bounds` is relative to the anchor. */
static inline void ks_track_save_bounds(const ks_track *track, box3 bounds) {
    ks_cell *sphere = ks_track_edit(track, KS_TRACK_SPHERE);
    vec3_store_floats(box3_center(bounds), sphere->f);
    sphere->f[3] = (float)box3_radius(bounds);
}

/* Anchors the track as near to a place and a time as its header can say. */
void ks_track_set_anchor(ks_track *track, vec3 position, double time);

/* The first and the last knot that the track's own spans touch. */
static inline uint32_t ks_track_first(const ks_track *track) {
    return track->flags >> KS_TRACK_LEAD_SHIFT & 3;
}

static inline uint32_t ks_track_last(const ks_track *track) {
    return track->count - 1 - (track->flags >> KS_TRACK_FOLLOW_SHIFT & 3);
}

/* Where a knot's attributes are in the page. */
static inline uint32_t ks_track_slot(const ks_track *track, uint32_t knot) {
    const uint32_t slot = track->oldest + knot;
    return track->base + (slot >= track->set->ring ? slot - track->set->ring : slot);
}

static inline const ks_cell *ks_track_knot(const ks_track *track, uint32_t knot) {
    const uint32_t slot = ks_track_slot(track, knot);
    const bool handles = ks_trail_set_curve(track->set) == KS_CURVE_BEZIER;
    return &track->page->knots.cells[handles ? 3 * slot + 1 : slot];
}

static inline ks_cell ks_knot_pack(vec3 offset, double time, bool broken) {
    ks_cell cell = {{(float)offset.x, (float)offset.y, (float)offset.z, (float)time}};
    cell.u[3] = (cell.u[3] & ~KS_KNOT_BREAK) | (broken ? KS_KNOT_BREAK : 0);
    return cell;
}

static inline double ks_knot_time(ks_cell knot) {
    knot.u[3] &= ~KS_KNOT_BREAK;
    return knot.f[3];
}

static inline bool ks_knot_is_broken(const ks_cell *knot) {
    return knot->u[3] & KS_KNOT_BREAK;
}

/* Writes a knot of a Bezier track; the three points are relative to the anchor. */
void ks_track_put_bezier(const ks_track *track, uint32_t knot, const vec3 points[3], double time);

/* The span from a knot to the next, relative to the anchor, and the knots or handles
 * joined to its ends. Where there is none, that is the end itself. */
typedef struct ks_span {
    ks_cubic curve;
    vec3 before, after;
} ks_span;

ks_span ks_track_span(const ks_track *track, uint32_t knot);

/* The place at a time from the set's epoch, or at the nearest time that the track has. */
vec3 ks_track_position(const ks_track *track, double time);

/* The optional values of one sample; each may be null. */
typedef struct ks_attributes {
    const float *color, *width, *side;
} ks_attributes;

/* Null if they are valid, or else what is wrong. */
const char *ks_attributes_fault(ks_attributes attributes);
void ks_track_put_attributes(const ks_track *track, uint32_t knot, ks_attributes attributes);

uint32_t ks_side_pack(vec3 side);
vec3 ks_side_unpack(uint32_t packed);

/* frames.c: works out the frames and texture phases of the knots after `knot`, from that one's. */
void ks_track_carry_frames(const ks_track *track, uint32_t knot);

/* The same for every track of a set that is not generated, from scratch. */
void ks_trail_set_make_frames(const ks_trail_set *set);

#endif
