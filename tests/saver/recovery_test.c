/* The saver in this process, over a Vulkan loader that loses the device on cue. */
#include "saver/savers.h"
#include "window/loader.h"

enum {
    FATAL_SUBMIT = 3,
    LAST_SUBMIT = 12,
};

static struct {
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

static PFN_vkVoidFunction intercept(const char *name, PFN_vkVoidFunction found) {
    INTERCEPT(QueueSubmit, submit)
    INTERCEPT(CreateDevice, create_device)
    return found;
}

TEST(a_lost_device_is_opened_again) {
    host = XCreateSimpleWindow(display, ROOT, 0, 0, 64, 32, 0, 0, 0);
    XMapWindow(display, host);
    XSync(display, False);
    char id[64];
    snprintf(id, sizeof id, "--window-id=%lu", host);
    assert_ok(RUN_HERE("saver", "blue.json", "--validate", id));
    assert_contains(test_log(), "opening the device again");
    assert_null(strstr(test_log(), "Validation"));
    assert_int_equal(creations, 3);
    assert_int_equal(last_seen.area, 64 * 32);
}

int main(void) {
    XInitThreads();
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_lost_device_is_opened_again)};
    return cmocka_run_group_tests(tests, open_desktop_with_bar, close_desktop);
}
