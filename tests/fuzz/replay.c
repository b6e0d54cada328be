/* Stands in for libFuzzer: runs a target on each file that it is given, whole, and then with a few
 * seeded changes and cut short. */
#include <string.h>

#include "base/hash.h"
#include "fuzz/fuzz.h"

enum {
    LARGEST = 1 << 16,
    CHANGES = 40,
};

static void replay(const uint8_t *data, size_t size) {
    static uint8_t changed[LARGEST];
    LLVMFuzzerTestOneInput(data, size);
    uint64_t random = size;
    for (int i = 0; size && i < CHANGES; i++) {
        const size_t to = (size_t)(ks_random(&random) * (double)size);
        memcpy(changed, data, size);
        changed[to] = data[(size_t)(ks_random(&random) * (double)size)];
        LLVMFuzzerTestOneInput(changed, i % 4 ? size : to);
    }
}

int main(int argc, char **argv) {
    static uint8_t data[LARGEST];
    REQUIRE(argc > 1);
    for (int i = 1; i < argc; i++) {
        fprintf(stderr, "%s\n", argv[i]);
        FILE *file = fopen(argv[i], "rb");
        REQUIRE(file);
        const size_t size = fread(data, 1, sizeof data, file);
        REQUIRE(feof(file) && fclose(file) == 0);
        replay(data, size);
    }
    return 0;
}
