/* Lends the entries of a file to the host as structs, and writes back what it changes. */
#include "io/document.h"
#include "io/values.h"

/* The options of one object, as they were read and as the host leaves them. */
typedef struct loan {
    const ks_node *node;
    const ks_schema *schema;
    union {
        ks_trails_desc trails;
        ks_wander wander;
        ks_spiral_desc spiral;
        ks_gear_field gear_field;
    } before, after;
} loan;

static ks_result lend(loan *self, const ks_node *node, const ks_schema *schema) {
    *self = (loan){.node = node, .schema = schema};
    KS_TRY(ks_read_options(node, schema, &self->before));
    self->after = self->before;
    return KS_OK;
}

static ks_result take_back_option(const loan *self, const ks_option *option) {
    const ks_node node = ks_node_key(self->node, option->name);
    KS_TRY(ks_option_check(option, ks_blame(&node), "", &self->after));
    json_t *before = ks_option_value(option, &self->before);
    json_t *after = ks_option_value(option, &self->after);
    const bool kept = before && (json_equal(before, after) ||
                                 json_object_set(self->node->json, option->name, after) == 0);
    json_decref(before);
    json_decref(after);
    return kept ? KS_OK : KS_FAIL(ks_blame(&node), KS_ERROR_OUT_OF_MEMORY, "out of memory");
}

static ks_result take_back(const loan *self) {
    for (size_t i = 0; self->node->json && i < self->schema->count; i++)
        if (!self->schema->options[i].api_only)
            KS_TRY(take_back_option(self, &self->schema->options[i]));
    return KS_OK;
}

/* Enough trails in an entry for every target within `json`. */
static uint32_t count_needed(json_t *json, size_t entry) {
    const json_t *trails = json_object_get(json, "trails");
    const double index = json_number_value(json_object_get(json, "index"));
    uint32_t needed = json_is_number(trails) && json_number_value(trails) == (double)entry
                          ? (uint32_t)KS_MIN(index + 1, UINT32_MAX)
                          : 0;
    for (size_t i = 0; i < json_array_size(json); i++) {
        const uint32_t own = count_needed(json_array_get(json, i), entry);
        needed = KS_MAX(needed, own);
    }
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
        const uint32_t own = count_needed(json_object_iter_value(at), entry);
        needed = KS_MAX(needed, own);
    }
    return needed;
}

static void call_host(const ks_document *document, const ks_document_entry *entry) {
    const ks_document_desc *desc = document->reader.desc;
    desc->edit(desc->edit_user, entry);
}

ks_result ks_edit_trails(ks_document *document, const ks_node *entry) {
    const ks_node source = ks_node_key(entry, "wander");
    const uint32_t first = count_needed(json_object_get(document->json, "camera"), entry->index);
    const uint32_t rest = count_needed(json_object_get(document->json, "cameras"), entry->index);
    loan style, paths;
    KS_TRY(lend(&style, entry, &ks_trails_schema));
    KS_TRY(lend(&paths, &source, &ks_wander_schema));
    call_host(document, &(ks_document_entry){.trails = &style.after.trails,
                                             .wander = source.json ? &paths.after.wander : NULL,
                                             .min_count = KS_MAX(first, rest)});
    KS_TRY(take_back(&style));
    return take_back(&paths);
}

ks_result ks_edit_spiral(ks_document *document, const ks_node *entry) {
    loan own;
    KS_TRY(lend(&own, entry, &ks_spiral_schema));
    call_host(document, &(ks_document_entry){.spiral = &own.after.spiral});
    return take_back(&own);
}

ks_result ks_edit_gear_field(ks_document *document, const ks_node *entry) {
    loan own;
    KS_TRY(lend(&own, entry, &ks_gear_field_schema));
    call_host(document, &(ks_document_entry){.gear_field = &own.after.gear_field});
    return take_back(&own);
}
