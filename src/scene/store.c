#include "scene/store.h"

#include <stdatomic.h>

uint64_t ks_next_serial(void) {
    /* The library's only shared variable. No result depends on its value. */
    static _Atomic uint64_t last;
    return atomic_fetch_add_explicit(&last, 1, memory_order_relaxed) + 1;
}

ks_result ks_store_create(ks_store *store, ks_env *env, uint32_t count, bool lively, ks_cell fill) {
    /* Past an eighth of the cells, one copy is no dearer than a list of changes. */
    uint32_t journal_size = 4;
    while (lively && journal_size < count / 8)
        journal_size *= 2;

    ks_cell *cells = ks_alloc(env, count + journal_size / 4, sizeof *cells);
    if (!cells)
        return KS_ERROR_OUT_OF_MEMORY;
    if (fill.u[0] | fill.u[1] | fill.u[2] | fill.u[3])
        for (uint32_t i = 0; i < count; i++)
            cells[i] = fill;
    *store = (ks_store){
        .cells = cells,
        .count = count,
        .journal_size = journal_size,
        .journal = (uint32_t *)(cells + count),
        .serial = ks_next_serial(),
    };
    return KS_OK;
}

void ks_store_destroy(ks_store *store, ks_env *env) {
    ks_free(env, store->cells);
    *store = (ks_store){0};
}
