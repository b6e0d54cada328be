#include "io/table/calendar.h"

#include <math.h>

#include "io/table/vocabulary.h"

enum {
    PARTS = KS_ROLE_SECOND - KS_ROLE_YEAR + 1
};

/* From the year on. Where a name is in two lists, its first column goes to the first. */
static const char *const part_names[PARTS] = {
    "year yr yyyy yy years",
    "month mon mo mth mm months",
    "day dy dd dom dayofmonth doy yday jday dayofyear julianday",
    "hour hr hh hours hrs hhmm hhmmss timeofday clock",
    "minute min mn mi mm minutes mins",
    "second sec ss seconds secs",
};

typedef struct chooser {
    const ks_source *source;
    const ks_head *head;
    ks_layout *layout;
    int found[KS_ROLE_COUNT]; /* the date and the parts that the header or the user names; or -1 */
} chooser;

/* What the sampled cells of a column are. */
typedef struct cells {
    size_t count, numbers;
    size_t dates, clocks; /* as text; a date and a time together count as both */
    size_t hhmm, hhmmss;  /* numbers that could be times of day of four digits and of six */
    size_t hundreds;
    bool is_padded; /* as in "0600" */
    double greatest;
} cells;

static cells survey(const ks_head *head, int column) {
    cells c = {0};
    for (ks_sample s = ks_sample_start(head); column >= 0 && ks_sample_next(head, &s);) {
        const ks_text cell = ks_record_cell(head->record, column);
        ks_number number;
        ks_moment moment;
        const ks_parsed as_number = ks_number_parse(cell, KS_NO_THOUSANDS, &number);
        if (as_number == KS_MISSING)
            continue;
        const size_t whole = ks_text_length(ks_text_cut(&(ks_text){cell.at, cell.end}, '.'));
        const ks_parsed parsed = ks_moment_parse(cell, KS_ORDER_UNKNOWN, &moment);
        const bool is_moment = parsed == KS_PARSED || parsed == KS_AMBIGUOUS;
        c.count++;
        if (as_number != KS_PARSED) {
            c.dates += is_moment && moment.has_date;
            c.clocks += is_moment && memchr(cell.at, ':', ks_text_length(cell));
            continue;
        }
        const double value = ks_number_value(&number);
        c.numbers++;
        c.dates += parsed == KS_PARSED && whole == 8;
        c.greatest = fmax(c.greatest, fabs(value));
        c.hhmm += ks_moment_parse_hhmmss(cell, false, &moment) == KS_PARSED;
        c.hhmmss += whole == 6 && ks_moment_parse_hhmmss(cell, true, &moment) == KS_PARSED;
        c.hundreds += fmod(value, 100) == 0;
        c.is_padded |= whole == 4 && *cell.at == '0';
    }
    return c;
}

static bool is_part_name(const ks_name *name, const char *list) {
    const ks_key key = ks_name_key(name, KS_QUANTITY_NONE);
    ks_text text = ks_text_of(key.text);
    for (ks_text rest = ks_text_of("utc gmt local gps obs"); rest.at < rest.end;) {
        const ks_text word = ks_text_cut(&rest, ' ');
        if (ks_text_take(&text, word) || ks_text_take_last(&text, word))
            break;
    }
    return ks_text_in(text, list) && name->has_values;
}

static bool is_found(const chooser *c, int column) {
    for (ks_role role = KS_ROLE_DATE; role <= KS_ROLE_SECOND; role++)
        if (c->found[role] == column)
            return true;
    return false;
}

static void find_parts(chooser *c) {
    const ks_layout *layout = c->layout;
    const ks_column *time = &layout->of[KS_ROLE_TIME];
    for (ks_role role = KS_ROLE_YEAR; role <= KS_ROLE_SECOND; role++) {
        for (int i = 0; i < (int)c->head->width && c->found[role] < 0 && !layout->of[role].given;
             i++) {
            const ks_name *name = &c->head->names[i];
            const bool is_free = !ks_layout_uses(layout, i) || (i == time->index && !time->given);
            const bool may_be = role != KS_ROLE_MONTH || c->found[KS_ROLE_YEAR] >= 0 ||
                                strcmp(name->words, "mm") != 0;
            if (is_part_name(name, part_names[role - KS_ROLE_YEAR]) && is_free && may_be &&
                !is_found(c, i))
                c->found[role] = i;
        }
    }
    const int day = c->found[KS_ROLE_DAY];
    if (day >= 0 && !layout->of[KS_ROLE_MONTH].given && c->found[KS_ROLE_YEAR] >= 0 &&
        is_part_name(&c->head->names[day], "doy yday jday dayofyear julianday")) {
        for (int i = 0; i < (int)c->head->width; i++) /* the day of the month goes with a month */
            if (is_part_name(&c->head->names[i], "day dy dd dom dayofmonth"))
                c->found[KS_ROLE_DAY] = i;
        if (c->found[KS_ROLE_DAY] == day)
            c->found[KS_ROLE_MONTH] = -1;
    }
}

