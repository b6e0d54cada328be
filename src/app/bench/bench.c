/* The bench command. */
#include "app/bench/bench.h"

#include <string.h>

#include "app/bench/onscreen.h"
#include "app/bench/suite.h"
#include "app/commands.h"
#include "app/tuning.h"
#include "io/output.h"

static void report_picture(const ks_env *env, const trial *finished) {
    const likeness *verdict = &finished->verdict;
    if (!verdict->alike)
        ks_log(env, KS_LOG_ERROR,
               "%s has no score: its picture differs from the %s's by %.1f%% (%g%% is allowed), "
               "and has %.1f%% of its light (within %g%% is allowed)",
               finished->scene.name, finished->reference_name, 100 * verdict->difference,
               100 * PICTURE_MAX_DIFFERENCE, 100 * verdict->light, 100 * PICTURE_MAX_LIGHT_ERROR);
    else if (verdict->blank)
        ks_log(env, KS_LOG_WARNING, "%s shows next to nothing at this time and from this camera",
               finished->scene.name);
}

static ks_result record(bench_run *run, const trial *finished, const char *label, json_t **result) {
    const ks_env *env = &run->app->env;
    report_picture(env, finished);
    run->any_wrong |= !finished->verdict.alike;
    *result = result_of(finished, label);
    if (json_array_append_new(result_at(run->results, "results"), *result) != 0)
        return KS_FAIL(env, KS_ERROR_OUT_OF_MEMORY, "out of memory for a result");
    return KS_OK;
}

ks_result bench_scene(bench_run *run, const char *name, const char *label, json_t **result) {
    ks_log(&run->app->env, KS_LOG_INFO, "timing %s", label);
    trial turn;
    ks_result outcome = trial_load(&turn, run->app, &run->place, name);
    if (outcome == KS_OK)
        outcome = trial_run(&turn);
    if (outcome == KS_OK)
        outcome = record(run, &turn, label, result);
    trial_close(&turn);
    return outcome;
}

/* Calls `visit` for each scene that was named, or else for each of the suite. */
static ks_result each_scene(bench_run *run, ks_result (*visit)(bench_run *, const char *)) {
    app_options *options = &run->app->options;
    const int lod = options->lod;
    for (size_t i = 0; i < options->operands.count; i++)
        KS_TRY(visit(run, options->operands.items[i]));
    for (size_t i = 0; options->operands.count == 0 && i < KS_COUNT(bench_suite); i++) {
        options->lod = lod && !bench_suite[i].every_point;
        KS_TRY(visit(run, bench_suite[i].scene));
        options->lod = lod;
    }
    return KS_OK;
}

static ks_result try_loading(bench_run *run, const char *name) {
    trial turn;
    const ks_result result = trial_load(&turn, run->app, &run->place, name);
    trial_close(&turn);
    return result;
}

static ks_result run_once(bench_run *run, const char *name) {
    for (size_t i = 0; run->app->options.lod && i < KS_COUNT(bench_suite); i++)
        if (bench_suite[i].every_point && strcmp(name, bench_suite[i].scene) == 0)
            ks_log(&run->app->env, KS_LOG_INFO, "the suite's figure for %s is with --lod off",
                   name);
    return bench_scene(run, name, name, &(json_t *){0});
}

enum {
    REPORT_KINDS = 3
};

typedef struct reports {
    struct {
        const char *path;
        void (*write)(json_t *, FILE *);
    } kinds[REPORT_KINDS];
} reports;

static reports reports_of(const app_options *options) {
    return (reports){
        {{options->json, write_json}, {options->csv, write_csv}, {options->html, write_html}}};
}

static bool is_stdout(const char *path) {
    return path && strcmp(path, "-") == 0;
}

