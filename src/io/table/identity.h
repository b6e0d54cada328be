/* Checks the choice of an id column against what the first rows hold. */
#ifndef KS_IO_TABLE_IDENTITY_H
#define KS_IO_TABLE_IDENTITY_H

#include "io/table/head.h"

/* Replaces an id that was chosen by its name, if it only numbers the rows and another column does
 * not, or if it is a name that several things share and a code beside it tells them apart. */
ks_result ks_identity_check(const ks_source *source, const ks_head *head, ks_layout *layout);

#endif
