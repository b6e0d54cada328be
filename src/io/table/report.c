#include "io/table/report.h"

#include <math.h>

#include "io/table/vocabulary.h"

typedef struct line {
    char text[2048];
} line;

#define ADD(to, ...) ks_text_append((to)->text, sizeof(to)->text, __VA_ARGS__)

/* How the column's cells were taken, or null if as they are. */
static const char *form_of(const ks_findings *f, ks_role role) {
    static const char *const dates[] = {"dates", "dates, day first", "dates, month first",
                                        "dates, year first"};
    const ks_layout *layout = &f->layout;
    const ks_column *column = &layout->of[role];
    const bool has_date = ks_layout_has(layout, KS_ROLE_DATE);
    if (role == KS_ROLE_DATE || (role == KS_ROLE_TIME && column->is_text && !has_date &&
                                 !ks_layout_has(layout, KS_ROLE_DAY)))
        return f->rows.has_dates ? dates[layout->date_order] : "times of day";
    if (role == KS_ROLE_DAY && !ks_layout_has(layout, KS_ROLE_MONTH))
        return ks_layout_has(layout, KS_ROLE_YEAR) ? "of the year" : "a count of days";
    if (role == KS_ROLE_Z && layout->z_is_depth)
        return "negated";
    if (column->unit.label || column->is_text)
        return column->is_text ? NULL : column->unit.label;
    if (role == KS_ROLE_TIME)
        return "taken as seconds";
    return role == KS_ROLE_Z && layout->geodetic ? "taken as metres" : NULL;
}

static void report_columns(const ks_findings *f, const ks_table *table) {
    const ks_layout *layout = &f->layout;
    line l = {""};
    ADD(&l, "%" PRIu64 " row%s in %" PRIu32 " trail%s", (uint64_t)table->row_count,
        ks_plural(table->row_count), table->trail_count, ks_plural(table->trail_count));
    if (f->head.data.line > (f->head.header_line ? 2 : 1))
        ADD(&l, ", from line %" PRIu64, f->head.data.line);
    if (layout->format)
        ADD(&l, ", as %s", layout->format);
    const char *separator = ": ";
    for (ks_role role = 0; role < KS_ROLE_COUNT; role++) {
        if (!ks_layout_has(layout, role))
            continue;
        ADD(&l, "%s%s = ", separator, ks_layout_role_name(layout, role));
        ks_head_describe(&f->head, layout->of[role].index, l.text, sizeof l.text);
        if (form_of(f, role))
            ADD(&l, " (%s)", form_of(f, role));
        separator = ", ";
    }
    if (layout->bodies)
        ADD(&l, "; a trail for each of %zu such group%s of columns", layout->body_count,
            ks_plural(layout->body_count));
    else if (!ks_layout_has(layout, KS_ROLE_ID))
        ADD(&l, "; no id");
    if (!ks_layout_is_timed(layout))
        ADD(&l, "; no time, so a second a row");
    if (!ks_layout_has(layout, KS_ROLE_Z))
        ADD(&l, "; no %s, so flat", ks_layout_role_name(layout, KS_ROLE_Z));
    if (layout->marks.comma == KS_MARK_DECIMAL)
        ADD(&l, "; decimal commas");
    ks_log(f->source.env, KS_LOG_INFO, "%s: %s", f->source.path, l.text);
}

static void report_count(const ks_findings *f, ks_count count, const char *fault,
                         const char *outcome) {
    line where = {""};
    if (count.first_line)
        ADD(&where, " (%s" KS_PLACE ")", count.rows > 1 ? "from " : "",
            KS_PLACE_OF(&f->source, count.first_line));
    if (count.rows)
        KS_WARN_FILE(&f->source, "%" PRIu64 " row%s %s%s: %s", count.rows, ks_plural(count.rows),
                     fault, where.text, outcome);
}

/* Degrees fit the ranges of longitude and latitude. Unlike lengths that do, they lie far from zero
 * for their extent, or change at a crawl on a real clock. */
static void hint_at_degrees(const ks_findings *f, const ks_table *table) {
    const ks_column *x = &f->layout.of[KS_ROLE_X], *y = &f->layout.of[KS_ROLE_Y];
    if (table->geodetic || x->given || x->unit.label || !f->head.header_line || f->layout.bodies)
        return;
    box3 box = box3_empty();
    double length = 0, duration = 0;
    bool has_fractions = false;
    for (uint32_t trail = 0; trail < table->trail_count; trail++) {
        const ks_row *first = table->rows + ks_table_start(table, trail);
        const ks_row *last = table->rows + table->trail_ends[trail] - 1;
        for (const ks_row *row = first; row <= last; row++) {
            if (fabs(row->x) > 360 || fabs(row->y) > 180)
                return;
            box = box3_with(box, (vec3){row->x, row->y, 0});
            has_fractions = has_fractions || row->x != floor(row->x) || row->y != floor(row->y);
            length += row > first ? fabs(row->x - row[-1].x) + fabs(row->y - row[-1].y) : 0;
        }
        duration += last->time - first->time;
    }
    const bool y_fits = fmax(-box.low.y, box.high.y) <= 90;
    const double extent = 2 * box3_radius(box), offset = vec3_length(box3_center(box));
    const bool is_aside =
        has_fractions && extent > 0 && extent < 2 && offset > fmax(20 * extent, 5);
    const bool crawls = table->has_dates && length > 0 && length < 0.005 * duration && offset > 3;
    const bool says_so = ks_name_unit(&f->head.names[x->index], KS_QUANTITY_ANGLE).label != NULL;
    if ((!is_aside && !crawls && !says_so) || (!y_fits && fmax(-box.low.x, box.high.x) > 90))
        return;
    const char *x_name = f->head.names[x->index].text, *y_name = f->head.names[y->index].text;
    KS_WARN_FILE(&f->source,
                 "\"%s\" and \"%s\" are drawn as a plane, but look like degrees; if they are, give "
                 "--columns lon=%s,lat=%s",
                 x_name, y_name, y_fits ? x_name : y_name, y_fits ? y_name : x_name);
}

void ks_report(const ks_findings *f, const ks_table *table) {
    const ks_rows *rows = &f->rows;
    report_columns(f, table);
    if (f->head.guessed_axes)
        KS_WARN_FILE(&f->source,
                     "a name with blank headers after it is taken to stand for %s; if not, name "
                     "those columns%s",
                     f->head.guessed_axes == 2 ? "x and y" : "x, y and z",
                     f->head.guessed_axes == 2 ? "" : ", or give --columns z=none");
    if (rows->unused_days.ends.count > 1)
        KS_WARN_FILE(
            &f->source,
            "the time is taken to run on from day to day, and \"%s\" is not used; if it is "
            "a time of day, name both, as in --columns date=NAME,time=:s",
            f->head.names[f->layout.unused_day].text);
    report_count(f, rows->no_position, "with a missing position", "the trail breaks there");
    report_count(f, rows->no_time, "with no time", "left out");
    report_count(f, rows->no_id, "with no id", "left out, unless you give --columns id=none");
    report_count(f, rows->totals, "of totals", "left out");
    report_count(f, rows->hidden,
                 f->layout.outlier_count ? "marked as outlying" : "marked as not visible or valid",
                 "left out, unless you give --columns visible=none");
    report_count(f, rows->short_rows, "with too few cells", "the last ones are taken as empty");
    hint_at_degrees(f, table);
}
