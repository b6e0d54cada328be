/* Puts rows in the order that trails want: each trail's together, by rising time. */
#ifndef KS_IO_TABLE_GROUP_H
#define KS_IO_TABLE_GROUP_H

#include "io/table/rows.h"

/* Moves the rows and their values into `table`. Trails are in the order of their ids, and rows of
 * equal time stay in the order of the file. A row whose x or y is NaN becomes a break. If not
 * `timed`, a row's time is its place in its trail. */
ks_result ks_rows_group(ks_env *env, ks_rows *rows, bool timed, ks_table *table);

#endif
