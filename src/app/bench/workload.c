#include "app/bench/workload.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

ks_result workload_dump(const ks_env *env, const app_scene *scene, json_t **dump) {
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    const ks_result result = stream ? ks_document_dump(scene->document, stream) : KS_OK;
    if (stream)
        fclose(stream);
    json_error_t error = {.text = "out of memory"};
    *dump = result == KS_OK && text ? json_loads(text, JSON_DECODE_INT_AS_REAL, &error) : NULL;
    free(text);
    KS_TRY(result);
    return *dump ? KS_OK : KS_INVALID(env, "%s: cannot read its dump: %s", scene->name, error.text);
}

static uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        hash = ks_hash_with(hash, (uint8_t)bytes[i]);
    return hash;
}

static ks_result hash_file(const ks_env *env, const char *path, uint64_t *hash) {
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return KS_INVALID(env, "cannot read %s again, to hash it: %s", path, strerror(errno));
    char block[1 << 16];
    for (size_t count; (count = fread(block, 1, sizeof block, stream)) > 0;)
        *hash = hash_bytes(*hash, block, count);
    const bool failed = ferror(stream);
    fclose(stream);
    return failed ? KS_FAIL(env, KS_ERROR_FILE, "cannot read %s", path) : KS_OK;
}

static bool is_either(const char *key, const char *a, const char *b) {
    return strcmp(key, a) == 0 || strcmp(key, b) == 0;
}

/* The members are summed, so that their order is of no account. */
static ks_result hash_object(const ks_env *env, json_t *object, uint64_t *hash) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        uint64_t own = 0;
        if (is_either(key, "description", "$schema"))
            continue;
        KS_TRY(is_either(key, "file", "texture") && json_is_string(value)
                   ? hash_file(env, json_string_value(value), &own)
                   : workload_hash(env, value, &own));
        *hash += hash_bytes(own, key, strlen(key));
    }
    return KS_OK;
}

ks_result workload_hash(const ks_env *env, json_t *dump, uint64_t *hash) {
    const double number = json_is_true(dump) ? 1 : json_number_value(dump);
    memcpy(hash, &number, sizeof *hash);
    *hash = hash_bytes(ks_hash(*hash), json_string_value(dump), json_string_length(dump));
    for (size_t i = 0; i < json_array_size(dump); i++) {
        uint64_t item;
        KS_TRY(workload_hash(env, json_array_get(dump, i), &item));
        *hash = ks_hash_with(*hash, item);
    }
    return hash_object(env, dump, hash);
}
