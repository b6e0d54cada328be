#include "render/shot.h"

void ks_depth_init(ks_depth *depth, size_t struct_size) {
    const ks_depth defaults = {
        .struct_size = sizeof defaults,
        .layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
        .samples = VK_SAMPLE_COUNT_1_BIT,
    };
    ks_struct_init(depth, struct_size, &defaults);
}

static ks_result read_depth(ks_shot *shot, const ks_depth *given) {
    const ks_env *env = &shot->renderer->env;
    ks_depth *depth = &shot->depth;
    *depth = (ks_depth){0};
    if (!given)
        return KS_OK;
    ks_depth_init(depth, sizeof *depth);
    KS_TRY(ks_struct_read(env, "ks_depth", given, depth));
    if (!ks_is_sample_count(depth->samples))
        return KS_INVALID(env, "ks_depth: samples is %d, which is not a sample count",
                          (int)depth->samples);
    if (shot->cmd->handle && (!depth->view || depth->layout == VK_IMAGE_LAYOUT_UNDEFINED))
        return KS_INVALID(env, "ks_depth: view and layout are needed");
    return KS_OK;
}

static ks_result check_size(const ks_gpu *gpu, const ks_view *view) {
    return ks_image_check(
        gpu, (VkExtent2D){(uint32_t)view->x + view->width, (uint32_t)view->y + view->height});
}

static void settle_blanks(ks_cmd *cmd, ks_blanks *blanks) {
    if (blanks->settled)
        return;
    ks_cmd_init_layout(cmd, &blanks->floats);
    ks_cmd_init_layout(cmd, &blanks->float_samples);
    ks_cmd_init_layout(cmd, &blanks->words);
    blanks->settled = ks_cmd_is_recording(cmd);
}

ks_result ks_shot_begin(ks_shot *shot, const ks_view *view, const ks_depth *depth) {
    ks_renderer *renderer = shot->renderer;
    ks_cmd *cmd = shot->cmd;
    ks_viewpoint viewpoint;
    if (!shot->scene)
        return KS_INVALID(&renderer->env, "the scene to draw is null");
    KS_TRY(ks_viewpoint_read(&renderer->env, view, shot->scene->time, &viewpoint));
    KS_TRY(check_size(&renderer->gpu, &viewpoint.view));
    KS_TRY(read_depth(shot, depth));
    ks_canvas *canvas = shot->canvas = &renderer->canvases[viewpoint.view.index];
    if (cmd->handle && renderer->gpu.frame == 0)
        return KS_INVALID(&renderer->env,
                          "call ks_renderer_begin_frame before ks_renderer_prepare");

    viewpoint.frame.host_samples = shot->depth.samples;
    canvas->viewpoint = viewpoint;
    canvas->frame = renderer->gpu.frame;
    canvas->ready = false;
    canvas->uniform = ks_cmd_stage(cmd, &viewpoint.frame, sizeof viewpoint.frame);
    ks_timer_arm(&renderer->timer, cmd);
    ks_shot_enter(shot, KS_PASS_UPLOAD);
    ks_cmd_barrier(cmd, KS_DEVICE, KS_DEVICE);
    settle_blanks(cmd, &renderer->blanks);
    ks_mirrors_update(&renderer->mirrors, cmd, shot->scene);
    ks_cmd_barrier(cmd, KS_TRANSFER | KS_COMPUTE, KS_COMPUTE);
    ks_shot_leave(shot);
    return KS_OK;
}

ks_result ks_shot_end(const ks_shot *shot) {
    ks_renderer *renderer = shot->renderer;
    ks_timer_mark(&renderer->timer, shot->cmd, KS_TIMER_IDLE);
    if (ks_cmd_is_recording(shot->cmd)) {
        const ks_gpu *gpu = &renderer->gpu;
        ks_stats *stats = &renderer->stats;
        stats->upload_bytes = gpu->staged_bytes + renderer->mirrors.written_bytes;
        stats->dispatches = gpu->recorded.dispatches;
        stats->draws = gpu->recorded.draws;
        stats->barriers = gpu->recorded.barriers;
        stats->render_passes = gpu->recorded.render_passes;
    }
    return ks_renderer_conclude(renderer, shot->cmd->result);
}

void ks_shot_enter(const ks_shot *shot, ks_pass pass) {
    ks_timer_mark(&shot->renderer->timer, shot->cmd, pass);
    ks_cmd_begin_label(shot->cmd, ks_pass_name(pass));
}

void ks_shot_leave(const ks_shot *shot) {
    ks_cmd_end_label(shot->cmd);
}

bool ks_shot_reserve(const ks_shot *shot, ks_buffer *buffer, const char *name, VkDeviceSize size,
                     ks_texels texels) {
    ks_buffer_desc desc = {name, 4096, KS_PLACE_DEVICE, texels};
    while (desc.size < size)
        desc.size *= 2;
    return KS_STEP(shot->cmd, ks_buffer_reserve(shot->cmd->gpu, &desc, buffer));
}

bool ks_shot_reserve_image(const ks_shot *shot, ks_gpu_image *image, const char *name,
                           VkFormat format, uint32_t samples) {
    const ks_view *view = &shot->canvas->viewpoint.view;
    const ks_image_desc desc = {
        .name = name, .format = format, .extent = {view->width, view->height}, .samples = samples};
    return KS_STEP(shot->cmd, ks_image_reserve(shot->cmd->gpu, &desc, image));
}

ks_binding ks_shot_store(const ks_shot *shot, const ks_store *store) {
    const ks_mirror *mirror = ks_mirror_find(&shot->renderer->mirrors, store->serial);
    return ks_texels_of(mirror ? &mirror->buffer : &shot->renderer->blanks.cells);
}

void ks_shot_bind_either(const ks_shot *shot, const ks_gpu_image *image, ks_binding pair[2]) {
    pair[0] = ks_sampled(&shot->renderer->blanks.floats, KS_SAMPLER_NEAREST);
    pair[1] = ks_sampled(&shot->renderer->blanks.float_samples, KS_SAMPLER_NEAREST);
    if (image)
        pair[image->samples > 1] = ks_sampled(image, KS_SAMPLER_NEAREST);
}

void ks_shot_cover(const ks_shot *shot, ks_program program, const ks_set *set) {
    program.vertex = program.vertex ? program.vertex : SHADER_POST_SCREEN_VERT;
    ks_cmd_use(shot->cmd, &program, set);
    ks_cmd_draw(shot->cmd, 3, 1);
}

void ks_shot_cover_if(const ks_shot *shot, ks_program program, const ks_set *set,
                      size_t arguments) {
    program.vertex = program.vertex ? program.vertex : SHADER_POST_SCREEN_VERT;
    ks_cmd_use(shot->cmd, &program, set);
    ks_cmd_draw_indirect(shot->cmd, &shot->canvas->tally, arguments);
}

size_t ks_shot_order(const ks_shot *shot, size_t n, size_t count) {
    const uint32_t seed = shot->canvas->viewpoint.view.shuffle;
    const size_t turned = (n + seed / 2) % count;
    return seed % 2 ? count - 1 - turned : turned;
}
