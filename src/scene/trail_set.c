#include "scene/trail_set.h"

static bool is_lively(const ks_trail_set *set) {
    return set->source == KS_SOURCE_PUSHED || set->source == KS_SOURCE_GENERATED;
}

double ks_trail_set_widest(const ks_trail_set *set) {
    const ks_ramp *curve = &set->desc.width_curve;
    double factor = curve->count ? 0 : 1;
    for (uint32_t i = 0; i < curve->count; i++)
        factor = fmax(factor, curve->stops[i][1]);
    return set->desc.width * factor * set->widest;
}

ks_result ks_trail_set_add_page(ks_trail_set *set, ks_env *env, uint32_t tracks, uint32_t knots) {
    KS_TRY(KS_RESERVE(env, set->pages, set->pages.count + 1));
    ks_page *page = &set->pages.items[set->pages.count++];
    page->track_count = tracks;
    page->knot_count = knots;
    const uint32_t cells = ks_trail_set_curve(set) == KS_CURVE_BEZIER ? 3 * knots : knots;
    const ks_cell zero = {0};
    KS_TRY(ks_store_create(&page->tracks, env, tracks * KS_TRACK_CELLS, is_lively(set), zero));
    return ks_store_create(&page->knots, env, cells, is_lively(set), zero);
}

static double ring_bytes(const ks_trail_set *set) {
    const uint32_t knot_cells =
        (ks_trail_set_curve(set) == KS_CURVE_BEZIER ? 3U : 1U) + ks_style_needs_frames(&set->desc);
    return ks_store_bytes((double)set->trail_count * (KS_TRACK_CELLS + set->ring * knot_cells));
}

/* Gives each trail one track, an empty ring. */
ks_result ks_trail_set_add_rings(ks_trail_set *set, ks_env *env) {
    KS_TRY(ks_afford(env, ring_bytes(set), "these trails"));
    const uint32_t per_page = KS_PAGE_KNOTS / set->ring;
    for (uint32_t first = 0; first < set->trail_count; first += per_page) {
        const uint32_t count = KS_MIN(per_page, set->trail_count - first);
        KS_TRY(ks_trail_set_add_page(set, env, count, count * set->ring));
        ks_cell *cells = set->pages.items[set->pages.count - 1].tracks.cells;
        for (uint32_t i = 0; i < count; i++)
            cells[i * KS_TRACK_CELLS + KS_TRACK_RING] =
                (ks_cell){.u = {0, i * set->ring, 0, (first + i) | KS_TRACK_HAS_HEAD}};
    }
    return KS_OK;
}

/* New attributes start neutral, so a failure part of the way changes no picture. */
ks_result ks_trail_set_add_attributes(ks_trail_set *set, ks_env *env, bool colors, bool shapes) {
    for (size_t i = 0; i < set->pages.count; i++) {
        ks_page *page = &set->pages.items[i];
        if (colors && !page->colors.cells)
            KS_TRY(ks_store_create(&page->colors, env, page->knot_count, is_lively(set),
                                   (ks_cell){{1, 1, 1, 1}}));
        if (shapes && !page->shapes.cells)
            KS_TRY(ks_store_create(&page->shapes, env, page->knot_count, is_lively(set),
                                   (ks_cell){{0, 0, 1, 0}}));
    }
    return KS_OK;
}

void ks_trail_set_free(ks_trail_set *set, ks_env *env) {
    if (!set)
        return;
    for (size_t i = 0; i < set->pages.count; i++) {
        ks_page *page = &set->pages.items[i];
        ks_store_destroy(&page->tracks, env);
        ks_store_destroy(&page->knots, env);
        ks_store_destroy(&page->colors, env);
        ks_store_destroy(&page->shapes, env);
    }
    ks_free(env, set->pages.items);
    ks_free(env, set->emitters);
    ks_free(env, set->first_knots);
}
