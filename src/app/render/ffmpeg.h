/* The user's ffmpeg, as a child process that turns BT.709 y4m into an .mp4. */
#ifndef APP_RENDER_FFMPEG_H
#define APP_RENDER_FFMPEG_H

#include "app/os/os.h"

typedef struct app_ffmpeg {
    os_process process;
    FILE *input; /* takes the y4m */
} app_ffmpeg;

/* It overwrites `path`. Finish it even after a failure. */
ks_result app_ffmpeg_start(const ks_env *env, const char *path, app_ffmpeg *ffmpeg);

/* Waits for the file if `result` is KS_OK, and else ends the process. Returns the first failure.
 * `name` is what messages call the file. */
ks_result app_ffmpeg_finish(const ks_env *env, app_ffmpeg *ffmpeg, const char *name,
                            ks_result result);

#endif
