/* All that a game's frame may use at once: a feed, strips, the host's own image, and a multiview
 * pass with several attachments. With frames in flight, and with each call failing in turn. */
#include <string.h>

#include "embed/host/recycle.h"
#include "embed/host/spy.h"
#include "embed/host/stage.h"

enum {
    SIZE = 16,
    EYES = 2,
    LIGHT = 1, /* the attachments; 0 is the host's own */
    COVERAGE = 2,
    ATTACHMENTS = 3,
    STRIPS_AT = 256,
    PIXELS_AT = 4096,
    FED_LAYER = 1,
    STRIP_LAYER = 2,
    KEPT = 100,
};

#define DRAWN VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL
#define COPIED VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL
#define FORMAT VK_FORMAT_R8G8B8A8_UNORM

/* One buffer holds the samples, the strips and what is read back. */
typedef struct contents {
    struct sample {
        float position[3];
        uint32_t flags;
    } samples[STRIPS_AT / 16];
    ks_strips_header header;
    ks_strip_vertex vertices[(PIXELS_AT - STRIPS_AT) / 64 - 1];
    uint8_t pixels[ATTACHMENTS][EYES][SIZE][SIZE][4];
} contents;

static host h;
static image images[ATTACHMENTS + 1]; /* the last is the texture */
static VkBuffer buffer, alias;        /* of the same memory */
static VkDeviceMemory buffer_memory;
static const contents *seen;
static ks_scene *scene;
static ks_trails fed, pool;
static ks_texture texture;

static image create_image(uint32_t layers) {
    const VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = FORMAT,
        .extent = {SIZE, SIZE, 1},
        .mipLevels = 1,
        .arrayLayers = layers,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                 VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
    };
    image made;
    VkMemoryRequirements needs;
    assert_vk(vkCreateImage(h.desc.device, &info, NULL, &made.handle));
    vkGetImageMemoryRequirements(h.desc.device, made.handle, &needs);
    made.memory = host_allocate(&h, needs, 0);
    assert_vk(vkBindImageMemory(h.desc.device, made.handle, made.memory, 0));
    const VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = made.handle,
        .viewType = layers > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
        .format = FORMAT,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, layers}};
    assert_vk(vkCreateImageView(h.desc.device, &view, NULL, &made.view));
    return made;
}

/* Of the host's own images alone, so that it hides no barrier that Kiseki owes the buffer. */
static void image_barrier(VkCommandBuffer commands, size_t first, size_t end, VkImageLayout from,
                          VkImageLayout to) {
    for (size_t i = first; i < end; i++) {
        const VkImageMemoryBarrier barrier = {
            .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
            .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
            .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
            .oldLayout = from,
            .newLayout = to,
            .image = images[i].handle,
            .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS}};
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                             VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    }
}

/* The host writes the same sample twice, with no barrier of its own. The ribbon is 2 pixels wide,
 * and `height` pixels above the middle. */
static ks_result feed_ribbon(VkCommandBuffer commands, ks_renderer *renderer, int height) {
    DEFAULTS(ks_device_samples, samples);
    samples.count = 1;
    samples.positions = (ks_device_array){buffer, 0, sizeof(struct sample)};
    samples.flags =
        (ks_device_array){buffer, offsetof(struct sample, flags), sizeof(struct sample)};
    for (int end = -1; end <= 0; end++) {
        const struct sample own = {{end ? -12 : 12, (float)height / 16, 2},
                                   end ? KS_SAMPLE_CLEAR : 0};
        vkCmdUpdateBuffer(commands, buffer, 0, sizeof own, &own);
        KS_TRY(ks_renderer_feed(renderer, commands, scene, fed, end, &samples));
    }
    return KS_OK;
}

/* Moves the ribbon's history to pages of another size, with frames or without. Its neighbours are
 * replaced by points that are all skipped, and read from two buffers. */
