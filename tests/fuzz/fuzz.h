/* What the libFuzzer targets share. Without libFuzzer, replay.c runs each over its corpus. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include <stdlib.h>

#include <kiseki/io.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition)                                                          \
    do {                                                                            \
        if (!(condition)) {                                                         \
            fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #condition); \
            abort();                                                                \
        }                                                                           \
    } while (0)

/* Writes the bytes to a file of this process's own, which has the same name each time. */
const char *fuzz_file(const uint8_t *data, size_t size);

/* The bytes and a zero after them, to free. */
char *fuzz_text(const uint8_t *data, size_t size);

/* Loads a scene or a table under a cap on memory. It must be refused with a message, or else be
 * finite, usable, and the same once dumped and loaded again. Nothing may leak either way. */
void fuzz_document(const ks_document_desc *desc);

#endif
