/* The input is a table. A first line of "@KEY=VALUE" is not part of it, but sets one of its keys.
 */
#include <string.h>

#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *end = size && *data == '@' ? memchr(data, '\n', size) : NULL;
    const size_t skipped = end ? (size_t)(end - data) + 1 : 0;
    char override[256] = "";
    if (end)
        snprintf(override, sizeof override, "trails.0.%.*s", (int)skipped - 2, data + 1);
    /* Either of these could name a file that is not the fuzzer's. */
    const bool may_be_scene = memchr(data, '{', size) && memchr(data, '"', size);
    if (may_be_scene || strstr(override, "file") || strstr(override, "texture"))
        return 0;
    fuzz_document(&(ks_document_desc){
        sizeof(ks_document_desc), .path = fuzz_file(data + skipped, size - skipped),
        .overrides = &(const char *){override}, .override_count = end != NULL});
    return 0;
}
