/* Text, boxes and lines over a frame, all in one draw. Positions are in pixels from the top left,
 * and colours are 0xRRGGBBAA in sRGB. */
#ifndef APP_CANVAS_CANVAS_H
#define APP_CANVAS_CANVAS_H

#include "app/canvas/font.h"
#include "gpu/commands.h"

#define CANVAS_CAP_HEIGHT 0.72 /* of capitals and digits, in ems */

typedef struct app_canvas {
    app_font font;
    VkExtent2D size;
    KS_ARRAY(struct canvas_shape) shapes;
    ks_result result; /* the first failure since canvas_begin, which canvas_upload reports */
    ks_gpu_image atlas;
} app_canvas;

/* `font` is as font_open takes it. Closing is safe after a failure, or zeroed, and `gpu` is used
 * only if the canvas has been uploaded. */
ks_result canvas_open(app_canvas *canvas, ks_env *env, const char *font);
void canvas_close(app_canvas *canvas, ks_gpu *gpu);

/* Empties it. */
void canvas_begin(app_canvas *canvas, VkExtent2D size);

/* A box lands on whole pixels, and a line does not. */
void canvas_box(app_canvas *canvas, double x, double y, double width, double height, double radius,
                uint32_t color);
void canvas_line(app_canvas *canvas, const double from[2], const double to[2], double width,
                 uint32_t color);

typedef struct canvas_pen {
    double size; /* of the em */
    uint32_t color;
    double align;  /* how much of the text lies to the left of its place, from 0 to 1 */
    double room;   /* if not 0, text that is any wider is cut short, with an ellipsis */
    uint32_t halo; /* if not 0, the colour of an outline that sets it off from what is behind */
    bool glides;   /* it may lie between pixels: a little softer, but it moves smoothly */
} canvas_pen;

/* One line of text, with the middle of its capitals at `y`. */
void canvas_text(app_canvas *canvas, canvas_pen pen, double x, double y, const char *text);
double canvas_text_width(app_canvas *canvas, double size, const char *text);

enum {
    CANVAS_LINE_BYTES = 512
};

/* Copies as much of `text` as fits in `room` to `line`, up to a line break or else a space if it
 * can. Returns where the next line starts. */
const char *canvas_wrap(app_canvas *canvas, double size, double room, const char *text,
                        char line[CANVAS_LINE_BYTES]);

/* The first comes after the last shape and outside any pass, and the second inside one. */
void canvas_upload(app_canvas *canvas, ks_cmd *cmd);
void canvas_draw(const app_canvas *canvas, ks_cmd *cmd);

/* A colour with its alpha multiplied. */
static inline uint32_t canvas_fade(uint32_t color, double opacity) {
    return (color & ~0xffu) | (uint32_t)((color & 0xff) * opacity + 0.5);
}

#endif
