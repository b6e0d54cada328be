/* Sets of ribbon trails. At time t a trail covers its path from t - lifetime to t.
 * See core.h for the common rules, and docs/scenes.md for each field's default and range.
 *
 * Detail   A span is cut into segments within 0.3 px of its curve. Short spans merge if that moves
 *          no sample by over 0.3 px, or 0.55 px in a run's first 6 px so that noise merges away,
 *          and changes no colour or width by over 1%, unless the run is under 1.5 px long.
 * Corners  cover each pixel once, in the colour of the nearer arm, up to a turn of about 162
 *          degrees. A ribbon under 2 px wide may overlap itself there by a pixel or so.
 * Noise    of up to 0.25 px, as of an emitter at rest, changes a trail's light by under 5% and
 *          lifts no pixel over 20% above its opacity. Larger noise adds light gradually. */
#ifndef KISEKI_TRAILS_H
#define KISEKI_TRAILS_H

#include <kiseki/scene.h>
#include <kiseki/spline.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Ids are checked: a zero or destroyed one gives KS_ERROR_STALE_ID. */
typedef struct ks_trails {
    uint64_t id;
} ks_trails;

typedef struct ks_texture {
    uint64_t id;
} ks_texture;

typedef struct ks_material {
    uint64_t id;
} ks_material;

enum {
    KS_MAX_MATERIAL_TEXTURES = 4,
    KS_MAX_MATERIAL_PARAMETERS = 32,
};

/* Where noise hides a path's direction, twist and transport take it from a much longer stretch. */
typedef enum ks_facing {
    KS_FACING_CAMERA = 0,
    KS_FACING_TWIST = 1,     /* tangent x axis, turned about the tangent by a cubic twist */
    KS_FACING_FIXED = 2,     /* the side vectors given with the samples, or else `side` */
    KS_FACING_TRANSPORT = 3, /* a rotation-minimising frame */
} ks_facing;

typedef enum ks_cap {
    KS_CAP_BUTT = 0,
    KS_CAP_ROUND = 1,
} ks_cap;

typedef enum ks_units {
    KS_UNITS_WORLD = 0,
    KS_UNITS_PIXELS = 1,
} ks_units;

/* Endless paths made from a seed. */
typedef struct ks_wander {
    size_t struct_size;
    uint32_t count;
    uint32_t seed;
    double radius; /* each trail stays this near its home */
    double speed;  /* mean, in units a second, before `scale` */
    double center[3];
    double spread[3];  /* homes are scattered up to this far from the centre along each axis */
    double scale[3];   /* flattens the paths along each axis */
    double sharpness;  /* 0 bounds the curvature; towards 1 the turns become corners */
    double flow;       /* if not 0, the trails move as one current, this wide against the radius */
    double turbulence; /* how far that current strays from a plain ring about the Y axis */
    double whirlpools; /* if not 0, whirlpools wind that current up, this tightly */
} ks_wander;

/* Paths through given keys. The rows of each trail follow those of the one before. */
typedef struct ks_keys {
    size_t struct_size;
    const double *rows; /* time, x, y, z; within a trail, time never falls */
    size_t row_count;
    const size_t *trail_ends; /* for each trail, one past its last row; null for a single trail */
    uint32_t trail_count;
    /* Optional, one for each row. */
    const float *colors;     /* red, green, blue, alpha: multiplies the style's */
    const float *widths;     /* multiplies the style's */
    const float *sides;      /* x, y, z, for KS_FACING_FIXED */
    const uint8_t *breaks;   /* nonzero: nothing joins this row to the one before */
    const float *velocities; /* x, y, z: adds to the style's */
    const float *data;       /* four numbers, for a material */
} ks_keys;

/* A trail whose head runs along a spline at constant speed. On a closed spline it runs for ever,
 * and is at most one lap long. To follow an edit of the spline, update the set with it again. */
typedef struct ks_route {
    size_t struct_size;
    const ks_spline *spline;
    double start;    /* when the head is at the spline's start */
    double duration; /* of one pass */
} ks_route;

