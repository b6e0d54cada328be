#include "io/node.h"

#include <string.h>

size_t ks_path_step(const char **cursor, const char **step) {
    *step = *cursor + strspn(*cursor, ".[]");
    const size_t length = strcspn(*step, ".[]=");
    *cursor = *step + length;
    return length;
}

/* Whether one path is the other, or leads to it. */
static bool paths_meet(const char *a, const char *b) {
    for (;;) {
        const char *step_a, *step_b;
        const size_t length_a = ks_path_step(&a, &step_a), length_b = ks_path_step(&b, &step_b);
        if (length_a == 0 || length_b == 0)
            return true;
        if (length_a != length_b || memcmp(step_a, step_b, length_a) != 0)
            return false;
    }
}

static const char *override_to_blame(const ks_reader *reader) {
    for (size_t i = reader->desc->override_count; i-- > 0 && reader->path[0];)
        if (paths_meet(reader->path, reader->desc->overrides[i]))
            return reader->desc->overrides[i];
    return NULL;
}

/* The option tables start a message with the key, which the path ends with already. */
static const char *without_key(const char *message, const char *path) {
    const char *dot = strrchr(path, '.');
    const char *key = dot ? dot + 1 : path;
    const size_t length = strlen(key);
    const bool repeats = strncmp(message, key, length) == 0 && message[length] == ':';
    return repeats ? message + length + strspn(message + length, ": ") : message;
}

static void relay_log(void *user, ks_log_level level, const char *message) {
    const ks_reader *reader = user;
    if (!reader->desc) {
        ks_log(reader->outer, level, "%s", message);
        return;
    }
    const char *override = override_to_blame(reader);
    ks_log(reader->outer, level, "%s: %s%s%s%s%s%s", ks_reader_name(reader), reader->path,
           reader->path[0] ? ": " : "", without_key(message, reader->path),
           override ? " (with the override " : "", override ? override : "", override ? ")" : "");
}

static void *relay_allocate(void *user, size_t bytes) {
    const ks_host *host = &((const ks_reader *)user)->outer->host;
    return host->allocate(host->user, bytes);
}

static void relay_release(void *user, void *memory) {
    const ks_host *host = &((const ks_reader *)user)->outer->host;
    host->release(host->user, memory);
}

void ks_reader_init(ks_reader *reader, const ks_env *outer, const ks_document_desc *desc) {
    *reader = (ks_reader){.outer = outer, .desc = desc};
    reader->env.host = (ks_host){
        .struct_size = sizeof(ks_host),
        .user = reader,
        .log = relay_log,
        .allocate = outer->host.allocate ? relay_allocate : NULL,
        .release = outer->host.release ? relay_release : NULL,
    };
}

const char *ks_reader_name(const ks_reader *reader) {
    return reader->desc->path ? reader->desc->path : "scene";
}

const ks_env *ks_blame(const ks_node *node) {
    ks_reader *reader = node->reader;
    if (!node->parent) {
        reader->path[0] = '\0';
        return &reader->env;
    }
    ks_blame(node->parent);
    const size_t used = strlen(reader->path), room = sizeof reader->path - used;
    if (node->key)
        snprintf(reader->path + used, room, "%s%s", used ? "." : "", node->key);
    else
        snprintf(reader->path + used, room, "[%zu]", node->index);
    return &reader->env;
}

const char *ks_node_kind(const ks_node *node) {
    static const char *const kinds[] = {
        [JSON_OBJECT] = "an object", [JSON_ARRAY] = "a list",  [JSON_STRING] = "text",
        [JSON_INTEGER] = "a number", [JSON_REAL] = "a number", [JSON_TRUE] = "true",
        [JSON_FALSE] = "false",      [JSON_NULL] = "null",
    };
    return node->json ? kinds[json_typeof(node->json)] : "nothing";
}
