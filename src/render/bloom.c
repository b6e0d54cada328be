/* Bloom: a pyramid of halved levels from a quarter of the view's size, summed on the way back up
 * (after Jimenez, "Next Generation Post Processing in Call of Duty: Advanced Warfare", 2014). */
#include "render/passes.h"

enum {
    COARSEST = 12 /* texels along the short side, at most: the glow scales with the picture */
};

#define COARSE_SHARE 0.62f

static bool reserve_level(const ks_recorder *rec, ks_gpu_image *image, uint32_t level) {
    const ks_view *view = &rec->targets->viewpoint.view;
    const ks_image_desc desc = {
        .name = "kiseki bloom",
        .format = VK_FORMAT_R16G16B16A16_SFLOAT,
        .extent = {KS_DIV_UP(view->width, 4u << level), KS_DIV_UP(view->height, 4u << level)},
        .role = rec->in_compute ? KS_IMAGE_STORAGE : KS_IMAGE_ATTACHMENT,
    };
    return KS_STEP(rec->cmd, ks_image_fit(rec->cmd->gpu, &desc, desc.extent, image));
}

static void compute_level(const ks_recorder *rec, const ks_gpu_image *level, ks_shader_id shader,
                          uint32_t variant, const ks_set *set) {
    ks_cmd_init_layout(rec->cmd, level);
    ks_cmd_dispatch(rec->cmd, shader, variant, set, KS_DIV_UP(level->extent.width, KS_TILE),
                    KS_DIV_UP(level->extent.height, KS_TILE));
    ks_cmd_barrier(rec->cmd, KS_COMPUTE, KS_COMPUTE);
}

/* In texels of the first level. In a thumbnail, one is so large that the whole glow would widen. */
static float smoothing(const ks_recorder *rec) {
    const ks_view *view = &rec->targets->viewpoint.view;
    return (float)(0.5 * ks_clamp(KS_MIN(view->width, view->height) / 256.0 - 0.5, 0, 1));
}

/* With no `coarse`, it halves `fine`. */
static void blur(const ks_recorder *rec, const ks_gpu_image *to, const ks_gpu_image *fine,
                 const ks_gpu_image *coarse) {
    const ks_binding bindings[] = {ks_sampled(fine, KS_SAMPLER_LINEAR),
                                   ks_sampled(coarse ? coarse : fine, KS_SAMPLER_LINEAR),
                                   rec->in_compute ? ks_stored(to) : (ks_binding){0}};
    ks_set set = ks_cmd_set(rec->cmd, bindings, KS_COUNT(bindings));
    const VkExtent2D own = fine->extent, other = (coarse ? coarse : fine)->extent;
    const float push[] = {(float)own.width,   (float)own.height,
                          (float)other.width, (float)other.height,
                          COARSE_SHARE,       fine == rec->targets->falling ? smoothing(rec) : 0};
    KS_PUSH(&set, push);
    if (rec->in_compute) {
        compute_level(rec, to, SHADER_POST_BLUR_COMP, coarse != NULL, &set);
        return;
    }
    ks_rendering pass = {.color = to, .load = KS_LOAD_DISCARD};
    ks_cmd_begin_pass(rec->cmd, &pass);
    ks_recorder_cover(
        rec, (ks_program){.fragment = SHADER_POST_BLUR_FRAG, .variant = coarse != NULL}, &set);
    ks_cmd_end_pass(rec->cmd, &pass);
}

static void gather(const ks_recorder *rec, const ks_gpu_image *to) {
    const ks_targets *targets = rec->targets;
    struct ks_grade grade = ks_recorder_grade(rec);
    grade.exposure = (float)targets->viewpoint.look.exposure;
    if (rec->in_compute) {
        ks_binding bindings[KS_MAX_BINDINGS] = {[KS_BIND_TARGET] = ks_stored(to)};
        const ks_variants variants = ks_bind_picture(rec, 0, NULL, bindings);
        const ks_set set = ks_recorder_set_for_blocks(rec, grade, bindings);
        for (size_t i = 0; i < variants.count; i++)
            compute_level(rec, to, SHADER_POST_GATHER_COMP, variants.items[i], &set);
        return;
    }
    grade.whole = targets->gears;
    grade.scale_x = 0.5f / (float)to->extent.width;
    grade.scale_y = 0.5f / (float)to->extent.height;
    ks_rendering pass = {.color = to, .load = grade.whole ? KS_LOAD_DISCARD : KS_LOAD_CLEAR};
    ks_cmd_begin_pass(rec->cmd, &pass);
    /* What passes of the background matters only to the gears behind it. */
    const ks_program program = {.fragment = SHADER_POST_GATHER_FRAG,
                                .variant = targets->gears ? KS_VEILED : 0};
    ks_draw_picture(rec, program, grade, NULL);
    ks_cmd_end_pass(rec->cmd, &pass);
}

void ks_draw_bloom(const ks_recorder *rec) {
    ks_targets *targets = rec->targets;
    const ks_view *view = &targets->viewpoint.view;
    ks_gpu_image *falling = targets->falling, *rising = targets->rising;
    if (targets->viewpoint.look.bloom == 0 || !reserve_level(rec, &falling[0], 0))
        return;
    gather(rec, &falling[0]);

    uint32_t level = 0;
    do {
        level++;
        if (reserve_level(rec, &falling[level], level))
            blur(rec, &falling[level], &falling[level - 1], NULL);
    } while (level + 1 < KS_BLOOM_LEVELS && KS_MIN(view->width, view->height) > (4u * COARSEST)
                                                                                    << level);
    for (const ks_gpu_image *coarse = &falling[level]; level-- > 0; coarse = &rising[level])
        if (reserve_level(rec, &rising[level], level))
            blur(rec, &rising[level], &falling[level], coarse);
}
