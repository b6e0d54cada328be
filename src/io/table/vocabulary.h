/* The names that the usual sources give their columns. */
#ifndef KS_IO_TABLE_VOCABULARY_H
#define KS_IO_TABLE_VOCABULARY_H

#include <limits.h>

#include "io/table/layout.h"

/* How well a name fits a role. Lower is better. */
enum {
    KS_RANK_LOOSE = 1000,   /* it only has a word of the usual names */
    KS_RANK_COUNTER = 2000, /* as a time, it counts rather than measures */
    KS_RANK_NONE = INT_MAX,
};

#define KS_MILLISECOND_NAMES "ms millis millisecond milliseconds"

/* What the three axes of a position are called together. */
typedef struct ks_axes {
    const char *x, *y, *z, *other_z;
    bool geodetic;
} ks_axes;

/* Ends with a null x. */
extern const ks_axes ks_axis_names[];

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

/* For the id and the time, by the name alone. */
int ks_name_rank(const ks_name *name, ks_role role);

/* Whether a word may surround an axis in the name of a position, and says nothing of whose. */
bool ks_is_position_word(ks_text word);

/* Whether the axis in this name may be that of a velocity, a rotation, an error or the like. */
bool ks_name_is_other_quantity(const ks_name *name);

/* The unit that a column's name states, or that its source is known to use. */
ks_unit ks_name_unit(const ks_name *name, ks_quantity quantity);

/* Whether a vertical coordinate of that name grows downward. */
bool ks_name_is_depth(const ks_name *name);

#endif
