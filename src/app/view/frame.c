/* One frame of the viewer. */
#include <stdio.h>

#include "app/composite.h"
#include "app/view/viewer.h"

#define SHAKE_SECONDS 1.0
#define SHAKE_SIZE 0.025 /* of the picture's height */

bool viewer_is_shaking(const app_viewer *viewer) {
    return app_now() < viewer->shake_start + SHAKE_SECONDS;
}

static ks_result add_shake(const app_viewer *viewer, ks_pose *pose) {
    ks_shake shake;
    ks_shake_init(&shake, sizeof shake);
    shake.duration = 0.2 * SHAKE_SECONDS;
    shake.fadeout = 0.8 * SHAKE_SECONDS;
    shake.amplitude = fmin(SHAKE_SIZE * pose_height(pose, pose->distance), KS_HUGE);
    shake.frequency = 7;
    shake.randomize = 0.6;
    vec3_store(vec3_load(pose->up), shake.direction);

    ks_camera camera;
    ks_camera_init(&camera, sizeof camera);
    camera.shakes = &shake;
    camera.shake_count = 1;
    ks_pose shaken = *pose;
    KS_TRY(ks_camera_get_pose(&viewer->env.host, &camera, app_now() - viewer->shake_start, 1,
                              &shaken));
    const vec3 offset = vec3_sub(vec3_load(shaken.eye), vec3_load(camera.eye));
    vec3_store(vec3_add(vec3_load(pose->eye), offset), pose->eye);
    return KS_OK;
}

/* The view points to `frustum`. */
static ks_result make_view(app_viewer *viewer, VkExtent2D size, ks_view *view,
                           ks_frustum *frustum) {
    const ks_host *host = &viewer->env.host;
    viewer->time = ks_clamp(viewer->time, -KS_HUGE, KS_HUGE);
    const app_shot shot = {viewer->camera, viewer->time, {size.width, size.height}};
    ks_pose pose;
    KS_TRY(app_scene_view(viewer->app, &viewer->scene, shot, view));
    KS_TRY(annotate_get_pose(&viewer->scene, shot, &pose));
    pose = viewer->pose = steering_apply(&viewer->steering, &pose);
    if (viewer_is_shaking(viewer))
        KS_TRY(add_shake(viewer, &pose));
    if (viewer->frozen) {
        KS_TRY(ks_pose_get_frustum(host, &viewer->frozen_pose, viewer->frozen_aspect, frustum));
        view->cull_planes = frustum->planes[0];
    }
    return annotate_set_pose(host, &viewer->scene, view, &pose);
}

static ks_result update_stats(app_viewer *viewer) {
    ks_stats now;
    ks_stats_init(&now, sizeof now);
    KS_TRY(ks_renderer_get_stats(viewer->renderer, &now));
    const double kept = viewer->paused ? 0 : fmax(0.95 - 4 * viewer->frame_seconds, 0);
    for (size_t i = 0; i < KS_COUNT(now.pass_ms); i++)
        now.pass_ms[i] += (viewer->stats.pass_ms[i] - now.pass_ms[i]) * kept;
    viewer->stats = now;
    return KS_OK;
}

typedef struct screenshot {
    ks_gpu_image image;
    ks_buffer pixels;
} screenshot;

/* The same prepared view, laid into an image that has no overlay. */
static void record_screenshot(app_viewer *viewer, ks_cmd *cmd, const ks_view *view,
                              screenshot *shot) {
    const ks_image_desc image = {"screenshot",
                                 VK_FORMAT_R8G8B8A8_UNORM,
                                 {view->width, view->height},
                                 .role = KS_IMAGE_OUTPUT};
    const ks_buffer_desc pixels = {"screenshot", (VkDeviceSize)4 * view->width * view->height,
                                   .place = KS_PLACE_DOWNLOAD};
    if (!KS_STEP(cmd, ks_image_create(cmd->gpu, &image, &shot->image)) ||
        !KS_STEP(cmd, ks_buffer_create(cmd->gpu, &pixels, &shot->pixels)))
        return;
    ks_rendering pass = app_begin_composite(cmd, viewer->renderer, view, &shot->image);
    canvas_draw(&viewer->annotator.canvas, cmd);
    ks_cmd_end_pass(cmd, &pass);
    ks_cmd_read_image(cmd, &shot->image, &shot->pixels);
}

