/* Reads a table of positions over time as the keys of a set of trails. docs/tables.md describes
 * the forms and names that it knows. */
#ifndef KS_IO_TABLE_TABLE_H
#define KS_IO_TABLE_TABLE_H

#include <stdio.h>

#include "base/env.h"
#include "base/vec.h"

/* As a row of ks_keys. */
typedef struct ks_row {
    double time, x, y, z;
} ks_row;

_Static_assert(sizeof(ks_row) == 4 * sizeof(double), "ks_keys takes the rows as they are");

static inline vec3 ks_row_position(const ks_row *row) {
    return (vec3){row->x, row->y, row->z};
}

typedef struct ks_table_reading {
    const char *columns;      /* such as "id=bird,time=stamp:ms"; null or empty for none */
    const char *value_column; /* the name or number of one more column to keep; or null */
    char decimal_mark;        /* '.' or ','; 0 learns it from the file */
} ks_table_reading;

/* Has at least one row, and every trail has one. */
typedef struct ks_table {
    ks_row *rows; /* trail by trail, in order of time */
    size_t row_count;
    size_t *trail_ends;
    uint32_t trail_count;
    uint8_t *breaks;         /* null if no position was missing */
    double *values;          /* of the value column, NaN where missing; or null */
    uint32_t category_count; /* if not 0, the column held text, and the values number its texts */
    float *colors;           /* null until it is painted */
    bool y_is_down;          /* the format is known to use a camera's axes */
} ks_table;

/* Reads a file or a pipe from its start; `name` is for messages. Logs how the columns were read as
 * KS_LOG_INFO, and each kind of row that it left out as a KS_LOG_WARNING. Fails with KS_ERROR_FILE
 * or, if the table is at fault, KS_ERROR_INVALID_ARGUMENT, and the table is then empty. */
ks_result ks_table_read(ks_env *env, FILE *file, const char *name, const ks_table_reading *reading,
                        ks_table *table);
void ks_table_free(ks_env *env, ks_table *table);

#endif
