/* A typeface made of strokes, so that it is sharp at any scale. */
#ifndef APP_VIEW_FONT_H
#define APP_VIEW_FONT_H

#include <stdint.h>

/* Glyphs are numbered as in ASCII, with arrows in place of some control codes. */
enum {
    FONT_LEFT = 1,
    FONT_RIGHT,
    FONT_UP,
    FONT_DOWN,
    FONT_MISSING = 127,
    FONT_GLYPHS,
    FONT_COLUMNS = 16, /* of an atlas */
    FONT_ROWS = FONT_GLYPHS / FONT_COLUMNS,
};

/* In pixels. */
typedef struct font_metrics {
    double scale;
    uint32_t advance;
    uint32_t width, height; /* of a cell, which is one line tall and wider than the advance */
    uint32_t overhang;      /* of a cell, to the left of the pen */
} font_metrics;

/* `scale` is 1 for a display of about 96 pixels to the inch. */
font_metrics font_measure(double scale);

/* Draws every glyph into zeroed pixels, FONT_COLUMNS cells to a row. All four bytes of a pixel are
 * its coverage. */
void font_draw_atlas(const font_metrics *font, uint32_t *pixels);

const char *font_outline(unsigned glyph);

#endif
