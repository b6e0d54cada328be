#include "render/recorder.h"

#include "render/estimate.h"
#include "render/raster/layers.h"
#include "render/trails/history.h"

void ks_depth_init(ks_depth *depth, size_t struct_size) {
    const ks_depth defaults = {
        .struct_size = sizeof defaults,
        .layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
        .samples = VK_SAMPLE_COUNT_1_BIT,
    };
    ks_struct_init(depth, struct_size, &defaults);
}

static ks_result read_depth(ks_recorder *rec, const ks_depth *given) {
    const ks_env *env = &rec->renderer->env;
    ks_depth *depth = &rec->depth;
    *depth = (ks_depth){0};
    if (!given)
        return KS_OK;
    ks_depth_init(depth, sizeof *depth);
    KS_TRY(ks_struct_read(env, "ks_depth", given, depth));
    if (!ks_is_sample_count(depth->samples))
        return KS_INVALID(env, "ks_depth: samples is %d, which is not a sample count",
                          (int)depth->samples);
    if (rec->cmd->handle && (!depth->view || depth->layout == VK_IMAGE_LAYOUT_UNDEFINED))
        return KS_INVALID(env, "ks_depth: view and layout are needed");
    return KS_OK;
}

static ks_result check_size(const ks_gpu *gpu, const ks_view *view) {
    return ks_image_check(
        gpu, (VkExtent2D){(uint32_t)view->x + view->width, (uint32_t)view->y + view->height});
}

static void init_blanks(ks_cmd *cmd, ks_blanks *blanks) {
    if (blanks->ready)
        return;
    ks_cmd_init_layout(cmd, &blanks->floats);
    ks_cmd_init_layout(cmd, &blanks->float_samples);
    ks_cmd_init_layout(cmd, &blanks->words);
    ks_cmd_init_layout(cmd, &blanks->word_layers);
    ks_cmd_init_layout(cmd, &blanks->layers);
    blanks->ready = ks_cmd_is_recording(cmd);
}

ks_result ks_recorder_begin(ks_recorder *rec, const ks_view *view, const ks_depth *depth) {
    ks_renderer *renderer = rec->renderer;
    ks_cmd *cmd = rec->cmd;
    ks_viewpoint viewpoint;
    if (!rec->scene)
        return KS_INVALID(&renderer->env, "the scene to draw is null");
    KS_TRY(ks_viewpoint_read(&renderer->env, view, rec->scene->time, &viewpoint));
    KS_TRY(check_size(&renderer->gpu, &viewpoint.view));
    KS_TRY(read_depth(rec, depth));
    KS_TRY(ks_estimate_check(rec, &viewpoint));
    ks_targets *targets = rec->targets =
        rec->targets ? rec->targets : &renderer->views[viewpoint.view.index];
    KS_TRY(cmd->handle ? ks_renderer_check_begun(renderer) : KS_OK);

    viewpoint.frame.host_samples = rec->depth.samples;
    ks_layers_fit(&viewpoint, rec->scene);
    targets->viewpoint = viewpoint;
    targets->frame = renderer->gpu.frame;
    targets->ready = false;
    targets->uniform = ks_cmd_stage(cmd, &viewpoint.frame, sizeof viewpoint.frame);
    ks_timer_arm(&renderer->timer, cmd);
    ks_recorder_enter(rec, KS_PASS_UPLOAD);
    ks_cmd_barrier(cmd, KS_DEVICE, KS_DEVICE);
    init_blanks(cmd, &renderer->blanks);
    ks_mirror *mirror = ks_mirrors_update(&renderer->mirrors, cmd, rec->scene, &viewpoint);
    if (mirror)
        ks_history_settle(rec, &mirror->trails);
    rec->mirror = cmd->result == KS_OK ? mirror : NULL;
    ks_recorder_leave(rec);
    return KS_OK;
}

