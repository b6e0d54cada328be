#include "render/raster/planes.h"

enum {
    PACKED_BYTES = 8,
};

void ks_planes_plan(const ks_recorder *rec, ks_area area, uint32_t modes) {
    struct ks_raster_plan *plan = &rec->targets->plan;
    uint32_t cells[KS_BLEND_MODES];
    for (ks_blend blend = 0; blend < (ks_blend)KS_BLEND_MODES; blend++) {
        cells[blend] = modes >> blend & 1 ? plan->sum_cells : KS_NONE;
        plan->sum_cells += (modes >> blend & 1) * (blend == KS_BLEND_ADD ? 1 : 2);
    }
    plan->mode_cells = (uvec4){cells[0], cells[1], cells[2], cells[3]};
    plan->packed = rec->renderer->packed && modes && !plan->layered;
    plan->plane_left = area.left;
    plan->plane_top = area.top;
    plan->plane_right = area.right;
    plan->plane_bottom = area.bottom;
}

uint32_t ks_planes_needs(const struct ks_raster_plan *plan) {
    const uvec4 cells = plan->mode_cells;
    return (cells.y != KS_NONE || cells.z != KS_NONE ? KS_BLENDED : 0) |
           (cells.w != KS_NONE ? KS_LAYERED : 0);
}

static void zero(const ks_recorder *rec, ks_buffer *plane, const char *name, VkDeviceSize size,
                 ks_texels texels) {
    if (ks_recorder_reserve(rec, plane, name, size, texels))
        ks_cmd_zero(rec->cmd, ks_buffer_range(plane, 0, size));
}

/* Settling leaves them zero, since clearing them would cost as much as drawing. */
static void reserve_carries(const ks_recorder *rec, ks_buffer *sums, VkDeviceSize size) {
    const VkDeviceSize old_size = sums->size;
    if (ks_recorder_reserve(rec, sums, "kiseki sums", size, KS_TEXELS_4) &&
        (!rec->renderer->scratch.no_carries || sums->size != old_size))
        ks_cmd_zero(rec->cmd, ks_buffer_whole(sums));
}

static ks_buffer *packed_plane(const ks_recorder *rec, size_t band) {
    return rec->targets->summed ? &rec->targets->sums
                                : &rec->renderer->scratch.bands.items[band].packed;
}

void ks_planes_clear(const ks_recorder *rec) {
    const struct ks_raster_plan *plan = &rec->targets->plan;
    ks_scratch *scratch = &rec->renderer->scratch;
    const VkDeviceSize width = plan->plane_right - plan->plane_left;
    const uint32_t cells = KS_MAX(plan->sum_cells, plan->layered ? KS_LAYER_CELLS : 1);
    const VkDeviceSize most = ks_gpu_binding_limit(rec->cmd->gpu, KS_TEXELS_4) / KS_CELL_BYTES;
    const uint32_t rows =
        (uint32_t)KS_MIN(most / (KS_MAX(width, 1) * cells), KS_MAX_VIEW_SIZE) / KS_TILE * KS_TILE;
    const size_t count = KS_DIV_UP(plan->plane_bottom - plan->plane_top, rows);
    if (!KS_STEP(rec->cmd, KS_RESERVE(&rec->renderer->env, scratch->bands, count)))
        return;
    rec->targets->summed =
        count == 1 &&
        (ks_recorder_rehearses(rec) ? rec->renderer->packed
                                    : plan->packed && !plan->veiled && !plan->segment_room);
    scratch->no_carries &= count == scratch->bands.count;
    scratch->bands.count = count;
    for (uint32_t i = 0; i < count; i++) {
        ks_band *band = &scratch->bands.items[i];
        band->top = plan->plane_top + i * rows;
        band->bottom = KS_MIN(band->top + rows, plan->plane_bottom);
        const VkDeviceSize pixels = width * (band->bottom - band->top),
                           sums = pixels * plan->sum_cells;
        if (plan->packed)
            zero(rec, packed_plane(rec, i), "kiseki packed sums", sums * PACKED_BYTES, KS_TEXELS_2);
        if (plan->packed)
            reserve_carries(rec, &band->sums, sums * KS_CELL_BYTES);
        else
            zero(rec, &band->sums, "kiseki sums", sums * KS_CELL_BYTES, KS_TEXELS_4);
        if (plan->layered)
            zero(rec, &band->layers, "kiseki layers", pixels * sizeof(struct ks_layers),
                 KS_TEXELS_4);
    }
    scratch->no_carries = plan->packed && ks_cmd_is_recording(rec->cmd);
}

