/* The planes that a view's light is summed in, and its counters. */
#ifndef KS_RENDER_TARGETS_H
#define KS_RENDER_TARGETS_H

#include <kiseki/core.h>

#include "render/recorder.h"

/* Readies empty planes for the blend modes that the scene uses. */
void ks_targets_clear(const ks_recorder *rec);

/* For passes that count but draw no light. */
void ks_targets_reserve_counters(const ks_recorder *rec);

/* Decides how the planes are to be read, and sends the counters on their way to the host. */
void ks_targets_close(const ks_recorder *rec);

static inline bool ks_targets_are_layered(const ks_targets *targets) {
    return targets->modes >> KS_BLEND_OVER & 1;
}

/* For each pixel. Among layers, `screen` needs a second, to say how deep its light lies. */
static inline uint32_t ks_targets_cells(const ks_targets *targets, ks_blend blend) {
    const bool single =
        blend == KS_BLEND_ADD || (blend == KS_BLEND_SCREEN && !ks_targets_are_layered(targets));
    return single ? 1 : 2;
}

/* Whether stored segments go to the hardware, which has three sums and cannot hold larger ones. */
static inline bool ks_targets_use_hardware(const ks_targets *targets, ks_blend blend) {
    return targets->hardware && ks_targets_cells(targets, blend) == 1;
}

/* A plane may be larger than one binding, and is then drawn in bands of rows. */
uint32_t ks_targets_bands(const ks_recorder *rec, ks_blend blend);

/* One band's planes, and all else that accumulate/sums.glsl declares, with a pass's own bindings.
 */
typedef struct ks_band {
    ks_set set;
    struct ks_step step;
} ks_band;

ks_band ks_targets_band(const ks_recorder *rec, ks_blend blend, uint32_t band,
                        ks_binding bindings[KS_MAX_BINDINGS]);

/* The band's set, for one run of a shader that is dispatched several times. */
ks_set ks_band_part(ks_band band, uint32_t part);

/* The variant of the shaders that draw light, as far as the view and the mode decide it. */
uint64_t ks_targets_variant(const ks_recorder *rec, ks_blend blend);

/* Takes the counts of the frame that has just finished, if it drew anything. */
void ks_targets_report(ks_renderer *renderer);

void ks_targets_destroy(ks_targets *targets, ks_gpu *gpu);

#endif
