#include "io/table/rows.h"

#include "base/vec.h"
#include "io/table/geodetic.h"

typedef struct reader {
    ks_source *source;
    const ks_head *head;
    const ks_layout *layout;
    const ks_record *record;
    ks_rows *out;
    size_t needed_width; /* to reach every column in use */
    ks_unit axes[3];     /* from each coordinate's cells to the scene */
} reader;

static ks_text cell_of(const reader *r, ks_role role) {
    return ks_record_cell(r->record, r->layout->of[role].index);
}

static void count_row(const reader *r, ks_count *count) {
    if (!count->rows++)
        count->first_line = r->record->line;
}

static ks_result reject(const reader *r, ks_role role, const char *cause) {
    char column[KS_NAME_BYTES + 2] = "";
    ks_head_describe(r->head, r->layout->of[role].index, column, sizeof column);
    return KS_BAD_LINE(r->source, r->record->line, "%s is \"%.*s\" (in %s), %s",
                       ks_layout_role_name(r->layout, role), KS_SHOW(cell_of(r, role)), column,
                       cause);
}

/* Fails unless the cell gave a number or said that it has none, which is then NaN. */
static ks_result check_number(const reader *r, ks_role role, ks_parsed parsed, double *value) {
    if (parsed == KS_MISSING)
        *value = NAN;
    else if (parsed == KS_MALFORMED)
        return reject(r, role, "which is not a number; correct it, or leave it empty");
    else if (parsed == KS_AMBIGUOUS)
        return reject(r, role,
                      "whose mark may be a decimal one or separate thousands; say which is "
                      "decimal with the key \"decimal\", as in --set trails.0.decimal=comma");
    else if (role == KS_ROLE_COLOR ? !isfinite(*value) : !ks_in_range(*value))
        return reject(r, role, "which is beyond the limit of 1e12; check it and its unit");
    return KS_OK;
}

static ks_result read_number(const reader *r, ks_role role, const ks_unit *unit, double *value) {
    ks_number number;
    const ks_parsed parsed = ks_number_parse(cell_of(r, role), r->layout->marks, &number);
    *value = ks_unit_apply(unit, &number);
    return check_number(r, role, parsed, value);
}

/* Time ---------------------------------------------------------------------------------------- */

/* Adds the cell to `sum`, or clears `known` if it is missing. */
static ks_result add_moment(const reader *r, ks_role role, ks_moment *sum, bool *known) {
    ks_moment moment;
    const ks_parsed parsed =
        r->layout->of[role].unit.sexagesimal
            ? ks_moment_parse_hhmmss(cell_of(r, role), &moment)
            : ks_moment_parse(cell_of(r, role), r->layout->date_order, &moment);
    if (parsed == KS_AMBIGUOUS)
        return reject(r, role,
                      role == KS_ROLE_DATE
                          ? "which has two readings; give --columns date=:dmy, :mdy or :ymd"
                          : "which has two readings; give --columns time=:dmy, :mdy or :ymd");
    if (parsed == KS_MALFORMED)
        return reject(r, role,
                      "which is no date or time; write it like 2024-03-01T10:49:35.25+01:00");
    if (moment.has_date && sum->has_date)
        return reject(r, role, "which has a date of its own; give --columns date=none");
    *sum = (ks_moment){sum->seconds + moment.seconds, sum->nanoseconds + moment.nanoseconds,
                       sum->has_date || moment.has_date};
    *known &= parsed == KS_PARSED;
    return KS_OK;
}

static ks_result read_time(const reader *r, double *time) {
    const ks_column *column = &r->layout->of[KS_ROLE_TIME];
    ks_moment moment = {0};
    bool known = true;
    *time = 0;
    if (ks_layout_has(r->layout, KS_ROLE_DATE))
        KS_TRY(add_moment(r, KS_ROLE_DATE, &moment, &known));
    if (column->is_text || column->unit.sexagesimal)
        KS_TRY(add_moment(r, KS_ROLE_TIME, &moment, &known));
    else if (column->index >= 0)
        KS_TRY(read_number(r, KS_ROLE_TIME, &column->unit, time));

    if (ks_layout_has(r->layout, KS_ROLE_NANOSECONDS)) {
        double nanoseconds;
        KS_TRY(read_number(r, KS_ROLE_NANOSECONDS, &KS_NO_UNIT, &nanoseconds));
        known &= !isnan(*time + nanoseconds);
        if (known) { /* summed as integers, to round once */
            moment.seconds += (int64_t)*time;
            moment.nanoseconds += (int64_t)nanoseconds;
            *time -= trunc(*time);
        }
    }
    *time = known ? *time + ks_moment_seconds(moment) : (double)NAN;
    r->out->has_dates |= moment.has_date;
    return KS_OK;
}

