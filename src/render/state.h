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
    KS_PAINTERS = 24,
};

/* The images of one view index, and what its latest prepare leaves for its composite. */
typedef struct ks_targets {
    ks_gpu_image picture; /* what the tiles draw: see shaders/raster/texel.glsl */
    ks_buffer blocks;     /* which of them did */
    ks_buffer sums;       /* the packed plane, if `summed` */
    ks_gpu_image gear_color, gear_depth, horizons;
    ks_gpu_image falling[KS_BLOOM_LEVELS], rising[KS_BLOOM_LEVELS];
    ks_buffer reports; /* a copy of the counters for each frame in flight */
    bool reported[KS_MAX_FRAMES];

    uint64_t frame; /* that it was last prepared in */
    bool ready;
    ks_viewpoint viewpoint;
    ks_range uniform;    /* the viewpoint's ks_frame */
    ks_range spill_grid; /* its ks_spill_grids, if trails light the gears */
    struct ks_raster_plan plan;
    ks_range plan_uniform;
    uint32_t modes; /* a bit for each ks_blend in view */
    bool crowd;     /* some of its trails may be splatted */
    bool summed;    /* all its light is splatted and added, so there is nothing for tiles to do */
    bool gears;
} ks_targets;

/* What is bound where a shader declares something that its variant never reads. */
typedef struct ks_blanks {
    ks_buffer cells, storage;
    ks_gpu_image floats, float_samples, words, layers, word_layers;
    bool ready;
} ks_blanks;

/* Some rows of the planes that splats add to: see shaders/raster/splat.glsl. */
typedef struct ks_band {
    ks_buffer packed, sums, layers;
    uint32_t top, bottom;
} ks_band;

/* Used within one prepare, so views and frames share it. */
typedef struct ks_scratch {
    ks_buffer counters;
    ks_buffer table, sections, jobs, sort_keys;
    ks_buffer work, segments, links, details, joints, bins, entries, queues;
    ks_gpu_image occluders[2]; /* see ks_recorder_occluder */
    ks_buffer clouds, patches;
    ks_buffer gear_work, drawn_gears, gear_instances;
    ks_buffer spill[2]; /* the light of trails goes to and fro, and ends in the first */
    KS_ARRAY(ks_band) bands;
    bool no_carries; /* the bands' sums are all zero */
    KS_ARRAY(struct ks_listed_batch) batches;
    KS_ARRAY(struct ks_listed_pass) passes;
    KS_ARRAY(struct ks_listed_spiral) spirals;
    KS_ARRAY(struct ks_listed_run) runs;
    KS_ARRAY(struct ks_run_source) sources;
    KS_ARRAY(vec4) cells;
} ks_scratch;

/* Bounds on work, in pixels: see shares.h. */
typedef struct ks_workload {
    double frames[KS_MAX_FRAMES]; /* of each frame in flight */
    double pending;               /* since the last flush */
    double trusted;               /* to be quick, by the latest frame that has finished */
    double safe_share;            /* of the pass that is being divided: none need be smaller */
    ks_pass pass;                 /* that is being recorded */
} ks_workload;

/* A host's image that stands in for a texture. */
typedef struct ks_host_image {
    uint64_t scene, texture; /* the one's serial, and the other's id */
    ks_gpu_image image;
} ks_host_image;

typedef KS_ARRAY(struct ks_awaited) ks_awaited_list;

/* What a shader was linked from: see painters.h. */
typedef struct ks_painter_key {
    uint64_t materials; /* a scene's hash of them */
    ks_shader_id shader;
    uint32_t *words; /* that came of them */
    uint64_t last_use;
} ks_painter_key;

struct ks_renderer {
    ks_env env;
    ks_gpu gpu;
    ks_shader *shaders; /* a copy of the table, which may hold replacements of its own */
    ks_shader_id first_painter;
    ks_painter_key painters[KS_PAINTERS];
    uint64_t painter_uses;
    ks_tuning tuning;
    float traced_tooth; /* as in ks_gear_pass; not tuning, since it changes how edges look */
    bool packed;        /* sums share a 64-bit word */
    uint32_t most_segments, most_entries; /* if not 0, less room than usual, for tests */
    bool empty_targets;                   /* its host has nothing under the picture to blend with */
    ks_timer timer;
    ks_stats stats;
    ks_workload workload;
    double afforded; /* the most bytes that the device was found to have room for */

    ks_mirrors mirrors;
    ks_blanks blanks;
    ks_buffer gear_indices;
    bool indices_ready;
    ks_targets views[KS_MAX_VIEWS];
    ks_scratch scratch;
    ks_buffer strip_reports;                /* see trails/strips.c */
    ks_awaited_list awaited[KS_MAX_FRAMES]; /* see trails/history.h */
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
