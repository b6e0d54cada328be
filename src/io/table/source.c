#include "io/table/source.h"

#include <errno.h>

enum {
    WINDOW_BYTES = 1 << 20,
    CHUNK_BYTES = 1 << 15,
    CHUNK_ROOM = 2 * CHUNK_BYTES, /* UTF-16 grows by at most a half as it is decoded */
};

static bool open_decoder(const char *encoding, iconv_t *decoder) {
    *decoder = iconv_open("UTF-8", encoding);
    return (intptr_t)*decoder != -1;
}

char *ks_decode_code_page(const char *code_page, ks_text text, char *out) {
    iconv_t decoder;
    if (!open_decoder(code_page, &decoder))
        return NULL;
    size_t left = ks_text_length(text), room = 3 * left;
    char *in; /* iconv asks for a pointer that is not const, and does not write through it */
    memcpy(&in, &text.at, sizeof in);
    iconv(decoder, &in, &left, &out, &room);
    iconv_close(decoder);
    return left ? NULL : out;
}

static ks_result read_chunk(ks_source *source) {
    const size_t room = CHUNK_BYTES - source->held;
    size_t count;
    KS_TRY(ks_unpacker_read(&source->bytes, source->chunk + source->held, room, &count));
    source->held += count;
    source->ended = count < room;
    return KS_OK;
}

/* Moves the chunk to the window. */
static ks_result append(ks_source *source) {
    char *in = source->chunk, *out = source->buffer + (source->window.end - source->buffer);
    if (source->encoding) {
        size_t room = CHUNK_ROOM;
        if (iconv(source->decoder, &in, &source->held, &out, &room) == SIZE_MAX && errno == EILSEQ)
            return KS_BAD_FILE(source, "it starts as %s, but does not go on so; save it as UTF-8",
                               source->encoding);
        memmove(source->chunk, in, source->held);
    } else {
        memcpy(out, in, source->held);
        out += source->held;
        source->held = 0;
    }
    if (source->ended)
        *out++ = '\n';
    source->window.end = out;
    return KS_OK;
}

static bool has_room(const ks_source *source) {
    return source->window.end - source->buffer <= WINDOW_BYTES - CHUNK_ROOM;
}

static ks_result fill(ks_source *source) {
    while (!source->ended && has_room(source)) {
        KS_TRY(read_chunk(source));
        KS_TRY(append(source));
    }
    return KS_OK;
}

/* One quick pass spares the rows' arrays from growing, which would hold them twice over. */
static void count_lines(ks_source *source, FILE *file) {
    if (fseek(file, 0, SEEK_END) != 0)
        return;
    const bool has_size = ftell(file) != 0; /* a device may never end */
    rewind(file);
    const char *chunk = source->chunk;
    for (size_t length; has_size && (length = fread(source->chunk, 1, CHUNK_BYTES, file));) {
        if (!source->line_count && *chunk == '\x1f') /* gzip */
            break;
        const char mark = memchr(chunk, '\n', length) ? '\n' : '\r', *end = chunk + length;
        for (const char *at = chunk; (at = memchr(at, mark, (size_t)(end - at))); at++)
            source->line_count++;
        source->line_count++;
    }
    rewind(file);
}

/* Without a byte-order mark, UTF-16 shows as a zero in every other byte of ASCII text. */
static const char *find_encoding(ks_text bytes) {
    size_t zeros[2] = {0, 0};
    const size_t length = ks_text_length(bytes);
    for (size_t i = 0; i < length; i++)
        zeros[i % 2] += bytes.at[i] == '\0';
    if (length >= 4 && memcmp(bytes.at, "\xff\xfe\0\0", 4) == 0)
        return "UTF-32LE";
    if (ks_text_take(&bytes, ks_text_of("\xff\xfe")) || zeros[1] > zeros[0] + length / 4)
        return "UTF-16LE";
    if (ks_text_take(&bytes, ks_text_of("\xfe\xff")) || zeros[0] > zeros[1] + length / 4)
        return "UTF-16BE";
    return NULL;
}

ks_result ks_source_open(ks_source *source, ks_env *env, FILE *file, const char *path) {
    *source = (ks_source){.env = env, .path = path, .place_word = "line"};
    source->buffer = ks_alloc(env, WINDOW_BYTES + CHUNK_BYTES, 1);
    if (!source->buffer)
        return KS_ERROR_OUT_OF_MEMORY;
    source->chunk = source->buffer + WINDOW_BYTES;
    source->window = (ks_text){source->buffer, source->buffer};
    if (!file)
        return KS_OK;

    count_lines(source, file);
    KS_TRY(ks_unpacker_open(&source->bytes, env, file, path));
    KS_TRY(read_chunk(source));
    const char *encoding = find_encoding((ks_text){source->chunk, source->chunk + source->held});
    if (encoding && !open_decoder(encoding, &source->decoder))
        return KS_BAD_FILE(source, "this system cannot decode %s; save it as UTF-8", encoding);
    source->encoding = encoding;
    KS_TRY(append(source));
    ks_text_take(&source->window, ks_text_of("\xef\xbb\xbf"));
    return fill(source);
}

void ks_source_close(ks_source *source) {
    if (source->encoding)
        iconv_close(source->decoder);
    ks_unpacker_close(&source->bytes);
    ks_free(source->env, source->buffer);
}

ks_result ks_source_advance(ks_source *source, const char *keep, uint64_t line) {
    if (source->ended)
        return KS_BAD_LINE(source, line, "%s",
                           "a quote opens and never closes; close or remove it");
    if (line > UINT32_MAX)
        return KS_BAD_FILE(source, "%s", "too many rows; split the table");
    const size_t kept = (size_t)(source->window.end - keep);
    memmove(source->buffer, keep, kept);
    source->window = (ks_text){source->buffer, source->buffer + kept};
    if (!has_room(source))
        return KS_BAD_LINE(source, line, "%s",
                           "the row runs on for a megabyte; look for a quote that never closes");
    return fill(source);
}
