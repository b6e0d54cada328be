/* Which column of a table holds what, and how its cells are to be read. */
#ifndef KS_IO_TABLE_LAYOUT_H
#define KS_IO_TABLE_LAYOUT_H

#include "io/table/date.h"
#include "io/table/name.h"

typedef enum ks_role {
    KS_ROLE_ID,
    KS_ROLE_DATE, /* beside a time of day */
    KS_ROLE_YEAR, /* this and the next five hold a time in parts */
    KS_ROLE_MONTH,
    KS_ROLE_DAY, /* of the year, if there is a year and no month */
    KS_ROLE_HOUR,
    KS_ROLE_MINUTE,
    KS_ROLE_SECOND,
    KS_ROLE_TIME,
    KS_ROLE_NANOSECONDS, /* beside whole seconds */
    KS_ROLE_X,           /* or longitude */
    KS_ROLE_Y,           /* or latitude */
    KS_ROLE_Z,           /* or altitude */
    KS_ROLE_EAST_WEST,   /* the letter that gives a longitude its sign */
    KS_ROLE_NORTH_SOUTH,
    KS_ROLE_VISIBLE, /* false in a row that is to be left out */
    KS_ROLE_COLOR,
    KS_ROLE_COUNT,
} ks_role;

typedef struct ks_column {
    int index;  /* from 0, or -1 for none */
    bool given; /* the user chose it, or chose none */
    ks_unit unit;
    bool is_text; /* times as dates or clocks; colours as categories */
} ks_column;

/* One of the things that a wide table has a group of columns for. */
typedef struct ks_body {
    char name[KS_NAME_BYTES];
    int columns[KS_ROLE_COUNT]; /* -1 where it has none of its own */
} ks_body;

enum {
    KS_MAX_OUTLIER_COLUMNS = 4
};

typedef struct ks_layout {
    ks_column of[KS_ROLE_COUNT];
    int outliers[KS_MAX_OUTLIER_COLUMNS]; /* columns that are true in a row to be left out */
    size_t outlier_count;
    int unused_day;  /* a column of dates that the time is taken not to need; or -1 */
    ks_body *bodies; /* of a wide table, whose first body `of` then describes; or null */
    size_t body_count;
    bool geodetic;   /* if x and y then share a column, it holds "latitude,longitude" */
    bool z_is_depth; /* and so is negated */
    bool y_is_down;  /* the poses are a camera's */
    ks_marks marks;
    ks_date_order date_order;
    const char *format; /* if that, and not a header, told the columns */
} ks_layout;

static inline bool ks_layout_has(const ks_layout *layout, ks_role role) {
    return layout->of[role].index >= 0;
}

static inline bool ks_layout_is_timed(const ks_layout *layout) {
    for (ks_role role = KS_ROLE_DATE; role <= KS_ROLE_TIME; role++)
        if (ks_layout_has(layout, role))
            return true;
    return false;
}

/* The column that one body has for a role, or -1. A table that is not wide has the one body 0. */
static inline int ks_layout_column(const ks_layout *layout, size_t body, ks_role role) {
    if (!layout->bodies || layout->of[role].given)
        return layout->of[role].index;
    const int own = layout->bodies[body].columns[role];
    return own >= 0 || role == KS_ROLE_Z ? own : layout->of[role].index;
}

/* Colour does not count: it may share any column. */
static inline bool ks_layout_uses(const ks_layout *layout, int column) {
    for (int role = 0; role < KS_ROLE_COLOR; role++)
        if (layout->of[role].index == column)
            return true;
    for (size_t i = 0; i < layout->body_count && column >= 0; i++)
        for (int role = 0; role < KS_ROLE_COLOR; role++)
            if (layout->bodies[i].columns[role] == column)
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
    static const char *const names[] = {"id",     "date",   "year", "month",   "day",  "hour",
                                        "minute", "second", "time", "nsec",    "x",    "y",
                                        "z",      "ew",     "ns",   "visible", "color"};
    static const char *const geodetic[] = {"lon", "lat", "alt"};
    const bool is_axis = role >= KS_ROLE_X && role <= KS_ROLE_Z;
    return layout->geodetic && is_axis ? geodetic[role - KS_ROLE_X] : names[role];
}

#endif
