#include "app/saver/show.h"

#include <math.h>
#include <time.h>
#include <unistd.h>

#include "base/hash.h"

/* Seconds of viewing. */
#define SCENE_FADE 4.0
#define DENSITY_FADE 1.0
#define LEAST_RECORDING 8.0
#define EARLIEST_START 600.0 /* by when whatever grows from time 0 is full */
#define LATEST_START 86400.0

static ks_result load(const saver_show *show, saver_act *act) {
    const ks_result result =
        playlist_load(show->app, act->entry, act->seed, act->quality, &act->scene);
    if (result != KS_OK)
        app_scene_close(&act->scene);
    return result;
}

static void fade_to(saver_show *show, saver_act act, double seconds) {
    act.number = show->current.number + 1;
    show->leaving = show->current;
    show->current = act;
    show->fade_seconds = seconds;
    show->faded = show->leaving.entry ? 0 : 1;
}

/* An endless scene is joined at any time. A recording plays once, from its start. */
static void cue(saver_show *show, saver_act *act) {
    const app_options *options = &show->app->options;
    const app_scene *scene = &act->scene;
    act->time = app_start_time(show->app, scene);
    if (scene->is_recording) {
        const double seconds =
            (scene->contents.time_range[1] - act->time) / app_playing_speed(show->app, scene);
        show->remaining = fmin(options->hold, fmax(seconds, LEAST_RECORDING));
    } else if (isnan(options->time) && scene->contents.samples == 0) {
        act->time = ks_random_between(&show->random, EARLIEST_START, LATEST_START);
    }
}

/* For a scene untried, from the level of the one before. That may have been far cheaper. */
static int guess_level(int before) {
    return KS_MIN(KS_MAX(before, -1), 1);
}

static ks_result start_next(saver_show *show, uint32_t side) {
    playlist_entry *entry = &show->playlist.items[show->next++ % show->playlist.count];
    if (entry->governor.cost == 0 && show->current.entry)
        entry->governor.level = guess_level(show->current.entry->governor.level);
    entry->governor.hoped = false;
    saver_act act = {.entry = entry,
                     .seed = ks_hash_with(show->random, show->next),
                     .quality = governor_quality(entry->governor.level, side)};
    show->remaining = show->app->options.hold;
    KS_TRY(load(show, &act));
    cue(show, &act);
    fade_to(show, act, fmin(SCENE_FADE, show->remaining / 2));
    return KS_OK;
}

/* The two are one scene, at two qualities. */
static bool look_alike(const app_scene *a, const app_scene *b) {
    return a->contents.trails == b->contents.trails && a->contents.points == b->contents.points &&
           a->contents.gears == b->contents.gears && playlist_strands(a) == playlist_strands(b) &&
           a->look.aperture == b->look.aperture && a->look.occlusion == b->look.occlusion &&
           a->look.trail_light == b->look.trail_light;
}

/* Trails and effects that come or go would pop, so the scene fades into its other self. */
static void follow_governor(saver_show *show, uint32_t side) {
    saver_act act = show->current;
    const saver_quality old = act.quality;
    act.quality = governor_quality(act.entry->governor.level, side);
    if ((act.quality.density != old.density || act.quality.effects != old.effects) &&
        load(show, &act) == KS_OK) {
        if (!look_alike(&act.scene, &show->current.scene)) {
            fade_to(show, act, DENSITY_FADE);
            return;
        }
        app_scene_close(&act.scene);
    }
    show->current.quality = act.quality;
}

void show_advance(saver_show *show, double seconds, uint32_t side) {
    show->current.time += seconds * app_playing_speed(show->app, &show->current.scene);
    show->remaining -= seconds;
    if (show_is_fading(show)) {
        show->leaving.time += seconds * app_playing_speed(show->app, &show->leaving.scene);
        show->faded = fmin(show->faded + seconds / show->fade_seconds, 1);
    }
    if (show_is_fading(show))
        return;
    app_scene_close(&show->leaving.scene);
    if (show->remaining > 0)
        follow_governor(show, side);
    else
        (void)start_next(show, side); /* a file that has broken since the start loses its turn */
}

ks_result show_open(saver_show *show, app_state *app) {
    const app_options *options = &app->options;
    *show = (saver_show){.app = app, .random = options->seed};
    if (!options->seed)
        show->random = ks_hash_with((uint64_t)time(NULL), (uint64_t)getpid());
    KS_TRY(playlist_open(app, &show->playlist));
    if (!options->operands.count)
        show->next = (size_t)(ks_random(&show->random) * (double)show->playlist.count);
    return start_next(show, 0);
}

void show_close(saver_show *show) {
    app_scene_close(&show->current.scene);
    app_scene_close(&show->leaving.scene);
    if (show->app)
        playlist_close(show->app, &show->playlist);
}
