/* From sRGB pixels to what video holds: 8-bit Y'CbCr 4:2:0 planes of limited range, with chroma
 * sited as in MPEG-2 and H.264. */
#ifndef APP_RENDER_YUV_H
#define APP_RENDER_YUV_H

#include "app/cli/options.h"

typedef enum app_yuv_matrix {
    APP_BT601,
    APP_BT709,
} app_yuv_matrix;

size_t app_yuv_bytes(app_size size);
void app_yuv_convert(app_yuv_matrix matrix, app_size size, const uint8_t *rgba, uint8_t *planes);

#endif
