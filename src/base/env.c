#include "base/env.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WORTH_ASKING = 16 << 20 /* bytes; less than this takes no time to find out by trying */
};

/* Precedes each allocation, so that freeing can keep the count of bytes. */
typedef union block_header {
    size_t bytes;
    max_align_t alignment;
} block_header;

ks_result ks_env_init(ks_env *env, const ks_host *host) {
    *env = (ks_env){.host.struct_size = sizeof env->host};
    if (!host)
        return KS_OK;
    KS_TRY(ks_struct_read(NULL, "ks_host", host, &env->host));
    if (!env->host.allocate != !env->host.release)
        return KS_INVALID(env, "ks_host: give both allocate and release, or neither");
    return KS_OK;
}

void ks_log(const ks_env *env, ks_log_level level, const char *format, ...) {
    if (!env || !env->host.log)
        return;
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    env->host.log(env->host.user, level, message);
}

void *ks_alloc(ks_env *env, size_t count, size_t item_size) {
    block_header *block = NULL;
    const size_t bytes = sizeof *block + count * item_size;
    if (item_size == 0 || count <= SIZE_MAX / 2 / item_size) {
        block = env->host.allocate ? env->host.allocate(env->host.user, bytes) : calloc(1, bytes);
        if (block && env->host.allocate)
            memset(block, 0, bytes);
    }
    if (!block) {
        ks_log(env, KS_LOG_ERROR, "out of memory: %.1f MiB more was needed",
               (double)count * (double)item_size / (1 << 20));
        return NULL;
    }
    block->bytes = bytes;
    env->bytes += bytes;
    env->allocations++;
    return block + 1;
}

void ks_free(ks_env *env, void *memory) {
    if (!memory)
        return;
    block_header *block = (block_header *)memory - 1;
    env->bytes -= block->bytes;
    if (env->host.release)
        env->host.release(env->host.user, block);
    else
        free(block);
}

ks_result ks_afford(ks_env *env, double bytes, const char *what) {
    const ks_host *host = &env->host;
    if (bytes < WORTH_ASKING)
        return KS_OK;
    void *volatile trial = NULL; /* or the compiler would assume that malloc succeeds */
    if (bytes < (double)(SIZE_MAX / 2))
        trial = host->allocate ? host->allocate(host->user, (size_t)bytes) : malloc((size_t)bytes);
    if (!trial)
        return KS_FAIL(env, KS_ERROR_OUT_OF_MEMORY, "out of memory: %s need at least %.0f MiB",
                       what, bytes / (1 << 20));
    if (host->release)
        host->release(host->user, trial);
    else
        free(trial);
    return KS_OK;
}

ks_result ks_object_create(const ks_host *host, size_t size, void **object) {
    ks_env env;
    KS_TRY(ks_env_init(&env, host));
    ks_env *made = ks_alloc(&env, 1, size);
    if (!made)
        return KS_ERROR_OUT_OF_MEMORY;
    *made = env;
    *object = made;
    return KS_OK;
}

void ks_object_destroy(void *object) {
    if (!object)
        return;
    ks_env env = *(ks_env *)object;
    ks_free(&env, object);
}

ks_result ks_reserve(ks_env *env, void *items, size_t *capacity, size_t wanted, size_t item_size) {
    if (wanted <= *capacity)
        return KS_OK;
    const size_t grown = KS_MAX(wanted, *capacity + *capacity / 2);
    void *larger = ks_alloc(env, grown, item_size);
    if (!larger)
        return KS_ERROR_OUT_OF_MEMORY;
    void *old;
    memcpy(&old, items, sizeof old);
    if (old)
        memcpy(larger, old, *capacity * item_size);
    ks_free(env, old);
    memcpy(items, &larger, sizeof larger);
    *capacity = grown;
    return KS_OK;
}

static size_t size_of(const void *sized) {
    return *(const size_t *)sized;
}

/* Copies between two versions of a struct that starts with its size, which `to` keeps. */
static void copy_struct(void *to, const void *from) {
    memcpy((size_t *)to + 1, (const size_t *)from + 1,
           KS_MIN(size_of(to), size_of(from)) - sizeof(size_t));
}

void ks_struct_init(void *out, size_t struct_size, const void *defaults) {
    if (!out || struct_size < sizeof(size_t))
        return;
    memset(out, 0, struct_size);
    *(size_t *)out = struct_size;
    if (defaults)
        copy_struct(out, defaults);
}

/* Fails unless a caller's struct exists and has a size that this version can know. */
static ks_result check_struct(const ks_env *env, const char *name, const void *given,
                              size_t own_size) {
    if (!given)
        return KS_INVALID(env, "the %s is null", name);
    if (size_of(given) < sizeof(size_t))
        return KS_INVALID(env, "%s: struct_size is not set; call %s_init first", name, name);
    if (size_of(given) > own_size)
        return KS_INVALID(env,
                          "%s: struct_size is %" PRIu64 " but this library knows %" PRIu64
                          "; call %s_init first, or use a newer library",
                          name, (uint64_t)size_of(given), (uint64_t)own_size, name);
    return KS_OK;
}

ks_result ks_struct_read(const ks_env *env, const char *name, const void *given, void *own) {
    KS_TRY(check_struct(env, name, given, size_of(own)));
    copy_struct(own, given);
    return KS_OK;
}

ks_result ks_struct_write(const ks_env *env, const char *name, void *given, const void *own) {
    KS_TRY(check_struct(env, name, given, size_of(own)));
    copy_struct(given, own);
    return KS_OK;
}
