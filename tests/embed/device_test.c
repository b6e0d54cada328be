/* The least device that Kiseki accepts draws what any other does, and a lesser one is told why not.
 */
#include "embed/host/pretend.h"
#include "embed/host/stage.h"

static host h;
static const target_desc PLAIN = {HALF, {64, 48}, .classic = true, .write_depth = true};

static ks_renderer_desc least_desc(void) {
    ks_renderer_desc desc = h.desc;
    desc.get_instance_proc_addr = pretend_loader;
    desc.features = 0;
    pretend_reset(&h);
    return desc;
}

static ks_renderer *create(ks_renderer_desc desc) {
    ks_renderer *renderer;
    assert_ok(ks_renderer_create(&test_host, &desc, &renderer));
    return renderer;
}

/* Uploads go by copy, by list of changes, and for the largest set through a buffer of their own. */
static void check_draws_alike(ks_renderer_desc desc) {
    ks_renderer *least = create(desc), *real = create(h.desc);
    stage s;
    frame f, reference;
    stage_create(&s);
    frame_create(&f, &h, PLAIN, (conventions){0});
    frame_create(&reference, &h, PLAIN, (conventions){0});
    for (f.step = 0; f.step < 3; f.step++) {
        stage_advance(&s, f.step, f.step == 1 ? 40000 : 1);
        frame_draw(&f, &h, least, s.scene);
        frame_check(&f);
    }

    const ks_look look = stage_rich_look();
    f.views[0].look = reference.views[0].look = &look;
    stage_decorate(&s);
    frame_draw(&f, &h, least, s.scene);
    frame_draw(&reference, &h, real, s.scene);
    assert_near(target_difference(&f.target, &reference.target), 0, 0.03);

    frame_destroy(&f);
    frame_destroy(&reference);
    ks_scene_destroy(s.scene);
    ks_renderer_destroy(real);
    ks_renderer_destroy(least);
    assert_int_equal(pretend.memories, 0);
}

TEST(the_least_device_draws_alike) {
    check_draws_alike(least_desc());
}

/* The tiles then have texel buffers, and storage buffers in place of those that do not fit. */
TEST(the_least_device_with_long_texel_buffers_draws_alike) {
    const ks_renderer_desc desc = least_desc();
    pretend.limits.maxTexelBufferElements = 1 << 22;
    pretend.limits.maxPerStageDescriptorStorageBuffers = 6;
    check_draws_alike(desc);
}

TEST(a_discrete_device_with_every_option_draws_alike) {
    ks_renderer_desc desc = least_desc();
    desc.features = h.desc.features;
    pretend.blends_floats = pretend.has_float_depth = pretend.has_extensions = true;
    pretend.timestamp_bits = 64;
    check_draws_alike(desc);
}

static ks_result warm_up(ks_renderer *renderer, const ks_scene *scene, const frame *f,
                         uint32_t width, uint32_t height) {
    const ks_view view = stage_view((VkExtent2D){width, height}, (conventions){0});
    return ks_renderer_warm_up(renderer, scene, &view, NULL, &f->target.attachments);
}

TEST(the_least_device_draws_layers_in_order_at_full_hd) {
    ks_renderer *renderer = create(least_desc());
    ks_scene *scene;
    frame f;
    frame_create(&f, &h, PLAIN, (conventions){0});
    assert_ok(ks_scene_create(&test_host, &scene));
    for (int i = 0; i < 2; i++) {
        ks_trails set;
        ks_trails_desc style = ribbon_style(8);
        style.blend = KS_BLEND_OVER;
        style.color[i] = 0;
        assert_ok(ks_trails_create(scene, &style, &set));
        assert_ok(ribbon_lay(scene, set, 0, 2 - 0.01 * i));
    }
    frame_draw(&f, &h, renderer, scene);
    const vec3 seen =
        target_pixel(&f.target, (int)PLAIN.size.width / 2, (int)PLAIN.size.height / 2);
    assert_near(vec3_distance(seen, (vec3){1, 0, 1}), 0, 0.02);
    assert_ok(warm_up(renderer, scene, &f, 1920, 1080));
    ks_scene_destroy(scene);
    frame_destroy(&f);
    ks_renderer_destroy(renderer);
}

