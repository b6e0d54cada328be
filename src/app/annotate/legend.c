/* The column at the right: a colour bar or a list of names for each table. */
#include <string.h>

#include "app/annotate/sheet.h"
#include "app/annotate/wording.h"
#include "io/palettes.h"

#define ROW 36.0
#define SWATCH 26.0
#define BAR_HEIGHT 420.0
#define MARK_SPACING 70.0

typedef struct column {
    app_sheet *sheet;
    double left, right, y; /* in pixels; `y` is the top of the next row */
    double bottom;         /* of the room for the legend that is being added */
} column;

static bool has_room(const column *c, double rows) {
    return c->y + rows * ROW * c->sheet->point <= c->bottom;
}

static void add_text(const column *c, double indent, double y, uint32_t color, const char *text) {
    const double x = c->left + indent * c->sheet->point;
    canvas_pen pen = sheet_pen(c->sheet, SHEET_TEXT, color);
    pen.room = c->right - x;
    canvas_text(c->sheet->canvas, pen, x, y, text);
}

static void add_row(column *c, double indent, uint32_t color, const char *text) {
    const double row = ROW * c->sheet->point;
    add_text(c, indent, c->y + row / 2, color, text);
    c->y += row;
}

static void add_swatch(column *c, vec3 color, const char *text) {
    const double point = c->sheet->point, height = fmax(6 * point, 1);
    canvas_box(c->sheet->canvas, c->left, c->y + (ROW * point - height) / 2, SWATCH * point, height,
               height, sheet_color(color));
    add_row(c, SWATCH + 12, c->sheet->dim, text);
}

static void add_names(column *c, const ks_legend *legend) {
    if (legend->is_crowd) {
        add_row(c, 0, c->sheet->dim, ks_say("%s in all", word_count(legend->name_count).text).text);
        return;
    }
    const uint32_t count = legend->palette.count;
    for (uint32_t i = 0; i < count; i++) {
        if (i + 1 < count && !has_room(c, 2)) {
            add_row(c, 0, c->sheet->dim, "and more");
            return;
        }
        add_swatch(c, vec3_load_floats(legend->palette.colors[i]), legend->names[i]);
    }
}

static void add_bar(column *c, const ks_legend *legend) {
    const app_sheet *sheet = c->sheet;
    const double point = sheet->point, first = legend->range[0], spread = legend->range[1] - first;
    const bool is_time = legend->coloring == KS_COLORED_BY_TIME;
    if (!ks_range_varies(legend->range)) {
        add_swatch(c, ks_palette_along(&legend->palette, 0.5), ks_say("%.6g", first).text);
        return;
    }
    const double top = round(c->y + 18 * point), width = round(SWATCH * point);
    const double height = fmax(round(fmin(BAR_HEIGHT * point, c->bottom - top - 12 * point)), 1);
    for (uint32_t row = 0; row < height; row++)
        canvas_box(sheet->canvas, c->left, top + row, width, 1, 0,
                   sheet_color(ks_palette_along(&legend->palette, 1 - (row + 0.5) / height)));
    c->y = top + height;

    const double least = fabs(spread) * fmin(0.7 * MARK_SPACING * point / height, 0.4);
    const double step = is_time ? round_time_step(sheet->about, least) : round_step(least);
    const double lowest = ceil(fmin(first, legend->range[1]) / step - 1e-9);
    for (int i = 0; i < 32; i++) {
        const double value = (lowest + i) * step, along = (value - first) / spread;
        if (!(along > -1e-6 && along < 1 + 1e-6))
            break;
        const double y = top + (1 - along) * height;
        canvas_line(sheet->canvas, (double[]){c->left + width, y},
                    (double[]){c->left + width + 7 * point, y}, 1.5 * point, sheet->dim);
        add_text(c, SWATCH + 16, y, sheet->dim,
                 (is_time ? word_time(sheet->about, value, step) : word_number(value, step)).text);
    }
}

static ks_phrase heading_of(const ks_annotation *about, const ks_legend *legend) {
    const char *unit = about->unit && *about->unit ? about->unit : "units";
    switch (legend->coloring) {
    case KS_COLORED_BY_SPEED:
        return ks_say("speed (%s/%s)", unit, about->tick);
    case KS_COLORED_BY_HEIGHT:
        return word_quantity(about->geodetic ? "altitude" : "height", about->unit);
    case KS_COLORED_BY_TIME:
        return word_quantity("time", about->clock == KS_CLOCK_DATES          ? "UTC"
                                     : about->clock == KS_CLOCK_TIMES_OF_DAY ? NULL
                                                                             : about->tick);
    default:
        return ks_say("%s", legend->label);
    }
}

/* On a second line if it must. */
static void add_heading(column *c, const char *text) {
    char line[CANVAS_LINE_BYTES];
    const char *rest =
        canvas_wrap(c->sheet->canvas, SHEET_TEXT * c->sheet->point, c->right - c->left, text, line);
    add_row(c, 0, c->sheet->ink, line);
    if (*rest)
        add_row(c, 0, c->sheet->ink, rest);
}

static bool is_repeat(const ks_legend *legends, size_t index) {
    ks_legend own = legends[index];
    for (size_t i = 0; i < index; i++) {
        memcpy(own.table, legends[i].table, sizeof own.table);
        if (memcmp(&own, &legends[i], sizeof own) == 0)
            return true;
    }
    return false;
}

void sheet_add_legends(app_sheet *sheet) {
    const ks_annotation *about = sheet->about;
    const ks_legend *legends = about->legends.items;
    const VkExtent2D size = sheet->canvas->size;
    const double point = sheet->point, end = size.height - SHEET_MARGIN * point;
    const double top = (SHEET_HEADER + ROW) * point;
    column c = {sheet, round(size.width - (SHEET_MARGIN + SHEET_LEGEND) * point),
                size.width - SHEET_MARGIN / 3 * point, .y = top};
    size_t count = 0;
    for (size_t i = 0; i < about->legends.count; i++)
        count += !is_repeat(legends, i);

    for (size_t i = 0, left = count; i < about->legends.count; i++) {
        if (is_repeat(legends, i))
            continue;
        c.bottom = fmin(c.y + fmax((end - c.y) / (double)left--, 5 * ROW * point), end);
        if (!has_room(&c, 4)) {
            add_row(&c, 0, sheet->dim, ks_say("and %zu more", left + 1).text);
            break;
        }
        if (count > 1 && *legends[i].table)
            add_row(&c, 0, sheet->dim, legends[i].table);
        add_heading(&c, heading_of(about, &legends[i]).text);
        (legends[i].coloring <= KS_COLORED_BY_CATEGORY ? add_names : add_bar)(&c, &legends[i]);
        c.y += ROW / 2 * point;
    }
    if (count)
        sheet_take(sheet, (sheet_rect){c.left, top, c.right, fmin(c.y, size.height)});
}
