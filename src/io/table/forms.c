#include "io/table/forms.h"

#include <math.h>

static ks_text cell_of(const ks_head *head, const ks_layout *layout, ks_role role) {
    return ks_record_cell(head->record, layout->of[role].index);
}

/* Numbers such as 0,5 and 1,234.5 have one reading, and so show how 1,234 is meant. */
static ks_marks learn_marks(const ks_head *head, const ks_layout *layout) {
    static const ks_role numeric[] = {KS_ROLE_TIME, KS_ROLE_X, KS_ROLE_Y, KS_ROLE_Z, KS_ROLE_COLOR};
    bool points = false, commas = false, lone_points = false, lone_commas = false;
    for (ks_sample s = ks_sample_start(head); ks_sample_next(head, &s);) {
        for (size_t i = 0; i < KS_COUNT(numeric) * KS_MAX(layout->body_count, 1); i++) {
            const int column =
                ks_layout_column(layout, i / KS_COUNT(numeric), numeric[i % KS_COUNT(numeric)]);
            ks_number number;
            const ks_parsed parsed =
                ks_number_parse(ks_record_cell(head->record, column), (ks_marks){0}, &number);
            points |= parsed == KS_PARSED && number.decimal_mark == '.';
            commas |= parsed == KS_PARSED && number.decimal_mark == ',';
            lone_points |= parsed == KS_AMBIGUOUS && number.decimal_mark == '.';
            lone_commas |= parsed == KS_AMBIGUOUS && number.decimal_mark == ',';
        }
    }
    if (commas)
        return (ks_marks){KS_MARK_UNKNOWN, points ? KS_MARK_UNKNOWN : KS_MARK_DECIMAL};
    if (points)
        return (ks_marks){KS_MARK_DECIMAL, KS_MARK_THOUSANDS};
    /* Semicolons are what a spreadsheet separates with where the comma is taken. */
    const bool comma_is_taken = head->dialect.separator == ';' && lone_commas && !lone_points;
    return (ks_marks){KS_MARK_DECIMAL, comma_is_taken ? KS_MARK_DECIMAL : KS_MARK_UNKNOWN};
}

/* A date that only one order allows, such as 31/01/2024, settles the order of them all. */
static ks_date_order learn_date_order(const ks_head *head, const ks_layout *layout, ks_role role) {
    for (ks_sample s = ks_sample_start(head); ks_sample_next(head, &s);) {
        const ks_text cell = cell_of(head, layout, role);
        ks_moment moment;
        if (ks_moment_parse(cell, KS_ORDER_UNKNOWN, &moment) != KS_AMBIGUOUS)
            continue;
        ks_date_order allowed = KS_ORDER_UNKNOWN;
        int count = 0;
        for (ks_date_order order = KS_ORDER_DMY; order <= KS_ORDER_YMD; order++) {
            if (ks_moment_parse(cell, order, &moment) == KS_PARSED) {
                allowed = order;
                count++;
            }
        }
        if (count == 1)
            return allowed;
    }
    return KS_ORDER_UNKNOWN;
}

/* What the sampled cells of a column have in common. */
typedef struct tally {
    size_t numbers, texts;
    double greatest; /* in magnitude */
    uint64_t greatest_line;
    size_t stamps; /* like 20240301, 2024030110 and so on down to milliseconds */
    size_t stamp_digits;
    size_t six_digits;
    size_t clocks;  /* like 094935 */
    size_t serials; /* like 45352.4511, a whole second as a spreadsheet's day */
    bool long_fraction;
} tally;

static bool is_serial(double value) {
    const double year_1970 = 25569, year_2100 = 73051, seconds = value * KS_DAY_SECONDS;
    return value > year_1970 && value < year_2100 && fabs(seconds - round(seconds)) < 0.05;
}

/* How many digits the packed date has, or 0 if the cell is none. */
static size_t stamp_digits(ks_text cell, double value) {
    const size_t digits = value >= 1 && value < 1e18 ? (size_t)log10(value) + 1 : 0;
    if (digits != 8 && digits != 10 && digits != 12 && digits != 14 && digits != 17)
        return 0;
    const double year = value / pow(10, (double)digits - 4);
    ks_moment moment;
    const bool is_stamp = year >= 1840 && year < 2100 && (digits == 14 || value == floor(value)) &&
                          ks_moment_parse(cell, KS_ORDER_YMD, &moment) == KS_PARSED;
    return is_stamp ? digits : 0;
}

