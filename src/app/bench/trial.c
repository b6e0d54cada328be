#include "app/bench/trial.h"

#include <string.h>

#include "app/bench/onscreen.h"
#include "app/bench/suite.h"
#include "app/bench/workload.h"

enum {
    /* Past these, the baseline would take longer over its one frame than the whole run does. */
    WITNESS_TRAILS = 200000,
    WITNESS_POINTS = 20000000,
    WITNESS_GEARS = 50000,
};

static app_shot shot_at(const trial *self, double time) {
    return (app_shot){self->app->options.camera, time, self->place->size};
}

ks_result trial_view(trial *self, double time, ks_view *view) {
    return app_scene_view(self->app, &self->scene, shot_at(self, time), view);
}

ks_result trial_pose_view(const trial *self, double time, ks_view *view) {
    ks_pose pose;
    ks_view_init(view, sizeof *view);
    view->width = self->place->size.width;
    view->height = self->place->size.height;
    view->look = &self->scene.look;
    KS_TRY(app_scene_pose(&self->scene, shot_at(self, time), &pose));
    return ks_view_set_pose(&self->app->env.host, view, &pose);
}

ks_result trial_load(trial *self, app_state *app, const venue *place, const char *name) {
    *self = (trial){.app = app, .place = place};
    const double begun = app_now();
    KS_TRY(app_scene_load(app, name, &self->scene));
    self->load_ms = 1000 * (app_now() - begun);
    self->start = app_start_time(app, &self->scene);

    ks_view view;
    KS_TRY(workload_dump(&app->env, self->scene.document, &self->dump));
    KS_TRY(workload_hash(&app->env, self->dump, &self->hash));
    KS_TRY(trial_pose_view(self, self->start, &view));
    self->obstacle = baseline_obstacle(self->scene.scene, self->dump, &view);
    if (app->options.baseline && self->obstacle)
        return KS_INVALID(&app->env, "%s: the baseline cannot draw %s", name, self->obstacle);
    return KS_OK;
}

void trial_close(trial *self) {
    ks_env *env = &self->app->env;
    baseline_destroy(self->classic);
    app_offscreen_destroy(&self->offscreen);
    picture_free(env, &self->drawn);
    picture_free(env, &self->reference);
    ks_free(env, self->samples);
    json_decref(self->dump);
    app_scene_close(&self->scene);
}

ks_result trial_sample(const trial *self, double begun, frame_sample *sample) {
    sample->cpu_ms = thread_ms() - begun;
    ks_stats_init(&sample->stats, sizeof sample->stats);
    return ks_renderer_get_stats(self->offscreen.renderer, &sample->stats);
}

ks_result trial_draw(void *user, double time, frame_sample *sample) {
    trial *self = user;
    const double begun = thread_ms();
    ks_view view;
    KS_TRY(trial_view(self, time, &view));
    KS_TRY(app_offscreen_draw(&self->offscreen, self->scene.scene, &view));
    return trial_sample(self, begun, sample);
}

static ks_result draw_classic(void *user, double time, frame_sample *sample) {
    trial *self = user;
    const double begun = thread_ms();
    ks_view view;
    ks_cmd cmd;
    KS_TRY(trial_pose_view(self, time, &view));
    KS_TRY(app_offscreen_begin(&self->offscreen, self->place->size, &cmd));
    baseline_draw(self->classic, &cmd, &view, time, &self->offscreen.target);
    sample->stats.segments = baseline_segments(self->classic);
    sample->stats.upload_bytes = cmd.gpu->staged_bytes;
    KS_TRY(app_offscreen_submit(&self->offscreen, &cmd));
    sample->cpu_ms = thread_ms() - begun;
    return KS_OK;
}

static ks_result create_classic(trial *self, VkFormat format) {
    ks_view view;
    ks_cmd cmd;
    KS_TRY(trial_pose_view(self, self->start, &view));
    KS_TRY(app_offscreen_begin(&self->offscreen, self->place->size, &cmd));
    self->classic = baseline_create(&cmd, self->scene.scene, &view, self->start, format);
    KS_TRY(app_offscreen_submit(&self->offscreen, &cmd));
    return ks_queue_finish(&self->offscreen.queue);
}

static ks_result open_offscreen(const trial *self, app_offscreen *offscreen) {
    return app_offscreen_init(offscreen, self->place->device, BENCH_FRAMES_IN_FLIGHT,
                              KS_PIXELS_SRGB8, false);
}

/* The time of the last frame that time_frames draws. */
static double last_time(const trial *self) {
    const app_options *options = &self->app->options;
    return frame_time(self->start, options->warmup + options->samples + BENCH_FRAMES_IN_FLIGHT - 1);
}

