/* Large segments: the room that they are stored in, and the two rasterisers that draw them from it.
 */
#ifndef KS_RENDER_TRAILS_LARGE_H
#define KS_RENDER_TRAILS_LARGE_H

#include "render/targets.h"
#include "render/trails/batches.h"

/* Makes room for the listed batches, and fills in what a pass needs to know of it. */
void ks_large_reserve(const ks_recorder *rec, struct ks_trail_pass *pass);

/* Empties that room, by a transfer. */
void ks_large_clear(const ks_recorder *rec, ks_blend blend);

/* Draws what was stored since, all of one class. `bindings` are those of any of its passes. */
void ks_large_draw(const ks_recorder *rec, uint64_t variant, ks_binding bindings[KS_MAX_BINDINGS]);

#endif
