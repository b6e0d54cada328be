/* A host with no window: frames in flight that draw into an image, and may copy it back. */
#ifndef APP_OFFSCREEN_H
#define APP_OFFSCREEN_H

#include <kiseki/context.h>

#include "app/feeder.h"
#include "app/scene.h"
#include "gpu/commands.h"
#include "gpu/queue.h"

typedef struct app_offscreen {
    ks_queue queue;
    ks_renderer *renderer;
    app_feeder feeder;
    ks_pixel_format format;
    bool read_back; /* may change between frames */
    ks_gpu_image target;
    ks_buffer pixels[KS_MAX_FRAMES];
} app_offscreen;

/* `device` is open, and must outlive it. Safe to destroy after a failure, or zeroed. */
ks_result app_offscreen_init(app_offscreen *offscreen, const app_state *app, ks_device *device,
                             uint32_t frames_in_flight, ks_pixel_format format, bool read_back);
void app_offscreen_destroy(app_offscreen *offscreen);

/* Submits a frame, first waiting for the oldest if all are in flight. */
ks_result app_offscreen_draw(app_offscreen *offscreen, const app_scene *scene, const ks_view *view);

/* The two ends of that, for a caller that draws into `target` by other means. */
ks_result app_offscreen_begin(app_offscreen *offscreen, app_size size, ks_cmd *cmd);
ks_result app_offscreen_submit(app_offscreen *offscreen, ks_cmd *cmd);

/* The middle of it: records a whole frame of the renderer's, into any target of the view's size. */
void app_record_frame(app_offscreen *offscreen, ks_cmd *cmd, const app_scene *scene,
                      const ks_view *view, const ks_gpu_image *target);

/* The same, but leaves the last pass open for the caller to draw more in, and to end. */
ks_rendering app_begin_frame(app_offscreen *offscreen, ks_cmd *cmd, const app_scene *scene,
                             const ks_view *view, const ks_gpu_image *target);

/* Names the frame submitted last. */
static inline size_t app_offscreen_slot(const app_offscreen *offscreen) {
    return ks_gpu_slot(&offscreen->queue.gpu);
}

/* Waits for a frame that was read back. Its pixels are as ks_context_render gives them, and last
 * until the slot is drawn in again. */
ks_result app_offscreen_read(app_offscreen *offscreen, size_t slot, const void **pixels);

#endif
