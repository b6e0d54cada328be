#include "io/table/columns.h"

#include <math.h>

#include "io/table/bodies.h"
#include "io/table/calendar.h"
#include "io/table/foreign.h"
#include "io/table/identity.h"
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
    {"year", KS_ROLE_YEAR, false},
    {"month", KS_ROLE_MONTH, false},
    {"day", KS_ROLE_DAY, false},
    {"hour", KS_ROLE_HOUR, false},
    {"minute", KS_ROLE_MINUTE, false},
    {"second", KS_ROLE_SECOND, false},
    {"visible", KS_ROLE_VISIBLE, false},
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
        return KS_BAD_FILE(
            source,
            "columns: \"%.*s\" is none of id, time, date, year to second, x, y, z, lat, lon, "
            "alt and visible; write them like id=bird,time=stamp:ms,x=3,y=4",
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
    char faults[3072];            /* all that is wrong so far, to be told in one message */
    bool lacks_column;            /* so that the message should list those that there are */
} chooser;

#define ADD_FAULT(c, format, ...)                                                         \
    ks_text_append((c)->faults, sizeof(c)->faults, "%s" format, *(c)->faults ? "; " : "", \
                   __VA_ARGS__)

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

static void take_asked(chooser *c, const ks_request *request, ks_role role) {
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
    if (column->index >= (int)c->head->width) {
        ADD_FAULT(c, "columns: %s is listed in place %d, but the rows have %d cells", role_name,
                  place, (int)c->head->width);
        column->index = -1;
    } else if (column->given && column->index < 0 && !ks_text_in(name, "none -")) {
        ADD_FAULT(c, "there is no column \"%.*s\" for %s", KS_SHOW(name), role_name);
        c->lacks_column = true;
    }
}

static void take_match(chooser *c, ks_role role, ks_match match) {
    ks_column *column = &c->layout->of[role];
    if (column->given || column->index >= 0)
        return;
    const char *role_name = ks_layout_role_name(c->layout, role);
    if (match.rival >= 0)
        ADD_FAULT(c,
                  "\"%s\" (column %d) and \"%s\" (column %d) could each be %s; choose, as in "
                  "--columns %s=%d%s",
                  c->head->names[match.best].text, match.best + 1, c->head->names[match.rival].text,
                  match.rival + 1, role_name, role_name, match.best + 1,
                  role == KS_ROLE_X ? ", or take each as a body with x=all" : "");
    /* Exports carry a column for an id that nobody gave. */
    if (role != KS_ROLE_ID || match.best < 0 || c->head->names[match.best].has_values ||
        !c->head->is_whole)
        column->index = match.best;
}

static void match_role(chooser *c, ks_role role) {
    if (!c->layout->of[role].given && !ks_layout_has(c->layout, role))
        take_match(c, role, ks_match_role(c->head->names, c->head->width, c->layout, role));
}

/* Once the user has chosen an axis, only its own family of columns may fill in the rest. */
static void match_position(chooser *c) {
    const ks_position_match match = ks_match_position(c->head->names, c->head->width);
    const ks_match axes[] = {match.x, {match.y, -1}, {match.z, -1}};
    const ks_column *x = &c->layout->of[KS_ROLE_X], *y = &c->layout->of[KS_ROLE_Y];
    const int chosen = x->given ? x->index : y->index;
    if (!x->given && !y->given)
        c->layout->geodetic = match.geodetic;
    else if (chosen != match.x.best && chosen != match.y && chosen != match.z)
        return;
    for (ks_role role = KS_ROLE_X; role <= KS_ROLE_Z; role++) {
        const ks_match axis = axes[role - KS_ROLE_X];
        const bool is_pair = role == KS_ROLE_Y && match.y == match.x.best;
        if (is_pair || !ks_layout_uses(c->layout, axis.best))
            take_match(c, role, axis);
    }
}

static bool holds_flags(const ks_head *head, int column) {
    for (ks_sample s = ks_sample_start(head); ks_sample_next(head, &s);) {
        const ks_text cell = ks_record_cell(head->record, column);
        if (!ks_is_missing(cell) && !ks_is_true(cell) && !ks_is_false(cell) &&
            !ks_text_equal(cell, ks_text_of(head->names[column].text)))
            return false;
    }
    return true;
}

