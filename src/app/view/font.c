#include "app/view/font.h"

#include <stdlib.h>

#include "base/env.h"
#include "base/vec.h"

enum {
    TURN_STEPS = 8
};

typedef struct glyph_cell {
    const font_metrics *font;
    uint32_t *pixels;
    double pen; /* radius */
} glyph_cell;

/* Pixels to a unit of the outlines. Across, it puts the middle of a glyph on a pixel too. */
static double unit_across(double scale) {
    return round(2 * scale) / 4;
}

font_metrics font_measure(double scale) {
    const uint32_t advance = (uint32_t)lround(8 * unit_across(scale) + 3 * scale);
    const uint32_t overhang = (uint32_t)ceil(scale);
    return (font_metrics){scale, advance, advance + 2 * overhang, (uint32_t)lround(18 * scale),
                          overhang};
}

/* Level and upright strokes land on whole pixels, which is all the hinting that there is. */
static vec3 place(const font_metrics *font, long x, long y) {
    const double middle = fmod(round(font->scale), 2) / 2;
    return (vec3){font->overhang + round(font->scale) + (double)x * unit_across(font->scale) +
                      middle,
                  round(12.4 * font->scale) - round((double)y * font->scale / 2) + middle, 0};
}

static void stroke(const glyph_cell *cell, vec3 from, vec3 to, double radius) {
    const font_metrics *font = cell->font;
    const vec3 along = vec3_sub(to, from);
    const double length_squared = KS_MAX(vec3_dot(along, along), 1e-9);
    for (size_t y = 0; y < font->height; y++)
        for (size_t x = 0; x < font->width; x++) {
            const vec3 offset = vec3_sub((vec3){(double)x + 0.5, (double)y + 0.5, 0}, from);
            const double t = ks_clamp(vec3_dot(offset, along) / length_squared, 0, 1);
            const double outside = vec3_distance(offset, vec3_scale(along, t)) - radius;
            const uint32_t coverage = (uint32_t)(255 * ks_clamp(0.5 - outside, 0, 1)) * 0x01010101u;
            uint32_t *pixel = &cell->pixels[y * font->width * FONT_COLUMNS + x];
            *pixel = KS_MAX(*pixel, coverage);
        }
}

/* A quarter of an ellipse, tangent to the two lines that meet at `corner`. */
static void turn(const glyph_cell *cell, vec3 from, vec3 corner, vec3 to) {
    const vec3 center = vec3_add(from, vec3_sub(to, corner));
    vec3 last = from;
    for (int i = 1; i <= TURN_STEPS; i++) {
        const double angle = KS_PI / 2 * i / TURN_STEPS;
        const vec3 next =
            vec3_add_scaled(vec3_mix(center, from, cos(angle)), vec3_sub(to, center), sin(angle));
        stroke(cell, last, next, cell->pen);
        last = next;
    }
}

static void draw_glyph(const glyph_cell *cell, const char *outline) {
    vec3 at = {0};
    while (*outline) {
        const char step = *outline;
        char *end;
        const long x = strtol(outline + 1, &end, 10), y = strtol(end, &end, 10);
        const vec3 to = place(cell->font, x, y);
        if (step == 'L')
            stroke(cell, at, to, cell->pen);
        else if (step == 'D')
            stroke(cell, to, to, 1.5 * cell->pen);
        else if (step == 'H')
            turn(cell, at, (vec3){to.x, at.y, 0}, to);
        else if (step == 'V')
            turn(cell, at, (vec3){at.x, to.y, 0}, to);
        at = to;
        outline = end;
    }
}

void font_draw_atlas(const font_metrics *font, uint32_t *pixels) {
    glyph_cell cell = {.font = font, .pen = 0.54 * font->scale};
    for (size_t glyph = 0; glyph < FONT_GLYPHS; glyph++) {
        const size_t row = glyph / FONT_COLUMNS, column = glyph % FONT_COLUMNS;
        cell.pixels = pixels + (row * font->height * FONT_COLUMNS + column) * font->width;
        draw_glyph(&cell, font_outline((unsigned)glyph));
    }
}
