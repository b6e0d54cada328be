/* Numbers distinct vectors from 1, in the order that they are first seen. */
#ifndef APP_EXPORT_WELD_H
#define APP_EXPORT_WELD_H

#include "base/env.h"
#include "base/vec.h"

/* A hash table with open addressing, which starts zeroed. */
typedef struct app_weld {
    struct app_weld_entry *entries;
    size_t capacity;    /* a power of two */
    uint64_t count;     /* the last number given */
    uint64_t forgotten; /* entries numbered up to this are free */
} app_weld;

/* The vector is new if `count` has grown. */
ks_result app_weld_find(ks_env *env, app_weld *weld, vec3 vector, uint64_t *number);

/* Makes every vector new again, at no cost. The numbers go on rising. */
static inline void app_weld_forget(app_weld *weld) {
    weld->forgotten = weld->count;
}

#endif
