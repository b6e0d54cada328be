#include "gpu/resources.h"

#include "gpu/backend.h"

static ks_result build_buffer(ks_gpu *gpu, const ks_buffer_desc *desc, ks_buffer *buffer) {
    if (buffer->size > gpu->max_allocation ||
        (desc->texels && buffer->size > ks_gpu_binding_limit(gpu, desc->texels)))
        return KS_FAIL(gpu->env, KS_ERROR_UNSUPPORTED,
                       "the buffer \"%s\" would take %.0f MiB, which is more than %s allows in one",
                       desc->name, (double)buffer->size / (1 << 20), gpu->properties.deviceName);
    return gpu->backend->make_buffer(gpu, desc, buffer);
}

/* Lavapipe compiles a shader again, which takes seconds, whenever something that it reads comes to
 * have a size that is a power of two, or ceases to. So what may grow never has one. */
static VkDeviceSize uneven(VkDeviceSize size, VkDeviceSize step, VkDeviceSize most) {
    while ((size & (size - 1)) == 0 && size + step <= most)
        size += step;
    return size;
}

ks_result ks_buffer_create(ks_gpu *gpu, const ks_buffer_desc *desc, ks_buffer *buffer) {
    *buffer = (ks_buffer){0};
    KS_TRY(ks_gpu_admit(gpu));
    buffer->size = KS_MAX(KS_DIV_UP(desc->size, 16), 1) * 16;
    if (desc->texels)
        buffer->size = uneven(buffer->size, 16, ks_gpu_binding_limit(gpu, desc->texels));
    buffer->texels = (uint8_t)desc->texels;
    const ks_result result = build_buffer(gpu, desc, buffer);
    if (result != KS_OK)
        ks_buffer_destroy(gpu, buffer);
    return result;
}

void ks_buffer_destroy(ks_gpu *gpu, ks_buffer *buffer) {
    if (buffer->size)
        ks_gpu_retire(gpu, (ks_garbage){.buffer = buffer->handle,
                                        .buffer_view = buffer->view,
                                        .memory = buffer->memory});
    *buffer = (ks_buffer){0};
}

ks_result ks_buffer_reserve(ks_gpu *gpu, const ks_buffer_desc *desc, ks_buffer *buffer) {
    if (buffer->handle && buffer->size >= desc->size)
        return KS_OK;
    ks_buffer_destroy(gpu, buffer);
    return ks_buffer_create(gpu, desc, buffer);
}

ks_result ks_buffer_fit(ks_gpu *gpu, const ks_buffer_desc *desc, ks_buffer *buffer) {
    const VkDeviceSize least = 4096, most = ks_gpu_binding_limit(gpu, desc->texels);
    ks_buffer_desc roomy = *desc;
    if (desc->size > most)
        return KS_FAIL(gpu->env, KS_ERROR_UNSUPPORTED,
                       "the buffer \"%s\" would take %.0f MiB, which is more than %s binds at once",
                       desc->name, (double)desc->size / (1 << 20), gpu->properties.deviceName);
    if (!buffer->handle || buffer->size < desc->size) {
        roomy.size =
            KS_MIN(KS_MAX(KS_MAX(desc->size, least), buffer->size + buffer->size / 2), most);
        KS_TRY(ks_buffer_reserve(gpu, &roomy, buffer));
    }
    if (buffer->size <= 2 * KS_MAX(desc->size, least) || !buffer->needed_at)
        buffer->needed_at = gpu->frame + 1;
    return KS_OK;
}

static bool is_stale(const ks_gpu *gpu, uint64_t needed_at) {
    return gpu->frame > needed_at + KS_SPARE_FRAMES;
}

void ks_buffer_sweep(ks_gpu *gpu, ks_buffer *buffer) {
    if (is_stale(gpu, buffer->needed_at))
        ks_buffer_destroy(gpu, buffer);
}

VkFormat ks_gpu_depth_format(const ks_gpu *gpu) {
    const VkFormatFeatureFlags uses =
        VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT;
    return ks_gpu_format_has(gpu, VK_FORMAT_D32_SFLOAT, uses) ? VK_FORMAT_D32_SFLOAT
           : ks_gpu_format_has(gpu, VK_FORMAT_X8_D24_UNORM_PACK32, uses)
               ? VK_FORMAT_X8_D24_UNORM_PACK32
               : VK_FORMAT_D16_UNORM;
}

