#include "app/annotate/annotate.h"

#include <string.h>

#include "app/annotate/sheet.h"
#include "app/annotate/wording.h"
#include "io/table/text.h"

#define TITLE_SIZE 42.0
#define TITLE_LINE 72.0 /* down to the middle of each of the header's lines */
#define CAPTION_LINE 118.0
#define AXIS_ROOM 100.0 /* beside a grid, for its labels */
#define AXIS_ROOM_BELOW 56.0

static const ks_annotation *about_of(const app_scene *scene) {
    return ks_document_annotation(scene->document);
}

bool annotate_is_on(const app_scene *scene) {
    return about_of(scene)->options.show;
}

/* A square or an upright picture keeps its text as large as a wide one of its area has it. */
static double point_of(app_size size) {
    const double width = size.width, height = size.height;
    return fmin(sqrt(width * height / (1920 * 1080)), fmin(width / 1100, height / 800));
}

/* The stage ----------------------------------------------------------------------------------- */

/* On whole pixels, and never empty. */
static sheet_rect stage_of(const app_scene *scene, app_size size) {
    const ks_annotation *about = about_of(scene);
    if (!about->options.show || !about->table_count)
        return (sheet_rect){0, 0, size.width, size.height};
    const bool has_grid = about->options.scale == KS_SCALE_GRID;
    const bool has_legend = about->options.legend && about->legends.count;
    const double point = point_of(size), side = SHEET_MARGIN + (has_grid ? AXIS_ROOM : 0);
    return (sheet_rect){
        floor(side * point),
        floor(SHEET_HEADER * point),
        size.width - floor((side + (has_legend ? SHEET_LEGEND : 0)) * point),
        size.height - floor((SHEET_MARGIN + (has_grid ? AXIS_ROOM_BELOW : 0)) * point),
    };
}

static app_size size_of(sheet_rect rect) {
    return (app_size){(uint32_t)(rect.right - rect.left), (uint32_t)(rect.bottom - rect.top)};
}

ks_result annotate_get_pose(const app_scene *scene, app_shot shot, ks_pose *pose) {
    shot.size = size_of(stage_of(scene, shot.size));
    return app_scene_pose(scene, shot, pose);
}

ks_result annotate_set_pose(const ks_host *host, const app_scene *scene, ks_view *view,
                            const ks_pose *pose) {
    const app_size whole = {view->width, view->height};
    const sheet_rect stage = stage_of(scene, whole);
    const app_size part = size_of(stage);
    view->width = part.width;
    view->height = part.height;
    const ks_result result = ks_view_set_pose(host, view, pose);
    view->width = whole.width;
    view->height = whole.height;

    /* Widens the projection from the stage to the whole view. */
    const double scales[] = {(double)part.width / whole.width, (double)part.height / whole.height};
    const double shifts[] = {(stage.left + stage.right) / whole.width - 1,
                             (stage.top + stage.bottom) / whole.height - 1};
    for (size_t column = 0; column < 4; column++) {
        double *m = &view->projection[4 * column];
        for (size_t row = 0; row < 2; row++)
            m[row] = m[row] * scales[row] + m[3] * shifts[row];
    }
    return result;
}

/* The header ---------------------------------------------------------------------------------- */

static ks_phrase title_of(const app_scene *scene) {
    const char *given = about_of(scene)->title, *name = ks_file_name(scene->name);
    if (given)
        return ks_say("%s", given);
    const char *dot = strrchr(name, '.');
    size_t stem = dot ? (size_t)(dot - name) : 0;
    if (app_has_ending(name, ".gz") && stem > 4 && name[stem - 4] == '.')
        stem -= 4;
    ks_phrase title = ks_say("%.*s", (int)(stem ? stem : strlen(name)), name);
    for (char *joint = title.text; (joint = strchr(joint, '_'));)
        *joint = ' ';
    return scene->more_table_count
               ? ks_say("%.200s and %zu more", title.text, scene->more_table_count)
               : title;
}

