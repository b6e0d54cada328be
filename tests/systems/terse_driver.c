/* Lavapipe, for ./dev validate. The layers' GPU assistance makes a shader write a record of each
 * fault, with a serial number of the shader's own. That takes long to compile, and no cache ever
 * has it. Here shaders only count their faults, so the layers still fail but cannot say where. */
#include <dlfcn.h>
#include <stdlib.h>
#include <vulkan/vk_icd.h>

#include "gpu/spirv/words.h"

enum {
    SPV_ARRAY_LENGTH = 68,
    SPV_NO_MORE = 178
};

static PFN_vkGetDeviceProcAddr next_device_function;
static PFN_vkCreateShaderModule next_create_module;

/* A record is written if its end is no more than the buffer's length. No shader of ours asks for a
 * length. */
static void leave_no_room(uint32_t *op, const uint32_t *end) {
    for (uint32_t length = 0; op < end; op += spv_length(op))
        if (spv_code(op) == SPV_ARRAY_LENGTH)
            length = op[2];
        else if (spv_code(op) == SPV_NO_MORE && op[4] == length)
            SPV_WRITE(op, SPV_LESS, op[1], op[2], length, length);
}

static VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo *given,
                              const VkAllocationCallbacks *allocator, VkShaderModule *module) {
    uint32_t *words = malloc(given->codeSize);
    if (!words)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkShaderModuleCreateInfo info = *given;
    info.pCode = memcpy(words, given->pCode, given->codeSize);
    leave_no_room(words + SPV_HEADER, words + info.codeSize / sizeof *words);
    const VkResult result = next_create_module(device, &info, allocator, module);
    free(words);
    return result;
}

static PFN_vkVoidFunction device_function(VkDevice device, const char *name) {
    const PFN_vkVoidFunction next = next_device_function(device, name);
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)device_function;
    if (strcmp(name, "vkCreateShaderModule") != 0)
        return next;
    next_create_module = (PFN_vkCreateShaderModule)next;
    return (PFN_vkVoidFunction)create_module;
}

static PFN_vkVoidFunction of_lavapipe(const char *name) {
    PFN_vkVoidFunction function;
    void *address = dlsym(dlopen("libvulkan_lvp.so", RTLD_NOW), name);
    memcpy(&function, &address, sizeof function);
    return function;
}

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *pVersion) {
    return ((PFN_vkNegotiateLoaderICDInterfaceVersion)of_lavapipe(__func__))(pVersion);
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *pName) {
    const PFN_vkVoidFunction next =
        ((PFN_vkGetInstanceProcAddr)of_lavapipe(__func__))(instance, pName);
    if (!next || strcmp(pName, "vkGetDeviceProcAddr") != 0)
        return next;
    next_device_function = (PFN_vkGetDeviceProcAddr)next;
    return (PFN_vkVoidFunction)device_function;
}
