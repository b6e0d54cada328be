/* GPX 1.0 and 1.1, through Expat. */
#ifndef KS_IO_TABLE_GPX_H
#define KS_IO_TABLE_GPX_H

#include "io/table/sheet.h"

/* Reads the rest of the sheet's source, which is XML. Takes its tracks; with none, its routes; and
 * with neither, its waypoints. Each element of a point that holds text is a column. */
ks_result ks_gpx_read(ks_sheet *sheet);

#endif
