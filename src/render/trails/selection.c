#include "render/trails/selection.h"

#include "render/trails/finishes.h"
#include "render/trails/style.h"

uint32_t ks_batch_cost(const ks_recorder *rec, const ks_listed_batch *batch) {
    static const double by_curve[] = {
        [KS_CURVE_LINEAR] = 1.25, [KS_CURVE_SMOOTH] = 3, [KS_CURVE_BEZIER] = 8};
    const uint32_t flags = batch->record.flags;
    const double finer = sqrt(fmax(rec->targets->viewpoint.view.height / 1080.0, 1));
    const double segments =
        by_curve[flags >> KS_CURVE_SHIFT & 3] * finer * (flags & KS_ORIENTED ? 4 : 1);
    return flags & KS_HEAD ? 16 : (uint32_t)(16 * segments);
}

enum {
    MOST_SPLATS = 1 << 19 /* jobs of a view, past which they are made longer */
};

static ks_listed_pass *add_pass(const ks_recorder *rec, const ks_listed_batch *first) {
    ks_scratch *scratch = &rec->renderer->scratch;
    if (!KS_STEP(rec->cmd,
                 KS_RESERVE(&rec->renderer->env, scratch->passes, scratch->passes.count + 1)))
        return NULL;
    ks_listed_pass *pass = &scratch->passes.items[scratch->passes.count];
    *pass = (ks_listed_pass){
        .variant = first->variant,
        .arena = first->page->arena,
        .heads = first->record.flags & KS_HEAD,
        .record = {.number = (uint32_t)scratch->passes.count++,
                   .first_batch = (uint32_t)(first - scratch->batches.items),
                   .first_section = first->record.first_section},
    };
    return pass;
}

static bool may_coarsen(const ks_listed_pass *pass) {
    return !pass->heads && !(pass->variant & KS_GENERATED) &&
           (!(pass->variant & KS_STORED) || pass->variant & KS_DRIFTING);
}

static void add_batch(const ks_recorder *rec, ks_listed_pass *pass, ks_listed_batch *batch) {
    const uint32_t flags = batch->record.flags;
    batch->record.pass = pass->record.number;
    pass->record.batch_count++;
    pass->record.section_count += batch->page->section_count;
    pass->record.lane_bits |= batch->set->desc.strands > 1 ? KS_STRAND_LANE_BITS : 0;
    pass->record.cost = KS_MAX(pass->record.cost, ks_batch_cost(rec, batch));
    pass->coarsens |=
        may_coarsen(pass) &&
        (batch->variant & KS_STORED ? batch->page->ring > 2 * KS_SECTION && flags & KS_DRIFTS
                                    : batch->page->ring > KS_LONG_RING);
    pass->needs |= flags & KS_NEEDS;
    pass->modes |= 1u << batch->set->desc.blend;
    pass->spans += ks_batch_spans(batch);
}

static void rehearse_other_variants(const ks_recorder *rec) {
    ks_scratch *scratch = &rec->renderer->scratch;
    for (size_t i = 0, count = scratch->passes.count; i < count; i++)
        for (uint32_t k = 0; k < 3 * KS_LEVELS; k++) {
            const bool paints = k / KS_LEVELS == 2;
            if (paints && !(rec->scene->materials.live && ks_levels[k % KS_LEVELS] & KS_RICH))
                continue;
            const ks_listed_pass like = scratch->passes.items[i];
            ks_listed_pass *pass = add_pass(rec, &scratch->batches.items[like.record.first_batch]);
            if (!pass)
                return;
            pass->heads = k / KS_LEVELS == 1;
            pass->variant = (like.variant & KS_SOURCE_BITS) | ks_levels[k % KS_LEVELS] |
                            (paints ? KS_PAINTED : 0);
            pass->variant = pass->heads ? ks_heads_variant(pass->variant) : pass->variant;
            pass->coarsens = may_coarsen(pass);
        }
}

