/* Which differences between two runs of the benchmark exceed their noise. */
#ifndef APP_BENCH_COMPARE_H
#define APP_BENCH_COMPARE_H

#include <stdio.h>

#include "app/bench/reader.h"

/* Writes a table of two runs that the reader has accepted. BENCH_FAILED if a scene's picture has
 * gone wrong, or its frame is slower by more than both the noise and `threshold` percent. Otherwise
 * an invalid argument if a workload differs, or if no scene is in both. */
ks_result compare_runs(ks_env *env, const json_t *old, const json_t *new, double threshold,
                       FILE *stream);

#endif