static ks_result stir_fed(VkCommandBuffer commands, ks_renderer *renderer) {
    DEFAULTS(ks_trails_desc, desc);
    assert_ok(ks_trails_get_desc(scene, fed, &desc));
    desc.count = desc.count == 3 ? 300 : 3;
    desc.max_length = desc.count == 3 ? 0 : 1000;
    assert_ok(ks_trails_update(scene, fed, &desc));
    ks_device_samples samples[2];
    ks_feed feeds[2];
    const struct sample skipped[2] = {{.flags = KS_SAMPLE_SKIP}, {.flags = KS_SAMPLE_SKIP}};
    vkCmdUpdateBuffer(commands, buffer, 0, sizeof skipped, skipped);
    for (uint32_t i = 0; i < 2; i++) {
        ks_device_samples_init(&samples[i], sizeof *samples);
        samples[i].first = 1 + i;
        samples[i].count = 1;
        samples[i].point_count = 2;
        samples[i].positions = samples[i].data = (ks_device_array){alias, 0, sizeof *skipped};
        samples[i].flags =
            (ks_device_array){buffer, offsetof(struct sample, flags), sizeof *skipped};
        feeds[i] = (ks_feed){fed, 0, &samples[i]};
    }
    return ks_renderer_feed_sets(renderer, commands, scene, feeds, 2);
}

/* A short trail at the right of the view, which is resized, rewound and pushed on every frame. */
static void stir_pool(int number) {
    DEFAULTS(ks_trails_desc, desc);
    assert_ok(ks_trails_get_desc(scene, pool, &desc));
    desc.count = 1 + desc.count % 3;
    assert_ok(ks_trails_update(scene, pool, &desc));
    assert_ok(ks_trails_rewind(scene, pool, 0, 1, -1));
    DEFAULTS(ks_samples, samples);
    samples.count = 1;
    samples.velocities = (const float[3]){0, 0.01f, 0};
    samples.lifetimes = &(float){number % 2 ? 0.9f : 1};
    for (int end = 0; end < 2; end++) {
        samples.positions = (const float[3]){0, end ? 1 : -1, 0};
        assert_ok(ks_trails_push(scene, pool, 0.5 * end - 0.5, &samples));
    }
}

static ks_attachments pass_attachments(void) {
    static const VkFormat formats[ATTACHMENTS] = {FORMAT, FORMAT, FORMAT};
    DEFAULTS(ks_attachments, pass);
    pass.color_formats = formats;
    pass.color_count = ATTACHMENTS;
    pass.color_index = LIGHT;
    pass.coverage_index = COVERAGE;
    pass.view_mask = 3;
    pass.linear = true;
    return pass;
}

static ks_result composite(VkCommandBuffer commands, ks_renderer *renderer, ks_attachments pass) {
    VkRenderingAttachmentInfo colors[ATTACHMENTS];
    for (size_t i = 0; i < ATTACHMENTS; i++)
        colors[i] =
            (VkRenderingAttachmentInfo){.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                        .imageView = images[i].view,
                                        .imageLayout = DRAWN,
                                        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                        .clearValue.color.float32 = {0.2f, 0, 0, 1}};
    image_barrier(commands, 0, ATTACHMENTS, VK_IMAGE_LAYOUT_UNDEFINED, DRAWN);
    vkCmdBeginRendering(commands, &(VkRenderingInfo){.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                                     .renderArea.extent = {SIZE, SIZE},
                                                     .viewMask = 3,
                                                     .colorAttachmentCount = ATTACHMENTS,
                                                     .pColorAttachments = colors});
    const ks_result result = ks_renderer_composite(renderer, commands, 0, &pass);
    vkCmdEndRendering(commands);
    return result;
}

/* The second eye is 4 pixels higher. At a height of KEPT, the ribbon is not fed again. */
static ks_result record(VkCommandBuffer commands, ks_renderer *renderer, int height) {
    ks_view view = stage_view((VkExtent2D){SIZE, SIZE}, (conventions){0});
    DEFAULTS(ks_strips, strips);
    strips.buffer = buffer;
    strips.offset = STRIPS_AT;
    strips.size = PIXELS_AT - STRIPS_AT;
    view.projection[2] = 0.01;
    stir_pool(height);
    KS_TRY(ks_renderer_begin_frame(renderer));
    KS_TRY(ks_renderer_set_image(renderer, scene, texture, images[ATTACHMENTS].view,
                                 VK_IMAGE_LAYOUT_GENERAL));
    KS_TRY(height == KEPT ? stir_fed(commands, renderer) : feed_ribbon(commands, renderer, height));
    view.layers = STRIP_LAYER;
    KS_TRY(ks_renderer_write_strips(renderer, commands, scene, &view, &strips));
    view.layers = FED_LAYER;
    for (; view.index < EYES; view.index++, view.view[13] -= 0.25)
        KS_TRY(ks_renderer_prepare(renderer, commands, scene, &view, NULL));
    return composite(commands, renderer, pass_attachments());
}

