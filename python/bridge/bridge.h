/* The functions that kiseki/_native.py calls through ctypes. They are private to the package, and
 * take only numbers and pointers, so that no struct is declared again in Python. */
#ifndef BRIDGE_H
#define BRIDGE_H

#include "app/scene.h"
#include "io/document.h"

/* device.c ------------------------------------------------------------------------------------ */

/* The program's state, with its default options. */
extern app_state bridge_app;

typedef struct bridge_device bridge_device;
typedef struct bridge_scene bridge_scene;

/* Comes first. Every message of every object goes there. */
KS_API void bridge_listen(void (*log)(void *user, ks_log_level level, const char *message));

KS_API const char *bridge_version(void);
KS_API uint32_t bridge_largest_side(void);

KS_API ks_result bridge_open_device(const char *name, bool validate, bridge_device **device);
KS_API void bridge_close_device(bridge_device *device);

/* Pixels are KS_PIXELS_SRGB8. */
KS_API ks_result bridge_render(bridge_device *device, bridge_scene *scene, uint32_t camera,
                               double time, uint32_t width, uint32_t height, uint8_t *pixels);

/* scene.c ------------------------------------------------------------------------------------- */

struct bridge_scene {
    ks_env env;
    KS_ARRAY(ks_frame) frames; /* with a zeroed one after the last */
    app_scene loaded;
    uint32_t pushed_count; /* of the trails of the first entry, if they are pushed */
    box3 bounds;           /* then: of the other entries, and of every sample so far */
};

/* Whether a key is the scene's, and not that of an entry of trails. A misspelt one goes with the
 * key that it is most like, so that the error names that one. */
KS_API bool bridge_is_scene_key(const char *key);

/* As --time reads a date. */
KS_API bool bridge_parse_time(const char *text, double *seconds);

/* A scene is created, given its frames as ks_frame has them, and loaded as ks_document_desc says.
 * What a frame points to must last until then, and `name`, the default title, as long as the scene.
 */
KS_API ks_result bridge_create(bridge_scene **scene);
KS_API ks_result bridge_add_frame(bridge_scene *scene, const char *name, const char *const *columns,
                                  size_t column_count, size_t row_count, bool is_array,
                                  bool (*fetch)(size_t, size_t, ks_array *));
KS_API ks_result bridge_load(bridge_scene *scene, const char *name, const char *path,
                             const char *text, const char *const *overrides,
                             uint32_t override_count);
KS_API void bridge_destroy(bridge_scene *scene);

/* For `fetch` to fill in its array. */
KS_API void bridge_give_array(ks_array *array, ks_type type, const void *values, ptrdiff_t stride,
                              const bool *missing, const char *const *texts, bool is_category);

/* Brings `loaded` up to date with what has been pushed. */
ks_result bridge_refresh(bridge_scene *scene);

/* The times of the first and the last sample and of a single picture; the playback speed; the
 * least and then the greatest x, y and z; and the values at the palette's ends, or NaN. */
KS_API ks_result bridge_describe(bridge_scene *scene, double numbers[12]);

/* Null past the last. */
KS_API const char *bridge_get_id(const bridge_scene *scene, size_t index);

/* pushing.c ----------------------------------------------------------------------------------- */

/* Replaces the first entry of trails with as many empty pushed ones, in the same style. Gives how
 * long they last. */
KS_API ks_result bridge_start_pushing(bridge_scene *scene, uint32_t capacity, double *lifetime);

/* Each of those trails has a row: a time, x, y, z and a value, and with `has_data` four numbers
 * more. A NaN in its place breaks it. The values are read if the entry was coloured by numbers. */
KS_API ks_result bridge_push(bridge_scene *scene, const double *rows, bool has_values,
                             bool has_data);

/* Puts other values at the palette's ends, and forgets the samples that have the old colours. */
KS_API ks_result bridge_recolor(bridge_scene *scene, double low, double high);

/* files.c ------------------------------------------------------------------------------------- */

typedef struct bridge_film bridge_film;

KS_API ks_result bridge_write_png(const char *path, uint32_t width, uint32_t height, bool alpha,
                                  const uint8_t *pixels);

/* The most frames a second that a film of that name can show; 0 if ffmpeg writes none such. */
KS_API double bridge_film_most_fps(const char *path);

/* `path` must last until it is closed, which it must be if *film is set. The file appears only if
 * it is kept. */
KS_API ks_result bridge_open_film(const char *path, uint32_t width, uint32_t height, double fps,
                                  bridge_film **film);
KS_API ks_result bridge_add_to_film(bridge_film *film, const uint8_t *pixels);
KS_API ks_result bridge_close_film(bridge_film *film, bool keep);

#endif
