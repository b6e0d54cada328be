#include "app/render/yuv.h"

#include <math.h>

enum {
    FRACTION_BITS = 16,
    BLACK = 16,     /* luma runs from here to 235 */
    NO_COLOR = 128, /* chroma runs 112 either side */
    TAP_BITS = 3,   /* the chroma filter's weights add up to 8 */
};

/* Fixed-point weights of red, green and blue. */
typedef struct weights {
    int32_t y[3], cb[3], cr[3];
} weights;

static weights weights_of(app_yuv_matrix matrix) {
    static const double lumas[][3] = {
        [APP_BT601] = {0.299, 0.587, 0.114}, [APP_BT709] = {0.2126, 0.7152, 0.0722}};
    const double *luma = lumas[matrix], unit = (1 << FRACTION_BITS) / 255.0;
    weights w;
    for (int k = 0; k < 3; k++) {
        w.y[k] = (int32_t)lround(219 * unit * luma[k]);
        w.cb[k] = (int32_t)lround(112 * unit * ((k == 2) - luma[k]) / (1 - luma[2]));
        w.cr[k] = (int32_t)lround(112 * unit * ((k == 0) - luma[k]) / (1 - luma[0]));
    }
    return w;
}

static uint8_t weigh(const int32_t weight[3], const int32_t rgb[3], int32_t offset, int bits) {
    const int32_t sum = weight[0] * rgb[0] + weight[1] * rgb[1] + weight[2] * rgb[2];
    return (uint8_t)((sum + (offset << bits) + (1 << (bits - 1))) >> bits);
}

static size_t chroma_count(app_size size) {
    return (size_t)KS_DIV_UP(size.width, 2) * KS_DIV_UP(size.height, 2);
}

size_t app_yuv_bytes(app_size size) {
    return (size_t)size.width * size.height + 2 * chroma_count(size);
}

/* Each sample lies between two rows and on an even column, whose neighbours count half. */
static void convert_chroma_row(const weights *w, size_t width, const uint8_t *upper,
                               const uint8_t *lower, uint8_t *restrict cb, uint8_t *restrict cr) {
    for (size_t x = 0; x < width; x += 2) {
        const size_t left = 4 * (x ? x - 1 : 0), middle = 4 * x,
                     right = 4 * KS_MIN(x + 1, width - 1);
        int32_t rgb[3];
        for (size_t k = 0; k < 3; k++)
            rgb[k] = upper[left + k] + 2 * upper[middle + k] + upper[right + k] + lower[left + k] +
                     2 * lower[middle + k] + lower[right + k];
        cb[x / 2] = weigh(w->cb, rgb, NO_COLOR, FRACTION_BITS + TAP_BITS);
        cr[x / 2] = weigh(w->cr, rgb, NO_COLOR, FRACTION_BITS + TAP_BITS);
    }
}

void app_yuv_convert(app_yuv_matrix matrix, app_size size, const uint8_t *rgba, uint8_t *planes) {
    const weights w = weights_of(matrix);
    const size_t width = size.width, height = size.height;
    for (size_t i = 0; i < width * height; i++) {
        const int32_t rgb[3] = {rgba[4 * i], rgba[4 * i + 1], rgba[4 * i + 2]};
        planes[i] = weigh(w.y, rgb, BLACK, FRACTION_BITS);
    }
    uint8_t *cb = planes + width * height;
    for (size_t y = 0; y < height; y += 2, cb += KS_DIV_UP(width, 2))
        convert_chroma_row(&w, width, rgba + 4 * width * y,
                           rgba + 4 * width * KS_MIN(y + 1, height - 1), cb,
                           cb + chroma_count(size));
}
