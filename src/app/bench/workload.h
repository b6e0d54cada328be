/* What a scene asks to be drawn, as its dump says it. */
#ifndef APP_BENCH_WORKLOAD_H
#define APP_BENCH_WORKLOAD_H

#include <jansson.h>

#include "app/scene.h"

/* The caller releases the dump. */
ks_result workload_dump(const ks_env *env, const app_scene *scene, json_t **dump);

/* Depends on what the scene and its files hold, and not on their names, its description, or how
 * its text is laid out. Stored results hold these, so the function never changes. */
ks_result workload_hash(const ks_env *env, json_t *dump, uint64_t *hash);

#endif
