#include "io/table/columns.h"

#include <math.h>

#include "io/table/vocabulary.h"

/* The request -------------------------------------------------------------------------------- */

static const struct {
    const char *names;
    ks_role role;
    bool geodetic;
} roles[] = {
    {"id", KS_ROLE_ID, false},
    {"time t", KS_ROLE_TIME, false},
    {"date", KS_ROLE_DATE, false},
    {"nsec", KS_ROLE_NANOSECONDS, false},
    {"x", KS_ROLE_X, false},
    {"y", KS_ROLE_Y, false},
    {"z alt altitude", KS_ROLE_Z, false},
    {"lon lng longitude", KS_ROLE_X, true},
    {"lat latitude", KS_ROLE_Y, true},
    {"ew", KS_ROLE_EAST_WEST, false},
    {"ns", KS_ROLE_NORTH_SOUTH, false},
};

static bool is_asked(const ks_request *request, ks_role role) {
    return request->places[role] || !ks_text_is_empty(request->columns[role]);
}

static ks_result parse_item(const ks_source *source, ks_text item, int place, ks_request *request) {
    ks_text column = item, unit = ks_text_cut(&column, '=');
    const ks_text name = ks_text_trim(ks_text_cut(&unit, ':'));
    size_t i = 0;
    while (i < KS_COUNT(roles) && !ks_text_in(name, roles[i].names))
        i++;
    if (i == KS_COUNT(roles))
        return KS_BAD_FILE(source,
                           "columns: \"%.*s\" is none of id, time, date, x, y, z, lat, lon and "
                           "alt; write them like id=bird,time=stamp:ms,x=3,y=4",
                           KS_SHOW(name));
    const ks_role role = roles[i].role;
    if (is_asked(request, role))
        return KS_BAD_FILE(source, "columns: %.*s is given twice", KS_SHOW(name));
    if (role == KS_ROLE_X || role == KS_ROLE_Y) {
        if (is_asked(request, KS_ROLE_X + KS_ROLE_Y - role) &&
            request->geodetic != roles[i].geodetic)
            return KS_BAD_FILE(source, "columns: %s", "give x and y, or else lat and lon");
        request->geodetic = roles[i].geodetic;
    }
    const bool listed = !memchr(item.at, '=', ks_text_length(item));
    request->places[role] = listed ? place : 0;
    request->columns[role] = ks_text_trim(listed ? (ks_text){name.end, item.end} : column);
    if (!is_asked(request, role))
        return KS_BAD_FILE(source, "columns: \"%.*s\" needs a column, or none", KS_SHOW(item));
    return KS_OK;
}

ks_result ks_request_parse(const ks_source *source, const char *text, ks_request *request) {
    *request = (ks_request){0};
    for (int role = 0; role < KS_ROLE_COUNT; role++)
        request->columns[role] = ks_text_of("");
    ks_text rest = ks_text_of(text);
    for (int place = 1; rest.at < rest.end; place++) {
        const ks_text item = ks_text_trim(ks_text_cut(&rest, ','));
        if (!ks_text_is_empty(item) && !ks_text_in(item, "- _"))
            KS_TRY(parse_item(source, item, place, request));
    }
    return KS_OK;
}

/* Choosing ----------------------------------------------------------------------------------- */

typedef struct chooser {
    const ks_source *source;
    const ks_head *head;
    ks_layout *layout;
    ks_text units[KS_ROLE_COUNT]; /* that the user gave */
} chooser;

typedef struct listing {
    char text[1024];
} listing;

static listing list_columns(const ks_head *head) {
    listing list = {""};
    if (!head->header_line)
        ks_text_append(list.text, sizeof list.text, "1 to %d, with no names", (int)head->width);
    for (size_t i = 0; i < head->width && head->header_line; i++)
        ks_text_append(list.text, sizeof list.text, "%s\"%s\"", i ? ", " : "", head->names[i].text);
    return list;
}

static uint64_t first_line(const ks_head *head) {
    return head->header_line ? head->header_line : head->data.line;
}

static int find_column(const ks_head *head, ks_text text) {
    ks_number number;
    if (ks_number_parse(text, (ks_marks){0}, &number) == KS_PARSED && !number.exponent &&
        !number.negative && number.digits <= head->width)
        return (int)number.digits - 1;
    return ks_text_is_empty(text) ? -1 : ks_name_find(head->names, head->width, text);
}

