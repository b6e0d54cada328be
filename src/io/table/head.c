/* Each dialect is tried in turn. The right one makes rows of values, and has above them a row of
 * as many names, a position among them. Titles and comments do neither. */
#include "io/table/head.h"

#include "io/table/date.h"
#include "io/table/foreign.h"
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

/* pandas names the index of a pivoted table in a row of its own, below the rows of names. */
static bool names_index(const ks_head *head) {
    const ks_text first = head->record->cells[0];
    return ks_name_is_blank(ks_text_of(head->names[0].text)) && !ks_is_missing(first) &&
           !is_value(first) && head->record->filled == 1;
}

/* Such a row of names may be of numbers. */
static bool precedes_index_name(const ks_head *head, ks_cursor at, ks_cursor next) {
    const bool precedes = !is_value(head->record->cells[0]) &&
                          ks_record_next(&next, head->dialect, head->record) && names_index(head);
    ks_record_next(&at, head->dialect, head->record);
    return precedes;
}

/* Steps over further rows of names or units, and keeps what they say. */
static void take_subheaders(ks_head *head) {
    ks_cursor next = head->data;
    for (int rows = 0; rows < MOST_SUBHEADERS && ks_record_next(&next, head->dialect, head->record);
         head->data = next) {
        if (!head->record->filled)
            continue;
        if (names_index(head)) {
            ks_name_init(&head->names[0], head->record->cells[0]);
            continue;
        }
        if (!is_subheader(head->record) && !precedes_index_name(head, head->data, next))
            return;
        head->captions[head->caption_count++] = head->data;
        for (size_t i = 0; i < head->width; i++)
            ks_name_add_note(&head->names[i], ks_record_cell(head->record, (int)i));
        rows++;
    }
}

/* Keeps the rows just above the header. The nearest also names the columns that the header leaves
 * blank, as motion-capture files do for the frame and the time. */
static void take_captions(ks_head *head, ks_cursor top) {
    const size_t most = KS_MAX_CAPTIONS - MOST_SUBHEADERS;
    for (ks_cursor at = top, next = top;
         at.line < head->header_line && ks_record_next(&next, head->dialect, head->record);
         at = next) {
        if (head->record->filled < 2)
            continue;
        memmove(head->captions + 1, head->captions, (most - 1) * sizeof at);
        head->captions[0] = at;
        head->caption_count = KS_MIN(head->caption_count + 1, most);
    }
    ks_cursor nearest = head->captions[0];
    if (!head->caption_count || !ks_record_next(&nearest, head->dialect, head->record) ||
        nearest.line != head->header_line)
        return;
    for (size_t i = 0; i < head->width && ks_name_is_blank(ks_text_of(head->names[i].text)); i++)
        ks_name_init(&head->names[i], ks_record_cell(head->record, (int)i));
}

/* How many columns each name stands for in a header such as "time,ball,,,bat,,": the blanks after
 * it, and itself. 1 if no name has blanks after it, and 0 if the groups differ. */
static size_t group_size(const ks_record *record, const survey *rows) {
    size_t size = 1;
    for (size_t start = 0, end; start < record->filled; start = end) {
        for (end = start + 1;
             end < rows->width && ks_name_is_blank(ks_record_cell(record, (int)end));)
            end++;
        if (end == rows->width) /* a separator may end each row, and a body may start unseen */
            end = KS_MAX(KS_MIN(start + size, rows->width), KS_MIN(rows->filled, end));
        end = KS_MAX(end, start + 1);
        if (ks_name_is_blank(record->cells[start]) || end - start == 1)
            continue;
        if (size > 1 && size != end - start)
            return 0;
        size = end - start;
    }
    return size;
}

