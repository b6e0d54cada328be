/* Rows that have a place on the plane and no height. */
#ifndef KS_IO_TABLE_HEIGHTS_H
#define KS_IO_TABLE_HEIGHTS_H

#include "io/table/table.h"

/* Replaces each z that is NaN, and warns. It is interpolated in time between its neighbours in the
 * trail, or is that of the nearest at either end. A trail with no z at all is flat. */
void ks_table_fill_heights(const ks_env *env, ks_table *table, const char *column);

#endif