static void finish_and_check(VkCommandBuffer commands, uint32_t slot, int height) {
    image_barrier(commands, 0, ATTACHMENTS, DRAWN, COPIED);
    for (size_t i = 0; i < ATTACHMENTS; i++) {
        const VkBufferImageCopy all = {.bufferOffset = PIXELS_AT + i * sizeof seen->pixels[0],
                                       .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, EYES},
                                       .imageExtent = {SIZE, SIZE, 1}};
        vkCmdCopyImageToBuffer(commands, images[i].handle, COPIED, buffer, 1, &all);
    }
    const VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                     VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &to_host, 0, NULL, 0, NULL);
    host_submit(&h, slot);
    for (uint32_t i = 0; i < MAX_SLOTS; i++)
        host_wait(&h, i);
    for (int eye = 0; eye < EYES; eye++)
        for (int y = 0; y < SIZE; y++) {
            const bool on = fabs(SIZE / 2.0 - 0.5 - y - (height - 4 * eye)) < 1;
            assert_memory_equal(seen->pixels[0][eye][y][5], ((uint8_t[]){51, 0, 0, 255}), 4);
            assert_near(seen->pixels[LIGHT][eye][y][5][0], 51, 1);
            assert_near(seen->pixels[LIGHT][eye][y][5][1], on ? 102 : 0, 1);
            assert_near(seen->pixels[COVERAGE][eye][y][5][0], on ? 51 + 0.4 * 204 : 51, 1);
        }
    assert_true(seen->pixels[LIGHT][0][SIZE / 2][12][1] > 50);
    assert_int_equal(seen->header.draw.vertexCount, seen->header.wanted);
    assert_in_range(seen->header.wanted, 6, KS_COUNT(seen->vertices));
    assert_near(seen->vertices[0].position[2], 1, 1e-5);
}

static ks_renderer *create(ks_renderer_desc desc) {
    ks_renderer *renderer;
    spy = (struct spy){.recycle = true};
    test_log_clear();
    assert_ok(ks_renderer_create(&spy_host, &desc, &renderer));
    return renderer;
}

TEST(frames_in_flight_need_no_barrier_of_the_hosts) {
    ks_renderer_desc desc = h.desc;
    desc.frames_in_flight = MAX_SLOTS;
    ks_renderer *renderer = create(desc);
    for (uint32_t number = 0; number < 8; number++) {
        const uint32_t slot = number % MAX_SLOTS;
        host_wait(&h, slot);
        VkCommandBuffer commands = host_begin(&h, slot);
        assert_ok(record(commands, renderer, (int)number - 2));
        if (number < 7)
            host_submit(&h, slot);
        else
            finish_and_check(commands, slot, 5);
    }
    ks_renderer_destroy(renderer);
}

TEST(a_renderer_outlives_each_failure) {
    for (uint32_t n = 1; n == 1 || spy.failed; n++) {
        ks_renderer *renderer = create(h.desc);
        spy.fail_at = spy.calls + n;
        spy.lose_device = n % 4 == 0;
        VkCommandBuffer commands = host_begin(&h, 0);
        const ks_result result = record(commands, renderer, 3);
        assert_int_equal(result, !spy.failed       ? KS_OK
                                 : spy.lose_device ? KS_ERROR_DEVICE_LOST
                                                   : KS_ERROR_OUT_OF_MEMORY);
        assert_int_equal(spy.open_labels, 0);
        if (n % 2 || result == KS_OK)
            host_submit(&h, 0);
        host_wait(&h, 0);
        commands = host_begin(&h, 0);
        if (result == KS_ERROR_DEVICE_LOST) {
            assert_int_equal(feed_ribbon(commands, renderer, 0), KS_ERROR_DEVICE_LOST);
        } else {
            spy.fail_at = UINT32_MAX;
            assert_ok(record(commands, renderer, 1));
            finish_and_check(commands, 0, 1);
        }
        ks_renderer_destroy(renderer);
        assert_int_equal(spy.blocks + spy.objects, 0);
    }
}