static ks_result take_asked(chooser *c, const ks_request *request, ks_role role) {
    ks_column *column = &c->layout->of[role];
    ks_text name = request->columns[role];
    const char *colon = name.end;
    while (colon > name.at && colon[-1] != ':')
        colon--;
    const int whole = find_column(c->head, name);
    const bool is_own_colon = whole >= 0 && strchr(c->head->names[whole].text, ':');
    if (colon > name.at && !is_own_colon) {
        c->units[role] = ks_text_trim((ks_text){colon, name.end});
        name = ks_text_trim((ks_text){name.at, colon - 1});
    }

    const int place = request->places[role];
    column->given = place || !ks_text_is_empty(name);
    column->index = place ? place - 1 : find_column(c->head, name);
    const char *role_name = ks_layout_role_name(c->layout, role);
    if (column->index >= (int)c->head->width)
        return KS_BAD_LINE(c->source, first_line(c->head),
                           "columns: %s is listed in place %d, but the rows have %d cells",
                           role_name, place, (int)c->head->width);
    if (column->given && column->index < 0 && !ks_text_in(name, "none -"))
        return KS_BAD_LINE(c->source, first_line(c->head),
                           "there is no column \"%.*s\" for %s; the columns are %s", KS_SHOW(name),
                           role_name, list_columns(c->head).text);
    return KS_OK;
}

static ks_result take_match(const chooser *c, ks_role role, ks_match match) {
    ks_column *column = &c->layout->of[role];
    if (column->given || column->index >= 0)
        return KS_OK;
    const char *role_name = ks_layout_role_name(c->layout, role);
    if (match.rival >= 0)
        return KS_BAD_LINE(c->source, c->head->header_line,
                           "\"%s\" (column %d) and \"%s\" (column %d) could each be %s; choose, as "
                           "in --columns %s=%d",
                           c->head->names[match.best].text, match.best + 1,
                           c->head->names[match.rival].text, match.rival + 1, role_name, role_name,
                           match.best + 1);
    /* Exports carry a column for an id that nobody gave. */
    if (role != KS_ROLE_ID || match.best < 0 || c->head->names[match.best].has_values ||
        !c->head->is_whole)
        column->index = match.best;
    return KS_OK;
}

static ks_result match_role(const chooser *c, ks_role role) {
    return take_match(c, role, ks_match_role(c->head->names, c->head->width, c->layout, role));
}

/* Once the user has chosen an axis, only its own family of columns may fill in the rest. */
static ks_result match_position(const chooser *c) {
    const ks_position_match match = ks_match_position(c->head->names, c->head->width);
    const ks_match axes[] = {match.x, {match.y, -1}, {match.z, -1}};
    const ks_column *x = &c->layout->of[KS_ROLE_X], *y = &c->layout->of[KS_ROLE_Y];
    const int chosen = x->given ? x->index : y->index;
    if (!x->given && !y->given)
        c->layout->geodetic = match.geodetic;
    else if (chosen != match.x.best && chosen != match.y && chosen != match.z)
        return KS_OK;
    for (ks_role role = KS_ROLE_X; role <= KS_ROLE_Z; role++) {
        const ks_match axis = axes[role - KS_ROLE_X];
        const bool is_pair = role == KS_ROLE_Y && match.y == match.x.best;
        if (is_pair || !ks_layout_uses(c->layout, axis.best))
            KS_TRY(take_match(c, role, axis));
    }
    return KS_OK;
}

static bool is_time_of_day(const chooser *c) {
    const int index = c->layout->of[KS_ROLE_TIME].index;
    for (ks_sample s = ks_sample_start(c->head); ks_sample_next(c->head, &s);) {
        ks_moment moment;
        const ks_text cell = ks_record_cell(c->head->record, index);
        if (!ks_is_missing(cell))
            return ks_moment_parse(cell, KS_ORDER_UNKNOWN, &moment) == KS_PARSED &&
                   !moment.has_date;
    }
    return false;
}

static ks_result match_names(const chooser *c) {
    KS_TRY(match_position(c));
    KS_TRY(match_role(c, KS_ROLE_Z));
    KS_TRY(match_role(c, KS_ROLE_TIME));
    KS_TRY(match_role(c, KS_ROLE_NANOSECONDS));
    KS_TRY(match_role(c, KS_ROLE_ID));
    if (is_time_of_day(c))
        KS_TRY(match_role(c, KS_ROLE_DATE));
    if (c->layout->geodetic) {
        KS_TRY(match_role(c, KS_ROLE_EAST_WEST));
        KS_TRY(match_role(c, KS_ROLE_NORTH_SOUTH));
    }
    return KS_OK;
}

/* Whether the `count` cells from `first` are a vector of length 1 in every sampled row. */
static bool is_unit_vector(const ks_head *head, int first, int count) {
    size_t units = 0;
    for (ks_sample s = ks_sample_start(head); ks_sample_next(head, &s);) {
        double square = 0;
        for (int i = first; i < first + count; i++) {
            ks_number number;
            const ks_parsed parsed =
                ks_number_parse(ks_record_cell(head->record, i), KS_NO_THOUSANDS, &number);
            square += parsed == KS_PARSED ? pow(ks_number_value(&number), 2) : (double)NAN;
        }
        if (square > 0 && fabs(square - 1) > 0.05) /* a lost pose is written as zeros or NaN */
            return false;
        units += square > 0;
    }
    return units > 0;
}