/* Finds out before a long run whether its reports can be written. Opening a pipe would end it. */
static ks_result check_reports(const ks_env *env, reports wanted) {
    for (size_t i = 0; i < REPORT_KINDS; i++) {
        const char *path = wanted.kinds[i].path;
        ks_output output;
        for (size_t k = 0; path && k < i; k++)
            if (wanted.kinds[k].path && strcmp(path, wanted.kinds[k].path) == 0)
                return KS_INVALID(env, "two reports cannot both be written to %s", path);
        if (!path || is_stdout(path) || os_describe(path).kind == OS_PIPE)
            continue;
        KS_TRY(ks_output_open(env, path, &output));
        (void)ks_output_close(&output, KS_ERROR_FILE); /* which leaves nothing behind */
    }
    return KS_OK;
}

static ks_result write_report(const bench_run *run, const char *path,
                              void (*write)(json_t *, FILE *)) {
    ks_output output = {.stream = stdout};
    if (!is_stdout(path))
        KS_TRY(ks_output_open(&run->app->env, path, &output));
    write(run->results, output.stream);
    return is_stdout(path) ? KS_OK : ks_output_close(&output, KS_OK);
}

/* Writes every report that it can, and returns the first failure, starting from `result`. */
static ks_result write_reports(const bench_run *run, ks_result result) {
    const reports wanted = reports_of(&run->app->options);
    FILE *table = stdout;
    for (size_t i = 0; i < REPORT_KINDS; i++)
        table = is_stdout(wanted.kinds[i].path) ? stderr : table;
    write_table(run->results, table);
    fflush(table);
    for (size_t i = 0; i < REPORT_KINDS; i++) {
        const char *path = wanted.kinds[i].path;
        const ks_result written = path ? write_report(run, path, wanted.kinds[i].write) : KS_OK;
        result = result == KS_OK ? written : result;
    }
    return result;
}

/* What was measured before a failure is still reported. */
static ks_result run_scenes(bench_run *run) {
    run->results = results_create(run->place.device);
    if (!run->results)
        return KS_FAIL(&run->app->env, KS_ERROR_OUT_OF_MEMORY, "out of memory for results");
    ks_result result = each_scene(run, run->app->options.sweep ? bench_sweep : run_once);
    if (json_array_size(result_at(run->results, "results")))
        result = write_reports(run, result);
    json_decref(run->results);
    return result == KS_OK && run->any_wrong ? BENCH_FAILED : result;
}

static ks_result run_headless(bench_run *run) {
    ks_device device;
    const double begun = app_now();
    ks_result result = app_device_open(run->app, &device);
    run->place.device = &device;
    run->place.open_ms = 1000 * (app_now() - begun);
    if (result == KS_OK && run->app->options.tune)
        result = bench_tune(run);
    if (result == KS_OK)
        result = run_scenes(run);
    if (result == KS_OK && run->place.tuning) /* only once its pictures have passed */
        result = app_tuning_save(run->app, &device, run->place.tuning);
    json_decref(run->place.tuning);
    run->place.device = NULL;
    return app_device_close(&device, result);
}

static ks_result run_in_window(bench_run *run) {
    const double begun = app_now();
    ks_result result = onscreen_open(run->app, &run->place);
    run->place.open_ms = 1000 * (app_now() - begun);
    if (result == KS_OK)
        result = run_scenes(run);
    return onscreen_close(run->app, &run->place, result);
}

ks_result app_run_bench(app_state *app) {
    const app_options *options = &app->options;
    if (options->baseline && (options->window || options->sweep))
        return KS_INVALID(&app->env, "--baseline does not go with --%s",
                          options->window ? "window" : "sweep");
    if (options->tune && options->window)
        return KS_INVALID(&app->env, "--tune does not go with --window");
    bench_run run = {app,
                     .place.size = app_size_or(options, APP_DEFAULT_WIDTH, APP_DEFAULT_HEIGHT)};
    KS_TRY(check_reports(&app->env, reports_of(options)));
    if (options->operands.count != 1) /* so that a fault in the last does not wait its turn */
        KS_TRY(each_scene(&run, try_loading));
    return options->window ? run_in_window(&run) : run_headless(&run);
}
