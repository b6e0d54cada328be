#include "io/table/rows.h"

#include "base/vec.h"
#include "io/table/geodetic.h"
#include "io/table/vocabulary.h"

/* Reads one body's row from each record. */
typedef struct reader {
    ks_source *source;
    const ks_head *head;
    const ks_layout *layout;
    const ks_record *record;
    ks_rows *out;
    ks_unit axes[3];     /* from each coordinate's cells to the scene */
    bool has_parts;      /* of a time, from the year to the second */
    bool has_plain_time; /* one number, and nothing else */
    const char *name;    /* of the body, in a wide table; or null */
    uint32_t number;
    ks_layout own; /* what `layout` points to */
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
static inline ks_result check_number(const reader *r, ks_role role, ks_parsed parsed,
                                     double *value) {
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

static inline ks_result read_number(const reader *r, ks_role role, const ks_unit *unit,
                                    double *value) {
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
            ? ks_moment_parse_hhmmss(cell_of(r, role), !r->layout->of[role].unit.exponent, &moment)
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

/* A part that the table lacks is `least`. One that is missing from the row is NaN. */
static ks_result read_part(const reader *r, ks_role role, double least, double limit,
                           double *value) {
    const ks_text cell = cell_of(r, role);
    *value = role == KS_ROLE_MONTH && ks_is_letter(ks_text_peek(cell)) ? ks_month_number(cell) : 0;
    if (!ks_layout_has(r->layout, role))
        *value = least;
    else if (*value == 0)
        KS_TRY(read_number(r, role, &KS_NO_UNIT, value));
    const bool must_be_whole = role == KS_ROLE_MONTH || role == KS_ROLE_YEAR;
    if (*value < least || *value >= limit || (must_be_whole && *value > floor(*value)))
        return reject(r, role, "which is out of range; correct it, or give --columns time=none");
    return KS_OK;
}

/* Adds the columns from the year to the second. The greatest may count on without limit. */
static ks_result add_parts(const reader *r, ks_moment *moment, double *seconds) {
    const ks_layout *layout = r->layout;
    const bool has_year = ks_layout_has(layout, KS_ROLE_YEAR);
    const bool has_month = ks_layout_has(layout, KS_ROLE_MONTH);
    const bool is_dated = has_year || has_month; /* days then count from 1 */
    const bool has_day = has_year || moment->has_date || ks_layout_has(layout, KS_ROLE_DAY);
    const bool has_hour = ks_layout_has(layout, KS_ROLE_HOUR);
    double year, month, day, hour, minute, second;
    KS_TRY(read_part(r, KS_ROLE_YEAR, 0, 10000, &year));
    KS_TRY(read_part(r, KS_ROLE_MONTH, 1, 13, &month));
    KS_TRY(read_part(r, KS_ROLE_DAY, is_dated, has_month ? 32 : has_year ? 367 : 1e6, &day));
    KS_TRY(read_part(r, KS_ROLE_HOUR, 0, has_day ? 24.001 : 1e6, &hour));
    KS_TRY(read_part(r, KS_ROLE_MINUTE, 0, has_hour ? 60 : 1e6, &minute));
    KS_TRY(
        read_part(r, KS_ROLE_SECOND, 0, ks_layout_has(layout, KS_ROLE_MINUTE) ? 61 : 1e9, &second));
    *seconds = (day - is_dated) * KS_DAY_SECONDS + hour * 3600 + minute * 60 + second;
    if (isnan(year + month + *seconds)) {
        *seconds = NAN;
    } else if (is_dated) {
        int64_t days;
        /* With no year, it is the first leap year after 1970, and times count from its start. */
        const int full = !has_year ? 1972 : year < 100 ? ks_full_year((int)year) : (int)year;
        const bool is_last_of_leap = !has_month && day >= 366;
        if (!ks_count_days(full, is_last_of_leap ? 2 : (int)month,
                           is_last_of_leap ? 29
                           : has_month     ? (int)day
                                           : 1,
                           &days))
            return reject(r, KS_ROLE_DAY, "which the calendar does not have there; correct it");
        ks_count_days(full, (int)month, 1, &days);
        moment->seconds += (days - (has_year ? 0 : 2 * 365)) * KS_DAY_SECONDS;
        moment->has_date |= has_year;
    }
    return KS_OK;
}

static ks_result read_time(const reader *r, double *time) {
    const ks_column *column = &r->layout->of[KS_ROLE_TIME];
    if (r->has_plain_time)
        return read_number(r, KS_ROLE_TIME, &column->unit, time);
    ks_moment moment = {0};
    bool known = true;
    *time = 0;
    if (ks_layout_has(r->layout, KS_ROLE_DATE))
        KS_TRY(add_moment(r, KS_ROLE_DATE, &moment, &known));
    double parts = 0;
    if (r->has_parts)
        KS_TRY(add_parts(r, &moment, &parts));
    if (column->is_text || column->unit.sexagesimal)
        KS_TRY(add_moment(r, KS_ROLE_TIME, &moment, &known));
    else if (column->index >= 0)
        KS_TRY(read_number(r, KS_ROLE_TIME, &column->unit, time));

    if (ks_layout_has(r->layout, KS_ROLE_NANOSECONDS)) {
        double nanoseconds;
        KS_TRY(read_number(r, KS_ROLE_NANOSECONDS, &r->layout->of[KS_ROLE_NANOSECONDS].unit,
                           &nanoseconds));
        known &= !isnan(*time + nanoseconds);
        if (known) { /* summed as integers, to round once */
            moment.seconds += (int64_t)*time;
            moment.nanoseconds += (int64_t)nanoseconds;
            *time -= trunc(*time);
        }
    }
    *time = known ? *time + parts + ks_moment_seconds(moment) : (double)NAN;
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
        r->out->has_z |= ks_layout_has(r->layout, KS_ROLE_Z);
    return KS_OK;
}

/* A coordinate is kept as it is, unless its unit differs from that of x. */
static ks_unit axis_unit(const ks_layout *layout, ks_role role, ks_unit x) {
    const ks_unit own = layout->of[role].unit;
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
    if (end == id.end || end - id.at < 2 || (end[-1] != '.' && end[-1] != ','))
        return id;
    for (const char *at = id.at + (*id.at == '-'); at < end - 1; at++)
        if (!ks_is_digit(*at))
            return id;
    return (ks_text){id.at, end - 1};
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
    if (ks_layout_has(r->layout, KS_ROLE_ID) || r->name)
        KS_TRY(KS_RESERVE(env, r->out->owners, count));
    if (ks_layout_has(r->layout, KS_ROLE_COLOR))
        KS_TRY(KS_RESERVE(env, r->out->values, count));
    return KS_OK;
}

/* In a wide table a trail is a body of an id, as in "mouse 2/nose". */
static ks_result find_owner(const reader *r, ks_text id, uint32_t *owner) {
    ks_env *env = r->source->env;
    ks_rows *out = r->out;
    if (!r->name)
        return ks_labels_add(env, &out->ids, id, owner);
    char joined[1024];
    if (ks_text_is_empty(id)) {
        id = ks_text_of(r->name);
    } else if (*r->name) {
        if (ks_text_length(id) > sizeof joined - KS_NAME_BYTES - 1)
            return reject(r, KS_ROLE_ID, "which is too long");
        snprintf(joined, sizeof joined, "%.*s/%s", (int)ks_text_length(id), id.at, r->name);
        id = ks_text_of(joined);
    }
    KS_TRY(ks_labels_add(env, &out->ids, id, owner));
    KS_TRY(KS_RESERVE(env, out->bodies, out->ids.ends.count));
    out->bodies.items[*owner] = r->number;
    return KS_OK;
}

static ks_result note_line(const reader *r) {
    ks_rows *out = r->out;
    const ks_line_run own = {(uint32_t)out->rows.count,
                             (uint32_t)ks_source_place(r->source, r->record->line)};
    const ks_line_run *last = out->lines.count ? &out->lines.items[out->lines.count - 1] : NULL;
    if (last && own.line - last->line == own.row - last->row)
        return KS_OK;
    KS_TRY(KS_RESERVE(r->source->env, out->lines, out->lines.count + 1));
    out->lines.items[out->lines.count++] = own;
    return KS_OK;
}

static ks_result store_row(const reader *r, const ks_row *row, ks_text id) {
    ks_rows *out = r->out;
    if (out->rows.count == UINT32_MAX)
        return KS_BAD_LINE(r->source, r->record->line, "%s", "too many rows; split the table");
    if (out->rows.count == out->rows.capacity)
        KS_TRY(reserve(r, out->rows.count + 1));
    KS_TRY(note_line(r));
    out->rows.items[out->rows.count++] = *row;
    if (ks_layout_has(r->layout, KS_ROLE_ID) || r->name)
        KS_TRY(find_owner(r, id, &out->owners.items[out->owners.count++]));
    if (ks_layout_has(r->layout, KS_ROLE_COLOR))
        KS_TRY(read_value(r, &out->values.items[out->values.count++]));
    return KS_OK;
}

static bool is_hidden(const reader *r) {
    bool hidden =
        ks_layout_has(r->layout, KS_ROLE_VISIBLE) && ks_is_false(cell_of(r, KS_ROLE_VISIBLE));
    for (size_t i = 0; i < r->layout->outlier_count; i++)
        hidden |= ks_is_true(ks_record_cell(r->record, r->layout->outliers[i]));
    return hidden;
}

/* If `is_broken`, it puts a row with no position before this one, and clears that. */
static ks_result add_row(const reader *r, bool *is_broken) {
    ks_rows *out = r->out;
    if (is_hidden(r)) {
        count_row(r, &out->hidden);
        return KS_OK;
    }
    ks_row row = {0};
    KS_TRY(read_time(r, &row.time));
    const ks_text id = without_zero_fraction(cell_of(r, KS_ROLE_ID));
    if (isnan(row.time) || (ks_layout_has(r->layout, KS_ROLE_ID) && is_missing_id(id))) {
        count_row(r, isnan(row.time) ? &out->no_time : &out->no_id);
        return KS_OK;
    }
    KS_TRY(read_position(r, &row));
    if (r->layout->unused_day >= 0 && out->unused_days.ends.count < 2)
        KS_TRY(ks_labels_add(r->source->env, &out->unused_days,
                             ks_record_cell(r->record, r->layout->unused_day), &(uint32_t){0}));
    if (*is_broken)
        KS_TRY(store_row(r, &(ks_row){row.time, NAN, NAN, 0}, id));
    *is_broken = false;
    return store_row(r, &row, id);
}

/* Between spaces no cell can be empty, so a short row does not show which one it lacks. */
static ks_result check_width(const reader *r, size_t needed_width) {
    const ks_record *record = r->record;
    const size_t width = r->head->width;
    const size_t least = r->head->dialect.separator == ' ' ? width : needed_width;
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

/* Whether a record of a text table has a row to read. */
static ks_result check_record(const reader *r, size_t needed_width, bool *has_row) {
    *has_row = false;
    if (!r->record->filled || repeats_header(r))
        return KS_OK;
    if (ks_record_is_total(r->record)) {
        count_row(r, &r->out->totals);
        return KS_OK;
    }
    *has_row = true;
    return check_width(r, needed_width);
}

static ks_result read_records(const reader *readers, size_t count) {
    ks_source *source = readers->source;
    const ks_head *head = readers->head;
    size_t needed_width = 0; /* to reach every column in use; a wide table's last bodies may end */
    for (ks_role role = 0; role < KS_ROLE_COUNT; role++)
        needed_width = KS_MAX(needed_width, (size_t)(readers->layout->of[role].index + 1));
    if (source->line_count > UINT32_MAX / count)
        return KS_BAD_FILE(source, "%s", "too many rows; split the table");
    KS_TRY(reserve(readers, source->line_count * count));

    bool is_broken = false;
    for (ks_cursor cursor = head->data;; cursor.rest = source->window) {
        while (ks_record_next(&cursor, head->dialect, head->record)) {
            bool has_row = head->record->count > 0;
            if (head->format)
                is_broken |= !has_row;
            else
                KS_TRY(check_record(readers, needed_width, &has_row));
            for (size_t i = 0; has_row && i < count; i++)
                KS_TRY(add_row(&readers[i], &is_broken));
        }
        if (source->ended && ks_text_is_empty(cursor.rest))
            return KS_OK;
        KS_TRY(ks_source_advance(source, cursor.rest.at, cursor.line));
    }
}

/* Gives the reader the table's layout, with the columns of its own body. */
static void take_body(reader *r, const ks_layout *layout) {
    r->own = *layout;
    r->layout = &r->own;
    for (ks_role role = 0; role < KS_ROLE_COUNT; role++) {
        ks_column *column = &r->own.of[role];
        column->index = ks_layout_column(layout, r->number, role);
        if (column->index >= 0 && column->index != layout->of[role].index) {
            const ks_unit unit =
                ks_name_unit(&r->head->names[column->index], ks_layout_quantity(layout, role));
            column->unit = unit.label ? unit : column->unit;
        }
        r->has_parts |= role >= KS_ROLE_YEAR && role <= KS_ROLE_SECOND && column->index >= 0;
    }
    for (ks_role role = KS_ROLE_X; role <= KS_ROLE_Z; role++)
        r->axes[role - KS_ROLE_X] = axis_unit(&r->own, role, layout->of[KS_ROLE_X].unit);
    const ks_column *time = &r->own.of[KS_ROLE_TIME];
    r->has_plain_time = time->index >= 0 && !time->is_text && !time->unit.sexagesimal &&
                        !r->has_parts && !ks_layout_has(layout, KS_ROLE_DATE) &&
                        !ks_layout_has(layout, KS_ROLE_NANOSECONDS);
    if (layout->bodies) {
        const ks_body *body = &layout->bodies[r->number];
        r->name = body->columns[KS_ROLE_ID] >= 0 && !layout->of[KS_ROLE_ID].given ? "" : body->name;
    }
}

ks_result ks_rows_read(ks_source *source, const ks_head *head, const ks_layout *layout,
                       ks_rows *rows) {
    const size_t count = KS_MAX(layout->body_count, 1);
    reader *readers = ks_alloc(source->env, count, sizeof *readers);
    if (!readers)
        return KS_ERROR_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        readers[i] = (reader){source, head, .record = head->record, .out = rows, .number = i};
        take_body(&readers[i], layout);
    }
    const ks_result result = read_records(readers, count);
    ks_free(source->env, readers);
    return result;
}

void ks_rows_free(ks_env *env, ks_rows *rows) {
    ks_free(env, rows->rows.items);
    ks_free(env, rows->owners.items);
    ks_free(env, rows->values.items);
    ks_free(env, rows->lines.items);
    ks_free(env, rows->bodies.items);
    ks_labels_free(env, &rows->unused_days);
    ks_labels_free(env, &rows->ids);
    ks_labels_free(env, &rows->categories);
}
