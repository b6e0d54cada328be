/* The renderer as a guest in a host's Vulkan frame loop. It only records: it never submits, waits
 * or touches a queue, and it destroys nothing that it was given.
 *
 * See core.h for the common rules. These calls may also return KS_ERROR_VULKAN, and
 * KS_ERROR_DEVICE_LOST, which every later call on that renderer then returns too. The host's own
 * submission may learn of a loss first; it is then as safe to destroy the renderer. */
#ifndef KISEKI_VULKAN_H
#define KISEKI_VULKAN_H

#include <vulkan/vulkan_core.h>

#include <kiseki/trails.h>
#include <kiseki/view.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What Kiseki can use beyond core Vulkan 1.1. It needs none of them. */
enum {
    KS_FEATURES_REQUIRED = 0,
    /* ks_device_check reports these two for the host's own passes, and a renderer ignores them. */
    KS_FEATURE_DYNAMIC_RENDERING = 1,
    KS_FEATURE_SYNCHRONIZATION_2 = 2,
    /* shaderInt64 and shaderBufferInt64Atomics, of Vulkan 1.2 or VK_KHR_shader_atomic_int64: crowds
     * of hairlines, and points, draw faster if their light adds. */
    KS_FEATURE_INT64_ATOMICS = 4,
    /* VK_EXT_debug_utils on the instance: objects and passes get names. */
    KS_FEATURE_DEBUG_UTILS = 8,
    /* independentBlend: compositing in a pass with several colour attachments. */
    KS_FEATURE_INDEPENDENT_BLEND = 16,
    /* multiview: compositing in a pass with a view mask. */
    KS_FEATURE_MULTIVIEW = 32,
};

/* A range of device memory from the host's allocator. Never grows. */
typedef struct ks_allocation {
    VkDeviceMemory memory;
    VkDeviceSize offset;
    void *mapped; /* the byte at `offset`, if the memory was asked to be host-visible */
    void *handle; /* the host's own */
} ks_allocation;

/* The host's device. Its handles and its callbacks' users must outlive the renderer. */
typedef struct ks_renderer_desc {
    size_t struct_size;
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    uint32_t api_version;           /* that the instance was created with; at least 1.1 */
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

    /* Optional: lets ks_renderer_prepare draw a vast frame in many submissions, so that no watchdog
     * ends it. This must end `commands`, submit it, wait for it, begin it again, and give about how
     * long it ran. A failure counts as the loss of the device, and nothing more is recorded.
     *
     * A pass that might light over 512 million pixels (the tuning "most_work") is drawn in shares.
     * The first is within that bound; each later one aims at 0.1 s, and is at most eight times the
     * last. After a quick frame, those with up to twice its bound are not divided. */
    void *flush_user;
    VkResult (*flush)(void *user, VkCommandBuffer commands, double *seconds);
} ks_renderer_desc;

KS_API void ks_renderer_desc_init(ks_renderer_desc *desc, size_t struct_size);

/* For use before a device exists: of `desc` it needs only get_instance_proc_addr, instance,
 * physical_device and api_version. Gives the KS_FEATURE_ bits that the physical device supports, or
 * KS_ERROR_UNSUPPORTED with a message that names each thing it lacks. */
KS_API ks_result ks_device_check(const ks_host *host, const ks_renderer_desc *desc,
                                 uint32_t *features);

typedef struct ks_renderer ks_renderer;

/* KS_ERROR_UNSUPPORTED as for ks_device_check, or if `features` has one that it does not give. */
KS_API ks_result ks_renderer_create(const ks_host *host, const ks_renderer_desc *desc,
                                    ks_renderer **renderer);

/* No frame that it recorded may still be running, unless the device was lost. */
KS_API void ks_renderer_destroy(ks_renderer *renderer);

/* Marks the start of a frame, and tells the renderer that the frame begun `frames_in_flight` calls
 * ago has finished. What that frame used is now reused or freed. A frame that needs no more room
 * than the last allocates nothing, and memory that 120 frames have not needed is returned. */
KS_API ks_result ks_renderer_begin_frame(ks_renderer *renderer);

/* Items in a buffer with storage usage. A null buffer means none. */
typedef struct ks_device_array {
    VkBuffer buffer;
    VkDeviceSize offset; /* of the first item: a multiple of 4 */
    VkDeviceSize stride; /* a multiple of 4, up to 2048; 0 means tightly packed */
} ks_device_array;

/* ks_samples, on the device. Each of the flags takes a uint32_t. */
typedef struct ks_device_samples {
    size_t struct_size;
    uint32_t first;
    uint32_t count;
    double origin[3];
    ks_device_array positions, colors, widths, sides, velocities, lifetimes, flags, data;
    uint32_t point_count;
} ks_device_samples;

KS_API void ks_device_samples_init(ks_device_samples *samples, size_t struct_size);

