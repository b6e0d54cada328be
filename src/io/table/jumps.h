/* Steps of a trail that are far longer than the rest, in space or in time. */
#ifndef KS_IO_TABLE_JUMPS_H
#define KS_IO_TABLE_JUMPS_H

#include "io/table/table.h"

/* Breaks the trails at steps beyond either limit, of which 0 is none. What a jump leaves as a mere
 * point is removed, so that it has no say in the view. Comes before ks_tables_project. */
ks_result ks_table_cut(ks_env *env, ks_table *table, double max_gap, double max_jump);

/* Warns of the worst jump and the worst gap that a line is drawn across. Comes after it. `entry` is
 * the table's place in its scene, for the advice. */
void ks_table_warn_of_jumps(const ks_env *env, const ks_table *table, size_t entry);

#endif
