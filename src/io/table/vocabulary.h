/* The names that the usual sources give their columns. */
#ifndef KS_IO_TABLE_VOCABULARY_H
#define KS_IO_TABLE_VOCABULARY_H

#include "io/table/layout.h"
#include "io/table/name.h"

/* The columns that fit a role best, or -1. With a rival, the names cannot tell which is meant. */
typedef struct ks_match {
    int best, rival;
} ks_match;

typedef struct ks_position_match {
    ks_match x; /* or longitude */
    int y, z;
    bool geodetic;
} ks_position_match;

/* Columns that differ only in their axis, such as "pos_x" and "pos_y". */
ks_position_match ks_match_position(const ks_name *names, size_t count);

/* Among the columns that the layout has not used. For any role but x, y and colour. */
ks_match ks_match_role(const ks_name *names, size_t count, const ks_layout *layout, ks_role role);

/* The unit that a column's name states, or that its source is known to use. */
ks_unit ks_name_unit(const ks_name *name, ks_quantity quantity);

/* Whether a vertical coordinate of that name grows downward. */
bool ks_name_is_depth(const ks_name *name);

#endif
