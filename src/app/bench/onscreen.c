#include "app/bench/onscreen.h"

#include "app/window/window.h"

#define PATIENCE 10.0 /* seconds to wait for the window to yield an image */

typedef struct bench_window {
    GLFWwindow *handle;
    app_presenter presenter;
} bench_window;

/* A desktop may resize a new window, and its first image shows to what. */
static ks_result settle(bench_window *window, app_size *size) {
    glfwWaitEventsTimeout(0.1);
    VkExtent2D extent = window_size(window->handle);
    KS_TRY(swapchain_resize(&window->presenter.chain, extent));
    window->presenter.size = extent;
    if (window->presenter.chain.images.count)
        extent = window->presenter.chain.images.items[0].image.extent;
    *size = extent.width && extent.height ? (app_size){extent.width, extent.height} : *size;
    return KS_OK;
}

ks_result onscreen_open(app_state *app, venue *place) {
    bench_window *window = place->window = ks_alloc(&app->env, 1, sizeof *window);
    if (!window)
        return KS_ERROR_OUT_OF_MEMORY;
    const VkExtent2D size = {place->size.width, place->size.height};
    const ks_result opened =
        window_open(&app->env, "Kiseki benchmark", size, false, &window->handle);
    if (opened == KS_ERROR_NOT_FOUND)
        return KS_FAIL(&app->env, opened, "--window needs a display, and there is none");
    KS_TRY(opened);
    const presenter_desc desc = window_presenter(window->handle, VK_PRESENT_MODE_IMMEDIATE_KHR);
    KS_TRY(presenter_open(&window->presenter, app, &desc));
    place->present_mode = swapchain_mode_name(&window->presenter.chain);
    place->device = &window->presenter.device;
    return settle(window, &place->size);
}

ks_result onscreen_close(app_state *app, venue *place, ks_result result) {
    if (!place->window)
        return result;
    result = presenter_close(&place->window->presenter, result);
    window_close(place->window->handle);
    ks_free(&app->env, place->window);
    *place = (venue){0};
    return result;
}

static ks_result begin_frame(const trial *turn, presenter_frame *frame) {
    bench_window *window = turn->place->window;
    const app_size size = turn->place->size;
    const double begun = app_now();
    do {
        glfwPollEvents();
        const VkExtent2D extent = window_size(window->handle);
        if (glfwWindowShouldClose(window->handle) || window->presenter.chain.gone)
            return KS_FAIL(&turn->app->env, KS_ERROR_NOT_FOUND, "the window was closed");
        KS_TRY(presenter_begin(&window->presenter, extent, frame));
        if (!extent.width || presenter_is_hidden(&window->presenter))
            glfwWaitEventsTimeout(0.1);
    } while (!frame->target && app_now() - begun < PATIENCE);
    if (!frame->target || frame->target->extent.width != size.width ||
        frame->target->extent.height != size.height)
        return KS_FAIL(&turn->app->env, KS_ERROR_NOT_FOUND, "the window was %s during the run",
                       frame->target ? "resized" : "hidden");
    return KS_OK;
}

/* Getting an image and presenting it are the window system's work, and not in the CPU time. */
static ks_result draw_onscreen(void *user, double time, frame_sample *sample) {
    trial *turn = user;
    presenter_frame frame;
    ks_view view;
    KS_TRY(begin_frame(turn, &frame));
    const double begun = app_thread_ms();
    KS_TRY(trial_view(turn, time, &view));
    app_record_frame(&turn->offscreen, &frame.cmd, &turn->scene, &view, frame.target);
    KS_TRY(trial_sample(turn, begun, sample));
    return presenter_end(&turn->place->window->presenter, &frame);
}

contestant onscreen_contestant(trial *turn) {
    _Static_assert((int)PRESENTER_FRAMES == BENCH_FRAMES_IN_FLIGHT, "they share a renderer");
    return (contestant){&turn->place->window->presenter.queue, draw_onscreen, turn};
}