ks_result ks_recorder_end(const ks_recorder *rec) {
    ks_renderer *renderer = rec->renderer;
    ks_timer_mark(&renderer->timer, rec->cmd, KS_TIMER_IDLE);
    if (ks_cmd_is_recording(rec->cmd)) {
        const ks_gpu *gpu = &renderer->gpu;
        ks_stats *stats = &renderer->stats;
        stats->upload_bytes = gpu->staged_bytes + renderer->mirrors.uploader.one_off_bytes;
        stats->dispatches = gpu->recorded.dispatches;
        stats->draws = gpu->recorded.draws;
        stats->barriers = gpu->recorded.barriers;
        stats->render_passes = gpu->recorded.render_passes;
    }
    return ks_renderer_conclude(renderer, rec->cmd->result);
}

void ks_recorder_enter(const ks_recorder *rec, ks_pass pass) {
    rec->renderer->workload.pass = pass;
    ks_timer_mark(&rec->renderer->timer, rec->cmd, pass);
    ks_cmd_begin_label(rec->cmd, ks_pass_name(pass));
}

void ks_recorder_leave(const ks_recorder *rec) {
    ks_cmd_end_label(rec->cmd);
}

bool ks_recorder_reserve(const ks_recorder *rec, ks_buffer *buffer, const char *name,
                         VkDeviceSize size, ks_texels texels) {
    const ks_buffer_desc desc = {name, size, KS_PLACE_DEVICE, texels};
    return KS_STEP(rec->cmd, ks_buffer_fit(rec->cmd->gpu, &desc, buffer));
}

bool ks_recorder_reserve_image(const ks_recorder *rec, ks_gpu_image *image, const char *name,
                               VkFormat format, uint32_t samples) {
    const ks_view *view = &rec->targets->viewpoint.view;
    const ks_image_desc desc = {
        .name = name, .format = format, .extent = {view->width, view->height}, .samples = samples};
    return KS_STEP(rec->cmd, ks_image_fit(rec->cmd->gpu, &desc, desc.extent, image));
}

ks_binding ks_recorder_table(const ks_recorder *rec, ks_buffer *table, const void *cells,
                             size_t count) {
    ks_recorder_reserve(rec, table, "kiseki table", count * KS_CELL_BYTES, KS_TEXELS_4);
    ks_cmd_barrier(rec->cmd, KS_DEVICE, KS_TRANSFER | KS_COMPUTE);
    ks_cmd_copy(rec->cmd, ks_cmd_stage(rec->cmd, cells, count * KS_CELL_BYTES), table, 0);
    return ks_texels_of(table);
}

ks_binding ks_recorder_texels(const ks_recorder *rec, const ks_buffer *buffer, ks_texels texels) {
    ks_binding binding = ks_texels_of(buffer ? buffer : &rec->renderer->blanks.cells);
    binding.texels = (uint8_t)texels;
    return binding;
}

void ks_recorder_bind_either(const ks_recorder *rec, const ks_gpu_image *image,
                             ks_binding pair[2]) {
    pair[0] = ks_sampled(&rec->renderer->blanks.floats, KS_SAMPLER_NEAREST);
    pair[1] = ks_sampled(&rec->renderer->blanks.float_samples, KS_SAMPLER_NEAREST);
    if (image)
        pair[image->samples > 1] = ks_sampled(image, KS_SAMPLER_NEAREST);
}

static void use_to_cover(const ks_recorder *rec, ks_program program, ks_set set) {
    program.vertex = program.vertex ? program.vertex : SHADER_POST_SCREEN_VERT;
    if (rec->cmd->surface.view_mask) {
        program.vertex = program.vertex == SHADER_POST_SCREEN_VERT
                             ? SHADER_POST_SCREEN_VERT_MULTIVIEW
                             : SHADER_POST_BLOCKS_VERT_MULTIVIEW;
        KS_PUSH(&set, rec->layer);
    }
    ks_cmd_use(rec->cmd, &program, &set);
}

void ks_recorder_cover(const ks_recorder *rec, ks_program program, const ks_set *set) {
    use_to_cover(rec, program, *set);
    ks_cmd_draw(rec->cmd, 3, 1);
}