/* A step is several calls, so it meets both a host that drops and one that submits. */
TEST(a_fed_history_outlives_each_failure) {
    for (uint32_t n = 1; n == 1 || spy.failed; n++) {
        ks_renderer *renderer = create(h.desc);
        assert_ok(record(host_begin(&h, 0), renderer, 2));
        host_submit(&h, 0);
        host_wait(&h, 0);
        spy.fail_at = spy.calls + n;
        const ks_result result = record(host_begin(&h, 0), renderer, KEPT);
        assert_int_equal(result, spy.failed ? KS_ERROR_OUT_OF_MEMORY : KS_OK);
        if (n % 2 || result == KS_OK)
            host_submit(&h, 0);
        host_wait(&h, 0);
        spy.fail_at = UINT32_MAX;
        VkCommandBuffer commands = host_begin(&h, 0);
        assert_ok(record(commands, renderer, KEPT));
        finish_and_check(commands, 0, 2);
        ks_renderer_destroy(renderer);
        assert_int_equal(spy.blocks + spy.objects, 0);
    }
}

TEST(what_is_wrong_or_was_not_enabled_is_refused_by_name) {
    const ks_view view = stage_view((VkExtent2D){SIZE, SIZE}, (conventions){0});
    ks_renderer_desc desc = h.desc;
    desc.features &= ~(uint32_t)(KS_FEATURE_INDEPENDENT_BLEND | KS_FEATURE_MULTIVIEW);
    ks_renderer *renderer = create(desc);
    ks_attachments pass = pass_attachments();
#define WARM_UP() ks_renderer_warm_up(renderer, scene, &view, NULL, &pass)
    assert_fails(WARM_UP(), KS_ERROR_UNSUPPORTED, "independentBlend");
    pass.coverage_index = LIGHT;
    assert_invalid(WARM_UP(), "coverage_index");
    pass.color_count = 1;
    assert_invalid(WARM_UP(), "color_index");
    pass.color_index = 0;
    pass.coverage_index = VK_ATTACHMENT_UNUSED;
    assert_fails(WARM_UP(), KS_ERROR_UNSUPPORTED, "multiview");
    pass.color_count = 9;
    assert_invalid(WARM_UP(), "color_count");
#undef WARM_UP
    assert_invalid(
        ks_renderer_set_image(renderer, scene, texture, images[0].view, VK_IMAGE_LAYOUT_UNDEFINED),
        "layout");
    assert_fails(ks_renderer_set_image(renderer, scene, (ks_texture){0}, VK_NULL_HANDLE, 0),
                 KS_ERROR_STALE_ID, "texture");
    ks_scene *gallery;
    assert_ok(ks_scene_create(&test_host, &gallery));
    ks_texture shown;
    const VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
    for (int i = 0; i < 8; i++) {
        assert_ok(ks_texture_create(gallery, 1, 1, (const uint8_t[4]){0}, &shown));
        if (i < 7)
            assert_ok(ks_renderer_set_image(renderer, gallery, shown, images[0].view, general));
    }
    assert_invalid(ks_renderer_set_image(renderer, gallery, shown, images[0].view, general),
                   "at most 7");
    ks_scene_destroy(gallery);

    VkCommandBuffer commands = host_begin(&h, 0);
    DEFAULTS(ks_device_samples, samples);
    DEFAULTS(ks_strips, strips);
    assert_invalid(ks_renderer_feed(renderer, commands, scene, fed, 0, &samples), "begin_frame");
    assert_ok(ks_renderer_begin_frame(renderer));
    assert_invalid(ks_renderer_feed(renderer, commands, scene, fed, 0, &samples), "positions");
    samples.positions = (ks_device_array){buffer, 2, 0};
    assert_invalid(ks_renderer_feed(renderer, commands, scene, fed, 0, &samples), "offset");
    strips.buffer = buffer;
    assert_invalid(ks_renderer_write_strips(renderer, commands, scene, &view, &strips), "size");
    strips.offset = 64;
    assert_invalid(ks_renderer_write_strips(renderer, commands, scene, &view, &strips), "offset");
    ks_renderer_destroy(renderer);
}

