/* Tells the user how a table was read, and what in it deserves a second look. */
#ifndef KS_IO_TABLE_REPORT_H
#define KS_IO_TABLE_REPORT_H

#include "io/table/rows.h"

/* Everything that is learnt on the way from a file to its table. */
typedef struct ks_findings {
    ks_source source;
    ks_head head;
    ks_layout layout;
    ks_rows rows;
    double origin[2]; /* of a geodetic table: longitude, latitude */
} ks_findings;

#define KS_WARN_FILE(source, format, ...) \
    ks_log((source)->env, KS_LOG_WARNING, "%s: " format, (source)->path, __VA_ARGS__)

void ks_report(const ks_findings *findings, const ks_table *table);

#endif
