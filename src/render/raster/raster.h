/* The rasteriser's passes, in order. Flattening comes after the first, and splats before the last.
 */
#ifndef KS_RENDER_RASTER_RASTER_H
#define KS_RENDER_RASTER_RASTER_H

#include "render/recorder.h"

/* plan.c: lists what is in view, decides its room, and clears what the stages add to. */
void ks_raster_begin(const ks_recorder *rec);

/* tiles.c: joins the stored segments, lists their runs, and queues the busy tiles. */
void ks_raster_bin(const ks_recorder *rec);

/* Whether splats lie among layers, and so need the survey of the tiles, and the tiles theirs. */
static inline bool ks_raster_surveys_splats(const ks_recorder *rec) {
    return rec->renderer->scratch.bands.count &&
           (rec->targets->plan.layered || ks_recorder_rehearses(rec));
}

static inline bool ks_raster_has_tiles(const ks_recorder *rec) {
    return rec->targets->plan.columns && (!rec->targets->summed || ks_recorder_rehearses(rec));
}

void ks_raster_survey(const ks_recorder *rec);
void ks_raster_draw(const ks_recorder *rec);

/* tiles.c: the variant of a tier, and the pixels that one of its invocations draws. */
extern const uint32_t ks_tiers[KS_TIERS];
uint32_t ks_tier_pixels(const ks_recorder *rec, uint32_t tier);

#endif
