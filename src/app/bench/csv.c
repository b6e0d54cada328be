/* Results as CSV (RFC 4180), with a row for each timed frame. */
#include <string.h>

#include "app/bench/result.h"

/* A spreadsheet would run a name that starts like a formula, so that gets an apostrophe. */
static void write_name(const char *name, FILE *stream) {
    const bool quoted = strpbrk(name, ",\"\r\n");
    fputs(quoted ? "\"" : "", stream);
    fputs(strspn(name, "=+-@\t\r") ? "'" : "", stream);
    for (; *name; name++) {
        fputs(*name == '"' ? "\"" : "", stream);
        fputc(*name, stream);
    }
    fputs(quoted ? "\"" : "", stream);
}

static void write_header(json_t *columns, FILE *stream) {
    const char *key;
    json_t *column;
    fputs("scene,frame", stream);
    json_object_foreach(columns, key, column) {
        fprintf(stream, ",%s", key);
    }
    fputc('\n', stream);
}

static void write_frame(const json_t *result, size_t frame, FILE *stream) {
    const char *key;
    json_t *column;
    write_name(result_text(result, "scene"), stream);
    fprintf(stream, ",%zu", frame);
    json_object_foreach(result_at(result, "frames"), key, column) {
        const json_t *value = json_array_get(column, frame);
        fprintf(stream, ",%.*f", json_is_real(value) ? 6 : 0, json_number_value(value));
    }
    fputc('\n', stream);
}

/* The results of one run all have the same columns. */
void write_csv(json_t *run, FILE *stream) {
    size_t i, rows = 0;
    const json_t *result;
    json_array_foreach(result_at(run, "results"), i, result) {
        for (size_t frame = 0; frame < json_array_size(result_at(result, "frames.time")); frame++) {
            if (rows++ == 0)
                write_header(result_at(result, "frames"), stream);
            write_frame(result, frame, stream);
        }
    }
}
