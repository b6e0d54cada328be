/* The batches of a view: each visible page of trails, once for its ribbons and once for any heads.
 */
#ifndef KS_RENDER_TRAILS_BATCHES_H
#define KS_RENDER_TRAILS_BATCHES_H

#include "render/recorder.h"

typedef struct ks_listed_batch {
    uint32_t variant, order;
    uint32_t kind; /* batches of different kinds are in different passes */
    const ks_trail_set *set;
    const ks_set_mirror *own;
    const ks_page *page;
    struct ks_batch record;
} ks_listed_batch;

/* Fills the renderer's scratch list, with the batches of each pass together. */
void ks_list_batches(const ks_recorder *rec, bool with_heads);

/* Whether one dispatch can draw both. */
static inline bool ks_same_pass(const ks_listed_batch *a, const ks_listed_batch *b) {
    return a->variant == b->variant && a->kind == b->kind && a->page->arena == b->page->arena;
}

/* The record of one page, without its places among the others. */
struct ks_batch ks_batch_of(const ks_recorder *rec, const ks_trail_set *set,
                            const ks_set_mirror *own, const ks_page *page, bool heads);

#endif