static void send_table(const ks_recorder *rec) {
    ks_scratch *scratch = &rec->renderer->scratch;
    const size_t batches = scratch->batches.count, passes = scratch->passes.count;
    size_t count = batches * KS_BATCH_CELLS + passes * KS_PASS_CELLS;
    for (size_t i = 0; i < batches; i++) {
        const uint32_t own = ks_finish_cells(rec, &scratch->batches.items[i]);
        scratch->batches.items[i].record.finish = own ? (uint32_t)count : 0;
        count += own;
    }
    if (!KS_STEP(rec->cmd, KS_RESERVE(&rec->renderer->env, scratch->cells, count)))
        return;
    vec4 *cells = scratch->cells.items;
    for (size_t i = 0; i < batches; i++) {
        const ks_listed_batch *batch = &scratch->batches.items[i];
        memcpy(&cells[i * KS_BATCH_CELLS], &batch->record, sizeof batch->record);
        ks_finish_write(rec, batch, cells);
    }
    for (size_t i = 0; i < passes; i++)
        memcpy(&cells[batches * KS_BATCH_CELLS + i * KS_PASS_CELLS],
               &scratch->passes.items[i].record, sizeof(struct ks_trail_pass));
    ks_recorder_table(rec, &scratch->table, cells, count);
}

void ks_list_passes(const ks_recorder *rec) {
    ks_scratch *scratch = &rec->renderer->scratch;
    ks_listed_pass *pass = NULL;
    uint32_t sections = 0, jobs = 0;
    double all_spans = 0;
    scratch->passes.count = 0;
    for (size_t i = 0; i < scratch->batches.count; i++) {
        ks_listed_batch *batch = &scratch->batches.items[i];
        batch->record.first_section = sections;
        sections += batch->page->section_count;
        pass = pass && ks_same_pass(batch - 1, batch) ? pass : add_pass(rec, batch);
        if (!pass)
            return;
        add_batch(rec, pass, batch);
        all_spans += ks_batch_spans(batch);
    }
    if (ks_recorder_rehearses(rec))
        rehearse_other_variants(rec);
    for (size_t i = 0; i < scratch->passes.count; i++) {
        pass = &scratch->passes.items[i];
        const bool several = !pass->heads && !(pass->variant & (KS_GENERATED | KS_STRANDED));
        pass->record.job_spans =
            several ? 1u << (unsigned)log2(rec->renderer->tuning.job_spans) : 1;
        pass->record.first_job = jobs;
        jobs += (uint32_t)fmin(pass->spans, rec->targets->plan.segment_room);
        pass->record.first_splat = jobs;
        pass->record.splat_spans = pass->record.job_spans;
        while (all_spans > (double)MOST_SPLATS * pass->record.splat_spans &&
               pass->record.splat_spans < KS_SECTION)
            pass->record.splat_spans *= 2;
        const uint32_t own = pass->record.section_count, spans = pass->record.splat_spans;
        if (rec->targets->crowd)
            jobs += KS_MIN((uint32_t)(pass->spans / spans) + own, own * (KS_SECTION / spans));
        pass->uniform = ks_cmd_stage(rec->cmd, &pass->record, sizeof pass->record);
    }
    if (!sections)
        return;
    ks_recorder_reserve(rec, &scratch->sections, "kiseki sections",
                        (VkDeviceSize)sections * sizeof(struct ks_section), KS_TEXELS_4);
    if (jobs)
        ks_recorder_reserve(rec, &scratch->jobs, "kiseki jobs",
                            (VkDeviceSize)jobs * 2 * sizeof(uint32_t), KS_TEXELS_2);
    send_table(rec);
}

void ks_bind_pass(const ks_recorder *rec, const ks_listed_pass *pass,
                  ks_binding bindings[KS_MAX_BINDINGS]) {
    bindings[KS_BIND_FRAME] = ks_uniform(rec->targets->uniform);
    bindings[KS_BIND_PASS] = ks_uniform(pass->uniform);
    bindings[KS_BIND_SCENE] = ks_texels_of(&rec->mirror->trails.arenas.items[pass->arena].buffer);
    bindings[KS_BIND_TABLE] = ks_texels_of(&rec->renderer->scratch.table);
}

void ks_select_spans(const ks_recorder *rec) {
    const ks_scratch *scratch = &rec->renderer->scratch;
    ks_binding bindings[KS_MAX_BINDINGS] = {[KS_BIND_SECTIONS] =
                                                ks_storage(ks_buffer_whole(&scratch->sections))};
    for (size_t i = 0; i < scratch->passes.count; i++) {
        const ks_listed_pass *pass = &scratch->passes.items[i];
        const uint32_t variant = ks_knot_variant(pass->variant), count = pass->record.section_count;
        ks_bind_pass(rec, pass, bindings);
        const ks_set set = ks_cmd_set(rec->cmd, bindings, KS_MAX_BINDINGS);
        ks_recorder_run(rec, SHADER_TRAIL_SELECT_COMP, variant, &set, count);
        if (pass->coarsens)
            ks_recorder_run(rec, SHADER_TRAIL_COARSEN_COMP, variant, &set, count);
    }
}