ks_result ks_image_check(const ks_gpu *gpu, VkExtent2D extent) {
    const VkPhysicalDeviceLimits *limits = &gpu->properties.limits;
    const uint32_t most = KS_MIN(limits->maxImageDimension2D,
                                 KS_MIN(limits->maxFramebufferWidth, limits->maxFramebufferHeight));
    if (KS_MAX(extent.width, extent.height) > most)
        return KS_FAIL(gpu->env, KS_ERROR_UNSUPPORTED, "%ux%u is too large: %s allows %u a side",
                       extent.width, extent.height, gpu->properties.deviceName, most);
    return KS_OK;
}

static VkImageLayout resting_layout(ks_image_role role) {
    return role == KS_IMAGE_OUTPUT    ? VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL
           : role == KS_IMAGE_STORAGE ? VK_IMAGE_LAYOUT_GENERAL
                                      : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
}

ks_result ks_image_create(ks_gpu *gpu, const ks_image_desc *desc, ks_gpu_image *image) {
    *image = (ks_gpu_image){0};
    KS_TRY(ks_image_check(gpu, desc->extent));
    KS_TRY(ks_gpu_admit(gpu));
    image->format = desc->format;
    image->extent = image->room = desc->extent;
    image->samples = KS_MAX(desc->samples, 1);
    image->layers = desc->layers;
    image->rest = resting_layout(desc->role);
    const ks_result result = gpu->backend->make_image(gpu, desc, image);
    if (result != KS_OK)
        ks_image_destroy(gpu, image);
    return result;
}

void ks_image_destroy(ks_gpu *gpu, ks_gpu_image *image) {
    if (image->format)
        ks_gpu_retire(gpu, (ks_garbage){.image = image->handle,
                                        .image_view = image->view,
                                        .memory = image->memory});
    *image = (ks_gpu_image){0};
}

ks_result ks_image_reserve(ks_gpu *gpu, const ks_image_desc *desc, ks_gpu_image *image) {
    if (image->format == desc->format && image->samples == KS_MAX(desc->samples, 1) &&
        image->extent.width == desc->extent.width && image->extent.height == desc->extent.height)
        return KS_OK;
    ks_image_destroy(gpu, image);
    return ks_image_create(gpu, desc, image);
}

static uint32_t grown(uint32_t room, uint32_t wanted, uint32_t most) {
    return wanted <= room ? room : KS_MAX(KS_MIN(room + room / 4, most), wanted);
}

ks_result ks_image_fit(ks_gpu *gpu, const ks_image_desc *desc, VkExtent2D most,
                       ks_gpu_image *image) {
    const VkExtent2D wanted = desc->extent, room = image->room;
    const bool alike = image->format == desc->format && image->rest == resting_layout(desc->role) &&
                       image->samples == KS_MAX(desc->samples, 1);
    if (!alike || wanted.width > room.width || wanted.height > room.height ||
        desc->layers > image->layers) {
        ks_image_desc roomy = *desc;
        if (alike)
            roomy.extent = (VkExtent2D){grown(room.width, wanted.width, most.width),
                                        grown(room.height, wanted.height, most.height)};
        roomy.extent = (VkExtent2D){(uint32_t)uneven(roomy.extent.width, 1, most.width),
                                    (uint32_t)uneven(roomy.extent.height, 1, most.height)};
        roomy.layers = KS_MAX(desc->layers, alike ? image->layers : 0);
        ks_image_destroy(gpu, image);
        KS_TRY(ks_image_create(gpu, &roomy, image));
    }
    image->extent = wanted;
    if ((double)image->room.width * image->room.height * KS_MAX(image->layers, 1) <=
            2.0 * wanted.width * wanted.height * KS_MAX(desc->layers, 1) ||
        !image->needed_at)
        image->needed_at = gpu->frame + 1;
    return KS_OK;
}

void ks_image_sweep(ks_gpu *gpu, ks_gpu_image *image) {
    if (is_stale(gpu, image->needed_at))
        ks_image_destroy(gpu, image);
}
