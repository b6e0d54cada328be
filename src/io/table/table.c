#include "io/table/table.h"

#include <math.h>

#include "io/table/branches.h"
#include "io/table/columns.h"
#include "io/table/foreign.h"
#include "io/table/forms.h"
#include "io/table/geodetic.h"
#include "io/table/geojson.h"
#include "io/table/gpx.h"
#include "io/table/group.h"
#include "io/table/heights.h"
#include "io/table/ids.h"
#include "io/table/report.h"

static const char *name_of(const ks_findings *f, ks_role role) {
    return f->head.names[f->layout.of[role].index].text;
}

/* The first character that is not white space, and the one after it likewise. */
static void peek_opening(ks_text text, char opening[2]) {
    for (int i = 0; i < 2; i++) {
        while (text.at < text.end && (uint8_t)*text.at <= ' ')
            text.at++;
        opening[i] = ks_text_peek(text);
        text.at += text.at < text.end;
    }
}

/* A header may open with a bracket too, as in "<time>,<x>" or "[x],[y]". */
static ks_result read_head(ks_findings *f, const ks_table_reading *reading,
                           const ks_request *request) {
    const ks_text text = f->source.window;
    char opening[2];
    peek_opening(text, opening);
    const bool names_columns = reading->columns && *reading->columns;
    ks_text name = ks_text_of(f->source.path);
    ks_text_take_last(&name, ks_text_of(".gz"));
    const bool is_json = (opening[0] && ks_text_take_last(&name, ks_text_of(".geojson"))) ||
                         (opening[0] == '{' && strchr("\"}", opening[1])) ||
                         (opening[0] == '[' && strchr("{[", opening[1]));
    if (reading->geojson || is_json) {
        KS_TRY(
            ks_geojson_read(&f->sheet, reading->geojson, names_columns || reading->value_column));
    } else if (opening[0] == '<' && (strchr("?!", opening[1]) || ks_text_search(text, "</") ||
                                     ks_text_search(text, "<gpx"))) {
        KS_TRY(ks_gpx_read(&f->sheet));
    } else {
        ks_text x = request->columns[KS_ROLE_X];
        x = ks_text_cut(&x, ':');
        KS_TRY(ks_foreign_check(&f->source, names_columns));
        return ks_head_read(&f->source, x, &f->head);
    }
    return ks_sheet_finish(&f->sheet, &f->head);
}

static ks_result find_layout(ks_findings *f, const ks_table_reading *reading) {
    ks_request request;
    KS_TRY(ks_request_parse(&f->source, reading->columns ? reading->columns : "", &request));
    if (reading->value_column)
        request.columns[KS_ROLE_COLOR] = ks_text_of(reading->value_column);
    KS_TRY(read_head(f, reading, &request));
    KS_TRY(ks_columns_choose(&f->source, &f->head, &request, &f->layout));
    return ks_forms_learn(&f->source, &f->head, reading->decimal_mark, &f->layout);
}

static void settle_heights(ks_findings *f) {
    ks_rows *rows = &f->rows;
    if (!rows->no_z.rows || rows->has_z)
        return;
    KS_WARN_FILE(&f->source, "\"%s\" has no values", name_of(f, KS_ROLE_Z));
    f->layout.of[KS_ROLE_Z].index = -1;
    for (size_t i = 0; i < rows->rows.count; i++)
        rows->rows.items[i].z = 0;
}

/* A column called "id" may only number the rows, and would leave nothing to draw. */
static ks_result settle_ids(ks_findings *f) {
    ks_column *id = &f->layout.of[KS_ROLE_ID];
    ks_rows *rows = &f->rows;
    if (id->given || id->index < 0 || rows->rows.count < 3 * KS_MAX(f->layout.body_count, 1) ||
        rows->ids.ends.count < rows->rows.count)
        return KS_OK;
    KS_WARN_FILE(
        &f->source,
        "\"%s\" differs in every row, so it is not taken as the id; --columns id=%d insists",
        name_of(f, KS_ROLE_ID), id->index + 1);
    id->index = -1;
    ks_labels_free(f->source.env, &rows->ids);
    if (!f->layout.bodies)
        rows->owners.count = 0;
    for (uint32_t *owner = rows->owners.items; owner < rows->owners.items + rows->owners.count;
         owner++) {
        const char *name = f->layout.bodies[rows->bodies.items[*owner]].name;
        KS_TRY(ks_labels_add(f->source.env, &rows->ids, ks_text_of(name), owner));
    }
    return KS_OK;
}

