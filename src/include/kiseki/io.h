/* Scene files, tables and images: the kiseki-io library. See core.h for the common rules, and
 * docs/scenes.md and docs/tables.md for the formats. Calls that touch a file may also return
 * KS_ERROR_FILE. The libraries for JSON, PNG, XML, gzip and Unicode allocate with malloc, whatever
 * the host lends. The locale changes nothing. */
#ifndef KISEKI_IO_H
#define KISEKI_IO_H

#include <stdio.h>

#include <kiseki/camera.h>
#include <kiseki/context.h>
#include <kiseki/gears.h>
#include <kiseki/spirals.h>
#include <kiseki/trails.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A loaded scene file: a scene, its look and its cameras. */
typedef struct ks_document ks_document;

/* One entry of a file's `trails`, `spirals` or `gear_fields`, before anything is made of it. What
 * it is not is null. */
typedef struct ks_document_entry {
    ks_trails_desc *trails; /* with no source of paths, texture or material */
    ks_wander *wander;      /* the source of those trails, if they wander */
    uint32_t min_count;     /* of them, for every camera to find its target */
    ks_spiral_desc *spiral;
    ks_gear_field *gear_field;
} ks_document_entry;

/* May change any option that a scene file has a key for. The entry lasts until it returns. */
typedef void (*ks_edit_callback)(void *user, const ks_document_entry *entry);

/* Told the path of a file that a scene names, before it is read. */
typedef void (*ks_read_callback)(void *user, const char *path);

/* Creates a material in `scene` from the GLSL at an absolute `path`, and logs faults to `host`. */
typedef ks_result (*ks_compile_callback)(void *user, const ks_host *host, const char *path,
                                         ks_scene *scene, ks_material *material);

typedef struct ks_document_desc {
    size_t struct_size;
    const char *path;   /* a scene file or a table; with `text`, only a name for messages */
    const char *text;   /* null, or JSON that ends with a zero byte */
    const char *folder; /* where the files that it names are; null is the folder of `path` */
    /* Changes such as "trails.0.width=2", made in order. A value is JSON, or else a bare string;
     * null removes the key. */
    const char *const *overrides;
    uint32_t override_count;
    /* If not null, `edit` is called for each entry, after the overrides. What it changes counts as
     * written in the file: it is checked in the same way, and a dump shows it. */
    void *edit_user;
    ks_edit_callback edit;
    /* If `path` is a table: the paths of more, to make one scene with it. */
    const char *const *more_tables;
    size_t more_table_count;
    /* If not null, `read` learns what the scene depends on, so that you can follow edits to it. */
    void *read_user;
    ks_read_callback read;
    /* If null, each material must be a .spv file. The library has no compiler. */
    void *compile_user;
    ks_compile_callback compile;
} ks_document_desc;

KS_API void ks_document_desc_init(ks_document_desc *desc, size_t struct_size);

/* A file is a scene if it is named .json or opens with a brace, and is not GeoJSON. Anything else
 * is a table, and how that was read goes to the log as KS_LOG_INFO and KS_LOG_WARNING. A fault in
 * the text is an invalid argument. Its message names the file, the line or the key path, and any
 * override involved. */
KS_API ks_result ks_document_create(const ks_host *host, const ks_document_desc *desc,
                                    ks_document **document);
KS_API void ks_document_destroy(ks_document *document);

/* It belongs to the document and lasts as long as it does. Null for a null document. */
KS_API ks_scene *ks_document_scene(ks_document *document);

/* `look` must have been through its _init function. */
KS_API ks_result ks_document_get_look(const ks_document *document, ks_look *look);

typedef struct ks_document_info {
    size_t struct_size;
    const char *description; /* one line, perhaps empty; lasts as long as the document */
    double playback;         /* seconds of scene time in one second of viewing */
    double still_time;       /* the time to show in a single picture */
    uint32_t camera_count;   /* at least 1 */
    /* The ids of the trails in its tables, in their order, as UTF-8. They last as it does. */
    const char *const *ids;
    size_t id_count;
} ks_document_info;

KS_API void ks_document_info_init(ks_document_info *info, size_t struct_size);
KS_API ks_result ks_document_get_info(const ks_document *document, ks_document_info *info);

/* Camera 0 is the file's `camera`, and its `cameras` follow. */
KS_API ks_result ks_document_get_pose(const ks_document *document, uint32_t camera, double time,
                                      double aspect, ks_pose *pose);

/* Writes and flushes JSON that loads, from any folder, to the scene as it was loaded: overrides
 * applied and defaults spelled out. */
KS_API ks_result ks_document_dump(const ks_document *document, FILE *stream);

/* Rows from the top, tightly packed, four channels to a pixel. */
typedef struct ks_image {
    size_t struct_size;
    uint32_t width, height;
    ks_pixel_format format;
    const void *pixels;
    bool alpha;        /* the fourth channel means something */
    bool linear_alpha; /* write a PNG for blending in linear light, as a texture is */
} ks_image;

KS_API void ks_image_init(ks_image *image, size_t struct_size);

/* These take what ks_context_render gives. The file appears whole or not at all.
 *
 * A PNG is 8-bit sRGB. With image->alpha it has straight alpha, raised where that is needed to
 * carry light that hides nothing. Laid over black it gives the opaque picture, if it is blended in
 * sRGB as browsers and editors do, or with image->linear_alpha if it is blended in linear light.
 * A PFM is linear red, green and blue. */
KS_API ks_result ks_png_write(const ks_host *host, const char *path, const ks_image *image);
KS_API ks_result ks_pfm_write(const ks_host *host, const char *path, const ks_image *image);

/* Receives an image that lasts until it returns. Its result is that of the call. */
typedef ks_result (*ks_image_callback)(void *user, const ks_image *image);

/* Reads any PNG up to KS_MAX_VIEW_SIZE a side as KS_PIXELS_SRGB8 with straight alpha, which is what
 * ks_texture_create takes. */
KS_API ks_result ks_png_read(const ks_host *host, const char *path, ks_image_callback callback,
                             void *user);

#ifdef __cplusplus
}
#endif

#endif
