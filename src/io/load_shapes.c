/* Entries of `spirals`, `gears` and `gear_fields`. */
#include <kiseki/spirals.h>

#include "io/document.h"
#include "io/values.h"

ks_result ks_load_spiral(ks_document *document, const ks_node *entry) {
    ks_spiral_desc desc;
    ks_spiral spiral;
    KS_TRY(ks_read_options(entry, &ks_spiral_schema, &desc));
    ks_blame(entry);
    return ks_spiral_create(document->scene, &desc, &spiral);
}

static ks_result load_driver(const ks_document *document, const ks_node *entry, const char *key,
                             ks_gear *driver) {
    const ks_node node = ks_node_key(entry, key);
    if (!node.json)
        return KS_OK;
    uint32_t index;
    KS_TRY(ks_load_index(&node, document->gears.count, "earlier gears", &index));
    *driver = document->gears.items[index];
    return KS_OK;
}

ks_result ks_load_gear(ks_document *document, const ks_node *entry) {
    ks_gear_desc desc;
    KS_TRY(ks_read_options(entry, &ks_gear_schema, &desc));
    KS_TRY(load_driver(document, entry, "mesh", &desc.mesh));
    KS_TRY(load_driver(document, entry, "axle", &desc.axle));
    KS_TRY(KS_RESERVE(&document->env, document->gears, document->gears.count + 1));
    ks_blame(entry);
    return ks_gear_create(document->scene, &desc, &document->gears.items[document->gears.count++]);
}

ks_result ks_load_gear_field(ks_document *document, const ks_node *entry) {
    ks_gear_field field;
    KS_TRY(ks_read_options(entry, &ks_gear_field_schema, &field));
    ks_blame(entry);
    return ks_gear_field_create(document->scene, &field, NULL);
}
