/* Depth, between the solids and everything else: what hides light, and what the host is given. */
#include "render/passes.h"

uint32_t ks_bind_host_depth(const ks_recorder *rec, ks_binding *bindings) {
    const ks_depth *depth = &rec->depth;
    const ks_gpu_image image = {
        .view = depth->view, .samples = depth->samples, .rest = depth->layout};
    ks_recorder_bind_either(rec, depth->samples ? &image : NULL, &bindings[KS_BIND_HOST_DEPTH]);
    return (depth->samples ? KS_HOST_DEPTH : 0) | (depth->samples > 1 ? KS_HOST_SAMPLES : 0);
}

uint32_t ks_gear_variant(const ks_targets *targets) {
    return targets->gears ? KS_GEARS | (targets->gear_depth.samples > 1 ? KS_GEAR_SAMPLES : 0) : 0;
}

static void cover_with_depth(const ks_recorder *rec, ks_program program) {
    const ks_targets *targets = rec->targets;
    ks_binding bindings[KS_MAX_BINDINGS] = {[KS_BIND_FRAME] = ks_uniform(targets->uniform)};
    program.variant = ks_bind_host_depth(rec, bindings) | ks_gear_variant(targets);
    ks_recorder_bind_either(rec, targets->gears ? &targets->gear_depth : NULL,
                            &bindings[KS_BIND_GEAR_DEPTH]);
    const ks_set set = ks_cmd_set(rec->cmd, bindings, KS_MAX_BINDINGS);
    ks_recorder_cover(rec, program, &set);
}

void ks_draw_occluder(const ks_recorder *rec) {
    ks_targets *targets = rec->targets;
    /* With one sample the nearest solid covers the whole pixel, and the second word is not needed.
     */
    const bool partial = rec->depth.samples > 1 || ks_gear_variant(targets) & KS_GEAR_SAMPLES;
    const VkFormat format = partial ? VK_FORMAT_R32G32_UINT : VK_FORMAT_R32_UINT;
    if (!targets->modes || !(targets->gears || rec->depth.samples) ||
        !ks_recorder_reserve_image(rec, &targets->occluder, "kiseki occluder", format, 1))
        return;
    ks_rendering pass = {.color = &targets->occluder, .load = KS_LOAD_DISCARD};
    ks_cmd_begin_pass(rec->cmd, &pass);
    cover_with_depth(rec, (ks_program){.fragment = SHADER_POST_OCCLUDE_FRAG});
    ks_cmd_end_pass(rec->cmd, &pass);
}

void ks_draw_gear_depth(const ks_recorder *rec) {
    const ks_program program = {
        .fragment = SHADER_POST_DEPTH_FRAG,
        .mix = KS_MIX_NOTHING,
        .depth = rec->targets->viewpoint.view.reversed_depth ? VK_COMPARE_OP_GREATER
                                                             : VK_COMPARE_OP_LESS,
    };
    if (rec->targets->gears)
        cover_with_depth(&(ks_recorder){.renderer = rec->renderer,
                                        .cmd = rec->cmd,
                                        .targets = rec->targets,
                                        .layer = rec->layer},
                         program);
}
