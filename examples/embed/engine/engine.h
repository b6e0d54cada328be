/* A small Vulkan engine that knows nothing of Kiseki. It stands for yours. */
#ifndef ENGINE_H
#define ENGINE_H

#include <stdbool.h>

#define GLFW_INCLUDE_VULKAN
#include <GLFW/glfw3.h>

enum {
    FRAMES_IN_FLIGHT = 2,
    MAX_IMAGES = 8,
    MOVERS = 9,
};

#define DEPTH_FORMAT VK_FORMAT_D32_SFLOAT

/* Ends the program if a Vulkan call fails. */
#define CHECK(call) require((call) >= VK_SUCCESS, #call)
void require(bool success, const char *what);

typedef struct image {
    VkImage handle;
    VkImageView view;
    VkDeviceMemory memory; /* null for a swapchain's */
} image;

typedef struct engine {
    GLFWwindow *window; /* null when headless, as are the surface and the swapchain */
    VkSurfaceKHR surface;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    uint32_t queue_family;
    VkQueue queue;

    VkSurfaceFormatKHR color;
    VkExtent2D size, window_size;
    VkSwapchainKHR swapchain;
    uint32_t image_count, image_index;
    image images[MAX_IMAGES], depth;
    VkSemaphore drawn[MAX_IMAGES]; /* by image: only acquiring one shows that its last wait ended */

    VkCommandPool pool;
    uint32_t frame;
    struct frame_slot {
        VkCommandBuffer commands;
        VkSemaphore acquired;
        VkFence finished;
    } slots[FRAMES_IN_FLIGHT];

    VkPipelineLayout layout;
    VkPipeline pipeline;
} engine;

typedef struct mover {
    float position[3];
    float color[4];
} mover;

typedef struct world {
    double time;
    double view[16], projection[16]; /* reversed depth, with no far plane */
    mover movers[MOVERS];
} world;

/* device.c */
void engine_open(engine *e, bool headless, VkExtent2D size);
void engine_close(engine *e);
VkDeviceMemory engine_allocate(const engine *e, VkMemoryRequirements needs,
                               VkMemoryPropertyFlags flags);

/* screen.c: the images that are drawn into. */
void screen_create(engine *e);
void screen_destroy(engine *e);
void screen_acquire(engine *e, VkSemaphore acquired);

/* frame.c. A frame has an opaque pass, which leaves depth readable, and then a translucent one. */
VkCommandBuffer frame_begin(engine *e);
void frame_draw_opaque(const engine *e, VkCommandBuffer commands, const world *w);
void frame_begin_translucent(const engine *e, VkCommandBuffer commands);
/* Presents. Or, when headless and given `pixels`, waits and reads RGBA bytes into them. */
void frame_end(engine *e, VkCommandBuffer commands, void *pixels);

/* cubes.c */
void world_update(world *w, double time, VkExtent2D size);
void cubes_create(engine *e);
void cubes_draw(const engine *e, VkCommandBuffer commands, const world *w);

#endif
