/* A file as a sliding window of text. It is read in order, so it may be a pipe. */
#ifndef KS_IO_TABLE_SOURCE_H
#define KS_IO_TABLE_SOURCE_H

#include <iconv.h>
#include <inttypes.h>

#include "io/table/text.h"
#include "io/table/unpack.h"

/* It must not move once it is open. */
typedef struct ks_source {
    ks_env *env;
    const char *path; /* for messages */
    ks_unpacker bytes;
    const char *encoding; /* if it is UTF-16 or UTF-32, which the window then has as UTF-8 */
    iconv_t decoder;      /* with an encoding */
    char *chunk;          /* bytes on their way to the window */
    size_t held;          /* how many of those are left from a character that was cut in two */
    char *buffer;
    ks_text window;    /* what has been decoded and not yet used */
    bool ended;        /* the window holds the rest of the file, and ends with a line feed */
    size_t line_count; /* near enough to size arrays by; 0 if it is not known */

    /* If the text was made from another format: where in the file each of its lines came from. */
    const uint32_t *places;
    const char *place_word; /* what those count: "line" or "feature" */
} ks_source;

/* What a message calls a line of the text, as a number and as "line 4". */
static inline uint64_t ks_source_place(const ks_source *source, uint64_t line) {
    return source->places ? source->places[KS_MIN(line, source->line_count) - 1] : line;
}

#define KS_PLACE "%s %" PRIu64
#define KS_PLACE_OF(source, line) (source)->place_word, ks_source_place(source, line)

/* Fail with a message about the file, or about one of its lines. */
#define KS_BAD_FILE(source, format, ...) \
    KS_INVALID((source)->env, "%s: " format, (source)->path, __VA_ARGS__)
#define KS_BAD_LINE(source, line, format, ...) \
    KS_BAD_FILE(source, KS_PLACE ": " format, KS_PLACE_OF(source, line), __VA_ARGS__)

#define KS_WARN_FILE(source, format, ...) \
    ks_log((source)->env, KS_LOG_WARNING, "%s: " format, (source)->path, __VA_ARGS__)

/* Fills the window from a file that is at its start; with a null file, leaves it empty. Close the
 * source even if this fails; the file stays open. */
ks_result ks_source_open(ks_source *source, ks_env *env, FILE *file, const char *path);
void ks_source_close(ks_source *source);

/* Moves the window on, so that it starts with the text now at `keep`. Fails if no text can be
 * added: a row that starts at `keep`, on `line`, is then too long to be one. */
ks_result ks_source_advance(ks_source *source, const char *keep, uint64_t line);

/* Writes the text as UTF-8, taking it to be in a code page. `out` has room for three times its
 * length. Returns the end of what it wrote, or null if the system or the code page cannot do it. */
char *ks_decode_code_page(const char *code_page, ks_text text, char *out);

#endif
