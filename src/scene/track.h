/* Reading and writing one pushed or stored track, as shaders/trail/track.glsl reads it. */
#ifndef KS_SCENE_TRACK_H
#define KS_SCENE_TRACK_H

#include <string.h>

#include "scene/trail_set.h"
#include "shared/portable.h"

/* Knots are numbered from the oldest. */
typedef struct ks_track {
    const ks_trail_set *set;
    size_t base, stride; /* of its slots, in the set's arrays */
    uint32_t ring, oldest, count;
    uint32_t trail;            /* with the flags of ks_track_record */
    const ks_emitter *emitter; /* one of these two has its anchors */
    struct ks_anchor *anchors;
    bool from_anchor; /* a ring's places and times count from its anchor, as its knots do */
} ks_track;

#define KS_TRACK const ks_track *

/* Of a pushed set. */
static inline ks_track ks_ring_at(const ks_trail_set *set, size_t trail) {
    const ks_emitter *own = &set->emitters[trail];
    return (ks_track){set,
                      trail,
                      set->trail_count,
                      set->ring,
                      own->oldest,
                      own->count,
                      (uint32_t)trail | KS_TRACK_HAS_HEAD,
                      own,
                      NULL,
                      false};
}

/* As the rules of shared/pushing.h see it. */
static inline ks_track ks_anchored_ring_at(const ks_trail_set *set, size_t trail) {
    ks_track track = ks_ring_at(set, trail);
    track.from_anchor = true;
    return track;
}

static inline ks_track ks_track_at(const ks_trail_set *set, size_t index) {
    if (set->emitters)
        return ks_ring_at(set, index);
    const ks_stored_track *own = &set->tracks[index];
    return (ks_track){set,
                      own->first_knot,
                      1,
                      own->count,
                      0,
                      own->count,
                      own->trail,
                      NULL,
                      &set->anchors[own->first_section],
                      false};
}

static inline uint32_t ks_track_count(const ks_track *track) {
    return track->count;
}

/* The first and the last knot that the track's own spans touch. */
static inline uint32_t ks_track_first(const ks_track *track) {
    return track->trail >> KS_TRACK_LEAD_SHIFT & 3;
}

static inline uint32_t ks_track_last(const ks_track *track) {
    return track->count - 1 - (track->trail >> KS_TRACK_FOLLOW_SHIFT & 3);
}

/* Where a knot is in the set's arrays. */
static inline size_t ks_track_index(const ks_track *track, uint32_t knot) {
    const uint32_t slot = track->oldest + knot;
    return track->base + (slot >= track->ring ? slot - track->ring : slot) * track->stride;
}

static inline uint32_t ks_float_bits(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline float ks_with_break(float time, bool broken) {
    const uint32_t bits = (ks_float_bits(time) & ~KS_KNOT_BREAK) | (broken ? KS_KNOT_BREAK : 0);
    memcpy(&time, &bits, sizeof time);
    return time;
}

static inline struct ks_knot ks_knot_pack(vec3 offset, double time, bool broken) {
    return (struct ks_knot){{(float)offset.x, (float)offset.y, (float)offset.z},
                            ks_with_break((float)time, broken)};
}

static inline bool ks_track_is_broken(const ks_track *track, uint32_t knot) {
    return ks_float_bits(track->set->knots[ks_track_index(track, knot)].time) & KS_KNOT_BREAK;
}

/* A knot's place in the world, and its time from the set's epoch. */
static inline vec3 ks_track_place(const ks_track *track, uint32_t knot) {
    const vec3 offset = vec3_load_floats(track->set->knots[ks_track_index(track, knot)].offset);
    if (track->from_anchor)
        return offset;
    const float *anchor =
        track->emitter ? track->emitter->anchor : track->anchors[knot / KS_SECTION].place;
    return vec3_add(vec3_load_floats(anchor), offset);
}

static inline double ks_track_time(const ks_track *track, uint32_t knot) {
    const float time = ks_with_break(track->set->knots[ks_track_index(track, knot)].time, false);
    if (track->from_anchor)
        return time;
    if (track->emitter)
        return track->emitter->anchor_time + time;
    if (track->set->time_rests)
        return (double)time + track->set->time_rests[ks_track_index(track, knot)];
    const struct ks_anchor *anchor = &track->anchors[knot / KS_SECTION];
    return ((double)anchor->time_high + anchor->time_low) + time;
}

/* The span from a knot to the next, relative to its start, and the knots or handles
 * joined to its ends. Where there is none, that is the end itself. */
typedef struct ks_span {
    ks_cubic curve;
    vec3 before, after;
} ks_span;

ks_span ks_track_span(const ks_track *track, uint32_t knot);
struct ks_leg ks_track_leg(const ks_track *track, uint32_t knot);

/* The place at a time from the set's epoch, or at the nearest time that the track has. */
vec3 ks_track_position(const ks_track *track, double time);

/* The optional values of one sample; each may be null. */
typedef struct ks_attributes {
    const float *color, *width, *side, *velocity, *data;
} ks_attributes;

/* As KS_FED_ bits. */
static inline uint32_t ks_attribute_kinds(ks_attributes attributes) {
    return (attributes.color ? KS_FED_COLORS : 0) |
           (attributes.width || attributes.side ? KS_FED_SHAPES : 0) |
           (attributes.velocity ? KS_FED_VELOCITIES : 0) | (attributes.data ? KS_FED_DATA : 0);
}

/* Null if they are valid, or else what is wrong. */
const char *ks_attributes_fault(ks_attributes attributes);

/* Keeps the set's greatest width, brightness and speed up to date. */
void ks_trail_set_note_attributes(ks_trail_set *set, ks_attributes attributes);
void ks_track_put_attributes(const ks_track *track, uint32_t knot, ks_attributes attributes);

uint32_t ks_side_pack(vec3 side);
KS_CONST vec3 ks_side_unpack(uint32_t packed);

static inline struct ks_shape ks_track_shape(const ks_track *track, uint32_t knot) {
    return track->set->shapes[ks_track_index(track, knot)];
}

static inline void ks_track_put_shape(const ks_track *track, uint32_t knot, struct ks_shape shape) {
    track->set->shapes[ks_track_index(track, knot)] = shape;
}

static inline struct ks_sample ks_plain_sample(vec3 place, double time) {
    return (struct ks_sample){place, time, {1, 1, 1}, 1, 1, {0, 0, 0}, {0, 0, 0}, {0, 0, 0, 0}};
}

static inline struct ks_sample ks_track_sample(const ks_track *track, uint32_t knot) {
    const ks_trail_set *set = track->set;
    const size_t i = ks_track_index(track, knot);
    struct ks_sample own = ks_plain_sample(ks_track_place(track, knot), ks_track_time(track, knot));
    if (set->colors) {
        own.color = (vec3){set->colors[i].x, set->colors[i].y, set->colors[i].z};
        own.alpha = set->colors[i].w;
    }
    if (set->shapes) {
        own.width = set->shapes[i].width;
        own.side = set->shapes[i].given_side ? ks_side_unpack(set->shapes[i].given_side) : own.side;
    }
    if (set->data)
        own.data = set->data[i];
    if (set->velocities)
        own.velocity = (vec3){set->velocities[i].x, set->velocities[i].y, set->velocities[i].z};
    return own;
}

/* Works out the frames and texture phases of every track of a pushed or stored set. */
void ks_trail_set_make_frames(const ks_trail_set *set);

#endif
