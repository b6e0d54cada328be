/* The panels over the picture. They are measured in characters and lines, so they scale as the
 * font does. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "app/view/viewer.h"

#define NOTICE_SECONDS 2.5

#define INK 0xe8ecf4ffu
#define DIM_INK 0x8d97adffu
#define ACCENT 0x6cc4ffffu
#define AMBER 0xffc15cffu
#define RULE 0xffffff1cu
#define GLASS 0x0d1119d8u
#define ALARM 0x8c1a28f0u

enum {
    STATUS_COLUMNS = 28,
    KEY_COLUMNS = 26,
    MOST_MESSAGE_LINES = 12,
};

typedef struct panel {
    app_canvas *canvas;
    double x, y; /* of the next line of text */
    size_t columns;
} panel;

static double gap(const app_canvas *canvas) {
    return round(10 * canvas->font.scale);
}

static double panel_width(const app_canvas *canvas, size_t columns) {
    return (double)columns * canvas->font.advance + 2 * gap(canvas);
}

static double panel_height(const app_canvas *canvas, double lines) {
    return lines * canvas->font.height + 1.4 * gap(canvas);
}

static panel open_panel(app_canvas *canvas, double x, double y, size_t columns, double lines,
                        uint32_t color) {
    canvas_box(canvas, x, y, panel_width(canvas, columns), panel_height(canvas, lines),
               0.7 * gap(canvas), color);
    return (panel){canvas, x + gap(canvas), y + 0.7 * gap(canvas), columns};
}

/* A line with a label at the left and a value at the right. A long label loses its start. */
static KS_PRINTF(5, 6) void row(panel *p, uint32_t label_color, const char *label, uint32_t color,
                                const char *format, ...) {
    char value[STATUS_COLUMNS];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    const size_t length = strlen(value), room = p->columns - KS_MIN(length + 1, p->columns);
    const size_t shown = KS_MIN(strlen(label), room);
    canvas_text(p->canvas, p->x, p->y, label_color, label + strlen(label) - shown, shown);
    canvas_text(p->canvas, p->x + (double)(room + 1) * p->canvas->font.advance, p->y, color, value,
                length);
    p->y += p->canvas->font.height;
}

/* A thin track across some columns of the next line, filled from the left. */
static void meter(const panel *p, double first, double columns, double middle, double filled) {
    const font_metrics *font = &p->canvas->font;
    const double x = p->x + first * font->advance, width = columns * font->advance;
    const double height = round(3 * font->scale), y = p->y + middle * font->height - height / 2;
    canvas_box(p->canvas, x, y, width, height, height, RULE);
    if (filled * width >= 1)
        canvas_box(p->canvas, x, y, fmin(filled, 1) * width, height, height, ACCENT);
}

static void rule(panel *p) {
    const font_metrics *font = &p->canvas->font;
    canvas_box(p->canvas, p->x, p->y + font->height / 4.0, (double)p->columns * font->advance,
               font->scale, 0, RULE);
    p->y += font->height / 2.0;
}

