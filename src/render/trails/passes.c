/* From the listed passes to segments: select, list and flatten, or in a crowd splat. */
#include "render/passes.h"
#include "render/painters.h"
#include "render/raster/planes.h"
#include "render/raster/textures.h"
#include "render/shares.h"
#include "render/trails/selection.h"
#include "render/trails/style.h"

static size_t work_of(const ks_listed_pass *pass, size_t dispatch) {
    return sizeof(struct ks_raster_work) + pass->record.number * sizeof(struct ks_pass_work) +
           dispatch;
}

static void list_jobs(const ks_recorder *rec) {
    const ks_scratch *scratch = &rec->renderer->scratch;
    const ks_listed_batch *last = &scratch->batches.items[scratch->batches.count - 1];
    const struct ks_trail_pass all = {
        .batch_count = (uint32_t)scratch->batches.count,
        .section_count = last->record.first_section + last->page->section_count,
    };
    ks_binding bindings[KS_MAX_BINDINGS] = {
        [KS_BIND_RASTER] = ks_uniform(rec->targets->plan_uniform),
        [KS_BIND_COUNTERS] = ks_storage(ks_buffer_whole(&scratch->counters)),
        [KS_BIND_WORK] = ks_storage(ks_buffer_whole(&scratch->work)),
        [KS_BIND_JOBS] = ks_storage(ks_buffer_whole(&scratch->jobs)),
        [KS_BIND_TOTALS] = ks_totals(rec),
        [KS_BIND_SECTIONS] = ks_texels_of(&scratch->sections),
        [KS_BIND_OUTPUT] = ks_storage(ks_buffer_whole(&scratch->sections)),
    };
    ks_bind_pass(rec, scratch->passes.items, bindings);
    bindings[KS_BIND_PASS] = ks_uniform(ks_cmd_stage(rec->cmd, &all, sizeof all));
    const ks_set set = ks_cmd_set(rec->cmd, bindings, KS_MAX_BINDINGS);
    if (rec->targets->crowd && rec->targets->plan.segment_room)
        ks_recorder_run(rec, SHADER_TRAIL_LIST_COMP, 1, &set, all.section_count);
    ks_recorder_run(rec, SHADER_TRAIL_LIST_COMP, 0, &set, all.section_count);
}

static void flatten(const ks_recorder *rec, const ks_listed_pass *pass, uint32_t part) {
    const ks_scratch *scratch = &rec->renderer->scratch;
    const ks_buffer *details =
        scratch->details.handle ? &scratch->details : &rec->renderer->blanks.storage;
    ks_binding bindings[KS_MAX_BINDINGS] = {
        [KS_BIND_RASTER] = ks_uniform(rec->targets->plan_uniform),
        [KS_BIND_COUNTERS] = ks_storage(ks_buffer_whole(&scratch->counters)),
        [KS_BIND_WORK] = ks_storage(ks_buffer_whole(&scratch->work)),
        [KS_BIND_TOTALS] = ks_totals(rec),
        [KS_BIND_JOBS] = ks_texels_of(&scratch->jobs),
        [KS_BIND_QUEUES] = ks_storage(ks_buffer_whole(&scratch->queues)),
        [KS_BIND_SECTIONS] = ks_texels_of(&scratch->sections),
        [KS_BIND_OUTPUT] = ks_storage(ks_buffer_whole(&scratch->segments)),
        [KS_BIND_LINKS] = ks_storage(ks_buffer_whole(&scratch->links)),
        [KS_BIND_DETAILS] = ks_storage(ks_buffer_whole(details)),
    };
    ks_bind_pass(rec, pass, bindings);
    ks_set set = ks_cmd_set(rec->cmd, bindings, KS_MAX_BINDINGS);
    KS_PUSH(&set, (struct ks_step){.part = part});
    ks_recorder_run_listed(rec, pass->heads ? SHADER_TRAIL_HEADS_COMP : SHADER_TRAIL_FLATTEN_COMP,
                           pass->variant | (uint64_t)pass->record.job_spans << 32, &set,
                           work_of(pass, part ? offsetof(struct ks_pass_work, again)
                                              : offsetof(struct ks_pass_work, flatten)));
}

static void sort_splats(const ks_recorder *rec, const ks_listed_pass *pass) {
    const ks_scratch *scratch = &rec->renderer->scratch;
    ks_binding bindings[KS_MAX_BINDINGS] = {
        [KS_BIND_WORK] = ks_storage(ks_buffer_whole(&scratch->work)),
        [KS_BIND_JOBS] = ks_storage(ks_buffer_whole(&scratch->jobs)),
        [KS_BIND_SECTIONS] = ks_texels_of(&scratch->sections),
        [KS_BIND_OUTPUT] = ks_storage(ks_buffer_whole(&scratch->sort_keys)),
    };
    ks_bind_pass(rec, pass, bindings);
    ks_set set = ks_cmd_set(rec->cmd, bindings, KS_MAX_BINDINGS);
    const uint32_t variant = ks_knot_variant(pass->variant);
    for (uint32_t part = 0; part < 3; part++) {
        KS_PUSH(&set, (struct ks_step){.part = part});
        if (part == 1)
            ks_recorder_run(rec, SHADER_TRAIL_SORT_COMP, variant, &set, KS_ZONES);
        else
            ks_recorder_run_listed(rec, SHADER_TRAIL_SORT_COMP, variant, &set,
                                   work_of(pass, offsetof(struct ks_pass_work, sort)));
    }
}

