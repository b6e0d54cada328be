/* Reads a table of positions over time as the keys of a set of trails. docs/tables.md describes
 * the forms and names that it knows. */
#ifndef KS_IO_TABLE_TABLE_H
#define KS_IO_TABLE_TABLE_H

#include <stdio.h>

#include "base/env.h"
#include "base/vec.h"
#include "io/table/facts.h"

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
    const char *id;           /* for its one trail, if no column has ids; or null */
    struct json_t *geojson;   /* the file, if it has been parsed and cannot be read again */
} ks_table_reading;

/* From this row of the file on, each row is one line further. */
typedef struct ks_line_run {
    uint32_t row, line;
} ks_line_run;

/* Every trail has a row. */
typedef struct ks_table {
    ks_row *rows; /* trail by trail, in order of time */
    size_t row_count;
    size_t *trail_ends;
    uint32_t trail_count;
    uint8_t *breaks;         /* null if there are none */
    double *values;          /* of the value column, NaN where missing; or null */
    uint32_t category_count; /* if not 0, the column held text, and the values number its texts */
    float *colors;           /* null until it is painted */
    float *widths;           /* null unless some trails are highlighted */
    bool y_is_down;          /* the format is known to use a camera's axes */
    ks_facts facts;

    const char *name; /* for messages */
    const char **ids; /* for each trail, in UTF-8; or null. The branches of one id share it. */
    char *id_letters; /* what those point into */
    const char *unit; /* of the coordinates, such as "metres"; or null */
    bool is_timed;    /* or else a row's time is its place in its trail */
    bool is_backdrop; /* it has no time in a scene that has, and is always shown whole */
    bool has_dates;   /* the times count from 1970 */
    bool geodetic;    /* x and y are longitude and latitude, until ks_tables_project */
    double origin[2]; /* and then metres from this longitude and latitude */

    /* Where the rows came from: for each, its number in the order of the file. */
    uint32_t *file_rows;
    ks_line_run *line_runs;
    size_t line_run_count;
    const char *line_word; /* "line", or "feature" for GeoJSON */
} ks_table;

/* Reads a file or a pipe from its start, and gives at least one row. `name` is for messages, and
 * must outlive the table. Logs how the columns were read as KS_LOG_INFO, and each guess and each
 * kind of row that it left out as a KS_LOG_WARNING. Fails with KS_ERROR_FILE or, if the table is at
 * fault, KS_ERROR_INVALID_ARGUMENT, and the table is then empty. */
ks_result ks_table_read(ks_env *env, FILE *file, const char *name, const ks_table_reading *reading,
                        ks_table *table);

/* The first keeps the ids, and all else that is not of single rows. */
void ks_table_free_rows(ks_env *env, ks_table *table);
void ks_table_free(ks_env *env, ks_table *table);

/* The line of the file that a row is on; with no runs, its number. */
uint32_t ks_table_line(const ks_table *table, size_t row);

/* Gives the table its array of breaks, if it has none. */
ks_result ks_table_allow_breaks(ks_env *env, ks_table *table);

/* Removes the rows whose x or y is NaN, with a break in their place, and trails left with none. */
ks_result ks_table_drop_unplaced(ks_env *env, ks_table *table);

static inline size_t ks_table_start(const ks_table *table, uint32_t trail) {
    return trail ? table->trail_ends[trail - 1] : 0;
}

static inline bool ks_table_is_broken(const ks_table *table, size_t row) {
    return table->breaks && table->breaks[row];
}

#define KS_WARN_TABLE(env, table, format, ...) \
    ks_log(env, KS_LOG_WARNING, "%s: " format, (table)->name, __VA_ARGS__)

#endif
