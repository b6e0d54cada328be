/* Point clouds: sort tiles, then the patches of those tiles, then draw each list in its own way. */
#include "render/canvas.h"
#include "render/cloud.h"
#include "render/passes.h"

enum {
    MOST_SECTORS = 256,
    SLICE_PIXELS = 16384, /* the most of one disc that an invocation draws */
};

static VkDeviceSize arguments_of(uint32_t list) {
    return list * sizeof(uvec4);
}

static void sort_cells(const ks_shot *shot, const struct ks_cloud *cloud, uint32_t variant,
                       ks_set set) {
    ks_cmd *cmd = shot->cmd;
    const ks_buffer *work = &shot->renderer->work;
    const ks_view *view = &shot->canvas->viewpoint.view;
    ks_cmd_barrier(cmd, KS_DEVICE, KS_TRANSFER | KS_COMPUTE);
    ks_cmd_zero(cmd, ks_buffer_range(work, 0, arguments_of(KS_LISTS)));
    ks_cmd_barrier(cmd, KS_TRANSFER, KS_COMPUTE);
    ((uint32_t *)(void *)set.push)[0] = 0;
    ((uint32_t *)(void *)set.push)[1] =
        KS_GROUP * KS_MIN(KS_DIV_UP(view->width * view->height, SLICE_PIXELS), 1023);
    ks_cmd_dispatch(cmd, SHADER_SPIRAL_SORT_COMP, variant, &set, MOST_SECTORS / KS_GROUP,
                    ks_cloud_rings(cloud));
    ks_cmd_barrier(cmd, KS_COMPUTE, KS_COMPUTE);
    ((uint32_t *)(void *)set.push)[0] = 1;
    ks_cmd_dispatch_indirect(cmd, SHADER_SPIRAL_SORT_COMP, variant, &set, work,
                             arguments_of(KS_LIST_TILES));
    ks_cmd_barrier(cmd, KS_COMPUTE, KS_COMPUTE);
}

static void draw_spiral(const ks_shot *shot, const ks_spiral_desc *desc) {
    ks_cmd *cmd = shot->cmd;
    ks_buffer *work = &shot->renderer->work;
    struct ks_cloud cloud;
    const uint32_t variant =
        ks_canvas_variant(shot, desc->blend) |
        ks_cloud_describe(&shot->canvas->viewpoint, desc, shot->scene->time, &cloud);
    const VkDeviceSize bytes =
        arguments_of(KS_LISTS) + sizeof(uint32_t) * KS_LISTS * cloud.list_size;
    if (!ks_shot_reserve(shot, work, "kiseki work", bytes, KS_TEXELS_NONE))
        return;
    ks_binding bindings[KS_MAX_BINDINGS] = {
        [KS_BIND_ITEM] = ks_uniform(ks_cmd_stage(cmd, &cloud, sizeof cloud)),
        [KS_BIND_WORK] = ks_storage(ks_buffer_range(work, 0, bytes)),
    };
    const ks_shader_id shader =
        shot->renderer->packed ? SHADER_SPIRAL_DRAW_COMP_PACKED : SHADER_SPIRAL_DRAW_COMP;
    for (uint32_t band = 0; band < ks_canvas_bands(shot, desc->blend); band++) {
        const ks_set set = ks_canvas_set(shot, desc->blend, band, bindings);
        if (band == 0)
            sort_cells(shot, &cloud, variant & (KS_RAMPED | KS_MANY_STOPS), set);
        for (uint32_t list = KS_LIST_MERGED; list < KS_LISTS; list++) {
            const uint32_t kind = KS_MIN(list, KS_LIST_SMALL); /* one shader draws all discs */
            ks_set own = set;
            ((uint32_t *)(void *)own.push)[2] = list;
            ks_cmd_dispatch_indirect(cmd, shader, variant | kind << KS_KIND_SHIFT, &own, work,
                                     arguments_of(list));
            ks_cmd_barrier(cmd, KS_COMPUTE, KS_COMPUTE);
        }
    }
}

void ks_draw_spirals(const ks_shot *shot) {
    const ks_slots *spirals = &shot->scene->spirals;
    for (size_t i = 0; i < spirals->slots.count; i++) {
        const ks_spiral_desc *desc =
            ks_slots_at(spirals, ks_shot_order(shot, i, spirals->slots.count));
        if (desc)
            draw_spiral(shot, desc);
    }
}
