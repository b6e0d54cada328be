/* What a renderer keeps from frame to frame. */
#ifndef KS_RENDER_STATE_H
#define KS_RENDER_STATE_H

#include "gpu/timer.h"
#include "ks_shaders.h"
#include "render/mirror.h"
#include "render/tuning.h"

enum {
    KS_BLEND_MODES = 4,
    KS_BLOOM_LEVELS = 9,
};

/* The sums of one blend mode: see accumulate/sums.glsl. */
typedef struct ks_planes {
    ks_buffer low, high;
    ks_gpu_image drawn; /* by the hardware */
} ks_planes;

/* The images and planes of one view index, and what its latest prepare leaves for its composite. */
typedef struct ks_targets {
    ks_planes planes[KS_BLEND_MODES];
    ks_buffer layers; /* the survey of `over`: see accumulate/layers.glsl */
    ks_gpu_image gear_color, gear_depth, horizons, occluder;
    ks_gpu_image falling[KS_BLOOM_LEVELS], rising[KS_BLOOM_LEVELS];
    ks_buffer counters;
    ks_buffer reports; /* a copy of the counters for each frame in flight */
    bool reported[KS_MAX_FRAMES];
    bool tracked; /* the counters say which planes the last frame left dirty */

    uint64_t frame; /* that it was last prepared in */
    bool ready;
    ks_viewpoint viewpoint;
    ks_range uniform;    /* the viewpoint's ks_frame */
    ks_range spill_grid; /* its ks_spill_grid, if trails light the gears */
    uint32_t modes;      /* a bit for each ks_blend in use */
    bool hardware;       /* the hardware may have drawn light */
    bool gears;
} ks_targets;

/* What is bound where a shader declares something that its variant never reads. */
typedef struct ks_blanks {
    ks_buffer cells;
    ks_gpu_image floats, float_samples, words;
    bool ready;
} ks_blanks;

/* Used within one prepare, so views and frames share it. */
typedef struct ks_scratch {
    ks_buffer table; /* of batches, or of spirals */
    ks_buffer work, sections, jobs, segments, bins;
    ks_buffer gear_work, drawn_gears, gear_instances;
    ks_buffer spill[2]; /* the light of trails goes to and fro, and ends in the first */
    KS_ARRAY(struct ks_listed_batch) batches;
    KS_ARRAY(struct ks_listed_spiral) spirals;
    KS_ARRAY(vec4) cells;
} ks_scratch;

/* A host's image that stands in for a texture. */
typedef struct ks_host_image {
    uint64_t scene, texture; /* the one's serial, and the other's id */
    ks_gpu_image image;
} ks_host_image;

struct ks_renderer {
    ks_env env;
    ks_gpu gpu;
    ks_shader *shaders; /* a copy of the table, which may hold replacements of its own */
    ks_tuning tuning;
    float traced_tooth; /* as in ks_gear_pass; not tuning, since it changes how edges look */
    bool packed;        /* sums share a 64-bit word */
    bool blends_sums;   /* the hardware can add into 32-bit floats */
    bool empty_targets; /* its host has nothing under the picture to blend with */
    ks_timer timer;
    ks_stats stats;

    ks_mirrors mirrors;
    ks_blanks blanks;
    ks_buffer gear_indices;
    ks_targets views[KS_MAX_VIEWS];
    ks_scratch scratch;
    uint32_t segments_wanted; /* the most large segments that any finished frame had */
    ks_buffer strip_reports;  /* see trails/strips.c */
    KS_ARRAY(ks_host_image) images;
};

/* Fails for a null renderer, and for one whose device was lost. */
ks_result ks_renderer_check(const ks_renderer *renderer);

/* Fails before its first frame. */
ks_result ks_renderer_check_begun(const ks_renderer *renderer);

/* Gives `result` back. After a failure the host may drop its command buffer, earlier calls' work
 * included, so nothing that was recorded is counted on any longer. */
ks_result ks_renderer_conclude(ks_renderer *renderer, ks_result result);

#endif