/* Position ------------------------------------------------------------------------------------ */

static ks_result read_angle(const reader *r, ks_role role, ks_text cell, double *degrees) {
    const bool is_latitude = role == KS_ROLE_Y;
    const ks_parsed parsed =
        ks_angle_parse(cell, &r->layout->of[role].unit, is_latitude ? "ns" : "ew", degrees);
    KS_TRY(check_number(r, role, parsed, degrees));
    const ks_text letter = cell_of(r, is_latitude ? KS_ROLE_NORTH_SOUTH : KS_ROLE_EAST_WEST);
    if (ks_lower(ks_text_peek(letter)) == (is_latitude ? 's' : 'w'))
        *degrees = -fabs(*degrees);
    return KS_OK;
}

static ks_result read_place(const reader *r, ks_row *row) {
    ks_text longitude = cell_of(r, KS_ROLE_X), latitude = cell_of(r, KS_ROLE_Y);
    if (longitude.at == latitude.at) {
        latitude = ks_text_trim(ks_text_cut(&longitude, ','));
        longitude = ks_text_trim(longitude);
    }
    KS_TRY(read_angle(r, KS_ROLE_X, longitude, &row->x));
    KS_TRY(read_angle(r, KS_ROLE_Y, latitude, &row->y));
    if (row->y == 91) /* how AIS says that it has no position */
        row->y = NAN;
    else if (fabs(row->y) > 90 || row->x < -180 || row->x > 360)
        return reject(r, fabs(row->y) > 90 ? KS_ROLE_Y : KS_ROLE_X,
                      "which is out of range; swap lat and lon with --columns, or give the unit of "
                      "both, as in lat=:e7,lon=:e7 (or ddmm, or semicircles)");
    return KS_OK;
}

static ks_result read_position(const reader *r, ks_row *row) {
    if (r->layout->geodetic) {
        KS_TRY(read_place(r, row));
    } else {
        KS_TRY(read_number(r, KS_ROLE_X, &r->axes[0], &row->x));
        KS_TRY(read_number(r, KS_ROLE_Y, &r->axes[1], &row->y));
    }
    const ks_text height = cell_of(r, KS_ROLE_Z);
    const bool on_ground = ks_is_letter(ks_text_peek(height)) && ks_text_in(height, "ground");
    if (ks_layout_has(r->layout, KS_ROLE_Z) && !on_ground)
        KS_TRY(read_number(r, KS_ROLE_Z, &r->axes[2], &row->z));

    if (isnan(row->x + row->y))
        count_row(r, &r->out->no_position);
    else if (isnan(row->z))
        count_row(r, &r->out->no_z);
    else
        r->out->has_z = true;
    return KS_OK;
}

/* A coordinate is kept as it is, unless its unit differs from that of x. */
static ks_unit axis_unit(const ks_layout *layout, ks_role role) {
    const ks_unit own = layout->of[role].unit, x = layout->of[KS_ROLE_X].unit;
    ks_unit unit = layout->geodetic ? own : KS_NO_UNIT;
    if (!layout->geodetic && own.label && x.label)
        unit = (ks_unit){.exponent = own.exponent - x.exponent, .factor = own.factor / x.factor};
    if (role == KS_ROLE_Z && layout->z_is_depth)
        unit.factor = -unit.factor;
    return unit;
}

/* Rows ---------------------------------------------------------------------------------------- */

/* A data frame writes the id 7 as 7.0 once any id is missing. */
static ks_text without_zero_fraction(ks_text id) {
    const char *end = id.end;
    while (end > id.at && end[-1] == '0')
        end--;
    if (end < id.end && end - id.at >= 2 && (end[-1] == '.' || end[-1] == ',') &&
        ks_is_digit(end[-2]))
        id.end = end - 1;
    return id;
}

static bool is_missing_id(ks_text id) {
    return !ks_is_digit(ks_text_peek(id)) && ks_text_length(id) <= 4 && ks_is_missing(id);
}

static ks_result read_value(const reader *r, double *value) {
    if (!r->layout->of[KS_ROLE_COLOR].is_text)
        return read_number(r, KS_ROLE_COLOR, &KS_NO_UNIT, value);
    uint32_t category;
    const ks_text cell = cell_of(r, KS_ROLE_COLOR);
    *value = NAN;
    if (ks_text_is_empty(cell))
        return KS_OK;
    KS_TRY(ks_labels_add(r->source->env, &r->out->categories, cell, &category));
    *value = category;
    return KS_OK;
}

