/* The sweep: how much of a scene this device draws at 60 frames a second. */
#include <math.h>

#include "app/bench/bench.h"

/* The counts that can be scaled. Their lengths shrink to match, so that more of the same work
 * covers the same part of the view. */
static const struct scalable {
    const char *list, *count;
    const char *lengths[2];
    double most;
} scalables[] = {
    {"trails", "wander.count", {0}, 16777216},
    {"spirals", "count", {"spacing"}, 2000000000},
    {"gear_fields", "count", {"module", "thickness"}, 16777216},
};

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

static powers powers_of(const trial *original) {
    const json_t *dump = original->dump;
    powers range =
        narrowed((powers){HUGE_VAL, HUGE_VAL}, original->scene.generated.count, APP_MAX_GENERATED);
    for (const struct scalable *kind = scalables; kind < scalables + KS_COUNT(scalables); kind++) {
        size_t i;
        const json_t *entry;
        json_array_foreach(json_object_get(dump, kind->list), i, entry) {
            range = narrowed(range, result_number(entry, kind->count), kind->most);
        }
    }
    return range;
}

/* With no list, the key is at the top. */
static ks_result add_override(app_state *app, const char *list, size_t entry, const char *key,
                              double value) {
    const size_t room = 96;
    app_strings *overrides = &app->options.overrides;
    KS_TRY(KS_RESERVE(&app->env, *overrides, overrides->count + 1));
    char *text = ks_alloc(&app->env, room, 1);
    if (!text)
        return KS_ERROR_OUT_OF_MEMORY;
    const int prefix = list ? snprintf(text, room, "%s.%zu.", list, entry) : 0;
    snprintf(text + prefix, room - (size_t)prefix, "%s=%.12g", key, value);
    overrides->items[overrides->count++] = text;
    return KS_OK;
}

static ks_result scale_entry(app_state *app, const struct scalable *kind, size_t index,
                             const json_t *entry, double scale) {
    const double count = result_number(entry, kind->count);
    if (!(count > 0))
        return KS_OK;
    KS_TRY(add_override(app, kind->list, index, kind->count, round(count * scale)));
    for (size_t i = 0; i < KS_COUNT(kind->lengths) && kind->lengths[i]; i++)
        KS_TRY(add_override(app, kind->list, index, kind->lengths[i],
                            result_number(entry, kind->lengths[i]) / sqrt(scale)));
    return KS_OK;
}

static ks_result run_scaled(bench_run *run, const trial *original, double scale, json_t **result) {
    for (const struct scalable *kind = scalables; kind < scalables + KS_COUNT(scalables); kind++) {
        size_t i;
        const json_t *entry;
        json_array_foreach(json_object_get(original->dump, kind->list), i, entry) {
            KS_TRY(scale_entry(run->app, kind, i, entry, scale));
        }
    }
    if (original->scene.generated.generator)
        KS_TRY(add_override(run->app, NULL, 0, "count",
                            round(original->scene.generated.count * scale)));
    char label[4096];
    snprintf(label, sizeof label, "%s x%g", original->scene.name, scale);
    return bench_scene(run, original->scene.name, label, result);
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

static ks_result climb(bench_run *run, const trial *original) {
    app_strings *overrides = &run->app->options.overrides;
    const size_t given = overrides->count;
    const powers range = powers_of(original);
    if (isinf(range.least))
        return KS_INVALID(&run->app->env,
                          "%s has nothing to scale: no wandering trails, spirals or gear fields",
                          original->scene.name);
    const json_t *largest = NULL;
    int power = (int)range.least;
    for (; power <= range.most; power++) {
        json_t *result = NULL;
        const ks_result outcome = run_scaled(run, original, pow(10, power), &result);
        while (overrides->count > given)
            ks_free(&run->app->env, overrides->items[--overrides->count]);
        KS_TRY(outcome);
        if (!(result_number(result, "frame_ms.p95") <= 1000.0 / BENCH_RATE))
            break;
        largest = result;
    }
    return add_sweep(run, original->scene.name, pow(10, power - 1), largest);
}

ks_result bench_sweep(bench_run *run, const char *name) {
    trial original;
    ks_result result = trial_load(&original, run->app, &run->place, name);
    if (result == KS_OK)
        result = climb(run, &original);
    trial_close(&original);
    return result;
}