/* The second run of each pass is empty unless the first ran out of room. */
void ks_flatten_trails(const ks_recorder *rec) {
    const ks_scratch *scratch = &rec->renderer->scratch;
    if (!scratch->passes.count)
        return;
    ks_select_spans(rec);
    list_jobs(rec);
    for (size_t i = 0; rec->targets->crowd && i < scratch->passes.count; i++)
        sort_splats(rec, &scratch->passes.items[i]);
    for (uint32_t part = 0; part < 2 && rec->targets->plan.segment_room; part++)
        for (size_t i = 0; i < scratch->passes.count; i++)
            flatten(rec, &scratch->passes.items[i], part);
}

double ks_trails_bound(const ks_recorder *rec, size_t first_batch, size_t count) {
    const ks_listed_batch *batch = &rec->renderer->scratch.batches.items[first_batch];
    double bound = 0;
    for (const ks_listed_batch *end = batch + count; batch < end; batch++) {
        const ks_trail_set *set = batch->set;
        const bool heads = batch->record.flags & KS_HEAD,
                   in_pixels = set->desc.width_units == KS_UNITS_PIXELS;
        const double width = heads ? ks_style_width(&set->desc) * set->desc.head_size * set->widest
                                   : ks_trail_set_widest(set);
        const double radius =
            set->source == KS_PATH_FED
                ? KS_HUGE
                : box3_radius(set->bounds) * set->desc.scale + ks_trail_set_drift(set);
        bound += ks_batch_spans(batch) * set->desc.strands *
                 ks_shares_bound(rec, ks_trail_set_to_world(set, box3_center(set->bounds)), radius,
                                 in_pixels ? 0 : width, in_pixels ? width : 0, !heads);
    }
    return bound;
}

static ks_shader_id splatting_shader(const ks_recorder *rec, const ks_listed_pass *pass,
                                     bool packed) {
    if (pass->variant & KS_PAINTED)
        return ks_painter(rec, packed ? SHADER_TRAIL_FLATTEN_COMP_PACKED_MATERIALS
                                      : SHADER_TRAIL_FLATTEN_COMP_SPLAT_MATERIALS);
    if (pass->heads)
        return packed ? SHADER_TRAIL_HEADS_COMP_PACKED : SHADER_TRAIL_HEADS_COMP_SPLAT;
    return packed ? SHADER_TRAIL_FLATTEN_COMP_PACKED : SHADER_TRAIL_FLATTEN_COMP_SPLAT;
}

static void splat(const ks_recorder *rec, const ks_listed_pass *pass, ks_splatter splatter) {
    const ks_shader_id shader = splatting_shader(rec, pass, splatter.packed);
    const ks_scratch *scratch = &rec->renderer->scratch;
    const double bound = ks_trails_bound(rec, pass->record.first_batch, pass->record.batch_count);
    ks_binding bindings[KS_MAX_BINDINGS] = {
        [KS_BIND_SECTIONS] = ks_texels_of(&scratch->sections),
        [KS_BIND_JOBS] = ks_texels_of(&scratch->jobs),
        [KS_BIND_WORK] = ks_storage(ks_buffer_whole(&scratch->work)),
    };
    ks_bind_pass(rec, pass, bindings);
    ks_bind_textures(rec, bindings);
    for (size_t i = 0; i < scratch->bands.count; i++) {
        struct ks_step step = ks_bind_band(rec, i, splatter, bindings);
        ks_set set = ks_cmd_set(rec->cmd, bindings, KS_MAX_BINDINGS);
        step.share = ks_shares_first(rec, bound);
        do {
            KS_PUSH(&set, step);
            ks_recorder_run_listed(rec, shader,
                                   pass->variant | splatter.variant |
                                       (uint64_t)pass->record.job_spans << 32 |
                                       ks_images_shape(rec, splatter.variant),
                                   &set, work_of(pass, offsetof(struct ks_pass_work, splat)));
        } while (ks_shares_next(rec, &step.share));
    }
}

void ks_splat_trails(const ks_recorder *rec, bool surveying) {
    const ks_scratch *scratch = &rec->renderer->scratch;
    for (size_t i = 0; rec->targets->crowd && i < scratch->passes.count; i++) {
        const ks_listed_pass *pass = &scratch->passes.items[i];
        /* Only a rich pipeline makes segments that are shaded, oriented or textured. */
        const uint32_t possible =
            (KS_BUILT_IN & ~(pass->variant & KS_RICH && !pass->heads ? 0 : KS_RICH_NEEDS)) |
            (pass->variant & KS_PAINTED);
        ks_splatter splatters[KS_MOST_SPLATTERS];
        const size_t count = ks_list_splatters(rec, pass->needs | (pass->heads ? KS_SOFT : 0),
                                               possible, surveying, splatters);
        for (size_t k = 0; k < count; k++)
            splat(rec, pass, splatters[k]);
    }
}
