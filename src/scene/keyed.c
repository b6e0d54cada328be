/* Trails through given keys. Each unbroken stretch is cut into short tracks, so that the GPU can
 * cull a long path by time and place, and so that offsets from the anchors stay small. */
#include <inttypes.h>

#include "scene/track.h"

enum {
    TRACK_KNOTS = 64,
    CONTEXT = 2,               /* knots that a span needs beyond each end, past a pause */
    OVERLAP = 2 * CONTEXT + 1, /* knots that two tracks share */
};

/* Walks the keys, one track at a time. A copy replays the walk. */
typedef struct cutter {
    const ks_keys *keys;
    const ks_trails_desc *desc;
    uint32_t trail;
    size_t next; /* row */
    size_t rows[TRACK_KNOTS];
    uint32_t count;
    bool continued, continues; /* the stretch has a track before this one, and one after */
} cutter;

void ks_keys_init(ks_keys *keys, size_t struct_size) {
    const ks_keys defaults = {.struct_size = sizeof defaults, .trail_count = 1};
    ks_struct_init(keys, struct_size, &defaults);
}

static double time_of(const ks_keys *keys, size_t row) {
    return keys->rows[4 * row];
}

static vec3 position_of(const ks_keys *keys, size_t row) {
    return vec3_load(&keys->rows[4 * row + 1]);
}

static size_t end_of(const ks_keys *keys, uint32_t trail) {
    return keys->trail_ends ? keys->trail_ends[trail] : keys->row_count;
}

static ks_attributes attributes_of(const ks_keys *keys, size_t row) {
    return (ks_attributes){
        .color = keys->colors ? &keys->colors[4 * row] : NULL,
        .width = keys->widths ? &keys->widths[row] : NULL,
        .side = keys->sides ? &keys->sides[3 * row] : NULL,
    };
}

/* Whether a row is in the current trail and joined to the one before it. */
static bool is_joined(const cutter *cut, size_t row) {
    const ks_keys *keys = cut->keys;
    const double max_gap = cut->desc->max_gap, max_jump = cut->desc->max_jump;
    return row < end_of(keys, cut->trail) && !(keys->breaks && keys->breaks[row]) &&
           !(max_gap > 0 && time_of(keys, row) - time_of(keys, row - 1) > max_gap) &&
           !(max_jump > 0 &&
             vec3_distance(position_of(keys, row), position_of(keys, row - 1)) > max_jump);
}

static bool is_mid_pause(const cutter *cut, size_t row) {
    const vec3 position = position_of(cut->keys, row);
    return vec3_equal(position, position_of(cut->keys, row - 1)) && is_joined(cut, row + 1) &&
           vec3_equal(position, position_of(cut->keys, row + 1));
}

static bool cut_track(cutter *cut) {
    if (cut->next == cut->keys->row_count)
        return false;
    cut->continued = cut->continues;
    if (cut->continued) {
        for (cut->count = 0; cut->count < OVERLAP; cut->count++)
            cut->rows[cut->count] = cut->rows[TRACK_KNOTS - OVERLAP + cut->count];
    } else {
        while (cut->next == end_of(cut->keys, cut->trail))
            cut->trail++;
        cut->rows[0] = cut->next++;
        cut->count = 1;
    }
    for (; cut->count < TRACK_KNOTS && is_joined(cut, cut->next); cut->next++)
        if (!is_mid_pause(cut, cut->next))
            cut->rows[cut->count++] = cut->next;
    cut->continues = is_joined(cut, cut->next);
    return true;
}

static void fill_track(ks_track *track, const cutter *cut) {
    const ks_keys *keys = cut->keys;
    const double epoch = track->set->epoch;
    const size_t middle = cut->rows[cut->count / 2];
    ks_track_set_anchor(track, position_of(keys, middle), time_of(keys, middle) - epoch);
    track->count = cut->count;
    track->flags = cut->trail | (cut->continued ? (uint32_t)CONTEXT << KS_TRACK_LEAD_SHIFT : 0) |
                   (cut->continues ? (uint32_t)CONTEXT << KS_TRACK_FOLLOW_SHIFT : 0) |
                   (cut->next == end_of(keys, cut->trail) ? KS_TRACK_HAS_HEAD : 0);
    ks_track_save_ring(track);

    box3 bounds = box3_empty();
    for (uint32_t i = 0; i < cut->count; i++) {
        const size_t row = cut->rows[i];
        const vec3 offset = vec3_sub(position_of(keys, row), track->anchor);
        track->page->knots.cells[track->base + i] =
            ks_knot_pack(offset, time_of(keys, row) - epoch - track->time, false);
        ks_track_put_attributes(track, i, attributes_of(keys, row));
        bounds = box3_with(bounds, offset);
    }
    ks_track_save_bounds(track, bounds);
}

