/* The view command: a window, and the loop that keeps it up to date. */
#include <math.h>
#include <stdio.h>

#include "app/commands.h"
#include "app/render/still.h"
#include "app/tuning.h"
#include "app/view/viewer.h"
#include "app/window/pacer.h"

#define LONGEST_FRAME 10.0 /* seconds; after more, the process was stopped */
#define TIMED_FRAMES 16u   /* that the rate is the mean of */
#define WATCH_PERIOD 0.1   /* seconds between looks at the files */

/* Some drivers' FIFO waits for no display, so without a cap the viewer would spin. */
#define CAP_OVER_REFRESH 1.1

static void keep_error(void *user, ks_log_level level, const char *message) {
    app_viewer *viewer = user;
    if (level == KS_LOG_ERROR)
        snprintf(viewer->error, sizeof viewer->error, "%s", message);
    ks_log(&viewer->app->env, level, "%s", message);
}

static double frame_cap(const app_viewer *viewer) {
    if (!isnan(viewer->app->options.max_fps))
        return viewer->app->options.max_fps;
    if (viewer->presenter.chain.mode != VK_PRESENT_MODE_FIFO_KHR)
        return 0;
    int count, fastest = 60;
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    for (int i = 0; i < count; i++) {
        const GLFWvidmode *mode = glfwGetVideoMode(monitors[i]);
        fastest = KS_MAX(fastest, mode ? mode->refreshRate : 0);
    }
    return CAP_OVER_REFRESH * fastest;
}

static void watch_shaders(app_viewer *viewer) {
    bool changed = false;
    const ks_result result = shader_folder_update(&viewer->shaders, viewer->renderer, &changed);
    if (!changed)
        return;
    snprintf(viewer->shader_problem, VIEWER_TEXT, "%s", result == KS_OK ? "" : viewer->error);
    if (result == KS_OK)
        viewer_notify(viewer, "loaded the shaders");
    viewer_touch(viewer);
}

/* The first frames of a scene wait for its pipelines, which is no time to play. Those before the
 * queue is full wait for nothing, so neither says how fast it plays. */
static void advance(app_viewer *viewer, double seconds) {
    const unsigned timed = ++viewer->timed_frames;
    if (viewer->paused || timed <= PRESENTER_FRAMES + 1 || seconds > LONGEST_FRAME)
        return;
    if (timed > VIEWER_SETTLING_FRAMES)
        viewer->frame_seconds += (seconds - viewer->frame_seconds) /
                                 KS_MIN(timed - VIEWER_SETTLING_FRAMES, TIMED_FRAMES);
    const double end = viewer_loop_end(viewer);
    const double time = viewer->time + seconds * viewer->speed;
    viewer->time = time > end && viewer->time <= end ? viewer->scene.contents.time_range[0] : time;
}

static bool needs_frame(app_viewer *viewer, double now) {
    if (viewer->notice[0] && now > viewer->notice_end) {
        viewer->notice[0] = 0;
        viewer_touch(viewer);
    }
    if (!viewer->paused || viewer_is_shaking(viewer))
        viewer_touch(viewer);
    return viewer->frames_owed > 0 && window_size(viewer->window).width > 0 &&
           !presenter_is_hidden(&viewer->presenter);
}

static ks_result run_loop(app_viewer *viewer) {
    const double cap = frame_cap(viewer);
    app_pacer pacer = pacer_start(cap, app_now());
    double next_watch = 0;
    while (!glfwWindowShouldClose(viewer->window)) {
        if (viewer->presenter.chain.gone)
            return KS_FAIL(&viewer->env, KS_ERROR_VULKAN, "the driver lost the window's surface");
        if (app_now() >= next_watch) {
            viewer_watch_scene(viewer);
            watch_shaders(viewer);
            next_watch = app_now() + WATCH_PERIOD;
        }
        const double now = app_now();
        if (!needs_frame(viewer, now)) {
            glfwWaitEventsTimeout(WATCH_PERIOD);
            pacer = pacer_start(cap, app_now());
        } else if (pacer_delay(&pacer, now) > 0) {
            glfwWaitEventsTimeout(pacer_delay(&pacer, now));
        } else {
            advance(viewer, now - pacer.last);
            (void)pacer_tick(&pacer, now);
            KS_TRY(viewer_draw(viewer));
            glfwPollEvents();
        }
    }
    return KS_OK;
}