/* Records a push to a set that was made with `fed`. Call it outside any render pass, before the
 * prepares that are to show it; its contract is theirs. It reads the buffers in the COMPUTE_SHADER
 * stage, with SHADER_READ access. It waits for the host's earlier compute and transfer work on the
 * same queue, and later work of those kinds waits for it. For work on another queue, have the
 * submission wait for a semaphore at COMPUTE_SHADER, share the buffers or transfer their ownership,
 * and keep one for each frame in flight.
 *
 * A call that is refused for its arguments changes nothing, so the commands must still be
 * submitted. A sample that ks_trails_push would refuse is left out, breaks its trail and counts in
 * ks_stats. A `time` earlier than a trail's last rewinds it, even if its sample is skipped. The
 * history is in this renderer alone, and lasts until it is cleared, its set is destroyed or the
 * device is lost. If failed commands are dropped, it lacks only the feeds in them. */
KS_API ks_result ks_renderer_feed(ks_renderer *renderer, VkCommandBuffer commands,
                                  const ks_scene *scene, ks_trails trails, double time,
                                  const ks_device_samples *samples);

/* The arguments of one feed. Never grows. */
typedef struct ks_feed {
    ks_trails trails;
    double time;
    const ks_device_samples *samples;
} ks_feed;

/* As those feeds in turn, but with the barriers of one, and one dispatch for each buffer read. */
KS_API ks_result ks_renderer_feed_sets(ks_renderer *renderer, VkCommandBuffer commands,
                                       const ks_scene *scene, const ks_feed *feeds, uint32_t count);

/* Has this renderer draw a host's image in place of a texture's pixels, or with a null view, stop.
 * The view is 2D, of premultiplied colour that can be filtered. Compute and fragment shaders read
 * it in `layout`, until the last frame that was prepared with it has finished. A scene may have
 * seven such images at once, and a change in their number makes pipelines. */
KS_API ks_result ks_renderer_set_image(ks_renderer *renderer, const ks_scene *scene,
                                       ks_texture texture, VkImageView view, VkImageLayout layout);

/* One edge of a ribbon, at one place along it. */
typedef struct ks_strip_vertex {
    float position[3]; /* from the origin of ks_strips */
    float age;         /* 0 at the head, and 1 at the trail's lifetime */
    float normal[3];   /* of one face; either may be the one seen */
    uint32_t trail;    /* its number in its set */
    float color[4];    /* straight alpha; faded, but with no lighting, sheen, softness or texture */
    float uv[2];       /* u as the style maps and scrolls a texture; v is 0 or 1, by the edge */
    float frame;       /* of a flip-book */
    float seconds;     /* its age again */
} ks_strip_vertex;

/* What starts a buffer of strips. The vertices follow it. */
typedef struct ks_strips_header {
    VkDrawIndirectCommand draw; /* of one VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP */
    uint32_t wanted;            /* vertices; if more than are drawn, some spans found no room */
    uint32_t reserved[11];
} ks_strips_header;

typedef struct ks_strips {
    size_t struct_size;
    VkBuffer buffer;     /* with storage and transfer destination usage */
    VkDeviceSize offset; /* a multiple of 256 */
    VkDeviceSize size;
    double origin[3]; /* is taken from every position */
} ks_strips;

KS_API void ks_strips_init(ks_strips *strips, size_t struct_size);

/* Generates the ribbons of the view's layers, with the view's culling and detail, for the host to
 * draw with no culling of faces. Call it outside any render pass; the contract is that of
 * ks_renderer_prepare. It needs no barrier of the host's for draws, compute or transfers, before
 * or after.
 *
 * Spans come in no fixed order. Each takes at least six vertices, and more if it tapers, so that a
 * texture stays straight. Those that find no room are left out: see ks_strips_header and ks_stats.
 * Heads, round caps and strands are left out too. */
KS_API ks_result ks_renderer_write_strips(ks_renderer *renderer, VkCommandBuffer commands,
                                          const ks_scene *scene, const ks_view *view,
                                          const ks_strips *strips);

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
 * the fragment stage, and its viewport's depth runs from 0 to 1.
 *
 * Submit the command buffers of successful calls once each, in the order of the calls, to one
 * queue: later frames build on their uploads. After a failure, here or in composite, the command
 * buffer is still valid, with no pass or label left open: submit it, or drop it and prepare its
 * views again. KS_ERROR_UNSUPPORTED if the view is too large for the device.
 *
 * It leaves pipelines, descriptor sets, push constants, vertex and index buffers, the viewport and
 * the scissor changed. */
KS_API ks_result ks_renderer_prepare(ks_renderer *renderer, VkCommandBuffer commands,
                                     const ks_scene *scene, const ks_view *view,
                                     const ks_depth *depth);

