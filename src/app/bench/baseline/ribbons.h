/* The baseline's trails. Each keeps a ring of past places, evenly spaced in time, so that a frame
 * asks only for those that are new. A rib is the pair of vertices at one place. */
#ifndef APP_BENCH_BASELINE_RIBBONS_H
#define APP_BENCH_BASELINE_RIBBONS_H

#include "app/bench/baseline/parts.h"

typedef struct ribbon_set {
    ks_trails trails;
    ks_trails_desc style;
    double wanted;      /* segments that each trail's curves and fade call for */
    uint32_t ribs;      /* in each trail, and places in its ring */
    size_t first_trail; /* among those of all sets */
    size_t first_place; /* likewise */
    int64_t first_held; /* the number of the oldest place in the rings */
    float cut; /* how far the tail is into the first interval, and the head into the last */
} ribbon_set;

/* Safe to destroy when zeroed, or after a failure. */
typedef struct ribbons {
    const app_scene *scene;
    KS_ARRAY(ribbon_set) sets; /* those that can share a draw are together */
    size_t trail_count, place_count;
    double peak;         /* the greatest channel of any set's light */
    float (*history)[3]; /* CPU strips: for each trail, its ring */
    float (*tints)[3];   /* and its colour, as a fraction of the peak */
    float (*path)[3];    /* and room to build one */
    struct rib_style *rib_styles;
    lit_vertex *strip;
    ks_buffer places, tables; /* vertex-shader strips: see pulled.vert */
} ribbons;

/* ribbons.c */
void ribbons_create(ribbons *all, ks_cmd *cmd, const baseline_desc *desc, const shot *frame);
void ribbons_destroy(ribbons *all, ks_gpu *gpu);

/* The numbers of some places. */
typedef struct place_range {
    int64_t first, end;
} place_range;

/* Moves a set's rings on to the frame's time, and gives the places that they now lack. */
place_range ribbons_advance(ribbon_set *set, const shot *frame);
uint32_t ribbons_slot(const ribbon_set *set, int64_t number);

/* Measured from the frame's origin. */
vec3 ribbons_place(const ribbons *all, const ribbon_set *set, uint32_t trail, int64_t number,
                   const shot *frame);

/* A trail's colour, as a fraction of the peak. */
vec3 ribbons_tint(const ribbons *all, const ribbon_set *set, uint32_t trail);

/* One past the last set that can share a draw with `first`. */
const ribbon_set *ribbons_draw_end(const ribbons *all, const ribbon_set *first);
struct baseline_item ribbons_item(const ribbons *all, const ribbon_set *first, const shot *frame);

/* strips.c and pulled.c: the two kinds. */
void strips_create(ribbons *all, ks_cmd *cmd);
void strips_draw(ribbons *all, ks_cmd *cmd, const shot *frame);
void pulled_create(ribbons *all, ks_cmd *cmd);
void pulled_upload(ribbons *all, ks_cmd *cmd, const shot *frame); /* outside the pass */
void pulled_draw(const ribbons *all, ks_cmd *cmd, const shot *frame);

#endif
