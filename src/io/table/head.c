/* Each dialect is tried in turn. The right one makes rows of values, and has above them a row of
 * as many names, a position among them. Titles and comments do neither. */
#include "io/table/head.h"

#include "io/table/date.h"
#include "io/table/geodetic.h"
#include "io/table/vocabulary.h"

enum {
    SURVEY_ROWS = 64,   /* of values, to judge a dialect by */
    SAMPLE_ROWS = 4096, /* to judge the form of numbers and times by */
    MOST_SUBHEADERS = 3 /* TrackMate writes two more rows of names, and one of units */
};

/* The least likely to occur by chance come first. */
static const ks_dialect dialects[] = {{'\t', false}, {';', false}, {'|', false},
                                      {',', false},  {' ', false}, {' ', true}};

static bool is_value(ks_text cell) {
    ks_number number;
    ks_moment moment;
    if (ks_number_parse(cell, KS_NO_THOUSANDS, &number) == KS_PARSED)
        return true;
    double degrees;
    if (ks_text_length(cell) > 4 && (strchr("NSEW", *cell.at) || strchr("NSEW", cell.end[-1])) &&
        (ks_angle_parse(cell, &KS_NO_UNIT, "ns", &degrees) == KS_PARSED ||
         ks_angle_parse(cell, &KS_NO_UNIT, "ew", &degrees) == KS_PARSED))
        return true;
    const ks_parsed parsed = ks_moment_parse(cell, KS_ORDER_UNKNOWN, &moment);
    return parsed == KS_PARSED || parsed == KS_AMBIGUOUS;
}

typedef struct values {
    size_t cells, bytes;
} values;

static values count_values(const ks_record *record) {
    values found = {0, 0};
    for (size_t i = 0; i < record->filled; i++) {
        if (is_value(record->cells[i])) {
            found.cells++;
            found.bytes += ks_text_length(record->cells[i]);
        }
    }
    return found;
}

/* The rows of values that a dialect finds, of the width that most of them have. */
typedef struct survey {
    ks_dialect dialect;
    size_t width, filled; /* cells, with and without those that are always empty at the end */
    size_t bytes;         /* of values */
    ks_cursor first;
} survey;

static survey survey_dialect(ks_cursor top, ks_dialect dialect, ks_record *record) {
    survey widths[SURVEY_ROWS], best = {.dialect = dialect};
    size_t width_count = 0, rows = 0;
    for (ks_cursor at = top, next = top;
         rows < SURVEY_ROWS && ks_record_next(&next, dialect, record); at = next) {
        const values found = count_values(record);
        if (found.cells < 2)
            continue;
        rows++;
        survey *same = widths;
        while (same < widths + width_count && same->width != record->count)
            same++;
        if (same == widths + width_count)
            widths[width_count++] = (survey){dialect, record->count, .first = at};
        same->bytes += found.bytes;
        same->filled = KS_MAX(same->filled, record->filled);
        if (same->bytes > best.bytes)
            best = *same;
    }
    return best;
}

/* Takes the record's cells as the names. Between spaces, "x [m]" is two cells and one name. */
static void take_names(ks_head *head, char separator) {
    const ks_record *record = head->record;
    head->width = 0;
    for (size_t i = 0; i < record->filled; i++) {
        ks_text cell = record->cells[i];
        const char next = ks_text_peek(ks_record_cell(record, (int)i + 1));
        if (separator == ' ' && (next == '[' || next == '('))
            cell.end = record->cells[++i].end;
        ks_name_init(&head->names[head->width++], cell);
    }
}

/* What is asked of a header. */
typedef struct search {
    const survey *rows;
    ks_text wanted;
    bool any_names, any_width;
} search;

static bool is_header(ks_head *head, const search *s, char separator) {
    if (head->record->filled < 2 || count_values(head->record).cells)
        return false;
    take_names(head, separator);
    if (!s->any_width && (head->width < s->rows->filled || head->width > s->rows->width))
        return false;
    return s->any_names || ks_match_position(head->names, head->width).x.best >= 0 ||
           (!ks_text_is_empty(s->wanted) && ks_name_find(head->names, head->width, s->wanted) >= 0);
}

/* A header in a comment need not have the separator of the rows. */
static bool is_commented_header(ks_head *head, const search *s) {
    const ks_text comment = head->record->comment;
    for (size_t i = 0; i < KS_COUNT(dialects); i++)
        if (ks_record_next(&(ks_cursor){comment, 0}, dialects[i], head->record) &&
            is_header(head, s, dialects[i].separator))
            return true;
    return false;
}

