/* The devices command. */
#include <stdio.h>

#include "app/commands.h"

static const char *kind_of(VkPhysicalDeviceType type) {
    static const char *const kinds[] = {
        [VK_PHYSICAL_DEVICE_TYPE_OTHER] = "other",
        [VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU] = "integrated GPU",
        [VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU] = "discrete GPU",
        [VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU] = "virtual GPU",
        [VK_PHYSICAL_DEVICE_TYPE_CPU] = "CPU",
    };
    return kinds[(size_t)type < KS_COUNT(kinds) ? type : VK_PHYSICAL_DEVICE_TYPE_OTHER];
}

static void print_obstacle(void *user, ks_log_level level, const char *message) {
    (void)user;
    (void)level;
    printf("   unusable: %s\n", message);
}

static void print_device(const ks_device *device, uint32_t index) {
    ks_renderer_desc desc = device->desc;
    desc.physical_device = device->candidates[index];
    ks_device_info info;
    ks_device_describe(device, desc.physical_device, &info);
    const uint32_t version = info.properties.apiVersion;
    printf("%u: %s\n   %s, Vulkan %u.%u, %s\n   UUID %s\n", index, info.properties.deviceName,
           kind_of(info.properties.deviceType), VK_API_VERSION_MAJOR(version),
           VK_API_VERSION_MINOR(version), info.driver, info.uuid);

    ks_env listing = {.host.log = print_obstacle};
    uint32_t features;
    if (ks_vk_check_support(&device->vk, &listing, &desc, &features) == KS_OK &&
        !(features & KS_FEATURE_INT64_ATOMICS))
        puts("   no 64-bit atomics: thin trails and points draw more slowly");
}

ks_result app_run_devices(app_state *app) {
    ks_device device;
    const ks_result result = ks_device_open_instance(&device, &app->env, false, NULL, 0);
    for (uint32_t i = 0; result == KS_OK && i < device.candidate_count; i++)
        print_device(&device, i);
    return app_device_close(&device, result);
}
