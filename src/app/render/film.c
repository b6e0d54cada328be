#include "app/render/film.h"

#include <math.h>
#include <string.h>

#define ENDLESS_SCENE_SECONDS 10.0

static ks_result choose_format(const ks_env *env, app_film *film) {
    static const char *const endings[] = {[APP_FILM_PNG] = ".png",
                                          [APP_FILM_PFM] = ".pfm",
                                          [APP_FILM_Y4M] = ".y4m",
                                          [APP_FILM_MP4] = ".mp4"};
    film->format = APP_FILM_Y4M;
    if (strcmp(film->path, "-") == 0)
        return os_is_terminal(stdout)
                   ? KS_INVALID(env, "-o - writes video to stdout, which is a terminal; pipe it to "
                                     "a player or an encoder")
                   : KS_OK;
    for (size_t i = 0; i < KS_COUNT(endings); i++) {
        film->format = (app_film_format)i;
        if (app_has_ending(film->path, endings[i]))
            return KS_OK;
    }
    return KS_INVALID(env,
                      "cannot tell the format of \"%s\": give a name that ends in .png, .pfm, "
                      ".y4m or .mp4, a pattern such as f%%05d.png, or - for y4m on stdout",
                      film->path);
}

static ks_result check_pictures(const ks_env *env, app_frames asked, app_film *film) {
    char path[KS_MAX_PATH + 1];
    const unsigned numbers = app_pattern_expand(film->path, 0, path);
    film->is_numbered = numbers == 1;
    if (numbers > 1)
        return KS_INVALID(
            env, "\"%s\" has %u places for the frame's number; write %%%% for a percent sign",
            film->path, numbers);
    if (numbers == 0 && asked.end - asked.first > 1)
        return KS_INVALID(env,
                          "\"%s\" holds one picture, but --frames asks for %u; give a pattern "
                          "such as f%%05d.png, or a .y4m or .mp4",
                          film->path, asked.end - asked.first);
    return KS_OK;
}

static ks_result check_video(const ks_env *env, const app_scene *scene, const app_film *film) {
    const app_size size = film->first.size;
    if (scene->look.transparent)
        return KS_INVALID(env, "video has no transparency; give a pattern such as f%%05d.png");
    if (film->format == APP_FILM_MP4 && (size.width % 2 || size.height % 2))
        return KS_INVALID(env, "an .mp4 needs an even width and height; try --size %ux%u",
                          size.width + size.width % 2, size.height + size.height % 2);
    return KS_OK;
}

/* To the scene's last key, at the pace that the viewer would play it. */
static ks_result cover_scene(const app_state *app, const app_scene *scene, app_film *film) {
    if (isnan(app->options.speed))
        film->speed = scene->about.playback;
    const double ahead = scene->contents.time_range[1] - film->first.time;
    const double frames = scene->contents.samples && ahead > 0
                              ? round(ahead / film->speed * film->fps) + 1
                              : ceil(ENDLESS_SCENE_SECONDS * film->fps);
    if (frames > UINT32_MAX)
        return KS_INVALID(
            &app->env, "the whole scene would take %.3g frames; give --frames or --speed", frames);
    film->frames = (app_frames){0, (uint32_t)frames};
    ks_log(&app->env, KS_LOG_INFO, "a film of %.1f s: --frames 0:%u --fps %.15g --speed %.15g",
           frames / film->fps, film->frames.end, film->fps, film->speed);
    return KS_OK;
}

ks_result app_film_plan(const app_state *app, const app_scene *scene, const char *path,
                        app_film *film) {
    const app_options *options = &app->options;
    *film = (app_film){
        .path = path,
        .frames = options->frames,
        .first = app_still_shot(app, scene),
        .fps = options->fps,
        .speed = isnan(options->speed) ? 1 : options->speed,
    };
    KS_TRY(choose_format(&app->env, film));
    KS_TRY(app_film_is_video(film) ? check_video(&app->env, scene, film)
                                   : check_pictures(&app->env, options->frames, film));
    const bool has_frames = options->frames.end > 0;
    if (!has_frames && !film->is_numbered && !app_film_is_video(film)) {
        film->frames = (app_frames){0, 1};
        return KS_OK;
    }
    film->first.time = app_start_time(app, scene);
    return has_frames ? KS_OK : cover_scene(app, scene, film);
}

app_shot app_film_shot(const app_film *film, uint32_t frame) {
    app_shot shot = film->first;
    shot.time += film->speed * frame / film->fps;
    return shot;
}

void app_film_path(const app_film *film, uint32_t frame, char path[KS_MAX_PATH + 1]) {
    if (film->is_numbered)
        app_pattern_expand(film->path, frame, path);
    else
        snprintf(path, KS_MAX_PATH + 1, "%s", film->path);
}
