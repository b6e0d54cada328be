/* An array of cells that renderers mirror on the GPU. It keeps a journal of the latest changes, so
 * each renderer can catch up from wherever it was without the scene knowing of it. One that has
 * fallen off the journal copies the whole array. */
#ifndef KS_SCENE_STORE_H
#define KS_SCENE_STORE_H

#include "base/env.h"
#include "common/records.h"

typedef union ks_cell {
    float f[4];
    uint32_t u[4];
} ks_cell;

typedef struct ks_store {
    ks_cell *cells; /* null for a store that does not exist */
    uint32_t count;
    uint32_t journal_size; /* a power of two */
    uint32_t *journal;     /* a ring of cell indices */
    uint64_t changes;      /* ever written to the journal */
    uint64_t serial;
} ks_store;

/* A number that nothing else in the process has had, to tell a new object from a dead one at the
 * same address. */
uint64_t ks_next_serial(void);

/* `lively` stores, which change every frame, get a journal worth having. */
ks_result ks_store_create(ks_store *store, ks_env *env, uint32_t count, bool lively, ks_cell fill);
void ks_store_destroy(ks_store *store, ks_env *env);

/* The least that lively stores of so many cells take, with their journals. */
static inline double ks_store_bytes(double cells) {
    return cells * (sizeof(ks_cell) + sizeof(uint32_t) / 8.0);
}

static inline ks_cell *ks_store_edit(ks_store *store, uint32_t index) {
    store->journal[store->changes++ & (store->journal_size - 1)] = index;
    return &store->cells[index];
}

#endif
