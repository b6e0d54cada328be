/* Learns from the first rows how the chosen columns are written: the decimal mark, whether times
 * are numbers or dates, the unit of an epoch time, and the order of day and month. */
#ifndef KS_IO_TABLE_FORMS_H
#define KS_IO_TABLE_FORMS_H

#include "io/table/head.h"
#include "io/table/layout.h"

/* `decimal_mark` is the one that the user gave, or 0. */
ks_result ks_forms_learn(const ks_source *source, const ks_head *head, char decimal_mark,
                         ks_layout *layout);

#endif
