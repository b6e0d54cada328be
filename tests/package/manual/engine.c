/* The least engine that can call the functions of embedding.md. It moves their 100 sparks to the
 * right, behind a wall that fills the lower half of the view, and checks where the light is. */
#include <stdio.h>
#include <stdlib.h>

#include <kiseki/vulkan.h>

#define EXPECT(truth) ((truth) ? (void)0 : (fprintf(stderr, "not so: %s\n", #truth), exit(1)))
#define OK(call) EXPECT((call) == 0)

#ifdef OF_542E051
ks_result choose_features(VkInstance instance, VkPhysicalDevice gpu, VkPhysicalDeviceFeatures *core,
                          VkPhysicalDeviceVulkan12Features *v12,
                          VkPhysicalDeviceVulkan13Features *v13);
ks_result composite(VkCommandBuffer commands, VkFormat format);
#define choose_features(...) choose_features(__VA_ARGS__, &v13)
#define composite(commands, format, pass) composite(commands, format)
#define stop() exit(0)
#else
ks_result choose_features(VkInstance instance, VkPhysicalDevice gpu, VkPhysicalDeviceFeatures *core,
                          VkPhysicalDeviceVulkan12Features *v12);
ks_result composite(VkCommandBuffer commands, VkFormat format, VkRenderPass pass);
void stop(void);
#endif
ks_result start(VkDevice device, uint32_t family);
ks_result prepare(VkCommandBuffer commands, double now, const float positions[100 * 3],
                  const double world_to_eye[16], const double projection[16], VkExtent2D size,
                  VkImageView depth_view);

enum {
    SIDE = 64,
    FRAMES = 31, /* a sixtieth of a second apart */
};

static const VkFormat FORMAT = VK_FORMAT_R8G8B8A8_SRGB;
static const VkRect2D WHOLE = {.extent = {SIDE, SIDE}};

static VkDevice device;
static VkCommandBuffer commands;

static VkPhysicalDevice find_lavapipe(VkInstance instance) {
    VkPhysicalDevice all[16];
    uint32_t count = 16;
    OK(vkEnumeratePhysicalDevices(instance, &count, all));
    VkPhysicalDeviceProperties properties = {0};
    while (properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU) {
        EXPECT(count > 0);
        vkGetPhysicalDeviceProperties(all[--count], &properties);
    }
    return all[count];
}

static void open_device(void) {
    const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_3};
    VkInstance instance;
    OK(vkCreateInstance(&(VkInstanceCreateInfo){VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                                .pApplicationInfo = &application},
                        NULL, &instance));
    VkPhysicalDevice gpu = find_lavapipe(instance);

    VkPhysicalDeviceVulkan13Features v13 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                            .dynamicRendering = VK_TRUE};
    VkPhysicalDeviceVulkan12Features v12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                            .pNext = &v13};
    VkPhysicalDeviceFeatures core = {0};
    OK(choose_features(instance, gpu, &core, &v12));
    const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueCount = 1, .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .pNext = &v12,
                                     .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue,
                                     .pEnabledFeatures = &core};
    OK(vkCreateDevice(gpu, &info, NULL, &device));

    VkCommandBufferAllocateInfo one = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                       .commandBufferCount = 1};
    const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    OK(vkCreateCommandPool(device, &pool, NULL, &one.commandPool));
    OK(vkAllocateCommandBuffers(device, &one, &commands));
}

/* Lavapipe's first kind of memory suits everything, and can be mapped. */
static VkDeviceMemory allocate(VkDeviceSize size) {
    VkDeviceMemory memory;
    OK(vkAllocateMemory(
        device,
        &(VkMemoryAllocateInfo){VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = size},
        NULL, &memory));
    return memory;
}

typedef struct attachment {
    VkImage image;
    VkImageSubresourceRange range;
    VkImageView view;
} attachment;

static attachment make_attachment(VkFormat format, VkImageUsageFlags usage,
                                  VkImageAspectFlags aspect) {
    attachment own = {.range = {aspect, 0, 1, 0, 1}};
    const VkImageCreateInfo image = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                     .imageType = VK_IMAGE_TYPE_2D,
                                     .format = format,
                                     .extent = {SIDE, SIDE, 1},
                                     .mipLevels = 1,
                                     .arrayLayers = 1,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .usage = usage};
    OK(vkCreateImage(device, &image, NULL, &own.image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, own.image, &needs);
    OK(vkBindImageMemory(device, own.image, allocate(needs.size), 0));
    const VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = own.image, .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                        .format = format, .subresourceRange = own.range};
    OK(vkCreateImageView(device, &view, NULL, &own.view));
    return own;
}

