/* A set of trails. Whatever its source, it is held as pages of tracks (see common/records.h), which
 * is all that the renderer knows. One file fills them for each source. */
#ifndef KS_SCENE_TRAIL_SET_H
#define KS_SCENE_TRAIL_SET_H

#include <kiseki/trails.h>

#include "geometry/cubic.h"
#include "geometry/wander.h"
#include "scene/scene.h"

/* The most that a page's tracks times its ring may be, even where short tracks store fewer knots.
 * That bounds the ids of spans, and every GPU list that drawing the page needs. */
#define KS_PAGE_KNOTS (1u << 18)

typedef enum ks_source {
    KS_SOURCE_PUSHED,
    KS_SOURCE_KEYED,
    KS_SOURCE_ROUTE,
    KS_SOURCE_GENERATED,
} ks_source;

typedef struct ks_page {
    uint32_t track_count;
    uint32_t knot_count;
    ks_store tracks;
    ks_store knots;
    ks_store colors; /* optional, a cell for each knot */
    ks_store shapes; /* likewise */
} ks_page;

typedef struct ks_trail_set {
    ks_trails_desc desc; /* with null paths */
    ks_source source;
    uint32_t trail_count;
    uint32_t ring;   /* slots in each track's ring */
    double epoch;    /* what the tracks' times count from */
    double interval; /* if not 0, knots are this far apart in time and store no time of their own */
    double period;   /* if not 0, the path repeats after this long, and two laps are stored */
    float widest;    /* the greatest factor for the width that any sample has had */
    KS_ARRAY(ks_page) pages;

    /* Of sources other than pushed. */
    uint64_t samples;
    box3 bounds;
    double first_time, last_time;

    struct ks_emitter *emitters; /* pushed: one for each trail */
    ks_wander wander;            /* generated */
    int64_t *first_knots;        /* generated: the number of each ring's oldest knot */
} ks_trail_set;

static inline ks_curve ks_trail_set_curve(const ks_trail_set *set) {
    const bool sampled = set->source == KS_SOURCE_PUSHED || set->source == KS_SOURCE_KEYED;
    return sampled ? set->desc.curve : KS_CURVE_BEZIER;
}

/* The scene's time as the tracks count it. A repeating path is always on its second lap. */
static inline double ks_trail_set_clock(const ks_trail_set *set, double time) {
    time -= set->epoch;
    return set->period > 0 ? set->period * (1 + ks_fract(time / set->period)) : time;
}

/* The greatest width of any ribbon, in the style's units. */
double ks_trail_set_widest(const ks_trail_set *set);

/* Whether the style needs a frame or a texture phase at each knot. */
static inline bool ks_style_needs_frames(const ks_trails_desc *desc) {
    return desc->facing == KS_FACING_TWIST || desc->facing == KS_FACING_TRANSPORT ||
           (desc->texture.id && desc->texture_length > 0);
}

/* trail_set.c: pages. A half-built set is safe to free, and so is null. */
ks_result ks_trail_set_add_page(ks_trail_set *set, ks_env *env, uint32_t tracks, uint32_t knots);
ks_result ks_trail_set_add_rings(ks_trail_set *set, ks_env *env);
ks_result ks_trail_set_add_attributes(ks_trail_set *set, ks_env *env, bool colors, bool shapes);
void ks_trail_set_free(ks_trail_set *set, ks_env *env);

/* The sources. Each builds a set whose `desc` is already there. */
ks_result ks_pushed_build(ks_trail_set *set, ks_env *env);
ks_result ks_keyed_build(ks_trail_set *set, ks_env *env, const ks_keys *keys);
ks_result ks_route_build(ks_trail_set *set, ks_env *env, const ks_route *route);
ks_result ks_generated_build(ks_trail_set *set, ks_env *env, const ks_wander *wander);

void ks_pushed_survey(const ks_trail_set *set, ks_survey *survey);
void ks_generated_advance(ks_trail_set *set, double time);
vec3 ks_generated_position(const ks_trail_set *set, uint32_t trail, double time);

#endif
