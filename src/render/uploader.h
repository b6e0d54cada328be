/* Gathers many small writes to an arena, and has one dispatch of each kind carry them out. */
#ifndef KS_RENDER_UPLOADER_H
#define KS_RENDER_UPLOADER_H

#include "gpu/commands.h"
#include "shared/trails.h"

/* What one dispatch reads: records, and the data that they refer to. */
typedef struct ks_upload_queue {
    KS_ARRAY(uint32_t) records, data;
    uint32_t record_count;
} ks_upload_queue;

/* Zeroed, it is ready. No two writes between a begin and its end may touch one cell. */
typedef struct ks_uploader {
    ks_cmd *cmd;
    const ks_buffer *arena;
    ks_upload_queue copies, appends;
    bool filling;    /* some of this is sent once, and should not swell the frames' staging */
    bool dispatched; /* since the begin */
    uint64_t one_off_bytes; /* in this frame, that did not go through its staging */
} ks_uploader;

void ks_upload_begin(ks_uploader *up, ks_cmd *cmd, const ks_buffer *arena);
void ks_upload_end(ks_uploader *up);

/* Writes `count` cells to places `stride` apart, from cell `target`. */
void ks_upload_cells(ks_uploader *up, uint32_t target, uint32_t stride, const void *cells,
                     size_t count);

/* Queues a record for trail/append.comp, sets its source, and gives where to write its data. Null
 * if something has failed. */
uint32_t *ks_upload_append(ks_uploader *up, struct ks_append record, size_t words);

/* Like ks_cmd_stage, for data that is sent once. */
ks_range ks_upload_once(ks_uploader *up, ks_cmd *cmd, const void *data, size_t bytes);

void ks_uploader_destroy(ks_uploader *up, ks_env *env);

#endif
