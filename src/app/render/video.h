/* A y4m stream: to a file, to stdout, or through ffmpeg to an .mp4. */
#ifndef APP_RENDER_VIDEO_H
#define APP_RENDER_VIDEO_H

#include "app/render/ffmpeg.h"
#include "app/render/film.h"
#include "app/render/yuv.h"

typedef struct app_video {
    const ks_env *env;
    const app_film *film;
    app_yuv_matrix matrix; /* that its frames must be converted with */
    ks_output file;
    app_ffmpeg ffmpeg;
    FILE *stream;
} app_video;

/* Close it even after a failure. */
ks_result app_video_open(const ks_env *env, const app_film *film, app_video *video);
ks_result app_video_write(app_video *video, const uint8_t *planes);

/* The file appears only if `result` is KS_OK. Returns the first failure. Safe if zeroed. */
ks_result app_video_close(app_video *video, ks_result result);

#endif
