/* The parts that several kinds of entry have. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/vec.h"
#include "io/document.h"
#include "io/image.h"
#include "io/output.h"
#include "io/values.h"
#include "os/files.h"

ks_result ks_load_rows(ks_pool *pool, const ks_node *list, size_t width, const double **rows) {
    const size_t count = width * ks_node_count(list);
    KS_POOL_NEW(pool, double, numbers, count);
    for (size_t i = 0; i < ks_node_count(list); i++) {
        const ks_node item = ks_node_item(list, i);
        double *row = &numbers[i * width];
        KS_TRY(ks_read_numbers(&item, width, row));
        for (size_t k = 0; k < width; k++)
            if (!ks_in_range(row[k]))
                return KS_REJECT(&item, "%.10g is not between %g and %g", row[k], -KS_HUGE,
                                 KS_HUGE);
    }
    *rows = numbers;
    return KS_OK;
}

ks_result ks_load_spline(ks_document *document, const ks_node *object, const ks_spline **spline) {
    const ks_node points = ks_node_key(object, "points");
    ks_spline_desc desc;
    KS_TRY(ks_read_options(object, &ks_spline_schema, &desc));
    KS_TRY(ks_load_rows(&document->pool, &points, 3, &desc.points));
    desc.point_count = (uint32_t)ks_node_count(&points);

    KS_TRY(KS_RESERVE(&document->env, document->splines, document->splines.count + 1));
    ks_spline **made = &document->splines.items[document->splines.count++];
    KS_TRY(ks_spline_create(&ks_blame(&points)->host, &desc, made));
    *spline = *made;
    return KS_OK;
}

ks_result ks_load_index(const ks_node *node, size_t count, const char *things, uint32_t *index) {
    KS_TRY(ks_read_integer(node, 0, UINT32_MAX, index));
    if (count == 0)
        return KS_REJECT(node, "there are no %s", things);
    if (*index >= count)
        return KS_REJECT(node, "%u is not one of the %s, which are numbered 0 to %zu", *index,
                         things, count - 1);
    return KS_OK;
}

/* False if the result would be too long. */
static bool join_to_folder(const ks_document_desc *desc, const char *name, char *path) {
    const bool is_relative = !ks_file_is_rooted(name);
    if (is_relative && desc->folder && desc->folder[0])
        return snprintf(path, KS_MAX_PATH, "%s/%s", desc->folder, name) < KS_MAX_PATH;
    const int length = is_relative && !desc->folder && desc->path
                           ? (int)(ks_file_name(desc->path) - desc->path)
                           : 0;
    return snprintf(path, KS_MAX_PATH, "%.*s%s", length, length ? desc->path : "", name) <
           KS_MAX_PATH;
}

ks_result ks_load_file_name(const ks_node *node, const char **path) {
    char joined[KS_MAX_PATH];
    if (!join_to_folder(node->reader->desc, json_string_value(node->json), joined))
        return KS_REJECT(node, "the path is too long");
    return ks_load_absolute_name(node, joined, path);
}

ks_result ks_load_once(ks_document *document, const ks_node *node, ks_loaded_files *loaded,
                       ks_result (*make)(ks_document *, const ks_node *, const char *, uint64_t *),
                       uint64_t *id) {
    const char *path;
    KS_TRY(ks_load_file_name(node, &path));
    size_t at = 0;
    while (at < loaded->count && strcmp(path, loaded->items[at].path) != 0)
        at++;
    if (at == loaded->count) {
        KS_TRY(KS_RESERVE(&document->env, *loaded, at + 1));
        KS_TRY(ks_pool_keep(&document->pool, path, &loaded->items[at].path));
        KS_TRY(make(document, node, path, &loaded->items[at].id));
        loaded->count++;
    }
    *id = loaded->items[at].id;
    return KS_OK;
}

typedef struct new_texture {
    ks_scene *scene;
    ks_texture texture;
} new_texture;

static ks_result take_pixels(void *user, const ks_image *image) {
    new_texture *made = user;
    return ks_texture_create(made->scene, image->width, image->height, image->pixels,
                             &made->texture);
}

static ks_result read_texture(ks_document *document, const ks_node *node, const char *path,
                              uint64_t *id) {
    new_texture made = {.scene = document->scene};
    KS_TRY(
        ks_png_read_within(&ks_blame(node)->host, path, KS_MAX_TEXTURE_SIZE, take_pixels, &made));
    *id = made.texture.id;
    return KS_OK;
}

ks_result ks_load_texture(ks_document *document, const ks_node *node, ks_texture *texture) {
    return ks_load_once(document, node, &document->textures, read_texture, &texture->id);
}

ks_result ks_load_absolute_name(const ks_node *node, const char *found, const char **path) {
    ks_reader *reader = node->reader;
    if (reader->desc->read)
        reader->desc->read(reader->desc->read_user, found);
    char *absolute = ks_file_absolute(found);
    if (!absolute) {
        const char *reason = strerror(errno);
        return KS_FAIL(ks_blame(node), KS_ERROR_FILE, "cannot read %s: %s", found, reason);
    }
    reader->files = reader->files ? reader->files : json_array();
    const bool failed = json_string_set_nocheck(node->json, absolute) != 0 ||
                        json_array_append(reader->files, node->json) != 0;
    free(absolute);
    *path = json_string_value(node->json);
    return failed ? KS_FAIL(ks_blame(node), KS_ERROR_OUT_OF_MEMORY, "out of memory") : KS_OK;
}