static bool has(const chooser *c, ks_role role) {
    return c->found[role] >= 0;
}

static bool has_year_and_more(const chooser *c) {
    return has(c, KS_ROLE_YEAR) && (has(c, KS_ROLE_MONTH) || has(c, KS_ROLE_DAY));
}

static void use(const chooser *c, ks_role first, ks_role last) {
    for (ks_role role = first; role <= last; role++)
        c->layout->of[role].index = c->found[role];
}

static void use_day(const chooser *c) {
    if (has(c, KS_ROLE_DATE)) {
        use(c, KS_ROLE_DATE, KS_ROLE_DATE);
    } else if (has_year_and_more(c)) {
        use(c, KS_ROLE_YEAR, KS_ROLE_DAY);
    } else if (has(c, KS_ROLE_DAY)) {
        use(c, KS_ROLE_MONTH, KS_ROLE_DAY);
        if (has(c, KS_ROLE_MONTH))
            KS_WARN_FILE(c->source, "%s",
                         "no column gives the year, so times count from the start of a leap year");
    }
}

static void use_milliseconds(const chooser *c) {
    ks_column *fraction = &c->layout->of[KS_ROLE_NANOSECONDS];
    for (int i = 0; i < (int)c->head->width && has(c, KS_ROLE_SECOND) && !fraction->given; i++)
        if (is_part_name(&c->head->names[i], KS_MILLISECOND_NAMES) && !ks_layout_uses(c->layout, i))
            *fraction = (ks_column){i, .unit = {"milliseconds", .exponent = 6, .factor = 1}};
}

static int column_of_day(const chooser *c) {
    return c->found[has(c, KS_ROLE_DATE)  ? KS_ROLE_DATE
                    : has(c, KS_ROLE_DAY) ? KS_ROLE_DAY
                                          : KS_ROLE_MONTH];
}

/* In a game, minutes and seconds may start again. */
static bool has_periods(const chooser *c) {
    for (size_t i = 0; i < c->head->width; i++)
        if (ks_name_has_word(&c->head->names[i], "period half quarter"))
            return true;
    return false;
}

/* Whether the day changes from one row of a trail to the next, and where a number that is the time
 * then first falls. */
static bool day_changes(const chooser *c, uint64_t *falls_at) {
    const ks_head *head = c->head;
    const int day = column_of_day(c);
    ks_text last_day = {0}, last_id = {0};
    double last_time = NAN;
    bool changes = false;
    *falls_at = 0;
    for (ks_sample s = ks_sample_start(head); ks_sample_next(head, &s);) {
        const ks_text this_day = ks_record_cell(head->record, day);
        const ks_text id = ks_record_cell(head->record, c->layout->of[KS_ROLE_ID].index);
        const ks_text cell = ks_record_cell(head->record, c->layout->of[KS_ROLE_TIME].index);
        ks_number number;
        if (ks_number_parse(cell, KS_NO_THOUSANDS, &number) != KS_PARSED)
            continue;
        const double time = ks_number_value(&number);
        if (last_day.at && !ks_text_equal(this_day, last_day)) {
            changes = true;
            if (time <= last_time && ks_text_equal(id, last_id) && !*falls_at)
                *falls_at = head->record->line;
        }
        last_day = this_day;
        last_id = id;
        last_time = time;
    }
    return changes;
}

/* A number beside a date may be a time of day, in some form, or may run on from day to day. */
static ks_result choose_for_number(const chooser *c, const cells *t) {
    ks_column *time = &c->layout->of[KS_ROLE_TIME];
    const char *name = c->head->names[time->index].text;
    if (!time->unit.label && t->hhmmss == t->count) {
        time->unit = ks_unit_find(ks_text_of("hhmmss"), KS_QUANTITY_TIME);
    } else if (!time->unit.label && t->hhmm == t->count &&
               (t->is_padded || (t->hundreds == t->count && t->greatest >= 600) ||
                is_part_name(&c->head->names[time->index],
                             part_names[KS_ROLE_HOUR - KS_ROLE_YEAR]))) {
        time->unit = ks_unit_find(ks_text_of("hhmm"), KS_QUANTITY_TIME);
    }
    uint64_t falls_at;
    const bool changes = day_changes(c, &falls_at);
    if (time->unit.sexagesimal) {
        /* One day alone may be written in a form that has several readings. */
        const cells dates = survey(c->head, c->found[KS_ROLE_DATE]);
        if (changes || dates.dates == dates.count)
            use_day(c);
        return KS_OK;
    }
    const bool is_counter =
        ks_name_rank(&c->head->names[time->index], KS_ROLE_TIME) >= KS_RANK_COUNTER;
    if (time->given || is_counter || c->layout->of[KS_ROLE_DATE].given)
        return KS_OK;
    if (falls_at && time->unit.label)
        use_day(c);
    else if (falls_at)
        return KS_BAD_LINE(c->source, falls_at,
                           "\"%s\" starts again with each date, in a unit that is not clear; give "
                           "--columns time=:hhmm, :hhmmss, :h, :min or :s, or date=none",
                           name);
    else
        c->layout->unused_day = column_of_day(c);
    if (!changes && !time->unit.label && c->layout->geodetic && t->greatest <= 24)
        KS_WARN_FILE(c->source,
                     "\"%s\" is taken as seconds; if it is the hour of the day, give --columns "
                     "hour=%s",
                     name, name);
    return KS_OK;
}

