/* Which column of a table holds what, and how its cells are to be read. */
#ifndef KS_IO_TABLE_LAYOUT_H
#define KS_IO_TABLE_LAYOUT_H

#include "io/table/date.h"
#include "io/table/unit.h"

typedef enum ks_role {
    KS_ROLE_ID,
    KS_ROLE_DATE, /* beside a time of day */
    KS_ROLE_TIME,
    KS_ROLE_NANOSECONDS, /* beside whole seconds */
    KS_ROLE_X,           /* or longitude */
    KS_ROLE_Y,           /* or latitude */
    KS_ROLE_Z,           /* or altitude */
    KS_ROLE_EAST_WEST,   /* the letter that gives a longitude its sign */
    KS_ROLE_NORTH_SOUTH,
    KS_ROLE_COLOR,
    KS_ROLE_COUNT,
} ks_role;

typedef struct ks_column {
    int index;  /* from 0, or -1 for none */
    bool given; /* the user chose it, or chose none */
    ks_unit unit;
    bool is_text; /* times as dates or clocks; colours as categories */
} ks_column;

typedef struct ks_layout {
    ks_column of[KS_ROLE_COUNT];
    bool geodetic;   /* if x and y then share a column, it holds "latitude,longitude" */
    bool z_is_depth; /* and so is negated */
    bool y_is_down;  /* the poses are a camera's */
    ks_marks marks;
    ks_date_order date_order;
    const char *format; /* of a file with no header, if that is what told the columns */
} ks_layout;

static inline bool ks_layout_has(const ks_layout *layout, ks_role role) {
    return layout->of[role].index >= 0;
}

/* Colour does not count: it may share any column. */
static inline bool ks_layout_uses(const ks_layout *layout, int column) {
    for (int role = 0; role < KS_ROLE_COLOR; role++)
        if (layout->of[role].index == column)
            return true;
    return false;
}

static inline ks_quantity ks_layout_quantity(const ks_layout *layout, ks_role role) {
    if (role == KS_ROLE_TIME)
        return KS_QUANTITY_TIME;
    if (role == KS_ROLE_X || role == KS_ROLE_Y)
        return layout->geodetic ? KS_QUANTITY_ANGLE : KS_QUANTITY_LENGTH;
    return role == KS_ROLE_Z ? KS_QUANTITY_LENGTH : KS_QUANTITY_NONE;
}

/* What the user calls the role. */
static inline const char *ks_layout_role_name(const ks_layout *layout, ks_role role) {
    static const char *const names[] = {"id", "date", "time", "nsec", "x",
                                        "y",  "z",    "ew",   "ns",   "color"};
    static const char *const geodetic[] = {"lon", "lat", "alt"};
    const bool is_axis = role >= KS_ROLE_X && role <= KS_ROLE_Z;
    return layout->geodetic && is_axis ? geodetic[role - KS_ROLE_X] : names[role];
}

#endif