static ks_result add_page(ks_trail_set *set, ks_env *env, cutter *cut) {
    uint32_t tracks = 0, knots = 0;
    for (cutter ahead = *cut; tracks < KS_PAGE_KNOTS / set->ring && cut_track(&ahead); tracks++)
        knots += ahead.count;
    KS_TRY(ks_trail_set_add_page(set, env, tracks, knots));
    KS_TRY(ks_trail_set_add_attributes(set, env, cut->keys->colors,
                                       cut->keys->widths || cut->keys->sides));

    ks_page *page = &set->pages.items[set->pages.count - 1];
    for (uint32_t i = 0, base = 0; i < tracks; i++, base += cut->count) {
        cut_track(cut);
        fill_track(&(ks_track){.set = set, .page = page, .index = i, .base = base}, cut);
    }
    return KS_OK;
}

static ks_result survey_row(ks_trail_set *set, const ks_env *env, const ks_keys *keys, size_t row,
                            bool starts_trail) {
    const double time = time_of(keys, row);
    const char *fault = ks_attributes_fault(attributes_of(keys, row));
    if (!ks_in_range(time) || !vec3_in_range(position_of(keys, row)))
        fault = "its time and position must be finite, and within 1e12";
    else if (!starts_trail && time < time_of(keys, row - 1))
        fault = "time runs backward";
    if (fault)
        return KS_INVALID(env, "key %" PRIu64 ": %s", (uint64_t)row, fault);
    set->bounds = box3_with(set->bounds, position_of(keys, row));
    set->widest = KS_MAX(set->widest, keys->widths ? keys->widths[row] : 0);
    set->first_time = KS_MIN(set->first_time, time);
    set->last_time = KS_MAX(set->last_time, time);
    return KS_OK;
}

/* Checks the keys, and notes in the set their extent and the most knots that a track can have. */
static ks_result survey_keys(ks_trail_set *set, const ks_env *env, const ks_keys *keys) {
    if (keys->row_count && !keys->rows)
        return KS_INVALID(env, "ks_keys: rows is null");
    if (keys->trail_count > KS_TRACK_TRAIL_MASK + 1)
        return KS_INVALID(env, "a set has at most %u trails", KS_TRACK_TRAIL_MASK + 1);
    if (keys->trail_count > 1 && !keys->trail_ends)
        return KS_INVALID(env, "ks_keys: several trails need trail_ends");
    size_t row = 0;
    for (uint32_t trail = 0; trail < keys->trail_count; trail++) {
        const size_t start = row, end = end_of(keys, trail);
        if (end < start || end > keys->row_count)
            return KS_INVALID(
                env, "ks_keys: trail_ends must rise to row_count, but entry %u does not", trail);
        for (; row < end; row++)
            KS_TRY(survey_row(set, env, keys, row, row == start));
        set->ring = (uint32_t)KS_MAX(set->ring, KS_MIN(end - start, TRACK_KNOTS));
    }
    if (row != keys->row_count)
        return KS_INVALID(env, "ks_keys: the last trail must end at row_count");
    return KS_OK;
}

ks_result ks_keyed_build(ks_trail_set *set, ks_env *env, const ks_keys *keys) {
    ks_keys own;
    ks_keys_init(&own, sizeof own);
    KS_TRY(ks_struct_read(env, "ks_keys", keys, &own));
    KS_TRY(survey_keys(set, env, &own));
    set->source = KS_SOURCE_KEYED;
    set->trail_count = own.trail_count;
    set->samples = own.row_count;
    set->epoch = own.row_count ? set->first_time : 0;
    for (cutter cut = {.keys = &own, .desc = &set->desc}; cut.next < own.row_count;)
        KS_TRY(add_page(set, env, &cut));
    return KS_OK;
}
