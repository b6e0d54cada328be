#include "io/table/report.h"

#include <math.h>

typedef struct line {
    char text[2048];
} line;

#define ADD(to, ...) ks_text_append((to)->text, sizeof(to)->text, __VA_ARGS__)

static const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

/* How the column's cells were taken, or null if as they are. */
static const char *form_of(const ks_findings *f, ks_role role) {
    static const char *const dates[] = {"dates", "dates, day first", "dates, month first",
                                        "dates, year first"};
    const ks_layout *layout = &f->layout;
    const ks_column *column = &layout->of[role];
    const bool has_date = ks_layout_has(layout, KS_ROLE_DATE);
    if (role == KS_ROLE_DATE || (role == KS_ROLE_TIME && column->is_text && !has_date))
        return f->rows.has_dates ? dates[layout->date_order] : "times of day";
    if (role == KS_ROLE_Z && layout->z_is_depth)
        return "negated";
    if (column->unit.label || column->is_text)
        return column->is_text ? NULL : column->unit.label;
    if (role == KS_ROLE_TIME)
        return "taken as seconds";
    return role == KS_ROLE_Z && layout->geodetic ? "taken as metres" : NULL;
}

/* Printed as integers, which no locale changes. */
static void add_angle(line *l, double degrees, const char *hemispheres) {
    const long micro = lround(fabs(degrees) * 1e6);
    ADD(l, " %ld.%06ld %c", micro / 1000000, micro % 1000000, hemispheres[degrees < 0]);
}

static void report_columns(const ks_findings *f, const ks_table *table) {
    const ks_layout *layout = &f->layout;
    line l = {""};
    ADD(&l, "%" PRIu64 " row%s in %" PRIu32 " trail%s", (uint64_t)table->row_count,
        plural(table->row_count), table->trail_count, plural(table->trail_count));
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
    if (!ks_layout_has(layout, KS_ROLE_ID))
        ADD(&l, "; no id");
    if (!ks_layout_has(layout, KS_ROLE_TIME) && !ks_layout_has(layout, KS_ROLE_DATE))
        ADD(&l, "; no time, so a second a row");
    if (!ks_layout_has(layout, KS_ROLE_Z))
        ADD(&l, "; no %s, so flat", ks_layout_role_name(layout, KS_ROLE_Z));
    if (layout->marks.comma == KS_MARK_DECIMAL)
        ADD(&l, "; decimal commas");
    if (layout->geodetic) {
        ADD(&l, "; metres east and north of");
        add_angle(&l, f->origin[1], "NS");
        add_angle(&l, f->origin[0], "EW");
    }
    ks_log(f->source.env, KS_LOG_INFO, "%s: %s", f->source.path, l.text);
}

static void report_count(const ks_findings *f, ks_count count, const char *fault,
                         const char *outcome) {
    line where = {""};
    if (count.first_line)
        ADD(&where, " (%sline %" PRIu64 ")", count.rows > 1 ? "from " : "", count.first_line);
    if (count.rows)
        KS_WARN_FILE(&f->source, "%" PRIu64 " row%s %s%s: %s", count.rows, plural(count.rows),
                     fault, where.text, outcome);
}

/* One thing cannot be in two places at once, so such rows are likely to be of several. */
static ks_count count_clashes(const ks_table *table) {
    ks_count clashes = {0};
    for (size_t i = 0, start = 0; i < table->trail_count; start = table->trail_ends[i++])
        for (const ks_row *row = table->rows + start + 1; row < table->rows + table->trail_ends[i];
             row++)
            clashes.rows += row->time == row[-1].time &&
                            !vec3_equal(ks_row_position(row), ks_row_position(row - 1));
    return clashes;
}

void ks_report(const ks_findings *f, const ks_table *table) {
    const ks_rows *rows = &f->rows;
    report_columns(f, table);
    report_count(f, rows->no_position, "with a missing position", "the trail breaks there");
    report_count(f, rows->no_time, "with no time", "left out");
    report_count(f, rows->no_id, "with no id", "left out, unless you give --columns id=none");
    report_count(f, rows->totals, "of totals", "left out");
    report_count(f, rows->short_rows, "with too few cells", "the last ones are taken as empty");
    report_count(f, count_clashes(table), "at the same time as another of the same trail",
                 "if the table holds several things, name their column with --columns id=NAME");
    if (rows->ids.alike[0] != rows->ids.alike[1]) {
        const ks_text first = ks_labels_text(&rows->ids, rows->ids.alike[0]);
        const ks_text second = ks_labels_text(&rows->ids, rows->ids.alike[1]);
        KS_WARN_FILE(
            &f->source,
            "the ids \"%.*s\" and \"%.*s\" are two trails; if they are one, spell them alike",
            KS_SHOW(first), KS_SHOW(second));
    }
}
