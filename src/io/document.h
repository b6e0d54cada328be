/* A document, and the loaders that fill it from checked JSON. */
#ifndef KS_IO_DOCUMENT_H
#define KS_IO_DOCUMENT_H

#include <kiseki/gears.h>
#include <kiseki/trails.h>

#include "io/annotation.h"
#include "io/format.h"
#include "io/pool.h"
#include "io/table/read.h"
#include "io/table/styling.h"

/* What has been made from a file. */
typedef struct ks_loaded_file {
    const char *path;
    uint64_t id;
} ks_loaded_file;

typedef KS_ARRAY(ks_loaded_file) ks_loaded_files;

struct ks_document {
    ks_env env;
    ks_reader reader;
    json_t *json;
    ks_source *table_source; /* while loading: the file, if it is a table and not a scene */
    const ks_frame *frames;  /* while loading; may be null */
    ks_settings settings;
    ks_look look;
    ks_annotation annotation;
    ks_scene *scene;
    double last_arrival; /* when the last trail on a spline ends its pass; -infinity if none */

    /* One for each entry of the file. */
    KS_ARRAY(ks_trails) trails;
    KS_ARRAY(ks_gear) gears;
    KS_ARRAY(ks_camera) cameras;

    /* One for each entry of trails, if any names a table, and then as many for their trails that
     * have no times. Each has its rows until its set does. */
    ks_table *tables;
    size_t table_count;         /* of the first kind */
    ks_outline outline;         /* of them all */
    KS_ARRAY(const char *) ids; /* of their trails */

    ks_loaded_files textures, materials;

    /* What the cameras and those point to. */
    ks_pool pool;
    KS_ARRAY(ks_spline *) splines;
};

/* As ks_document_create, for a scene whose entries may name frames in place of files. `frames` ends
 * with a null name, and is read during the call only. */
ks_result ks_document_create_with(const ks_host *host, const ks_document_desc *desc,
                                  const ks_frame *frames, ks_document **document);

/* Each gives one entry of a list to the description's `edit`. */
ks_result ks_edit_trails(ks_document *document, const ks_node *entry);
ks_result ks_edit_spiral(ks_document *document, const ks_node *entry);
ks_result ks_edit_gear_field(ks_document *document, const ks_node *entry);

/* Each adds one entry of a list. Cameras come last, since they refer to the rest. */
ks_result ks_load_trails(ks_document *document, const ks_node *entry);
ks_result ks_load_spiral(ks_document *document, const ks_node *entry);
ks_result ks_load_gear(ks_document *document, const ks_node *entry);
ks_result ks_load_gear_field(ks_document *document, const ks_node *entry);
ks_result ks_load_camera(ks_document *document, const ks_node *entry);

#define EACH_TABLE(document, table)               \
    for (ks_table * (table) = (document)->tables; \
         (table) && (table) < (document)->tables + 2 * (document)->table_count; (table)++)

/* Reads every table of the scene, before the entries are loaded. */
ks_result ks_load_tables(ks_document *document, const ks_node *root);

/* Reads the one that an entry's `file` names. `id` is null, or for its trail if it has no ids. */
ks_result ks_read_table(ks_document *document, const ks_node *file, const char *id);

/* Follows the reading of them all. If the scene is given a magnification, so are its lengths. */
ks_result ks_load_magnification(ks_document *document, const ks_node *root);

/* Gives a flag for each trail of each table in turn: whether the node, an id or a list of them,
 * names it. The caller frees the flags. */
ks_result ks_find_ids(ks_document *document, const ks_node *node, bool **chosen);

/* The first trail of an id, in `entry` unless `any_entry`. */
ks_result ks_find_trail(ks_document *document, const ks_node *id, bool any_entry, uint32_t *entry,
                        uint32_t *index);
ks_result ks_list_ids(ks_document *document);

/* Styles an entry's table, which has been read. `desc` holds the entry's options, and gets what the
 * data suggests for the rest; so does the JSON of the entry and of the scene. */
ks_result ks_load_table(ks_document *document, const ks_node *file, ks_table *table,
                        ks_trails_desc *desc);

/* Follows that, for the entry's trails that have no times, and changes `desc` to suit them. */
ks_result ks_load_backdrop(ks_document *document, const ks_node *file, ks_table *table,
                           ks_trails_desc *desc);

/* Reads the settings, and gives the scene what its preset has for the keys that it lacks. */
ks_result ks_load_preset(ks_document *document, const ks_node *root);

/* Follows each override. One that chooses `print` removes the keys that would hide its effect. */
ks_result ks_preset_clear_way(const ks_node *root, const char *override);

/* Each table gives the annotation its units and its clock, and what its colours mean if they go by
 * ids or by values, for which `color_by` is the measure, or null for a column. The scene's own key
 * comes after the last table. */
void ks_annotate_table(ks_document *document, const ks_table *table, vec3 up, double lifetime);
ks_result ks_annotate_ids(ks_document *document, const ks_table *table, const ks_trails_desc *desc);
ks_result ks_annotate_values(ks_document *document, const ks_table *table, const char *color_by,
                             const ks_trails_desc *desc, const double range[2]);
ks_result ks_load_annotation(ks_document *document, const ks_node *root);

/* The parts that entries are made of. A spline lasts as long as the document. */
ks_result ks_load_spline(ks_document *document, const ks_node *object, const ks_spline **spline);
ks_result ks_load_rows(ks_pool *pool, const ks_node *list, size_t width, const double **rows);
/* Gives the id for the file that a node names, and calls `make` only the first time. */
ks_result ks_load_once(ks_document *document, const ks_node *node, ks_loaded_files *loaded,
                       ks_result (*make)(ks_document *, const ks_node *, const char *, uint64_t *),
                       uint64_t *id);
ks_result ks_load_texture(ks_document *document, const ks_node *node, ks_texture *texture);
ks_result ks_load_material(ks_document *document, const ks_node *entry, ks_pool *scratch,
                           ks_trails_desc *desc);

/* An index below `count`, the number of `things` that it can choose from. */
ks_result ks_load_index(const ks_node *node, size_t count, const char *things, uint32_t *index);

/* Finds the file that a node names, and rewrites the node as its absolute path, for dumps. */
ks_result ks_load_file_name(const ks_node *node, const char **path);

/* The same for a file that is known to be at `found`. */
ks_result ks_load_absolute_name(const ks_node *node, const char *found, const char **path);

#endif
