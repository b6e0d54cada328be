#include "scene/trail_set.h"

double ks_trail_set_widening(const ks_trail_set *set) {
    const ks_ramp *curve = &set->desc.width_curve;
    double factor = curve->count ? 0 : 1;
    for (uint32_t i = 0; i < curve->count; i++)
        factor = KS_MAX(factor, curve->stops[i][1]);
    return factor;
}

double ks_trail_set_widest(const ks_trail_set *set) {
    return set->desc.width * ks_trail_set_widening(set) * set->widest;
}

ks_result ks_trail_set_afford_rings(const ks_trail_set *set, ks_env *env, uint32_t cells) {
    const double slots = (double)set->ring * (cells + ks_style_needs_frames(&set->desc));
    return ks_afford(env, set->trail_count * (KS_ANCHOR_CELLS + slots) * KS_CELL_BYTES,
                     "these trails");
}

/* New attributes start neutral, so a failure part of the way changes no picture. */
ks_result ks_trail_set_add_attributes(ks_trail_set *set, ks_env *env, bool colors, bool shapes) {
    if (colors && !set->colors && set->knots) {
        set->colors = ks_alloc(env, set->knot_count, sizeof *set->colors);
        if (!set->colors)
            return KS_ERROR_OUT_OF_MEMORY;
        for (size_t i = 0; i < set->knot_count; i++)
            set->colors[i] = (vec4){1, 1, 1, 1};
        set->serial = ks_next_serial();
    }
    if (shapes && !set->shapes && set->knots) {
        set->shapes = ks_alloc(env, set->knot_count, sizeof *set->shapes);
        if (!set->shapes)
            return KS_ERROR_OUT_OF_MEMORY;
        for (size_t i = 0; i < set->knot_count; i++)
            set->shapes[i].width = 1;
        set->serial = ks_next_serial();
    }
    return KS_OK;
}

void ks_trail_set_free(ks_trail_set *set, ks_env *env) {
    if (!set)
        return;
    void *const blocks[] = {set->knots,      set->colors,   set->shapes,    set->handles,
                            set->time_rests, set->emitters, set->pushed_at, set->tracks,
                            set->anchors,    set->by_phase};
    for (size_t i = 0; i < KS_COUNT(blocks); i++)
        ks_free(env, blocks[i]);
}
