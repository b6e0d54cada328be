#include "app/saver/playlist.h"

#include <math.h>

#include "app/variation.h"

/* A scene with more strands than a CPU driver can draw starts with these, and the governor adds. */
#define MODEST_STRANDS 4000.0

const char *const playlist_defaults[] = {"kanata", "eddies",    "orrery", "swarm", "galaxy",
                                         "konata", "clockwork", "spiral", "chase", NULL};

static ks_result add_entry(app_state *app, saver_playlist *playlist, const char *name) {
    KS_TRY(KS_RESERVE(&app->env, *playlist, playlist->count + 1));
    app_scene scene;
    ks_pose pose;
    ks_result result = app_scene_load(app, name, &scene);
    if (result == KS_OK) /* which fails if it lacks the camera that was asked for */
        result = app_scene_pose(&scene, app_still_shot(app, &scene), &pose);
    if (result == KS_OK)
        playlist->items[playlist->count++] =
            (playlist_entry){name, .strands = app_scene_strands(&scene)};
    app_scene_close(&scene);
    return result;
}

ks_result playlist_open(app_state *app, bool forgiving, saver_playlist *playlist) {
    const app_strings *operands = &app->options.operands;
    for (size_t i = 0; i < operands->count; i++) {
        const ks_result result = add_entry(app, playlist, operands->items[i]);
        const bool has_others = playlist->count || i + 1 < operands->count;
        KS_TRY(forgiving && has_others ? KS_OK : result);
    }
    for (size_t i = 0; !operands->count && playlist_defaults[i]; i++)
        KS_TRY(add_entry(app, playlist, playlist_defaults[i]));
    return KS_OK;
}

void playlist_close(app_state *app, saver_playlist *playlist) {
    ks_free(&app->env, playlist->items);
    *playlist = (saver_playlist){0};
}

ks_result playlist_load(const app_state *app, const playlist_entry *entry, uint64_t seed,
                        saver_quality quality, app_scene *scene) {
    app_variation variation = {
        .reseeds = true,
        .seed = seed,
        .density = app->options.density * quality.density,
        .strands = quality.strands * MODEST_STRANDS / fmax(entry->strands, MODEST_STRANDS),
    };
    app_state varying = *app;
    varying.edit = app_vary;
    varying.edit_user = &variation;
    KS_TRY(app_scene_load(&varying, entry->name, scene));
    if (!quality.effects)
        scene->look.aperture = scene->look.trail_light = scene->look.occlusion = 0;
    return KS_OK;
}
