/* From stored segments to the picture: join, bin, and draw the tiles of each tier. */
#include "render/painters.h"
#include "render/passes.h"
#include "render/raster/planes.h"
#include "render/raster/raster.h"
#include "render/raster/textures.h"
#include "render/shares.h"
#include "render/trails/selection.h"

const uint32_t ks_tiers[KS_TIERS] = {KS_TIER_LIST};

uint32_t ks_tier_pixels(const ks_recorder *rec, uint32_t tier) {
    const ks_tuning *tuning = &rec->renderer->tuning;
    const uint32_t needs = ks_tiers[tier] & ~KS_TANGLED;
    const bool simple = needs == 0 || needs == KS_SOFT || needs == KS_LAYERED || needs == KS_BARE;
    const double pixels = needs & KS_CROWDED ? 1
                          : tier == 0        ? tuning->plain_pixels
                          : simple           ? tuning->soft_pixels
                          : needs & KS_PAINTED
                              ? fmin(tuning->rich_pixels, 2) /* each has a copy of every material */
                              : tuning->rich_pixels;
    return 1u << (unsigned)log2(pixels);
}

static ks_binding texels_or_blank(const ks_recorder *rec, const ks_buffer *buffer, bool used) {
    return ks_texels_of(used && buffer->handle ? buffer : &rec->renderer->blanks.cells);
}

/* What all stages read. */
static void bind_segments(const ks_recorder *rec, ks_binding bindings[KS_MAX_BINDINGS]) {
    const ks_scratch *scratch = &rec->renderer->scratch;
    bindings[KS_BIND_FRAME] = ks_uniform(rec->targets->uniform);
    bindings[KS_BIND_RASTER] = ks_uniform(rec->targets->plan_uniform);
    bindings[KS_BIND_COUNTERS] = ks_storage(ks_buffer_whole(&scratch->counters));
    bindings[KS_BIND_TOTALS] = ks_totals(rec);
    bindings[KS_BIND_QUEUES] = ks_storage(ks_buffer_whole(&scratch->queues));
    bindings[KS_BIND_OUTPUT] = ks_texels_of(&scratch->segments);
    bindings[KS_BIND_LINKS] = ks_texels_of(&scratch->links);
}

/* A stage binds what it writes in place of what it does not read. */
static ks_set set_for(const ks_recorder *rec, ks_binding joints, ks_binding bins,
                      ks_binding entries) {
    ks_binding bindings[KS_MAX_BINDINGS] = {
        [KS_BIND_WORK] = ks_storage(ks_buffer_whole(&rec->renderer->scratch.work)),
        [KS_BIND_BLOCKS] = ks_storage(ks_buffer_whole(&rec->targets->blocks)),
        [KS_BIND_JOINTS] = joints,
        [KS_BIND_DETAILS] = texels_or_blank(rec, &rec->renderer->scratch.details, true),
        [KS_BIND_BINS] = bins,
        [KS_BIND_ENTRIES] = entries,
    };
    bind_segments(rec, bindings);
    return ks_cmd_set(rec->cmd, bindings, KS_MAX_BINDINGS);
}

static ks_binding written(const ks_buffer *buffer) {
    return ks_storage(ks_buffer_whole(buffer));
}

#define RUN(shader, variant, set, dispatch) \
    ks_recorder_run_listed(rec, shader, variant, &(set), offsetof(struct ks_raster_work, dispatch))

/* The queued segments are few, and their pipeline does it all. */
static void run_bins(const ks_recorder *rec, const ks_set *set, uint32_t variant) {
    uint32_t detailed = 0;
    const ks_scratch *scratch = &rec->renderer->scratch;
    for (size_t i = 0; i < scratch->passes.count; i++)
        detailed |= scratch->passes.items[i].needs ? KS_BIN_DETAILED : 0;
    RUN(SHADER_RASTER_BIN_COMP, variant | detailed, *set, bin);
    if (ks_recorder_rehearses(rec))
        RUN(SHADER_RASTER_BIN_COMP, variant | (detailed ^ KS_BIN_DETAILED), *set, bin);
    RUN(SHADER_RASTER_BIN_COMP, variant | KS_BIN_DETAILED | KS_BIN_QUEUED, *set, bin_queued);
}