static void create_buffer(void) {
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = sizeof(contents),
                                     .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                              VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    VkMemoryRequirements needs;
    void *mapped;
    assert_vk(vkCreateBuffer(h.desc.device, &info, NULL, &buffer));
    vkGetBufferMemoryRequirements(h.desc.device, buffer, &needs);
    buffer_memory = host_allocate(
        &h, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    assert_vk(vkBindBufferMemory(h.desc.device, buffer, buffer_memory, 0));
    assert_vk(vkCreateBuffer(h.desc.device, &info, NULL, &alias));
    vkGetBufferMemoryRequirements(h.desc.device, alias, &needs);
    assert_vk(vkBindBufferMemory(h.desc.device, alias, buffer_memory, 0));
    assert_vk(vkMapMemory(h.desc.device, buffer_memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    seen = mapped;
}

/* The texture's own pixels are red, and the host's image is green. */
TEST(the_host_opens) {
    host_open(&h, HOST_FULL);
    h.desc.get_instance_proc_addr = spy_loader;
    create_buffer();
    for (size_t i = 0; i < KS_COUNT(images); i++)
        images[i] = create_image(i < ATTACHMENTS ? EYES : 1);
    VkCommandBuffer commands = host_begin(&h, 0);
    image_barrier(commands, ATTACHMENTS, ATTACHMENTS + 1, VK_IMAGE_LAYOUT_UNDEFINED,
                  VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdClearColorImage(commands, images[ATTACHMENTS].handle, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                         &(VkClearColorValue){{0, 0.4f, 0, 1}}, 1,
                         &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    image_barrier(commands, ATTACHMENTS, ATTACHMENTS + 1, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                  VK_IMAGE_LAYOUT_GENERAL);
    host_submit(&h, 0);
    host_wait(&h, 0);

    ks_trails plain;
    ks_trails_desc desc = ribbon_style(2);
    desc.capacity = 2;
    desc.layers = STRIP_LAYER;
    assert_ok(ks_scene_create(&test_host, &scene));
    assert_ok(ks_trails_create(scene, &desc, &plain));
    assert_ok(ribbon_lay(scene, plain, 0, 6));
    assert_ok(ks_texture_create(scene, 1, 1, (const uint8_t[]){255, 0, 0, 255}, &texture));
    desc.texture = texture;
    desc.layers = FED_LAYER;
    desc.fed = KS_FED_POSITIONS | KS_FED_DATA;
    assert_ok(ks_trails_create(scene, &desc, &fed));

    desc.fed = 0;
    vec3_store((vec3){4.5 / 16, 0, 2}, desc.position);
    desc.turbulence = desc.depth_bias = desc.texture_scroll = 0.01;
    desc.texture_fit = true;
    desc.texture_columns = 2;
    assert_ok(ks_trails_create(scene, &desc, &pool));
}

TEST(nothing_is_left_on_the_device) {
    for (size_t i = 0; i < KS_COUNT(images); i++) {
        vkDestroyImageView(h.desc.device, images[i].view, NULL);
        vkDestroyImage(h.desc.device, images[i].handle, NULL);
        vkFreeMemory(h.desc.device, images[i].memory, NULL);
    }
    vkDestroyBuffer(h.desc.device, alias, NULL);
    vkDestroyBuffer(h.desc.device, buffer, NULL);
    vkFreeMemory(h.desc.device, buffer_memory, NULL);
    ks_scene_destroy(scene);
    recycle_destroy_all(h.desc.device);
    host_close(&h);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_host_opens),
        cmocka_unit_test(frames_in_flight_need_no_barrier_of_the_hosts),
        cmocka_unit_test(a_renderer_outlives_each_failure),
        cmocka_unit_test(a_fed_history_outlives_each_failure),
        cmocka_unit_test(what_is_wrong_or_was_not_enabled_is_refused_by_name),
        cmocka_unit_test(nothing_is_left_on_the_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
