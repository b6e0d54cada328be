/* The input is a benchmark's results, which kiseki compare is given beside a real file. */
#include <string.h>

#include "app/commands.h"
#include "fuzz/fuzz.h"
#include "support/budget.h"

static void compare(const char *old, const char *new) {
    budget memory = {.cap = SIZE_MAX};
    char *paths[] = {strdup(old), strdup(new)};
    REQUIRE(paths[0] && paths[1]);
    app_state app = {
        .env.host = budget_host(&memory),
        .options = {.operands = {paths, KS_COUNT(paths)}, .threshold = 10},
    };
    const ks_result result = app_run_compare(&app);
    REQUIRE((result == KS_OK) == (memory.errors == 0));
    REQUIRE(memory.held == 0);
    free(paths[0]);
    free(paths[1]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *path = fuzz_file(data, size), *real = CORPUS_FOLDER "/results/full.json";
    compare(path, path);
    compare(size % 2 ? path : real, size % 2 ? real : path);
    return 0;
}