void ks_raster_bin(const ks_recorder *rec) {
    const ks_scratch *s = &rec->renderer->scratch;
    const struct ks_raster_plan *plan = &rec->targets->plan;
    if (!plan->columns)
        return;
    const uint32_t blocks = plan->columns * plan->rows / KS_BLOCK_TILES;
    const ks_binding none = {0};
    const ks_set allotting = set_for(rec, none, ks_texels_of(&s->bins), written(&s->bins));
    if (!plan->segment_room) {
        ks_recorder_run(rec, SHADER_RASTER_ALLOT_COMP, 0, &allotting, blocks);
        return;
    }
    const ks_set marking = set_for(rec, written(&s->links), none, none);
    const ks_set joining = set_for(rec, written(&s->joints), none, none);
    const ks_set binning =
        set_for(rec, ks_texels_of(&s->joints), written(&s->bins), written(&s->entries));
    RUN(SHADER_RASTER_MARK_COMP, 0, marking, mark);
    RUN(SHADER_RASTER_JOIN_COMP, 0, joining, join);
    run_bins(rec, &binning, 0);
    ks_recorder_run(rec, SHADER_RASTER_ALLOT_COMP, 0, &allotting, blocks);
    run_bins(rec, &binning, KS_BIN_LISTING);
}

static void draw_tier(const ks_recorder *rec, ks_set set, struct ks_step step, uint32_t variant) {
    const uint64_t shape =
        (uint64_t)ks_tier_pixels(rec, step.tier) << 32 | ks_images_shape(rec, variant);
    KS_PUSH(&set, step);
    const ks_shader_id shader = variant & KS_PAINTED
                                    ? ks_painter(rec, SHADER_RASTER_TILE_COMP_MATERIALS)
                                    : SHADER_RASTER_TILE_COMP;
    ks_recorder_run_listed(rec, shader, shape | variant, &set,
                           offsetof(struct ks_raster_work, tiers) + step.tier * sizeof(uvec4));
}

static void draw_tiers(const ks_recorder *rec, ks_set set, struct ks_step step, bool splatted) {
    const struct ks_raster_plan *plan = &rec->targets->plan;
    const uint32_t variant =
        (splatted ? KS_SPLATTED : 0) | (ks_recorder_has_solids(rec) ? KS_OCCLUDED : 0);
    for (step.tier = 0; step.tier < KS_BARE_TIER; step.tier++)
        if (plan->tiers >> step.tier & 1 && (step.part != 0 || ks_tiers[step.tier] & KS_LAYERED))
            draw_tier(rec, set, step, ks_tiers[step.tier] | variant);
    for (uint32_t needs = 0; splatted && step.part != 0 && needs <= (KS_BLENDED | KS_LAYERED);
         needs += KS_BLENDED)
        if (needs == ks_planes_needs(plan) || ks_recorder_rehearses(rec))
            draw_tier(rec, set, step, KS_BARE | KS_SPLATTED | needs);
}

/* Each band of the planes has a run of its own. */
static void run_tiles(const ks_recorder *rec, uint32_t part) {
    const ks_scratch *scratch = &rec->renderer->scratch;
    const struct ks_raster_plan *plan = &rec->targets->plan;
    const bool splatted = scratch->bands.count > 0;
    if (!ks_raster_has_tiles(rec))
        return;
    const double bound = ks_trails_bound(rec, 0, scratch->batches.count);
    ks_binding bindings[KS_MAX_BINDINGS] = {
        [KS_BIND_TABLE] = texels_or_blank(rec, &scratch->table, scratch->batches.count),
        [KS_BIND_BINS] = ks_texels_of(&scratch->bins),
        [KS_BIND_ENTRIES] = ks_texels_of(&scratch->entries),
        [KS_BIND_JOINTS] = ks_texels_of(&scratch->joints),
        [KS_BIND_DETAILS] = texels_or_blank(rec, &scratch->details, true),
        [KS_BIND_PICTURE] = ks_stored(&rec->targets->picture),
    };
    bind_segments(rec, bindings);
    ks_bind_raster(rec, bindings);
    ks_bind_textures(rec, bindings);
    for (size_t i = 0; i < KS_MAX(scratch->bands.count, 1); i++) {
        const ks_band *band = splatted ? &scratch->bands.items[i] : &(const ks_band){0};
        const bool surveyed = splatted && plan->layered;
        bindings[KS_BIND_PACKED] =
            ks_recorder_texels(rec, splatted && plan->packed ? &band->packed : NULL, KS_TEXELS_2);
        bindings[KS_BIND_SUMS] = texels_or_blank(rec, &band->sums, true);
        bindings[KS_BIND_LAYERS] =
            ks_storage(ks_buffer_whole(surveyed ? &band->layers : &rec->renderer->blanks.storage));
        const ks_set set = ks_cmd_set(rec->cmd, bindings, KS_MAX_BINDINGS);
        struct ks_step step = {band->top, band->bottom, part, 0, ks_shares_first(rec, bound)};
        do
            draw_tiers(rec, set, step, splatted);
        while (ks_shares_next(rec, &step.share));
        if (splatted && ks_recorder_rehearses(rec) && plan->segment_room)
            draw_tiers(rec, set, step, false);
    }
}

void ks_raster_survey(const ks_recorder *rec) {
    run_tiles(rec, 0);
}

void ks_raster_draw(const ks_recorder *rec) {
    ks_planes_settle(rec);
    run_tiles(rec, 1);
}
