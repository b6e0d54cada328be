/* Point clouds. Spirals that share a pipeline go through each stage together: sort their tiles,
 * then the patches of those tiles, then draw each list of patches in its own way. */
#include <stdlib.h>

#include "render/cloud.h"
#include "render/passes.h"
#include "render/targets.h"

enum {
    MOST_SECTORS = 256,
    SLICE_PIXELS = 16384,   /* the most of one disc that an invocation draws */
    MOST_PATCHES = 1 << 20, /* in a pass */
    TABLE_CELLS = 1 << 19,  /* past which the spirals so far are drawn, and a new table begun */
};

typedef struct ks_listed_spiral {
    uint64_t variant;
    uint32_t cloud; /* its first cell in the table */
    uint32_t rings, patches;
} ks_listed_spiral;

static VkDeviceSize arguments_of(uint32_t list) {
    return list * sizeof(uvec4);
}

static void sort_patches(const ks_recorder *rec, uint64_t variant, uint32_t rings, ks_band band) {
    ks_cmd *cmd = rec->cmd;
    const ks_set tiles = ks_band_part(band, 0), patches = ks_band_part(band, 1);
    ks_cmd_dispatch(cmd, SHADER_SPIRAL_SORT_COMP, variant, &tiles, MOST_SECTORS / KS_GROUP, rings);
    ks_cmd_barrier(cmd, KS_COMPUTE, KS_COMPUTE);
    ks_cmd_dispatch_indirect(cmd, SHADER_SPIRAL_SORT_COMP, variant, &patches,
                             &rec->renderer->scratch.work, arguments_of(KS_LIST_TILES));
    ks_cmd_barrier(cmd, KS_COMPUTE, KS_COMPUTE);
}

static void draw_pass(const ks_recorder *rec, const struct ks_spiral_pass *pass, uint64_t variant,
                      uint32_t rings, ks_binding table) {
    ks_cmd *cmd = rec->cmd;
    ks_buffer *work = &rec->renderer->scratch.work;
    const ks_blend blend = (ks_blend)(variant & KS_BLEND_BITS);
    const VkDeviceSize bytes =
        arguments_of(KS_LISTS) + 2 * sizeof(uint32_t) * KS_LISTS * pass->list_size;
    if (!ks_recorder_reserve(rec, work, "kiseki work", bytes, KS_TEXELS_NONE))
        return;
    ks_cmd_barrier(cmd, KS_DEVICE, KS_TRANSFER | KS_COMPUTE);
    ks_cmd_zero(cmd, ks_buffer_range(work, 0, arguments_of(KS_LISTS)));
    ks_cmd_barrier(cmd, KS_TRANSFER, KS_COMPUTE);

    ks_binding bindings[KS_MAX_BINDINGS] = {
        [KS_BIND_PASS] = ks_uniform(ks_cmd_stage(cmd, pass, sizeof *pass)),
        [KS_BIND_WORK] = ks_storage(ks_buffer_range(work, 0, bytes)),
        [KS_BIND_SCENE] = table,
    };
    const ks_shader_id shader =
        rec->renderer->packed ? SHADER_SPIRAL_DRAW_COMP_PACKED : SHADER_SPIRAL_DRAW_COMP;
    variant |= ks_targets_variant(rec, blend) | KS_BRIGHT; /* one add may hold many points */
    for (uint32_t i = 0; i < ks_targets_bands(rec, blend); i++) {
        const ks_band band = ks_targets_band(rec, blend, i, bindings);
        if (i == 0)
            sort_patches(rec, variant & (KS_RAMPED | KS_DEFOCUSED), rings, band);
        for (uint32_t list = KS_LIST_MERGED; list < KS_LISTS; list++) {
            const uint32_t kind = KS_MIN(list, KS_LIST_SMALL); /* one shader draws all discs */
            const ks_set set = ks_band_part(band, list);
            ks_cmd_dispatch_indirect(cmd, shader, variant | kind << KS_KIND_SHIFT, &set, work,
                                     arguments_of(list));
            ks_cmd_barrier(cmd, KS_COMPUTE, KS_COMPUTE);
        }
    }
}

