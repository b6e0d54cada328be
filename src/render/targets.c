#include "render/targets.h"

enum {
    PICTURE_BYTES = 8,
    GEAR_BYTES = 12, /* of colour and depth, in one sample */
};

double ks_targets_need(const ks_scene *scene, const ks_viewpoint *viewpoint) {
    const double light = scene->trail_sets.live || scene->spirals.live ? PICTURE_BYTES : 0;
    const double gears = scene->gears.live ? GEAR_BYTES * (viewpoint->look.antialias ? 4 : 1) : 0;
    return (light + gears) * viewpoint->view.width * viewpoint->view.height;
}

void ks_targets_reserve_counters(const ks_recorder *rec) {
    const ks_buffer_desc desc = {"kiseki counters", sizeof(struct ks_counters), KS_PLACE_DEVICE,
                                 KS_TEXELS_NONE};
    (void)KS_STEP(rec->cmd,
                  ks_buffer_reserve(rec->cmd->gpu, &desc, &rec->renderer->scratch.counters));
}

void ks_targets_close(const ks_recorder *rec) {
    ks_cmd *cmd = rec->cmd;
    ks_targets *targets = rec->targets;
    const size_t slot = ks_gpu_slot(cmd->gpu), bytes = sizeof(struct ks_counters);
    const ks_buffer_desc desc = {"kiseki reports", KS_MAX_FRAMES * bytes, KS_PLACE_READBACK,
                                 KS_TEXELS_NONE};
    (void)KS_STEP(cmd, ks_buffer_reserve(cmd->gpu, &desc, &targets->reports));
    ks_cmd_barrier(cmd, KS_TRANSFER | KS_COMPUTE, KS_DEVICE);
    ks_cmd_copy(cmd, ks_buffer_range(&rec->renderer->scratch.counters, 0, bytes), &targets->reports,
                slot * bytes);
    ks_cmd_barrier(cmd, KS_TRANSFER, KS_HOST);
    targets->reported[slot] |= ks_cmd_is_recording(cmd);
}

void ks_targets_report(ks_renderer *renderer) {
    ks_targets *views = renderer->views;
    ks_stats *stats = &renderer->stats;
    const size_t slot = ks_gpu_slot(&renderer->gpu);
    uint64_t sums[KS_COUNTER_COLUMNS] = {0};
    bool any = false;
    for (ks_targets *targets = views; targets < views + KS_MAX_VIEWS; targets++) {
        const struct ks_counters *reports = targets->reports.memory.range.mapped;
        for (size_t i = 0; targets->reported[slot] && i < KS_COUNT(reports->counts); i++)
            sums[i % KS_COUNTER_COLUMNS] += reports[slot].counts[i];
        any |= targets->reported[slot];
        targets->reported[slot] = false;
    }
    if (!any)
        return;
    stats->spans = sums[KS_COUNT_SPANS];
    stats->segments = sums[KS_COUNT_SEGMENTS];
    stats->coarsened = sums[KS_COUNT_COARSENED];
    stats->points = sums[KS_COUNT_POINTS];
    stats->pixel_adds = sums[KS_COUNT_PIXEL_ADDS];
    stats->gears = sums[KS_COUNT_GEARS];
}

/* What is done to each buffer and image that is fitted to a frame. */
typedef struct visitor {
    void (*buffer)(ks_gpu *gpu, ks_buffer *buffer);
    void (*image)(ks_gpu *gpu, ks_gpu_image *image);
} visitor;

static void visit_targets(ks_targets *targets, ks_gpu *gpu, visitor visit) {
    ks_gpu_image *const images[] = {&targets->picture, &targets->gear_color, &targets->gear_depth,
                                    &targets->horizons};
    for (size_t i = 0; i < KS_COUNT(images); i++)
        visit.image(gpu, images[i]);
    for (size_t i = 0; i < KS_BLOOM_LEVELS; i++) {
        visit.image(gpu, &targets->falling[i]);
        visit.image(gpu, &targets->rising[i]);
    }
    visit.buffer(gpu, &targets->blocks);
    visit.buffer(gpu, &targets->sums);
}

static void visit_scratch(ks_scratch *s, ks_gpu *gpu, visitor visit) {
    ks_buffer *const buffers[] = {&s->table,    &s->sections,  &s->jobs,        &s->work,
                                  &s->segments, &s->links,     &s->details,     &s->joints,
                                  &s->bins,     &s->entries,   &s->queues,      &s->clouds,
                                  &s->patches,  &s->gear_work, &s->drawn_gears, &s->gear_instances,
                                  &s->spill[0], &s->spill[1],  &s->sort_keys};
    for (size_t i = 0; i < KS_COUNT(buffers); i++)
        visit.buffer(gpu, buffers[i]);
    for (size_t i = 0; i < s->bands.capacity; i++) {
        visit.buffer(gpu, &s->bands.items[i].packed);
        visit.buffer(gpu, &s->bands.items[i].sums);
        visit.buffer(gpu, &s->bands.items[i].layers);
    }
    for (size_t i = 0; i < KS_COUNT(s->occluders); i++)
        visit.image(gpu, &s->occluders[i]);
}

void ks_targets_sweep(ks_renderer *renderer) {
    const visitor sweep = {ks_buffer_sweep, ks_image_sweep};
    ks_gpu *gpu = &renderer->gpu;
    for (ks_targets *targets = renderer->views; targets < renderer->views + KS_MAX_VIEWS;
         targets++) {
        targets->ready = false;
        if (targets->reports.handle && gpu->frame - targets->frame > KS_IDLE_FRAMES)
            ks_targets_destroy(targets, gpu);
        else if (targets->reports.handle)
            visit_targets(targets, gpu, sweep);
    }
    visit_scratch(&renderer->scratch, gpu, sweep);
}

static void keep_buffer(ks_gpu *gpu, ks_buffer *buffer) {
    buffer->needed_at = buffer->handle ? gpu->frame + 1 : 0;
}

static void keep_image(ks_gpu *gpu, ks_gpu_image *image) {
    image->needed_at = image->handle ? gpu->frame + 1 : 0;
}

void ks_targets_keep(const ks_recorder *rec) {
    const visitor keep = {keep_buffer, keep_image};
    visit_targets(rec->targets, rec->cmd->gpu, keep);
    visit_scratch(&rec->renderer->scratch, rec->cmd->gpu, keep);
}

static const visitor destroy = {ks_buffer_destroy, ks_image_destroy};

void ks_targets_destroy(ks_targets *targets, ks_gpu *gpu) {
    visit_targets(targets, gpu, destroy);
    ks_buffer_destroy(gpu, &targets->reports);
    *targets = (ks_targets){0};
}

void ks_scratch_destroy(ks_scratch *scratch, ks_gpu *gpu) {
    visit_scratch(scratch, gpu, destroy);
    ks_buffer_destroy(gpu, &scratch->counters);
    ks_free(gpu->env, scratch->bands.items);
    ks_free(gpu->env, scratch->batches.items);
    ks_free(gpu->env, scratch->passes.items);
    ks_free(gpu->env, scratch->spirals.items);
    ks_free(gpu->env, scratch->runs.items);
    ks_free(gpu->env, scratch->sources.items);
    ks_free(gpu->env, scratch->cells.items);
}
