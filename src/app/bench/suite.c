#include "app/bench/suite.h"

#include <math.h>
#include <string.h>

#include "app/bench/result.h"
#include "app/bench/witness.h"

enum {
    LARGE_ONLY = 3 /* of the entries, which come last */
};

/* A card that is sold with 4 GiB reports a little less. */
#define LARGE_MEMORY (UINT64_C(3500) << 20)

static const suite_entry entries[] = {
    {"bench-thin", .raced = true},
    {"bench-wide", .raced = true},
    {"bench-points", .every_point = true, .raced = true},
    {"bench-gears", .raced = true},
    {"bench-mixed", .raced = true},
    {"bench-sets", .raced = true},
    {"bench-keyed", .raced = true},
    {"bench-dense", .raced = true},
    {"bench-pushed", .raced = true},
    {"bench-fed", .raced = true},
    {"bench-game", .raced = true},
    {"bench-medium", .raced = true},
    {"bench-noisy", .raced = false},
    {"bench-styles", .raced = false},
    {"bench-million", .raced = false},
    {"bench-strands", .every_point = true},
    {"bench-billion", .every_point = true},
};

const suite_preset suite_small = {"small", entries, KS_COUNT(entries) - LARGE_ONLY, 16};
const suite_preset suite_large = {"large", entries, KS_COUNT(entries), 60};

const suite_preset *suite_choose(const app_options *options, bool is_discrete, uint64_t memory) {
    const suite_preset *const choices[] = {
        is_discrete && memory >= LARGE_MEMORY && !options->sweep ? &suite_large : &suite_small,
        &suite_small, &suite_large};
    return choices[options->suite];
}

const suite_entry *suite_find(const char *scene) {
    for (size_t i = 0; i < KS_COUNT(entries); i++)
        if (strcmp(scene, entries[i].scene) == 0)
            return &entries[i];
    return NULL;
}

/* The first option that makes the work another than the preset's, or null. */
static const char *changing_option(const app_options *options) {
    return options->overrides.count            ? "--set"
           : !isnan(options->strands)          ? "--strands"
           : !isnan(options->time)             ? "--time"
           : options->samples                  ? "--samples"
           : options->warmup != BENCH_WARMUP   ? "--warmup"
           : !options->lod                     ? "--lod"
           : options->raster != KS_RASTER_AUTO ? "--raster"
           : options->shuffle                  ? "--shuffle"
           : options->validate                 ? "--validate"
           : options->baseline                 ? "--baseline"
           : options->sweep                    ? "--sweep"
                                               : NULL;
}

static const char *fault_of(const json_t *result) {
    return !result_is_scored(result) ? "drew wrongly"
           : strcmp(result_text(result, "picture.reference"), WITNESS_KISEKI) == 0
               ? "has no independent check at this size"
           : strcmp(result_text(result, "workload.present_mode"), "fifo") == 0
               ? "waited for the display"
               : NULL;
}

bool suite_score(json_t *run, const suite_preset *preset, const app_options *options) {
    const json_t *results = result_at(run, "results"), *result;
    if (json_object_set_new(run, "suite",
                            json_pack("{ss si}", "name", preset->name, "version", SUITE_VERSION)))
        return false;
    if (changing_option(options))
        return !json_object_set_new(run, "no_score",
                                    json_sprintf("%s changes the work", changing_option(options)));
    if (json_array_size(results) != preset->count)
        return !json_object_set_new(run, "no_score", json_string("the suite did not finish"));
    size_t i;
    double sum = 0;
    json_array_foreach(results, i, result) {
        if (fault_of(result))
            return !json_object_set_new(
                run, "no_score",
                json_sprintf("%s %s", result_text(result, "scene"), fault_of(result)));
        sum += log(1000 / result_number(result, "frame_ms.median"));
    }
    return !json_object_set_new(run, "score", json_real(100 * exp(sum / (double)preset->count)));
}
