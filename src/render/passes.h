/* The passes, one to a file. frame.c puts them in order. */
#ifndef KS_RENDER_PASSES_H
#define KS_RENDER_PASSES_H

#include "render/shot.h"

void ks_draw_gears(const ks_shot *shot);
void ks_draw_occluder(const ks_shot *shot);
void ks_draw_trails(const ks_shot *shot);
void ks_draw_spirals(const ks_shot *shot);
void ks_draw_bloom(const ks_shot *shot);
void ks_draw_composite(const ks_shot *shot, const ks_attachments *target);
void ks_draw_gear_depth(const ks_shot *shot);

/* gears.c: generates one page, and gives its bindings. */
void ks_generate_gears(const ks_shot *shot, const ks_gear_page *page,
                       ks_binding bindings[KS_MAX_BINDINGS]);

/* solids.c: the bindings of common/depth.glsl, without the gears' own. Returns their variant. */
uint32_t ks_bind_host_depth(const ks_shot *shot, ks_binding *bindings);

/* solids.c: the variant that reads the gears' colour or depth. */
uint32_t ks_gear_variant(const ks_canvas *canvas);

/* composite.c: whether the target's format must allow blending. */
bool ks_composite_blends(const ks_shot *shot);

/* composite.c: resolves the sums over the viewport, with a shader that includes resolve.glsl. */
void ks_draw_resolved(const ks_shot *shot, ks_program program, const ks_gpu_image *glow,
                      float dither);

#endif
