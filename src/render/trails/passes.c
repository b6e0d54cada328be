/* Ribbons. The batches of one class in one arena are a pass, and go through each stage together:
 * select, sort, draw the small spans and the tangled, and expand the large. The class's large
 * segments come last. */
#include "render/passes.h"
#include "render/trails/large.h"

enum {
    WORK_STRIDE = KS_DIV_UP(sizeof(struct ks_trail_work), 256) * 256, /* aligned for any binding */
    /* The bits of a variant that matter to select.comp. */
    SELECT_BITS = KS_ORIENTED | KS_TINTED | KS_SHAPED | KS_HEADS | KS_FIXED | KS_STORED |
                  KS_GENERATED | KS_MERGING | KS_FINE_TIMES | 7u << KS_KIND_SHIFT,
};

/* What is the same for all passes of a view. */
typedef struct shared_state {
    struct ks_trail_pass block;
    ks_binding table;
} shared_state;

static uint32_t lane_bits(const ks_recorder *rec, const ks_listed_batch *batch) {
    const bool long_curves = batch->variant & KS_GENERATED && !(batch->variant & KS_HEADS);
    return long_curves ? (uint32_t)log2(rec->renderer->tuning.curve_lanes) : 0;
}

static uint32_t job_spans(const ks_recorder *rec, const ks_listed_batch *batch) {
    const bool linear = ks_trail_set_curve(batch->set) == KS_CURVE_LINEAR;
    return linear ? (uint32_t)rec->renderer->tuning.job_spans : 1;
}

/* A generated path has no corners and no noise, and where it is tight it is meant to fold. Two
 * knots make a straight line, unless they have handles. */
static bool may_tangle(const ks_listed_batch *batch) {
    return !(batch->variant & (KS_GENERATED | KS_HEADS)) &&
           (batch->set->ring > 2 || batch->set->handles);
}

/* The pass that starts at a batch. Its batches get their first sections. */
static struct ks_trail_pass pass_from(const ks_recorder *rec, struct ks_trail_pass pass,
                                      size_t first) {
    const ks_scratch *scratch = &rec->renderer->scratch;
    ks_listed_batch *start = &scratch->batches.items[first],
                    *end = scratch->batches.items + scratch->batches.count;
    pass.first_batch = (uint32_t)first;
    pass.hardware = ks_targets_use_hardware(rec->targets, start->set->desc.blend);
    pass.job_spans = job_spans(rec, start);
    pass.lane_bits = lane_bits(rec, start);
    for (ks_listed_batch *batch = start;
         batch < end && ks_same_class(batch, start) && batch->page->arena == start->page->arena;
         batch++) {
        const ks_page *page = batch->page;
        batch->record.first_section = pass.section_count;
        pass.batch_count++;
        pass.tangles |= may_tangle(batch);
        pass.long_rings |= batch->set->source == KS_PATH_PUSHED && batch->variant & KS_MERGING &&
                           batch->set->ring > KS_LONG_RING;
        pass.section_count += page->section_count;
        pass.job_room +=
            KS_MIN(page->knot_count / pass.job_spans + page->section_count, page->knot_count);
    }
    return pass;
}

static VkDeviceSize job_bytes(const struct ks_trail_pass *pass) {
    return (VkDeviceSize)2 * pass->job_room * 2 * sizeof(uint32_t);
}

static VkDeviceSize section_bytes(const struct ks_trail_pass *pass) {
    return (VkDeviceSize)pass->section_count * 2 * sizeof(uint32_t);
}