/* The attachments of the pass that the host has begun. Pipelines are cached by these, so a render
 * pass that reuses the handle of an earlier one must be compatible with it.
 *
 * Float and sRGB targets get linear, premultiplied light. A UNORM one gets it encoded as sRGB,
 * unless `linear` is set, and the hardware then blends encoded values. That is exact over black,
 * over white and with a look that is not transparent, and within 0.11 elsewhere. */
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

    /* For a pass with several colour attachments, which needs KS_FEATURE_INDEPENDENT_BLEND: the
     * formats of all, in place of `color_format`. Those not named below are left alone. */
    const VkFormat *color_formats;
    uint32_t color_count; /* at most 8 */
    uint32_t color_index; /* the one that gets the light */
    /* The one that gets coverage, or VK_ATTACHMENT_UNUSED. Coverage c is the greater of how much is
     * hidden and how much light is added, up to 1. Each channel m becomes m + c (1 - m). */
    uint32_t coverage_index;
    /* The pass's, which needs KS_FEATURE_MULTIVIEW. Its layers get consecutive prepared views. Such
     * a composite is not timed in ks_stats. */
    uint32_t view_mask;
} ks_attachments;

KS_API void ks_attachments_init(ks_attachments *attachments, size_t struct_size);

/* Lays the view that was prepared in this frame under `view_index` into its rectangle of the
 * target. Call it inside the host's pass, later on the same queue; it needs no barrier of the
 * host's. It reads and writes colour in COLOR_ATTACHMENT_OUTPUT, and with `write_depth`, depth in
 * both fragment test stages. It does not sample the host's depth, which may be an attachment again.
 *
 * It leaves the graphics pipeline, descriptor set 0, push constants, the viewport and the scissor
 * changed. KS_ERROR_UNSUPPORTED if the look is null or transparent and the format cannot be blended
 * into, as 32-bit floats cannot on some devices. */
KS_API ks_result ks_renderer_composite(ks_renderer *renderer, VkCommandBuffer commands,
                                       uint32_t view_index, const ks_attachments *target);

/* Makes, ahead of time, the pipelines and images that drawing this would need. Records nothing.
 * Call it between frames. Of `depth`, which may be null, only `samples` is read. After it, no push,
 * feed, move, exposure or change of style makes a pipeline. A new look may, and so may the first
 * set with another source of paths. */
KS_API ks_result ks_renderer_warm_up(ks_renderer *renderer, const ks_scene *scene,
                                     const ks_view *view, const ks_depth *depth,
                                     const ks_attachments *target);

/* Fails where a prepare would for the scene, the view or memory, so that a host can keep its old
 * scene. It is a warm-up that makes no pipeline, and so is quick. */
KS_API ks_result ks_renderer_check_view(ks_renderer *renderer, const ks_scene *scene,
                                        const ks_view *view);

/* An image with storage usage and one sample, in the GENERAL layout. Its format is R8G8B8A8_UNORM,
 * A2B10G10R10_UNORM_PACK32, B10G11R11_UFLOAT_PACK32, R16G16B16A16_UNORM or _SFLOAT, or
 * R32G32B32A32_SFLOAT. */
typedef struct ks_storage_image {
    size_t struct_size;
    VkImageView view; /* 2D */
    VkFormat format;
    bool linear; /* as in ks_attachments */
} ks_storage_image;

KS_API void ks_storage_image_init(ks_storage_image *image, size_t struct_size);

/* Does the work of prepare and composite in compute shaders alone, and blends in linear light. The
 * scene may have no gears. The contract is that of ks_renderer_prepare, but the host makes `depth`
 * visible to sampled reads, and the target to reads and writes, in the compute stage. Later
 * shaders and transfers need no barrier of the host's. */
KS_API ks_result ks_renderer_draw_to_image(ks_renderer *renderer, VkCommandBuffer commands,
                                           const ks_scene *scene, const ks_view *view,
                                           const ks_depth *depth, const ks_storage_image *target);

/* ks_renderer_warm_up for that call. The target needs no view. */
KS_API ks_result ks_renderer_warm_up_for_image(ks_renderer *renderer, const ks_scene *scene,
                                               const ks_view *view, const ks_depth *depth,
                                               const ks_storage_image *target);

KS_API ks_result ks_renderer_get_stats(const ks_renderer *renderer, ks_stats *stats);

/* Tuning: named numbers that suit the renderer's work to a device. They change its speed, and no
 * more than the rounding of a picture. `kiseki bench --tune` finds the best for a device.
 *
 * The names may change between releases. ks_tuning_name gives a static one, or null past the last.
 * Setting an unknown name does nothing, and a value out of range becomes the nearest in range, so
 * saved values stay safe to set. They take effect from the next prepare. Getting an unknown name
 * gives KS_ERROR_NOT_FOUND. */
KS_API const char *ks_tuning_name(uint32_t index);
KS_API ks_result ks_renderer_get_tuning(const ks_renderer *renderer, const char *name,
                                        double *value);
KS_API ks_result ks_renderer_set_tuning(ks_renderer *renderer, const char *name, double value);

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
