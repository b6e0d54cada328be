/* The saver in this process, over a Vulkan loader that loses the device on cue. */
#include <dlfcn.h>

#include "app/cli/cli.h"
#include "gpu/loader.h"
#include "saver/savers.h"

enum {
    FATAL_SUBMIT = 3,
    LAST_SUBMIT = 12,
};

static struct {
    PFN_vkGetInstanceProcAddr GetInstanceProcAddr;
    PFN_vkGetDeviceProcAddr GetDeviceProcAddr;
    PFN_vkCreateDevice CreateDevice;
    PFN_vkQueueSubmit QueueSubmit;
} real;

static Window host;
static unsigned submits, creations;
static patch last_seen;

static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, uint32_t count,
                                             const VkSubmitInfo *infos, VkFence fence) {
    if (++submits == FATAL_SUBMIT)
        return VK_ERROR_DEVICE_LOST;
    if (submits >= LAST_SUBMIT && (last_seen = find(host, BLUE)).area > 0)
        raise(SIGTERM);
    return real.QueueSubmit(queue, count, infos, fence);
}

/* The first attempt after the loss comes too soon for the driver. */
static VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice physical,
                                                    const VkDeviceCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkDevice *device) {
    XClearWindow(display, host);
    XSync(display, False);
    return ++creations == 2 ? VK_ERROR_INITIALIZATION_FAILED
                            : real.CreateDevice(physical, info, allocator, device);
}

#define INTERCEPT(function, replacement)              \
    if (found && strcmp(name, "vk" #function) == 0) { \
        real.function = (PFN_vk##function)found;      \
        return (PFN_vkVoidFunction)(replacement);     \
    }

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_function(VkDevice device, const char *name) {
    const PFN_vkVoidFunction found = real.GetDeviceProcAddr(device, name);
    INTERCEPT(QueueSubmit, submit)
    return found;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL instance_function(VkInstance instance,
                                                                  const char *name) {
    const PFN_vkVoidFunction found = real.GetInstanceProcAddr(instance, name);
    INTERCEPT(GetDeviceProcAddr, device_function)
    INTERCEPT(CreateDevice, create_device)
    return found;
}

/* The linker takes this in place of the program's own. */
PFN_vkGetInstanceProcAddr ks_find_loader(void) {
    void *symbol = dlsym(dlopen("libvulkan.so.1", RTLD_NOW), "vkGetInstanceProcAddr");
    memcpy(&real.GetInstanceProcAddr, &symbol, sizeof symbol);
    return symbol ? instance_function : NULL;
}

TEST(a_lost_device_is_opened_again) {
    host = XCreateSimpleWindow(display, ROOT, 0, 0, 64, 32, 0, 0, 0);
    XMapWindow(display, host);
    XSync(display, False);
    char id[64];
    snprintf(id, sizeof id, "--window-id=%lu", host);
    char *arguments[] = {id, (char[]){"saver"}, (char[]){"blue.json"}, (char[]){"--validate"}, id};
    app_state app = {.env.host = test_host};
    app_request request;
    assert_ok(app_parse(&app, KS_COUNT(arguments), arguments, &request));
    alarm(PATIENCE);
    assert_ok(request.command->run(&app));
    assert_contains(test_log(), "opening the device again");
    assert_null(strstr(test_log(), "Validation"));
    assert_int_equal(creations, 3);
    assert_int_equal(last_seen.area, 64 * 32);
    app_options_free(&app.env, &app.options);
    assert_int_equal(app.env.bytes, 0);
}

int main(void) {
    XInitThreads();
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_lost_device_is_opened_again)};
    return cmocka_run_group_tests(tests, open_desktop_with_bar, close_desktop);
}