/* Makes room for the largest pass, and sends the table of batches. */
static shared_state prepare_passes(const ks_recorder *rec) {
    const ks_tuning *tuning = &rec->renderer->tuning;
    ks_scratch *scratch = &rec->renderer->scratch;
    const bool all_hardware =
        rec->targets->hardware && rec->targets->viewpoint.view.raster == KS_RASTER_HARDWARE;
    shared_state shared = {.block = {.sorted = tuning->sort > 0,
                                     .small_width = all_hardware ? -1 : (float)tuning->small_width,
                                     .small_area = (float)tuning->small_area}};
    ks_large_reserve(rec, &shared.block);
    VkDeviceSize jobs = 0, sections = 0;
    for (size_t first = 0; first < scratch->batches.count;) {
        const struct ks_trail_pass pass = pass_from(rec, shared.block, first);
        jobs = KS_MAX(jobs, job_bytes(&pass));
        sections = KS_MAX(sections, section_bytes(&pass));
        first += pass.batch_count;
    }
    ks_recorder_reserve(rec, &scratch->jobs, "kiseki jobs", jobs, KS_TEXELS_NONE);
    ks_recorder_reserve(rec, &scratch->sections, "kiseki sections", sections, KS_TEXELS_2);
    ks_recorder_reserve(rec, &scratch->work, "kiseki work",
                        rec->mirror->trails.arenas.count * WORK_STRIDE, KS_TEXELS_NONE);

    const size_t cells = scratch->batches.count * KS_BATCH_CELLS;
    if (!KS_STEP(rec->cmd, KS_RESERVE(&rec->renderer->env, scratch->cells, cells)))
        return shared;
    for (size_t i = 0; i < scratch->batches.count; i++)
        memcpy(&scratch->cells.items[i * KS_BATCH_CELLS], &scratch->batches.items[i].record,
               sizeof(struct ks_batch));
    shared.table = ks_recorder_table(rec, scratch->cells.items, cells);
    return shared;
}

static void bind_pass(const ks_recorder *rec, const struct ks_trail_pass *pass,
                      ks_binding *bindings) {
    const ks_scratch *scratch = &rec->renderer->scratch;
    const ks_listed_batch *first = &scratch->batches.items[pass->first_batch];
    const uint32_t arena = first->page->arena;
    const ks_gpu_image *texture = first->texture
                                      ? &rec->mirror->textures.items[first->texture - 1].image
                                      : &rec->renderer->blanks.floats;
    bindings[KS_BIND_PASS] = ks_uniform(ks_cmd_stage(rec->cmd, pass, sizeof *pass));
    bindings[KS_BIND_SCENE] = ks_texels_of(&rec->mirror->trails.arenas.items[arena].buffer);
    bindings[KS_BIND_TEXTURE] =
        ks_sampled(texture, first->tiled ? KS_SAMPLER_TILED : KS_SAMPLER_LINEAR);
    bindings[KS_BIND_WORK] = ks_storage(ks_buffer_range(
        &scratch->work, (VkDeviceSize)arena * WORK_STRIDE, sizeof(struct ks_trail_work)));
    bindings[KS_BIND_JOBS] = ks_storage(ks_buffer_range(&scratch->jobs, 0, job_bytes(pass)));
    bindings[KS_BIND_BINS] = ks_storage(ks_buffer_whole(&scratch->bins));
    bindings[KS_BIND_BIN_TEXELS] = ks_texels_of(&scratch->bins);
    bindings[KS_BIND_OUTPUT] = ks_storage(ks_buffer_whole(&scratch->segments));
    bindings[KS_BIND_OUTPUT_TEXELS] = ks_texels_of(&scratch->segments);
}

static void run_on_sections(const ks_recorder *rec, const struct ks_trail_pass *pass,
                            ks_shader_id shader, uint32_t variant, ks_set set) {
    const uint32_t groups = KS_DIV_UP(pass->section_count, KS_GROUP);
    ks_cmd_dispatch(rec->cmd, shader, variant & SELECT_BITS, &set, KS_MIN(groups, KS_GROUP_ROW),
                    KS_DIV_UP(groups, KS_GROUP_ROW));
    ks_cmd_barrier(rec->cmd, KS_COMPUTE, KS_COMPUTE);
}

/* Runs a stage over the jobs that an earlier one listed. Atomics need no barrier between
 * dispatches, but synchronisation validation cannot tell. */
static void run_stage(const ks_recorder *rec, ks_shader_id shader, uint32_t variant, ks_set set,
                      VkDeviceSize arguments) {
    ks_cmd_dispatch_indirect(rec->cmd, shader, variant, &set, &rec->renderer->scratch.work,
                             arguments);
    ks_cmd_barrier(rec->cmd, KS_COMPUTE, KS_COMPUTE);
}

