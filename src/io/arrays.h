/* Trails that a caller holds in memory, and that a scene names in place of a table's file. They are
 * styled and framed as a table is. The Python package gives its arrays this way. */
#ifndef KS_IO_ARRAYS_H
#define KS_IO_ARRAYS_H

#include <kiseki/io.h>

#include "io/table/table.h"

typedef struct ks_array {
    const char *name;         /* as an entry's `file` gives it */
    const ks_row *rows;       /* trail by trail; a NaN in a position breaks the trail */
    const size_t *trail_ends; /* for each trail, one past its last row */
    uint32_t trail_count;
    const double *values; /* null, or a number for each row to colour it by */
} ks_array;

/* As ks_document_create. `arrays` ends with a null name, and is read during the call only. */
ks_result ks_document_create_with(const ks_host *host, const ks_document_desc *desc,
                                  const ks_array *arrays, ks_document **document);

/* Null if there is none of that name, or if `arrays` is null. */
const ks_array *ks_array_find(const ks_array *arrays, const char *name);

/* As ks_table_read. The id of a trail is its number. */
ks_result ks_array_read(ks_env *env, const ks_array *array, const char *name,
                        const ks_table_reading *reading, ks_table *table);

#endif
