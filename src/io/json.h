/* JSON text in and out. Every number is read as a double. The caller sets the "C" locale. */
#ifndef KS_IO_JSON_H
#define KS_IO_JSON_H

#include "io/node.h"

#define KS_JSON_FLAGS (JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL | JSON_DECODE_ANY)

/* Parses the reader's text or file. */
ks_result ks_json_parse(const ks_reader *reader, json_t **json);

/* Makes the change that a PATH=VALUE override asks for. */
ks_result ks_json_override(const ks_node *root, const char *override);

/* Writes indented JSON with short lists on one line, and numbers in the fewest digits that read
 * back exactly. The caller checks the stream for errors. */
void ks_json_write(json_t *json, FILE *stream);

#endif
