#include "render/trails/selection.h"

#include "render/targets.h"

enum {
    WORK_STRIDE = KS_DIV_UP(sizeof(struct ks_trail_work), 256) * 256, /* aligned for any binding */
};

/* The bits of a variant that matter to select.comp. */
#define SELECT_BITS                                                                            \
    (KS_ORIENTED | KS_TINTED | KS_SHAPED | KS_HEADS | KS_FIXED | KS_STORED | KS_GENERATED |    \
     KS_MERGING | KS_FINE_TIMES | KS_MOVED | KS_DRIFTING | 7u << KS_KIND_SHIFT | KS_STRANDED | \
     KS_DEFOCUSED)

static uint32_t lane_bits(const ks_recorder *rec, const ks_listed_batch *batch) {
    if (batch->variant & KS_STRANDED)
        return KS_STRAND_LANE_BITS;
    const bool long_curves = batch->variant & KS_GENERATED && !(batch->variant & KS_HEADS);
    return long_curves ? (uint32_t)log2(rec->renderer->tuning.curve_lanes) : 0;
}

static uint32_t job_spans(const ks_recorder *rec, const ks_listed_batch *batch) {
    const bool linear = ks_trail_set_curve(batch->set) == KS_CURVE_LINEAR;
    return linear && !(batch->variant & KS_STRANDED) ? (uint32_t)rec->renderer->tuning.job_spans
                                                     : 1;
}

/* A generated path has no corners and no noise, and where it is tight it is meant to fold. Two
 * knots make a straight line, unless they have handles. Strands are left to overlap. */
static bool may_tangle(const ks_listed_batch *batch) {
    return !(batch->variant & (KS_GENERATED | KS_HEADS | KS_STRANDED)) &&
           (batch->set->ring > 2 || batch->set->handles);
}

struct ks_trail_pass ks_pass_from(const ks_recorder *rec, struct ks_trail_pass pass, size_t first) {
    const ks_scratch *scratch = &rec->renderer->scratch;
    ks_listed_batch *start = &scratch->batches.items[first],
                    *end = scratch->batches.items + scratch->batches.count;
    pass.first_batch = (uint32_t)first;
    pass.hardware = ks_targets_use_hardware(rec->targets, start->set->desc.blend);
    pass.lane_bits = pass.job_spans ? 0 : lane_bits(rec, start);
    pass.job_spans = pass.job_spans ? pass.job_spans : job_spans(rec, start);
    for (ks_listed_batch *batch = start;
         batch < end && ks_same_class(batch, start) && batch->page->arena == start->page->arena;
         batch++) {
        const ks_page *page = batch->page;
        batch->record.first_section = pass.section_count;
        pass.batch_count++;
        pass.tangles |= may_tangle(batch);
        pass.long_rings |= !(batch->variant & KS_STORED) && batch->variant & KS_MERGING &&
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

ks_binding ks_passes_prepare(const ks_recorder *rec, struct ks_trail_pass pattern) {
    ks_scratch *scratch = &rec->renderer->scratch;
    VkDeviceSize jobs = 0, sections = 0;
    for (size_t first = 0; first < scratch->batches.count;) {
        const struct ks_trail_pass pass = ks_pass_from(rec, pattern, first);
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
        return (ks_binding){0};
    for (size_t i = 0; i < scratch->batches.count; i++)
        memcpy(&scratch->cells.items[i * KS_BATCH_CELLS], &scratch->batches.items[i].record,
               sizeof(struct ks_batch));
    return ks_recorder_table(rec, scratch->cells.items, cells);
}

void ks_passes_clear(const ks_recorder *rec) {
    ks_cmd_zero(rec->cmd, ks_buffer_range(&rec->renderer->scratch.work, 0,
                                          rec->mirror->trails.arenas.count * WORK_STRIDE));
}

static uint32_t arena_of(const ks_recorder *rec, const struct ks_trail_pass *pass) {
    return rec->renderer->scratch.batches.items[pass->first_batch].page->arena;
}

/* Atomics need no barrier between dispatches, but synchronisation validation cannot tell. */
void ks_pass_run(const ks_recorder *rec, const struct ks_trail_pass *pass, ks_shader_id shader,
                 uint64_t variant, ks_set set, size_t stage) {
    ks_cmd_dispatch_indirect(rec->cmd, shader, variant, &set, &rec->renderer->scratch.work,
                             (VkDeviceSize)arena_of(rec, pass) * WORK_STRIDE + stage);
    ks_cmd_barrier(rec->cmd, KS_COMPUTE, KS_COMPUTE);
}

static void run_on_sections(const ks_recorder *rec, const struct ks_trail_pass *pass,
                            ks_shader_id shader, uint64_t variant, ks_set set) {
    const uint32_t groups = KS_DIV_UP(pass->section_count, KS_GROUP);
    ks_cmd_dispatch(rec->cmd, shader, variant & SELECT_BITS, &set, KS_MIN(groups, KS_GROUP_ROW),
                    KS_DIV_UP(groups, KS_GROUP_ROW));
    ks_cmd_barrier(rec->cmd, KS_COMPUTE, KS_COMPUTE);
}

void ks_pass_select(const ks_recorder *rec, const struct ks_trail_pass *pass, uint64_t variant,
                    ks_binding bindings[KS_MAX_BINDINGS]) {
    ks_cmd *cmd = rec->cmd;
    const ks_scratch *scratch = &rec->renderer->scratch;
    const uint32_t arena = arena_of(rec, pass);
    bindings[KS_BIND_FRAME] = ks_uniform(rec->targets->uniform);
    bindings[KS_BIND_PASS] = ks_uniform(ks_cmd_stage(cmd, pass, sizeof *pass));
    bindings[KS_BIND_SCENE] = ks_texels_of(&rec->mirror->trails.arenas.items[arena].buffer);
    bindings[KS_BIND_WORK] = ks_storage(ks_buffer_range(
        &scratch->work, (VkDeviceSize)arena * WORK_STRIDE, sizeof(struct ks_trail_work)));
    bindings[KS_BIND_JOBS] = ks_storage(ks_buffer_range(&scratch->jobs, 0, job_bytes(pass)));
    const ks_binding own[] = {
        [KS_BIND_FRAME] = bindings[KS_BIND_FRAME],
        [KS_BIND_PASS] = bindings[KS_BIND_PASS],
        [KS_BIND_WORK] = bindings[KS_BIND_WORK],
        [KS_BIND_SCENE] = bindings[KS_BIND_SCENE],
        [KS_BIND_BATCHES] = bindings[KS_BIND_BATCHES],
        [KS_BIND_SECTIONS] =
            ks_storage(ks_buffer_range(&scratch->sections, 0, section_bytes(pass))),
        [KS_BIND_JOBS] = bindings[KS_BIND_JOBS],
    };
    const ks_set set = ks_cmd_set(cmd, own, KS_COUNT(own));
    bindings[KS_BIND_SECTIONS] = ks_texels_of(&scratch->sections);

    run_on_sections(rec, pass, SHADER_TRAIL_SELECT_COMP, variant, set);
    if (pass->long_rings)
        run_on_sections(rec, pass, SHADER_TRAIL_COARSEN_COMP, variant, set);
    if (pass->sorted) {
        ks_cmd_dispatch(cmd, SHADER_TRAIL_SCAN_COMP, 0, &set, 1, 1);
        ks_cmd_barrier(cmd, KS_COMPUTE, KS_COMPUTE);
        ks_pass_run(rec, pass, SHADER_TRAIL_SORT_COMP, 0, set,
                    offsetof(struct ks_trail_work, sort));
    }
}