/* Times of day on both sides of midnight, with none near noon, are of one night. */
static void settle_midnight(ks_findings *f) {
    const ks_column *time = &f->layout.of[KS_ROLE_TIME];
    if (f->rows.has_dates || ks_layout_has(&f->layout, KS_ROLE_DAY) ||
        !(time->is_text || time->unit.sexagesimal || ks_layout_has(&f->layout, KS_ROLE_HOUR)))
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
    if (rows->hidden.rows)
        return KS_BAD_LINE(&f->source, rows->hidden.first_line, "%s",
                           "every row from here on is marked to be left out; to draw them, give "
                           "--columns visible=none");
    if (rows->no_time.rows)
        return KS_BAD_LINE(&f->source, rows->no_time.first_line, "%s",
                           "no row from here on has a time; give --columns time=NAME or time=none");
    if (rows->no_id.rows)
        return KS_BAD_LINE(&f->source, rows->no_id.first_line, "%s",
                           "no row from here on has an id; give --columns id=NAME or id=none");
    return KS_BAD_LINE(&f->source, f->head.header_line, "%s", "the header has no rows below it");
}

static void describe(const ks_findings *f, ks_table *table) {
    const ks_layout *layout = &f->layout;
    const double year_1990 = 6.3e8, year_2100 = 4.1e9, time = f->rows.rows.items->time;
    table->line_word = f->source.place_word;
    table->unit = layout->geodetic ? "metres" : layout->of[KS_ROLE_X].unit.label;
    table->has_dates = f->rows.has_dates || (time > year_1990 && time < year_2100);
    table->geodetic = layout->geodetic;
    table->y_is_down = layout->y_is_down;
}

static ks_result read_table(ks_findings *f, const ks_table_reading *reading, ks_table *table) {
    ks_env *env = f->source.env;
    KS_TRY(find_layout(f, reading));
    KS_TRY(ks_rows_read(&f->source, &f->head, &f->layout, &f->rows));
    if (f->rows.rows.count == f->rows.no_position.rows)
        return reject_empty(f);

    settle_heights(f);
    KS_TRY(settle_ids(f));
    settle_midnight(f);
    KS_TRY(settle_categories(f, table));
    if (f->layout.geodetic)
        f->rows.no_position.rows +=
            ks_geodetic_drop_null_fixes(f->rows.rows.items, f->rows.rows.count);
    describe(f, table);
    if (reading->id && !f->rows.owners.count)
        KS_TRY(ks_labels_add(env, &f->rows.ids, ks_text_of(reading->id), &(uint32_t){0}));
    KS_TRY(ks_rows_group(env, &f->rows, ks_layout_is_timed(&f->layout), table));
    if (!table->row_count)
        return KS_BAD_FILE(&f->source, "%s", "no row has a whole position");
    ks_report(f, table);
    KS_TRY(ks_facts_gather(f, &table->facts));
    if (f->rows.no_z.rows && ks_layout_has(&f->layout, KS_ROLE_Z))
        ks_table_fill_heights(env, table, ks_layout_role_name(&f->layout, KS_ROLE_Z));
    KS_TRY(ks_table_check_ids(env, table));
    return ks_table_branch(env, table);
}

ks_result ks_table_read(ks_env *env, FILE *file, const char *name, const ks_table_reading *reading,
                        ks_table *table) {
    ks_findings findings = {.sheet.source = &findings.source};
    *table = (ks_table){.name = name};
    ks_result result = ks_source_open(&findings.source, env, reading->geojson ? NULL : file, name);
    if (result == KS_OK)
        result = read_table(&findings, reading, table);
    ks_rows_free(env, &findings.rows);
    ks_free(env, findings.layout.bodies);
    ks_head_free(env, &findings.head);
    ks_sheet_clear(&findings.sheet);
    ks_source_close(&findings.source);
    if (result != KS_OK)
        ks_table_free(env, table);
    return result;
}

void ks_table_free_rows(ks_env *env, ks_table *table) {
    void *const arrays[] = {table->rows,   table->trail_ends, table->breaks,    table->values,
                            table->colors, table->widths,     table->file_rows, table->line_runs};
    for (size_t i = 0; i < KS_COUNT(arrays); i++)
        ks_free(env, arrays[i]);
    table->rows = NULL;
    table->trail_ends = NULL;
    table->breaks = NULL;
    table->values = NULL;
    table->colors = table->widths = NULL;
    table->file_rows = NULL;
    table->line_runs = NULL;
}

void ks_table_free(ks_env *env, ks_table *table) {
    ks_table_free_rows(env, table);
    ks_free(env, table->ids);
    ks_free(env, table->id_letters);
    *table = (ks_table){0};
}
