#include "app/offscreen.h"

#include "app/composite.h"
#include "app/tuning.h"

ks_result app_offscreen_init(app_offscreen *offscreen, const app_state *app, ks_device *device,
                             uint32_t frames_in_flight, ks_pixel_format format, bool read_back) {
    *offscreen = (app_offscreen){.format = format, .read_back = read_back};
    KS_TRY(ks_queue_init(&offscreen->queue, device, frames_in_flight, app_shaders));
    KS_TRY(ks_renderer_create(&device->env->host, &device->desc, &offscreen->renderer));
    return app_tuning_load(app, device, offscreen->renderer);
}

void app_offscreen_destroy(app_offscreen *offscreen) {
    ks_gpu *gpu = &offscreen->queue.gpu;
    app_feeder_destroy(&offscreen->feeder);
    ks_image_destroy(gpu, &offscreen->target);
    for (size_t i = 0; i < KS_COUNT(offscreen->pixels); i++)
        ks_buffer_destroy(gpu, &offscreen->pixels[i]);
    ks_queue_destroy(&offscreen->queue); /* waits for the renderer's frames too */
    ks_renderer_destroy(offscreen->renderer);
    *offscreen = (app_offscreen){0};
}

ks_result app_offscreen_begin(app_offscreen *offscreen, app_size size, ks_cmd *cmd) {
    const ks_image_desc desc = {
        .name = "offscreen target",
        .format = offscreen->format == KS_PIXELS_FLOAT ? VK_FORMAT_R32G32B32A32_SFLOAT
                                                       : VK_FORMAT_R8G8B8A8_UNORM,
        .extent = {size.width, size.height},
        .role = KS_IMAGE_OUTPUT,
    };
    KS_TRY(ks_image_reserve(&offscreen->queue.gpu, &desc, &offscreen->target));
    return ks_queue_begin(&offscreen->queue, cmd);
}

static void copy_back(app_offscreen *offscreen, ks_cmd *cmd) {
    const VkExtent2D extent = offscreen->target.extent;
    const VkDeviceSize pixel_size = offscreen->format == KS_PIXELS_FLOAT ? 4 * sizeof(float) : 4;
    const ks_buffer_desc desc = {
        .name = "offscreen pixels",
        .size = pixel_size * extent.width * extent.height,
        .place = KS_PLACE_DOWNLOAD,
    };
    ks_buffer *pixels = &offscreen->pixels[app_offscreen_slot(offscreen)];
    if (KS_STEP(cmd, ks_buffer_reserve(cmd->gpu, &desc, pixels)))
        ks_cmd_read_image(cmd, &offscreen->target, pixels);
}

ks_result app_offscreen_submit(app_offscreen *offscreen, ks_cmd *cmd) {
    if (offscreen->read_back)
        copy_back(offscreen, cmd);
    return ks_queue_submit(&offscreen->queue, cmd, VK_NULL_HANDLE, VK_NULL_HANDLE);
}

ks_rendering app_begin_frame(app_offscreen *offscreen, ks_cmd *cmd, const app_scene *scene,
                             const ks_view *view, const ks_gpu_image *target) {
    ks_renderer *renderer = offscreen->renderer;
    (void)KS_STEP(cmd, ks_renderer_begin_frame(renderer));
    app_feed(&offscreen->feeder, &scene->generated, renderer, cmd);
    (void)KS_STEP(cmd, ks_renderer_prepare(renderer, cmd->handle, scene->scene, view, NULL));
    return app_begin_composite(cmd, renderer, view, target);
}

void app_record_frame(app_offscreen *offscreen, ks_cmd *cmd, const app_scene *scene,
                      const ks_view *view, const ks_gpu_image *target) {
    const ks_rendering pass = app_begin_frame(offscreen, cmd, scene, view, target);
    ks_cmd_end_pass(cmd, &pass);
}

ks_result app_offscreen_draw(app_offscreen *offscreen, const app_scene *scene,
                             const ks_view *view) {
    ks_cmd cmd;
    KS_TRY(app_offscreen_begin(offscreen, (app_size){view->width, view->height}, &cmd));
    app_record_frame(offscreen, &cmd, scene, view, &offscreen->target);
    return app_offscreen_submit(offscreen, &cmd);
}

ks_result app_offscreen_read(app_offscreen *offscreen, size_t slot, const void **pixels) {
    KS_TRY(ks_queue_wait(&offscreen->queue, slot));
    return ks_buffer_download(&offscreen->queue.gpu, &offscreen->pixels[slot], pixels);
}