/* Where a table says which rows are visible, that has the last word on its outliers. */
static void match_flags(chooser *c) {
    const ks_head *head = c->head;
    ks_layout *layout = c->layout;
    ks_column *visible = &layout->of[KS_ROLE_VISIBLE];
    if (visible->given)
        return;
    if (visible->index < 0)
        visible->index = ks_match_role(head->names, head->width, layout, KS_ROLE_VISIBLE).best;
    if (visible->index >= 0 && !holds_flags(head, visible->index))
        visible->index = -1;
    for (int i = 0; i < (int)head->width && visible->index < 0; i++)
        if (ks_name_has_word(&head->names[i], "outlier outliers isoutlier") &&
            !ks_name_has_word(&head->names[i], "not non no") &&
            layout->outlier_count < KS_MAX_OUTLIER_COLUMNS && holds_flags(head, i))
            layout->outliers[layout->outlier_count++] = i;
}

static void match_names(chooser *c) {
    if (!c->layout->bodies) {
        match_position(c);
        match_role(c, KS_ROLE_Z);
    }
    match_role(c, KS_ROLE_TIME);
    match_role(c, KS_ROLE_NANOSECONDS);
    match_role(c, KS_ROLE_ID);
    match_flags(c);
    if (c->layout->geodetic && !c->layout->bodies) {
        match_role(c, KS_ROLE_EAST_WEST);
        match_role(c, KS_ROLE_NORTH_SOUTH);
    }
}

/* What another format has settled counts as given. */
static void take_formats_roles(const chooser *c) {
    const ks_head *head = c->head;
    if (!c->layout->of[KS_ROLE_X].given && !c->layout->of[KS_ROLE_Y].given)
        c->layout->geodetic = !head->is_planar;
    for (ks_role role = 0; role < KS_ROLE_COUNT; role++) {
        ks_column *column = &c->layout->of[role];
        if (head->roles[role] && !column->given) {
            column->index = find_column(head, ks_text_of(head->roles[role]));
            column->given = true;
        }
    }
    c->layout->format = head->format;
}

/* Looks for a group of columns for each body, unless the user has chosen a position. Takes from
 * the request what that fulfils. */
static ks_result match_bodies(const chooser *c, ks_request *request) {
    const ks_head *head = c->head;
    ks_layout *layout = c->layout;
    ks_text *x = &request->columns[KS_ROLE_X];
    ks_text x_name = *x, y_name = request->columns[KS_ROLE_Y];
    x_name = ks_text_cut(&x_name, ':');
    ks_body_search search = {.take_all = ks_text_in(x_name, "all") && find_column(head, x_name) < 0,
                             .color = request->columns[KS_ROLE_COLOR]};
    if (search.take_all)
        x->at = x_name.end;
    if (!head->header_line || head->format || request->places[KS_ROLE_X] ||
        request->places[KS_ROLE_Y] || !ks_text_is_empty(ks_text_cut(&y_name, ':')) ||
        !(search.take_all || ks_text_is_empty(x_name)))
        return KS_OK;
    search.has_id = ks_match_role(head->names, head->width, layout, KS_ROLE_ID).best >= 0;
    KS_TRY(ks_bodies_find(c->source, head, &search, layout));
    if (layout->bodies && layout->bodies->columns[KS_ROLE_COLOR] >= 0)
        request->columns[KS_ROLE_COLOR] = ks_text_of("");
    return KS_OK;
}

/* The table's own columns are those of the first body that has each. */
static void take_first_body(ks_layout *layout) {
    for (size_t i = 0; i < layout->body_count; i++)
        for (ks_role role = 0; role < KS_ROLE_COUNT; role++)
            if (!layout->of[role].given && !ks_layout_has(layout, role))
                layout->of[role].index = layout->bodies[i].columns[role];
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
static void match_poses(chooser *c) {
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
        return;
    }
    const ks_role order[] = {KS_ROLE_TIME, KS_ROLE_X, KS_ROLE_Y, KS_ROLE_Z};
    for (size_t i = 0; i < KS_COUNT(order); i++)
        take_match(c, order[i], (ks_match){columns[i], -1});
}

