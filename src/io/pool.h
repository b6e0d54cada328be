/* Allocations that are freed together. */
#ifndef KS_IO_POOL_H
#define KS_IO_POOL_H

#include "base/env.h"

typedef struct ks_pool {
    ks_env *env;
    KS_ARRAY(void *) blocks;
} ks_pool;

/* Zeroed memory for `count` items. Logs and returns null if there is none. */
static inline void *ks_pool_alloc(ks_pool *pool, size_t count, size_t item_size) {
    if (KS_RESERVE(pool->env, pool->blocks, pool->blocks.count + 1) != KS_OK)
        return NULL;
    return pool->blocks.items[pool->blocks.count++] = ks_alloc(pool->env, count, item_size);
}

/* Declares `name` as a pointer to `count` new items, or fails the calling function. */
#define KS_POOL_NEW(pool, type, name, count)                     \
    type *const name = ks_pool_alloc(pool, count, sizeof(type)); \
    if (!(name))                                                 \
    return KS_ERROR_OUT_OF_MEMORY

static inline void ks_pool_free(ks_pool *pool) {
    for (size_t i = 0; i < pool->blocks.count; i++)
        ks_free(pool->env, pool->blocks.items[i]);
    ks_free(pool->env, pool->blocks.items);
    *pool = (ks_pool){.env = pool->env};
}

#endif
