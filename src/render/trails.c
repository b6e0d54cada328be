/* Ribbons. Batches of one blend mode go through the steps together, in rounds that share the
 * scratch buffers: cull, fuse the small spans, expand the rest into pieces, and rasterise those. */
#include "render/batch.h"
#include "render/canvas.h"
#include "render/passes.h"
#include "render/tiles.h"

enum {
    ROUND_BATCHES = 8,
    ROUND_WORK = 16 << 20, /* bytes */
    ALIGNMENT = 256,
};

typedef struct job {
    ks_trail_batch batch;
    VkDeviceSize work; /* its offset in the work buffer */
    ks_binding bindings[KS_MAX_BINDINGS];
    ks_set set; /* for the first band */
} job;

typedef struct trail_round {
    const ks_shot *shot;
    ks_blend blend;
    job jobs[ROUND_BATCHES];
    size_t count;
    VkDeviceSize work_bytes;
    uint32_t pieces;
} trail_round;

#define EACH_JOB(round, j) \
    for (job *j = (round)->jobs; j < (round)->jobs + (round)->count; j++) /* NOLINT */
#define ARGUMENTS(j, step) ((j)->work + offsetof(struct ks_batch_work, step))

static void bind(const trail_round *round, job *j) {
    const ks_shot *shot = round->shot;
    const ks_renderer *renderer = shot->renderer;
    ks_batch_bind(shot, &j->batch, j->bindings);
    j->bindings[KS_BIND_WORK] =
        ks_storage(ks_buffer_range(&renderer->work, j->work, ks_batch_work_bytes(&j->batch)));
    j->bindings[KS_BIND_OUTPUT] = ks_storage(ks_buffer_whole(&renderer->pieces));
    j->bindings[KS_BIND_OUTPUT_TEXELS] = ks_texels_of(&renderer->pieces);
    j->set = ks_canvas_set(shot, round->blend, 0, j->bindings);
    j->batch.variant |= ks_canvas_variant(shot, round->blend);
}

/* Atomics need no barrier between dispatches, but synchronisation validation cannot tell. */
static void fuse(const trail_round *round, job *j) {
    const ks_shot *shot = round->shot;
    const ks_shader_id shader =
        shot->renderer->packed ? SHADER_TRAIL_FUSE_COMP_PACKED : SHADER_TRAIL_FUSE_COMP;
    for (uint32_t band = 0; band < ks_canvas_bands(shot, round->blend); band++) {
        const ks_set set = band ? ks_canvas_set(shot, round->blend, band, j->bindings) : j->set;
        ks_cmd_dispatch_indirect(shot->cmd, shader, j->batch.variant, &set, &shot->renderer->work,
                                 ARGUMENTS(j, fuse));
        ks_cmd_barrier(shot->cmd, KS_COMPUTE, KS_COMPUTE);
    }
}

static void draw_in_hardware(trail_round *round) {
    ks_cmd *cmd = round->shot->cmd;
    const ks_gpu_image *planes = round->shot->canvas->planes[round->blend].drawn;
    const bool two = round->blend == KS_BLEND_WEIGHTED;
    ks_rendering pass = {.colors = {&planes[0], two ? &planes[1] : NULL}};
    ks_cmd_barrier(cmd, KS_COMPUTE, KS_DRAW);
    ks_cmd_begin_pass(cmd, &pass);
    EACH_JOB (round, j) {
        const ks_program program = {
            .vertex = SHADER_TRAIL_PIECE_VERT,
            .fragment = two ? SHADER_TRAIL_PIECE_FRAG_TWO_PLANES : SHADER_TRAIL_PIECE_FRAG,
            .variant = j->batch.variant & KS_PIXEL_BITS,
            .mix = KS_MIX_ADD,
        };
        ks_cmd_use(cmd, &program, &j->set);
        ks_cmd_draw_indirect(cmd, &round->shot->renderer->work, ARGUMENTS(j, draw));
    }
    ks_cmd_end_pass(cmd, &pass);
}

