/* An object's link to its host: counted allocation, logging, and failing with a message. */
#ifndef KS_BASE_ENV_H
#define KS_BASE_ENV_H

#include <kiseki/core.h>

#if defined(__MINGW32__)
#define KS_PRINTF(string, first) __attribute__((format(gnu_printf, string, first)))
#elif defined(__GNUC__)
#define KS_PRINTF(string, first) __attribute__((format(printf, string, first)))
#else
#define KS_PRINTF(string, first)
#endif

#ifdef __GNUC__
#define KS_PREFETCH(address) __builtin_prefetch(address)
#define KS_FLATTEN __attribute__((flatten)) /* inlines all that the function calls */
#define KS_COLD __attribute__((cold, noinline))
#define KS_CONST __attribute__((const)) /* a call whose result is not used may be dropped */
#else
#define KS_PREFETCH(address) ((void)(address))
#define KS_FLATTEN
#define KS_COLD
#define KS_CONST
#endif

#define KS_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define KS_MIN(a, b) ((a) < (b) ? (a) : (b))
#define KS_MAX(a, b) ((a) > (b) ? (a) : (b))
#define KS_DIV_UP(a, b) (((a) + (b)-1) / (b))

/* Returns from the calling function if `call` fails. */
#define KS_TRY(call)                    \
    do {                                \
        const ks_result tried = (call); \
        if (tried != KS_OK)             \
            return tried;               \
    } while (0)

/* Log an error and evaluate to its result. Macros, so that static analysis sees the result. */
#define KS_FAIL(env, result, ...) (ks_log(env, KS_LOG_ERROR, __VA_ARGS__), (ks_result)(result))
#define KS_INVALID(env, ...) KS_FAIL(env, KS_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

/* Fails the calling function if a pointer argument is null. */
#define KS_REQUIRE(env, pointer)                                          \
    do {                                                                  \
        if (!(pointer))                                                   \
            return KS_INVALID(env, "%s: %s is null", __func__, #pointer); \
    } while (0)

typedef struct ks_env {
    ks_host host;
    /* Atomic, since pushes on several threads may allocate. */
    _Atomic uint64_t bytes;       /* held now */
    _Atomic uint64_t allocations; /* ever made */
} ks_env;

/* `host` may be null. */
ks_result ks_env_init(ks_env *env, const ks_host *host);

/* `env` may be null, when the object that would hold it is. */
void ks_log(const ks_env *env, ks_log_level level, const char *format, ...) KS_PRINTF(3, 4);

/* Zeroed memory for `count` items. Logs and returns null if there is none. */
void *ks_alloc(ks_env *env, size_t count, size_t item_size);
void ks_free(ks_env *env, void *memory);

/* Asks the host for `bytes` at once and hands them back untouched. Something that is built of many
 * blocks thus fails before it has filled memory, with a message that says what it needs in all. */
ks_result ks_afford(ks_env *env, double bytes, const char *what);

/* Allocates a zeroed object whose first member is its ks_env, and frees one. */
ks_result ks_object_create(const ks_host *host, size_t size, void **object);
void ks_object_destroy(void *object);

/* A growable array, as a member or a local: KS_ARRAY(int) numbers = {0}. */
#define KS_ARRAY(type)          \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/* Makes room for `wanted` items; new ones are zero. On failure the array is as it was. */
#define KS_RESERVE(env, array, wanted) \
    ks_reserve(env, &(array).items, &(array).capacity, wanted, sizeof *(array).items)
ks_result ks_reserve(ks_env *env, void *items, size_t *capacity, size_t wanted, size_t item_size);

/* The body of an _init function. `defaults` starts with its own size. */
void ks_struct_init(void *out, size_t struct_size, const void *defaults);

/* Checks `given` and copies it over `own`, which holds the defaults. */
ks_result ks_struct_read(const ks_env *env, const char *name, const void *given, void *own);

/* Checks `given` and fills it from `own`. */
ks_result ks_struct_write(const ks_env *env, const char *name, void *given, const void *own);

#endif
