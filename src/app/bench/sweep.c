/* The sweep: how much of a scene this device draws at 60 frames a second. */
#include <math.h>
#include <stdlib.h>

#include "app/bench/bench.h"
#include "app/cli/cli.h"

#define MOST_COUNT 16777216.0
#define MOST_POINTS 2e9

/* The powers of ten at which the largest count is at least 1, and every count is allowed. */
typedef struct powers {
    double least, most;
} powers;

static powers narrowed(powers range, double count, double most) {
    if (!(count > 0))
        return range;
    return (powers){fmin(range.least, -floor(log10(count))),
                    fmin(range.most, floor(log10(most / count)))};
}

/* A ks_edit_callback that changes nothing, and narrows the powers. */
static void survey_entry(void *user, const ks_document_entry *entry) {
    powers *range = user;
    if (entry->wander)
        *range = narrowed(*range, entry->wander->count, MOST_COUNT);
    if (entry->spiral)
        *range = narrowed(*range, entry->spiral->count, MOST_POINTS);
    if (entry->gear_field)
        *range = narrowed(*range, entry->gear_field->count, MOST_COUNT);
}

/* To twelve digits, so that a dump reads well. The workload's hash depends on each. */
static void shrink(double *length, double scale) {
    char text[32];
    snprintf(text, sizeof text, "%.12g", *length / sqrt(scale));
    *length = strtod(text, NULL);
}

/* Lengths shrink as counts grow, so that more of the same work covers the same part of the view. */
static void scale_entry(void *user, const ks_document_entry *entry) {
    const double scale = *(const double *)user;
    if (entry->wander)
        entry->wander->count = (uint32_t)round(entry->wander->count * scale);
    if (entry->spiral && entry->spiral->count) {
        entry->spiral->count = (uint32_t)round(entry->spiral->count * scale);
        shrink(&entry->spiral->spacing, scale);
    }
    if (entry->gear_field && entry->gear_field->count) {
        entry->gear_field->count = (uint32_t)round(entry->gear_field->count * scale);
        shrink(&entry->gear_field->module, scale);
        shrink(&entry->gear_field->thickness, scale);
    }
}

/* `generated` is the count of a generated scene, or 0. That is no entry, but an override. */
static ks_result run_scaled(bench_run *run, const char *name, uint32_t generated, double scale,
                            json_t **result) {
    app_state *app = run->app;
    app_strings *overrides = &app->options.overrides;
    char text[4096];
    snprintf(text, sizeof text, "%.0f", round(generated * scale));
    if (generated)
        KS_TRY(app_strings_add(&app->env, overrides, "count=", text));
    snprintf(text, sizeof text, "%s x%g", name, scale);
    app->edit = scale_entry;
    app->edit_user = &scale;
    const ks_result outcome = bench_scene(run, name, text, result);
    app->edit = NULL;
    app->edit_user = NULL;
    if (generated)
        ks_free(&app->env, overrides->items[--overrides->count]);
    return outcome;
}

static ks_result add_sweep(bench_run *run, const char *name, double scale, const json_t *largest) {
    json_t *sweep = largest
                        ? json_pack("{so sf sO sO sO}", "scene", result_string(name),
                                    "largest_scale", scale, "trails", result_at(largest, "trails"),
                                    "points", result_at(largest, "points.submitted"), "gears",
                                    result_at(largest, "gears.submitted"))
                        : json_pack("{so sn}", "scene", result_string(name), "largest_scale");
    if (!result_at(run->results, "sweeps"))
        json_object_set_new(run->results, "sweeps", json_array());
    if (json_array_append_new(result_at(run->results, "sweeps"), sweep) != 0)
        return KS_FAIL(&run->app->env, KS_ERROR_OUT_OF_MEMORY, "out of memory for a sweep");
    return KS_OK;
}

static ks_result climb(bench_run *run, const char *name, uint32_t generated, powers range) {
    if (isinf(range.least))
        return KS_INVALID(&run->app->env,
                          "%s has nothing to scale: no wandering trails, spirals or gear fields",
                          name);
    const json_t *largest = NULL;
    int power = (int)range.least;
    for (; power <= range.most; power++) {
        json_t *result = NULL;
        KS_TRY(run_scaled(run, name, generated, pow(10, power), &result));
        if (!(result_number(result, "frame_ms.p95") <= 1000.0 / BENCH_RATE))
            break;
        largest = result;
    }
    return add_sweep(run, name, pow(10, power - 1), largest);
}

ks_result bench_sweep(bench_run *run, const char *name) {
    powers range = {HUGE_VAL, HUGE_VAL};
    app_state surveying = *run->app;
    surveying.edit = survey_entry;
    surveying.edit_user = &range;
    app_scene scene;
    const ks_result loaded = app_scene_load(&surveying, name, &scene);
    const uint32_t generated = scene.generated.count;
    app_scene_close(&scene);
    KS_TRY(loaded);
    return climb(run, name, generated, narrowed(range, generated, APP_MAX_GENERATED));
}
