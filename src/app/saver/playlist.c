#include "app/saver/playlist.h"

#include <math.h>
#include <stdlib.h>

#include <jansson.h>

#include "app/cli/cli.h"
#include "base/hash.h"
#include "base/vec.h"

#define FEW 16.0 /* trails or gears that are the scene itself, and are never thinned */
#define MOST_COUNT 16777216.0
#define MOST_INTENSITY 1024.0
#define MOST_SPACING 1e7

const char *const playlist_defaults[] = {"kanata", "konata",    "orrery", "swarm",
                                         "spiral", "clockwork", "chase",  NULL};

static ks_result describe(const app_state *app, const app_scene *scene, json_t **description) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (stream) {
        const ks_result dumped = ks_document_dump(scene->document, stream);
        if (fclose(stream) == 0 && dumped == KS_OK)
            *description = json_loadb(text, size, 0, NULL);
    }
    free(text);
    return *description ? KS_OK
                        : KS_FAIL(&app->env, KS_ERROR_FILE, "cannot describe %s", scene->name);
}

static ks_result add_entry(app_state *app, saver_playlist *playlist, const char *name) {
    KS_TRY(KS_RESERVE(&app->env, *playlist, playlist->count + 1));
    playlist_entry *entry = &playlist->items[playlist->count++];
    entry->name = name;
    app_scene scene;
    ks_pose pose;
    ks_result result = app_scene_load(app, name, &scene);
    if (result == KS_OK) /* which fails if it lacks the camera that was asked for */
        result = app_scene_pose(&scene, app_still_shot(app, &scene), &pose);
    if (result == KS_OK)
        result = describe(app, &scene, &entry->description);
    app_scene_close(&scene);
    return result;
}

ks_result playlist_open(app_state *app, saver_playlist *playlist) {
    const app_strings *operands = &app->options.operands;
    for (size_t i = 0; i < operands->count; i++)
        KS_TRY(add_entry(app, playlist, operands->items[i]));
    for (size_t i = 0; !operands->count && playlist_defaults[i]; i++)
        KS_TRY(add_entry(app, playlist, playlist_defaults[i]));
    return KS_OK;
}

void playlist_close(app_state *app, saver_playlist *playlist) {
    for (size_t i = 0; i < playlist->count; i++)
        json_decref(playlist->items[i].description);
    ks_free(&app->env, playlist->items);
    *playlist = (saver_playlist){0};
}

/* Overrides in the making. The first failure sticks. */
typedef struct variation {
    app_state app; /* with overrides of its own */
    uint64_t seed;
    double density;
    double fewest; /* trails in a set, so that no camera loses its target */
    ks_result result;
} variation;

static void add_override(variation *v, const char *text) {
    if (v->result == KS_OK)
        v->result = app_strings_add(&v->app.env, &v->app.options.overrides, "", text);
}

static void set(variation *v, const char *path, const char *key, double value) {
    char text[160];
    snprintf(text, sizeof text, "%s.%s=%.17g", path, key, value);
    add_override(v, text);
}

static double number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static double greatest_index(json_t *json) {
    double greatest = number(json, "index");
    for (size_t i = 0; i < json_array_size(json); i++)
        greatest = fmax(greatest, greatest_index(json_array_get(json, i)));
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at))
        greatest = fmax(greatest, greatest_index(json_object_iter_value(at)));
    return greatest;
}

/* Varies something that has a count, and gives the factor by which that changed. Sets that shared a
 * seed, and so their paths, still do. */
static double vary_count(variation *v, const char *path, const json_t *object) {
    if (json_object_get(object, "seed"))
        set(v, path, "seed",
            (double)(ks_hash_with(v->seed, (uint64_t)number(object, "seed")) >> 32));
    const double count = number(object, "count");
    if (count <= FEW || v->density == 1)
        return 1;
    const double varied =
        ks_clamp(round(count * v->density), fmin(count, v->fewest), fmax(count, MOST_COUNT));
    set(v, path, "count", varied);
    return varied / count;
}

/* Fewer trails burn brighter, to make up some of the light. */
static void vary_trails(variation *v, const char *path, const json_t *trails) {
    char inner[96];
    snprintf(inner, sizeof inner, "%s.wander", path);
    const double factor = vary_count(v, inner, json_object_get(trails, "wander"));
    if (factor != 1)
        set(v, path, "intensity", fmin(number(trails, "intensity") / sqrt(factor), MOST_INTENSITY));
}

/* A spiral keeps its radius and its light, with coarser or finer grain. */
static void vary_spiral(variation *v, const char *path, const json_t *spiral) {
    const double factor = vary_count(v, path, spiral);
    if (factor == 1)
        return;
    set(v, path, "spacing", ks_clamp(number(spiral, "spacing") / sqrt(factor), 1e-9, MOST_SPACING));
    set(v, path, "size", number(spiral, "size") / sqrt(factor));
    set(v, path, "growth", number(spiral, "growth") * factor);
}

static void vary_gear_field(variation *v, const char *path, const json_t *field) {
    vary_count(v, path, field);
}

static void vary_list(variation *v, const json_t *scene, const char *key,
                      void (*vary)(variation *, const char *, const json_t *)) {
    const json_t *list = json_object_get(scene, key);
    for (size_t i = 0; i < json_array_size(list); i++) {
        char path[64];
        snprintf(path, sizeof path, "%s.%zu", key, i);
        vary(v, path, json_array_get(list, i));
    }
}

ks_result playlist_load(const app_state *app, const playlist_entry *entry, uint64_t seed,
                        double density, app_scene *scene) {
    variation v = {.app = {.env.host = app->env.host},
                   .seed = seed,
                   .density = density,
                   .fewest = fmax(FEW, greatest_index(entry->description) + 1)};
    for (size_t i = 0; i < app->options.overrides.count; i++)
        add_override(&v, app->options.overrides.items[i]);
    vary_list(&v, entry->description, "trails", vary_trails);
    vary_list(&v, entry->description, "spirals", vary_spiral);
    vary_list(&v, entry->description, "gear_fields", vary_gear_field);
    *scene = (app_scene){0};
    const ks_result result =
        v.result == KS_OK ? app_scene_load(&v.app, entry->name, scene) : v.result;
    app_options_free(&v.app.env, &v.app.options);
    return result;
}
