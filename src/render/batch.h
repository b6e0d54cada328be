/* A batch is one page of a set of trails, or that page's glowing heads, as the shaders see it. */
#ifndef KS_RENDER_BATCH_H
#define KS_RENDER_BATCH_H

#include "render/shot.h"
#include "scene/trail_set.h"

/* The most pieces that the batches drawn together may store. */
#define KS_ROUND_PIECES (1u << 19)

typedef struct ks_trail_batch {
    const ks_trail_set *set;
    const ks_page *page;
    uint32_t variant; /* without the bits that the canvas decides */
    struct ks_batch block;
} ks_trail_batch;

void ks_batch_describe(const ks_shot *shot, const ks_trail_set *set, const ks_page *page,
                       bool heads, ks_trail_batch *batch);

/* The size of its ks_batch_work, with the lists that follow. */
VkDeviceSize ks_batch_work_bytes(const ks_trail_batch *batch);

/* Binds its block, its stores and its texture. */
void ks_batch_bind(const ks_shot *shot, const ks_trail_batch *batch,
                   ks_binding bindings[KS_MAX_BINDINGS]);

#endif
