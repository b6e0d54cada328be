#include "app/bench/workload.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "app/material.h"
#include "base/hash.h"
#include "os/os.h"

ks_result workload_dump(const ks_env *env, const ks_document *document, json_t **dump) {
    os_memory memory;
    const ks_result result =
        os_memory_open(&memory) ? ks_document_dump(document, memory.stream) : KS_OK;
    json_error_t error = {.text = "out of memory"};
    *dump = result == KS_OK && memory.stream && os_memory_flush(&memory)
                ? json_loads(memory.text, JSON_DECODE_INT_AS_REAL, &error)
                : NULL;
    os_memory_close(&memory);
    KS_TRY(result);
    return *dump ? KS_OK : KS_INVALID(env, "cannot read the dump of a scene: %s", error.text);
}

static uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        hash = ks_hash_with(hash, (uint8_t)bytes[i]);
    return hash;
}

static ks_result hash_file(const ks_env *env, const char *path, uint64_t *hash) {
    FILE *stream = ks_file_read(path);
    if (!stream)
        return KS_INVALID(env, "cannot read %s again, to hash it: %s", path, strerror(errno));
    char block[1 << 16];
    for (size_t count; (count = fread(block, 1, sizeof block, stream)) > 0;)
        *hash = hash_bytes(*hash, block, count);
    const bool failed = ferror(stream);
    fclose(stream);
    return failed ? KS_FAIL(env, KS_ERROR_FILE, "cannot read %s", path) : KS_OK;
}

/* Of a name, or of a list of names. */
static ks_result hash_files(const ks_env *env, json_t *names, uint64_t *hash) {
    for (size_t i = 0; i < json_array_size(names); i++)
        KS_TRY(hash_files(env, json_array_get(names, i), hash));
    return json_is_string(names) ? hash_file(env, json_string_value(names), hash) : KS_OK;
}

typedef struct hashing {
    const ks_env *env;
    uint64_t hash;
    ks_result result;
} hashing;

/* The material has compiled, so it does not use a file that is missing. */
static void hash_include(void *user, const char *path) {
    hashing *all = user;
    if (all->result == KS_OK && ks_file_describe(path).kind == KS_FILE_REGULAR)
        all->result = hash_file(all->env, path, &all->hash);
}

static ks_result hash_includes(const ks_env *env, const char *material, uint64_t *hash) {
    hashing all = {env, *hash, KS_OK};
    app_visit_includes(material, hash_include, &all);
    *hash = all.hash;
    return all.result;
}

static bool is_either(const char *key, const char *a, const char *b) {
    return strcmp(key, a) == 0 || strcmp(key, b) == 0;
}

static ks_result hash_value(const ks_env *env, json_t *value, json_t *usual, uint64_t *hash);

/* The members are summed, so that their order is of no account. */
static ks_result hash_members(const ks_env *env, json_t *object, json_t *usual, uint64_t *hash) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        json_t *initial = json_object_get(usual, key);
        const bool has_keys = json_is_object(value) || json_is_object(json_array_get(value, 0));
        uint64_t own = 0;
        if (is_either(key, "description", "$schema") || (!has_keys && json_equal(value, initial)))
            continue;
        const bool names_files =
            is_either(key, "file", "texture") || is_either(key, "material", "material_textures");
        KS_TRY(names_files ? hash_files(env, value, &own) : hash_value(env, value, initial, &own));
        if (strcmp(key, "material") == 0 && json_is_string(value))
            KS_TRY(hash_includes(env, json_string_value(value), &own));
        *hash += hash_bytes(own, key, strlen(key));
    }
    return KS_OK;
}

/* `usual` is what the bare scene has in the same place, or null. */
static ks_result hash_value(const ks_env *env, json_t *value, json_t *usual, uint64_t *hash) {
    const double number = json_is_true(value) ? 1 : json_number_value(value);
    memcpy(hash, &number, sizeof *hash);
    *hash = hash_bytes(ks_hash(*hash), json_string_value(value), json_string_length(value));
    for (size_t i = 0; i < json_array_size(value); i++) {
        uint64_t item;
        KS_TRY(hash_value(env, json_array_get(value, i), json_array_get(usual, 0), &item));
        *hash = ks_hash_with(*hash, item);
    }
    return hash_members(env, value, usual, hash);
}

/* One of each thing, and nothing else said: its dump holds the defaults. */
static const char bare_scene[] =
    "{\"version\": 1, \"trails\": [{\"wander\": {}}], \"spirals\": [{}], \"gears\": [{}],"
    " \"gear_fields\": [{}], \"cameras\": [{}]}";

ks_result workload_hash(const ks_env *env, json_t *dump, uint64_t *hash) {
    ks_document_desc desc;
    ks_document_desc_init(&desc, sizeof desc);
    desc.text = bare_scene;
    ks_document *bare;
    KS_TRY(ks_document_create(&env->host, &desc, &bare));
    json_t *defaults;
    ks_result result = workload_dump(env, bare, &defaults);
    ks_document_destroy(bare);
    if (result == KS_OK)
        result = hash_value(env, dump, defaults, hash);
    json_decref(defaults);
    return result;
}
