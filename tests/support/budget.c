#include "support/budget.h"

#include <stdio.h>
#include <stdlib.h>

typedef union header {
    size_t bytes;
    max_align_t alignment;
} header;

static void *allocate(void *user, size_t bytes) {
    budget *b = user;
    header *block = bytes <= b->cap - b->held ? malloc(sizeof *block + bytes) : NULL;
    if (!block)
        return NULL;
    block->bytes = bytes;
    b->held += bytes;
    if (b->held > b->peak)
        b->peak = b->held;
    return block + 1;
}

static void release(void *user, void *memory) {
    header *block = (header *)memory - 1;
    ((budget *)user)->held -= block->bytes;
    free(block);
}

static void note(void *user, ks_log_level level, const char *message) {
    budget *b = user;
    if (level != KS_LOG_ERROR)
        return;
    b->errors++;
    snprintf(b->last_error, sizeof b->last_error, "%s", message);
}

ks_host budget_host(budget *b) {
    return (ks_host){sizeof(ks_host), b, note, allocate, release};
}