struct ks_grade ks_recorder_grade(const ks_recorder *rec) {
    const ks_view *view = &rec->targets->viewpoint.view;
    const struct ks_raster_plan *plan = &rec->targets->plan;
    return (struct ks_grade){
        .x = (uint32_t)view->x,
        .y = (uint32_t)view->y,
        .width = view->width,
        .height = view->height,
        .left = plan->left,
        .top = plan->top,
        .columns = plan->columns * KS_TILE / KS_BLOCK,
        .rows = plan->rows * KS_TILE / KS_BLOCK,
        .most_vertices = (uint32_t)(6 * rec->renderer->tuning.busy_blocks / 100 * view->width *
                                    view->height / (KS_BLOCK * KS_BLOCK)),
        .scale_x = 2.0f / (float)view->width,
        .scale_y = 2.0f / (float)view->height,
    };
}

ks_set ks_recorder_set_for_blocks(const ks_recorder *rec, struct ks_grade grade,
                                  ks_binding bindings[KS_MAX_BINDINGS]) {
    bindings[KS_BIND_FRAME] = ks_uniform(rec->targets->uniform);
    bindings[KS_BIND_PASS] = ks_uniform(ks_cmd_stage(rec->cmd, &grade, sizeof grade));
    bindings[KS_BIND_BLOCKS] =
        ks_recorder_texels(rec, grade.columns ? &rec->targets->blocks : NULL, KS_TEXELS_1);
    return ks_cmd_set(rec->cmd, bindings, KS_MAX_BINDINGS);
}

static void compute_blocks(const ks_recorder *rec, const ks_program *program,
                           const struct ks_grade *grade, const ks_set *set) {
    const uint32_t all = KS_DIV_UP(grade->width, KS_BLOCK) * KS_DIV_UP(grade->height, KS_BLOCK);
    if (grade->whole || ks_recorder_rehearses(rec))
        ks_cmd_compute(rec->cmd, program, set, KS_GROUPS_ACROSS(all), KS_GROUPS_DOWN(all));
    else if (grade->columns)
        ks_cmd_compute_indirect(rec->cmd, program, set, &rec->renderer->scratch.work,
                                offsetof(struct ks_raster_work, blocks));
    ks_cmd_barrier(rec->cmd, KS_COMPUTE, KS_DEVICE);
}

void ks_recorder_cover_blocks(const ks_recorder *rec, ks_program program, struct ks_grade grade,
                              ks_binding bindings[KS_MAX_BINDINGS]) {
    const ks_set set = ks_recorder_set_for_blocks(rec, grade, bindings);
    if (program.compute) {
        compute_blocks(rec, &program, &grade, &set);
        return;
    }
    program.vertex = SHADER_POST_BLOCKS_VERT;
    use_to_cover(rec, program, set);
    if (grade.whole)
        ks_cmd_draw(rec->cmd, 3, 1);
    else if (grade.columns)
        ks_cmd_draw_indirect(rec->cmd, &rec->targets->blocks, 0);
}

void ks_recorder_run(const ks_recorder *rec, ks_shader_id shader, uint64_t variant,
                     const ks_set *set, uint32_t invocations) {
    const uint32_t groups = KS_DIV_UP(invocations, KS_GROUP);
    ks_cmd_dispatch(rec->cmd, shader, variant, set, KS_GROUPS_ACROSS(groups),
                    KS_GROUPS_DOWN(groups));
    ks_cmd_barrier(rec->cmd, KS_COMPUTE, KS_COMPUTE | KS_DRAW);
}

/* Atomics need no barrier between dispatches, but synchronisation validation cannot tell. */
void ks_recorder_run_listed(const ks_recorder *rec, ks_shader_id shader, uint64_t variant,
                            const ks_set *set, size_t offset) {
    ks_cmd_dispatch_indirect(rec->cmd, shader, variant, set, &rec->renderer->scratch.work, offset);
    ks_cmd_barrier(rec->cmd, KS_COMPUTE, KS_COMPUTE);
}

size_t ks_recorder_order(const ks_recorder *rec, size_t n, size_t count) {
    const uint32_t seed = rec->targets->viewpoint.view.shuffle;
    const size_t turned = (n + seed / 2) % count;
    return seed % 2 ? count - 1 - turned : turned;
}
