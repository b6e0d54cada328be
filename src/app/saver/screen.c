#include "app/saver/screen.h"

#include <math.h>
#include <string.h>

#include "app/composite.h"
#include "app/tuning.h"

ks_result screen_open(saver_screen *screen, app_state *app, const stage_pane *pane) {
    /* The saver keeps its own time, and a wait for the display would be taken for slowness. */
    const presenter_desc desc = {pane->source, pane->size, VK_PRESENT_MODE_MAILBOX_KHR,
                                 .frugal = true};
    KS_TRY(presenter_open(&screen->presenter, app, &desc));
    KS_TRY(ks_renderer_create(&app->env.host, &screen->presenter.device.desc, &screen->renderer));
    return app_tuning_load(app, &screen->presenter.device, screen->renderer);
}

ks_result screen_close(saver_screen *screen, ks_result result) {
    presenter_idle(&screen->presenter);
    ks_renderer_destroy(screen->renderer);
    for (size_t i = 0; i < KS_COUNT(screen->layers); i++)
        ks_image_destroy(&screen->presenter.queue.gpu, &screen->layers[i].image);
    result = presenter_close(&screen->presenter, result);
    *screen = (saver_screen){0};
    return result;
}

/* Successive acts alternate between the two layers, and between two of the renderer's views. */
static screen_layer *layer_of(saver_screen *screen, const saver_act *act) {
    return &screen->layers[act->number % 2];
}

static VkExtent2D size_of(const saver_act *act, VkExtent2D full) {
    return (VkExtent2D){(uint32_t)KS_MAX(lround(full.width * act->quality.resolution), 1),
                        (uint32_t)KS_MAX(lround(full.height * act->quality.resolution), 1)};
}

static void draw_act(saver_screen *screen, ks_cmd *cmd, const app_state *app, saver_act *act,
                     const ks_gpu_image *target) {
    const app_shot shot = {
        app->options.camera, act->time, {target->extent.width, target->extent.height}};
    ks_view view;
    if (!KS_STEP(cmd, app_scene_view(app, &act->scene, shot, &view)))
        return;
    ks_look look = *view.look;
    look.antialias &= act->quality.antialias;
    view.look = &look;
    view.index = act->number % 2;
    (void)KS_STEP(
        cmd, ks_renderer_prepare(screen->renderer, cmd->handle, act->scene.scene, &view, NULL));
    const ks_rendering pass = app_begin_composite(cmd, screen->renderer, &view, target);
    ks_cmd_end_pass(cmd, &pass);
}

/* A layer that lacks its act is drawn even if that is not `wanted`. */
static void draw_layer(saver_screen *screen, presenter_frame *frame, const app_state *app,
                       saver_act *act, bool wanted) {
    screen_layer *layer = layer_of(screen, act);
    const ks_image_desc desc = {"saver layer", frame->target->format,
                                size_of(act, frame->target->extent), .role = KS_IMAGE_ATTACHMENT};
    if ((wanted || layer->act != act->number) &&
        KS_STEP(&frame->cmd, ks_image_reserve(frame->cmd.gpu, &desc, &layer->image)))
        draw_act(screen, &frame->cmd, app, act, &layer->image);
    layer->act = act->number;
}

static void blend(saver_screen *screen, presenter_frame *frame, const saver_show *show) {
    ks_cmd *cmd = &frame->cmd;
    const bool fading = show_is_fading(show);
    const ks_binding layers[] = {
        ks_sampled(&layer_of(screen, &show->current)->image, KS_SAMPLER_LINEAR),
        ks_sampled(&layer_of(screen, &show->leaving)->image, KS_SAMPLER_LINEAR),
    };
    ks_set set = ks_cmd_set(cmd, layers, fading ? 2 : 1);
    KS_PUSH(&set, (float){(float)show_arrived(show)});
    ks_rendering pass = {frame->target, .load = KS_LOAD_DISCARD};
    ks_cmd_begin_pass(cmd, &pass);
    ks_cmd_use(cmd,
               &(ks_program){.vertex = SHADER_SAVER_BLEND_VERT,
                             .fragment =
                                 fading ? SHADER_SAVER_BLEND_FRAG_FADING : SHADER_SAVER_BLEND_FRAG},
               &set);
    ks_cmd_draw(cmd, 3, 1);
    ks_cmd_end_pass(cmd, &pass);
}

static void record(saver_screen *screen, presenter_frame *frame, saver_show *show, bool hurried) {
    const bool fading = show_is_fading(show);
    screen->drawn = size_of(&show->current, frame->target->extent);
    if (!fading && show->current.quality.resolution == 1) {
        layer_of(screen, &show->current)->act = 0;
        draw_act(screen, &frame->cmd, show->app, &show->current, frame->target);
        return;
    }
    /* Each act gets turns in proportion to how much of it shows. */
    screen->credit += show_arrived(show);
    const bool currents_turn = screen->credit >= 1;
    screen->credit -= currents_turn;
    draw_layer(screen, frame, show->app, &show->current, !hurried || currents_turn);
    if (fading)
        draw_layer(screen, frame, show->app, &show->leaving, !hurried || !currents_turn);
    blend(screen, frame, show);
}

/* The device's own time is that of an earlier frame, and 0 if it has no timestamps. */
static double device_seconds(const saver_screen *screen) {
    ks_stats stats;
    ks_stats_init(&stats, sizeof stats);
    double total = 0;
    if (ks_renderer_get_stats(screen->renderer, &stats) == KS_OK)
        for (size_t i = 0; i < KS_COUNT(stats.pass_ms); i++)
            total += stats.pass_ms[i] / 1000;
    return total;
}

ks_result screen_draw(saver_screen *screen, VkExtent2D size, saver_show *show, bool hurried,
                      saver_cost *cost) {
    presenter_frame frame;
    *cost = (saver_cost){0};
    KS_TRY(presenter_begin(&screen->presenter, size, &frame));
    if (!frame.target)
        return KS_OK;
    const double start = app_now(), thread_start = app_thread_ms();
    if (KS_STEP(&frame.cmd, ks_renderer_begin_frame(screen->renderer)))
        record(screen, &frame, show, hurried);
    const double recording = (app_thread_ms() - thread_start) / 1000;
    KS_TRY(presenter_end(&screen->presenter, &frame));
    KS_TRY(ks_queue_finish(&screen->presenter.queue));
    const double elapsed = app_now() - start, device = device_seconds(screen);
    *cost = (saver_cost){elapsed, device > 0 ? fmin(device + recording, elapsed) : elapsed};
    return KS_OK;
}
