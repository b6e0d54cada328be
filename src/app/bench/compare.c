/* The compare command: which differences between two runs exceed their noise. */
#include <errno.h>
#include <math.h>
#include <string.h>

#include "app/bench/bench.h"
#include "app/bench/statistics.h"
#include "app/commands.h"

typedef struct comparison {
    app_state *app;
    int width; /* of the column of names */
    uint32_t compared, refused, regressed;
} comparison;

static ks_result check_results(const ks_env *env, const char *path, const json_t *run) {
    const double version = result_number(run, "version");
    if (version > RESULT_VERSION)
        return KS_INVALID(env, "%s is version %g, but Kiseki %s reads results up to version %d",
                          path, version, ks_version(), RESULT_VERSION);
    if (!(version >= 1) || !json_is_array(result_at(run, "results")))
        return KS_INVALID(env, "%s is not what kiseki bench --json writes", path);
    size_t i;
    const json_t *result;
    json_array_foreach(result_at(run, "results"), i, result) {
        if (!*result_text(result, "scene"))
            return KS_INVALID(env, "%s: results[%zu].scene must be a name", path, i);
        if (!result_is_scored(result) && !json_is_false(result_at(result, "picture.ok")))
            return KS_INVALID(env, "%s: results[%zu].frame_ms.median must be above 0", path, i);
    }
    return KS_OK;
}

static ks_result read_results(const ks_env *env, const char *path, json_t **run) {
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return KS_INVALID(env, "cannot read %s: %s", path, strerror(errno));
    json_error_t error;
    *run = json_loadf(stream, JSON_DECODE_INT_AS_REAL, &error);
    fclose(stream);
    if (!*run)
        return KS_INVALID(env, "%s:%d:%d: %s", path, error.line, error.column, error.text);
    return check_results(env, path, *run);
}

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
    if (count == 0) { /* with no frames, the p95 is taken to be three deviations out */
        const json_t *times = result_at(result, key);
        const double spread = log(result_number(times, "p95") / result_number(times, "median")) / 3;
        *found = (uncertainty){isfinite(spread) ? spread * spread : 0, 5};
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

/* Prints a row for one figure, if both have it. `slower` is left alone unless it is. */
static ks_result compare_times(comparison *c, const json_t *old, const json_t *new, const char *key,
                               const char *name, bool *slower) {
    const double before = result_number(result_at(old, key), "median");
    const double after = result_number(result_at(new, key), "median");
    if (!(before > 0 && after > 0))
        return KS_OK;
    uncertainty a, b;
    KS_TRY(uncertainty_in(&c->app->env, old, key, &a));
    KS_TRY(uncertainty_in(&c->app->env, new, key, &b));
    const double change = log(after / before), noise = noise_between(a, b);
    const bool real = fabs(change) > noise;
    const bool large = fabs(change) > log1p(c->app->options.threshold / 100);
    *slower |= real && large && change > 0;
    printf("%-*s %10.2f %10.2f %+8.1f%% %7.1f%%  %s\n", c->width, name, before, after,
           100 * expm1(change), fmin(100 * expm1(noise), 999.9),
           isinf(noise) ? "too few frames to tell"
           : !real      ? "within the noise"
           : !large     ? "within the threshold"
           : change > 0 ? "slower"
                        : "faster");
    return KS_OK;
}

static ks_result compare_scene(comparison *c, const json_t *old, const json_t *new) {
    const char *name = result_text(new, "scene"), *difference = workload_difference(old, new);
    if (difference) {
        printf("%-*s  not compared\n", c->width, name);
        ks_log(&c->app->env, KS_LOG_ERROR, "%s: the workloads differ in their %s", name,
               difference);
        c->refused++;
        return KS_OK;
    }
    bool slower = !result_is_scored(new);
    if (!result_is_scored(old) || !result_is_scored(new))
        printf("%-*s  the %s picture is wrong\n", c->width, name, slower ? "new" : "old");
    KS_TRY(compare_times(c, old, new, "frame_ms", name, &slower));
    KS_TRY(compare_times(c, old, new, "cpu_ms", "  CPU", &(bool){0}));
    KS_TRY(compare_times(c, old, new, "gpu_ms", "  GPU", &(bool){0}));
    KS_TRY(compare_times(c, old, new, "baseline_frame_ms", "  baseline", &(bool){0}));
    c->compared++;
    c->regressed += slower;
    return KS_OK;
}

static void note_devices(const ks_env *env, const json_t *old, const json_t *new) {
    if (strcmp(result_text(old, "device.name"), result_text(new, "device.name")) != 0 ||
        strcmp(result_text(old, "device.driver"), result_text(new, "device.driver")) != 0)
        ks_log(env, KS_LOG_WARNING, "the devices differ: %s, %s; then %s, %s",
               result_text(old, "device.name"), result_text(old, "device.driver"),
               result_text(new, "device.name"), result_text(new, "device.driver"));
}

static ks_result compare_runs(app_state *app, const json_t *old, const json_t *new) {
    comparison c = {app, .width = (int)strlen("  baseline")};
    size_t i;
    const json_t *result;
    json_array_foreach(result_at(new, "results"), i, result) {
        c.width = KS_MAX(c.width, (int)strlen(result_text(result, "scene")));
    }
    note_devices(&app->env, old, new);
    printf("%-*s %10s %10s %9s %8s\n", c.width, "scene", "old ms", "new ms", "change", "noise");
    json_array_foreach(result_at(new, "results"), i, result) {
        const json_t *before = counterpart(result, old);
        if (before)
            KS_TRY(compare_scene(&c, before, result));
        else
            printf("%-*s  only in the new run\n", c.width, result_text(result, "scene"));
    }
    json_array_foreach(result_at(old, "results"), i, result) {
        if (!counterpart(result, new))
            printf("%-*s  only in the old run\n", c.width, result_text(result, "scene"));
    }
    fflush(stdout);
    if (c.regressed)
        return KS_FAIL(&app->env, BENCH_FAILED, "regression in %u of %u", c.regressed, c.compared);
    if (c.refused)
        return KS_ERROR_INVALID_ARGUMENT;
    return c.compared ? KS_OK : KS_INVALID(&app->env, "the two runs have no scene in common");
}

ks_result app_run_compare(app_state *app) {
    json_t *old = NULL, *new = NULL;
    ks_result result = read_results(&app->env, app->options.operands.items[0], &old);
    if (result == KS_OK)
        result = read_results(&app->env, app->options.operands.items[1], &new);
    if (result == KS_OK)
        result = compare_runs(app, old, new);
    json_decref(old);
    json_decref(new);
    return result;
}
