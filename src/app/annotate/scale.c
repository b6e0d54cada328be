/* How large things are: a grid on the ground with its axes, or a bar. */
#include <string.h>

#include "app/annotate/sheet.h"
#include "app/annotate/wording.h"

#define CELLS 11.0     /* at most, along the longest side */
#define PADDING 0.02   /* around the scene, as a fraction of that side */
#define LOW 0.05       /* a scene that is any lower than this fraction has no vertical axis */
#define THINNEST 0.005 /* of a side, when its marks are chosen */
#define LABEL_GAP 12.0
#define LONGEST_BAR 320.0

typedef struct axis {
    vec3 direction; /* of rising values, and as long in the world as one of their units */
    double low, high, step;
    ks_phrase name;
    double divisor; /* of its labels, to give the unit in the name */
} axis;

typedef struct grid {
    app_sheet *sheet;
    axis axes[3];   /* the last is the vertical */
    double floor;   /* the vertical value of the ground */
    double ceiling; /* and that of the top of the walls */
} grid;

static vec3 place(const grid *g, double first, double second, double vertical) {
    const vec3 level =
        vec3_add_scaled(vec3_scale(g->axes[0].direction, first), g->axes[1].direction, second);
    return vec3_add_scaled(level, g->axes[2].direction, vertical);
}

/* The same, with `along` on the level axis `k`. */
static vec3 place_on(const grid *g, size_t k, double along, double across, double vertical) {
    return k == 0 ? place(g, along, across, vertical) : place(g, across, along, vertical);
}

/* The mark of that number, counted from the low end. False past the last. */
static bool find_mark(const axis *a, int number, double *value) {
    *value = (ceil(a->low / a->step - 1e-9) + number) * a->step;
    return *value <= a->high + 1e-9 * a->step && number <= 2 * CELLS;
}

static void draw_line(const grid *g, vec3 from, vec3 to, double opacity) {
    const app_sheet *sheet = g->sheet;
    const double width = 1.3 * sheet->point;
    project_line(sheet->canvas, sheet->view, from, to, fmax(width, 1),
                 canvas_fade(sheet->ink, opacity * fmin(sqrt(width), 1)));
}

static bool is_from_above(const app_sheet *sheet) {
    return fabs(vec3_dot(vec3_load(sheet->pose->forward), sheet->about->up)) > 0.97;
}

/* Measuring ----------------------------------------------------------------------------------- */

/* Metres become kilometres where that is shorter. Returns what to divide lengths by. */
static double choose_unit(const ks_annotation *about, double step, const char **unit) {
    const bool is_long = about->unit && strcmp(about->unit, "m") == 0 && step >= 1000;
    *unit = is_long ? "km" : about->unit;
    return is_long ? 1000 : 1;
}

static void name_axis(const ks_annotation *about, size_t index, axis *a) {
    static const char *const plain[] = {"x", "y", "z"};
    static const char *const geodetic[] = {"east", "north", "altitude"};
    const char *unit;
    a->divisor = choose_unit(about, a->step, &unit);
    a->name = word_quantity((about->geodetic ? geodetic : plain)[index], unit);
}

