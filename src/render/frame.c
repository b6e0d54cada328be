/* A frame: the passes, in order. */
#include "render/attachments.h"
#include "render/passes.h"
#include "render/raster/raster.h"
#include "render/targets.h"

static void run(const ks_recorder *rec, ks_pass pass, void (*draw)(const ks_recorder *)) {
    if (rec->cmd->result != KS_OK)
        return;
    ks_recorder_enter(rec, pass);
    draw(rec);
    ks_recorder_leave(rec);
}

static void survey_trails(const ks_recorder *rec) {
    ks_splat_trails(rec, true);
}

static void survey_spirals(const ks_recorder *rec) {
    ks_splat_spirals(rec, true);
}

static void splat_trails(const ks_recorder *rec) {
    ks_splat_trails(rec, false);
}

static void splat_spirals(const ks_recorder *rec) {
    ks_splat_spirals(rec, false);
}

static ks_result prepare(ks_recorder *rec, const ks_view *view, const ks_depth *depth) {
    rec->pictured = true;
    KS_TRY(ks_recorder_begin(rec, view, depth));
    run(rec, KS_PASS_UPLOAD, ks_raster_begin);
    run(rec, KS_PASS_GEARS, ks_draw_spill);
    run(rec, KS_PASS_GEARS, ks_draw_gears);
    run(rec, KS_PASS_GEARS, ks_draw_occlusion);
    const ks_pass tiles = rec->renderer->scratch.batches.count ? KS_PASS_TRAILS : KS_PASS_SPIRALS;
    run(rec, KS_PASS_TRAILS, ks_flatten_trails);
    run(rec, tiles, ks_raster_bin);
    if (ks_recorder_has_solids(rec))
        run(rec, KS_PASS_GEARS, ks_draw_occluder);
    if (ks_raster_surveys_splats(rec)) {
        run(rec, KS_PASS_TRAILS, survey_trails);
        run(rec, KS_PASS_SPIRALS, survey_spirals);
        run(rec, tiles, ks_raster_survey);
    }
    run(rec, KS_PASS_TRAILS, splat_trails);
    run(rec, KS_PASS_SPIRALS, splat_spirals);
    run(rec, tiles, ks_raster_draw);
    run(rec, KS_PASS_COMPOSITE, ks_targets_close);
    run(rec, KS_PASS_BLOOM, ks_draw_bloom);
    return ks_recorder_end(rec);
}

static ks_result check_prepared(const ks_renderer *renderer, size_t index) {
    if (index >= KS_MAX_VIEWS || !renderer->views[index].ready)
        return KS_INVALID(&renderer->env, "view %u was not prepared in this frame",
                          (unsigned)index);
    return KS_OK;
}

static void composite_view(const ks_recorder *rec, const ks_attachments *target) {
    const ks_view *view = &rec->targets->viewpoint.view;
    ks_cmd_viewport(rec->cmd, (VkRect2D){{view->x, view->y}, {view->width, view->height}});
    ks_draw_composite(rec, target);
    if (target->write_depth)
        ks_draw_gear_depth(rec);
}

/* Each layer of a multiview pass gets the next view. A rehearsal has only the one. */
static ks_result composite(ks_recorder rec, const ks_attachments *given) {
    ks_renderer *renderer = rec.renderer;
    ks_cmd *cmd = rec.cmd;
    ks_attachments target;
    KS_TRY(ks_attachments_read(&renderer->gpu, given, &target, &cmd->surface));
    ks_recorder_enter(&rec, KS_PASS_COMPOSITE);
    size_t index = (size_t)(rec.targets - renderer->views);
    for (uint32_t mask = KS_MAX(target.view_mask, 1u); mask; mask /= 2, rec.layer++) {
        if (!(mask & 1) || !KS_STEP(cmd, cmd->handle ? check_prepared(renderer, index) : KS_OK))
            continue;
        rec.targets = &renderer->views[index];
        if (KS_STEP(cmd, ks_attachments_check_blending(&renderer->gpu, &target,
                                                       ks_composite_blends(&rec))))
            composite_view(&rec, &target);
        index += cmd->handle != NULL;
    }
    ks_recorder_leave(&rec);
    return ks_recorder_end(&rec);
}

