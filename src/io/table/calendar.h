/* Times that are spread over several columns: a date and a time of day, or year, month, day, hour,
 * minute and second. */
#ifndef KS_IO_TABLE_CALENDAR_H
#define KS_IO_TABLE_CALENDAR_H

#include "io/table/head.h"

/* Adds such columns to a layout whose time column, if it has one, does not say it all. */
ks_result ks_calendar_choose(const ks_source *source, const ks_head *head, ks_layout *layout);

#endif