static ks_result reserve(const reader *r, size_t count) {
    ks_env *env = r->source->env;
    KS_TRY(KS_RESERVE(env, r->out->rows, count));
    if (ks_layout_has(r->layout, KS_ROLE_ID))
        KS_TRY(KS_RESERVE(env, r->out->owners, count));
    if (ks_layout_has(r->layout, KS_ROLE_COLOR))
        KS_TRY(KS_RESERVE(env, r->out->values, count));
    return KS_OK;
}

static ks_result add_row(const reader *r) {
    ks_rows *out = r->out;
    ks_row row = {0};
    KS_TRY(read_time(r, &row.time));
    const ks_text id = without_zero_fraction(cell_of(r, KS_ROLE_ID));
    const bool has_ids = ks_layout_has(r->layout, KS_ROLE_ID);
    if (isnan(row.time) || (has_ids && is_missing_id(id))) {
        count_row(r, isnan(row.time) ? &out->no_time : &out->no_id);
        return KS_OK;
    }
    KS_TRY(read_position(r, &row));

    if (out->rows.count == UINT32_MAX)
        return KS_BAD_LINE(r->source, r->record->line, "%s", "too many rows; split the table");
    if (out->rows.count == out->rows.capacity)
        KS_TRY(reserve(r, out->rows.count + 1));
    out->rows.items[out->rows.count++] = row;
    if (has_ids)
        KS_TRY(
            ks_labels_add(r->source->env, &out->ids, id, &out->owners.items[out->owners.count++]));
    if (ks_layout_has(r->layout, KS_ROLE_COLOR))
        KS_TRY(read_value(r, &out->values.items[out->values.count++]));
    return KS_OK;
}

/* Between spaces no cell can be empty, so a short row does not show which one it lacks. */
static ks_result check_width(const reader *r) {
    const ks_record *record = r->record;
    const size_t width = r->head->width;
    const size_t least = r->head->dialect.separator == ' ' ? width : r->needed_width;
    if (record->count < least || record->filled > width)
        return KS_BAD_LINE(
            r->source, record->line, "the row has %d cell%s where line %" PRIu64 " has %d; %s",
            (int)record->count, record->count == 1 ? "" : "s",
            r->head->header_line ? r->head->header_line : r->head->data.line, (int)width,
            record->count < width ? "complete it, remove it, or start it with #"
                                  : "put quotes around any cell that holds the separator");
    if (record->count < width)
        count_row(r, &r->out->short_rows);
    return KS_OK;
}

/* Files that were joined end to end repeat their header. */
static bool repeats_header(const reader *r) {
    const ks_text cell = cell_of(r, KS_ROLE_Y);
    return ks_is_letter(ks_text_peek(cell)) &&
           ks_text_equal(cell, ks_text_of(r->head->names[r->layout->of[KS_ROLE_Y].index].text));
}

static ks_result read_record(const reader *r) {
    if (!r->record->filled || repeats_header(r))
        return KS_OK;
    const ks_text first = r->record->cells[0];
    if (ks_lower(ks_text_peek(first)) == 't' && ks_text_in(first, "total totals total:")) {
        count_row(r, &r->out->totals);
        return KS_OK;
    }
    KS_TRY(check_width(r));
    return add_row(r);
}

ks_result ks_rows_read(ks_source *source, const ks_head *head, const ks_layout *layout,
                       ks_rows *rows) {
    reader r = {source, head, layout, head->record, .out = rows};
    for (ks_role role = 0; role < KS_ROLE_COUNT; role++)
        r.needed_width = KS_MAX(r.needed_width, (size_t)(layout->of[role].index + 1));
    for (ks_role role = KS_ROLE_X; role <= KS_ROLE_Z; role++)
        r.axes[role - KS_ROLE_X] = axis_unit(layout, role);
    if (source->line_count > UINT32_MAX)
        return KS_BAD_FILE(source, "%s", "too many rows; split the table");
    KS_TRY(reserve(&r, source->line_count));

    for (ks_cursor cursor = head->data;; cursor.rest = source->window) {
        while (ks_record_next(&cursor, head->dialect, head->record))
            KS_TRY(read_record(&r));
        if (source->ended && ks_text_is_empty(cursor.rest))
            return KS_OK;
        KS_TRY(ks_source_advance(source, cursor.rest.at, cursor.line));
    }
}

void ks_rows_free(ks_env *env, ks_rows *rows) {
    ks_free(env, rows->rows.items);
    ks_free(env, rows->owners.items);
    ks_free(env, rows->values.items);
    ks_labels_free(env, &rows->ids);
    ks_labels_free(env, &rows->categories);
}