static ks_result find_date(chooser *c) {
    const ks_column *date = &c->layout->of[KS_ROLE_DATE];
    if (date->given)
        return KS_OK;
    const ks_match match = ks_match_role(c->head->names, c->head->width, c->layout, KS_ROLE_DATE);
    if (match.rival >= 0 && ks_layout_has(c->layout, KS_ROLE_TIME))
        return KS_BAD_LINE(c->source, c->head->header_line,
                           "columns %d and %d could each be date; choose, as in --columns date=%d",
                           match.best + 1, match.rival + 1, match.best + 1);
    const cells d = survey(c->head, match.best);
    const bool is_day_number = d.numbers == d.count && d.greatest < 10000;
    if (!is_day_number && !d.clocks)
        c->found[KS_ROLE_DATE] = match.best;
    return KS_OK;
}

ks_result ks_calendar_choose(const ks_source *source, const ks_head *head, ks_layout *layout) {
    ks_column *time = &layout->of[KS_ROLE_TIME];
    const ks_column *date = &layout->of[KS_ROLE_DATE];
    chooser c = {.source = source, .head = head, .layout = layout};
    bool parts_given = false;
    for (ks_role role = 0; role < KS_ROLE_COUNT; role++) {
        c.found[role] = layout->of[role].index;
        parts_given |= role >= KS_ROLE_YEAR && role <= KS_ROLE_SECOND && c.found[role] >= 0;
    }
    cells t = survey(head, time->index);
    const bool is_bare_date = t.dates * 2 > t.count && !t.clocks;
    const bool says_all = !is_bare_date && (t.dates * 2 > t.count || t.greatest > 240000);
    const bool is_refused = (time->given && time->index < 0) || (date->given && date->index < 0);
    if (!parts_given && (says_all || is_refused || !head->header_line))
        return KS_OK;
    find_parts(&c);

    if (is_bare_date && !parts_given && (time->given || !has(&c, KS_ROLE_HOUR)))
        return KS_OK;
    if (is_bare_date && !has_year_and_more(&c))
        c.found[KS_ROLE_DATE] = time->index;
    else
        KS_TRY(find_date(&c));
    if (c.found[KS_ROLE_DAY] == c.found[KS_ROLE_DATE])
        c.found[KS_ROLE_DAY] = -1;
    const bool has_day = has(&c, KS_ROLE_DATE) || has_year_and_more(&c);
    const bool has_clock = has(&c, KS_ROLE_HOUR) && (has_day || has(&c, KS_ROLE_MINUTE));
    if (!time->given && (is_bare_date || (parts_given && !t.clocks) ||
                         (is_found(&c, time->index) &&
                          (has_clock || (has(&c, KS_ROLE_MINUTE) && !has_periods(&c))))))
        *time = (ks_column){.index = -1, .unit = KS_NO_UNIT};

    /* An hour may turn out to be a whole time of day. */
    const cells hours = survey(head, time->index < 0 ? c.found[KS_ROLE_HOUR] : -1);
    if (hours.clocks || (has_day && hours.greatest >= 100 && !has(&c, KS_ROLE_MINUTE))) {
        time->index = c.found[KS_ROLE_HOUR];
        layout->of[KS_ROLE_HOUR].index = c.found[KS_ROLE_HOUR] = -1;
        t = hours;
    }
    if (time->index >= 0 && t.clocks)
        use_day(&c);
    else if (time->index >= 0 && has_day && t.count && !has(&c, KS_ROLE_HOUR))
        return choose_for_number(&c, &t);
    else if (time->index < 0 &&
             (has_day || has_clock || parts_given ||
              (has(&c, KS_ROLE_HOUR) && has(&c, KS_ROLE_DAY)) ||
              (has(&c, KS_ROLE_MINUTE) && has(&c, KS_ROLE_SECOND) && !has_periods(&c)))) {
        use_day(&c);
        use(&c, KS_ROLE_HOUR, KS_ROLE_SECOND);
        use_milliseconds(&c);
        if (parts_given && !has(&c, KS_ROLE_DATE))
            use(&c, KS_ROLE_YEAR, KS_ROLE_DAY);
    }
    return KS_OK;
}