TEST(a_view_too_large_for_the_device_is_refused) {
    ks_renderer *renderer = create(least_desc());
    stage s;
    frame f;
    stage_create(&s);
    frame_create(&f, &h, PLAIN, (conventions){0});
    assert_fails(warm_up(renderer, s.scene, &f, 4097, 8), KS_ERROR_UNSUPPORTED, "4096 a side");
    assert_ok(ks_gear_destroy(s.scene, s.gear));
    assert_ok(warm_up(renderer, s.scene, &f, 4096, 4096));
    ks_scene_destroy(s.scene);

    stage_create(&s);
    frame_draw(&f, &h, renderer, s.scene);
    frame_check(&f);
    frame_destroy(&f);
    ks_scene_destroy(s.scene);
    ks_renderer_destroy(renderer);
}

/* A fed set takes no memory on the host, so nothing has refused it before. */
TEST(a_scene_too_large_for_the_device_is_refused_before_anything_is_allocated) {
    ks_renderer *renderer = create(least_desc());
    ks_scene *scene;
    ks_trails set;
    frame f;
    frame_create(&f, &h, PLAIN, (conventions){0});
    assert_ok(ks_scene_create(&test_host, &scene));
    ks_trails_desc desc = ribbon_style(1);
    desc.fed = KS_FED_POSITIONS;
    desc.count = 1 << 16;
    desc.capacity = 1 << 12;
    assert_ok(ks_trails_create(scene, &desc, &set));
    const uint32_t memories = pretend.memories;
    assert_fails(warm_up(renderer, scene, &f, 1024, 1024), KS_ERROR_OUT_OF_MEMORY,
                 "needs at least 4100 MiB, and a picture of 1024x1024 another 8 MiB");
    assert_int_equal(pretend.memories, memories);
    assert_ok(ks_trails_destroy(scene, set));
    assert_ok(warm_up(renderer, scene, &f, 1024, 1024));
    ks_scene_destroy(scene);
    frame_destroy(&f);
    ks_renderer_destroy(renderer);
}

TEST(many_sets_share_few_allocations) {
    ks_renderer *renderer = create(least_desc());
    const ks_trails_desc style = ribbon_style(1);
    ks_scene *scene;
    ks_trails set;
    frame f;
    frame_create(&f, &h, PLAIN, (conventions){0});
    assert_ok(ks_scene_create(&test_host, &scene));
    for (int i = 0; i < 200; i++) {
        assert_ok(ks_trails_create(scene, &style, &set));
        assert_ok(ribbon_lay(scene, set, 0, 5));
    }
    assert_ok(warm_up(renderer, scene, &f, 8, 8));
    assert_in_range(pretend.memories, 1, 40);
    frame_destroy(&f);
    ks_scene_destroy(scene);
    ks_renderer_destroy(renderer);
}

static ks_stats stats_with_timestamps_of(uint32_t bits) {
    const ks_renderer_desc desc = least_desc();
    pretend.timestamp_bits = bits;
    ks_renderer *renderer = create(desc);
    ks_scene *scene;
    frame f;
    DEFAULTS(ks_stats, stats);
    assert_ok(ks_scene_create(&test_host, &scene));
    frame_create(&f, &h, PLAIN, (conventions){0});
    frame_draw(&f, &h, renderer, scene);
    assert_ok(ks_renderer_begin_frame(renderer));
    assert_ok(ks_renderer_get_stats(renderer, &stats));
    frame_destroy(&f);
    ks_scene_destroy(scene);
    ks_renderer_destroy(renderer);
    return stats;
}

TEST(timestamps_may_wrap_or_be_missing) {
    assert_near(stats_with_timestamps_of(36).pass_ms[KS_PASS_BLOOM], PRETEND_MS, 1e-9);
    assert_near(stats_with_timestamps_of(64).pass_ms[KS_PASS_BLOOM], PRETEND_MS, 1e-9);
    assert_near(stats_with_timestamps_of(0).pass_ms[KS_PASS_BLOOM], 0, 0);
}

