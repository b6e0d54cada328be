/* The batches of a view: each visible page of trails, once for its ribbons and once for any heads.
 */
#ifndef KS_RENDER_TRAILS_BATCHES_H
#define KS_RENDER_TRAILS_BATCHES_H

#include "render/recorder.h"

typedef struct ks_listed_batch {
    /* Batches that agree in these three are of one class, and share pipelines and dispatches. */
    uint64_t variant;
    uint32_t texture; /* its slot + 1, or 0 */
    bool tiled;

    uint32_t order;
    const ks_trail_set *set;
    const ks_page *page;
    struct ks_batch record;
} ks_listed_batch;

static inline bool ks_same_class(const ks_listed_batch *a, const ks_listed_batch *b) {
    return a->variant == b->variant && a->texture == b->texture && a->tiled == b->tiled;
}

/* Fills the renderer's scratch list, in order of class and then of arena. */
void ks_list_batches(const ks_recorder *rec, bool with_heads);

/* The record of one page, with no first_section. */
struct ks_batch ks_batch_of(const ks_recorder *rec, const ks_trail_set *set,
                            const ks_set_mirror *own, const ks_page *page, bool heads);

#endif
