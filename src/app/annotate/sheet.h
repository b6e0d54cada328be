/* One annotated picture while it is laid out, and the parts that share it. Lengths are in points,
 * which are pixels in a picture of 1920 by 1080. */
#ifndef APP_ANNOTATE_SHEET_H
#define APP_ANNOTATE_SHEET_H

#include "app/canvas/project.h"
#include "app/scene.h"
#include "io/annotation.h"
#include "io/srgb.h"

#define SHEET_MARGIN 56.0
#define SHEET_HEADER 150.0 /* the height of the title and the caption, with the margin */
#define SHEET_LEGEND 190.0 /* the width of its column */
#define SHEET_TEXT 23.0

/* In pixels. */
typedef struct sheet_rect {
    double left, top, right, bottom;
} sheet_rect;

typedef struct app_sheet {
    app_canvas *canvas;
    const app_scene *scene;
    const ks_annotation *about;
    const ks_view *view;
    const ks_pose *pose;
    double point;            /* in pixels */
    uint32_t ink, dim, halo; /* to suit the background */
    sheet_rect taken[64];    /* by labels, which later ones must keep clear of */
    size_t taken_count;
} app_sheet;

static inline canvas_pen sheet_pen(const app_sheet *sheet, double size, uint32_t color) {
    return (canvas_pen){.size = size * sheet->point, .color = color, .halo = sheet->halo};
}

/* Of linear light, and opaque. */
static inline uint32_t sheet_color(vec3 light) {
    return (uint32_t)ks_srgb_encode(light.x) << 24 | (uint32_t)ks_srgb_encode(light.y) << 16 |
           (uint32_t)ks_srgb_encode(light.z) << 8 | 0xff;
}

/* Reserves a place. False if it is outside the picture, or not free. */
bool sheet_take(app_sheet *sheet, sheet_rect rect);

/* legend.c and scale.c */
void sheet_add_legends(app_sheet *sheet);
void sheet_add_grid(app_sheet *sheet);
void sheet_add_scale_bar(app_sheet *sheet);

#endif
