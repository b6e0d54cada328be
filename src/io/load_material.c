/* The material of an entry of `trails`: its shader, textures and parameters. */
#include <errno.h>
#include <string.h>

#include "base/vec.h"
#include "io/document.h"
#include "os/files.h"

enum {
    MOST_BYTES = 1 << 20
};

static ks_result read_spirv(ks_document *document, const ks_env *env, const char *path,
                            ks_material *material) {
    const size_t size = (size_t)ks_file_describe(path).size;
    KS_POOL_NEW(&document->pool, uint32_t, words, size / sizeof *words + 1);
    FILE *stream = ks_file_read(path);
    if (!stream)
        return KS_FAIL(env, KS_ERROR_FILE, "cannot read %s: %s", path, strerror(errno));
    const size_t bytes = fread(words, 1, size, stream);
    fclose(stream);
    return ks_material_create(document->scene, words, bytes, material);
}

static ks_result create(ks_document *document, const ks_node *node, const char *path,
                        uint64_t *id) {
    const ks_document_desc *desc = document->reader.desc;
    const ks_file file = ks_file_describe(path);
    const char *ending = strrchr(path, '.');
    if (file.kind != KS_FILE_REGULAR || file.size > MOST_BYTES)
        return KS_REJECT(node, "%s is not a file of at most 1 MiB", path);
    const bool is_compiled = ending && strcmp(ending, ".spv") == 0;
    if (!is_compiled && !desc->compile)
        return KS_REJECT(node, "this program has no compiler: name a .spv that glslc has made");
    ks_material material = {0};
    KS_TRY(is_compiled ? read_spirv(document, ks_blame(node), path, &material)
                       : desc->compile(desc->compile_user, &ks_blame(node)->host, path,
                                       document->scene, &material));
    *id = material.id;
    return KS_OK;
}

static ks_result load_textures(ks_document *document, const ks_node *list, ks_trails_desc *desc) {
    if (ks_node_count(list) > KS_MAX_MATERIAL_TEXTURES)
        return KS_REJECT(list, "may have %d, not %zu", KS_MAX_MATERIAL_TEXTURES,
                         ks_node_count(list));
    for (size_t i = 0; i < ks_node_count(list); i++) {
        const ks_node item = ks_node_item(list, i);
        KS_TRY(ks_load_texture(document, &item, &desc->material_textures[i]));
    }
    return KS_OK;
}

static ks_result load_parameters(ks_pool *scratch, const ks_node *list, ks_trails_desc *desc) {
    const size_t count = ks_node_count(list);
    if (count > KS_MAX_MATERIAL_PARAMETERS)
        return KS_REJECT(list, "may have %d rows, not %zu", KS_MAX_MATERIAL_PARAMETERS, count);
    const double *rows = NULL;
    KS_TRY(count ? ks_load_rows(scratch, list, 4, &rows) : KS_OK);
    for (size_t i = 0; i < 4 * count; i++)
        desc->material_parameters[i / 4][i % 4] = (float)rows[i];
    return KS_OK;
}

ks_result ks_load_material(ks_document *document, const ks_node *entry, ks_pool *scratch,
                           ks_trails_desc *desc) {
    const ks_node shader = ks_node_key(entry, "material"),
                  textures = ks_node_key(entry, "material_textures"),
                  parameters = ks_node_key(entry, "material_parameters");
    KS_TRY(load_parameters(scratch, &parameters, desc));
    KS_TRY(load_textures(document, &textures, desc));
    return shader.json
               ? ks_load_once(document, &shader, &document->materials, create, &desc->material.id)
               : KS_OK;
}
