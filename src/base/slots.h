/* A pool of equal items behind generation-checked ids. An id is generation << 32 | index, and a
 * slot's generation is odd while it is in use, so no id is 0. */
#ifndef KS_BASE_SLOTS_H
#define KS_BASE_SLOTS_H

#include "base/env.h"

typedef struct ks_slot {
    uint32_t generation;
    uint32_t next_free; /* index + 1, or 0 */
} ks_slot;

typedef struct ks_slots {
    size_t item_size;
    KS_ARRAY(ks_slot) slots;
    char *items;
    size_t item_capacity;
    uint32_t first_free; /* index + 1, or 0 */
    uint32_t live;
} ks_slots;

/* Makes sure that `extra` more items can be added without failing. Items may move. */
ks_result ks_slots_reserve(ks_slots *pool, ks_env *env, size_t extra);

/* Takes a zeroed item, for which room was reserved. */
void *ks_slots_add(ks_slots *pool, uint64_t *id);

void ks_slots_remove(ks_slots *pool, uint64_t id);
void ks_slots_free(ks_slots *pool, ks_env *env);

/* These two return null if there is no such item. */
void *ks_slots_at(const ks_slots *pool, size_t index);
void *ks_slots_find(const ks_slots *pool, uint64_t id);

/* Moves *id on to the next item in use; 0 comes before the first. False past the last. */
bool ks_slots_next(const ks_slots *pool, uint64_t *id);

static inline uint32_t ks_slot_index(uint64_t id) {
    return (uint32_t)id;
}

#endif
