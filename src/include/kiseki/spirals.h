/* Point clouds on an Archimedean spiral in the XZ plane, with no storage for each point.
 * See core.h for the common rules, and docs/scenes.md for defaults and ranges.
 *
 * With r = sqrt(i / pi), point i is drawn within 0.05 spacing of
 * spacing * r * (sin(2 pi r), 0, cos(2 pi r)). Its light is in proportion to its area. Over 3 px
 * across it is an anti-aliased disc, and below that a square at least a pixel wide. Points closer
 * together than 0.6 px each light one pixel, or with ks_view.lod become an even sheet. */
#ifndef KISEKI_SPIRALS_H
#define KISEKI_SPIRALS_H

#include <kiseki/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ks_spiral {
    uint64_t id;
} ks_spiral;

/* Ramps and gradients run along the radius, from 0 at the tip to 1 at the full spiral's rim. */
typedef struct ks_spiral_desc {
    size_t struct_size;
    uint32_t count; /* at most 2,000,000,000 */
    double spacing; /* between neighbours, along a coil and across coils */
    double size;    /* the diameter of a point, which is a disc facing the camera */
    double position[3];
    double orientation[4]; /* a quaternion: x, y, z, w */
    double spin;           /* degrees a second, anticlockwise about its +Y */
    double growth;         /* points a second from time 0; 0 shows them all at every time */
    ks_ramp height;        /* along its +Y; no rows is flat */
    double color[3];
    double intensity; /* multiplies the colour */
    double opacity;
    ks_gradient gradient; /* multiplies colour and opacity */
    double softness;      /* 0 is a flat disc; 1 falls smoothly from the middle */
    ks_blend blend;
    double weight_distance; /* KS_BLEND_WEIGHTED: all that is nearer than this weighs the same */
    uint32_t layers;        /* see KS_ALL_LAYERS */
} ks_spiral_desc;

KS_API void ks_spiral_desc_init(ks_spiral_desc *desc, size_t struct_size);

KS_API ks_result ks_spiral_create(ks_scene *scene, const ks_spiral_desc *desc, ks_spiral *spiral);
KS_API ks_result ks_spiral_update(ks_scene *scene, ks_spiral spiral, const ks_spiral_desc *desc);
KS_API ks_result ks_spiral_get_desc(const ks_scene *scene, ks_spiral spiral, ks_spiral_desc *desc);
KS_API ks_result ks_spiral_destroy(ks_scene *scene, ks_spiral spiral);

/* Visits every spiral, as ks_trails_next does every set of trails. */
KS_API bool ks_spiral_next(const ks_scene *scene, ks_spiral *spiral);

/* The place at `distance` along a spiral whose coils lie `spacing` apart. Point i of a cloud is at
 * distance i * spacing. This and the search need no scene, and log nothing. */
KS_API ks_result ks_spiral_point(double spacing, double distance, double position[3]);

/* Offers `accept` the places from *distance to max_distance, one spacing apart and so in order of
 * radius, and leaves in *distance the first that it accepts. KS_ERROR_NOT_FOUND if it takes none.
 */
typedef bool (*ks_place_callback)(void *user, const double position[3]);
KS_API ks_result ks_spiral_search(double spacing, double max_distance, ks_place_callback accept,
                                  void *user, double *distance);

#ifdef __cplusplus
}
#endif

#endif