static double span_of(const app_scene *scene) {
    const double *range = scene->contents.time_range;
    return range[1] > range[0] ? range[1] - range[0] : 60;
}

static void add_remark(ks_phrase *caption, ks_phrase remark) {
    ks_text_append(caption->text, sizeof caption->text, "%s%s", *caption->text ? "  \u00b7  " : "",
                   remark.text);
}

/* Exaggeration is owned up to, whatever the caption. */
static ks_phrase caption_of(const app_scene *scene) {
    const ks_annotation *about = about_of(scene);
    ks_phrase caption =
        ks_say("%.200s", about->caption ? about->caption : scene->about.description);
    if (!about->caption && !*caption.text && about->table_count) {
        const uint64_t trails = scene->contents.trails;
        add_remark(&caption, ks_say("%s trail%s", word_count(trails).text, trails == 1 ? "" : "s"));
        add_remark(&caption, ks_say("%s samples", word_count(scene->contents.samples).text));
        if (about->lifetime < span_of(scene))
            add_remark(&caption, ks_say("the last %s", word_duration(about, about->lifetime).text));
    }
    if (about->exaggeration != 1)
        add_remark(&caption, ks_say("heights \u00d7%g", about->exaggeration));
    return caption;
}

/* A line with `left` at the left, cut short to leave room for `right` at the right. */
static void add_header_line(app_sheet *sheet, canvas_pen pen, double line, const char *left,
                            const char *right) {
    app_canvas *canvas = sheet->canvas;
    const double y = line * sheet->point, margin = SHEET_MARGIN * sheet->point;
    const double end = canvas->size.width - margin;
    const double start = end - canvas_text_width(canvas, pen.size, right);
    pen.align = 1;
    canvas_text(canvas, pen, end, y, right);
    pen.align = 0;
    pen.room = fmax(start - margin - (*right ? margin : 0), 1);
    canvas_text(canvas, pen, margin, y, left);
    const double used = fmin(canvas_text_width(canvas, pen.size, left), pen.room);
    sheet_take(sheet, (sheet_rect){margin, y - pen.size / 2, margin + used, y + pen.size / 2});
    sheet_take(sheet, (sheet_rect){start, y - pen.size / 2, end, y + pen.size / 2});
}

static void add_header(app_sheet *sheet, double time) {
    ks_phrase large = {""}, small = {""};
    if (sheet->about->options.clock)
        word_clock(sheet->about, time, span_of(sheet->scene), &large, &small);
    add_header_line(sheet, sheet_pen(sheet, TITLE_SIZE, sheet->ink), TITLE_LINE,
                    title_of(sheet->scene).text, large.text);
    add_header_line(sheet, sheet_pen(sheet, SHEET_TEXT, sheet->dim), CAPTION_LINE,
                    caption_of(sheet->scene).text, small.text);
}

/* The whole ----------------------------------------------------------------------------------- */

bool sheet_take(app_sheet *sheet, sheet_rect r) {
    const VkExtent2D size = sheet->canvas->size;
    const double edge = SHEET_MARGIN / 4 * sheet->point;
    if (!(r.left >= edge && r.top >= edge && r.right <= size.width - edge &&
          r.bottom <= size.height - edge) ||
        sheet->taken_count == KS_COUNT(sheet->taken))
        return false;
    for (const sheet_rect *t = sheet->taken; t < sheet->taken + sheet->taken_count; t++)
        if (r.left < t->right && t->left < r.right && r.top < t->bottom && t->top < r.bottom)
            return false;
    sheet->taken[sheet->taken_count++] = r;
    return true;
}

