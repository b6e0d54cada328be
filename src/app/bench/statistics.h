/* What a list of frame times comes to. */
#ifndef APP_BENCH_STATISTICS_H
#define APP_BENCH_STATISTICS_H

#include "base/env.h"

typedef struct summary {
    double median, p95, p99; /* interpolated between the two nearest ranks */
    double mean, min, max;
    double worst; /* the mean of the greatest 1%, rounded up to whole values */
} summary;

/* Sorts the values, of which there is at least one. */
summary summarize(double *values, size_t count);

/* The same of doubles that lie `stride` bytes apart, such as one field of an array of structs. */
ks_result summarize_field(ks_env *env, const double *first, size_t stride, size_t count,
                          summary *found);

/* How well a run pins its median down. Neighbouring frames share their luck, so the evidence is not
 * the frames but the medians of a few consecutive batches of them. */
typedef struct uncertainty {
    double variance; /* of the median's logarithm */
    double freedom;  /* degrees of it; 0 if there were too few frames to tell */
} uncertainty;

/* The times are positive and in the order of the run. This reorders them. */
uncertainty uncertainty_of(double *times, size_t count);

/* For a result that kept no frames: as if its p95, or NaN for none, were three deviations out. */
uncertainty uncertainty_guess(double median, double p95);

/* The greatest logarithm of a ratio of two medians that chance explains, by Welch's t test at 99%
 * confidence. Infinite if either run was too short to tell. */
double noise_between(uncertainty a, uncertainty b);

#endif
