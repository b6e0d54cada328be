#include "support/device.h"

#include "support/check.h"

enum {
    STRIDE = 92, /* of the items of all arrays, which are interleaved */
};

ks_buffer device_buffer(ks_context *context, size_t bytes) {
    const ks_buffer_desc desc = {"test", bytes, KS_PLACE_READBACK, KS_TEXELS_NONE};
    ks_buffer buffer;
    assert_ok(ks_buffer_create(&context->queue.gpu, &desc, &buffer));
    return buffer;
}

static ks_device_array interleave(const ks_buffer *buffer, size_t offset, const void *items,
                                  size_t bytes, size_t count) {
    for (size_t i = 0; items && i < count; i++) {
        char *place = (char *)buffer->memory.range.mapped + offset + i * STRIDE;
        memcpy(memset(place, 0, sizeof(uint32_t)), (const char *)items + i * bytes, bytes);
    }
    return (ks_device_array){items ? buffer->handle : VK_NULL_HANDLE, offset, STRIDE};
}

static ks_result finish(ks_context *context, ks_cmd *cmd, ks_result result) {
    assert_ok(ks_context_finish(context, cmd));
    return result;
}

ks_result device_feed(ks_context *context, const ks_scene *scene, ks_trails trails, double time,
                      const ks_samples *s) {
    const size_t items = (size_t)s->count * KS_MAX(s->point_count, 1u);
    ks_buffer buffer = device_buffer(context, (items + 1) * STRIDE);
    DEFAULTS(ks_device_samples, own);
    own.first = s->first;
    own.count = s->count;
    own.point_count = s->point_count;
    memcpy(own.origin, s->origin, sizeof own.origin);
    own.positions = interleave(&buffer, 4, s->positions, 12, items);
    own.colors = interleave(&buffer, 16, s->colors, 16, items);
    own.widths = interleave(&buffer, 32, s->widths, 4, items);
    own.sides = interleave(&buffer, 36, s->sides, 12, items);
    own.velocities = interleave(&buffer, 48, s->velocities, 12, items);
    own.lifetimes = interleave(&buffer, 60, s->lifetimes, 4, items);
    own.flags = interleave(&buffer, 64, s->flags, 1, items);
    own.data = interleave(&buffer, 68, s->data, 16, items);
    ks_cmd cmd;
    assert_ok(ks_queue_begin(&context->queue, &cmd));
    const ks_result result =
        ks_renderer_feed(context->renderer, cmd.handle, scene, trails, time, &own);
    ks_buffer_destroy(&context->queue.gpu, &buffer);
    return finish(context, &cmd, result);
}

ks_result device_strips(ks_context *context, const ks_scene *scene, const ks_view *view,
                        const ks_buffer *buffer, const double origin[3]) {
    DEFAULTS(ks_strips, strips);
    strips.buffer = buffer->handle;
    strips.size = buffer->size;
    memcpy(strips.origin, origin, sizeof strips.origin);
    ks_cmd cmd;
    assert_ok(ks_queue_begin(&context->queue, &cmd));
    return finish(context, &cmd,
                  ks_renderer_write_strips(context->renderer, cmd.handle, scene, view, &strips));
}

ks_result device_draw_to_image(ks_context *context, const ks_scene *scene, const ks_view *view,
                               VkExtent2D size, ks_storage_image target) {
    const ks_image_desc desc = {"test", VK_FORMAT_R16G16B16A16_SFLOAT, size,
                                .role = KS_IMAGE_STORAGE};
    ks_gpu_image image;
    ks_cmd cmd;
    assert_ok(ks_image_create(&context->queue.gpu, &desc, &image));
    assert_ok(ks_queue_begin(&context->queue, &cmd));
    ks_cmd_init_layout(&cmd, &image);
    target.view = image.view;
    const ks_result result =
        ks_renderer_draw_to_image(context->renderer, cmd.handle, scene, view, NULL, &target);
    ks_image_destroy(&context->queue.gpu, &image);
    return finish(context, &cmd, result);
}
