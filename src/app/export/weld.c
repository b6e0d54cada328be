#include "app/export/weld.h"

#include <string.h>

#include "base/hash.h"

typedef struct app_weld_entry {
    uint64_t bits[3];
    uint64_t number;
} entry;

static bool is_free(const app_weld *weld, const entry *e) {
    return e->number <= weld->forgotten;
}

/* The entry that has these bits, or the free one where they belong. */
static entry *probe(const app_weld *weld, const uint64_t bits[3]) {
    for (uint64_t i = ks_hash_with(ks_hash_with(ks_hash(bits[0]), bits[1]), bits[2]);; i++) {
        entry *e = &weld->entries[i & (weld->capacity - 1)];
        if (is_free(weld, e) || memcmp(e->bits, bits, sizeof e->bits) == 0)
            return e;
    }
}

static ks_result grow(ks_env *env, app_weld *weld) {
    app_weld larger = *weld;
    larger.capacity = KS_MAX(2 * weld->capacity, 64);
    larger.entries = ks_alloc(env, larger.capacity, sizeof(entry));
    if (!larger.entries)
        return KS_ERROR_OUT_OF_MEMORY;
    for (size_t i = 0; i < weld->capacity; i++)
        if (!is_free(weld, &weld->entries[i]))
            *probe(&larger, weld->entries[i].bits) = weld->entries[i];
    ks_free(env, weld->entries);
    *weld = larger;
    return KS_OK;
}

ks_result app_weld_find(ks_env *env, app_weld *weld, vec3 vector, uint64_t *number) {
    if (2 * (weld->count - weld->forgotten) >= weld->capacity)
        KS_TRY(grow(env, weld));
    const double values[3] = {vector.x + 0.0, vector.y + 0.0, vector.z + 0.0}; /* -0 is 0 */
    entry wanted = {.number = weld->count + 1};
    memcpy(wanted.bits, values, sizeof wanted.bits);
    entry *e = probe(weld, wanted.bits);
    if (is_free(weld, e)) {
        *e = wanted;
        weld->count++;
    }
    *number = e->number;
    return KS_OK;
}