static void count_row(panel *p, const char *label, uint64_t count) {
    char digits[24], grouped[32], *out = grouped;
    const int length = snprintf(digits, sizeof digits, "%llu", (unsigned long long)count);
    for (int i = 0; i <= length; i++) {
        if (i > 0 && i < length && (length - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits[i];
    }
    row(p, DIM_INK, label, INK, "%s", grouped);
}

static void playing_rows(panel *p, const app_viewer *viewer) {
    const app_scene *scene = &viewer->scene;
    if (viewer->paused)
        row(p, ACCENT, scene->name, AMBER, "paused");
    else
        row(p, ACCENT, scene->name, INK, "%.0f fps", 1 / fmax(viewer->frame_seconds, 1e-4));
    row(p, DIM_INK, "time", INK, "%.2f s", viewer->time);
    row(p, DIM_INK, "speed", INK, "%.4gx", viewer->speed);
    row(p, DIM_INK, "camera", viewer->frozen ? AMBER : INK, "%u%s", viewer->camera,
        viewer->frozen ? ", culling frozen" : "");
    if (scene->is_recording) {
        const double *range = scene->contents.time_range;
        meter(p, 0, STATUS_COLUMNS, 0.25, (viewer->time - range[0]) / (range[1] - range[0]));
    }
    rule(p);
}

static void lay_out_status(app_viewer *viewer) {
    app_canvas *canvas = &viewer->canvas;
    const ks_stats *stats = &viewer->stats;
    size_t passes = 0;
    double total = 0;
    while (ks_pass_name((ks_pass)passes))
        total += stats->pass_ms[passes++];

    panel p =
        open_panel(canvas, gap(canvas), gap(canvas), STATUS_COLUMNS, 12 + (double)passes, GLASS);
    playing_rows(&p, viewer);
    for (size_t i = 0; i < passes; i++) {
        meter(&p, 10, 8, 0.53, stats->pass_ms[i] / fmax(total, 1e-9));
        row(&p, DIM_INK, ks_pass_name((ks_pass)i), INK, "%.2f ms", stats->pass_ms[i]);
    }
    row(&p, INK, "all passes", INK, "%.2f ms", total);
    rule(&p);
    count_row(&p, "trails", viewer->scene.contents.trails);
    count_row(&p, "spans in view", stats->spans);
    count_row(&p, "segments", stats->segments);
    count_row(&p, "gears in view", stats->gears);
    count_row(&p, "points drawn", stats->points);
    row(&p, DIM_INK, "device memory", INK, "%.1f MiB", (double)stats->device_bytes / (1 << 20));
}

static void lay_out_keys(app_canvas *canvas) {
    const double x = canvas->size.width - gap(canvas) - panel_width(canvas, KEY_COLUMNS);
    if (x < 2 * gap(canvas) + panel_width(canvas, STATUS_COLUMNS))
        return;
    double lines = 0;
    for (const viewer_key *key = viewer_keys; key->keys; key++)
        lines++;
    panel p = open_panel(canvas, x, gap(canvas), KEY_COLUMNS, lines, GLASS);
    for (const viewer_key *key = viewer_keys; key->keys; key++)
        row(&p, DIM_INK, key->meaning, INK, "%s", key->keys);
}

/* The length of the first line of `text`, broken at a space if it can be. */
static size_t wrap(const char *text, size_t columns) {
    const size_t length = strcspn(text, "\n");
    if (length <= columns)
        return length;
    for (size_t end = columns; end > columns / 2; end--)
        if (text[end] == ' ')
            return end;
    return columns;
}

/* Centres a message above `bottom`, and returns the bottom of the next. */
static double lay_out_message(app_canvas *canvas, double bottom, const char *text, uint32_t color) {
    const double room = (canvas->size.width - 4 * gap(canvas)) / canvas->font.advance;
    const char *lines[MOST_MESSAGE_LINES];
    size_t lengths[MOST_MESSAGE_LINES], count = 0, columns = 0;
    for (; *text && count < MOST_MESSAGE_LINES; count++) {
        lines[count] = text;
        lengths[count] = wrap(text, (size_t)ks_clamp(room, 8, 140));
        columns = KS_MAX(columns, lengths[count]);
        text += lengths[count];
        text += *text == ' ' || *text == '\n';
    }
    if (count == 0)
        return bottom;
    const double top = bottom - gap(canvas) - panel_height(canvas, (double)count);
    const panel p = open_panel(canvas, (canvas->size.width - panel_width(canvas, columns)) / 2, top,
                               columns, (double)count, color);
    for (size_t i = 0; i < count; i++)
        canvas_text(canvas, p.x, p.y + (double)i * canvas->font.height, INK, lines[i], lengths[i]);
    return top;
}

void viewer_lay_out(app_viewer *viewer, const ks_view *view) {
    app_canvas *canvas = &viewer->canvas;
    if (viewer->frozen)
        outline_frustum(canvas, view, &viewer->frozen_pose, viewer->frozen_aspect, AMBER);
    if (!viewer->hide_overlay) {
        lay_out_status(viewer);
        lay_out_keys(canvas);
    }
    double bottom = lay_out_message(canvas, canvas->size.height, viewer->scene_problem, ALARM);
    bottom = lay_out_message(canvas, bottom, viewer->shader_problem, ALARM);
    if (!viewer->hide_overlay)
        lay_out_message(canvas, bottom, viewer->notice, GLASS);
}

void viewer_notify(app_viewer *viewer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(viewer->notice, sizeof viewer->notice, format, arguments);
    va_end(arguments);
    viewer->notice_end = app_now() + NOTICE_SECONDS;
    viewer_touch(viewer);
}