typedef struct ks_trails_desc {
    size_t struct_size;

    /* The paths: at most one of these three. With none, the host pushes the samples. */
    const ks_wander *wander;
    const ks_keys *keys;
    const ks_route *route;

    /* Pushed and fed trails. */
    uint32_t count;
    /* The most samples that each keeps: the latest, with one warning if that cuts a trail short.
     * With 0, each keeps what its shape needs, and drops a sample only if the path, colour and
     * width run straight through it: within 1/128, and 1/16 of a width in world units. */
    uint32_t capacity;
    /* A sample nearer than this to the last only moves the head, unless its side vector has swung
     * the ribbon's edge further. It does not apply to samples that drift. */
    double min_distance;

    /* Pushed and keyed trails. The limits apply to samples as they arrive; 0 is no limit. */
    ks_curve curve;
    double max_gap;  /* break between samples further apart in time */
    double max_jump; /* break between samples further apart in space */

    /* Style. Ramps and gradients run over age, from 0 at the head to 1 at `lifetime`. */
    double lifetime;
    double fade; /* alpha is opacity * (1 - age / lifetime) ^ fade */
    double width;
    ks_units width_units;
    ks_ramp width_curve;    /* multiplies the width */
    double width_variation; /* each trail is narrower by up to this fraction */
    double color[3];
    double intensity; /* multiplies the colour */
    double opacity;
    ks_gradient gradient;        /* multiplies colour and opacity */
    ks_palette palette;          /* multiplies the colour: trail i takes entry i, cycling */
    bool palette_blend;          /* instead, run smoothly through the palette across the set */
    double brightness_variation; /* each trail is dimmer by up to this fraction */
    double softness;             /* 0 is flat across the ribbon; 1 falls smoothly from the middle */
    double sheen; /* towards 1, like silk: bright at the edges and where it turns edge-on */
    ks_cap cap;
    double head_glow; /* brightness of a soft disc at the head; 0 is none */
    double head_size; /* its diameter, in widths */
    ks_texture texture;
    double texture_length; /* of one tile along the path; 0 stretches it from head to tail */
    double soft_depth;     /* fade out over this distance in front of opaque geometry */
    ks_facing facing;
    double axis[3];
    double side[3];
    double twist;        /* greatest twist angle */
    double twist_period; /* seconds between the twist's control angles */
    ks_blend blend;
    double weight_distance; /* KS_BLEND_WEIGHTED: all that is nearer than this weighs the same */
    /* Towards 1, shaded by the look's light: as flat, or as round if it faces the camera. */
    double lighting;

    /* Pools. */
    uint32_t fed;       /* if not 0, the KS_FED_ bits of what ks_renderer_feed will give it */
    bool hold_lifetime; /* thin the samples by shape, so that a `capacity` lasts the lifetime */
    double lifetime_variation; /* each trail's is shorter by up to this fraction */
    double head_linger;        /* seconds in which a head goes out, after a break or the last key */

    /* The set's own space, which its paths and all its other vectors are in. */
    double position[3];
    double orientation[4]; /* a quaternion: x, y, z, w */

    /* Drift: motion after emission. At age t, a sample of velocity v has moved by
     * v f + acceleration (t - f) / drag, where f = (1 - exp(-drag t)) / drag. A texture stays on
     * the samples, and is laid at their speed where they outrun the emitter. */
    double velocity[3];
    double acceleration[3];
    double drag;            /* velocities fall to exp(-drag * age) */
    double turbulence;      /* the speed of eddies, in units a second */
    double turbulence_size; /* their wavelength */

    bool texture_fit;      /* stretch it over the length of all the trail's pieces, not over age */
    double texture_scroll; /* tiles a second, towards the head */
    uint32_t texture_columns, texture_rows; /* of a flip-book, read as text is */
    double texture_rate; /* its frames a second; 0 plays it once from head to tail */

    double depth_bias; /* it counts as this much nearer than it is */
    uint32_t layers;   /* see KS_ALL_LAYERS */

    /* Above 1, each trail is drawn as a bundle of so many strands, each in the style above. With
     * ks_view.lod, a far bundle draws five for each pixel of its width, and at least eight. They
     * take the light of the rest, within 8%. */
    uint32_t strands;
    double strand_spread;     /* about how far they stray from the trail */
    double strand_wavelength; /* about how far along it they part and gather again */
    double strand_gather;     /* towards 1, they gather more tightly */
    double strand_fray;       /* they stray by so many spreads more at the tail */
    double strand_variation;  /* 0 to 1: how much they differ in length and brightness */
    double strand_hue;        /* degrees that their hues differ by, either way */

    /* Gives each fragment of the ribbons its colour, from the style's and from these. */
    ks_material material;
    ks_texture material_textures[KS_MAX_MATERIAL_TEXTURES];
    float material_parameters[KS_MAX_MATERIAL_PARAMETERS][4];

    /* Enlarges the set's own space, with its widths in world units and its other lengths. Depths
     * (soft_depth, depth_bias, weight_distance) stay in the world's units. */
    double scale;
    /* If not 0, a trail's lifetime is shortened as far as keeps it within this length. A
     * wandering trail goes by its mean speed. */
    double max_length;
    /* The set's own time is clock_offset + clock_rate * the scene's. The times of its samples and
     * of its style are in that. */
    double clock_offset, clock_rate;
} ks_trails_desc;

/* What the samples of a set have, if they come from a device buffer. */
enum {
    KS_FED_POSITIONS = 1,
    KS_FED_COLORS = 2,
    KS_FED_SHAPES = 4, /* widths, sides or both */
    KS_FED_VELOCITIES = 8,
    KS_FED_DATA = 16,
};

/* One new sample for each of the trails first .. first + count - 1. Every array has `count` items,
 * its stride apart in bytes; a stride of 0 means tightly packed. Only positions are required. */
