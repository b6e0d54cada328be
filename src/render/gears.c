/* Gears: cull and generate each page in compute, then draw it indirectly. Pages keep their order,
 * so that the earlier gear wins a tie in depth. */
#include "render/passes.h"

#define WORK_BYTES (KS_GEAR_WORK_WORDS * sizeof(uint32_t))

/* No gear needs more than 7 instances for each tooth, and 20 for its bore. */
static VkDeviceSize instance_bytes(const ks_gear_page *page) {
    return sizeof(uint32_t) *
           (7 * page->teeth + 20 * page->used + KS_MARKER_INSTANCES * page->marked);
}

static void bind_page(const ks_shot *shot, const ks_gear_page *page, ks_gear_scratch *scratch,
                      ks_binding *bindings) {
    const struct ks_gear_batch batch = {page->used, shot->renderer->tuning.traced_tooth};
    const VkDeviceSize drawn_bytes = page->used * sizeof(uvec4) * KS_DRAWN_GEAR_CELLS;
    ks_shot_reserve(shot, &scratch->work, "kiseki gear work", WORK_BYTES, KS_TEXELS_NONE);
    ks_shot_reserve(shot, &scratch->drawn, "kiseki gear sections", drawn_bytes, KS_TEXELS_4);
    ks_shot_reserve(shot, &scratch->instances, "kiseki gear instances", instance_bytes(page),
                    KS_TEXELS_NONE);
    bindings[KS_BIND_FRAME] = ks_uniform(shot->canvas->uniform);
    bindings[KS_BIND_ITEM] = ks_uniform(ks_cmd_stage(shot->cmd, &batch, sizeof batch));
    bindings[KS_BIND_TALLY] = ks_storage(ks_buffer_whole(&shot->canvas->tally));
    bindings[KS_BIND_INSTANCES] = ks_storage(ks_buffer_whole(&scratch->instances));
    bindings[KS_BIND_WORK] = ks_storage(ks_buffer_whole(&scratch->work));
    bindings[KS_BIND_OUTPUT] = ks_storage(ks_buffer_whole(&scratch->drawn));
    bindings[KS_BIND_OUTPUT_TEXELS] = ks_texels_of(&scratch->drawn);
    bindings[KS_BIND_RECORDS] = ks_shot_store(shot, &page->store);
    ks_bind_host_depth(shot, bindings);
}

static void generate(const ks_shot *shot, const ks_gear_page *pages, size_t count, ks_set *sets) {
    ks_cmd *cmd = shot->cmd;
    ks_gear_scratch *scratch = shot->renderer->gear_scratch;
    ks_cmd_barrier(cmd, KS_COMPUTE | KS_DRAW, KS_TRANSFER | KS_COMPUTE);
    for (size_t i = 0; i < count; i++) {
        ks_binding bindings[KS_MAX_BINDINGS] = {0};
        bind_page(shot, &pages[i], &scratch[i], bindings);
        sets[i] = ks_cmd_set(cmd, bindings, KS_MAX_BINDINGS);
        ks_cmd_zero(cmd, ks_buffer_range(&scratch[i].work, 0, WORK_BYTES));
    }
    ks_cmd_barrier(cmd, KS_TRANSFER, KS_COMPUTE | KS_DRAW);
    for (size_t i = 0; i < count; i++) {
        ks_cmd_dispatch(cmd, SHADER_GEAR_CULL_COMP, 0, &sets[i], KS_DIV_UP(pages[i].used, KS_GROUP),
                        1);
        ks_cmd_barrier(cmd, KS_COMPUTE, KS_COMPUTE);
    }
    for (size_t i = 0; i < count; i++)
        ks_cmd_dispatch(cmd, SHADER_GEAR_LIST_COMP, 0, &sets[i], KS_DIV_UP(pages[i].used, KS_GROUP),
                        1);
    ks_cmd_barrier(cmd, KS_COMPUTE, KS_COMPUTE | KS_DRAW);
}

void ks_generate_gears(const ks_shot *shot, const ks_gear_page *page,
                       ks_binding bindings[KS_MAX_BINDINGS]) {
    ks_set set;
    generate(shot, page, 1, &set);
    bind_page(shot, page, shot->renderer->gear_scratch, bindings);
}

/* It has a buffer to itself, since Mesa 22 ignores the offset of indices in an indirect draw. */
static void make_indices(ks_cmd *cmd, ks_buffer *buffer) {
    static const uint16_t quad[6] = {0, 1, 2, 0, 2, 3};
    const size_t count = KS_COUNT(quad) * KS_GEAR_QUADS;
    const ks_buffer_desc desc = {"kiseki gear indices", count * sizeof *quad, KS_PLACE_UPLOAD,
                                 KS_TEXELS_NONE};
    if (buffer->handle || !KS_STEP(cmd, ks_buffer_create(cmd->gpu, &desc, buffer)))
        return;
    uint16_t *indices = buffer->memory.range.mapped;
    for (size_t i = 0; i < count; i++)
        indices[i] = (uint16_t)(i / 6 * 4 + quad[i % 6]);
}