/* Whether rows of another width keep coming between those of data, as in a file of frames. */
static bool has_blocks(const ks_head *head) {
    size_t blocks = 0;
    bool was_row = false;
    for (ks_sample s = ks_sample_start(head); ks_sample_next(head, &s);) {
        const bool is_row =
            head->record->count >= head->width && head->record->filled <= head->width;
        blocks += is_row && !was_row;
        was_row = is_row;
    }
    return blocks >= 2;
}

static void check_position(chooser *c) {
    const ks_head *head = c->head;
    const ks_layout *layout = c->layout;
    if ((ks_layout_has(layout, KS_ROLE_X) && ks_layout_has(layout, KS_ROLE_Y)) ||
        (*c->faults && layout->of[KS_ROLE_X].given && layout->of[KS_ROLE_Y].given))
        return;
    if (!head->header_line) {
        ADD_FAULT(c,
                  "no header says what these %d columns are; add one, or list them in order, as in "
                  "--columns %s",
                  (int)head->width,
                  head->width == 2   ? "x,y"
                  : head->width == 3 ? "x,y,z or time,x,y"
                                     : "time,x,y,z or id,time,x,y");
        return;
    }
    const bool no_time = !ks_layout_is_timed(layout) && !layout->of[KS_ROLE_TIME].given;
    const bool no_id = !ks_layout_has(layout, KS_ROLE_ID) && !layout->of[KS_ROLE_ID].given;
    ADD_FAULT(c,
              "found no x and y, nor latitude and longitude, among %s; name both, as in --columns "
              "x=NAME,y=NAME or lat=NAME,lon=NAME%s%s",
              list_columns(head).text,
              no_time ? ". Found no time either; if there is one, add time=NAME" : "",
              no_id ? ". Found no id; if there are several trails, add id=NAME" : "");
    c->lacks_column = false;
}

static ks_result report_faults(const chooser *c, const ks_request *request) {
    if (!*c->faults)
        return KS_OK;
    if (!ks_layout_has(c->layout, KS_ROLE_X) && !is_asked(request, KS_ROLE_X) &&
        c->head->dialect.separator == ' ' && has_blocks(c->head))
        return KS_NO_TABLE(c->source, "blocks of rows with other lines between them");
    return KS_BAD_LINE(c->source, first_line(c->head), "%s%s%s", c->faults,
                       c->lacks_column ? "; the columns are " : "",
                       c->lacks_column ? list_columns(c->head).text : "");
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
    *layout = (ks_layout){.geodetic = request->geodetic, .unused_day = -1};
    ks_request rest = *request;
    for (ks_role role = 0; role < KS_ROLE_COUNT; role++)
        layout->of[role] = (ks_column){.index = -1, .unit = KS_NO_UNIT};
    KS_TRY(match_bodies(&c, &rest));
    for (ks_role role = 0; role < KS_ROLE_COUNT; role++)
        take_asked(&c, &rest, role);
    take_first_body(layout);
    if (head->format)
        take_formats_roles(&c);
    if (head->header_line)
        match_names(&c);
    else if (!layout->of[KS_ROLE_X].given && !layout->of[KS_ROLE_Y].given)
        match_poses(&c);
    check_position(&c);
    KS_TRY(report_faults(&c, request));

    KS_TRY(ks_identity_check(source, head, layout));
    if (ks_layout_has(layout, KS_ROLE_TIME))
        KS_TRY(take_unit(&c, KS_ROLE_TIME));
    const int time = layout->of[KS_ROLE_TIME].index;
    KS_TRY(ks_calendar_choose(source, head, layout));
    for (ks_role role = 0; role < KS_ROLE_COUNT; role++)
        if (ks_layout_has(layout, role) && role != KS_ROLE_NANOSECONDS &&
            (role != KS_ROLE_TIME || (time < 0 && !ks_text_is_empty(c.units[role]))))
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
