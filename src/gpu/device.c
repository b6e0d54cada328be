/* Choosing a physical device, and creating the logical one. */
#include "gpu/device.h"

#include <stdio.h>
#include <string.h>

static char lower(char c) {
    return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

static bool contains(const char *text, const char *part) {
    for (; *text; text++) {
        size_t i = 0;
        while (part[i] && lower(text[i]) == lower(part[i]))
            i++;
        if (!part[i])
            return true;
    }
    return false;
}

static bool is_selected(const char *selector, uint32_t index, const ks_device_info *info) {
    if (!selector)
        return true;
    const size_t length = strlen(selector);
    char number[12];
    snprintf(number, sizeof number, "%u", index);
    if (length <= 2 && strspn(selector, "0123456789") == length)
        return strcmp(selector, number) == 0;
    return contains(info->properties.deviceName, selector) ||
           (length == strlen(info->uuid) && contains(info->uuid, selector)) ||
           (contains(info->driver, "llvmpipe") && strcmp(selector, "lavapipe") == 0);
}

static int rank(VkPhysicalDeviceType type) {
    return type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU     ? 4
           : type == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU ? 3
           : type == VK_PHYSICAL_DEVICE_TYPE_CPU            ? 1
                                                            : 2;
}

static bool find_queue_family(const ks_device *device, VkSurfaceKHR surface,
                              ks_renderer_desc *desc) {
    VkQueueFamilyProperties families[KS_MAX_QUEUE_FAMILIES];
    uint32_t count = KS_COUNT(families);
    device->vk.GetPhysicalDeviceQueueFamilyProperties(desc->physical_device, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        VkBool32 presents = VK_TRUE;
        if (surface && KS_INSTANCE_FUNCTION(device, GetPhysicalDeviceSurfaceSupportKHR)(
                           desc->physical_device, i, surface, &presents) != VK_SUCCESS)
            continue;
        desc->queue_family = i;
        if (presents && ks_is_universal(&families[i]))
            return true;
    }
    return false;
}

/* Describes a renderer on one of the candidates, or tells `env` why there can be none. */
static ks_result try_candidate(const ks_device *device, ks_env *env, uint32_t index,
                               VkSurfaceKHR surface, ks_renderer_desc *desc) {
    uint32_t features;
    *desc = device->desc;
    desc->physical_device = device->candidates[index];
    KS_TRY(ks_vk_check_support(&device->vk, env, desc, &features));
    desc->features |= features;
    if (!find_queue_family(device, surface, desc))
        return KS_FAIL(env, KS_ERROR_UNSUPPORTED, "device %u has no queue that can %s", index,
                       surface ? "draw to this window" : "both draw and compute");
    return KS_OK;
}

static ks_result choose(ks_device *device, const char *selector, VkSurfaceKHR surface) {
    ks_env quiet = *device->env;
    quiet.host.log = NULL;
    ks_renderer_desc desc;
    uint32_t best = 0;
    int best_score = 0;
    for (uint32_t i = 0; i < device->candidate_count; i++) {
        ks_device_info info;
        ks_device_describe(device, device->candidates[i], &info);
        if (!is_selected(selector, i, &info))
            continue;
        const bool usable = try_candidate(device, &quiet, i, surface, &desc) == KS_OK;
        const int score = rank(info.properties.deviceType) + (usable ? 10 : 0);
        if (score > best_score) {
            best = i;
            best_score = score;
        }
    }
    if (best_score == 0)
        return KS_INVALID(device->env, "no Vulkan device has the number, name or UUID \"%s\"",
                          selector ? selector : "");
    KS_TRY(try_candidate(device, device->env, best, surface, &desc));
    device->desc = desc;
    return KS_OK;
}

ks_result ks_device_open(ks_device *device, const char *selector, VkSurfaceKHR surface) {
    KS_TRY(choose(device, selector, surface));
    ks_renderer_desc *desc = &device->desc;
    const VkBool32 int64 = (desc->features & KS_FEATURE_INT64_ATOMICS) != 0;
    const char *extensions[3];
    uint32_t extension_count = 0;
    if (surface)
        extensions[extension_count++] = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    if (ks_vk_version(&device->vk, desc) < VK_API_VERSION_1_3) {
        extensions[extension_count++] = VK_KHR_DYNAMIC_RENDERING_EXTENSION_NAME;
        extensions[extension_count++] = VK_KHR_SYNCHRONIZATION_2_EXTENSION_NAME;
    }
    VkPhysicalDeviceDynamicRenderingFeatures rendering = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES, NULL, VK_TRUE};
    VkPhysicalDeviceSynchronization2Features synchronization = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SYNCHRONIZATION_2_FEATURES, &rendering, VK_TRUE};
    const VkPhysicalDeviceShaderAtomicInt64Features atomics = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES, &synchronization, int64,
        VK_FALSE};
    const VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = desc->queue_family,
        .queueCount = 1,
        .pQueuePriorities = &(float){1},
    };
    const VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &atomics,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = extension_count,
        .ppEnabledExtensionNames = extensions,
        .pEnabledFeatures = &(VkPhysicalDeviceFeatures){.shaderInt64 = int64},
    };
    VkDevice handle;
    KS_TRY(ks_vk_result(device->env,
                        device->vk.CreateDevice(desc->physical_device, &info, NULL, &handle),
                        "vkCreateDevice"));
    desc->device = handle;
    KS_TRY(ks_vk_load_device(&device->vk, device->env, desc));
    device->vk.GetDeviceQueue(handle, desc->queue_family, 0, &device->queue);
    return KS_OK;
}
