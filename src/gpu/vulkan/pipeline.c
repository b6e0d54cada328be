#include "gpu/vulkan/vulkan.h"

enum {
    SWIFTSHADER = 0x1ae0 /* its vendorID */
};

ks_result ks_vk_make_layout(ks_gpu *gpu, ks_layout *layout) {
    VkDescriptorSetLayoutBinding bindings[KS_MAX_BINDINGS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < KS_MAX_BINDINGS; i++) {
        const VkDescriptorType type = layout->signature.types[i];
        if (type)
            bindings[count++] = (VkDescriptorSetLayoutBinding){i, type, 1, KS_SHADER_STAGES, NULL};
    }
    const VkDescriptorSetLayoutCreateInfo set_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = count,
        .pBindings = bindings,
    };
    KS_TRY(KS_VK_CREATE(gpu, DescriptorSetLayout, &set_info, &layout->set));
    const VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &layout->set,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){KS_SHADER_STAGES, 0, KS_PUSH_BYTES},
    };
    const ks_result result = KS_VK_CREATE(gpu, PipelineLayout, &info, &layout->pipeline);
    if (result != KS_OK)
        KS_VK_DESTROY(gpu, DescriptorSetLayout, layout->set);
    return result;
}

static ks_result create_stage(ks_gpu *gpu, const ks_signature *signature,
                              const ks_pipeline *pipeline, ks_shader_id id,
                              VkShaderStageFlagBits kind, const VkSpecializationInfo *variant,
                              VkPipelineShaderStageCreateInfo *stage) {
    /* With plain constants SwiftShader drops the other variants' code, and the validation layer
     * remembers what it has checked, which halves the time of a test on lavapipe. */
    const bool is_cpu = gpu->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
               swiftshader = gpu->properties.vendorID == SWIFTSHADER;
    const bool may_be_validated = gpu->properties.vendorID == VK_VENDOR_ID_MESA ||
                                  gpu->desc.features & KS_FEATURE_DEBUG_UTILS;
    const ks_spirv_changes rounds[] = {
        {.output = kind == VK_SHADER_STAGE_FRAGMENT_BIT ? pipeline->program.output : 0,
         .stored = pipeline->program.stored,
         .unviewed = signature->unviewed},
        {.constants = is_cpu ? variant->pData : NULL,
         .workaround = swiftshader        ? ks_spirv_suit_swiftshader
                       : may_be_validated ? ks_spirv_empty_headers
                                          : NULL},
    };
    ks_shader shader = gpu->shaders[id - 1];
    uint32_t *owned = NULL;
    for (size_t i = 0; i < KS_COUNT(rounds); i++)
        KS_TRY(ks_spirv_change(gpu->env, &shader, rounds[i], &owned));
    const VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = shader.bytes,
                                           .pCode = shader.words};
    VkShaderModule module;
    const ks_result result = KS_VK_CREATE(gpu, ShaderModule, &info, &module);
    ks_free(gpu->env, owned);
    KS_TRY(result);
    *stage = (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = kind,
        .module = module,
        .pName = "main",
        .pSpecializationInfo = variant,
    };
    return KS_OK;
}

static VkPipelineColorBlendAttachmentState blend_state(ks_mix mix) {
    const VkBlendFactor source =
        mix == KS_MIX_MULTIPLY ? VK_BLEND_FACTOR_ZERO : VK_BLEND_FACTOR_ONE;
    const VkBlendFactor target = mix == KS_MIX_MULTIPLY ? VK_BLEND_FACTOR_SRC_COLOR
                                 : mix == KS_MIX_SCREEN ? VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR
                                 : mix == KS_MIX_OVER || mix == KS_MIX_TINT
                                     ? VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA
                                     : VK_BLEND_FACTOR_ONE;
    return (VkPipelineColorBlendAttachmentState){
        .blendEnable = mix != KS_MIX_REPLACE && mix != KS_MIX_NOTHING,
        .srcColorBlendFactor = source,
        .dstColorBlendFactor = target,
        .srcAlphaBlendFactor = source,
        .dstAlphaBlendFactor = target,
        .colorWriteMask = mix == KS_MIX_NOTHING ? 0
                          : mix == KS_MIX_TINT  ? 0x7
                                                : 0xf,
    };
}

