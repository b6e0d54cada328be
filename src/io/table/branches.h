/* Rows of one id and one time, in different places: a cell that has divided, or several things
 * that share an id. No line may join them. */
#ifndef KS_IO_TABLE_BRANCHES_H
#define KS_IO_TABLE_BRANCHES_H

#include "io/table/table.h"

/* Where that happens at times that follow one another, each row goes on from the nearest of the
 * time before, and the branches become trails. Elsewhere the trail breaks. Warns of both. */
ks_result ks_table_branch(ks_env *env, ks_table *table);

#endif
