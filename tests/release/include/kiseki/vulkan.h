/* The renderer as a guest in a host's Vulkan frame loop. It only records: it never submits, waits
 * or touches a queue, and it destroys nothing that it was given.
 *
 * See core.h for the common rules. These calls may also return KS_ERROR_VULKAN, and
 * KS_ERROR_DEVICE_LOST, which every later call on that renderer then returns too. */
#ifndef KISEKI_VULKAN_H
#define KISEKI_VULKAN_H

#include <vulkan/vulkan_core.h>

#include <kiseki/scene.h>
#include <kiseki/view.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What Kiseki uses beyond core Vulkan 1.2. */
enum {
    /* Required. Features of Vulkan 1.3, or of the KHR extensions of the same names. */
    KS_FEATURE_DYNAMIC_RENDERING = 1,
    KS_FEATURE_SYNCHRONIZATION_2 = 2,
    KS_FEATURES_REQUIRED = KS_FEATURE_DYNAMIC_RENDERING | KS_FEATURE_SYNCHRONIZATION_2,
    /* Optional. shaderInt64 and shaderBufferInt64Atomics: thin trails and points draw faster. */
    KS_FEATURE_INT64_ATOMICS = 4,
    /* Optional. VK_EXT_debug_utils on the instance: objects and passes get names. */
    KS_FEATURE_DEBUG_UTILS = 8,
};

/* A range of device memory from the host's allocator. Never grows. */
typedef struct ks_allocation {
    VkDeviceMemory memory;
    VkDeviceSize offset;
    void *mapped; /* the byte at `offset`, if the memory was asked to be host-visible */
    void *handle; /* the host's own */
} ks_allocation;

/* The host's device. Its handles and `memory_user` must outlive the renderer. */
typedef struct ks_renderer_desc {
    size_t struct_size;
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    uint32_t api_version;           /* that the instance was created with; at least 1.2 */
    uint32_t queue_family;          /* of the command buffers; it has graphics and compute */
    uint32_t features;              /* the KS_FEATURE_ bits that the host enabled */
    uint32_t frames_in_flight;      /* 1 to 8 */
    VkPipelineCache pipeline_cache; /* optional */
    const VkAllocationCallbacks *vulkan_allocator; /* optional; must outlive the renderer */

    /* Optional, both or neither: for an allocator such as VMA. The memory must have all of `flags`,
     * and may be bound to a buffer or to an optimally tiled image. */
    void *memory_user;
    VkResult (*allocate_memory)(void *user, const VkMemoryRequirements *requirements,
                                VkMemoryPropertyFlags flags, ks_allocation *allocation);
    void (*release_memory)(void *user, const ks_allocation *allocation);
} ks_renderer_desc;

KS_API void ks_renderer_desc_init(ks_renderer_desc *desc, size_t struct_size);

/* For use before a device exists: of `desc` it needs only get_instance_proc_addr, instance,
 * physical_device and api_version. Gives the KS_FEATURE_ bits that the physical device supports, or
 * KS_ERROR_UNSUPPORTED with a message that names each thing it lacks. */
KS_API ks_result ks_device_check(const ks_host *host, const ks_renderer_desc *desc,
                                 uint32_t *features);

typedef struct ks_renderer ks_renderer;

/* KS_ERROR_UNSUPPORTED as for ks_device_check, or if a required feature was not enabled. */
KS_API ks_result ks_renderer_create(const ks_host *host, const ks_renderer_desc *desc,
                                    ks_renderer **renderer);

/* No frame that it recorded may still be running, unless the device was lost. */
KS_API void ks_renderer_destroy(ks_renderer *renderer);

/* Marks the start of a frame, and tells the renderer that the frame begun `frames_in_flight` calls
 * ago has finished. What that frame used is now reused or freed. */
KS_API ks_result ks_renderer_begin_frame(ks_renderer *renderer);

/* The host's depth, drawn with the view's projection. */
typedef struct ks_depth {
    size_t struct_size;
    VkImageView view;     /* 2D, of the depth aspect alone, with sampled usage */
    VkImageLayout layout; /* one that shaders can read; GENERAL will do */
    VkSampleCountFlagBits samples;
} ks_depth;

KS_API void ks_depth_init(ks_depth *depth, size_t struct_size);

/* Draws the scene, at its time, into images of the renderer's own. Call it outside any render pass,
 * once for each view. `depth` may be null; if not, the host has made it visible to sampled reads in
 * the fragment stage.
 *
 * Submit the command buffers of successful calls in the order of the calls, to one queue: later
 * frames build on their uploads. After a failure, here or in composite, the command buffer is still
 * valid: submit it, or drop it and prepare its views again. KS_ERROR_UNSUPPORTED if the view is too
 * large for the device.
 *
 * It leaves pipelines, descriptor sets, push constants, vertex and index buffers, the viewport and
 * the scissor changed. */
KS_API ks_result ks_renderer_prepare(ks_renderer *renderer, VkCommandBuffer commands,
                                     const ks_scene *scene, const ks_view *view,
                                     const ks_depth *depth);

/* The attachments of the pass that the host has begun: one of colour, and perhaps depth. */
typedef struct ks_attachments {
    size_t struct_size;
    VkFormat color_format;
    VkFormat depth_format; /* VK_FORMAT_UNDEFINED if the pass has none */
    VkFormat stencil_format;
    VkSampleCountFlagBits samples;
    VkRenderPass render_pass; /* null with dynamic rendering */
    uint32_t subpass;
    bool linear;      /* a UNORM target holds linear light, not sRGB as a display's does */
    bool write_depth; /* put the gears' depth in the depth attachment */
} ks_attachments;

KS_API void ks_attachments_init(ks_attachments *attachments, size_t struct_size);

/* Lays the view that was prepared in this frame under `view_index` into its rectangle of the
 * target. Call it inside the host's pass; it needs no barrier of the host's. It leaves the graphics
 * pipeline, descriptor set 0, push constants, the viewport and the scissor changed.
 * KS_ERROR_UNSUPPORTED if the look is null or transparent and the format cannot be blended into. */
KS_API ks_result ks_renderer_composite(ks_renderer *renderer, VkCommandBuffer commands,
                                       uint32_t view_index, const ks_attachments *target);

/* Makes, ahead of time, the pipelines and images that drawing this would need. Records nothing.
 * Call it between frames. Of `depth`, which may be null, only `samples` is read. */
KS_API ks_result ks_renderer_warm_up(ks_renderer *renderer, const ks_scene *scene,
                                     const ks_view *view, const ks_depth *depth,
                                     const ks_attachments *target);

KS_API ks_result ks_renderer_get_stats(const ks_renderer *renderer, ks_stats *stats);

/* For people working on Kiseki's shaders. The names and what the shaders must declare are internal,
 * and change between releases.
 *
 * ks_shader_name gives a static path under shaders/, or null past the last. One that ends in
 * "+NAME" is compiled with NAME defined. ks_renderer_replace_shader takes effect from the next
 * prepare; the SPIR-V must be valid. */
KS_API const char *ks_shader_name(uint32_t index);
KS_API ks_result ks_renderer_replace_shader(ks_renderer *renderer, uint32_t index,
                                            const uint32_t *spirv, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
