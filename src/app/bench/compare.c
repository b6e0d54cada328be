#include "app/bench/compare.h"

#include <math.h>
#include <string.h>

#include "app/bench/bench.h"
#include "app/bench/statistics.h"
#include "app/commands.h"

enum {
    NARROWEST = 10, /* the column of names */
    WIDEST = 60,
};

typedef struct comparison {
    ks_env *env;
    FILE *stream;
    double threshold; /* as a logarithm */
    int width;
    uint32_t compared, refused, regressed;
} comparison;

/* The first part of the workload that both results record, and that differs; or null. */
static const char *workload_difference(const json_t *old, const json_t *new) {
    const char *key;
    json_t *value;
    if (!result_at(old, "workload.hash") != !result_at(new, "workload.hash"))
        return "hash";
    json_object_foreach(result_at(old, "workload"), key, value) {
        json_t *other = json_object_get(result_at(new, "workload"), key);
        if (other && !json_equal(value, other))
            return key;
    }
    return NULL;
}

/* The result of the same name: if there are several, one with the same workload. */
static const json_t *counterpart(const json_t *result, const json_t *run) {
    size_t i;
    const json_t *other, *found = NULL;
    json_array_foreach(result_at(run, "results"), i, other) {
        if (strcmp(result_text(result, "scene"), result_text(other, "scene")) == 0 &&
            (!found || workload_difference(result, found)))
            found = other;
    }
    return found;
}

static ks_result uncertainty_in(ks_env *env, const json_t *result, const char *key,
                                uncertainty *found) {
    const json_t *column = json_object_get(result_at(result, "frames"), key);
    const size_t count = json_array_size(column);
    if (count == 0) {
        const json_t *times = result_at(result, key);
        *found = uncertainty_guess(result_number(times, "median"), result_number(times, "p95"));
        return KS_OK;
    }
    double *times = ks_alloc(env, count, sizeof *times);
    if (!times)
        return KS_ERROR_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++)
        times[i] = fmax(json_number_value(json_array_get(column, i)), 1e-6);
    *found = uncertainty_of(times, count);
    ks_free(env, times);
    return KS_OK;
}

/* Ratios of the new median to the old are logarithms, so that slower and faster weigh alike. */
typedef struct change {
    double before, after; /* milliseconds */
    double ratio, noise;
} change;

static ks_result find_change(ks_env *env, const json_t *old, const json_t *new, const char *key,
                             change *found) {
    uncertainty a, b;
    KS_TRY(uncertainty_in(env, old, key, &a));
    KS_TRY(uncertainty_in(env, new, key, &b));
    found->before = result_number(result_at(old, key), "median");
    found->after = result_number(result_at(new, key), "median");
    found->ratio = log(found->after) - log(found->before);
    found->noise = noise_between(a, b);
    return KS_OK;
}

static const char *verdict_on(const comparison *c, change found) {
    return isinf(found.noise)                  ? "too few frames to tell"
           : fabs(found.ratio) <= found.noise  ? "within the noise"
           : fabs(found.ratio) <= c->threshold ? "past the noise, within the threshold"
           : found.ratio > 0                   ? "slower"
                                               : "faster";
}

static void write_note(const comparison *c, const json_t *result, const char *note) {
    fprintf(c->stream, "%-*s  %s\n", c->width, result_text(result, "scene"), note);
}

static void write_change(const comparison *c, const char *indent, const char *name, change found) {
    const int digits = fmin(found.before, found.after) < 1 ? 3 : 2;
    fprintf(c->stream, "%s%-*s %10.*f %10.*f %+8.1f%% %7.1f%%  %s\n", indent,
            c->width - (int)strlen(indent), name, digits, found.before, digits, found.after,
            100 * expm1(found.ratio), fmin(100 * expm1(found.noise), 999.9), verdict_on(c, found));
}

/* A row for each figure that both have. */
static ks_result compare_figures(comparison *c, const json_t *old, const json_t *new) {
    for (size_t i = 0; i < KS_COUNT(result_figures); i++) {
        change found;
        KS_TRY(find_change(c->env, old, new, result_figures[i].key, &found));
        if (i == 0) {
            write_change(c, "", result_text(new, "scene"), found);
            c->regressed += found.ratio > fmax(found.noise, c->threshold);
        } else if (isfinite(found.ratio))
            write_change(c, "  ", result_figures[i].name, found);
    }
    return KS_OK;
}

