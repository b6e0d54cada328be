/* One frame being encoded on a thread of its own: into its file, or into planes for a video. */
#ifndef APP_RENDER_ENCODER_H
#define APP_RENDER_ENCODER_H

#include "app/render/video.h"

typedef struct app_encoder {
    ks_env *env;
    const app_film *film;
    app_video *video; /* null if each frame is a file */
    uint8_t *planes;  /* from `env`, for the owner to free */

    bool is_busy;
    os_thread thread;
    uint32_t frame;
    ks_image image;
    ks_result result;
} app_encoder;

/* The image's pixels must last until the encoder is finished. */
ks_result app_encoder_start(app_encoder *encoder, uint32_t frame, const ks_image *image);

/* Waits for a busy encoder, and adds its frame to the video, if any, unless `abandon` is set. */
ks_result app_encoder_finish(app_encoder *encoder, bool abandon);

#endif
