#include "app/bench/statistics.h"

#include <math.h>
#include <stdlib.h>

#include "base/env.h"

enum {
    BATCHES = 6
};

static int by_value(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double quantile(const double *sorted, size_t count, double fraction) {
    const double rank = fraction * (double)(count - 1);
    const size_t below = (size_t)rank, above = KS_MIN(below + 1, count - 1);
    return sorted[below] + (sorted[above] - sorted[below]) * (rank - (double)below);
}

static double mean(const double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum / (double)count;
}

summary summarize(double *values, size_t count) {
    qsort(values, count, sizeof *values, by_value);
    const size_t worst = KS_DIV_UP(count, 100);
    return (summary){
        .median = quantile(values, count, 0.5),
        .p95 = quantile(values, count, 0.95),
        .p99 = quantile(values, count, 0.99),
        .mean = mean(values, count),
        .min = values[0],
        .max = values[count - 1],
        .worst = mean(values + count - worst, worst),
    };
}

uncertainty uncertainty_of(double *times, size_t count) {
    const size_t batches = KS_MIN(count, BATCHES);
    if (batches < 2)
        return (uncertainty){0};
    double medians[BATCHES], squares = 0;
    for (size_t i = 0; i < batches; i++) {
        const size_t first = count * i / batches, end = count * (i + 1) / batches;
        medians[i] = log(summarize(times + first, end - first).median);
    }
    const double center = mean(medians, batches), freedom = (double)batches - 1;
    for (size_t i = 0; i < batches; i++)
        squares += (medians[i] - center) * (medians[i] - center);
    return (uncertainty){squares / freedom / (double)batches, freedom};
}

uncertainty uncertainty_guess(double median, double p95) {
    const double deviation = log(p95 / median) / 3;
    return (uncertainty){isfinite(deviation) ? deviation * deviation : 0, BATCHES - 1};
}

double noise_between(uncertainty a, uncertainty b) {
    /* Student's t at 99.5%, from one degree of freedom up. */
    static const double critical[2 * (BATCHES - 1)] = {63.657, 9.925, 5.841, 4.604, 4.032,
                                                       3.707,  3.499, 3.355, 3.250, 3.169};
    if (a.freedom == 0 || b.freedom == 0)
        return HUGE_VAL;
    const double variance = a.variance + b.variance;
    if (variance == 0)
        return 0;
    const double freedom =
        variance * variance /
        (a.variance * a.variance / a.freedom + b.variance * b.variance / b.freedom);
    return critical[(size_t)fmax(freedom + 1e-9, 1) - 1] * sqrt(variance);
}

ks_result summarize_field(ks_env *env, const double *first, size_t stride, size_t count,
                          summary *found) {
    double *values = ks_alloc(env, count, sizeof *values);
    if (!values)
        return KS_ERROR_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++)
        values[i] = *(const double *)((const char *)first + i * stride);
    *found = summarize(values, count);
    ks_free(env, values);
    return KS_OK;
}
