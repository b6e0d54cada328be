#include "app/render/ffmpeg.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/interrupt.h"
#include "io/output.h"

extern char **environ;

/* Split at spaces, and followed by the file. ffmpeg picks its best codec, which takes one of the
 * two qualities. New versions read the colour space from the frames, and old ones from the options.
 */
#define COMMAND                                                                             \
    "ffmpeg -nostdin -loglevel error -xerror -f yuv4mpegpipe -i pipe:0 "                    \
    "-vf setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 " \
    "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 "     \
    "-pix_fmt yuv420p -crf 16 -q:v 2 -movflags +faststart -f mp4 -y"

/* Gives an errno. */
static int spawn(const char *path, int input, pid_t *id) {
    char words[] = COMMAND, *arguments[sizeof words / 2], *rest;
    size_t count = 0;
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        arguments[count++] = word;
    char url[KS_MAX_PATH + sizeof "file:"]; /* so that no name reads as an option or a protocol */
    snprintf(url, sizeof url, "file:%s", path);
    arguments[count] = url;
    arguments[count + 1] = NULL;

    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    error = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    if (!error)
        error = posix_spawnp(id, "ffmpeg", &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static ks_result cannot_start(const ks_env *env, int error) {
    if (error == ENOENT)
        return KS_FAIL(env, KS_ERROR_FILE,
                       "an .mp4 needs ffmpeg, which is not on the PATH; on Debian and Ubuntu, "
                       "\"apt install ffmpeg\". A .y4m or numbered PNGs need nothing");
    return KS_FAIL(env, KS_ERROR_FILE, "cannot start ffmpeg: %s", strerror(error));
}

ks_result app_ffmpeg_start(const ks_env *env, const char *path, app_ffmpeg *ffmpeg) {
    *ffmpeg = (app_ffmpeg){0};
    int ends[2];
    if (pipe(ends) != 0)
        return cannot_start(env, errno);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC); /* or it would hold its own input open */
    ffmpeg->input = fdopen(ends[1], "wb");
    pid_t id = 0;
    const int error = ffmpeg->input ? spawn(path, ends[0], &id) : errno;
    close(ends[0]);
    if (!ffmpeg->input)
        close(ends[1]);
    if (error)
        return cannot_start(env, error);
    ffmpeg->id = id;
    return KS_OK;
}

static bool ends_well(pid_t id) {
    int status;
    while (waitpid(id, &status, 0) < 0) {
        if (errno != EINTR)
            return false;
        if (app_is_interrupted())
            kill(id, SIGKILL);
    }
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

ks_result app_ffmpeg_finish(const ks_env *env, app_ffmpeg *ffmpeg, const char *name,
                            ks_result result) {
    if (ffmpeg->id && result != KS_OK)
        kill(ffmpeg->id, SIGKILL);
    const bool took_all = ffmpeg->input && fclose(ffmpeg->input) == 0;
    const bool succeeded = ffmpeg->id && ends_well(ffmpeg->id) && took_all;
    *ffmpeg = (app_ffmpeg){0};
    KS_TRY(result);
    KS_TRY(app_check_interrupt());
    return succeeded ? KS_OK : KS_FAIL(env, KS_ERROR_FILE, "cannot write %s: ffmpeg failed", name);
}
