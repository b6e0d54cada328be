/* A table that is put together in memory from a file of another format. It is then read as any
 * other, so that its fields can be chosen, given units and coloured by in the same way. */
#ifndef KS_IO_TABLE_SHEET_H
#define KS_IO_TABLE_SHEET_H

#include "io/table/head.h"
#include "io/table/labels.h"

typedef struct ks_sheet_cell {
    size_t start, end; /* among the row's letters */
} ks_sheet_cell;

/* Starts as zeros, but for its source. */
typedef struct ks_sheet {
    ks_source *source;
    const char *format; /* its name */
    bool is_planar;     /* the positions are x and y, and not angles */
    /* The name of the column for a role: "" for none, and null to go by the names. */
    const char *roles[KS_ROLE_COUNT];

    ks_labels names, trail_names;
    KS_ARRAY(char) text;       /* the finished rows, as CSV */
    KS_ARRAY(uint32_t) places; /* for each line of that */
    size_t row_count;
    KS_ARRAY(char) letters; /* of the row in hand */
    KS_ARRAY(ks_sheet_cell) cells;
} ks_sheet;

/* Gives a value to a column of the row in hand, unless it has one. A new name adds a column. */
ks_result ks_sheet_put(ks_sheet *sheet, const char *name, ks_text value);

/* Finishes the row. `place` is where the file has it. */
ks_result ks_sheet_end_row(ks_sheet *sheet, uint64_t place);

/* Nothing will join the next row to the one before it in its trail. */
ks_result ks_sheet_break(ks_sheet *sheet);

/* A name that no other trail has: the one given, or else such as "track 3" or "Run (3)". It lasts
 * until the next call. */
ks_result ks_sheet_name_trail(ks_sheet *sheet, ks_text given, const char *word, uint64_t number,
                              ks_text *name);

/* Makes the rows the text of the source, and describes them in a new head. The sheet has a row,
 * and must outlive both. */
ks_result ks_sheet_finish(ks_sheet *sheet, ks_head *head);

/* Leaves it empty, and fit for use. */
void ks_sheet_clear(ks_sheet *sheet);

#endif