ks_result ks_renderer_prepare(ks_renderer *renderer, VkCommandBuffer commands,
                              const ks_scene *scene, const ks_view *view, const ks_depth *depth) {
    KS_TRY(ks_renderer_check(renderer));
    KS_REQUIRE(&renderer->env, commands);
    ks_cmd cmd = {.gpu = &renderer->gpu, .handle = commands};
    ks_recorder rec = {.renderer = renderer, .cmd = &cmd, .scene = scene};
    KS_TRY(ks_renderer_conclude(renderer, prepare(&rec, view, depth)));
    rec.targets->ready = true;
    return KS_OK;
}

ks_result ks_renderer_composite(ks_renderer *renderer, VkCommandBuffer commands,
                                uint32_t view_index, const ks_attachments *target) {
    KS_TRY(ks_renderer_check(renderer));
    KS_REQUIRE(&renderer->env, commands);
    KS_TRY(ks_renderer_conclude(renderer, check_prepared(renderer, view_index)));
    ks_cmd cmd = {.gpu = &renderer->gpu, .handle = commands};
    const ks_recorder rec = {
        .renderer = renderer, .cmd = &cmd, .targets = &renderer->views[view_index]};
    return ks_renderer_conclude(renderer, composite(rec, target));
}

ks_result ks_renderer_warm_up(ks_renderer *renderer, const ks_scene *scene, const ks_view *view,
                              const ks_depth *depth, const ks_attachments *target) {
    KS_TRY(ks_renderer_check(renderer));
    ks_cmd rehearsal = {.gpu = &renderer->gpu};
    ks_recorder rec = {.renderer = renderer, .cmd = &rehearsal, .scene = scene};
    KS_TRY(prepare(&rec, view, depth));
    return composite(rec, target);
}

ks_result ks_renderer_check_view(ks_renderer *renderer, const ks_scene *scene,
                                 const ks_view *view) {
    KS_TRY(ks_renderer_check(renderer));
    ks_cmd rehearsal = {.gpu = &renderer->gpu, .only_checks = true};
    ks_recorder rec = {.renderer = renderer, .cmd = &rehearsal, .scene = scene};
    return prepare(&rec, view, NULL);
}

static ks_result draw_in_compute(ks_recorder rec, const ks_view *view, const ks_depth *depth,
                                 const ks_storage_image *given) {
    ks_storage_image target;
    KS_TRY(ks_storage_image_read(rec.cmd, given, &target));
    if (rec.scene && rec.scene->gears.live)
        return KS_INVALID(&rec.renderer->env,
                          "the scene has gears, which need a render pass: use ks_renderer_prepare");
    rec.in_compute = true;
    KS_TRY(prepare(&rec, view, depth));
    ks_recorder_enter(&rec, KS_PASS_COMPOSITE);
    ks_compute_composite(&rec, &target);
    ks_recorder_leave(&rec);
    return ks_recorder_end(&rec);
}

ks_result ks_renderer_draw_to_image(ks_renderer *renderer, VkCommandBuffer commands,
                                    const ks_scene *scene, const ks_view *view,
                                    const ks_depth *depth, const ks_storage_image *target) {
    KS_TRY(ks_renderer_check(renderer));
    KS_REQUIRE(&renderer->env, commands);
    ks_cmd cmd = {.gpu = &renderer->gpu, .handle = commands};
    const ks_recorder rec = {.renderer = renderer, .cmd = &cmd, .scene = scene};
    return ks_renderer_conclude(renderer, draw_in_compute(rec, view, depth, target));
}

ks_result ks_renderer_warm_up_for_image(ks_renderer *renderer, const ks_scene *scene,
                                        const ks_view *view, const ks_depth *depth,
                                        const ks_storage_image *target) {
    KS_TRY(ks_renderer_check(renderer));
    ks_cmd rehearsal = {.gpu = &renderer->gpu};
    const ks_recorder rec = {.renderer = renderer, .cmd = &rehearsal, .scene = scene};
    return draw_in_compute(rec, view, depth, target);
}
