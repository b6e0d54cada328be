/* The engine's own geometry: pillars, and small cubes that fly round them. */
#include <math.h>
#include <string.h>

#include "engine.h"

static const uint32_t vertex_code[] =
#include "cube.vert.inc"
    ;
static const uint32_t fragment_code[] =
#include "cube.frag.inc"
    ;

typedef struct box {
    float world_to_clip[16], center[4], half_size[4], color[4];
} box;

void world_update(world *w, double time, VkExtent2D size) {
    const double turn = 0.5 + 0.1 * time, tilt = 0.3, distance = 11, zoom = 3, near_plane = 0.1;
    const double s = sin(turn), c = cos(turn), st = sin(tilt), ct = cos(tilt);
    *w = (world){
        .time = time,
        .view = {c, -s * st, s * ct, 0, 0, ct, st, 0, -s, -c * st, c * ct, 0, 0, 0, -distance, 1},
        .projection =
            {[0] = zoom * size.height / size.width, [5] = -zoom, [11] = -1, [14] = near_plane},
    };
    for (int i = 0; i < MOVERS; i++) {
        const float hue = 6.283f * (float)i / MOVERS, angle = 1.3f * (float)time + 4 * hue;
        const float radius = 3.4f + 0.7f * sinf(2 * hue);
        w->movers[i] = (mover){
            {radius * cosf(angle), 0.2f + 1.3f * sinf(1.7f * (float)time + hue),
             radius * sinf(angle)},
            {0.5f + 0.47f * cosf(hue), 0.3f + 0.22f * sinf(hue), 0.5f - 0.47f * cosf(hue), 1},
        };
    }
}

static VkPipelineShaderStageCreateInfo create_stage(const engine *e, VkShaderStageFlagBits kind,
                                                    const uint32_t *code, size_t bytes) {
    VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = kind,
        .pName = "main"};
    const VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0,
                                           bytes, code};
    CHECK(vkCreateShaderModule(e->device, &info, NULL, &stage.module));
    return stage;
}

#define STATE(type, name, ...)                                                      \
    &(VkPipeline##type##StateCreateInfo) {                                          \
        .sType = VK_STRUCTURE_TYPE_PIPELINE_##name##_STATE_CREATE_INFO, __VA_ARGS__ \
    }

void cubes_create(engine *e) {
    const VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(box)},
    };
    CHECK(vkCreatePipelineLayout(e->device, &layout, NULL, &e->layout));
    const VkPipelineShaderStageCreateInfo stages[] = {
        create_stage(e, VK_SHADER_STAGE_VERTEX_BIT, vertex_code, sizeof vertex_code),
        create_stage(e, VK_SHADER_STAGE_FRAGMENT_BIT, fragment_code, sizeof fragment_code),
    };
    const VkPipelineRenderingCreateInfo formats = {VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                   NULL,
                                                   0,
                                                   1,
                                                   &e->color.format,
                                                   DEPTH_FORMAT,
                                                   VK_FORMAT_UNDEFINED};
    const VkPipelineColorBlendAttachmentState replace = {.colorWriteMask = 0xf};
    const VkDynamicState varying[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &formats,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState = STATE(VertexInput, VERTEX_INPUT, .vertexBindingDescriptionCount = 0),
        .pInputAssemblyState =
            STATE(InputAssembly, INPUT_ASSEMBLY, .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
        .pViewportState = STATE(Viewport, VIEWPORT, .viewportCount = 1, .scissorCount = 1),
        .pRasterizationState = STATE(Rasterization, RASTERIZATION, .lineWidth = 1),
        .pMultisampleState = STATE(Multisample, MULTISAMPLE, .rasterizationSamples = 1),
        .pDepthStencilState =
            STATE(DepthStencil, DEPTH_STENCIL, .depthTestEnable = VK_TRUE,
                  .depthWriteEnable = VK_TRUE, .depthCompareOp = VK_COMPARE_OP_GREATER),
        .pColorBlendState =
            STATE(ColorBlend, COLOR_BLEND, .attachmentCount = 1, .pAttachments = &replace),
        .pDynamicState = STATE(Dynamic, DYNAMIC, .dynamicStateCount = 2, .pDynamicStates = varying),
        .layout = e->layout,
    };
    CHECK(vkCreateGraphicsPipelines(e->device, VK_NULL_HANDLE, 1, &info, NULL, &e->pipeline));
    vkDestroyShaderModule(e->device, stages[0].module, NULL);
    vkDestroyShaderModule(e->device, stages[1].module, NULL);
}

static void draw_box(const engine *e, VkCommandBuffer commands, const world *w, box shape) {
    for (int i = 0; i < 16; i++)
        for (int k = 0; k < 4; k++)
            shape.world_to_clip[i] +=
                (float)(w->projection[4 * k + i % 4] * w->view[i / 4 * 4 + k]);
    vkCmdPushConstants(commands, e->layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof shape, &shape);
    vkCmdDraw(commands, 36, 1, 0, 0);
}

void cubes_draw(const engine *e, VkCommandBuffer commands, const world *w) {
    const VkViewport viewport = {0, 0, (float)e->size.width, (float)e->size.height, 0, 1};
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &(VkRect2D){.extent = e->size});
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, e->pipeline);

    draw_box(e, commands, w,
             (box){.center = {0, -1.7f},
                   .half_size = {2.3f, 0.15f, 2.3f},
                   .color = {0.04f, 0.045f, 0.06f}});
    for (int i = 0; i < 4; i++)
        draw_box(e, commands, w,
                 (box){.center = {i & 1 ? 1.3f : -1.3f, 0.35f, i & 2 ? 1.3f : -1.3f},
                       .half_size = {0.3f, 1.9f, 0.3f},
                       .color = {0.13f, 0.13f, 0.15f}});
    for (const mover *m = w->movers; m < w->movers + MOVERS; m++) {
        box cube = {.half_size = {0.1f, 0.1f, 0.1f}};
        memcpy(cube.center, m->position, sizeof m->position);
        memcpy(cube.color, m->color, sizeof m->color);
        draw_box(e, commands, w, cube);
    }
}
