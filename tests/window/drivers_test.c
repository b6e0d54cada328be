/* Drivers unlike lavapipe, which it is made to pass for: those whose cached memory is not coherent
 * or is absent, and those that the loader hides because they do not fully conform. */
#include <kiseki/context.h>

#include "app/offscreen.h"
#include "window/loader.h"

#define ENUMERATION "VK_KHR_portability_enumeration"
#define SUBSET "VK_KHR_portability_subset"

static struct driver {
    enum {
        PLAIN,
        INCOHERENT, /* type 0 is coherent, and type 1 cached */
        UNCACHED,   /* there is only type 0 */
    } memory;
    bool is_subset, is_listed;
    unsigned invalidations;

    /* The mappings of type 1. Each shows what the device wrote only once it is invalidated. */
    struct cache {
        VkDeviceMemory memory;
        size_t size;
        void *behind, *lines;
    } caches[16];
} driver;

/* clang-format off */
#define STAND_INS(X) \
    X(GetPhysicalDeviceMemoryProperties, get_memory) X(GetBufferMemoryRequirements, get_needs) \
    X(AllocateMemory, allocate) X(FreeMemory, release) X(MapMemory, map) \
    X(InvalidateMappedMemoryRanges, invalidate) X(CreateInstance, create_instance) \
    X(EnumeratePhysicalDevices, list_devices) X(CreateDevice, create_device) \
    X(EnumerateDeviceExtensionProperties, list_extensions)
/* clang-format on */

static struct {
#define MEMBER(name, replacement) PFN_vk##name name;
    STAND_INS(MEMBER)
#undef MEMBER
} real;

static struct cache *cache_of(VkDeviceMemory memory) {
    for (size_t i = 0; i < KS_COUNT(driver.caches); i++)
        if (driver.caches[i].memory == memory)
            return &driver.caches[i];
    return NULL;
}

static void get_memory(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties *memory) {
    real.GetPhysicalDeviceMemoryProperties(device, memory);
    if (driver.memory == PLAIN)
        return;
    memory->memoryTypeCount = driver.memory == INCOHERENT ? 2 : 1;
    memory->memoryTypes[1] = memory->memoryTypes[0];
    memory->memoryTypes[0].propertyFlags &= ~(uint32_t)VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    memory->memoryTypes[1].propertyFlags &= ~(uint32_t)VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
}

static void get_needs(VkDevice device, VkBuffer buffer, VkMemoryRequirements *needs) {
    real.GetBufferMemoryRequirements(device, buffer, needs);
    needs->memoryTypeBits |= driver.memory == INCOHERENT ? 2 : 0;
}

static VkResult allocate(VkDevice device, const VkMemoryAllocateInfo *info,
                         const VkAllocationCallbacks *a, VkDeviceMemory *memory) {
    const bool is_cached = driver.memory == INCOHERENT && info->memoryTypeIndex == 1;
    VkMemoryAllocateInfo plain = *info;
    plain.memoryTypeIndex -= is_cached;
    const VkResult result = real.AllocateMemory(device, &plain, a, memory);
    if (is_cached)
        *cache_of(VK_NULL_HANDLE) = (struct cache){*memory, .size = info->allocationSize};
    return result;
}

static void release(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *a) {
    struct cache *cache = cache_of(memory);
    if (cache) {
        free(cache->lines);
        *cache = (struct cache){0};
    }
    real.FreeMemory(device, memory, a);
}

static VkResult map(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                    VkMemoryMapFlags flags, void **data) {
    const VkResult result = real.MapMemory(device, memory, offset, size, flags, data);
    struct cache *cache = cache_of(memory);
    if (cache) {
        cache->behind = *data;
        *data = cache->lines = calloc(cache->size, 1);
    }
    return result;
}

static VkResult invalidate(VkDevice device, uint32_t count, const VkMappedMemoryRange *range) {
    const struct cache *cache = cache_of(range->memory);
    memcpy(cache->lines, cache->behind, cache->size);
    driver.invalidations++;
    return real.InvalidateMappedMemoryRanges(device, count, range);
}

static bool has_name(const char *const *names, uint32_t count, const char *name) {
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(names[i], name) == 0)
            return true;
    return false;
}

static VkResult create_instance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *a,
                                VkInstance *instance) {
    driver.is_listed =
        !driver.is_subset ||
        (info->flags & VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR &&
         has_name(info->ppEnabledExtensionNames, info->enabledExtensionCount, ENUMERATION));
    return real.CreateInstance(info, a, instance);
}

static VkResult list_devices(VkInstance instance, uint32_t *count, VkPhysicalDevice *list) {
    const VkResult result = real.EnumeratePhysicalDevices(instance, count, list);
    *count *= driver.is_listed;
    return result;
}

