/* Which scene the viewer shows: loading it, moving to another, and following edits to its files. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "app/view/viewer.h"

#define LOOP_PAUSE 2.0     /* seconds of viewing, for the last trails to fade */
#define CPU_STRANDS 2400.0 /* that a CPU driver is given */

static bool is_named(const app_scene *scene, const char *name) {
    return scene->name && strcmp(scene->name, name) == 0;
}

/* Finds out now, while there is an old scene to keep, whether this one can be drawn. */
static ks_result rehearse(app_viewer *viewer, const app_state *app, app_scene *scene,
                          app_shot shot) {
    ks_view view;
    KS_TRY(app_scene_view(app, scene, shot, &view));
    KS_TRY(annotate_check(&viewer->env, scene));
    return viewer->renderer ? ks_renderer_check_view(viewer->renderer, scene->scene, &view) : KS_OK;
}

/* What the command line says of a scene is for the scene that it names. */
static app_state state_for(const app_viewer *viewer, const char *name) {
    app_state app = {.env = viewer->env, .options = viewer->app->options};
    if (strcmp(name, viewer->first_name) != 0) {
        app.options.overrides.count = app.options.camera = 0;
        app.options.time = app.options.speed = app.options.strands = NAN;
    }
    return app;
}

static app_shot first_shot(const app_viewer *viewer, const app_state *app, const app_scene *scene) {
    const app_size size = {KS_MAX(viewer->presenter.size.width, 1),
                           KS_MAX(viewer->presenter.size.height, 1)};
    if (is_named(&viewer->scene, scene->name))
        return (app_shot){KS_MIN(viewer->camera, scene->about.camera_count - 1), viewer->time,
                          size};
    return (app_shot){app->options.camera,
                      (viewer->paused ? app_still_time : app_start_time)(app, scene), size};
}

/* Leaves the old scene in `scene`. */
static ks_result swap_in(app_viewer *viewer, const app_state *app, app_scene *scene) {
    const app_shot shot = first_shot(viewer, app, scene);
    KS_TRY(rehearse(viewer, app, scene, shot));
    const app_scene old = viewer->scene;
    if (!is_named(&old, scene->name)) {
        viewer->speed = app_playing_speed(app, scene);
        viewer->steering = (app_steering){0};
        viewer->frozen = false;
    }
    viewer->camera = shot.camera;
    viewer->time = shot.time;
    viewer->scene = *scene;
    *scene = old;
    return KS_OK;
}

/* A file is noted before it is read, so that a write while loading is noticed. */
static void note_source(void *user, const char *path) {
    viewer_sources *sources = user;
    if (ks_pool_keep(&sources->paths, path, &(const char *){NULL}) == KS_OK)
        sources->stamp += ks_file_describe(path).stamp;
}

static bool has_changed(const viewer_sources *sources) {
    uint64_t stamp = 0;
    for (size_t i = 0; i < sources->paths.blocks.count; i++)
        if (sources->paths.blocks.items[i])
            stamp += ks_file_describe(sources->paths.blocks.items[i]).stamp;
    return stamp != sources->stamp;
}

double viewer_thinning(const app_viewer *viewer, const app_scene *scene) {
    const ks_gpu *gpu = &viewer->presenter.queue.gpu;
    const bool is_given = !isnan(state_for(viewer, scene->name).options.strands);
    if (is_given || gpu->properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU)
        return 1;
    return CPU_STRANDS / fmax(app_scene_strands(scene), CPU_STRANDS);
}

/* Gives the share of its strands that it has kept. */
static ks_result load_thinned(const app_viewer *viewer, app_state *app, const char *name,
                              app_scene *scene, double *share) {
    KS_TRY(app_scene_load(app, name, scene));
    const double strands = app_scene_strands(scene), thinning = viewer_thinning(viewer, scene);
    if (thinning == 1)
        return KS_OK;
    app_scene_close(scene);
    app->options.strands = thinning;
    KS_TRY(app_scene_load(app, name, scene));
    *share = app_scene_strands(scene) / strands;
    if (*share < 1)
        ks_log(&app->env, KS_LOG_INFO,
               "%s: drawing %.0f of its %.0f strands, since there is no GPU; --strands 1 draws all",
               name, *share * strands, strands);
    return KS_OK;
}

ks_result viewer_load(app_viewer *viewer, const char *name) {
    viewer_sources sources = {.paths.env = &viewer->app->env};
    if (!app_find_builtin(name))
        note_source(&sources, name);
    app_state app = state_for(viewer, name);
    app.read = note_source;
    app.read_user = &sources;
    app_scene scene;
    double share = 1;
    ks_result result = load_thinned(viewer, &app, name, &scene, &share);
    if (result == KS_OK)
        result = swap_in(viewer, &app, &scene);
    viewer->thinning = result == KS_OK ? share : viewer->thinning;
    viewer->frame_seconds = viewer->timed_frames = 0;
    app_scene_close(&scene);
    const bool is_shown = is_named(&viewer->scene, name);
    ks_pool_free(is_shown ? &viewer->sources.paths : &sources.paths);
    viewer->sources = is_shown ? sources : viewer->sources;
    snprintf(viewer->scene_problem, VIEWER_TEXT, "%s", result == KS_OK ? "" : viewer->error);
    viewer_touch(viewer);
    return result;
}

void viewer_watch_scene(app_viewer *viewer) {
    const char *name = viewer->scene.name;
    if (has_changed(&viewer->sources) && viewer_load(viewer, name) == KS_OK)
        viewer_notify(viewer, "reloaded %s", name);
}

/* The ring of scenes is the first one, and then the other built-in ones that are for looking at. */
void viewer_step_scene(app_viewer *viewer, bool back) {
    const char *ring[64] = {viewer->first_name};
    size_t count = 1, at = 0;
    for (const app_builtin *next = app_builtins; next->name && count < KS_COUNT(ring); next++) {
        if (strcmp(next->name, ring[0]) == 0 || strncmp(next->name, "bench-", 6) == 0)
            continue;
        at = is_named(&viewer->scene, next->name) ? count : at;
        ring[count++] = next->name;
    }
    /* A file that is broken at the moment must not bar the way round. */
    for (size_t step = 1; step < count; step++)
        if (viewer_load(viewer, ring[(at + (back ? count - step : step)) % count]) == KS_OK)
            return;
}

double viewer_loop_end(const app_viewer *viewer) {
    const app_scene *scene = &viewer->scene;
    return scene->is_recording ? scene->contents.time_range[1] + LOOP_PAUSE * viewer->speed
                               : HUGE_VAL;
}
