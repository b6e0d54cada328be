#include "io/table/source.h"

#include <errno.h>

enum {
    WINDOW_BYTES = 1 << 20,
    CHUNK_BYTES = 1 << 15,
    CHUNK_ROOM = 2 * CHUNK_BYTES, /* UTF-16 grows by at most a half as it is decoded */
};

/* What is most often given in place of a table, by its first bytes. */
static const struct {
    const char *magic, *what;
} other_formats[] = {
    {"\x1f\x8b", "compressed with gzip; unpack it first"},
    {"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it first"},
    {"\3757zXZ", "compressed with xz; unpack it first"},
    {"PK\3\4", "a zip archive or a spreadsheet; unpack it, or save it as CSV"},
    {"\xd0\xcf\x11\xe0", "a spreadsheet; save it as CSV"},
    {"PAR1", "a Parquet file; export it as CSV"},
    {"\x89HDF", "an HDF5 file; export it as CSV"},
    {"\x93NUMPY", "a NumPy array; export it as CSV"},
    {"#ROSBAG", "a ROS bag; export the topic as CSV"},
    {"\x89MCAP", "an MCAP recording; export the topic as CSV"},
    {"<?xml", "XML, such as GPX or KML; convert it to CSV"},
    {"$GP", "an NMEA log; convert it to CSV"},
    {"$GN", "an NMEA log; convert it to CSV"},
};

static char *put_utf8(char *out, uint32_t code) {
    static const uint8_t leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(leads[following] | code >> 6 * following);
    while (following--)
        *out++ = (char)(0x80 | (code >> 6 * following & 0x3f));
    return out;
}

static char *decode_utf16(ks_source *source, ks_text bytes, char *out) {
    const int high = source->encoding == KS_ENCODING_UTF16_LITTLE;
    for (; ks_text_length(bytes) >= 2; bytes.at += 2) {
        uint32_t code = (uint32_t)((uint8_t)bytes.at[high] << 8 | (uint8_t)bytes.at[!high]);
        if (source->surrogate && (code & 0xfc00) == 0xdc00)
            code = 0x10000 + ((source->surrogate & 0x3ff) << 10 | (code & 0x3ff));
        source->surrogate = code >= 0xd800 && code < 0xdc00 ? code : 0;
        if (!source->surrogate)
            out = put_utf8(out, code);
    }
    return out;
}

static void append(ks_source *source, ks_text bytes) {
    char *out = source->buffer + (source->window.end - source->buffer);
    if (source->encoding == KS_ENCODING_BYTES) {
        memcpy(out, bytes.at, ks_text_length(bytes));
        out += ks_text_length(bytes);
    } else {
        out = decode_utf16(source, bytes, out);
    }
    if (source->ended)
        *out++ = '\n';
    source->window.end = out;
}

static ks_result read_chunk(ks_source *source, char chunk[CHUNK_BYTES], ks_text *bytes) {
    *bytes = (ks_text){chunk, chunk + fread(chunk, 1, CHUNK_BYTES, source->file)};
    source->ended = ks_text_length(*bytes) < CHUNK_BYTES;
    if (ferror(source->file))
        return KS_FAIL(source->env, KS_ERROR_FILE, "cannot read %s: %s", source->path,
                       strerror(errno));
    return KS_OK;
}

static bool has_room(const ks_source *source) {
    return source->window.end - source->buffer <= WINDOW_BYTES - CHUNK_ROOM;
}

static ks_result fill(ks_source *source, char chunk[CHUNK_BYTES]) {
    while (!source->ended && has_room(source)) {
        ks_text bytes;
        KS_TRY(read_chunk(source, chunk, &bytes));
        append(source, bytes);
    }
    return KS_OK;
}

/* One quick pass spares the rows' arrays from growing, which would hold them twice over. */
static ks_result count_lines(ks_source *source, char chunk[CHUNK_BYTES]) {
    if (fseek(source->file, 0, SEEK_END) != 0)
        return KS_OK;
    const bool has_size = ftell(source->file) != 0; /* a device may never end */
    rewind(source->file);
    for (bool more = has_size; more; more = !source->ended) {
        ks_text bytes;
        KS_TRY(read_chunk(source, chunk, &bytes));
        const size_t length = ks_text_length(bytes);
        unsigned feeds = 0, returns = 0;
        for (size_t i = 0; i < length; i++) {
            feeds += chunk[i] == '\n';
            returns += chunk[i] == '\r';
        }
        source->line_count += (size_t)KS_MAX(feeds, returns) + 1;
    }
    rewind(source->file);
    return KS_OK;
}

/* Without a byte-order mark, UTF-16 shows as a zero in every other byte of ASCII text. */
static ks_encoding find_encoding(ks_text bytes) {
    size_t zeros[2] = {0, 0};
    const size_t length = ks_text_length(bytes);
    for (size_t i = 0; i < length; i++)
        zeros[i % 2] += bytes.at[i] == '\0';
    if (ks_text_take(&bytes, ks_text_of("\xff\xfe")) || zeros[1] > zeros[0] + length / 4)
        return KS_ENCODING_UTF16_LITTLE;
    if (ks_text_take(&bytes, ks_text_of("\xfe\xff")) || zeros[0] > zeros[1] + length / 4)
        return KS_ENCODING_UTF16_BIG;
    return KS_ENCODING_BYTES;
}

static ks_result check_is_text(const ks_source *source) {
    const size_t length = ks_text_length(source->window);
    for (size_t i = 0; i < KS_COUNT(other_formats); i++) {
        const size_t magic_length = strlen(other_formats[i].magic);
        if (length > magic_length &&
            memcmp(source->window.at, other_formats[i].magic, magic_length) == 0)
            return KS_BAD_FILE(source, "this is not a text table but %s", other_formats[i].what);
    }
    size_t controls = 0;
    for (size_t i = 0; i < length; i++)
        controls += (uint8_t)source->window.at[i] < '\t';
    if (controls > 8 + length / 64)
        return KS_BAD_FILE(source, "%s", "this is not text in UTF-8 or UTF-16; export it as CSV");
    return KS_OK;
}

ks_result ks_source_open(ks_source *source, ks_env *env, FILE *file, const char *path) {
    *source = (ks_source){.env = env, .path = path, .file = file};
    source->buffer = ks_alloc(env, WINDOW_BYTES, 1);
    if (!source->buffer)
        return KS_ERROR_OUT_OF_MEMORY;
    source->window = (ks_text){source->buffer, source->buffer};

    char chunk[CHUNK_BYTES];
    ks_text first;
    KS_TRY(count_lines(source, chunk));
    KS_TRY(read_chunk(source, chunk, &first));
    source->encoding = find_encoding(first);
    append(source, first);
    ks_text_take(&source->window, ks_text_of("\xef\xbb\xbf"));
    KS_TRY(check_is_text(source));
    return fill(source, chunk);
}

void ks_source_close(ks_source *source) {
    ks_free(source->env, source->buffer);
}

ks_result ks_source_advance(ks_source *source, const char *keep, uint64_t line) {
    const size_t kept = (size_t)(source->window.end - keep);
    memmove(source->buffer, keep, kept);
    source->window = (ks_text){source->buffer, source->buffer + kept};
    if (source->ended)
        return KS_BAD_LINE(source, line, "%s",
                           "a quote opens and never closes; close or remove it");
    if (!has_room(source))
        return KS_BAD_LINE(source, line, "%s",
                           "the row runs on for a megabyte; look for a quote that never closes");
    char chunk[CHUNK_BYTES];
    return fill(source, chunk);
}
