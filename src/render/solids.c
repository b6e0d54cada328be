/* Depth, between the solids and everything else: what hides light, and what the host is given. */
#include "render/passes.h"

uint32_t ks_bind_host_depth(const ks_shot *shot, ks_binding *bindings) {
    const ks_depth *depth = &shot->depth;
    const ks_gpu_image image = {
        .view = depth->view, .samples = depth->samples, .rest = depth->layout};
    ks_shot_bind_either(shot, depth->samples ? &image : NULL, &bindings[KS_BIND_HOST_DEPTH]);
    return (depth->samples ? KS_HOST_DEPTH : 0) | (depth->samples > 1 ? KS_HOST_SAMPLES : 0);
}

uint32_t ks_gear_variant(const ks_canvas *canvas) {
    return canvas->gears ? KS_GEARS | (canvas->gear_depth.samples > 1 ? KS_GEAR_SAMPLES : 0) : 0;
}

static void cover_with_depth(const ks_shot *shot, ks_program program) {
    const ks_canvas *canvas = shot->canvas;
    ks_binding bindings[KS_MAX_BINDINGS] = {[KS_BIND_FRAME] = ks_uniform(canvas->uniform)};
    program.variant = ks_bind_host_depth(shot, bindings) | ks_gear_variant(canvas);
    ks_shot_bind_either(shot, canvas->gears ? &canvas->gear_depth : NULL,
                        &bindings[KS_BIND_GEAR_DEPTH]);
    const ks_set set = ks_cmd_set(shot->cmd, bindings, KS_MAX_BINDINGS);
    ks_shot_cover(shot, program, &set);
}

void ks_draw_occluder(const ks_shot *shot) {
    ks_canvas *canvas = shot->canvas;
    /* With one sample the nearest solid covers the whole pixel, and the second word is not needed.
     */
    const bool partial = shot->depth.samples > 1 || ks_gear_variant(canvas) & KS_GEAR_SAMPLES;
    const VkFormat format = partial ? VK_FORMAT_R32G32_UINT : VK_FORMAT_R32_UINT;
    if (!canvas->modes || !(canvas->gears || shot->depth.samples) ||
        !ks_shot_reserve_image(shot, &canvas->occluder, "kiseki occluder", format, 1))
        return;
    ks_rendering pass = {.colors = {&canvas->occluder}, .load = KS_LOAD_DISCARD};
    ks_cmd_begin_pass(shot->cmd, &pass);
    cover_with_depth(shot, (ks_program){.fragment = SHADER_POST_OCCLUDE_FRAG});
    ks_cmd_end_pass(shot->cmd, &pass);
}

void ks_draw_gear_depth(const ks_shot *shot) {
    const ks_program program = {
        .fragment = SHADER_POST_DEPTH_FRAG,
        .mix = KS_MIX_NOTHING,
        .depth = shot->canvas->viewpoint.view.reversed_depth ? VK_COMPARE_OP_GREATER
                                                             : VK_COMPARE_OP_LESS,
    };
    if (shot->canvas->gears)
        cover_with_depth(
            &(ks_shot){.renderer = shot->renderer, .cmd = shot->cmd, .canvas = shot->canvas},
            program);
}
