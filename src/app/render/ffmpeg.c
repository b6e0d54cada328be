#include "app/render/ffmpeg.h"

#include <errno.h>
#include <string.h>

#include "app/interrupt.h"
#include "io/output.h"

/* Split at spaces, and followed by the file. ffmpeg picks its best codec, which takes one of the
 * two qualities. New versions read the colour space from the frames, and old ones from the options.
 */
#define COMMAND                                                                             \
    "ffmpeg -nostdin -loglevel error -xerror -f yuv4mpegpipe -i pipe:0 "                    \
    "-vf setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 " \
    "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 "     \
    "-pix_fmt yuv420p -crf 16 -q:v 2 -movflags +faststart -f mp4 -y"

static ks_result cannot_start(const ks_env *env, int error) {
    if (error == ENOENT)
        return KS_FAIL(env, KS_ERROR_FILE,
                       "an .mp4 needs ffmpeg, which is not on the PATH; on Debian and Ubuntu, "
                       "\"apt install ffmpeg\". A .y4m or numbered PNGs need nothing");
    return KS_FAIL(env, KS_ERROR_FILE, "cannot start ffmpeg: %s", strerror(error));
}

ks_result app_ffmpeg_start(const ks_env *env, const char *path, app_ffmpeg *ffmpeg) {
    char words[] = COMMAND, *arguments[sizeof words / 2] = {words};
    size_t count = 1;
    for (char *space = words; (space = strchr(space, ' '));) {
        *space++ = 0;
        arguments[count++] = space;
    }
    char url[KS_MAX_PATH + sizeof "file:"]; /* so that no name reads as an option or a protocol */
    snprintf(url, sizeof url, "file:%s", path);
    arguments[count] = url;
    const int error =
        os_process_start(&ffmpeg->process, arguments, (os_streams){.input = &ffmpeg->input});
    return error ? cannot_start(env, error) : KS_OK;
}

ks_result app_ffmpeg_finish(const ks_env *env, app_ffmpeg *ffmpeg, const char *name,
                            ks_result result) {
    if (result != KS_OK)
        os_process_kill(ffmpeg->process);
    const bool took_all = ffmpeg->input && fclose(ffmpeg->input) == 0;
    const bool succeeded = os_process_wait(ffmpeg->process, app_is_interrupted) && took_all;
    *ffmpeg = (app_ffmpeg){0};
    KS_TRY(result);
    KS_TRY(app_check_interrupt());
    return succeeded ? KS_OK : KS_FAIL(env, KS_ERROR_FILE, "cannot write %s: ffmpeg failed", name);
}
