/* A run of the benchmark, as its command and its sweep see it. */
#ifndef APP_BENCH_BENCH_H
#define APP_BENCH_BENCH_H

#include "app/bench/result.h"

/* The outcome of a wrong picture or a regression, for exit status 1. */
#define BENCH_FAILED KS_ERROR_NOT_FOUND

typedef struct bench_run {
    app_state *app;
    venue place;
    json_t *results; /* the whole file */
    bool any_wrong;  /* picture */
} bench_run;

/* Runs a scene with the app's options, and adds its result to the run, which keeps it. `label`
 * names it there. */
ks_result bench_scene(bench_run *run, const char *name, const char *label, json_t **result);

/* tune.c. Finds the fastest tuning, and leaves it in the run's venue. */
ks_result bench_tune(bench_run *run);

/* sweep.c. Runs a scene at each power of ten, until one is too slow. */
ks_result bench_sweep(bench_run *run, const char *name);

#endif