static grid measure(app_sheet *sheet) {
    const ks_annotation *about = sheet->about;
    const double(*bounds)[3] = sheet->scene->contents.bounds;
    const size_t vertical = about->up.x != 0 ? 0 : about->up.y != 0 ? 1 : 2;
    double longest = 0;
    for (size_t i = 0; i < 3; i++)
        longest = fmax(longest, bounds[1][i] - bounds[0][i]);
    longest = longest > 1e-9 ? longest : 1;

    grid g = {.sheet = sheet};
    for (size_t k = 0; k < 3; k++) {
        const size_t i = (vertical + 1 + k) % 3;
        const double stretch = about->magnification * (k == 2 ? about->exaggeration : 1);
        const double padding = k == 2 ? 0 : PADDING * longest;
        axis *a = &g.axes[k];
        a->direction = (vec3){i == 0 ? stretch : 0, i == 1 ? stretch : 0, i == 2 ? stretch : 0};
        a->low = (bounds[0][i] - padding) / stretch;
        a->high = (bounds[1][i] + padding) / stretch;
        const double extent = fmax(a->high - a->low, THINNEST * longest / stretch);
        a->step = round_step(longest / CELLS / stretch);
        while (a->step > extent / 2) /* every axis has two marks */
            a->step = round_step(a->step / 2.6);
    }
    const double finest = fmin(g.axes[0].step, g.axes[1].step);
    if (longest / about->magnification / finest <
        1.5 * CELLS) /* the cells are square if they can be */
        g.axes[0].step = g.axes[1].step = finest;
    for (size_t k = 0; k < 3; k++)
        name_axis(about, (vertical + 1 + k) % 3, &g.axes[k]);
    const bool rises = vec3_dot(about->up, g.axes[2].direction) > 0;
    const bool is_low = bounds[1][vertical] - bounds[0][vertical] < LOW * longest;
    g.floor = rises ? g.axes[2].low : g.axes[2].high;
    g.ceiling = is_low ? g.floor : rises ? g.axes[2].high : g.axes[2].low;
    return g;
}

/* Labels -------------------------------------------------------------------------------------- */

/* How far a label reaches from its middle, along the unit vector `away`. */
static double reach_of(const app_sheet *sheet, const char *text, vec3 away) {
    const double size = SHEET_TEXT * sheet->point;
    return (fabs(away.x) * canvas_text_width(sheet->canvas, size, text) + fabs(away.y) * size) / 2;
}

/* Puts a label `gap` pixels clear of `pixel`, if that place is free. */
static bool add_label(app_sheet *sheet, vec3 pixel, vec3 away, double gap, uint32_t color,
                      const char *text) {
    const vec3 at = vec3_add_scaled(pixel, away, gap + reach_of(sheet, text, away));
    canvas_pen pen = sheet_pen(sheet, SHEET_TEXT, color);
    pen.align = 0.5;
    pen.glides = true;
    const double x = canvas_text_width(sheet->canvas, pen.size, text) / 2 + pen.size / 6;
    const sheet_rect rect = {at.x - x, at.y - pen.size / 2, at.x + x, at.y + pen.size / 2};
    if (!sheet_take(sheet, rect))
        return false;
    canvas_text(sheet->canvas, pen, at.x, at.y, text);
    return true;
}

/* Labels the marks of an axis that runs through `origin`. Returns how far out the labels reach. */
static double add_marks(const grid *g, const axis *a, vec3 origin, vec3 away) {
    app_sheet *sheet = g->sheet;
    const double gap = LABEL_GAP * sheet->point;
    double value, furthest = 0;
    for (int i = 0; find_mark(a, i, &value); i++) {
        const ks_phrase label = word_number(value / a->divisor, a->step / a->divisor);
        vec3 pixel;
        if (!project_point(sheet->view, vec3_add_scaled(origin, a->direction, value), &pixel))
            continue;
        const vec3 tip = vec3_add_scaled(pixel, away, gap / 2);
        if (fabs(pixel.x) + fabs(pixel.y) < 1e6)
            canvas_line(sheet->canvas, (double[]){pixel.x, pixel.y}, (double[]){tip.x, tip.y},
                        1.3 * sheet->point, canvas_fade(sheet->ink, 0.45));
        add_label(sheet, pixel, away, gap, sheet->dim, label.text);
        furthest = fmax(furthest, gap + 2 * reach_of(sheet, label.text, away));
    }
    return furthest;
}

