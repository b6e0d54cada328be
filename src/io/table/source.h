/* A file as a sliding window of UTF-8 text. It is read in order, so it may be a pipe. */
#ifndef KS_IO_TABLE_SOURCE_H
#define KS_IO_TABLE_SOURCE_H

#include <inttypes.h>
#include <stdio.h>

#include "io/table/text.h"

typedef enum ks_encoding {
    KS_ENCODING_BYTES, /* UTF-8, or a code page that extends ASCII */
    KS_ENCODING_UTF16_LITTLE,
    KS_ENCODING_UTF16_BIG,
} ks_encoding;

typedef struct ks_source {
    ks_env *env;
    const char *path; /* for messages */
    FILE *file;
    ks_encoding encoding;
    uint32_t surrogate; /* the first half of a UTF-16 pair, or 0 */
    char *buffer;
    ks_text window;    /* what has been decoded and not yet used */
    bool ended;        /* the window holds the rest of the file, and ends with a line feed */
    size_t line_count; /* near enough to size arrays by; 0 for a pipe */
} ks_source;

/* Fail with a message about the file, or about one of its lines. */
#define KS_BAD_FILE(source, format, ...) \
    KS_INVALID((source)->env, "%s: " format, (source)->path, __VA_ARGS__)
#define KS_BAD_LINE(source, line, format, ...) \
    KS_INVALID((source)->env, "%s: line %" PRIu64 ": " format, (source)->path, line, __VA_ARGS__)

/* Fills the window from a file that is at its start. Close the source even if this fails; the file
 * stays open. */
ks_result ks_source_open(ks_source *source, ks_env *env, FILE *file, const char *path);
void ks_source_close(ks_source *source);

/* Moves the window on, so that it starts with the text now at `keep`. Fails if no text can be
 * added: a row that starts at `keep`, on `line`, is then too long to be one. */
ks_result ks_source_advance(ks_source *source, const char *keep, uint64_t line);

#endif