static int by_variant(const void *left, const void *right) {
    const ks_listed_spiral *a = left, *b = right;
    if (a->variant != b->variant)
        return a->variant < b->variant ? -1 : 1;
    return a->cloud < b->cloud ? -1 : a->cloud > b->cloud;
}

/* Ends the table with the rings of every listed spiral, in order. */
static ks_result list_rings(ks_scratch *scratch, ks_env *env) {
    for (size_t i = 0; i < scratch->spirals.count; i++) {
        const ks_listed_spiral *spiral = &scratch->spirals.items[i];
        KS_TRY(KS_RESERVE(env, scratch->cells, scratch->cells.count + spiral->rings));
        for (uint32_t number = 0; number < spiral->rings; number++)
            memcpy(&scratch->cells.items[scratch->cells.count++],
                   &(struct ks_ring){.cloud = spiral->cloud, .number = number},
                   sizeof(struct ks_ring));
    }
    return KS_OK;
}

static void draw_listed(const ks_recorder *rec) {
    ks_scratch *scratch = &rec->renderer->scratch;
    const ks_view *view = &rec->targets->viewpoint.view;
    const ks_listed_spiral *spiral = scratch->spirals.items, *end = spiral + scratch->spirals.count;
    struct ks_spiral_pass pass = {
        .first_ring = (uint32_t)scratch->cells.count,
        .huge_slices = KS_GROUP * KS_MIN(KS_DIV_UP(view->width * view->height, SLICE_PIXELS), 1023),
    };
    qsort(scratch->spirals.items, scratch->spirals.count, sizeof *spiral, by_variant);
    if (!KS_STEP(rec->cmd, list_rings(scratch, &rec->renderer->env)))
        return;
    const ks_binding table = ks_recorder_table(rec, scratch->cells.items, scratch->cells.count);
    while (spiral < end) {
        const uint64_t variant = spiral->variant;
        uint32_t rings = 0;
        pass.list_size = 0;
        do {
            rings += spiral->rings;
            pass.list_size += spiral->patches;
        } while (++spiral < end && spiral->variant == variant &&
                 pass.list_size + spiral->patches <= MOST_PATCHES);
        draw_pass(rec, &pass, variant, rings, table);
        pass.first_ring += rings;
    }
}

/* A rehearsal makes the pipelines for whatever may come into view. */
static ks_result list_spiral(const ks_recorder *rec, const ks_spiral_desc *desc) {
    ks_scratch *scratch = &rec->renderer->scratch;
    const ks_viewpoint *viewpoint = &rec->targets->viewpoint;
    ks_cloud_cells cells;
    const uint64_t variant = ks_cloud_describe(viewpoint, desc, rec->scene->time, &cells);
    if (rec->cmd->handle && !ks_cloud_is_in_view(&cells.cloud, desc, viewpoint))
        return KS_OK;
    KS_TRY(KS_RESERVE(&rec->renderer->env, scratch->spirals, scratch->spirals.count + 1));
    KS_TRY(KS_RESERVE(&rec->renderer->env, scratch->cells,
                      scratch->cells.count + KS_MOST_CLOUD_CELLS));
    scratch->spirals.items[scratch->spirals.count++] =
        (ks_listed_spiral){variant, (uint32_t)scratch->cells.count, ks_cloud_rings(&cells.cloud),
                           ks_cloud_patches(&cells.cloud)};
    scratch->cells.count += ks_cloud_pack(&cells, &scratch->cells.items[scratch->cells.count]);
    return KS_OK;
}

void ks_draw_spirals(const ks_recorder *rec) {
    ks_scratch *scratch = &rec->renderer->scratch;
    const ks_slots *spirals = &rec->scene->spirals;
    const size_t slots = spirals->slots.count;
    for (size_t next = 0; next < slots && rec->cmd->result == KS_OK;) {
        scratch->spirals.count = scratch->cells.count = 0;
        for (; next < slots && scratch->cells.count < TABLE_CELLS; next++) {
            const ks_spiral_desc *desc = ks_slots_at(spirals, ks_recorder_order(rec, next, slots));
            if (desc && ks_recorder_draws(rec, desc->blend, desc->layers) &&
                !KS_STEP(rec->cmd, list_spiral(rec, desc)))
                return;
        }
        if (scratch->spirals.count)
            draw_listed(rec);
    }
}