/* Labels the one of the ground's two edges along axis `k` that is lower, or else further left. */
static void label_edge(const grid *g, size_t k) {
    const ks_view *view = g->sheet->view;
    const axis *a = &g->axes[k], *other = &g->axes[1 - k];
    const double middle = (a->low + a->high) / 2, sides[] = {other->low, other->high};
    vec3 middles[2], ends[2];
    for (size_t i = 0; i < 2; i++)
        if (!project_point(view, place_on(g, k, middle, sides[i], g->floor), &middles[i]))
            return;
    const vec3 across = vec3_unit_or(vec3_sub(middles[1], middles[0]), (vec3){0, 1, 0});
    const size_t side = across.y - 0.01 * across.x > 0;
    const vec3 from = place_on(g, k, a->low, sides[side], g->floor);
    const vec3 to = place_on(g, k, a->high, sides[side], g->floor);
    draw_line(g, from, to, 0.35);
    if (!project_point(view, from, &ends[0]) || !project_point(view, to, &ends[1]) ||
        vec3_distance(ends[0], ends[1]) < 2 * LABEL_GAP * g->sheet->point)
        return;
    vec3 away = vec3_unit((vec3){ends[0].y - ends[1].y, ends[1].x - ends[0].x, 0});
    away = vec3_scale(away, (vec3_dot(away, across) > 0) == side ? 1 : -1);
    const double reach = add_marks(g, a, place_on(g, k, 0, sides[side], g->floor), away);
    const double gap = LABEL_GAP * g->sheet->point;
    if (add_label(g->sheet, middles[side], away, reach + gap, g->sheet->ink, a->name.text))
        return;
    /* With no room beside the edge, it goes past the nearer end, or above the side of a map. */
    const size_t end = (ends[1].y > ends[0].y) != is_from_above(g->sheet);
    add_label(g->sheet, vec3_add_scaled(ends[end], away, reach / 2),
              vec3_unit(vec3_sub(ends[end], ends[!end])), 1.5 * gap, g->sheet->ink, a->name.text);
}

/* The vertical axis stands on the leftmost corner or the rightmost: the one that is further across
 * from the nearest, so that its labels do not line up with those of an edge. */
static void label_heights(const grid *g) {
    app_sheet *sheet = g->sheet;
    vec3 feet[4], pixels[4], top;
    size_t left = 0, right = 0, near = 0;
    for (size_t i = 0; i < 4; i++) {
        feet[i] = place(g, i & 1 ? g->axes[0].high : g->axes[0].low,
                        i & 2 ? g->axes[1].high : g->axes[1].low, 0);
        if (!project_point(sheet->view, vec3_add(feet[i], place(g, 0, 0, g->floor)), &pixels[i]))
            return;
        left = pixels[i].x < pixels[left].x ? i : left;
        right = pixels[i].x > pixels[right].x ? i : right;
        near = pixels[i].y > pixels[near].y + 1 ? i : near;
    }
    const bool at_left = pixels[near].x - pixels[left].x >= pixels[right].x - pixels[near].x;
    const vec3 foot = feet[at_left ? left : right];
    const vec3 head = vec3_add(foot, place(g, 0, 0, g->ceiling));
    if (!project_point(sheet->view, head, &top))
        return;
    draw_line(g, vec3_add(foot, place(g, 0, 0, g->floor)), head, 0.35);
    add_label(sheet, top, (vec3){0, -1, 0}, 1.5 * LABEL_GAP * sheet->point, sheet->ink,
              g->axes[2].name.text);
    add_marks(g, &g->axes[2], foot, (vec3){at_left ? -1 : 1, 0, 0});
}

/* In place of that axis, where it would be too short to read. */
static void note_heights(const grid *g) {
    app_sheet *sheet = g->sheet;
    const axis *a = &g->axes[2];
    const double step = round_step(a->step / 50) / a->divisor;
    const ks_phrase low = word_number(a->low / a->divisor, step);
    const ks_phrase high = word_number(a->high / a->divisor, step);
    const vec3 corner = {SHEET_MARGIN * sheet->point,
                         sheet->view->height - SHEET_MARGIN * sheet->point, 0};
    if (strcmp(low.text, high.text) != 0)
        add_label(sheet, corner, (vec3){1, 0, 0}, 0, sheet->dim,
                  ks_say("%s: %s to %s", a->name.text, low.text, high.text).text);
}