static void draw_pass(const ks_recorder *rec, const struct ks_trail_pass *pass, uint32_t variant,
                      ks_binding *bindings) {
#define ARGUMENTS(stage) \
    (bindings[KS_BIND_WORK].buffer.offset + offsetof(struct ks_trail_work, stage))
    ks_cmd *cmd = rec->cmd;
    const bool packed = rec->renderer->packed;
    const ks_shader_id small = packed ? SHADER_TRAIL_SMALL_COMP_PACKED : SHADER_TRAIL_SMALL_COMP;
    const ks_shader_id expand = packed ? SHADER_TRAIL_EXPAND_COMP_PACKED : SHADER_TRAIL_EXPAND_COMP;
    const ks_shader_id untangle =
        packed ? SHADER_TRAIL_UNTANGLE_COMP_PACKED : SHADER_TRAIL_UNTANGLE_COMP;
    const ks_blend blend = (ks_blend)(variant & KS_BLEND_BITS);
    const ks_buffer *sections = &rec->renderer->scratch.sections;
    bind_pass(rec, pass, bindings);
    bindings[KS_BIND_SECTIONS] = ks_storage(ks_buffer_range(sections, 0, section_bytes(pass)));
    const ks_set selecting = ks_targets_band(rec, blend, 0, bindings).set;
    bindings[KS_BIND_SECTIONS] = ks_texels_of(sections);
    const ks_band first = ks_targets_band(rec, blend, 0, bindings);

    run_on_sections(rec, pass, SHADER_TRAIL_SELECT_COMP, variant, selecting);
    if (pass->long_rings)
        run_on_sections(rec, pass, SHADER_TRAIL_COARSEN_COMP, variant, selecting);
    if (pass->sorted) {
        ks_cmd_dispatch(cmd, SHADER_TRAIL_SCAN_COMP, 0, &first.set, 1, 1);
        ks_cmd_barrier(cmd, KS_COMPUTE, KS_COMPUTE);
        run_stage(rec, SHADER_TRAIL_SORT_COMP, 0, first.set, ARGUMENTS(sort));
    }
    for (uint32_t i = 0; i < ks_targets_bands(rec, blend); i++) {
        const ks_band band = i ? ks_targets_band(rec, blend, i, bindings) : first;
        run_stage(rec, small, variant, ks_band_part(band, 0), ARGUMENTS(small));
        run_stage(rec, expand, variant, ks_band_part(band, 1), ARGUMENTS(overflow));
        if (pass->tangles) {
            run_stage(rec, untangle, variant, ks_band_part(band, 0), ARGUMENTS(tangles));
            run_stage(rec, untangle, variant, ks_band_part(band, 1), ARGUMENTS(large_tangles));
        }
    }
    run_stage(rec, expand, variant, ks_band_part(first, 0), ARGUMENTS(expand));
#undef ARGUMENTS
}

/* Gives the first batch of the next class. */
static size_t draw_class(const ks_recorder *rec, const shared_state *shared, size_t first) {
    const ks_scratch *scratch = &rec->renderer->scratch;
    const ks_listed_batch *start = &scratch->batches.items[first];
    const uint32_t variant = start->variant | ks_targets_variant(rec, start->set->desc.blend);
    ks_binding bindings[KS_MAX_BINDINGS] = {[KS_BIND_BATCHES] = shared->table};
    if (first > 0)
        ks_cmd_barrier(rec->cmd, KS_DEVICE, KS_TRANSFER | KS_COMPUTE);
    ks_cmd_zero(rec->cmd,
                ks_buffer_range(&scratch->work, 0, rec->mirror->trails.arenas.count * WORK_STRIDE));
    ks_large_clear(rec, start->set->desc.blend);
    ks_cmd_barrier(rec->cmd, KS_TRANSFER, KS_COMPUTE | KS_DRAW);
    while (first < scratch->batches.count && ks_same_class(&scratch->batches.items[first], start)) {
        const struct ks_trail_pass pass = pass_from(rec, shared->block, first);
        draw_pass(rec, &pass, variant, bindings);
        first += pass.batch_count;
    }
    ks_large_draw(rec, variant, bindings);
    return first;
}

void ks_draw_trails(const ks_recorder *rec) {
    const ks_scratch *scratch = &rec->renderer->scratch;
    ks_list_batches(rec);
    if (scratch->batches.count == 0)
        return;
    const shared_state shared = prepare_passes(rec);
    for (size_t first = 0; first < scratch->batches.count && rec->cmd->result == KS_OK;)
        first = draw_class(rec, &shared, first);
}
