/* The compute rasteriser for large pieces of ribbon: bin them by tile, then draw each tile. */
#ifndef KS_RENDER_TILES_H
#define KS_RENDER_TILES_H

#include "render/batch.h"

/* Draws the pieces that a batch has stored. `bindings` are the batch's, and `pieces` is the offset
 * in the work buffer of a dispatch with an invocation for each piece. */
void ks_draw_tiles(const ks_shot *shot, const ks_trail_batch *batch,
                   ks_binding bindings[KS_MAX_BINDINGS], VkDeviceSize pieces);

#endif
