/* A renderer with a Vulkan device of its own, for programs that have no Vulkan code.
 * See core.h for the common rules. Its calls may also return KS_ERROR_UNSUPPORTED,
 * KS_ERROR_DEVICE_LOST and KS_ERROR_VULKAN, and they return when the GPU has finished. A frame that
 * cannot be submitted gives the result of its cause, and then counts as the loss of the device. */
#ifndef KISEKI_CONTEXT_H
#define KISEKI_CONTEXT_H

#include <kiseki/scene.h>
#include <kiseki/view.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ks_context ks_context;

typedef struct ks_context_desc {
    size_t struct_size;
    /* A device's number, part of its name, or its UUID. Null is the best GPU, else a CPU driver. */
    const char *device;
    /* Turn the validation layers on. Any message of theirs is logged, and fails the call. */
    bool validate;
} ks_context_desc;

KS_API void ks_context_desc_init(ks_context_desc *desc, size_t struct_size);

/* `desc` may be null. KS_ERROR_NO_DRIVER if Vulkan, or the validation asked for, is missing. */
KS_API ks_result ks_context_create(const ks_host *host, const ks_context_desc *desc,
                                   ks_context **context);
KS_API void ks_context_destroy(ks_context *context);

typedef enum ks_pixel_format {
    KS_PIXELS_SRGB8 = 0, /* red, green, blue and alpha bytes */
    KS_PIXELS_FLOAT = 1, /* the same as floats, in linear light */
} ks_pixel_format;

/* Draws into `pixels`: view->height rows from the top, tightly packed, with premultiplied alpha. */
KS_API ks_result ks_context_render(ks_context *context, const ks_scene *scene, const ks_view *view,
                                   ks_pixel_format format, void *pixels);

KS_API ks_result ks_context_get_stats(const ks_context *context, ks_stats *stats);

typedef enum ks_geometry {
    KS_GEOMETRY_GEARS = 0,   /* triangles of closed solids, wound outward, at full detail */
    KS_GEOMETRY_RIBBONS = 1, /* triangles */
    KS_GEOMETRY_POINTS = 2,
} ks_geometry;

/* Never grows. Vertices that are one in the mesh have identical positions. */
typedef struct ks_vertex {
    double position[3]; /* in world space */
    float normal[3];    /* zero for points */
    float color[4];
} ks_vertex;

/* Receives some whole triangles, or some points, of the gear, trail or spiral numbered `object`.
 * They last until it returns. Anything but KS_OK stops the reading, and is its result. */
typedef ks_result (*ks_geometry_callback)(void *user, uint64_t object, const ks_vertex *vertices,
                                          size_t count);

/* Reads back what the GPU generates, in or out of view. The view only gives the eye that ribbons
 * face and the size of a pixel. Ribbons come without caps or heads, and gears without markers. */
KS_API ks_result ks_context_read_geometry(ks_context *context, const ks_scene *scene,
                                          const ks_view *view, ks_geometry geometry,
                                          ks_geometry_callback callback, void *user);

#ifdef __cplusplus
}
#endif

#endif