/* Drawing ------------------------------------------------------------------------------------- */

/* The lines of the ground that cross axis `k`, and the wall behind the scene that runs along it. */
static void draw_lines(const grid *g, size_t k, bool has_walls) {
    const axis *a = &g->axes[k], *other = &g->axes[1 - k];
    const bool looks_up_axis = vec3_dot(vec3_load(g->sheet->pose->forward), other->direction) > 0;
    const double far = looks_up_axis ? other->high : other->low;
    double value;
    for (int i = 0; find_mark(a, i, &value); i++) {
        draw_line(g, place_on(g, k, value, other->low, g->floor),
                  place_on(g, k, value, other->high, g->floor), 0.15);
        if (has_walls)
            draw_line(g, place_on(g, k, value, far, g->floor),
                      place_on(g, k, value, far, g->ceiling), 0.07);
    }
    for (int i = 0; has_walls && find_mark(&g->axes[2], i, &value); i++)
        draw_line(g, place_on(g, k, a->low, far, value), place_on(g, k, a->high, far, value), 0.07);
    for (int i = 0; i < 2; i++) {
        const double side = i ? other->high : other->low, end = i ? a->high : a->low;
        draw_line(g, place_on(g, k, a->low, side, g->floor),
                  place_on(g, k, a->high, side, g->floor), 0.15);
        if (has_walls)
            draw_line(g, place_on(g, k, end, far, g->floor), place_on(g, k, end, far, g->ceiling),
                      0.07);
    }
    if (has_walls)
        draw_line(g, place_on(g, k, a->low, far, g->ceiling),
                  place_on(g, k, a->high, far, g->ceiling), 0.07);
}

void sheet_add_grid(app_sheet *sheet) {
    const grid g = measure(sheet);
    const bool has_walls = g.ceiling != g.floor && !is_from_above(sheet);
    for (size_t k = 0; k < 2; k++)
        draw_lines(&g, k, has_walls);
    if (has_walls)
        label_heights(&g);
    for (size_t k = 0; k < 2; k++)
        label_edge(&g, k);
    if (!has_walls)
        note_heights(&g);
}

void sheet_add_scale_bar(app_sheet *sheet) {
    const ks_view *view = sheet->view;
    const double point = sheet->point;
    const bool is_perspective = sheet->pose->ortho_height == 0;
    const double pixels_a_unit = sheet->about->magnification * view->width * view->projection[0] /
                                 2 / (is_perspective ? sheet->pose->distance : 1);
    if (!(pixels_a_unit > 0 && isfinite(pixels_a_unit)))
        return;
    const double length = round_step(LONGEST_BAR / 2.5 * point / pixels_a_unit);
    const char *unit;
    const double shown = length / choose_unit(sheet->about, length, &unit);

    const double left = SHEET_MARGIN * point, width = length * pixels_a_unit;
    const double y = view->height - SHEET_MARGIN * point, thickness = fmax(round(3 * point), 1);
    canvas_box(sheet->canvas, left, y, width, thickness, 0, sheet->ink);
    for (int end = 0; end < 2; end++)
        canvas_box(sheet->canvas, round(left) + end * (round(width) - thickness), y - 8 * point,
                   thickness, 8 * point + thickness, 0, sheet->ink);
    if (!unit || !*unit)
        unit = shown == 1 ? "unit" : "units";
    const ks_phrase label = ks_say("%s %s%s", word_number(shown, shown).text, unit,
                                   is_perspective ? " at the centre" : "");
    canvas_text(sheet->canvas, sheet_pen(sheet, SHEET_TEXT, sheet->ink), left, y - 30 * point,
                label.text);
}