static tally tally_column(const ks_head *head, const ks_layout *layout, ks_role role) {
    tally t = {0};
    for (ks_sample s = ks_sample_start(head); ks_sample_next(head, &s);) {
        ks_text cell = cell_of(head, layout, role);
        ks_number number;
        const ks_parsed parsed = ks_number_parse(cell, KS_NO_THOUSANDS, &number);
        t.texts += parsed == KS_MALFORMED;
        if (parsed != KS_PARSED)
            continue;
        const double value = fabs(ks_number_value(&number));
        t.numbers++;
        if (value > t.greatest) {
            t.greatest = value;
            t.greatest_line = head->record->line;
        }
        t.serials += is_serial(value);
        t.long_fraction |= fabs(value * 1e4 - round(value * 1e4)) > 1e-3;

        const size_t digits = stamp_digits(cell, value);
        t.stamps += digits > 0;
        t.stamp_digits = KS_MAX(t.stamp_digits, digits);

        ks_moment moment;
        const ks_text whole = ks_text_cut(&cell, '.');
        t.six_digits += ks_text_length(whole) == 6 && value == floor(value);
        t.clocks +=
            ks_text_length(whole) == 6 && ks_moment_parse_hhmmss(whole, true, &moment) == KS_PARSED;
    }
    return t;
}

/* Since 1970, the years 1990 to 2100 come to a different size of number in each unit. */
static ks_unit find_epoch_unit(double time) {
    static const char *const names[] = {"s", "ms", "us", "ns"};
    for (size_t i = 0; i < KS_COUNT(names); i++, time /= 1000)
        if (time > 6.3e8 && time < 4.1e9)
            return ks_unit_find(ks_text_of(names[i]), KS_QUANTITY_TIME);
    return KS_NO_UNIT;
}

static ks_result learn_time(const ks_source *source, const ks_head *head, ks_layout *layout) {
    ks_column *time = &layout->of[KS_ROLE_TIME];
    const tally t = tally_column(head, layout, KS_ROLE_TIME);
    time->is_text |= t.texts > t.numbers;
    if (time->is_text || time->unit.label || !t.numbers)
        return KS_OK;

    const int date = ks_name_find(head->names, head->width, ks_text_of("date"));
    const bool is_yyyymmdd = date == time->index && t.greatest > 1.9e7 && t.greatest < 2.1e7;
    /* A count passes for a stamp in at most 60 rows of 100. The rest of a column of stamps are
     * mistakes, which reading will point out. */
    if (4 * t.stamps > 3 * t.numbers || is_yyyymmdd) {
        time->is_text = true;
        if (t.stamp_digits <= 12 && !is_yyyymmdd)
            KS_WARN_FILE(source,
                         "the times are taken as dates of the form %.*s; if they are a count, give "
                         "its unit, as in --columns time=:s",
                         (int)t.stamp_digits, "YYYYMMDDhhmm");
    } else if (date == time->index && t.six_digits == t.numbers) {
        return KS_BAD_LINE(source, t.greatest_line, "%s",
                           "the dates have six digits, and so several readings; give --columns "
                           "time=:ymd, :dmy or :mdy, or time=:s if they are seconds");
    } else if (t.clocks == t.numbers && date >= 0 && date != time->index) {
        time->unit = ks_unit_find(ks_text_of("hhmmss"), KS_QUANTITY_TIME);
    } else if (t.serials == t.numbers &&
               (t.long_fraction || ks_name_has_word(&head->names[time->index],
                                                    "date datetime iso isotime basedatetime"))) {
        return KS_BAD_LINE(source, t.greatest_line, "%s",
                           "the times look like a spreadsheet's serial dates, which count days; "
                           "give --columns time=:days if they are, or time=:s if not");
    } else {
        time->unit = find_epoch_unit(t.greatest);
        if (!time->unit.label && t.greatest > 1e10)
            return KS_BAD_LINE(source, t.greatest_line, "%s",
                               "the time is too great for seconds, and is no date since 1970 in "
                               "another unit; give its unit, as in --columns time=:ns");
    }
    return KS_OK;
}

ks_result ks_forms_learn(const ks_source *source, const ks_head *head, char decimal_mark,
                         ks_layout *layout) {
    if (decimal_mark == '.')
        layout->marks = (ks_marks){KS_MARK_DECIMAL, KS_MARK_THOUSANDS};
    else if (decimal_mark == ',')
        layout->marks = (ks_marks){KS_MARK_THOUSANDS, KS_MARK_DECIMAL};
    else
        layout->marks = learn_marks(head, layout);

    const tally colors = tally_column(head, layout, KS_ROLE_COLOR);
    layout->of[KS_ROLE_COLOR].is_text = colors.texts > colors.numbers;

    KS_TRY(learn_time(source, head, layout));
    const bool has_date = ks_layout_has(layout, KS_ROLE_DATE);
    if (!layout->date_order && (has_date || layout->of[KS_ROLE_TIME].is_text))
        layout->date_order = learn_date_order(head, layout, has_date ? KS_ROLE_DATE : KS_ROLE_TIME);
    return KS_OK;
}