void ks_planes_settle(const ks_recorder *rec) {
    const struct ks_raster_plan *plan = &rec->targets->plan;
    const ks_scratch *scratch = &rec->renderer->scratch;
    if (!scratch->bands.count ||
        !(ks_recorder_rehearses(rec) ? rec->renderer->packed : plan->packed))
        return;
    for (size_t i = 0; i < scratch->bands.count; i++) {
        const ks_band *band = &scratch->bands.items[i];
        const ks_binding bindings[KS_MAX_BINDINGS] = {
            [KS_BIND_OUTPUT_TEXELS] = ks_texels_of(&band->sums),
            [KS_BIND_SUMS] = ks_storage(ks_buffer_whole(&band->sums)),
            [KS_BIND_PACKED] = ks_storage(ks_buffer_whole(packed_plane(rec, i))),
        };
        ks_set set = ks_cmd_set(rec->cmd, bindings, KS_MAX_BINDINGS);
        KS_PUSH(&set, (uint32_t){(plan->plane_right - plan->plane_left) *
                                 (band->bottom - band->top) * plan->sum_cells});
        ks_cmd_dispatch_indirect(rec->cmd, SHADER_RASTER_SETTLE_COMP, 0, &set, &scratch->counters,
                                 offsetof(struct ks_counters, settle));
    }
    ks_cmd_barrier(rec->cmd, KS_COMPUTE, KS_COMPUTE);
}

/* `sums` are as from ks_planes_needs. Layers share the pipelines that can do it all. */
static ks_splatter splatter_for(const ks_recorder *rec, uint32_t needs, uint32_t sums,
                                bool surveying) {
    const bool layered = sums & KS_LAYERED;
    uint32_t variant =
        needs & KS_RICH_NEEDS ? KS_SOFT | (KS_RICH_NEEDS & KS_BUILT_IN) : needs & KS_SOFT;
    variant |= layered ? KS_SOFT | KS_BLENDED | KS_LAYERED : sums;
    variant |= (surveying ? KS_SURVEY : 0) | (ks_recorder_has_solids(rec) ? KS_OCCLUDED : 0);
    return (ks_splatter){variant, !layered && rec->renderer->packed};
}

size_t ks_list_splatters(const ks_recorder *rec, uint32_t needs, uint32_t possible, bool surveying,
                         ks_splatter splatters[KS_MOST_SPLATTERS]) {
    static const uint32_t sums[] = {KS_LAYERED, KS_BLENDED, 0};
    const struct ks_raster_plan *plan = &rec->targets->plan;
    if (!ks_recorder_rehearses(rec)) {
        const uint32_t own = ks_planes_needs(plan) | (plan->layered ? KS_LAYERED : 0);
        splatters[0] = splatter_for(rec, needs, own, surveying);
        return !surveying || needs & KS_LAYERED;
    }
    const uint32_t kinds[] = {KS_SOFT, possible, 0};
    size_t count = 0;
    for (size_t i = 0; i < KS_COUNT(kinds); i++)
        for (size_t k = 0; k < (surveying ? 1 : KS_COUNT(sums)); k++)
            splatters[count++] =
                splatter_for(rec, kinds[i] | (possible & KS_PAINTED), sums[k], surveying);
    return count;
}

void ks_bind_raster(const ks_recorder *rec, ks_binding bindings[KS_MAX_BINDINGS]) {
    const ks_renderer *renderer = rec->renderer;
    bindings[KS_BIND_FRAME] = ks_uniform(rec->targets->uniform);
    bindings[KS_BIND_RASTER] = ks_uniform(rec->targets->plan_uniform);
    bindings[KS_BIND_COUNTERS] = ks_storage(ks_buffer_whole(&renderer->scratch.counters));
    bindings[KS_BIND_OCCLUDER] = ks_sampled(ks_recorder_has_solids(rec) ? ks_recorder_occluder(rec)
                                                                        : &renderer->blanks.words,
                                            KS_SAMPLER_NEAREST);
}

struct ks_step ks_bind_band(const ks_recorder *rec, size_t band, ks_splatter splatter,
                            ks_binding bindings[KS_MAX_BINDINGS]) {
    const ks_band *own = &rec->renderer->scratch.bands.items[band];
    const bool surveying = splatter.variant & KS_SURVEY,
               surveyed = rec->targets->plan.layered && !surveying;
    ks_bind_raster(rec, bindings);
    bindings[KS_BIND_SUMS] = ks_storage(ks_buffer_whole(surveying ? &own->layers : &own->sums));
    bindings[KS_BIND_PACKED] =
        splatter.packed ? ks_storage(ks_buffer_whole(packed_plane(rec, band))) : (ks_binding){0};
    bindings[KS_BIND_LAYERS] = ks_texels_of(surveyed ? &own->layers : &rec->renderer->blanks.cells);
    return (struct ks_step){.band_top = own->top, .band_bottom = own->bottom};
}
