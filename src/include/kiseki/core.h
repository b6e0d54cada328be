/* Results, host services and the small value types that the other headers share.
 *
 * These rules hold for every Kiseki function unless its comment says otherwise.
 *
 * Errors     A call that can fail returns a ks_result and sends one message naming the cause to the
 *            log callback. A failed call changes nothing. Any such call may return
 *            KS_ERROR_INVALID_ARGUMENT (a null pointer, NaN, infinity, a value out of range); one
 *            that takes an id, KS_ERROR_STALE_ID; one that stores data, KS_ERROR_OUT_OF_MEMORY.
 *            The library never prints, exits or aborts.
 * Pointers   are read during the call only. What the library needs later, it copies.
 * Threads    There are no globals. Use each object from one thread at a time; any number of
 *            threads may share an object that they all pass as const. ks_trails_push has an
 *            exception.
 * Structs    that start with struct_size may grow at the end. Fill one with its _init function,
 *            passing its sizeof, then change the fields you care about.
 * Destroy    functions accept null.
 * Units      Right-handed, Y up, seconds, degrees, colours in linear light.
 */
#ifndef KISEKI_CORE_H
#define KISEKI_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define KS_API __attribute__((visibility("default")))
#else
#define KS_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ks_result {
    KS_OK = 0,
    KS_ERROR_INVALID_ARGUMENT = 1,
    KS_ERROR_STALE_ID = 2,      /* the id was destroyed, or never existed */
    KS_ERROR_OUT_OF_MEMORY = 3, /* host or device */
    KS_ERROR_NO_DRIVER = 4,     /* no Vulkan loader, driver or requested layer */
    KS_ERROR_UNSUPPORTED = 5,   /* the device lacks a feature or a limit */
    KS_ERROR_DEVICE_LOST = 6,   /* sticky: destroy the renderer and make a new one */
    KS_ERROR_VULKAN = 7,        /* any other Vulkan failure, or a validation message */
    KS_ERROR_FILE = 8,          /* a file could not be read or written */
    KS_ERROR_NOT_FOUND = 9,     /* a search ended with no answer */
} ks_result;

/* A short static description, such as "out of memory". */
KS_API const char *ks_result_name(ks_result result);

/* The library's version, as a static "major.minor.patch". */
KS_API const char *ks_version(void);

typedef enum ks_log_level {
    KS_LOG_ERROR = 0,
    KS_LOG_WARNING = 1,
    KS_LOG_INFO = 2,
} ks_log_level;

/* Services that the host lends to an object. Wherever one is asked for, null means malloc, free
 * and no log. The callbacks run on the thread that called Kiseki, and `user` must outlive the
 * object. */
typedef struct ks_host {
    size_t struct_size;
    void *user;
    void (*log)(void *user, ks_log_level level, const char *message);
    /* Give both or neither. Memory must be aligned as malloc's is; null means none is left. */
    void *(*allocate)(void *user, size_t bytes);
    void (*release)(void *user, void *memory);
} ks_host;

KS_API void ks_host_init(ks_host *host, size_t struct_size);

enum {
    KS_MAX_STOPS = 16,
    KS_ALL_LAYERS = 255, /* a view draws the things that share a bit of `layers` with it */
};

/* A piecewise-linear function on [0, 1]. Rows are (position, value), in rising order of position,
 * and the end values extend outward. With no rows, its owner says what it means. Never grows. */
typedef struct ks_ramp {
    uint32_t count;
    float stops[KS_MAX_STOPS][2];
} ks_ramp;

/* The same for colour: rows are (position, red, green, blue, alpha). No rows is opaque white. */
typedef struct ks_gradient {
    uint32_t count;
    float stops[KS_MAX_STOPS][5];
} ks_gradient;

/* A list of colours. No colours is white. Never grows. */
typedef struct ks_palette {
    uint32_t count;
    float colors[KS_MAX_STOPS][3];
} ks_palette;

/* How a path runs through its points. */
typedef enum ks_curve {
    KS_CURVE_LINEAR = 0,
    KS_CURVE_SMOOTH = 1, /* centripetal Catmull-Rom */
    KS_CURVE_BEZIER = 2, /* cubic: knot, handle, handle, knot, ... Splines only. */
} ks_curve;

/* How translucent light is combined, for colour c and alpha a over a background B. Each mode sums
 * integers, so the order of drawing never changes a bit. */
typedef enum ks_blend {
    KS_BLEND_ADD = 0,    /* B + sum(a c) */
    KS_BLEND_SCREEN = 1, /* 1 - (1 - B) product(1 - a c) */
    /* The mean colour, hiding 1 - product(1 - a) of B. Each weighs a * weight_distance / distance,
     * with that ratio kept between 1/16 and 1. The mean is right for up to 131,072 layers. */
    KS_BLEND_WEIGHTED = 2,
    /* Alpha blending in order of depth, for each pixel. It dims other light that lies behind it.
     * The four nearest layers are in exact order, as are the next three whose alpha is over 0.42.
     * The order of any others is estimated. Each segment is a layer, and layers whose distances
     * agree to one part in a million mix their colours. */
    KS_BLEND_OVER = 3,
} ks_blend;

#ifdef __cplusplus
}
#endif

#endif
