/* The input is a table, in any format. A first line of "@KEY=VALUE" is not part of it, but sets one
 * of its keys; "^KEY=VALUE" sets one of the scene's. */
#include <string.h>

#include "fuzz/fuzz.h"

/* One that is not the fuzzer's, through a scene's key, which JSON may spell with escapes. */
static bool may_name_file(const uint8_t *data, size_t size) {
    static const char *const marks[] = {"file", "texture", "\\u"};
    for (size_t at = 0; at < size; at++)
        for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
            if (size - at >= strlen(marks[i]) && memcmp(data + at, marks[i], strlen(marks[i])) == 0)
                return true;
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *end = size && (*data == '@' || *data == '^') ? memchr(data, '\n', size) : NULL;
    const size_t skipped = end ? (size_t)(end - data) + 1 : 0;
    char override[256] = "";
    if (end)
        snprintf(override, sizeof override, "%s%.*s", *data == '@' ? "trails.0." : "",
                 (int)skipped - 2, data + 1);
    if (may_name_file(data, size))
        return 0;
    fuzz_document(&(ks_document_desc){
        sizeof(ks_document_desc), .path = fuzz_file(data + skipped, size - skipped),
        .overrides = &(const char *){override}, .override_count = end != NULL});
    return 0;
}