static ks_program traced_program(const ks_shot *shot) {
    const ks_viewpoint *viewpoint = &shot->canvas->viewpoint;
    return (ks_program){
        .vertex = SHADER_GEAR_TRACED_VERT,
        .fragment =
            shot->depth.samples ? SHADER_GEAR_TRACED_FRAG_BEHIND_HOST : SHADER_GEAR_TRACED_FRAG,
        .variant = (shot->depth.samples > 1 ? KS_HOST_SAMPLES : 0) | ks_gear_variant(shot->canvas) |
                   (viewpoint->look.fog > 0 ? KS_FOGGED : 0),
        .depth = viewpoint->frame.perspective ? VK_COMPARE_OP_GREATER : VK_COMPARE_OP_LESS,
    };
}

static ks_program mesh_program(const ks_shot *shot, const ks_gear_page *page) {
    static const ks_vertex_input instances = {
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
        .buffers = {{0, sizeof(uint32_t), VK_VERTEX_INPUT_RATE_INSTANCE}},
        .attributes = {{0, 0, VK_FORMAT_R32_UINT, 0}},
    };
    const ks_viewpoint *viewpoint = &shot->canvas->viewpoint;
    const ks_program traced = traced_program(shot);
    return (ks_program){
        .vertex = SHADER_GEAR_GEAR_VERT,
        .fragment = shot->depth.samples ? SHADER_GEAR_GEAR_FRAG_BEHIND_HOST : SHADER_GEAR_GEAR_FRAG,
        .variant = traced.variant | (page->marked ? KS_MARKED : 0),
        .depth = traced.depth,
        .cull = viewpoint->mirrored ? VK_CULL_MODE_FRONT_BIT : VK_CULL_MODE_BACK_BIT,
        .input = &instances,
    };
}

static void draw_round(const ks_shot *shot, const ks_gear_page *pages, size_t count, ks_load load) {
    ks_cmd *cmd = shot->cmd;
    const ks_canvas *canvas = shot->canvas;
    const ks_gear_scratch *scratch = shot->renderer->gear_scratch;
    ks_set sets[KS_GEAR_ROUND];
    generate(shot, pages, count, sets);

    ks_rendering pass = {
        .colors = {&canvas->gear_color},
        .depth = &canvas->gear_depth,
        .load = load,
        .clear_depth = 1 - canvas->viewpoint.frame.perspective,
    };
    ks_cmd_begin_pass(cmd, &pass);
    KS_CMD(cmd, BindIndexBuffer, shot->renderer->gear_indices.handle, 0, VK_INDEX_TYPE_UINT16);
    for (size_t i = 0; i < count; i++) {
        const ks_program mesh = mesh_program(shot, &pages[i]), traced = traced_program(shot);
        ks_cmd_use(cmd, &mesh, &sets[i]);
        KS_CMD(cmd, BindVertexBuffers, 0, 1, &scratch[i].instances.handle, &(VkDeviceSize){0});
        ks_cmd_draw_indexed_indirect(cmd, &scratch[i].work, 0);
        if (canvas->viewpoint.view.lod) {
            ks_cmd_use(cmd, &traced, &sets[i]);
            ks_cmd_draw_indirect(cmd, &scratch[i].work,
                                 KS_GEAR_WORK_TRACED_DRAW * sizeof(uint32_t));
        }
    }
    ks_cmd_end_pass(cmd, &pass);
}

void ks_draw_gears(const ks_shot *shot) {
    ks_canvas *canvas = shot->canvas;
    const uint32_t samples = canvas->viewpoint.look.antialias ? 4 : 1;
    if (!canvas->gears ||
        !ks_shot_reserve_image(shot, &canvas->gear_color, "kiseki gears",
                               VK_FORMAT_R16G16B16A16_SFLOAT, samples) ||
        !ks_shot_reserve_image(shot, &canvas->gear_depth, "kiseki gear depth", VK_FORMAT_D32_SFLOAT,
                               samples))
        return;
    make_indices(shot->cmd, &shot->renderer->gear_indices);
    const size_t pages = shot->scene->gear_pages.count;
    for (size_t first = 0; first < pages; first += KS_GEAR_ROUND)
        draw_round(shot, &shot->scene->gear_pages.items[first],
                   KS_MIN(pages - first, KS_GEAR_ROUND), first ? KS_LOAD_KEEP : KS_LOAD_CLEAR);
}
