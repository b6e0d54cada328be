/* What to draw a scene as: a viewpoint, a look and the options of the renderer.
 * See core.h for the common rules, and docs/scenes.md for the look's defaults and ranges. */
#ifndef KISEKI_VIEW_H
#define KISEKI_VIEW_H

#include <kiseki/core.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ks_look {
    size_t struct_size;
    double background[3];
    bool transparent; /* no background: blend over whatever the target holds */
    double exposure;  /* multiplies all light before bloom and the tone map */
    double bloom;     /* how much light glows around its source; 0 costs nothing */
    bool tone_map;    /* roll bright light off towards 1, keeping its hue */
    bool dither;      /* hide banding in 8-bit targets */
    double fog;       /* light falls to exp(-fog * view distance) */
    double fog_color[3];
    bool antialias; /* four samples for the edges of gears; trails and points always are */
    /* For trails with `lighting`: the way to the light, in the world. Zero is a light that moves
     * with the eye, from over its left shoulder. */
    double light_direction[3];
    double ambient; /* what is left of their colour where that light does not reach */
    /* Depth of field for trails and points: the diameter of a lens that is focused at the view's
     * `focus`. With 0, all is sharp. At distance z, a point spreads over a disc that is
     * aperture * |z - focus| / z across at the focus. Shapes are widened and softened to that
     * variance, and keep their light within 3%, or 5% if short with wide round caps. The radius
     * stops at 1/24 of the view's height, but at no less than 16 px and no more than 72. */
    double aperture;
    /* How brightly trails light the gears near them; 0 costs nothing. The light falls as a Gaussian
     * whose deviation is a third of the reach. It is gathered around the gears that are in view and
     * near trails, at nodes a quarter of the reach apart: at most 2,097,152 of 32 bytes, and 512
     * along a side. If those are too few, the nearest gears are lit. A bundle of strands shines as
     * its one trail. */
    double trail_light;
    double trail_light_reach;
    /* How much gears shade each other; 0 costs nothing. Their colour is multiplied by the share of
     * the sky that is left, to this power. That is judged from their depth in the picture, at most
     * a quarter of its height away, and beside a wall is up to 0.13 too great. */
    double occlusion;
    double occlusion_reach; /* the furthest that they do */
} ks_look;

KS_API void ks_look_init(ks_look *look, size_t struct_size);

/* All draw the same picture in the same way: by compute shaders. */
typedef enum ks_raster {
    KS_RASTER_AUTO = 0,
    KS_RASTER_COMPUTE = 1,
    KS_RASTER_HARDWARE = 2,
} ks_raster;

enum {
    KS_MAX_VIEWS = 8,
    KS_MAX_VIEW_SIZE = 16384, /* a side, if the device allows */
};

/* Matrices are column-major and multiply column vectors. */
typedef struct ks_view {
    size_t struct_size;
    uint32_t index; /* views drawn in one frame each need their own, below KS_MAX_VIEWS */
    int32_t x, y;   /* the top left corner of the view in the target and in the host's depth */
    uint32_t width, height;
    double view[16];       /* world to eye: a rotation and a translation */
    double projection[16]; /* eye to Vulkan clip space; perspective or orthographic, with any near
                              plane */
    bool reversed_depth;   /* the projection puts the near plane at 1 */
    bool flip_y;           /* the host draws with a negative viewport height */
    /* Null, or six planes (a, b, c, d) that replace the view's own for culling. Inside is where
     * a x + b y + c z + d >= 0, in world space; a zero (a, b, c) culls nothing. */
    const double *cull_planes;
    /* Null draws plain linear light over the target: no background, bloom, tone map or dither. */
    const ks_look *look;
    double pre_exposure; /* multiplies trails, points and gears as they are drawn */
    ks_raster raster;
    bool lod;         /* merge points and simplify gears that are small on the screen */
    uint32_t shuffle; /* nonzero: do the work in another order, which changes no pixel */
    uint32_t layers;  /* see KS_ALL_LAYERS */
    double focus;     /* the view distance that is sharp, if the look has an aperture */
} ks_view;

KS_API void ks_view_init(ks_view *view, size_t struct_size);

/* The passes of a frame, in order. */
typedef enum ks_pass {
    KS_PASS_UPLOAD = 0,
    KS_PASS_GEARS = 1,
    KS_PASS_TRAILS = 2,
    KS_PASS_SPIRALS = 3,
    KS_PASS_BLOOM = 4,
    KS_PASS_COMPOSITE = 5,
} ks_pass;

/* A static name such as "gears", or null past the last pass. */
KS_API const char *ks_pass_name(ks_pass pass);

typedef struct ks_stats {
    size_t struct_size;
    uint64_t host_bytes;
    uint64_t device_bytes;
    uint64_t allocations;  /* host and device, since the renderer was created */
    uint64_t upload_bytes; /* in the frame recorded last */
    /* The rest is of the latest frame known to have finished, summed over its views. */
    uint64_t spans; /* stretches of trail between two samples or knots that were drawn; short ones
                     * are merged first */
    uint64_t segments;  /* the straight parts that they were cut into */
    uint64_t coarsened; /* spans that were cut into fewer than they wanted, for lack of room */
    uint64_t points;    /* each placed by itself, and not merged into a sheet of light */
    uint64_t gears;
    double pass_ms[16]; /* GPU time by ks_pass; zero if the device has no timestamps */
    /* Times that compute shaders added light to a pixel. One add may carry a run of points, or all
     * the segments of a tile. */
    uint64_t pixel_adds;
    /* Commands in the frame recorded last. A change of an image's layout is a barrier. */
    uint64_t dispatches, draws, barriers, render_passes;
    /* Those that ks_renderer_write_strips found no room for, in the finished frame. */
    uint64_t dropped_vertices;
    /* Since the renderer was created: fed samples that were not finite or were out of range, in
     * frames that have finished; and feeds whose `count` was 0. */
    uint64_t refused_samples, empty_feeds;
} ks_stats;

KS_API void ks_stats_init(ks_stats *stats, size_t struct_size);

#ifdef __cplusplus
}
#endif

#endif
