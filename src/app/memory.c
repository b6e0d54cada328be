#include "app/memory.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "app/os/os.h"

typedef union header {
    size_t bytes;
    max_align_t alignment;
} header;

static atomic_size_t limit, lent;

/* SIZE_MAX if there is no such file, or it says "max". */
static size_t read_limit(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file)
        return SIZE_MAX;
    char text[32];
    const unsigned long long bytes = fgets(text, sizeof text, file) ? strtoull(text, NULL, 10) : 0;
    fclose(file);
    return bytes && bytes < SIZE_MAX ? (size_t)bytes : SIZE_MAX;
}

size_t app_memory_limit(void) {
    const size_t machine = os_physical_memory();
    const size_t version_2 = read_limit("/sys/fs/cgroup/memory.max");
    const size_t version_1 = read_limit("/sys/fs/cgroup/memory/memory.limit_in_bytes");
    const size_t container = KS_MIN(version_2, version_1);
    return KS_MIN(machine, container);
}

static void *allocate(void *user, size_t bytes) {
    (void)user;
    const size_t most = limit, held = lent;
    header *block = held <= most && bytes <= most - held ? malloc(sizeof *block + bytes) : NULL;
    if (!block)
        return NULL;
    block->bytes = bytes;
    lent += bytes;
    return block + 1;
}

static void release(void *user, void *memory) {
    (void)user;
    header *block = (header *)memory - 1;
    lent -= block->bytes;
    free(block);
}

ks_host app_with_memory_limit(ks_host host) {
    limit = app_memory_limit();
    host.allocate = allocate;
    host.release = release;
    return host;
}
