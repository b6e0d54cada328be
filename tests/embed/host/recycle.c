#include "embed/host/recycle.h"

#include <stdlib.h>
#include <string.h>

/* All that Kiseki's pipelines differ in. */
typedef struct key {
    uint64_t code[2]; /* hashed */
    uint32_t variant[2], classic, samples, color_format, depth_format, cull, depth_test;
    VkPipelineColorBlendAttachmentState blend;
} key;

static struct {
    key key;
    VkPipeline pipeline;
} kept[256];
static size_t kept_count;

VkResult recycle_create_module(VkDevice device, const VkShaderModuleCreateInfo *info,
                               const VkAllocationCallbacks *allocator, VkShaderModule *made) {
    (void)device;
    (void)allocator;
    VkShaderModuleCreateInfo *copy = malloc(sizeof *copy + info->codeSize);
    *copy = *info;
    copy->pCode = memcpy(copy + 1, info->pCode, info->codeSize);
    *made = (VkShaderModule)copy;
    return VK_SUCCESS;
}

void recycle_destroy_module(VkDevice device, VkShaderModule old,
                            const VkAllocationCallbacks *allocator) {
    (void)device;
    (void)allocator;
    free(old);
}

static const VkShaderModuleCreateInfo *module_of(const VkPipelineShaderStageCreateInfo *stage) {
    return (const VkShaderModuleCreateInfo *)stage->module;
}

/* The place of a pipeline, which is null if it is new. */
static VkPipeline *find(key wanted, const VkPipelineShaderStageCreateInfo *stages, uint32_t count) {
    memcpy(wanted.variant, stages->pSpecializationInfo->pData, sizeof wanted.variant);
    for (uint32_t i = 0; i < count; i++)
        for (size_t word = 0; word < module_of(&stages[i])->codeSize / 4; word++)
            wanted.code[i] = wanted.code[i] * 1000003 + module_of(&stages[i])->pCode[word];
    for (size_t i = 0; i < kept_count; i++)
        if (memcmp(&kept[i].key, &wanted, sizeof wanted) == 0)
            return &kept[i].pipeline;
    assert_true(kept_count < KS_COUNT(kept));
    kept[kept_count].key = wanted;
    kept[kept_count].pipeline = VK_NULL_HANDLE;
    return &kept[kept_count++].pipeline;
}

static VkPipelineShaderStageCreateInfo made_real(VkDevice device,
                                                 VkPipelineShaderStageCreateInfo stage) {
    assert_vk(vkCreateShaderModule(device, module_of(&stage), NULL, &stage.module));
    return stage;
}

VkResult recycle_compute(VkDevice device, const VkComputePipelineCreateInfo *info,
                         VkPipeline *made) {
    VkPipeline *place = find((key){0}, &info->stage, 1);
    if (!*place) {
        VkComputePipelineCreateInfo real = *info;
        real.stage = made_real(device, info->stage);
        assert_vk(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &real, NULL, place));
        vkDestroyShaderModule(device, real.stage.module, NULL);
    }
    *made = *place;
    return VK_SUCCESS;
}

/* The latest. */
static struct pass {
    VkRenderPass handle;
    VkFormat color, depth;
} passes[64];

VkResult recycle_create_pass(VkDevice device, const VkRenderPassCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkRenderPass *made) {
    assert_vk(vkCreateRenderPass(device, info, allocator, made));
    memmove(passes + 1, passes, sizeof passes - sizeof *passes);
    passes[0] = (struct pass){*made, info->pAttachments[0].format,
                              info->attachmentCount > 1 ? info->pAttachments[1].format : 0};
    return VK_SUCCESS;
}

static struct pass pass_of(const VkGraphicsPipelineCreateInfo *info) {
    const VkPipelineRenderingCreateInfo *formats = info->pNext;
    if (formats)
        return (struct pass){NULL, formats->pColorAttachmentFormats[0],
                             formats->depthAttachmentFormat};
    size_t i = 0;
    while (passes[i].handle != info->renderPass)
        assert_true(++i < KS_COUNT(passes));
    return passes[i];
}

VkResult recycle_graphics(VkDevice device, const VkGraphicsPipelineCreateInfo *info,
                          VkPipeline *made) {
    const struct pass pass = pass_of(info);
    const key state = {
        .classic = pass.handle != NULL,
        .samples = info->pMultisampleState->rasterizationSamples,
        .color_format = pass.color,
        .depth_format = pass.depth,
        .cull = info->pRasterizationState->cullMode,
        .depth_test = info->pDepthStencilState->depthCompareOp,
        .blend = info->pColorBlendState->pAttachments[0],
    };
    VkPipeline *place = find(state, info->pStages, 2);
    if (!*place) {
        const VkPipelineShaderStageCreateInfo stages[] = {made_real(device, info->pStages[0]),
                                                          made_real(device, info->pStages[1])};
        VkGraphicsPipelineCreateInfo real = *info;
        real.pStages = stages;
        assert_vk(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &real, NULL, place));
        vkDestroyShaderModule(device, stages[0].module, NULL);
        vkDestroyShaderModule(device, stages[1].module, NULL);
    }
    *made = *place;
    return VK_SUCCESS;
}

void recycle_destroy_all(VkDevice device) {
    while (kept_count)
        vkDestroyPipeline(device, kept[--kept_count].pipeline, NULL);
}