static VkPipelineVertexInputStateCreateInfo input_state(const ks_vertex_input *input) {
    uint32_t buffers = 0, attributes = 0;
    while (buffers < KS_COUNT(input->buffers) && input->buffers[buffers].stride)
        buffers++;
    while (attributes < KS_COUNT(input->attributes) && input->attributes[attributes].format)
        attributes++;
    return (VkPipelineVertexInputStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = buffers,
        .pVertexBindingDescriptions = input->buffers,
        .vertexAttributeDescriptionCount = attributes,
        .pVertexAttributeDescriptions = input->attributes,
    };
}

static ks_result create_graphics(ks_gpu *gpu, ks_pipeline *pipeline,
                                 const VkPipelineShaderStageCreateInfo stages[2]) {
    const ks_program *program = &pipeline->program;
    const ks_surface *surface = &pipeline->surface;
    const uint32_t color_count = 1 + surface->extra_colors;
    VkPipelineColorBlendAttachmentState blends[KS_MAX_COLORS] = {0};
    blends[program->output] = blend_state(program->mix);
    const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    static const ks_vertex_input triangles = {.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const ks_vertex_input *vertices = program->input ? program->input : &triangles;

    const VkPipelineRenderingCreateInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .viewMask = surface->view_mask,
        .colorAttachmentCount = color_count,
        .pColorAttachmentFormats = surface->colors,
        .depthAttachmentFormat = surface->depth,
        .stencilAttachmentFormat = surface->stencil,
    };
    const VkPipelineVertexInputStateCreateInfo input = input_state(vertices);
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = vertices->topology,
    };
    const VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1,
    };
    const VkPipelineRasterizationStateCreateInfo raster = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = program->cull,
        .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .lineWidth = 1,
    };
    const VkPipelineMultisampleStateCreateInfo multisample = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = surface->samples,
    };
    const VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = program->depth != VK_COMPARE_OP_NEVER,
        .depthWriteEnable = program->depth != VK_COMPARE_OP_NEVER && !program->keeps_depth,
        .depthCompareOp = program->depth,
    };
    const VkPipelineColorBlendStateCreateInfo blending = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = color_count,
        .pAttachments = blends,
    };
    const VkPipelineDynamicStateCreateInfo dynamic_state = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = KS_COUNT(dynamic),
        .pDynamicStates = dynamic,
    };
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = surface->render_pass ? NULL : &rendering,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &raster,
        .pMultisampleState = &multisample,
        .pDepthStencilState = &depth,
        .pColorBlendState = &blending,
        .pDynamicState = &dynamic_state,
        .layout = pipeline->layout,
        .renderPass = surface->render_pass,
        .subpass = surface->subpass,
    };
    return KS_VK(gpu, CreateGraphicsPipelines, gpu->device, gpu->desc.pipeline_cache, 1, &info,
                 gpu->allocator, &pipeline->handle);
}

/* The caller destroys the stages' modules. */
static ks_result create(ks_gpu *gpu, const ks_signature *signature, ks_pipeline *pipeline,
                        VkPipelineShaderStageCreateInfo stages[2]) {
    const ks_program *program = &pipeline->program;
    static const VkSpecializationMapEntry entries[] = {{0, 0, 4}, {1, 4, 4}};
    const uint32_t halves[] = {(uint32_t)program->variant, (uint32_t)(program->variant >> 32)};
    const VkSpecializationInfo variant = {KS_COUNT(entries), entries, sizeof halves, halves};
    if (!program->compute) {
        KS_TRY(create_stage(gpu, signature, pipeline, program->vertex, VK_SHADER_STAGE_VERTEX_BIT,
                            &variant, &stages[0]));
        KS_TRY(create_stage(gpu, signature, pipeline, program->fragment,
                            VK_SHADER_STAGE_FRAGMENT_BIT, &variant, &stages[1]));
        return create_graphics(gpu, pipeline, stages);
    }
    KS_TRY(create_stage(gpu, signature, pipeline, program->compute, VK_SHADER_STAGE_COMPUTE_BIT,
                        &variant, &stages[0]));
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = stages[0],
        .layout = pipeline->layout,
    };
    return KS_VK(gpu, CreateComputePipelines, gpu->device, gpu->desc.pipeline_cache, 1, &info,
                 gpu->allocator, &pipeline->handle);
}

ks_result ks_vk_make_pipeline(ks_gpu *gpu, const ks_signature *signature, ks_pipeline *pipeline) {
    VkPipelineShaderStageCreateInfo stages[2] = {0};
    const ks_result result = create(gpu, signature, pipeline, stages);
    KS_VK_DESTROY(gpu, ShaderModule, stages[0].module);
    KS_VK_DESTROY(gpu, ShaderModule, stages[1].module);
    return result;
}