static void draw_round(trail_round *round) {
    const ks_shot *shot = round->shot;
    ks_renderer *renderer = shot->renderer;
    ks_cmd *cmd = shot->cmd;
    const VkDeviceSize piece_bytes = (VkDeviceSize)round->pieces * KS_PIECE_CELLS * sizeof(uvec4);
    if (!ks_shot_reserve(shot, &renderer->work, "kiseki work", round->work_bytes, KS_TEXELS_NONE) ||
        !ks_shot_reserve(shot, &renderer->pieces, "kiseki pieces", piece_bytes, KS_TEXELS_4))
        return;

    ks_cmd_barrier(cmd, KS_DEVICE, KS_TRANSFER | KS_COMPUTE);
    EACH_JOB (round, j) {
        bind(round, j);
        ks_cmd_zero(cmd, ks_buffer_range(&renderer->work, j->work, sizeof(struct ks_batch_work)));
    }
    ks_cmd_barrier(cmd, KS_TRANSFER, KS_COMPUTE);
    EACH_JOB (round, j)
        ks_cmd_dispatch(cmd, SHADER_TRAIL_CULL_COMP, j->batch.variant & KS_TRACK_BITS, &j->set,
                        KS_DIV_UP(j->batch.block.track_count, KS_GROUP), 1);
    ks_cmd_barrier(cmd, KS_COMPUTE, KS_COMPUTE);
    EACH_JOB (round, j)
        ks_cmd_dispatch(cmd, SHADER_TRAIL_SCAN_COMP, 0, &j->set, 1, 1);
    ks_cmd_barrier(cmd, KS_COMPUTE, KS_COMPUTE);
    EACH_JOB (round, j)
        ks_cmd_dispatch_indirect(cmd, SHADER_TRAIL_PLACE_COMP, 0, &j->set, &renderer->work,
                                 ARGUMENTS(j, place));
    ks_cmd_barrier(cmd, KS_COMPUTE, KS_COMPUTE);
    EACH_JOB (round, j)
        fuse(round, j);
    EACH_JOB (round, j) {
        ks_cmd_dispatch_indirect(cmd, SHADER_TRAIL_EXPAND_COMP, j->batch.variant & KS_SHAPE_BITS,
                                 &j->set, &renderer->work, ARGUMENTS(j, expand));
        ks_cmd_barrier(cmd, KS_COMPUTE, KS_COMPUTE);
    }
    if (shot->canvas->hardware)
        draw_in_hardware(round);
    else
        EACH_JOB (round, j)
            ks_draw_tiles(shot, &j->batch, j->bindings, ARGUMENTS(j, bin));
}

static void flush(trail_round *round) {
    if (round->count)
        draw_round(round);
    round->count = round->work_bytes = round->pieces = 0;
}

static void add_batch(trail_round *round, const ks_trail_set *set, const ks_page *page,
                      bool heads) {
    ks_trail_batch batch;
    ks_batch_describe(round->shot, set, page, heads, &batch);
    const VkDeviceSize bytes = KS_DIV_UP(ks_batch_work_bytes(&batch), ALIGNMENT) * ALIGNMENT;
    if (round->count == ROUND_BATCHES || round->work_bytes + bytes > ROUND_WORK ||
        round->pieces + batch.block.max_pieces > KS_ROUND_PIECES)
        flush(round);
    batch.block.first_piece = round->pieces;
    round->jobs[round->count++] = (job){.batch = batch, .work = round->work_bytes};
    round->work_bytes += bytes;
    round->pieces += batch.block.max_pieces;
}

static void add_set(trail_round *round, const ks_trail_set *set) {
    for (size_t i = 0; i < set->pages.count; i++) {
        const ks_page *page = &set->pages.items[ks_shot_order(round->shot, i, set->pages.count)];
        add_batch(round, set, page, false);
        if (set->desc.head_glow > 0)
            add_batch(round, set, page, true);
    }
}

void ks_draw_trails(const ks_shot *shot) {
    const ks_slots *sets = &shot->scene->trail_sets;
    trail_round round = {.shot = shot};
    for (; round.blend < (ks_blend)KS_BLEND_MODES; round.blend++) {
        for (size_t i = 0; i < sets->slots.count; i++) {
            const ks_trail_set *set = ks_slots_at(sets, ks_shot_order(shot, i, sets->slots.count));
            if (set && set->desc.blend == round.blend)
                add_set(&round, set);
        }
        flush(&round);
    }
}