typedef struct ks_samples {
    size_t struct_size;
    uint32_t first;
    uint32_t count;
    double origin[3]; /* added to every position */
    const float *positions;
    size_t position_stride;
    const float *colors; /* red, green, blue, alpha: multiplies the style's */
    size_t color_stride;
    const float *widths; /* multiplies the style's */
    size_t width_stride;
    const float *sides; /* x, y, z, for KS_FACING_FIXED */
    size_t side_stride;
    const uint8_t *flags; /* KS_SAMPLE_ bits */
    size_t flag_stride;
    const float *velocities; /* x, y, z: adds to the style's */
    size_t velocity_stride;
    /* Above 0, and at most 1. Multiplies the style's for that whole trail, until it is cleared. */
    const float *lifetimes;
    size_t lifetime_stride;
    const float *data; /* four numbers, for a material */
    size_t data_stride;
    /* If not 0, each trail is replaced by so many points, from its tail to its head, and every
     * array has `count` times as many items. Those that are not skipped get evenly spaced times,
     * from a lifetime ago until the time of the push. It allocates only if rings must grow. */
    uint32_t point_count;
} ks_samples;

enum {
    KS_SAMPLE_SKIP = 1,  /* this trail gets no sample, and its other values are not read */
    KS_SAMPLE_BREAK = 2, /* nothing joins the trail's next sample to the ones before */
    KS_SAMPLE_CLEAR = 4, /* the trail's history is forgotten first */
};

KS_API void ks_wander_init(ks_wander *wander, size_t struct_size);
KS_API void ks_keys_init(ks_keys *keys, size_t struct_size);
KS_API void ks_route_init(ks_route *route, size_t struct_size);
KS_API void ks_trails_desc_init(ks_trails_desc *desc, size_t struct_size);
KS_API void ks_samples_init(ks_samples *samples, size_t struct_size);

KS_API ks_result ks_trails_create(ks_scene *scene, const ks_trails_desc *desc, ks_trails *trails);
KS_API ks_result ks_trails_destroy(ks_scene *scene, ks_trails trails);

/* Visits every set: for (ks_trails set = {0}; ks_trails_next(scene, &set);). False past the last,
 * or if a pointer is null. The set last visited may be destroyed on the way. */
KS_API bool ks_trails_next(const ks_scene *scene, ks_trails *trails);

/* The set's description, with null paths and with `count` as its number of trails, ready to change
 * and pass to ks_trails_update. `desc` must have been through its _init function. */
KS_API ks_result ks_trails_get_desc(const ks_scene *scene, ks_trails trails, ks_trails_desc *desc);

/* Restyles a set. If `desc` has a path, it replaces the old one; if not, the set keeps its paths.
 * A pushed or fed set may change its count and capacity, and keeps the newest samples that fit. */
KS_API ks_result ks_trails_update(ks_scene *scene, ks_trails trails, const ks_trails_desc *desc);

/* Adds samples at `time`, which may not be earlier than any of those trails' last. Samples later
 * than the scene's time are not drawn yet. If any sample is bad, none is added.
 *
 * Pushes, breaks, clears and rewinds of different sets may run at once on different threads, while
 * nothing else uses the scene. The host's callbacks may then be called at once too. */
KS_API ks_result ks_trails_push(ks_scene *scene, ks_trails trails, double time,
                                const ks_samples *samples);

/* Ends the current piece of some pushed trails, which fades by itself. */
KS_API ks_result ks_trails_break(ks_scene *scene, ks_trails trails, uint32_t first, uint32_t count);

/* Forgets the history of some pushed trails at once, their last time included. */
KS_API ks_result ks_trails_clear(ks_scene *scene, ks_trails trails, uint32_t first, uint32_t count);

/* Forgets the samples of some pushed trails that are later than `time`, so that pushing can go on
 * from there. Where samples are thinned, the path is cut at that very time. What a full ring has
 * dropped does not come back. */
KS_API ks_result ks_trails_rewind(ks_scene *scene, ks_trails trails, uint32_t first, uint32_t count,
                                  double time);

/* Where the head of one trail is in the world, at any time of the scene's. Beyond its samples, it
 * rests at the nearest. KS_ERROR_NOT_FOUND if the scene has no samples of it, as with a fed set. */
KS_API ks_result ks_trails_position(const ks_scene *scene, ks_trails trails, uint32_t index,
                                    double time, double position[3]);

/* A texture from rows of sRGB red, green, blue and straight alpha bytes, at most 4096 a side.
 * Its width runs along a trail, from the tail, and its height across. */
KS_API ks_result ks_texture_create(ks_scene *scene, uint32_t width, uint32_t height,
                                   const uint8_t *pixels, ks_texture *texture);

/* Sets that still name the texture are drawn without one. */
KS_API ks_result ks_texture_destroy(ks_scene *scene, ks_texture texture);

/* A material from SPIR-V, which is copied and must be valid: see <kiseki/material.glsl>. All of a
 * scene's materials share their pipelines, so create and destroy them before the warm-up. */
KS_API ks_result ks_material_create(ks_scene *scene, const uint32_t *spirv, size_t bytes,
                                    ks_material *material);

/* Sets that still name the material are drawn without one. */
KS_API ks_result ks_material_destroy(ks_scene *scene, ks_material material);

#ifdef __cplusplus
}
#endif

#endif