static void lay_out(app_sheet *sheet, double time) {
    const double *ground = sheet->scene->look.background;
    const bool is_light = 0.2126 * ground[0] + 0.7152 * ground[1] + 0.0722 * ground[2] > 0.18;
    sheet->ink = is_light ? 0x14181fffu : 0xf2f5faffu;
    sheet->dim = canvas_fade(sheet->ink, 0.72);
    sheet->halo =
        sheet->scene->look.transparent ? 0 : canvas_fade(sheet_color(vec3_load(ground)), 0.5);
    const ks_annotation_options *options = &sheet->about->options;
    add_header(sheet, time);
    if (options->legend)
        sheet_add_legends(sheet);
    if (options->scale == KS_SCALE_GRID)
        sheet_add_grid(sheet);
    if (options->scale == KS_SCALE_BAR)
        sheet_add_scale_bar(sheet);
}

static ks_result open_font(app_annotator *annotator, ks_env *env, ks_gpu *gpu, const char *font) {
    if (annotator->canvas.font.env && strcmp(annotator->font, font ? font : "") == 0)
        return KS_OK;
    canvas_close(&annotator->canvas, gpu);
    snprintf(annotator->font, sizeof annotator->font, "%s", font ? font : "");
    return canvas_open(&annotator->canvas, env, font);
}

void annotator_prepare(app_annotator *annotator, ks_env *env, ks_cmd *cmd, const app_scene *scene,
                       const ks_view *view, const ks_pose *pose, double time) {
    app_sheet sheet = {&annotator->canvas,
                       scene,
                       about_of(scene),
                       view,
                       pose,
                       .point = point_of((app_size){view->width, view->height})};
    annotator->canvas.shapes.count = 0;
    if (!annotate_is_on(scene) ||
        !KS_STEP(cmd, open_font(annotator, env, cmd->gpu, sheet.about->font)))
        return;
    canvas_begin(sheet.canvas, (VkExtent2D){view->width, view->height});
    lay_out(&sheet, time);
    canvas_upload(sheet.canvas, cmd);
}

ks_result annotator_draw(app_annotator *annotator, app_offscreen *offscreen, const app_scene *scene,
                         app_shot shot, ks_view *view) {
    ks_env *env = offscreen->queue.gpu.env;
    ks_pose pose;
    ks_cmd cmd;
    KS_TRY(annotate_get_pose(scene, shot, &pose));
    KS_TRY(annotate_set_pose(&env->host, scene, view, &pose));
    KS_TRY(app_offscreen_begin(offscreen, shot.size, &cmd));
    annotator_prepare(annotator, env, &cmd, scene, view, &pose, shot.time);
    const ks_rendering pass = app_begin_frame(offscreen, &cmd, scene, view, &offscreen->target);
    canvas_draw(&annotator->canvas, &cmd);
    ks_cmd_end_pass(&cmd, &pass);
    return app_offscreen_submit(offscreen, &cmd);
}

void annotator_close(app_annotator *annotator, ks_gpu *gpu) {
    canvas_close(&annotator->canvas, gpu);
}

static uint32_t first_missing(const app_font *font, const app_scene *scene) {
    const ks_annotation *about = about_of(scene);
    const ks_phrase header = ks_say("%s%s", about->unit ? about->unit : "", title_of(scene).text);
    uint32_t missing = font_first_missing(font, header.text);
    missing = missing ? missing : font_first_missing(font, caption_of(scene).text);
    for (size_t i = 0; about->options.legend && i < about->legends.count; i++) {
        const ks_legend *legend = &about->legends.items[i];
        missing = missing ? missing : font_first_missing(font, legend->label);
        for (size_t k = 0; k < KS_COUNT(legend->names); k++)
            missing = missing ? missing : font_first_missing(font, legend->names[k]);
    }
    return missing;
}

ks_result annotate_check(ks_env *env, const app_scene *scene) {
    if (!annotate_is_on(scene))
        return KS_OK;
    app_font font;
    const ks_result result = font_open(&font, env, about_of(scene)->font);
    const uint32_t missing = result == KS_OK ? first_missing(&font, scene) : 0;
    if (missing)
        ks_log(env, KS_LOG_WARNING,
               "the font has no U+%04X, which is drawn as a box; name one that has with --set "
               "annotate.font=FILE",
               missing);
    font_close(&font);
    return result;
}