void viewer_free_name(bool plain, char path[VIEWER_NAME]) {
    unsigned number = !plain;
    do
        snprintf(path, VIEWER_NAME, number ? "kiseki-%03u.png" : "kiseki.png", number);
    while (++number && ks_file_exists(path));
}

/* A folder that cannot be written to is no reason to close the window. */
static ks_result save_screenshot(app_viewer *viewer, screenshot *shot) {
    KS_TRY(ks_queue_finish(&viewer->presenter.queue));
    const void *pixels;
    KS_TRY(ks_buffer_download(&viewer->presenter.queue.gpu, &shot->pixels, &pixels));
    char path[VIEWER_NAME];
    viewer_free_name(false, path);
    const ks_image image = {sizeof image, shot->image.extent.width, shot->image.extent.height,
                            .pixels = pixels, .alpha = viewer->scene.look.transparent};
    if (ks_png_write(&viewer->env.host, path, &image) == KS_OK) {
        ks_log(&viewer->env, KS_LOG_INFO, "wrote %s", path);
        viewer_notify(viewer, "wrote %s", path);
    } else {
        viewer_notify(viewer, "%s", viewer->error);
    }
    return KS_OK;
}

static void prepare_overlay(app_viewer *viewer, ks_cmd *cmd, const ks_view *view) {
    float scale;
    glfwGetWindowContentScale(viewer->window, &scale, NULL);
    viewer->content_scale = ks_clamp(scale, 1, 8);
    viewer_lay_out(viewer, view);
    canvas_upload(&viewer->canvas, cmd);
}

static void record(app_viewer *viewer, presenter_frame *frame, screenshot *shot) {
    ks_cmd *cmd = &frame->cmd;
    ks_view view;
    ks_frustum frustum;
    if (!KS_STEP(cmd, ks_renderer_begin_frame(viewer->renderer)) ||
        !KS_STEP(cmd, update_stats(viewer)) ||
        !KS_STEP(cmd, make_view(viewer, frame->target->extent, &view, &frustum)))
        return;
    app_feed(&viewer->feeder, &viewer->scene.generated, viewer->renderer, cmd);
    if (!KS_STEP(cmd, ks_renderer_prepare(viewer->renderer, cmd->handle, viewer->scene.scene, &view,
                                          NULL)))
        return;
    prepare_overlay(viewer, cmd, &view);
    annotator_prepare(&viewer->annotator, &viewer->env, cmd, &viewer->scene, &view, &viewer->pose,
                      viewer->time);

    ks_rendering pass = app_begin_composite(cmd, viewer->renderer, &view, frame->target);
    canvas_draw(&viewer->annotator.canvas, cmd);
    canvas_draw(&viewer->canvas, cmd);
    ks_cmd_end_pass(cmd, &pass);
    if (viewer->wants_screenshot)
        record_screenshot(viewer, cmd, &view, shot);
}

ks_result viewer_draw(app_viewer *viewer) {
    presenter_frame frame;
    KS_TRY(presenter_begin(&viewer->presenter, window_size(viewer->window), &frame));
    if (!frame.target)
        return KS_OK;
    screenshot shot = {0};
    record(viewer, &frame, &shot);
    ks_result result = presenter_end(&viewer->presenter, &frame);
    viewer->frames_owed--;
    if (result == KS_OK && viewer->wants_screenshot)
        result = save_screenshot(viewer, &shot);
    viewer->wants_screenshot = false;
    ks_image_destroy(frame.cmd.gpu, &shot.image);
    ks_buffer_destroy(frame.cmd.gpu, &shot.pixels);
    return result;
}

ks_result viewer_draw_waiting(app_viewer *viewer) {
    presenter_frame frame;
    KS_TRY(presenter_begin(&viewer->presenter, window_size(viewer->window), &frame));
    if (!frame.target)
        return KS_OK;
    const VkExtent2D size = frame.target->extent;
    viewer_notify(viewer, "compiling shaders");
    prepare_overlay(viewer, &frame.cmd, &(ks_view){.width = size.width, .height = size.height});
    viewer->notice[0] = 0;
    ks_rendering pass = {frame.target, .load = KS_LOAD_CLEAR};
    ks_cmd_begin_pass(&frame.cmd, &pass);
    canvas_draw(&viewer->canvas, &frame.cmd);
    ks_cmd_end_pass(&frame.cmd, &pass);
    return presenter_end(&viewer->presenter, &frame);
}
