/* Text, boxes and lines over a frame, all in one draw. Positions are in pixels from the top left,
 * and colours are 0xRRGGBBAA in sRGB. */
#ifndef APP_VIEW_CANVAS_H
#define APP_VIEW_CANVAS_H

#include "app/view/font.h"
#include "gpu/commands.h"

typedef struct app_canvas {
    ks_cmd *cmd; /* of this frame; it keeps the first failure */
    VkExtent2D size;
    font_metrics font;
    ks_gpu_image atlas;
    KS_ARRAY(struct canvas_shape) shapes;
} app_canvas;

/* Empties it, outside any pass. A canvas starts zeroed. */
void canvas_begin(app_canvas *canvas, ks_cmd *cmd, VkExtent2D size, double scale);

void canvas_box(app_canvas *canvas, double x, double y, double width, double height, double radius,
                uint32_t color);
void canvas_line(app_canvas *canvas, const double from[2], const double to[2], double width,
                 uint32_t color);

/* One line of text, whose top left corner is given. */
void canvas_text(app_canvas *canvas, double x, double y, uint32_t color, const char *text,
                 size_t length);

/* Draws it, inside the pass over the target. */
void canvas_draw(app_canvas *canvas);
void canvas_destroy(app_canvas *canvas, ks_gpu *gpu);

#endif
