/* The passes, one to a file. frame.c puts them in order. Each ends with a barrier after its
 * dispatches. */
#ifndef KS_RENDER_PASSES_H
#define KS_RENDER_PASSES_H

#include "render/recorder.h"

void ks_draw_spill(const ks_recorder *rec);
void ks_draw_gears(const ks_recorder *rec);
void ks_draw_occlusion(const ks_recorder *rec);
void ks_draw_occluder(const ks_recorder *rec);
void ks_draw_bloom(const ks_recorder *rec);
void ks_draw_composite(const ks_recorder *rec, const ks_attachments *target);
void ks_compute_composite(const ks_recorder *rec, const ks_storage_image *target);
void ks_draw_gear_depth(const ks_recorder *rec);

/* trails/passes.c: stores the segments of the listed batches, or splats those that a crowd leaves.
 */
void ks_flatten_trails(const ks_recorder *rec);
void ks_splat_trails(const ks_recorder *rec, bool surveying);

/* trails/passes.c: the most pixels that some batches may light, for shares.h. */
double ks_trails_bound(const ks_recorder *rec, size_t first_batch, size_t count);

/* spirals.c */
void ks_splat_spirals(const ks_recorder *rec, bool surveying);

/* gears.c: pages of gears that are generated and drawn together. */
typedef struct ks_gear_run {
    size_t first_page, end_page;
    uint32_t gears, instances;
    bool marked;
} ks_gear_run;

ks_gear_run ks_gear_run_from(const ks_scene *scene, size_t first_page);

/* gears.c: culls and generates a run, and gives its bindings and their set. */
ks_set ks_generate_gears(const ks_recorder *rec, const ks_gear_run *run,
                         ks_binding bindings[KS_MAX_BINDINGS]);

/* spill.c: the variant and the bindings with which gears read the light of trails. */
uint32_t ks_spill_variant(const ks_targets *targets);
void ks_bind_spill(const ks_recorder *rec, ks_binding *bindings);

/* solids.c: the bindings of common/depth.glsl, without the gears' own. Returns their variant. */
uint32_t ks_bind_host_depth(const ks_recorder *rec, ks_binding *bindings);

/* solids.c: the variant that reads the gears' colour or depth. */
uint32_t ks_gear_variant(const ks_targets *targets);

/* composite.c: whether the target's format must allow blending. */
bool ks_composite_blends(const ks_recorder *rec);

/* A frame needs one, and a rehearsal all that a frame may. */
typedef struct ks_variants {
    uint32_t items[2];
    size_t count;
} ks_variants;

/* composite.c: the bindings of post/picture.glsl and of a glow, if any. Adds their bits to a
 * variant. */
ks_variants ks_bind_picture(const ks_recorder *rec, uint32_t variant, const ks_gpu_image *glow,
                            ks_binding bindings[KS_MAX_BINDINGS]);

/* composite.c: draws blocks with a fragment shader that needs those. */
void ks_draw_picture(const ks_recorder *rec, ks_program program, struct ks_grade grade,
                     const ks_gpu_image *glow);

#endif
