/* Building the tracks of paths that are known in advance: keys and routes. */
#ifndef KS_SCENE_STORED_H
#define KS_SCENE_STORED_H

#include "scene/track.h"

/* The most knots in a track, so that one always fits a page of the renderer's. */
#define KS_STORED_KNOTS (1u << 18)

/* A first pass counts each track into a zeroed one of these. */
typedef struct ks_stored_size {
    size_t tracks, sections, knots;
} ks_stored_size;

static inline void ks_stored_count(ks_stored_size *size, uint32_t knots) {
    size->tracks++;
    size->sections += KS_DIV_UP(knots, KS_SECTION);
    size->knots += knots;
}

ks_result ks_stored_allocate(ks_trail_set *set, ks_env *env, ks_stored_size size);

typedef struct ks_key {
    vec3 place;
    double time; /* from the set's epoch */
} ks_key;

/* Adds the next track, whose knots `read` gives. `trail` has the flags of ks_track_record. */
ks_track ks_stored_add(ks_trail_set *set, uint32_t count, uint32_t trail,
                       ks_key (*read)(const void *user, uint32_t knot), const void *user);

/* Once a track has its attributes, finds the pixel size at which each node of its tree merges. */
void ks_stored_measure_nodes(const ks_track *track);

#endif
