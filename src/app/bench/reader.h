/* Reading the results that `kiseki bench --json` stored, in this release or another. */
#ifndef APP_BENCH_READER_H
#define APP_BENCH_READER_H

#include <jansson.h>

#include "base/env.h"

enum {
    RESULTS_MAX_BYTES = 256 << 20,
    RESULTS_MAX_SCENES = 1000,
};

/* Takes any bytes. Whatever compare_runs reads of a run that it accepts is absent or of the right
 * kind; a fault is KS_ERROR_INVALID_ARGUMENT, with `name` and the line or the key path in its
 * message. The caller releases the run, which is null after a failure. */
ks_result results_parse(const ks_env *env, const char *name, const void *bytes, size_t size,
                        json_t **run);

/* The same, from a file or a pipe. */
ks_result results_read(ks_env *env, const char *path, json_t **run);

#endif
