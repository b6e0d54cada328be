/* Tells the user how a table was read, and what in it deserves a second look. */
#ifndef KS_IO_TABLE_REPORT_H
#define KS_IO_TABLE_REPORT_H

#include "io/table/rows.h"
#include "io/table/sheet.h"

/* Everything that is learnt on the way from a file to its table. */
typedef struct ks_findings {
    ks_source source;
    ks_head head;
    ks_layout layout;
    ks_rows rows;
    ks_sheet sheet; /* what the source then reads, if the file is GPX or GeoJSON */
} ks_findings;

void ks_report(const ks_findings *findings, const ks_table *table);

#endif
