/* What Kiseki asks of a device, in one place. docs/embedding.md publishes the same list. */
#include <stdio.h>
#include <string.h>

#include "gpu/functions.h"

/* What shaders only read is fetched as texels, or else takes storage buffers: see ks_cmd_set. */
enum {
    LONG_TEXELS = 1 << 22,
    STORAGE_BESIDE_TEXELS = 6, /* to flatten, and to bin */
    STORAGE_ALONE = 12,        /* to draw a tile */
};

typedef struct lack_list {
    char text[512];
} lack_list;

static void need(lack_list *lacks, bool present, const char *name) {
    const size_t used = strlen(lacks->text);
    if (!present)
        snprintf(lacks->text + used, sizeof lacks->text - used, "%s%s", used ? ", " : "", name);
}

static uint32_t feature_of(const char *extension) {
    return strcmp(extension, VK_KHR_DYNAMIC_RENDERING_EXTENSION_NAME) == 0
               ? KS_FEATURE_DYNAMIC_RENDERING
           : strcmp(extension, VK_KHR_SYNCHRONIZATION_2_EXTENSION_NAME) == 0
               ? KS_FEATURE_SYNCHRONIZATION_2
           : strcmp(extension, VK_KHR_SHADER_ATOMIC_INT64_EXTENSION_NAME) == 0
               ? KS_FEATURE_INT64_ATOMICS
               : 0;
}

/* Adds the features whose extensions the device lists. */
static ks_result list_extensions(const ks_vk *vk, ks_env *env, VkPhysicalDevice device,
                                 uint32_t *features) {
    const char *call = "vkEnumerateDeviceExtensionProperties";
    uint32_t count = 0;
    KS_TRY(ks_vk_result(env, vk->EnumerateDeviceExtensionProperties(device, NULL, &count, NULL),
                        call));
    VkExtensionProperties *list = ks_alloc(env, count + 1, sizeof *list);
    if (!list)
        return KS_ERROR_OUT_OF_MEMORY;
    const ks_result result =
        ks_vk_result(env, vk->EnumerateDeviceExtensionProperties(device, NULL, &count, list), call);
    for (uint32_t i = 0; result == KS_OK && i < count; i++)
        *features |= feature_of(list[i].extensionName);
    ks_free(env, list);
    return result;
}

/* Of the features that a device knows of, only 64-bit atomics may still be missing. */
static ks_result list_features(const ks_vk *vk, ks_env *env, VkPhysicalDevice device,
                               uint32_t version, uint32_t *features) {
    uint32_t known =
        KS_FEATURE_MULTIVIEW | (version >= VK_API_VERSION_1_2 ? KS_FEATURE_INT64_ATOMICS : 0);
    if (version >= VK_API_VERSION_1_3)
        known |= KS_FEATURE_DYNAMIC_RENDERING | KS_FEATURE_SYNCHRONIZATION_2;
    else
        KS_TRY(list_extensions(vk, env, device, &known));
    VkPhysicalDeviceShaderAtomicInt64Features atomics = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES};
    VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     .pNext = known & KS_FEATURE_INT64_ATOMICS ? &atomics : NULL};
    vk->GetPhysicalDeviceFeatures2(device, &all);
    if (!all.features.shaderInt64 || !atomics.shaderBufferInt64Atomics)
        known &= ~(uint32_t)KS_FEATURE_INT64_ATOMICS;
    *features = known | (all.features.independentBlend ? KS_FEATURE_INDEPENDENT_BLEND : 0);
    return KS_OK;
}

bool ks_vk_has_long_texels(const VkPhysicalDeviceLimits *limits) {
    return limits->maxTexelBufferElements >= LONG_TEXELS;
}

static bool has_universal_queue(const ks_vk *vk, VkPhysicalDevice device) {
    VkQueueFamilyProperties families[KS_MAX_QUEUE_FAMILIES];
    uint32_t count = KS_COUNT(families);
    vk->GetPhysicalDeviceQueueFamilyProperties(device, &count, families);
    for (uint32_t i = 0; i < count; i++)
        if (ks_is_universal(&families[i]))
            return true;
    return false;
}

ks_result ks_vk_check_support(const ks_vk *vk, ks_env *env, const ks_renderer_desc *desc,
                              uint32_t *features) {
    VkPhysicalDevice device = desc->physical_device;
    if (!device)
        return KS_INVALID(env, "ks_renderer_desc: physical_device is null");
    VkPhysicalDeviceProperties properties;
    vk->GetPhysicalDeviceProperties(device, &properties);
    const uint32_t version = ks_vk_version(vk, desc);
    const uint32_t storage = properties.limits.maxPerStageDescriptorStorageBuffers;

    lack_list lacks = {""};
    need(&lacks, version >= VK_API_VERSION_1_1, "Vulkan 1.1");
    need(&lacks, has_universal_queue(vk, device), "a queue with graphics and compute");
    if (ks_vk_has_long_texels(&properties.limits))
        need(&lacks, storage >= STORAGE_BESIDE_TEXELS, "maxPerStageDescriptorStorageBuffers of 6");
    else
        need(&lacks, storage >= STORAGE_ALONE,
             "maxPerStageDescriptorStorageBuffers of 12, or of 6 with a maxTexelBufferElements of "
             "4194304");
    if (lacks.text[0])
        return KS_FAIL(env, KS_ERROR_UNSUPPORTED, "%s lacks %s", properties.deviceName, lacks.text);
    return list_features(vk, env, device, version, features);
}
