/* Splits text into records and their cells, with RFC 4180 quoting and any line ends. */
#ifndef KS_IO_TABLE_RECORD_H
#define KS_IO_TABLE_RECORD_H

#include "io/table/text.h"

enum {
    KS_MAX_CELLS = 2048 /* those beyond it in a record are dropped */
};

typedef struct ks_dialect {
    char separator;   /* a space stands for any run of spaces and tabs */
    bool joins_clock; /* between spaces, "2024-03-01 10:00:00" is one cell */
} ks_dialect;

typedef struct ks_cursor {
    ks_text rest;
    uint64_t line; /* of rest.at, from 1 */
} ks_cursor;

typedef struct ks_record {
    uint64_t line;               /* where it starts */
    ks_text comment;             /* if it is one: from after its mark to after its line end */
    size_t count;                /* 0 for a comment */
    size_t filled;               /* one past the last cell that is not empty */
    ks_text cells[KS_MAX_CELLS]; /* trimmed and unquoted; a doubled quote stays doubled */
} ks_record;

/* False, with the cursor as it was, if the text ends before a whole record does. */
bool ks_record_next(ks_cursor *cursor, ks_dialect dialect, ks_record *record);

/* Whether a record that has cells is a spreadsheet's row of sums. */
static inline bool ks_record_is_total(const ks_record *record) {
    const ks_text first = record->cells[0];
    return ks_lower(ks_text_peek(first)) == 't' && ks_text_in(first, "total totals total:");
}

/* An empty cell if the record is too short, or the index negative. */
static inline ks_text ks_record_cell(const ks_record *record, int index) {
    return (size_t)index < record->count ? record->cells[index] : ks_text_of("");
}

#endif
