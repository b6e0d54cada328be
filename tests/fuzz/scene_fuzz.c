/* The input is a scene file's text, then perhaps a form feed and an override. */
#include <string.h>

#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_text(data, size), *feed = strchr(text, '\f');
    /* With no slash, a scene can name only the files of the corpus. */
    if (!strchr(text, '/') && !strstr(text, "\\u002")) {
        const char *override = feed ? feed + 1 : NULL;
        if (feed)
            *feed = '\0';
        fuzz_document(&(ks_document_desc){sizeof(ks_document_desc), .text = text,
                                          .folder = CORPUS_FOLDER "/table", .overrides = &override,
                                          .override_count = feed != NULL});
    }
    free(text);
    return 0;
}
