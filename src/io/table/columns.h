/* Decides which column holds what: as the user asks, else by name, else by a known layout. */
#ifndef KS_IO_TABLE_COLUMNS_H
#define KS_IO_TABLE_COLUMNS_H

#include "io/table/head.h"
#include "io/table/layout.h"

/* What the user asked for, such as "id=bird,time=stamp:ms,z=none" or "time,x,y,-,id". */
typedef struct ks_request {
    ks_text columns[KS_ROLE_COUNT]; /* a name or a number, perhaps with a unit; or empty */
    int places[KS_ROLE_COUNT];      /* from 1, for a role that was listed with no column; or 0 */
    bool geodetic;
} ks_request;

/* The request points into `text`. */
ks_result ks_request_parse(const ks_source *source, const char *text, ks_request *request);

/* The caller frees the layout's bodies, even if this fails. */
ks_result ks_columns_choose(const ks_source *source, const ks_head *head, const ks_request *request,
                            ks_layout *layout);

#endif
