/* What a scene asks to be drawn, as its dump says it. */
#ifndef APP_BENCH_WORKLOAD_H
#define APP_BENCH_WORKLOAD_H

#include <jansson.h>

#include <kiseki/io.h>

#include "base/env.h"

/* The caller releases the dump. */
ks_result workload_dump(const ks_env *env, const ks_document *document, json_t **dump);

/* Depends on what the scene and its files hold, and not on their names, its description, or how
 * its text is laid out. Values that are their defaults are left out, so that a release with a new
 * key gives the same hash. Stored results hold these, so the function never changes. */
ks_result workload_hash(const ks_env *env, json_t *dump, uint64_t *hash);

#endif
