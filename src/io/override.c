/* PATH=VALUE changes to a parsed file, made before it is checked. */
#include <stdlib.h>
#include <string.h>

#include "io/format.h"
#include "io/json.h"

typedef struct key_text {
    char text[64];
} key_text;

static key_text key_of(const char *step, size_t length) {
    key_text key;
    snprintf(key.text, sizeof key.text, "%.*s", (int)KS_MIN(length, sizeof key.text), step);
    return key;
}

static bool is_index(const char *step, size_t length) {
    return length > 0 && strspn(step, "0123456789") == length;
}

/* Whether the key at the end of `path` takes text, which may then look like a number or a flag. */
static bool takes_text(const char *path) {
    const ks_section *section = &ks_scene_section;
    const ks_part *part = NULL;
    const char *step;
    for (size_t length; (length = ks_path_step(&path, &step)) > 0;) {
        if (is_index(step, length))
            continue;
        part = section ? ks_section_find_part(section, key_of(step, length).text) : NULL;
        section = part ? part->section : NULL;
    }
    return part && (part->type == KS_PART_LINE || part->type == KS_PART_FILE ||
                    part->type == KS_PART_ID || part->type == KS_PART_IDS);
}

/* Takes the reference to `value`. JSON's null removes what is there. */
static ks_result put(const ks_node *node, json_t *value) {
    json_t *parent = node->parent->json;
    if (json_is_null(value)) {
        if (node->key)
            json_object_del(parent, node->key);
        else
            json_array_remove(parent, node->index);
        return KS_OK;
    }
    const int failed = node->key    ? json_object_set_new_nocheck(parent, node->key, value)
                       : node->json ? json_array_set_new(parent, node->index, value)
                                    : json_array_append_new(parent, value);
    return failed ? KS_FAIL(ks_blame(node), KS_ERROR_OUT_OF_MEMORY, "out of memory") : KS_OK;
}

/* Follows what is left of `path`, which has at least one step, from `parent`. */
static ks_result descend(const ks_node *parent, const char *path, json_t *value) {
    const char *step;
    const size_t length = ks_path_step(&path, &step);
    const key_text name = key_of(step, length);
    const char *key = name.text;

    ks_node node = ks_node_key(parent, key);
    if (json_is_array(parent->json) && is_index(step, length)) {
        node = ks_node_item(parent, strtoul(step, NULL, 10));
        if (node.index > ks_node_count(parent))
            return KS_REJECT(parent, "has %zu items, so %s is neither one of them nor the next",
                             ks_node_count(parent), key);
    } else if (!json_is_object(parent->json)) {
        return KS_REJECT(parent, "is %s, which has no \"%s\"", ks_node_kind(parent), key);
    }

    const char *rest = path;
    const size_t next_length = ks_path_step(&rest, &step);
    if (next_length == 0)
        return put(&node, json_incref(value));
    if (!node.json) {
        if (json_is_null(value))
            return KS_OK;
        json_t *made = is_index(step, next_length) ? json_array() : json_object();
        KS_TRY(put(&node, made));
        node.json = made;
    }
    return descend(&node, path, value);
}

ks_result ks_json_override(const ks_node *root, const char *override) {
    const char *equals = strchr(override, '='), *cursor = override, *step;
    if (!equals || ks_path_step(&cursor, &step) == 0 || equals - override > 200)
        return KS_REJECT(root, "the override \"%s\" is not PATH=VALUE", override);

    /* Something that opens like JSON was meant as JSON, so its mistakes are worth hearing. */
    const char *text = equals + 1;
    json_error_t error;
    json_t *value = json_loads(text, KS_JSON_FLAGS, &error);
    if (strspn(text, "[{\"") == 0 && (!value || (!json_is_null(value) && takes_text(override)))) {
        json_decref(value);
        value = json_string(text);
    }
    if (!value)
        return KS_REJECT(root, "the override %s: %s", override, error.text);
    const ks_result result = descend(root, override, value);
    json_decref(value);
    return result;
}