static VkResult list_extensions(VkPhysicalDevice device, const char *layer, uint32_t *count,
                                VkExtensionProperties *list) {
    const VkResult result = real.EnumerateDeviceExtensionProperties(device, layer, count, list);
    if (list && driver.is_subset)
        list[0] = (VkExtensionProperties){SUBSET, 1};
    return result;
}

static VkResult create_device(VkPhysicalDevice device, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *a, VkDevice *made) {
    const char *names[8];
    VkDeviceCreateInfo plain = *info;
    plain.ppEnabledExtensionNames = names;
    plain.enabledExtensionCount = 0;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        if (strcmp(info->ppEnabledExtensionNames[i], SUBSET) != 0)
            names[plain.enabledExtensionCount++] = info->ppEnabledExtensionNames[i];
    assert_int_equal(info->enabledExtensionCount - plain.enabledExtensionCount, driver.is_subset);
    return real.CreateDevice(device, &plain, a, made);
}

static PFN_vkVoidFunction intercept(const char *name, PFN_vkVoidFunction found) {
    STAND_INS(INTERCEPT)
    return found;
}

#define ON_LAVAPIPE "--validate", "--device=lavapipe"

/* The command writes the same bytes to `path` as it does with lavapipe's own memory. */
static void assert_memory_makes_no_difference(const char *command, const char *path,
                                              const char *option) {
    driver = (struct driver){.memory = PLAIN};
    assert_ok(RUN_HERE(command, "bar.json", ON_LAVAPIPE, "--size=64x32", option, "-o", path));
    assert_int_equal(rename(path, "expected"), 0);
    for (driver.memory = INCOHERENT; driver.memory <= UNCACHED; driver.memory++) {
        assert_ok(RUN_HERE(command, "bar.json", ON_LAVAPIPE, "--size=64x32", option, "-o", path));
        assert_true(same_files(path, "expected"));
        assert_int_equal(driver.invalidations > 0, driver.memory == INCOHERENT);
        driver.invalidations = 0;
    }
}

TEST(films_and_geometry_come_through_any_memory) {
    put_text("bar.json", BAR_WITH(""));
    assert_memory_makes_no_difference("render", "film.y4m", "--frames=600:612");
    assert_memory_makes_no_difference("export", "bar.obj", "--time=10");
}

TEST(encoders_are_not_given_an_uncached_mapping) {
    for (driver = (struct driver){0}; driver.memory <= UNCACHED; driver.memory++) {
        app_state app = {.env.host = test_host, .options.device = "lavapipe"};
        ks_device device;
        ks_queue queue;
        ks_buffer buffer;
        const void *data;
        assert_ok(app_device_open(&app, &device));
        assert_ok(ks_queue_init(&queue, &device, 1, app_shaders));
        const ks_buffer_desc desc = {"pixels", 256, .place = KS_PLACE_DOWNLOAD};
        assert_ok(ks_buffer_create(&queue.gpu, &desc, &buffer));
        assert_ok(ks_buffer_download(&queue.gpu, &buffer, &data));
        assert_int_equal(data == buffer.memory.range.mapped, driver.memory != UNCACHED);
        ks_buffer_destroy(&queue.gpu, &buffer);
        ks_queue_destroy(&queue);
        assert_ok(app_device_close(&device, KS_OK));
    }
}

TEST(a_context_draws_on_a_portability_driver_with_incoherent_memory) {
    driver = (struct driver){.memory = INCOHERENT, .is_subset = true};
    DEFAULTS(ks_context_desc, desc);
    desc.validate = true;
    desc.device = "lavapipe";
    DEFAULTS(ks_look, look);
    look.background[0] = 1;
    look.tone_map = look.dither = false;
    DEFAULTS(ks_pose, pose);
    DEFAULTS(ks_view, view);
    view.width = view.height = 1;
    view.look = &look;
    ks_context *context;
    ks_scene *scene;
    uint8_t pixel[4];
    assert_ok(ks_view_set_pose(&test_host, &view, &pose));
    assert_ok(ks_context_create(&test_host, &desc, &context));
    assert_ok(ks_scene_create(&test_host, &scene));
    assert_ok(ks_context_render(context, scene, &view, KS_PIXELS_SRGB8, pixel));
    assert_int_equal(pixel[0], 255);
    ks_scene_destroy(scene);
    ks_context_destroy(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(films_and_geometry_come_through_any_memory),
        cmocka_unit_test(encoders_are_not_given_an_uncached_mapping),
        cmocka_unit_test(a_context_draws_on_a_portability_driver_with_incoherent_memory),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
