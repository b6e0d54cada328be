/* The functions that kiseki/_native.py calls. They are private to the package. */
#ifndef BRIDGE_H
#define BRIDGE_H

#include <kiseki/context.h>

typedef struct bridge_scene bridge_scene;

/* Comes first. Every message of every object goes there. */
KS_API void bridge_listen(void (*log)(void *user, ks_log_level level, const char *message));

/* Whether a key is the scene's, and not that of an entry of trails. A misspelt one goes with the
 * key that it is most like, so that the error names that one. */
KS_API bool bridge_is_scene_key(const char *key);

KS_API uint32_t bridge_largest_side(void);

KS_API ks_result bridge_open_device(const char *name, bool validate, ks_context **context);
KS_API void bridge_close_device(ks_context *context);

/* A scene is created, given its arrays as ks_array has them, and loaded as ks_document_desc says.
 * The arrays must last until then. */
KS_API ks_result bridge_create(bridge_scene **scene);
KS_API ks_result bridge_add_array(bridge_scene *scene, const char *name, const double *rows,
                                  const size_t *trail_ends, uint32_t trail_count,
                                  const double *values);
KS_API ks_result bridge_load(bridge_scene *scene, const char *path, const char *text,
                             const char *const *overrides, uint32_t override_count);
KS_API void bridge_destroy(bridge_scene *scene);

/* Those of the first and the last sample, that of a single picture, and the playback speed. */
KS_API ks_result bridge_get_times(const bridge_scene *scene, double times[4]);

KS_API bool bridge_is_annotated(const bridge_scene *scene);

/* Replaces the first entry of trails with as many empty pushed ones, in the same style. */
KS_API ks_result bridge_start_pushing(bridge_scene *scene, uint32_t capacity);

/* `positions` has x, y and z for each of those trails. A NaN breaks its trail. */
KS_API ks_result bridge_push(bridge_scene *scene, double time, const double *positions);

/* Pixels are KS_PIXELS_SRGB8. */
KS_API ks_result bridge_render(ks_context *context, const bridge_scene *scene, uint32_t camera,
                               double time, uint32_t width, uint32_t height, uint8_t *pixels);
KS_API ks_result bridge_write_png(const char *path, uint32_t width, uint32_t height, bool alpha,
                                  const uint8_t *pixels);

#endif
