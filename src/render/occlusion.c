/* Gears shade each other: their horizons are found from their depth, and darken their colour. */
#include "render/passes.h"

static void cover(const ks_recorder *rec, ks_rendering pass, ks_program program,
                  ks_binding bindings[KS_MAX_BINDINGS]) {
    const ks_look *look = &rec->targets->viewpoint.look;
    ks_set set = ks_cmd_set(rec->cmd, bindings, KS_MAX_BINDINGS);
    KS_PUSH(&set, (struct ks_occlusion){(float)look->occlusion_reach, (float)look->occlusion});
    program.variant = ks_gear_variant(rec->targets) | (look->fog > 0 ? KS_FOGGED : 0);
    ks_cmd_begin_pass(rec->cmd, &pass);
    ks_recorder_cover(rec, program, &set);
    ks_cmd_end_pass(rec->cmd, &pass);
}

void ks_draw_occlusion(const ks_recorder *rec) {
    ks_targets *targets = rec->targets;
    if (!targets->gears || targets->viewpoint.look.occlusion == 0 ||
        !ks_recorder_reserve_image(rec, &targets->horizons, "kiseki horizons",
                                   VK_FORMAT_R32G32_SFLOAT, 1))
        return;
    ks_binding bindings[KS_MAX_BINDINGS] = {[KS_BIND_FRAME] = ks_uniform(targets->uniform)};
    ks_recorder_bind_either(rec, NULL, &bindings[KS_BIND_HOST_DEPTH]);
    ks_recorder_bind_either(rec, &targets->gear_depth, &bindings[KS_BIND_GEAR_DEPTH]);
    cover(rec, (ks_rendering){.color = &targets->horizons, .load = KS_LOAD_DISCARD},
          (ks_program){.fragment = SHADER_OCCLUSION_HORIZON_FRAG}, bindings);
    bindings[KS_BIND_TEXTURE] = ks_sampled(&targets->horizons, KS_SAMPLER_NEAREST);
    cover(rec, (ks_rendering){.color = &targets->gear_color, .load = KS_LOAD_KEEP},
          (ks_program){.fragment = SHADER_OCCLUSION_DARKEN_FRAG, .mix = KS_MIX_TINT}, bindings);
}