/* Takes the first plain row that fits, or else the last comment that does. */
static bool find_header(ks_head *head, ks_cursor top, const search *s) {
    ks_cursor found = {0};
    size_t rows = 0;
    head->dialect = s->rows->dialect;
    for (ks_cursor at = top, next = top;
         rows < SURVEY_ROWS && ks_record_next(&next, head->dialect, head->record); at = next) {
        const bool above = !s->rows->width || at.line < s->rows->first.line;
        if (!above && (found.line || s->any_names))
            break;
        rows += head->record->filled > 0 && (!above || !s->rows->width);
        if (head->record->count && is_header(head, s, head->dialect.separator)) {
            head->header_line = at.line;
            head->data = next;
            return true;
        }
        if (!head->record->count && above && !s->any_names && !s->any_width &&
            is_commented_header(head, s))
            found = at;
    }
    if (!found.line)
        return false;
    head->header_line = found.line;
    head->data = found;
    ks_record_next(&head->data, head->dialect, head->record);
    return is_commented_header(head, s);
}

static bool is_subheader(const ks_record *record) {
    size_t texts = 0;
    for (size_t i = 0; i < record->filled; i++) {
        const ks_text cell = record->cells[i];
        ks_text magnitude = cell;
        ks_text_skip(&magnitude, '-');
        if (ks_is_digit(ks_text_peek(magnitude)) || is_value(cell))
            return false;
        texts += !ks_is_missing(cell);
    }
    return texts >= 2 || (texts == 1 && ks_is_missing(record->cells[0]));
}

/* Steps over further rows of names or units, and keeps what they say. */
static void take_subheaders(ks_head *head) {
    ks_cursor next = head->data;
    for (int rows = 0; rows < MOST_SUBHEADERS && ks_record_next(&next, head->dialect, head->record);
         head->data = next) {
        if (!head->record->filled)
            continue;
        if (!is_subheader(head->record))
            return;
        for (size_t i = 0; i < head->width; i++)
            ks_name_add_note(&head->names[i], ks_record_cell(head->record, (int)i));
        rows++;
    }
}

static bool choose_header(ks_head *head, ks_cursor top, ks_text wanted, survey *best) {
    survey surveys[KS_COUNT(dialects)];
    for (size_t i = 0; i < KS_COUNT(dialects); i++) {
        surveys[i] = survey_dialect(top, dialects[i], head->record);
        if (surveys[i].width &&
            find_header(head, top, &(search){&surveys[i], wanted, false, false}))
            return true;
        if (surveys[i].bytes > best->bytes)
            *best = surveys[i];
    }
    /* A header that does not fit its rows is still the best guide to what is wrong with them. */
    for (size_t i = 0; i < KS_COUNT(dialects); i++)
        if (find_header(head, top, &(search){&surveys[i], wanted, .any_width = true}))
            return true;
    return best->width && find_header(head, top, &(search){best, wanted, .any_names = true});
}

static ks_result reject_text(const ks_source *source) {
    ks_text rest = source->window;
    while (ks_text_skip(&rest, '\n') || ks_text_skip(&rest, '\r') || ks_text_skip(&rest, ' '))
        continue;
    if (ks_text_is_empty(rest))
        return KS_BAD_FILE(source, "%s", "the file is empty");
    return KS_BAD_FILE(source, "%s",
                       "no table found: it needs rows of two or more numbers, separated by commas, "
                       "semicolons, tabs or spaces");
}

ks_result ks_head_read(const ks_source *source, ks_text wanted, ks_head *head) {
    *head = (ks_head){.record = ks_alloc(source->env, 1, sizeof *head->record)};
    head->names = head->record ? ks_alloc(source->env, KS_MAX_CELLS, sizeof *head->names) : NULL;
    if (!head->names)
        return KS_ERROR_OUT_OF_MEMORY;

    survey best = {0};
    if (choose_header(head, (ks_cursor){source->window, 1}, wanted, &best)) {
        take_subheaders(head);
    } else if (best.width) {
        head->dialect = best.dialect;
        head->width = best.filled;
        head->data = best.first;
        memset(head->names, 0, head->width * sizeof *head->names);
    } else {
        return reject_text(source);
    }

    ks_sample s = ks_sample_start(head);
    while (ks_sample_next(head, &s))
        for (size_t i = 0; i < head->width; i++)
            if (!head->names[i].has_values)
                head->names[i].has_values = !ks_is_missing(ks_record_cell(head->record, (int)i));
    head->is_whole = source->ended && ks_text_is_empty(s.cursor.rest);
    return KS_OK;
}

void ks_head_free(ks_env *env, ks_head *head) {
    ks_free(env, head->names);
    ks_free(env, head->record);
}

bool ks_sample_next(const ks_head *head, ks_sample *sample) {
    while (sample->count < SAMPLE_ROWS &&
           ks_record_next(&sample->cursor, head->dialect, head->record)) {
        if (head->record->filled) {
            sample->count++;
            return true;
        }
    }
    return false;
}

void ks_head_describe(const ks_head *head, int column, char *buffer, size_t size) {
    if (*head->names[column].text)
        ks_text_append(buffer, size, "\"%s\"", head->names[column].text);
    else
        ks_text_append(buffer, size, "column %d", column + 1);
}