/* Pose files have no header, but their rotations show what they are. */
static ks_result match_poses(const chooser *c) {
    const ks_head *head = c->head;
    static const int tum[] = {0, 1, 2, 3}, kitti[] = {-1, 3, 7, 11};
    const int *columns = tum;
    if (head->width == 8 && is_unit_vector(head, 4, 4)) {
        c->layout->format = "TUM poses";
    } else if (head->width == 12 && is_unit_vector(head, 0, 3) && is_unit_vector(head, 4, 3) &&
               is_unit_vector(head, 8, 3)) {
        c->layout->format = "KITTI poses";
        c->layout->y_is_down = true;
        columns = kitti;
    } else {
        return KS_OK;
    }
    const ks_role order[] = {KS_ROLE_TIME, KS_ROLE_X, KS_ROLE_Y, KS_ROLE_Z};
    for (size_t i = 0; i < KS_COUNT(order); i++)
        KS_TRY(take_match(c, order[i], (ks_match){columns[i], -1}));
    return KS_OK;
}

static ks_result check_position(const chooser *c) {
    const ks_head *head = c->head;
    if (ks_layout_has(c->layout, KS_ROLE_X) && ks_layout_has(c->layout, KS_ROLE_Y))
        return KS_OK;
    if (head->header_line)
        return KS_BAD_LINE(c->source, head->header_line,
                           "found no x and y, nor latitude and longitude, among %s; name both, as "
                           "in --columns x=NAME,y=NAME or lat=NAME,lon=NAME",
                           list_columns(head).text);
    return KS_BAD_LINE(c->source, head->data.line,
                       "no header says what these %d columns are; add one, or list them in order, "
                       "as in --columns %s",
                       (int)head->width,
                       head->width == 2   ? "x,y"
                       : head->width == 3 ? "x,y,z or time,x,y"
                                          : "time,x,y,z or id,time,x,y");
}

/* Frames are given a rate: "30fps". */
static ks_unit parse_rate(ks_text text) {
    ks_number number;
    if ((ks_text_take_last(&text, ks_text_of("fps")) ||
         ks_text_take_last(&text, ks_text_of("hz"))) &&
        ks_number_parse(text, (ks_marks){.point = KS_MARK_DECIMAL}, &number) == KS_PARSED &&
        ks_number_value(&number) > 0)
        return (ks_unit){"frames", .factor = 1 / ks_number_value(&number)};
    return KS_NO_UNIT;
}

static ks_result take_unit(const chooser *c, ks_role role) {
    ks_column *column = &c->layout->of[role];
    const ks_quantity quantity = ks_layout_quantity(c->layout, role);
    const ks_text given = c->units[role];
    if (ks_text_is_empty(given)) {
        column->unit = ks_name_unit(&c->head->names[column->index], quantity);
        return KS_OK;
    }
    const int order = ks_text_find(given, "dmy mdy ymd");
    if (order >= 0 && (role == KS_ROLE_TIME || role == KS_ROLE_DATE)) {
        c->layout->date_order = (ks_date_order)(KS_ORDER_DMY + order);
        column->is_text = true;
        return KS_OK;
    }
    column->unit = ks_unit_find(given, quantity);
    if (!column->unit.label && role == KS_ROLE_TIME)
        column->unit = parse_rate(given);
    if (column->unit.label)
        return KS_OK;
    char known[256] = "";
    ks_unit_list(quantity, known, sizeof known);
    return KS_BAD_FILE(c->source, "columns: \"%.*s\" is no unit of %s, which takes %s%s",
                       KS_SHOW(given), ks_layout_role_name(c->layout, role),
                       role == KS_ROLE_DATE ? "dmy, mdy or ymd"
                       : *known             ? known
                                            : "none",
                       role == KS_ROLE_TIME ? ", a rate such as 30fps, dmy, mdy or ymd" : "");
}

ks_result ks_columns_choose(const ks_source *source, const ks_head *head, const ks_request *request,
                            ks_layout *layout) {
    chooser c = {.source = source, .head = head, .layout = layout};
    *layout = (ks_layout){.geodetic = request->geodetic};
    for (ks_role role = 0; role < KS_ROLE_COUNT; role++) {
        layout->of[role].unit = KS_NO_UNIT;
        KS_TRY(take_asked(&c, request, role));
    }
    if (head->header_line)
        KS_TRY(match_names(&c));
    else if (!layout->of[KS_ROLE_X].given && !layout->of[KS_ROLE_Y].given)
        KS_TRY(match_poses(&c));
    KS_TRY(check_position(&c));

    for (ks_role role = 0; role < KS_ROLE_COUNT; role++)
        if (ks_layout_has(layout, role))
            KS_TRY(take_unit(&c, role));
    ks_column *z = &layout->of[KS_ROLE_Z];
    if (z->index >= 0 && !z->given) {
        layout->z_is_depth = ks_name_is_depth(&head->names[z->index]);
        const int pair = layout->of[KS_ROLE_X].index;
        if (!z->unit.label && pair == layout->of[KS_ROLE_Y].index &&
            ks_name_has_word(&head->names[pair], "position")) /* Flightradar24 */
            z->unit = ks_unit_find(ks_text_of("ft"), KS_QUANTITY_LENGTH);
    }
    return KS_OK;
}
