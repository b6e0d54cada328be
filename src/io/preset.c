/* Presets: defaults for a medium, written into the JSON wherever a key is absent. What `screen`
 * does depends on a table's data, and is in load_table.c. */
#include <string.h>

#include "io/document.h"
#include "io/values.h"

/* Light adds up to white, so on paper it is laid on as ink is, and at the strength given.
 * Ink that fades soon matches no colour of a legend, so the trails of tables only taper. */
static const char print_keys[] =
    "{\"scene\": {\"background\": \"#ffffff\", \"exposure\": 1, \"bloom\": 0,"
    "             \"tone_map\": false, \"dither\": false, \"fog_color\": \"#ffffff\"},"
    " \"trails\": {\"blend\": \"over\", \"intensity\": 1, \"softness\": 0},"
    " \"spirals\": {\"blend\": \"over\", \"intensity\": 1},"
    " \"tables\": {\"fade\": 0, \"width_curve\": [1, 0.35], \"head_size\": 3},"
    " \"uncolored\": {\"color\": \"#1f3550\"}}";

static bool would_be_white(const json_t *entry) {
    const char *by = json_string_value(json_object_get(entry, "color_by"));
    const bool is_painted = json_object_get(entry, "file") && !(by && strcmp(by, "none") == 0);
    return !is_painted && !json_object_get(entry, "gradient") && !json_object_get(entry, "palette");
}

/* Each of these returns nonzero for lack of memory, as Jansson does. */
static int give_keys(json_t *object, json_t *keys) {
    return json_object_update_missing(object, keys);
}

static int remove_keys(json_t *object, json_t *keys) {
    for (void *at = json_object_iter(keys); at; at = json_object_iter_next(keys, at))
        json_object_del(object, json_object_iter_key(at));
    return 0;
}

static ks_result change_print_keys(const ks_node *root, int (*change)(json_t *, json_t *)) {
    static const char *const lists[] = {"trails", "spirals"};
    json_t *keys = json_loads(print_keys, 0, NULL);
    int failed = !keys || change(root->json, json_object_get(keys, "scene"));
    for (size_t k = 0; k < KS_COUNT(lists) && !failed; k++) {
        const json_t *list = json_object_get(root->json, lists[k]);
        for (size_t i = 0; i < json_array_size(list); i++) {
            json_t *entry = json_array_get(list, i);
            failed |= change(entry, json_object_get(keys, lists[k]));
            if (json_object_get(entry, "file"))
                failed |= change(entry, json_object_get(keys, "tables"));
            if (change == give_keys && would_be_white(entry))
                failed |= change(entry, json_object_get(keys, "uncolored"));
        }
    }
    json_decref(keys);
    return failed ? KS_FAIL(ks_blame(root), KS_ERROR_OUT_OF_MEMORY, "out of memory") : KS_OK;
}

ks_result ks_preset_clear_way(const ks_node *root, const char *override) {
    const char *preset = json_string_value(json_object_get(root->json, "preset"));
    const bool asks_for_print = preset && strcmp(preset, "print") == 0 &&
                                strncmp(override, "preset=", strlen("preset=")) == 0;
    return asks_for_print ? change_print_keys(root, remove_keys) : KS_OK;
}

ks_result ks_load_preset(ks_document *document, const ks_node *root) {
    KS_TRY(ks_read_options(root, &ks_settings_schema, &document->settings));
    return document->settings.preset == KS_PRESET_PRINT ? change_print_keys(root, give_keys)
                                                        : KS_OK;
}
