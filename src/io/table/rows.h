/* Streams a table's rows into arrays, in the order of the file. */
#ifndef KS_IO_TABLE_ROWS_H
#define KS_IO_TABLE_ROWS_H

#include "io/table/head.h"
#include "io/table/labels.h"
#include "io/table/layout.h"
#include "io/table/table.h"

/* How many rows had some fault, and where the first is. */
typedef struct ks_count {
    uint64_t rows, first_line;
} ks_count;

/* Starts as zeros. */
typedef struct ks_rows {
    KS_ARRAY(ks_row) rows;     /* a missing coordinate is NaN */
    KS_ARRAY(uint32_t) owners; /* for each row, the number of its id; empty with no id column */
    KS_ARRAY(double) values;   /* for each row, its colour cell or the number of its category */
    KS_ARRAY(ks_line_run) lines;
    KS_ARRAY(uint32_t) bodies; /* of a wide table: for each id, the number of its body */
    ks_labels ids, categories;
    bool has_z;     /* in any row */
    bool has_dates; /* as opposed to times of day alone */
    ks_count no_position, no_z;
    ks_count no_time, no_id, totals, hidden; /* these were left out */
    ks_count short_rows;
    ks_labels unused_days; /* the first two values in that column of the layout */
} ks_rows;

/* Free the rows even if this fails. */
ks_result ks_rows_read(ks_source *source, const ks_head *head, const ks_layout *layout,
                       ks_rows *rows);
void ks_rows_free(ks_env *env, ks_rows *rows);

#endif
