/* What the top of a file shows: its separator, its header, and where its rows start. */
#ifndef KS_IO_TABLE_HEAD_H
#define KS_IO_TABLE_HEAD_H

#include "io/table/layout.h"
#include "io/table/record.h"
#include "io/table/source.h"

enum {
    KS_MAX_CAPTIONS = 8
};

typedef struct ks_head {
    ks_dialect dialect;
    size_t width;         /* cells in a row */
    ks_name *names;       /* one for each; with no header they are blank */
    uint64_t header_line; /* 0 if there is no header */
    ks_cursor data;       /* at the first row, within the source's first window */
    bool is_whole;        /* the sample has every row */
    ks_record *record;    /* room to read one */

    /* The rows above the header, nearest first, and then those between it and the data. */
    ks_cursor captions[KS_MAX_CAPTIONS];
    size_t caption_count;
    int guessed_axes; /* 2 or 3 if the header had a name and then blanks for each body; or 0 */

    /* Of a table that was made from another format, as in ks_sheet; or zeros. */
    const char *format;
    const char *roles[KS_ROLE_COUNT];
    bool is_planar;
} ks_head;

/* `wanted` is empty, or a name that the header is expected to have. Uses none of the window.
 * Free the head even if this fails. */
ks_result ks_head_read(const ks_source *source, ks_text wanted, ks_head *head);
void ks_head_free(ks_env *env, ks_head *head);

/* For a head that is filled in by other means: makes a blank one, and when it has its names and
 * its data, notes what the first rows show. */
ks_result ks_head_create(ks_env *env, ks_head *head);
void ks_head_sample(const ks_source *source, ks_head *head);

/* Walks the first rows of data, which are read into the head's record:
 *     for (ks_sample s = ks_sample_start(head); ks_sample_next(head, &s);) */
typedef struct ks_sample {
    ks_cursor cursor;
    size_t count;
} ks_sample;

static inline ks_sample ks_sample_start(const ks_head *head) {
    return (ks_sample){head->data, 0};
}

bool ks_sample_next(const ks_head *head, ks_sample *sample);

/* Appends a column's name in quotes, or else its number, to the string in `buffer`. */
void ks_head_describe(const ks_head *head, int column, char *buffer, size_t size);

#endif