TEST(each_thing_that_a_device_lacks_is_named) {
    ks_renderer_desc desc = least_desc();
    uint32_t features;
    ks_renderer *renderer;
    desc.device = VK_NULL_HANDLE;
    assert_ok(ks_device_check(&test_host, &desc, &features));
    assert_int_equal(features, KS_FEATURE_INDEPENDENT_BLEND | KS_FEATURE_MULTIVIEW);
    pretend.has_extensions = true;
    assert_ok(ks_device_check(&test_host, &desc, &features));
    assert_int_equal(features, KS_FEATURE_DYNAMIC_RENDERING | KS_FEATURE_SYNCHRONIZATION_2 |
                                   KS_FEATURE_INT64_ATOMICS | KS_FEATURE_INDEPENDENT_BLEND |
                                   KS_FEATURE_MULTIVIEW);

    pretend.api_version = VK_API_VERSION_1_0;
    pretend.queue_flags = VK_QUEUE_COMPUTE_BIT;
    pretend.limits.maxPerStageDescriptorStorageBuffers--;
    const char *names[] = {"Vulkan 1.1", "graphics and compute",
                           "maxPerStageDescriptorStorageBuffers"};
    for (size_t i = 0; i < KS_COUNT(names); i++)
        assert_fails(ks_device_check(&test_host, &desc, &features), KS_ERROR_UNSUPPORTED, names[i]);
    desc.device = h.desc.device;
    assert_fails(ks_renderer_create(&test_host, &desc, &renderer), KS_ERROR_UNSUPPORTED, "lacks");
}

TEST(a_target_that_the_device_cannot_draw_to_is_refused) {
    ks_renderer *renderer = create(least_desc());
    const ks_view view = stage_view(PLAIN.size, (conventions){0});
    ks_scene *scene;
    DEFAULTS(ks_attachments, floats);
    floats.color_format = VK_FORMAT_R32G32B32A32_SFLOAT;
    assert_ok(ks_scene_create(&test_host, &scene));
    assert_invalid(ks_renderer_warm_up(renderer, scene, &view, NULL, &floats),
                   "no dynamic rendering");
    ks_renderer_destroy(renderer);

    const ks_renderer_desc desc = least_desc();
    pretend.has_extensions = true;
    renderer = create(desc);
    assert_fails(ks_renderer_warm_up(renderer, scene, &view, NULL, &floats), KS_ERROR_UNSUPPORTED,
                 "cannot blend");
    ks_scene_destroy(scene);
    ks_renderer_destroy(renderer);
}

TEST(a_context_gives_transparent_floats_without_blending) {
    const ks_view view = stage_view((VkExtent2D){1, 3}, (conventions){0});
    ks_trails_desc style = ribbon_style(1);
    style.blend = KS_BLEND_SCREEN;
    style.opacity = 0.25;
    DEFAULTS(ks_context_desc, desc);
    desc.validate = true;
    desc.device = "lavapipe";
    pretend_reset(&h);
    pretend.downloads = 1;
    context_loader = pretend_loader;

    ks_context *context;
    ks_scene *scene;
    ks_trails set;
    float pixels[3][4];
    assert_ok(ks_context_create(&test_host, &desc, &context));
    assert_ok(ks_scene_create(&test_host, &scene));
    assert_ok(ks_trails_create(scene, &style, &set));
    assert_ok(ribbon_lay(scene, set, 0, 5));
    assert_ok(ks_context_render(context, scene, &view, KS_PIXELS_FLOAT, pixels));
    for (size_t y = 0; y < 3; y++)
        for (size_t channel = 0; channel < 4; channel++)
            assert_near(pixels[y][channel], y == 1 ? 0.25 : 0, 0.002);
    ks_scene_destroy(scene);
    ks_context_destroy(context);
}

TEST(the_host_opens) {
    host_open(&h, HOST_FULL);
}

TEST(nothing_is_left_on_the_device) {
    host_close(&h);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_host_opens),
        cmocka_unit_test(the_least_device_draws_alike),
        cmocka_unit_test(the_least_device_with_long_texel_buffers_draws_alike),
        cmocka_unit_test(a_discrete_device_with_every_option_draws_alike),
        cmocka_unit_test(the_least_device_draws_layers_in_order_at_full_hd),
        cmocka_unit_test(a_view_too_large_for_the_device_is_refused),
        cmocka_unit_test(a_scene_too_large_for_the_device_is_refused_before_anything_is_allocated),
        cmocka_unit_test(many_sets_share_few_allocations),
        cmocka_unit_test(timestamps_may_wrap_or_be_missing),
        cmocka_unit_test(each_thing_that_a_device_lacks_is_named),
        cmocka_unit_test(a_target_that_the_device_cannot_draw_to_is_refused),
        cmocka_unit_test(a_context_gives_transparent_floats_without_blending),
        cmocka_unit_test(nothing_is_left_on_the_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
