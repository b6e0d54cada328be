/* Ribbons. The batches of one class in one arena are a pass, and go through each stage together:
 * select, sort, draw the small spans and the tangled, and expand the large. The class's large
 * segments come last. */
#include "render/passes.h"
#include "render/trails/images.h"
#include "render/trails/large.h"
#include "render/trails/selection.h"

/* What is the same for all passes of a view. */
static struct ks_trail_pass pattern_of(const ks_recorder *rec) {
    const ks_tuning *tuning = &rec->renderer->tuning;
    const bool all_hardware =
        rec->targets->hardware && rec->targets->viewpoint.view.raster == KS_RASTER_HARDWARE;
    struct ks_trail_pass pattern = {.sorted = tuning->sort > 0,
                                    .small_width = all_hardware ? -1 : (float)tuning->small_width,
                                    .small_area = (float)tuning->small_area};
    ks_large_reserve(rec, &pattern);
    return pattern;
}

static void bind_class(const ks_recorder *rec, const ks_listed_batch *first, ks_binding *bindings) {
    const ks_scratch *scratch = &rec->renderer->scratch;
    const ks_gpu_image *texture = first->texture ? ks_texture_image(rec, first->set->desc.texture)
                                                 : &rec->renderer->blanks.floats;
    bindings[KS_BIND_TEXTURE] =
        ks_sampled(texture, first->tiled ? KS_SAMPLER_TILED : KS_SAMPLER_LINEAR);
    bindings[KS_BIND_BINS] = ks_storage(ks_buffer_whole(&scratch->bins));
    bindings[KS_BIND_BIN_TEXELS] = ks_texels_of(&scratch->bins);
    bindings[KS_BIND_OUTPUT] = ks_storage(ks_buffer_whole(&scratch->segments));
    bindings[KS_BIND_OUTPUT_TEXELS] = ks_texels_of(&scratch->segments);
}

static void draw_pass(const ks_recorder *rec, const struct ks_trail_pass *pass, uint64_t variant,
                      ks_binding *bindings) {
#define RUN(shader, band, part, stage)                                \
    ks_pass_run(rec, pass, shader, variant, ks_band_part(band, part), \
                offsetof(struct ks_trail_work, stage))
    const bool packed = rec->renderer->packed;
    const ks_shader_id small = packed ? SHADER_TRAIL_SMALL_COMP_PACKED : SHADER_TRAIL_SMALL_COMP;
    const ks_shader_id expand = packed ? SHADER_TRAIL_EXPAND_COMP_PACKED : SHADER_TRAIL_EXPAND_COMP;
    const ks_shader_id untangle =
        packed ? SHADER_TRAIL_UNTANGLE_COMP_PACKED : SHADER_TRAIL_UNTANGLE_COMP;
    const ks_blend blend = (ks_blend)(variant & KS_BLEND_BITS);
    ks_pass_select(rec, pass, variant, bindings);
    const ks_band first = ks_targets_band(rec, blend, 0, bindings);
    for (uint32_t i = 0; i < ks_targets_bands(rec, blend); i++) {
        const ks_band band = i ? ks_targets_band(rec, blend, i, bindings) : first;
        RUN(small, band, 0, small);
        RUN(expand, band, 1, overflow);
        if (pass->tangles) {
            RUN(untangle, band, 0, tangles);
            RUN(untangle, band, 1, large_tangles);
        }
    }
    RUN(expand, first, 0, expand);
#undef RUN
}

/* Gives the first batch of the next class. */
static size_t draw_class(const ks_recorder *rec, struct ks_trail_pass pattern, ks_binding table,
                         size_t first) {
    const ks_scratch *scratch = &rec->renderer->scratch;
    const ks_listed_batch *start = &scratch->batches.items[first];
    const uint64_t variant = start->variant | ks_targets_variant(rec, start->set->desc.blend);
    ks_binding bindings[KS_MAX_BINDINGS] = {[KS_BIND_BATCHES] = table};
    bind_class(rec, start, bindings);
    if (first > 0)
        ks_cmd_barrier(rec->cmd, KS_DEVICE, KS_TRANSFER | KS_COMPUTE);
    ks_passes_clear(rec);
    ks_large_clear(rec, start->set->desc.blend);
    ks_cmd_barrier(rec->cmd, KS_TRANSFER, KS_COMPUTE | KS_DRAW);
    while (first < scratch->batches.count && ks_same_class(&scratch->batches.items[first], start)) {
        const struct ks_trail_pass pass = ks_pass_from(rec, pattern, first);
        draw_pass(rec, &pass, variant, bindings);
        first += pass.batch_count;
    }
    ks_large_draw(rec, variant, bindings);
    return first;
}

void ks_draw_trails(const ks_recorder *rec) {
    const ks_scratch *scratch = &rec->renderer->scratch;
    ks_list_batches(rec, true);
    if (scratch->batches.count == 0)
        return;
    const struct ks_trail_pass pattern = pattern_of(rec);
    const ks_binding table = ks_passes_prepare(rec, pattern);
    for (size_t first = 0; first < scratch->batches.count && rec->cmd->result == KS_OK;)
        first = draw_class(rec, pattern, table, first);
}
