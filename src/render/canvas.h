/* The planes that a view's light is summed in, and its tally. */
#ifndef KS_RENDER_CANVAS_H
#define KS_RENDER_CANVAS_H

#include <kiseki/core.h>

#include "render/shot.h"

/* Readies empty planes for the blend modes that the scene uses. */
void ks_canvas_clear(const ks_shot *shot);

/* For passes that count but draw no light. */
void ks_canvas_reserve_tally(const ks_shot *shot);

/* Settles how the planes are to be read, and sends the tally on its way to the host. */
void ks_canvas_close(const ks_shot *shot);

/* A plane may be larger than one binding, and is then drawn in bands of rows. */
uint32_t ks_canvas_bands(const ks_shot *shot, ks_blend blend);

/* Adds one band's planes, and all else that common/sums.glsl declares, to a pass's own bindings. */
ks_set ks_canvas_set(const ks_shot *shot, ks_blend blend, uint32_t band,
                     ks_binding bindings[KS_MAX_BINDINGS]);

/* The variant of the shaders that draw light, as far as the view and the mode decide it. */
uint32_t ks_canvas_variant(const ks_shot *shot, ks_blend blend);

/* Takes the counts of the frame that has just finished, if it drew anything. */
void ks_canvases_report(ks_canvas canvases[KS_MAX_VIEWS], const ks_gpu *gpu, ks_stats *stats);

void ks_canvas_destroy(ks_canvas *canvas, ks_gpu *gpu);

#endif