static void change_layout(attachment own, VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier barrier = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                          .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT |
                                                           VK_ACCESS_MEMORY_WRITE_BIT,
                                          .oldLayout = from,
                                          .newLayout = to,
                                          .image = own.image,
                                          .subresourceRange = own.range};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

/* Clears the attachment to zeros. */
static void begin_pass(attachment own) {
    change_layout(own, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    const bool is_color = own.range.aspectMask == VK_IMAGE_ASPECT_COLOR_BIT;
    const VkRenderingAttachmentInfo only = {
        VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageView = own.view,
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    vkCmdBeginRendering(commands,
                        &(VkRenderingInfo){VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea = WHOLE,
                                           .layerCount = 1, .colorAttachmentCount = is_color,
                                           .pColorAttachments = &only,
                                           .pDepthAttachment = is_color ? NULL : &only});
}

static void draw_wall(attachment depth) {
    begin_pass(depth);
    vkCmdClearAttachments(commands, 1,
                          &(VkClearAttachment){VK_IMAGE_ASPECT_DEPTH_BIT, 0, {.depthStencil = {1}}},
                          1, &(VkClearRect){{{0, SIDE / 2}, {SIDE, SIDE / 2}}, 0, 1});
    vkCmdEndRendering(commands);
    change_layout(depth, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
}

/* The view is 2 units wide. In half a second the sparks go from x = -0.5 to 0.5, at y = +-0.5. */
static void draw_sparks(double now, attachment color, attachment depth) {
    static const double world_to_eye[16] = {[0] = 1, [5] = 1, [10] = 1, [14] = -5, [15] = 1};
    static const double projection[16] = {[0] = 1, [5] = -1, [10] = 0.1, [14] = 1, [15] = 1};
    float positions[100 * 3] = {0};
    for (size_t i = 0; i < 100; i++) {
        positions[3 * i] = (float)(2 * now - 0.5);
        positions[3 * i + 1] = i % 2 ? 0.5f : -0.5f;
    }
    OK(prepare(commands, now, positions, world_to_eye, projection, WHOLE.extent, depth.view));
    begin_pass(color);
    OK(composite(commands, FORMAT, VK_NULL_HANDLE));
    vkCmdEndRendering(commands);
    change_layout(color, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
}

static void check_picture(const uint8_t *pixels) {
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            const double out = 0.5 + (abs(2 * y + 1 - SIDE / 2) - 0.05 * SIDE) / 2,
                         past = 0.5 + (abs(2 * x + 1 - SIDE) - 0.5 * SIDE) / 2;
            const uint8_t green = pixels[4 * (y * SIDE + x) + 1];
            EXPECT(out > 0 || past > 0 || green == 255);
            EXPECT((out < 1 && past < 1) || green < 8);
        }
}

int main(void) {
    open_device();
    OK(start(device, 0));
    const attachment color = make_attachment(
        FORMAT, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
        VK_IMAGE_ASPECT_COLOR_BIT);
    const attachment depth =
        make_attachment(VK_FORMAT_D32_SFLOAT,
                        VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
                        VK_IMAGE_ASPECT_DEPTH_BIT);
    const VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = (VkDeviceSize)4 * SIDE * SIDE,
                                     .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkBuffer copy;
    OK(vkCreateBuffer(device, &info, NULL, &copy));
    VkDeviceMemory memory = allocate(info.size);
    OK(vkBindBufferMemory(device, copy, memory, 0));
    VkQueue queue;
    vkGetDeviceQueue(device, 0, 0, &queue);

    for (int frame = 0; frame < FRAMES; frame++) {
        OK(vkBeginCommandBuffer(
            commands,
            &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
        draw_wall(depth);
        draw_sparks(frame / 60.0, color, depth);
        vkCmdCopyImageToBuffer(
            commands, color.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, copy, 1,
            &(VkBufferImageCopy){.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                 .imageExtent = {SIDE, SIDE, 1}});
        OK(vkEndCommandBuffer(commands));
        OK(vkQueueSubmit(queue, 1,
                         &(VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                                         .pCommandBuffers = &commands},
                         VK_NULL_HANDLE));
        OK(vkQueueWaitIdle(queue));
    }
    void *pixels;
    OK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &pixels));
    check_picture(pixels);
    stop();
    return 0;
}
