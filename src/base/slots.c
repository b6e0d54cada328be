#include "base/slots.h"

#include <string.h>

ks_result ks_slots_reserve(ks_slots *pool, ks_env *env, size_t extra) {
    const size_t wanted = KS_MAX(pool->slots.count, pool->live + extra);
    KS_TRY(KS_RESERVE(env, pool->slots, wanted));
    return ks_reserve(env, &pool->items, &pool->item_capacity, wanted, pool->item_size);
}

void *ks_slots_add(ks_slots *pool, uint64_t *id) {
    const size_t index = pool->first_free ? pool->first_free - 1 : pool->slots.count++;
    ks_slot *slot = &pool->slots.items[index];
    pool->first_free = slot->next_free;
    pool->live++;
    *id = (uint64_t)++slot->generation << 32 | index;
    return memset(pool->items + index * pool->item_size, 0, pool->item_size);
}

void ks_slots_remove(ks_slots *pool, uint64_t id) {
    ks_slot *slot = &pool->slots.items[ks_slot_index(id)];
    slot->generation++;
    slot->next_free = pool->first_free;
    pool->first_free = ks_slot_index(id) + 1;
    pool->live--;
}

void ks_slots_free(ks_slots *pool, ks_env *env) {
    ks_free(env, pool->slots.items);
    ks_free(env, pool->items);
}

void *ks_slots_at(const ks_slots *pool, size_t index) {
    if (index >= pool->slots.count || pool->slots.items[index].generation % 2 == 0)
        return NULL;
    return pool->items + index * pool->item_size;
}

void *ks_slots_find(const ks_slots *pool, uint64_t id) {
    void *item = ks_slots_at(pool, ks_slot_index(id));
    return item && pool->slots.items[ks_slot_index(id)].generation == id >> 32 ? item : NULL;
}

bool ks_slots_next(const ks_slots *pool, uint64_t *id) {
    for (size_t index = *id ? (size_t)ks_slot_index(*id) + 1 : 0; index < pool->slots.count;
         index++)
        if (ks_slots_at(pool, index)) {
            *id = (uint64_t)pool->slots.items[index].generation << 32 | index;
            return true;
        }
    return false;
}
