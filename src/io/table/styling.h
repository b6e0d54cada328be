/* How to draw a table that says nothing of it, worked out from the table itself. */
#ifndef KS_IO_TABLE_STYLING_H
#define KS_IO_TABLE_STYLING_H

#include "base/vec.h"
#include "io/table/table.h"

enum {
    KS_TIME_BINS = 512
};

/* The extent of a scene's tables, and when their trails move. */
typedef struct ks_outline {
    box3 bounds;
    double size;            /* the diagonal of the bounds, or 1 if that is nothing */
    double start, duration; /* the duration is 1 if the rows are all at one time */
    double end;
    double step;                 /* the mean time between a trail's rows */
    double length;               /* of all the paths */
    double active_time;          /* summed over the trails, from first row to last */
    double travel[KS_TIME_BINS]; /* the length drawn in each equal part of the duration */
} ks_outline;

void ks_tables_outline(const ks_table *tables, size_t count, ks_outline *outline);

/* All but the time are rounded, so that a scene file shows them briefly. */
double ks_suggest_lifetime(const ks_outline *outline);
double ks_suggest_width(const ks_outline *outline, double lifetime);
double ks_suggest_opacity(const ks_outline *outline, double lifetime, double width);
double ks_suggest_playback(const ks_outline *outline);
double ks_suggest_follow_distance(const ks_outline *outline, double width);
double ks_suggest_still_time(const ks_outline *outline, double lifetime);

/* Towards the eye. `up` is along an axis. */
vec3 ks_suggest_direction(const ks_outline *outline, vec3 up);

#endif
