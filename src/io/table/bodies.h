/* Wide tables, which have a group of columns for each body. */
#ifndef KS_IO_TABLE_BODIES_H
#define KS_IO_TABLE_BODIES_H

#include "io/table/head.h"

typedef struct ks_body_search {
    bool has_id;   /* some column looks like one */
    bool take_all; /* the user insists on every group that may be a position */
    ks_text color; /* a name that each body may have a column for; or empty */
} ks_body_search;

/* Gives the layout its bodies, which the caller frees, and says whether they are geodetic. Gives
 * none if the table is not wide. */
ks_result ks_bodies_find(const ks_source *source, const ks_head *head, const ks_body_search *search,
                         ks_layout *layout);

#endif
