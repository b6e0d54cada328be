#include "io/table/table.h"

#include <math.h>

#include "io/table/columns.h"
#include "io/table/forms.h"
#include "io/table/geodetic.h"
#include "io/table/group.h"
#include "io/table/report.h"

static const char *name_of(const ks_findings *f, ks_role role) {
    return f->head.names[f->layout.of[role].index].text;
}

static ks_result find_layout(ks_findings *f, const ks_table_reading *reading) {
    ks_request request;
    KS_TRY(ks_request_parse(&f->source, reading->columns ? reading->columns : "", &request));
    if (reading->value_column)
        request.columns[KS_ROLE_COLOR] = ks_text_of(reading->value_column);
    ks_text x = request.columns[KS_ROLE_X];
    KS_TRY(ks_head_read(&f->source, ks_text_cut(&x, ':'), &f->head));
    KS_TRY(ks_columns_choose(&f->source, &f->head, &request, &f->layout));
    return ks_forms_learn(&f->source, &f->head, reading->decimal_mark, &f->layout);
}

/* A row with no height has no position, unless no row has a height. */
static void settle_heights(ks_findings *f) {
    ks_rows *rows = &f->rows;
    if (!rows->no_z.rows)
        return;
    if (rows->has_z) {
        if (!rows->no_position.rows || rows->no_z.first_line < rows->no_position.first_line)
            rows->no_position.first_line = rows->no_z.first_line;
        rows->no_position.rows += rows->no_z.rows;
        return;
    }
    KS_WARN_FILE(&f->source, "\"%s\" has no values", name_of(f, KS_ROLE_Z));
    f->layout.of[KS_ROLE_Z].index = -1;
    for (size_t i = 0; i < rows->rows.count; i++)
        rows->rows.items[i].z = 0;
}

/* A column called "id" may only number the rows, and would leave nothing to draw. */
static void settle_ids(ks_findings *f) {
    ks_column *id = &f->layout.of[KS_ROLE_ID];
    ks_rows *rows = &f->rows;
    if (id->given || rows->rows.count < 3 || rows->ids.ends.count < rows->rows.count)
        return;
    KS_WARN_FILE(
        &f->source,
        "\"%s\" differs in every row, so it is not taken as the id; --columns id=%d insists",
        name_of(f, KS_ROLE_ID), id->index + 1);
    id->index = -1;
    rows->owners.count = 0;
    ks_labels_free(f->source.env, &rows->ids);
}

/* Times of day on both sides of midnight, with none near noon, are of one night. */
static void settle_midnight(ks_findings *f) {
    const ks_column *time = &f->layout.of[KS_ROLE_TIME];
    if (f->rows.has_dates || !(time->is_text || time->unit.sexagesimal))
        return;
    ks_row *rows = f->rows.rows.items;
    bool early = false, midday = false, late = false;
    for (size_t i = 0; i < f->rows.rows.count; i++) {
        const double hour = rows[i].time / 3600;
        early |= hour < 2;
        midday |= hour > 10 && hour < 14;
        late |= hour > 22 && hour <= 24;
    }
    if (!early || midday || !late)
        return;
    KS_WARN_FILE(
        &f->source, "%s",
        "the times have no date and pass midnight: the morning is taken as the next day's");
    for (size_t i = 0; i < f->rows.rows.count; i++)
        rows[i].time += 2 * rows[i].time < KS_DAY_SECONDS ? KS_DAY_SECONDS : 0;
}

/* Numbers the categories in the order of their texts, which that of the rows does not change. */
static ks_result settle_categories(ks_findings *f, ks_table *table) {
    table->category_count = (uint32_t)f->rows.categories.ends.count;
    if (!table->category_count)
        return KS_OK;
    uint32_t *places;
    KS_TRY(ks_labels_rank(f->source.env, &f->rows.categories, &places));
    double *values = f->rows.values.items;
    for (size_t i = 0; i < f->rows.values.count; i++)
        if (!isnan(values[i]))
            values[i] = places[(size_t)values[i]];
    ks_free(f->source.env, places);
    return KS_OK;
}

static ks_result reject_empty(const ks_findings *f) {
    const ks_rows *rows = &f->rows;
    if (rows->rows.count)
        return KS_BAD_LINE(&f->source, rows->no_position.first_line, "%s",
                           "no row from here on has a position; choose others with --columns");
    if (rows->no_time.rows)
        return KS_BAD_LINE(&f->source, rows->no_time.first_line, "%s",
                           "no row from here on has a time; give --columns time=NAME or time=none");
    if (rows->no_id.rows)
        return KS_BAD_LINE(&f->source, rows->no_id.first_line, "%s",
                           "no row from here on has an id; give --columns id=NAME or id=none");
    return KS_BAD_LINE(&f->source, f->head.header_line, "%s", "the header has no rows below it");
}

static ks_result read_table(ks_findings *f, const ks_table_reading *reading, ks_table *table) {
    KS_TRY(find_layout(f, reading));
    KS_TRY(ks_rows_read(&f->source, &f->head, &f->layout, &f->rows));
    if (f->rows.rows.count == f->rows.no_position.rows)
        return reject_empty(f);

    settle_heights(f);
    settle_ids(f);
    settle_midnight(f);
    KS_TRY(settle_categories(f, table));
    if (f->layout.geodetic) {
        f->rows.no_position.rows +=
            ks_geodetic_drop_null_fixes(f->rows.rows.items, f->rows.rows.count);
        ks_geodetic_project(f->rows.rows.items, f->rows.rows.count, f->origin);
    }
    const bool timed =
        ks_layout_has(&f->layout, KS_ROLE_TIME) || ks_layout_has(&f->layout, KS_ROLE_DATE);
    KS_TRY(ks_rows_group(f->source.env, &f->rows, timed, table));
    if (!table->row_count)
        return KS_BAD_FILE(&f->source, "%s", "no row has a whole position");
    table->y_is_down = f->layout.y_is_down;
    ks_report(f, table);
    return KS_OK;
}

ks_result ks_table_read(ks_env *env, FILE *file, const char *name, const ks_table_reading *reading,
                        ks_table *table) {
    ks_findings findings = {0};
    *table = (ks_table){0};
    ks_result result = ks_source_open(&findings.source, env, file, name);
    if (result == KS_OK)
        result = read_table(&findings, reading, table);
    ks_rows_free(env, &findings.rows);
    ks_head_free(env, &findings.head);
    ks_source_close(&findings.source);
    if (result != KS_OK)
        ks_table_free(env, table);
    return result;
}

void ks_table_free(ks_env *env, ks_table *table) {
    ks_free(env, table->rows);
    ks_free(env, table->trail_ends);
    ks_free(env, table->breaks);
    ks_free(env, table->values);
    ks_free(env, table->colors);
    *table = (ks_table){0};
}
