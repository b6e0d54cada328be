/* Where the host's geometry covers part of a multisampled pixel, it hides that part of the light.
 */
#include "embed/host/stage.h"
#include "host_shaders.h"

static const target_desc DESC = {HALF, {8, 4}, .multisampled = true};
static host h;
static VkPipeline veil;

#define STATE(type, name, ...)                                                      \
    &(VkPipeline##type##StateCreateInfo) {                                          \
        .sType = VK_STRUCTURE_TYPE_PIPELINE_##name##_STATE_CREATE_INFO, __VA_ARGS__ \
    }

/* A pipeline that puts some samples of every pixel at the near plane. */
static void create_veil(VkPipelineLayout layout, VkShaderModule module, VkSampleMask samples) {
    const VkViewport viewport = {0, 0, (float)DESC.size.width, (float)DESC.size.height, 0, 1};
    const VkPipelineRenderingCreateInfo formats = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = 1,
        .pColorAttachmentFormats = &DESC.format,
        .depthAttachmentFormat = VK_FORMAT_D32_SFLOAT,
    };
    const VkPipelineShaderStageCreateInfo shader = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = VK_SHADER_STAGE_VERTEX_BIT,
        .module = module,
        .pName = "main",
    };
    const VkPipelineColorBlendAttachmentState unwritten = {0};
    const VkRect2D all = {.extent = DESC.size};
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &formats,
        .stageCount = 1,
        .pStages = &shader,
        .pVertexInputState = STATE(VertexInput, VERTEX_INPUT, .flags = 0),
        .pInputAssemblyState =
            STATE(InputAssembly, INPUT_ASSEMBLY, .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
        .pViewportState = STATE(Viewport, VIEWPORT, .viewportCount = 1, .pViewports = &viewport,
                                .scissorCount = 1, .pScissors = &all),
        .pRasterizationState = STATE(Rasterization, RASTERIZATION, .lineWidth = 1),
        .pMultisampleState =
            STATE(Multisample, MULTISAMPLE, .rasterizationSamples = 4, .pSampleMask = &samples),
        .pDepthStencilState =
            STATE(DepthStencil, DEPTH_STENCIL, .depthTestEnable = VK_TRUE,
                  .depthWriteEnable = VK_TRUE, .depthCompareOp = VK_COMPARE_OP_ALWAYS),
        .pColorBlendState =
            STATE(ColorBlend, COLOR_BLEND, .attachmentCount = 1, .pAttachments = &unwritten),
        .layout = layout,
    };
    assert_vk(vkCreateGraphicsPipelines(h.desc.device, VK_NULL_HANDLE, 1, &info, NULL, &veil));
}

static void draw_veil(VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, veil);
    vkCmdDraw(commands, 3, 1, 0, 0);
}

static void check_veils(VkPipelineLayout layout, VkShaderModule module) {
    const struct {
        VkSampleMask hidden;
        double light;
    } cases[] = {{0x8, 0.75}, {0x3, 0.5}, {0xd, 0.25}, {0xf, 0}};
    const ks_trails_desc style = ribbon_style(8);
    ks_renderer *renderer;
    ks_scene *scene;
    ks_trails set;
    frame f;
    assert_ok(ks_renderer_create(&test_host, &h.desc, &renderer));
    assert_ok(ks_scene_create(&test_host, &scene));
    assert_ok(ks_trails_create(scene, &style, &set));
    assert_ok(ribbon_lay(scene, set, 0, 5));
    frame_create(&f, &h, DESC, (conventions){0});
    f.draw_more = draw_veil;
    for (size_t i = 0; i < KS_COUNT(cases); i++) {
        create_veil(layout, module, cases[i].hidden);
        frame_draw(&f, &h, renderer, scene);
        assert_near(target_pixel(&f.target, 6, 2).x, f.sky.x + cases[i].light, 0.003);
        vkDestroyPipeline(h.desc.device, veil, NULL);
    }
    frame_destroy(&f);
    ks_scene_destroy(scene);
    ks_renderer_destroy(renderer);
}

TEST(each_sample_of_depth_hides_a_quarter_of_the_light) {
    const VkPipelineLayoutCreateInfo empty = {.sType =
                                                  VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO};
    const VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = host_shaders->bytes,
                                           .pCode = host_shaders->words};
    VkPipelineLayout layout;
    VkShaderModule module;
    host_open(&h, HOST_FULL);
    assert_vk(vkCreatePipelineLayout(h.desc.device, &empty, NULL, &layout));
    assert_vk(vkCreateShaderModule(h.desc.device, &code, NULL, &module));
    check_veils(layout, module);
    vkDestroyShaderModule(h.desc.device, module, NULL);
    vkDestroyPipelineLayout(h.desc.device, layout, NULL);
    host_close(&h);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_sample_of_depth_hides_a_quarter_of_the_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
