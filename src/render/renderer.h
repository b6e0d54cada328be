/* What a renderer keeps from frame to frame. */
#ifndef KS_RENDER_RENDERER_H
#define KS_RENDER_RENDERER_H

#include "gpu/timer.h"
#include "ks_shaders.h"
#include "render/mirror.h"
#include "render/viewpoint.h"

enum {
    KS_BLEND_MODES = 3,
    KS_BLOOM_LEVELS = 9,
    KS_GEAR_ROUND = 8, /* pages of gears that are culled and drawn together */
};

/* The sums of one blend mode: see common/sums.glsl. */
typedef struct ks_planes {
    ks_buffer low, high;
    ks_gpu_image drawn[2]; /* by the hardware */
} ks_planes;

/* What is kept for one view index, and what its latest prepare leaves for its composite. */
typedef struct ks_canvas {
    ks_planes planes[KS_BLEND_MODES];
    ks_gpu_image gear_color, gear_depth, occluder;
    ks_gpu_image falling[KS_BLOOM_LEVELS], rising[KS_BLOOM_LEVELS];
    ks_buffer tally;
    ks_buffer reports; /* a copy of the tally for each frame in flight */
    bool reported[KS_MAX_FRAMES];
    bool tracked; /* the tally says which planes the last frame left dirty */

    uint64_t frame; /* that it was last prepared in */
    bool ready;
    ks_viewpoint viewpoint;
    ks_range uniform; /* the viewpoint's ks_frame */
    uint32_t modes;   /* a bit for each ks_blend in use */
    bool hardware;    /* the hardware may have drawn light */
    bool gears;
} ks_canvas;

/* What is bound where a shader declares something that its variant never reads. */
typedef struct ks_blanks {
    ks_buffer cells;
    ks_gpu_image floats, float_samples, words;
    bool settled;
} ks_blanks;

typedef struct ks_gear_scratch {
    ks_buffer work, drawn, instances;
} ks_gear_scratch;

/* What suits one kind of device. None of it changes more than the rounding of a picture. */
typedef struct ks_tuning {
    float fused_width, fused_area; /* as in ks_batch */
    uint32_t lanes;                /* that share a span of a generated trail */
    float traced_tooth;            /* as in ks_gear_batch */
    bool hardware;                 /* KS_RASTER_AUTO gives it the large pieces */
} ks_tuning;

ks_tuning ks_tuning_for(VkPhysicalDeviceType type);

struct ks_renderer {
    ks_env env;
    ks_gpu gpu;
    ks_shader *shaders; /* a copy of the table, which may hold replacements of its own */
    ks_tuning tuning;
    bool packed;        /* sums share a 64-bit word */
    bool blends_sums;   /* the hardware can add into 32-bit floats */
    bool empty_targets; /* its host has nothing under the picture to blend with */
    ks_timer timer;
    ks_stats stats;

    ks_mirrors mirrors;
    ks_blanks blanks;
    ks_buffer gear_indices;
    ks_canvas canvases[KS_MAX_VIEWS];

    /* Used within one prepare, so views and frames share them. */
    ks_buffer work, pieces, bins;
    ks_gear_scratch gear_scratch[KS_GEAR_ROUND];
};

/* Fails for a null renderer, and for one whose device was lost. */
ks_result ks_renderer_check(const ks_renderer *renderer);

/* Gives `result` back. After a failure the host may drop its command buffer, earlier calls' work
 * included, so nothing that was recorded is counted on any longer. */
ks_result ks_renderer_conclude(ks_renderer *renderer, ks_result result);

#endif