static ks_result write_picture(app_viewer *viewer) {
    char path[VIEWER_NAME];
    viewer_free_name(true, path);
    KS_TRY(app_render_png(viewer->app, &viewer->scene, path));
    ks_log(&viewer->env, KS_LOG_INFO, "there is no display, so wrote %s", path);
    return KS_OK;
}

static ks_result open_presenter(app_viewer *viewer) {
    static const VkPresentModeKHR modes[] = {VK_PRESENT_MODE_FIFO_KHR, VK_PRESENT_MODE_MAILBOX_KHR,
                                             VK_PRESENT_MODE_IMMEDIATE_KHR};
    const presenter_desc desc =
        window_presenter(viewer->window, modes[viewer->app->options.present]);
    app_presenter *presenter = &viewer->presenter;
    KS_TRY(presenter_open(presenter, viewer->app, &desc));
    if (presenter->chain.mode != desc.mode && !presenter->imitates_fifo)
        ks_log(&viewer->env, KS_LOG_WARNING, "this window lacks that --present mode; using %s",
               swapchain_mode_name(&presenter->chain));
    if (viewer_thinning(viewer, &viewer->scene) < 1)
        KS_TRY(viewer_load(viewer, viewer->first_name));
    KS_TRY(ks_renderer_create(&viewer->env.host, &presenter->device->desc, &viewer->renderer));
    return app_tuning_load(viewer->app, presenter->device, viewer->renderer);
}

static ks_result run(app_viewer *viewer) {
    const app_options *options = &viewer->app->options;
    KS_TRY(viewer_load(viewer, viewer->first_name));
    viewer->hide_overlay = annotate_is_on(&viewer->scene); /* which it would cover */
    KS_TRY(shader_folder_open(&viewer->shaders, &viewer->env, options->shaders));
    const app_size size = app_size_or(options, 1280, 720);
    const ks_result opened =
        window_open(&viewer->env, "Kiseki", (VkExtent2D){size.width, size.height},
                    !options->size.width, &viewer->window);
    if (opened == KS_ERROR_NOT_FOUND)
        return write_picture(viewer);
    KS_TRY(opened);
    KS_TRY(canvas_open(&viewer->canvas, &viewer->env, NULL));
    viewer_listen(viewer);
    KS_TRY(open_presenter(viewer));
    KS_TRY(viewer_draw_waiting(viewer));
    return run_loop(viewer);
}

ks_result app_run_view(app_state *app) {
    const app_options *options = &app->options;
    app_viewer viewer = {
        .app = app,
        .env.host = {sizeof(ks_host), &viewer, keep_error},
        .first_name = options->operands.count ? options->operands.items[0] : APP_DEFAULT_SCENE,
        .paused = options->paused,
        .shake_start = -HUGE_VAL,
    };
    ks_result result = run(&viewer);
    presenter_idle(&viewer.presenter);
    ks_renderer_destroy(viewer.renderer);
    app_feeder_destroy(&viewer.feeder);
    annotator_close(&viewer.annotator, &viewer.presenter.queue.gpu);
    canvas_close(&viewer.canvas, &viewer.presenter.queue.gpu);
    result = presenter_close(&viewer.presenter, result);
    window_close(viewer.window);
    shader_folder_close(&viewer.shaders);
    app_scene_close(&viewer.scene);
    ks_pool_free(&viewer.sources.paths);
    return result;
}
