#include "app/bench/picture.h"

#include "io/srgb.h"

/* Light in a tile's channel that rounding to bytes could account for. */
#define FAINT (PICTURE_TILE * PICTURE_TILE * 1e-4)

ks_result picture_digest(ks_env *env, const uint8_t *pixels, uint32_t width, uint32_t height,
                         const ks_look *look, picture *digest) {
    const size_t columns = KS_DIV_UP(width, PICTURE_TILE);
    picture_free(env, digest);
    digest->count = columns * KS_DIV_UP(height, PICTURE_TILE);
    digest->tiles = ks_alloc(env, digest->count, sizeof *digest->tiles);
    if (!digest->tiles)
        return KS_ERROR_OUT_OF_MEMORY;

    float light[3][256];
    for (int k = 0; k < 3; k++) {
        const double background = look->transparent ? 0 : look->background[k] * look->exposure;
        for (int byte = 0; byte < 256; byte++)
            light[k][byte] = (float)(ks_srgb_decode((uint8_t)byte) - fmin(background, 1));
    }
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++, pixels += 4)
            for (int k = 0; k < 3; k++)
                digest->tiles[y / PICTURE_TILE * columns + x / PICTURE_TILE][k] +=
                    light[k][pixels[k]];
    return KS_OK;
}

ks_result picture_read(app_offscreen *offscreen, const ks_look *look, picture *digest) {
    const app_size size = {offscreen->target.extent.width, offscreen->target.extent.height};
    const void *pixels;
    ks_cmd cmd;
    KS_TRY(app_offscreen_begin(offscreen, size, &cmd));
    offscreen->read_back = true;
    const ks_result result = app_offscreen_submit(offscreen, &cmd);
    offscreen->read_back = false;
    KS_TRY(result);
    KS_TRY(app_offscreen_read(offscreen, app_offscreen_slot(offscreen), &pixels));
    return picture_digest(offscreen->queue.device->env, pixels, size.width, size.height, look,
                          digest);
}

void picture_free(ks_env *env, picture *digest) {
    ks_free(env, digest->tiles);
    *digest = (picture){0};
}

likeness picture_compare(const picture *subject, const picture *reference) {
    const double faint = 3 * FAINT * (double)reference->count;
    double own = faint, theirs = faint, difference = 0;
    for (size_t i = 0; i < reference->count; i++)
        for (int k = 0; k < 3; k++) {
            own += fabsf(subject->tiles[i][k]);
            theirs += fabsf(reference->tiles[i][k]);
            difference += fabsf(subject->tiles[i][k] - reference->tiles[i][k]);
        }
    likeness found = {difference / fmax(own, theirs), own / theirs, .blank = theirs < 1.5 * faint};
    found.alike = found.difference <= PICTURE_MAX_DIFFERENCE &&
                  fabs(found.light - 1) <= PICTURE_MAX_LIGHT_ERROR;
    return found;
}