static void refuse(comparison *c, const json_t *old, const json_t *new, const char *key) {
    char values[2][64] = {""};
    for (size_t i = 0; i < 2; i++)
        (void)json_dumpb(json_object_get(result_at(i ? new : old, "workload"), key), values[i],
                         sizeof values[i] - 1, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    write_note(c, new, "not compared");
    ks_log(c->env, KS_LOG_ERROR, "%s: the workloads differ in their %s: %s, then %s",
           result_text(new, "scene"), key, *values[0] ? values[0] : "none",
           *values[1] ? values[1] : "none");
    c->refused++;
}

static ks_result compare_scene(comparison *c, const json_t *old, const json_t *new) {
    const char *difference = workload_difference(old, new);
    if (difference) {
        refuse(c, old, new, difference);
        return KS_OK;
    }
    c->compared++;
    if (result_is_scored(old) && result_is_scored(new))
        return compare_figures(c, old, new);
    write_note(c, new,
               result_is_scored(new) ? "the old picture is wrong" : "the new picture is wrong");
    c->regressed += !result_is_scored(new);
    return KS_OK;
}

static void note_devices(const ks_env *env, const json_t *old, const json_t *new) {
    if (strcmp(result_text(old, "device.name"), result_text(new, "device.name")) != 0 ||
        strcmp(result_text(old, "device.driver"), result_text(new, "device.driver")) != 0)
        ks_log(env, KS_LOG_WARNING, "the devices differ: %s, %s; then %s, %s",
               result_text(old, "device.name"), result_text(old, "device.driver"),
               result_text(new, "device.name"), result_text(new, "device.driver"));
}

static int width_of_names(const json_t *run, int least) {
    size_t i, width = (size_t)least;
    const json_t *result;
    json_array_foreach(result_at(run, "results"), i, result) {
        width = KS_MAX(width, strlen(result_text(result, "scene")));
    }
    return (int)KS_MIN(width, WIDEST);
}

static ks_result write_rows(comparison *c, const json_t *old, const json_t *new) {
    size_t i;
    const json_t *result;
    fprintf(c->stream, "%-*s %10s %10s %9s %8s\n", c->width, "scene", "old ms", "new ms", "change",
            "noise");
    json_array_foreach(result_at(new, "results"), i, result) {
        const json_t *before = counterpart(result, old);
        if (before)
            KS_TRY(compare_scene(c, before, result));
        else
            write_note(c, result, "only in the new run");
    }
    json_array_foreach(result_at(old, "results"), i, result) {
        if (!counterpart(result, new))
            write_note(c, result, "only in the old run");
    }
    fflush(c->stream);
    return KS_OK;
}

/* A run of named scenes, or of an earlier release, has no preset. */
static ks_result check_presets(const ks_env *env, const json_t *old, const json_t *new) {
    const char *before = result_text(old, "suite.name"), *after = result_text(new, "suite.name");
    if (*before && *after && strcmp(before, after) != 0)
        return KS_INVALID(env, "the suites differ: %s, then %s; run both with the same --suite",
                          before, after);
    return KS_OK;
}

static void write_scores(const comparison *c, const json_t *old, const json_t *new) {
    const double before = result_number(old, "score"), after = result_number(new, "score");
    if (!(before > 0 && after > 0))
        return;
    if (c->refused || !json_equal(result_at(old, "suite"), result_at(new, "suite")))
        fputs("\nThe scores are of different work, and are not compared.\n", c->stream);
    else
        fprintf(c->stream, "\n%-*s %10.0f %10.0f %+8.1f%%\n", c->width, "score", before, after,
                100 * (after / before - 1));
    fflush(c->stream);
}

ks_result compare_runs(ks_env *env, const json_t *old, const json_t *new, double threshold,
                       FILE *stream) {
    comparison c = {env, stream, log1p(threshold / 100),
                    .width = width_of_names(new, width_of_names(old, NARROWEST))};
    KS_TRY(check_presets(env, old, new));
    note_devices(env, old, new);
    KS_TRY(write_rows(&c, old, new));
    write_scores(&c, old, new);
    if (c.regressed)
        return KS_FAIL(env, BENCH_FAILED, "%u of %u scenes regressed", c.regressed, c.compared);
    if (c.refused)
        return KS_ERROR_INVALID_ARGUMENT;
    return c.compared ? KS_OK : KS_INVALID(env, "the two runs have no scene in common");
}

ks_result app_run_compare(app_state *app) {
    json_t *old = NULL, *new = NULL;
    ks_result result = results_read(&app->env, app->options.operands.items[0], &old);
    if (result == KS_OK)
        result = results_read(&app->env, app->options.operands.items[1], &new);
    if (result == KS_OK)
        result = compare_runs(&app->env, old, new, app->options.threshold, stdout);
    json_decref(old);
    json_decref(new);
    return result;
}