static ks_result time_alone(trial *self, const contestant *kiseki) {
    const app_options *options = &self->app->options;
    KS_TRY(skip_frames(kiseki, self->start, options->warmup));
    KS_TRY(time_frames(kiseki, self->start, options->warmup, options->samples, self->samples));
    if (self->place->window) /* whose images cannot be read */
        KS_TRY(trial_draw(self, last_time(self), &(frame_sample){0}));
    return picture_read(&self->offscreen, &self->scene.look, &self->drawn);
}

static ks_result time_both(trial *self, const contestant *kiseki) {
    const uint32_t warmup = self->app->options.warmup, samples = self->app->options.samples;
    const contestant classic = {&self->offscreen.queue, draw_classic, self};
    KS_TRY(create_classic(self, VK_FORMAT_R16G16B16A16_SFLOAT));
    KS_TRY(skip_frames(&classic, self->start, warmup));
    KS_TRY(skip_frames(kiseki, self->start, warmup));
    for (uint32_t i = 0; i < count_rounds(samples); i++) {
        const bench_round round = round_of(samples, i);
        const uint32_t first = warmup + round.first;
        KS_TRY(time_frames(kiseki, self->start, first, round.count, self->samples + round.first));
        if (i + 1 == count_rounds(samples))
            KS_TRY(picture_read(&self->offscreen, &self->scene.look, &self->drawn));
        KS_TRY(time_frames(&classic, self->start, first, round.count,
                           self->classic_samples + round.first));
    }
    return KS_OK;
}

static ks_result judge(trial *self, app_offscreen *witness, const char *name) {
    KS_TRY(picture_read(witness, &self->scene.look, &self->reference));
    self->reference_name = name;
    self->verdict = picture_compare(&self->drawn, &self->reference);
    return KS_OK;
}

/* Untimed, the baseline can afford full floats, which do not lose faint light in a deep pile. */
static ks_result judge_by_classic(trial *self) {
    const VkFormat full = VK_FORMAT_R32G32B32A32_SFLOAT;
    const bool blends = ks_gpu_format_has(&self->offscreen.queue.gpu, full,
                                          VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT);
    KS_TRY(create_classic(self, blends ? full : VK_FORMAT_R16G16B16A16_SFLOAT));
    KS_TRY(draw_classic(self, last_time(self), &(frame_sample){0}));
    return judge(self, &self->offscreen, "baseline");
}

/* A renderer with no past draws the frame in another order, and with the other rasteriser. */
static ks_result judge_by_second_renderer(trial *self, app_offscreen *second) {
    ks_view view;
    KS_TRY(open_offscreen(self, second));
    KS_TRY(trial_view(self, last_time(self), &view));
    view.raster = view.raster == KS_RASTER_COMPUTE ? KS_RASTER_AUTO : KS_RASTER_COMPUTE;
    view.shuffle++;
    KS_TRY(app_offscreen_draw(second, self->scene.scene, &view));
    return judge(self, second, "second renderer");
}

static bool is_of_the_suite(const trial *self) {
    bool found = false;
    for (size_t i = 0; i < KS_COUNT(bench_suite); i++)
        found |= strcmp(self->scene.name, bench_suite[i].scene) == 0;
    return found && self->app->options.overrides.count == 0 &&
           self->place->size.height >= APP_DEFAULT_HEIGHT;
}

/* The baseline is the independent witness, but only the suite is known to be within its means:
 * another scene, or a smaller picture, may be too fine for it, and so gets a second opinion. */
static ks_result check_picture(trial *self) {
    const ks_scene_info *contents = &self->scene.contents;
    if (self->app->options.baseline)
        return judge(self, &self->offscreen, "baseline");
    if (!self->obstacle && contents->trails <= WITNESS_TRAILS &&
        contents->points <= WITNESS_POINTS && contents->gears <= WITNESS_GEARS) {
        KS_TRY(judge_by_classic(self));
        if (self->verdict.alike || is_of_the_suite(self))
            return KS_OK;
    }
    app_offscreen second = {0};
    const ks_result result = judge_by_second_renderer(self, &second);
    app_offscreen_destroy(&second);
    return result;
}

ks_result trial_run(trial *self) {
    const app_options *options = &self->app->options;
    self->samples = ks_alloc(&self->app->env, (size_t)2 * options->samples, sizeof *self->samples);
    if (!self->samples)
        return KS_ERROR_OUT_OF_MEMORY;
    self->classic_samples = options->baseline ? self->samples + options->samples : NULL;

    const contestant kiseki = self->place->window
                                  ? onscreen_contestant(self)
                                  : (contestant){&self->offscreen.queue, trial_draw, self};
    const double begun = app_now();
    KS_TRY(open_offscreen(self, &self->offscreen));
    ks_result result = skip_frames(&kiseki, self->start, 1);
    self->first_frame_ms = 1000 * (app_now() - begun);
    if (result == KS_OK)
        result = options->baseline ? time_both(self, &kiseki) : time_alone(self, &kiseki);
    return result == KS_OK ? check_picture(self) : result;
}
