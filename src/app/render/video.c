#include "app/render/video.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "app/interrupt.h"

enum {
    MAX_DENOMINATOR = 100000
};

/* y4m cannot say which matrix it uses, so it gets the one that players assume from its size. */
static app_yuv_matrix choose_matrix(const app_film *film) {
    const bool is_high_definition = film->first.size.width >= 1280 || film->first.size.height > 576;
    return film->format == APP_FILM_MP4 || is_high_definition ? APP_BT709 : APP_BT601;
}

static void write_header(const app_film *film, FILE *stream) {
    int denominator = 1;
    while (denominator < MAX_DENOMINATOR && fabs(remainder(film->fps * denominator, 1)) > 1e-7)
        denominator++;
    fprintf(stream, "YUV4MPEG2 W%u H%u F%.0f:%d Ip A1:1 C420mpeg2 XCOLORRANGE=LIMITED\n",
            film->first.size.width, film->first.size.height, film->fps * denominator, denominator);
}

static ks_result open_file(app_video *video) {
    ks_output *file = &video->file;
    KS_TRY(ks_output_open(video->env, video->film->path, file));
    video->stream = file->stream;
    if (video->film->format != APP_FILM_MP4)
        return KS_OK;
    KS_TRY(app_ffmpeg_start(video->env, *file->temporary ? file->temporary : file->path,
                            &video->ffmpeg));
    video->stream = video->ffmpeg.input;
    return KS_OK;
}

ks_result app_video_open(const ks_env *env, const app_film *film, app_video *video) {
    *video = (app_video){env, film, choose_matrix(film), .stream = stdout};
    if (strcmp(film->path, "-") != 0)
        KS_TRY(open_file(video));
    write_header(film, video->stream);
    return KS_OK;
}

ks_result app_video_write(app_video *video, const uint8_t *planes) {
    FILE *stream = video->stream;
    if (fputs("FRAME\n", stream) >= 0 &&
        fwrite(planes, app_yuv_bytes(video->film->first.size), 1, stream) == 1 &&
        fflush(stream) == 0)
        return KS_OK;
    KS_TRY(app_check_interrupt());
    return KS_FAIL(video->env, KS_ERROR_FILE, "cannot write %s: %s",
                   stream == stdout ? "to stdout" : video->film->path,
                   video->ffmpeg.process.id ? "ffmpeg failed" : strerror(errno));
}

ks_result app_video_close(app_video *video, ks_result result) {
    if (video->ffmpeg.input)
        result = app_ffmpeg_finish(video->env, &video->ffmpeg, video->film->path, result);
    return video->file.stream ? ks_output_close(&video->file, result) : result;
}
