#include "io/table/sheet.h"

#include "io/table/number.h"

ks_result ks_sheet_put(ks_sheet *sheet, const char *name, ks_text value) {
    ks_env *env = sheet->source->env;
    uint32_t column;
    KS_TRY(ks_labels_add(env, &sheet->names, ks_text_of(name), &column));
    if (column >= KS_MAX_CELLS)
        return KS_BAD_FILE(sheet->source, "it has more than %d different fields", KS_MAX_CELLS);
    KS_TRY(KS_RESERVE(env, sheet->cells, column + 1));
    ks_sheet_cell *cell = &sheet->cells.items[column];
    if (cell->end || ks_text_is_empty(value))
        return KS_OK;
    sheet->cells.count = KS_MAX(sheet->cells.count, column + 1);

    KS_TRY(KS_RESERVE(env, sheet->letters, sheet->letters.count + 2 * ks_text_length(value) + 2));
    char *start = sheet->letters.items + sheet->letters.count, *out = start;
    *out++ = '"';
    for (const char *at = value.at; at < value.end; at++) {
        if (*at == '"')
            *out++ = '"';
        *out++ = *at == '\n' || *at == '\r' ? ' ' : *at;
    }
    *out++ = '"';
    *cell = (ks_sheet_cell){sheet->letters.count, sheet->letters.count + (size_t)(out - start)};
    sheet->letters.count = cell->end;
    return KS_OK;
}

static ks_result add_line(ks_sheet *sheet, size_t most_bytes, uint32_t place) {
    ks_env *env = sheet->source->env;
    KS_TRY(KS_RESERVE(env, sheet->text, sheet->text.count + most_bytes));
    KS_TRY(KS_RESERVE(env, sheet->places, sheet->places.count + 1));
    sheet->places.items[sheet->places.count++] = place;
    return KS_OK;
}

ks_result ks_sheet_end_row(ks_sheet *sheet, uint64_t place) {
    if (sheet->places.count == UINT32_MAX || place > UINT32_MAX)
        return KS_BAD_FILE(sheet->source, "%s", "too many rows; split the table");
    KS_TRY(add_line(sheet, sheet->letters.count + sheet->cells.count + 1, (uint32_t)place));
    for (size_t i = 0; i < sheet->cells.count; i++) {
        const ks_sheet_cell cell = sheet->cells.items[i];
        if (i)
            sheet->text.items[sheet->text.count++] = ',';
        memcpy(sheet->text.items + sheet->text.count, sheet->letters.items + cell.start,
               cell.end - cell.start);
        sheet->text.count += cell.end - cell.start;
        sheet->cells.items[i] = (ks_sheet_cell){0};
    }
    sheet->text.items[sheet->text.count++] = '\n';
    sheet->letters.count = sheet->cells.count = 0;
    sheet->row_count++;
    return KS_OK;
}

/* The reader of rows knows a comment in a sheet for a break. */
ks_result ks_sheet_break(ks_sheet *sheet) {
    if (!sheet->row_count)
        return KS_OK;
    KS_TRY(add_line(sheet, 2, sheet->places.items[sheet->places.count - 1]));
    memcpy(sheet->text.items + sheet->text.count, "%\n", 2);
    sheet->text.count += 2;
    return KS_OK;
}

ks_result ks_sheet_name_trail(ks_sheet *sheet, ks_text given, const char *word, uint64_t number,
                              ks_text *name) {
    char unnamed[64];
    snprintf(unnamed, sizeof unnamed, "%s %" PRIu64, word, number);
    given = ks_text_trim(given);
    uint32_t label;
    KS_TRY(ks_labels_add_new(sheet->source->env, &sheet->trail_names,
                             ks_is_missing(given) ? ks_text_of(unnamed) : given, number, &label));
    *name = ks_labels_text(&sheet->trail_names, label);
    return KS_OK;
}

ks_result ks_sheet_finish(ks_sheet *sheet, ks_head *head) {
    ks_source *source = sheet->source;
    source->window = (ks_text){sheet->text.items, sheet->text.items + sheet->text.count};
    source->ended = true;
    source->line_count = sheet->places.count;
    source->places = sheet->places.items;

    KS_TRY(ks_head_create(source->env, head));
    head->format = sheet->format;
    head->is_planar = sheet->is_planar;
    head->dialect = (ks_dialect){.separator = ','};
    head->width = sheet->names.ends.count;
    head->header_line = 1;
    head->data = (ks_cursor){source->window, 1};
    memcpy(head->roles, sheet->roles, sizeof head->roles);
    for (uint32_t i = 0; i < head->width; i++)
        ks_name_init(&head->names[i], ks_labels_text(&sheet->names, i));
    ks_head_sample(source, head);
    return KS_OK;
}

void ks_sheet_clear(ks_sheet *sheet) {
    ks_env *env = sheet->source->env;
    ks_labels_free(env, &sheet->names);
    ks_labels_free(env, &sheet->trail_names);
    ks_free(env, sheet->text.items);
    ks_free(env, sheet->places.items);
    ks_free(env, sheet->letters.items);
    ks_free(env, sheet->cells.items);
    *sheet = (ks_sheet){.source = sheet->source};
}
