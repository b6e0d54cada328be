/* A frame: the passes, in order. */
#include "render/passes.h"
#include "render/targets.h"

static void run(const ks_recorder *rec, ks_pass pass, void (*draw)(const ks_recorder *)) {
    if (rec->cmd->result != KS_OK)
        return;
    ks_recorder_enter(rec, pass);
    draw(rec);
    ks_recorder_leave(rec);
}

static ks_result prepare(ks_recorder *rec, const ks_view *view, const ks_depth *depth) {
    KS_TRY(ks_recorder_begin(rec, view, depth));
    run(rec, KS_PASS_COMPOSITE, ks_targets_clear);
    run(rec, KS_PASS_GEARS, ks_draw_gears);
    run(rec, KS_PASS_GEARS, ks_draw_occluder);
    if (ks_targets_are_layered(rec->targets)) {
        ks_recorder survey = *rec;
        survey.surveying = true;
        run(&survey, KS_PASS_TRAILS, ks_draw_trails);
        run(&survey, KS_PASS_SPIRALS, ks_draw_spirals);
    }
    run(rec, KS_PASS_TRAILS, ks_draw_trails);
    run(rec, KS_PASS_SPIRALS, ks_draw_spirals);
    run(rec, KS_PASS_COMPOSITE, ks_targets_close);
    run(rec, KS_PASS_BLOOM, ks_draw_bloom);
    return ks_recorder_end(rec);
}

void ks_attachments_init(ks_attachments *attachments, size_t struct_size) {
    const ks_attachments defaults = {.struct_size = sizeof defaults,
                                     .samples = VK_SAMPLE_COUNT_1_BIT};
    ks_struct_init(attachments, struct_size, &defaults);
}

static ks_result read_attachments(const ks_recorder *rec, const ks_attachments *given,
                                  ks_attachments *target) {
    const ks_gpu *gpu = rec->cmd->gpu;
    ks_attachments_init(target, sizeof *target);
    KS_TRY(ks_struct_read(gpu->env, "ks_attachments", given, target));
    if (!ks_gpu_format_has(gpu, target->color_format, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT))
        return KS_INVALID(gpu->env, "ks_attachments: color_format %d cannot be drawn to",
                          (int)target->color_format);
    if (ks_composite_blends(rec) &&
        !ks_gpu_format_has(gpu, target->color_format, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT))
        return KS_FAIL(gpu->env, KS_ERROR_UNSUPPORTED,
                       "%s cannot blend into color_format %d, which a transparent look needs",
                       gpu->properties.deviceName, (int)target->color_format);
    if (!ks_is_sample_count(target->samples))
        return KS_INVALID(gpu->env, "ks_attachments: samples is %d, which is not a sample count",
                          (int)target->samples);
    if (target->write_depth && target->depth_format == VK_FORMAT_UNDEFINED)
        return KS_INVALID(gpu->env, "ks_attachments: write_depth needs a depth_format");
    return KS_OK;
}

static ks_result composite(const ks_recorder *rec, const ks_attachments *given) {
    ks_cmd *cmd = rec->cmd;
    const ks_view *view = &rec->targets->viewpoint.view;
    ks_attachments target;
    KS_TRY(read_attachments(rec, given, &target));
    cmd->surface = (ks_surface){
        .render_pass = target.render_pass,
        .subpass = target.subpass,
        .colors = {target.color_format},
        .depth = target.depth_format,
        .stencil = target.stencil_format,
        .samples = target.samples,
    };
    ks_recorder_enter(rec, KS_PASS_COMPOSITE);
    ks_cmd_viewport(cmd, (VkRect2D){{view->x, view->y}, {view->width, view->height}});
    ks_draw_composite(rec, &target);
    if (target.write_depth)
        ks_draw_gear_depth(rec);
    ks_recorder_leave(rec);
    return ks_recorder_end(rec);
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
    if (view_index >= KS_MAX_VIEWS || !renderer->views[view_index].ready)
        return ks_renderer_conclude(
            renderer,
            KS_INVALID(&renderer->env, "view %u was not prepared in this frame", view_index));
    ks_cmd cmd = {.gpu = &renderer->gpu, .handle = commands};
    const ks_recorder rec = {
        .renderer = renderer, .cmd = &cmd, .targets = &renderer->views[view_index]};
    return ks_renderer_conclude(renderer, composite(&rec, target));
}

ks_result ks_renderer_warm_up(ks_renderer *renderer, const ks_scene *scene, const ks_view *view,
                              const ks_depth *depth, const ks_attachments *target) {
    KS_TRY(ks_renderer_check(renderer));
    ks_cmd rehearsal = {.gpu = &renderer->gpu};
    ks_recorder rec = {.renderer = renderer, .cmd = &rehearsal, .scene = scene};
    KS_TRY(prepare(&rec, view, depth));
    return composite(&rec, target);
}