/* Spells out such a header, as "time, ball x, ball y, ball z". */
static void name_groups(ks_head *head, const survey *rows, size_t size) {
    const ks_record *record = head->record;
    head->guessed_axes = (int)size;
    for (size_t i = 0; i < KS_MAX(record->filled, rows->filled) && i < rows->width;) {
        const ks_text name = ks_record_cell(record, (int)i);
        const bool is_group = !ks_name_is_blank(name) && i + size <= rows->width &&
                              ks_name_is_blank(ks_record_cell(record, (int)i + 1));
        if (!is_group)
            ks_name_init(&head->names[i++], name);
        for (size_t axis = 0; is_group && axis < size; axis++) {
            char text[KS_NAME_BYTES];
            snprintf(text, sizeof text, "%.*s %c", KS_SHOW(name), "xyz"[axis]);
            ks_name_init(&head->names[i++], ks_text_of(text));
        }
        head->width = i;
    }
}

static bool are_units(const ks_record *record) {
    for (size_t i = 0; i < record->filled; i++) {
        ks_text cell = record->cells[i];
        if (ks_text_length(cell) > 2 && strchr("([", *cell.at))
            cell = (ks_text){cell.at + 1, cell.end - 1};
        if (!ks_is_missing(cell) && !ks_text_in(cell, "px") &&
            !ks_unit_find(cell, KS_QUANTITY_TIME).label &&
            !ks_unit_find(cell, KS_QUANTITY_LENGTH).label)
            return false;
    }
    return true;
}

/* Of the rows that have such groups, takes the last before the data. */
static bool find_grouped_header(ks_head *head, ks_cursor top, const survey *rows) {
    ks_cursor found = {0}, next = top;
    size_t size = 0;
    head->dialect = rows->dialect;
    for (size_t count = 0; count < SURVEY_ROWS && rows->width; count++) {
        const ks_cursor at = next;
        if (!ks_record_next(&next, head->dialect, head->record))
            break;
        const ks_record *record = head->record;
        const size_t value_count = count_values(record).cells;
        if (value_count >= 2 && !ks_text_is_empty(record->cells[0]))
            break;
        if (!value_count && record->filled >= 2 && !are_units(record)) {
            size = group_size(record, rows);
            found = at;
        }
    }
    if (size != 2 && size != 3)
        return false;
    head->header_line = found.line;
    head->data = found;
    ks_record_next(&head->data, head->dialect, head->record);
    name_groups(head, rows, size);
    return true;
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
    if (!find_header(head, top, &(search){best, wanted, .any_width = true}) &&
        find_grouped_header(head, top, best))
        return true;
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
                       "semicolons, tabs or spaces. If it is of another format, " KS_USE_PYTHON);
}

ks_result ks_head_create(ks_env *env, ks_head *head) {
    *head = (ks_head){.record = ks_alloc(env, 1, sizeof *head->record)};
    head->names = head->record ? ks_alloc(env, KS_MAX_CELLS, sizeof *head->names) : NULL;
    return head->names ? KS_OK : KS_ERROR_OUT_OF_MEMORY;
}

void ks_head_sample(const ks_source *source, ks_head *head) {
    ks_sample s = ks_sample_start(head);
    while (ks_sample_next(head, &s))
        for (size_t i = 0; i < head->width; i++)
            if (!head->names[i].has_values)
                head->names[i].has_values = !ks_is_missing(ks_record_cell(head->record, (int)i));
    head->is_whole = source->ended && ks_text_is_empty(s.cursor.rest);
}

ks_result ks_head_read(const ks_source *source, ks_text wanted, ks_head *head) {
    KS_TRY(ks_head_create(source->env, head));
    const ks_cursor top = {source->window, 1};
    survey best = {0};
    if (choose_header(head, top, wanted, &best)) {
        take_captions(head, top);
        take_subheaders(head);
    } else if (best.width) {
        head->dialect = best.dialect;
        head->width = best.filled;
        head->data = best.first;
        memset(head->names, 0, head->width * sizeof *head->names);
    } else {
        return reject_text(source);
    }
    ks_head_sample(source, head);
    return KS_OK;
}

void ks_head_free(ks_env *env, ks_head *head) {
    ks_free(env, head->names);
    ks_free(env, head->record);
}

bool ks_sample_next(const ks_head *head, ks_sample *sample) {
    while (sample->count < SAMPLE_ROWS &&
           ks_record_next(&sample->cursor, head->dialect, head->record)) {
        if (head->record->filled && (head->format || !ks_record_is_total(head->record))) {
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
