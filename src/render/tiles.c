#include "render/tiles.h"

#include "render/canvas.h"

static VkDeviceSize tile_count(const ks_view *view) {
    return (VkDeviceSize)KS_DIV_UP(view->width, KS_TILE) * KS_DIV_UP(view->height, KS_TILE);
}

/* As trail/bins.glsl lays them out. */
static VkDeviceSize bin_bytes(const struct ks_batch *block, VkDeviceSize tiles) {
    const VkDeviceSize chunks = tiles + block->max_entries / KS_CHUNK;
    return sizeof(struct ks_bins) +
           sizeof(uint32_t) * (tiles + block->max_pieces + 2 * chunks + block->max_entries);
}

static void bin(const ks_shot *shot, uint32_t variant, ks_set set, VkDeviceSize pieces) {
    ks_cmd *cmd = shot->cmd;
    const ks_buffer *bins = &shot->renderer->bins;
    ((uint32_t *)(void *)set.push)[0] = 0;
    ks_cmd_dispatch_indirect(cmd, SHADER_TRAIL_BIN_COMP, variant, &set, &shot->renderer->work,
                             pieces);
    ks_cmd_barrier(cmd, KS_COMPUTE, KS_COMPUTE);
    ks_cmd_dispatch_indirect(cmd, SHADER_TRAIL_ALLOT_COMP, 0, &set, bins,
                             offsetof(struct ks_bins, allot));
    ks_cmd_barrier(cmd, KS_COMPUTE, KS_COMPUTE);
    ((uint32_t *)(void *)set.push)[0] = 1;
    ks_cmd_dispatch_indirect(cmd, SHADER_TRAIL_BIN_COMP, variant, &set, bins,
                             offsetof(struct ks_bins, list));
    ks_cmd_barrier(cmd, KS_COMPUTE, KS_COMPUTE);
}

void ks_draw_tiles(const ks_shot *shot, const ks_trail_batch *batch,
                   ks_binding bindings[KS_MAX_BINDINGS], VkDeviceSize pieces) {
    static const VkDeviceSize lists[] = {offsetof(struct ks_bins, chunks),
                                         offsetof(struct ks_bins, loose)};
    ks_cmd *cmd = shot->cmd;
    ks_buffer *bins = &shot->renderer->bins;
    const ks_blend blend = batch->set->desc.blend;
    const VkDeviceSize tiles = tile_count(&shot->canvas->viewpoint.view);
    if (!ks_shot_reserve(shot, bins, "kiseki bins", bin_bytes(&batch->block, tiles),
                         KS_TEXELS_NONE))
        return;
    ks_cmd_barrier(cmd, KS_COMPUTE, KS_TRANSFER);
    ks_cmd_zero(cmd, ks_buffer_range(bins, 0, sizeof(struct ks_bins) + tiles * sizeof(uint32_t)));
    ks_cmd_barrier(cmd, KS_TRANSFER, KS_COMPUTE);

    const ks_shader_id shader =
        shot->renderer->packed ? SHADER_TRAIL_TILE_COMP_PACKED : SHADER_TRAIL_TILE_COMP;
    bindings[KS_BIND_BINS] = ks_storage(ks_buffer_whole(bins));
    for (uint32_t band = 0; band < ks_canvas_bands(shot, blend); band++) {
        ks_set set = ks_canvas_set(shot, blend, band, bindings);
        if (band == 0)
            bin(shot, batch->variant & KS_SHEET, set, pieces);
        for (((uint32_t *)(void *)set.push)[2] = 0;
             ((uint32_t *)(void *)set.push)[2] < KS_COUNT(lists);
             ((uint32_t *)(void *)set.push)[2]++) {
            ks_cmd_dispatch_indirect(cmd, shader, batch->variant & KS_PIXEL_BITS, &set, bins,
                                     lists[((uint32_t *)(void *)set.push)[2]]);
            ks_cmd_barrier(cmd, KS_COMPUTE, KS_COMPUTE);
        }
    }
}
