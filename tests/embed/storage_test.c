/* Drawing into a host's storage image, with no render pass. */
#include "embed/host/pretend.h"
#include "embed/host/recycle.h"
#include "embed/host/spy.h"
#include "embed/host/stage.h"

static host h;
static stage s;
static const target_desc STORED = {HALF, {77, 59}, .classic = true, .storage = true};

static ks_renderer *create(PFN_vkGetInstanceProcAddr loader) {
    ks_renderer_desc desc = h.desc;
    ks_renderer *renderer;
    desc.get_instance_proc_addr = loader;
    spy = (struct spy){.recycle = true};
    assert_ok(ks_renderer_create(&spy_host, &desc, &renderer));
    return renderer;
}

static void create_frame(frame *f, target_desc desc) {
    frame_create(f, &h, desc, (conventions){.reversed = true});
    f->gearless = true;
}

TEST(each_kind_of_image_gets_the_right_pixels) {
    target_desc descs[] = {STORED, STORED, STORED, STORED};
    descs[1].multisampled = descs[2].linear = true;
    descs[2].format = descs[3].format = BYTES;
    ks_renderer *renderer = create(spy_loader);
    for (size_t i = 0; i < KS_COUNT(descs); i++) {
        frame f;
        DEFAULTS(ks_stats, stats);
        create_frame(&f, descs[i]);
        f.view_count = 2;
        f.views[0] = stage_view((VkExtent2D){39, 59}, (conventions){.reversed = true});
        f.views[1] = stage_view((VkExtent2D){35, 50}, (conventions){.reversed = true});
        f.views[1].index = 3;
        f.views[1].x = 41;
        f.views[1].y = 5;
        f.views[1].pre_exposure = 0.5;
        frame_draw(&f, &h, renderer, s.scene);
        frame_check(&f);
        assert_ok(ks_renderer_get_stats(renderer, &stats));
        assert_int_equal(stats.render_passes + stats.draws, 0);
        frame_destroy(&f);
    }
    ks_renderer_destroy(renderer);
}

TEST(the_least_device_draws_them_too) {
    frame f;
    pretend_reset(&h);
    const uint32_t features = h.desc.features;
    h.desc.features = 0;
    ks_renderer *renderer = create(pretend_loader);
    h.desc.features = features;
    create_frame(&f, STORED);
    frame_draw(&f, &h, renderer, s.scene);
    frame_check(&f);
    frame_destroy(&f);
    ks_renderer_destroy(renderer);
}

/* A thin ribbon of each mode over the last, and points, which leave most blocks idle. */
static ks_scene *sparse_scene(void) {
    ks_scene *scene;
    assert_ok(ks_scene_create(&test_host, &scene));
    for (ks_blend blend = 0; blend <= KS_BLEND_OVER; blend++) {
        ks_trails set;
        ks_trails_desc style = ribbon_style(5);
        style.blend = blend;
        style.opacity = 0.5;
        style.color[blend % 3] = 0.1;
        assert_ok(ks_trails_create(scene, &style, &set));
        assert_ok(ribbon_lay(scene, set, 18 + 2 * blend, 8 + blend));
    }
    DEFAULTS(ks_spiral_desc, points);
    ks_spiral spiral;
    points.count = 30;
    points.spacing = points.size = 0.2;
    points.position[1] = -1.5;
    assert_ok(ks_spiral_create(scene, &points, &spiral));
    return scene;
}

TEST(every_look_matches_the_composite) {
    ks_look looks[] = {stage_rich_look(), stage_rich_look(), stage_rich_look()};
    looks[0].transparent = looks[1].transparent = true;
    looks[1].bloom = looks[2].bloom = 0;
    looks[2].background[1] = 0.25;
    target_desc drawn = STORED;
    drawn.storage = drawn.classic = false;
    ks_scene *scene = sparse_scene();
    ks_renderer *renderer = create(spy_loader);
    frame f, reference;
    create_frame(&f, STORED);
    create_frame(&reference, drawn);
    for (size_t i = 0; i < KS_COUNT(looks); i++) {
        looks[i].aperture = 0;
        f.views[0].look = reference.views[0].look = &looks[i];
        frame_draw(&f, &h, renderer, scene);
        frame_draw(&reference, &h, renderer, scene);
        assert_near(target_difference(&f.target, &reference.target), 0, 0.005);
        assert_true(target_pixel(&f.target, 60, 9).x > 0.2);
    }
    frame_destroy(&f);
    frame_destroy(&reference);
    ks_renderer_destroy(renderer);
    ks_scene_destroy(scene);
}

static ks_result warm_up(ks_renderer *renderer, const frame *f) {
    const ks_storage_image format = {sizeof format, .format = f->target.desc.format};
    return ks_renderer_warm_up_for_image(renderer, s.scene, f->views, &f->target.depth_desc,
                                         &format);
}

/* The last life has no fault. Commands are alternately dropped and submitted. */
TEST(a_renderer_outlives_each_failure) {
    ks_look look = stage_rich_look();
    look.transparent = true;
    look.aperture = 0;
    frame f, good;
    create_frame(&f, STORED);
    create_frame(&good, STORED);
    f.views[0].look = good.views[0].look = &look;
    ks_renderer *renderer = create(spy_loader);
    frame_draw(&good, &h, renderer, s.scene);
    ks_renderer_destroy(renderer);
    for (uint32_t n = 1; n == 1 || spy.failed; n++) {
        renderer = create(spy_loader);
        spy.fail_at = spy.calls + n;
        spy.lose_device = n % 5 == 0;
        const ks_result result = frame_record(&f, host_begin(&h, 0), renderer, s.scene);
        assert_int_equal(result, !spy.failed       ? KS_OK
                                 : spy.lose_device ? KS_ERROR_DEVICE_LOST
                                                   : KS_ERROR_OUT_OF_MEMORY);
        assert_int_equal(spy.open_labels, 0);
        if (result == KS_ERROR_DEVICE_LOST) {
            assert_int_equal(warm_up(renderer, &f), result);
        } else {
            if (result == KS_OK || n % 2)
                host_submit(&h, 0);
            host_wait(&h, 0);
            spy.fail_at = UINT32_MAX;
            frame_draw(&f, &h, renderer, s.scene);
            assert_memory_equal(f.target.pixels, good.target.pixels, f.target.pixel_bytes);
        }
        ks_renderer_destroy(renderer);
        assert_int_equal(spy.blocks + spy.objects, 0);
    }
    frame_destroy(&f);
    frame_destroy(&good);
}

TEST(a_warm_up_makes_every_pipeline_after_any_failure) {
    frame f;
    create_frame(&f, STORED);
    for (uint32_t n = 1; n == 1 || spy.failed; n++) {
        ks_renderer *renderer = create(spy_loader);
        spy.fail_at = spy.calls + n;
        const ks_result result = warm_up(renderer, &f);
        assert_int_equal(result, spy.failed ? KS_ERROR_OUT_OF_MEMORY : KS_OK);
        spy.fail_at = UINT32_MAX;
        assert_ok(warm_up(renderer, &f));
        const int pipelines = spy.pipelines;
        if (n % 16 == 0 || !spy.failed) {
            frame_draw(&f, &h, renderer, s.scene);
            frame_check(&f);
        }
        assert_int_equal(spy.pipelines, pipelines);
        ks_renderer_destroy(renderer);
        assert_int_equal(spy.blocks + spy.objects, 0);
    }
    frame_destroy(&f);
}

TEST(misuse_is_named) {
    frame f;
    ks_gear gear;
    DEFAULTS(ks_gear_desc, solid);
    DEFAULTS(ks_storage_image, stored);
    create_frame(&f, STORED);
    ks_renderer *renderer = create(spy_loader);
    VkCommandBuffer commands = host_begin(&h, 0);
    assert_ok(ks_renderer_begin_frame(renderer));
#define DRAW(scene, target) \
    ks_renderer_draw_to_image(renderer, commands, scene, f.views, NULL, target)
    assert_invalid(DRAW(s.scene, NULL), "ks_storage_image");
    assert_invalid(DRAW(s.scene, &stored), "view is null");
    stored.view = f.target.color.view;
    stored.format = SRGB;
    assert_invalid(DRAW(s.scene, &stored), "format 43");
    stored.format = HALF;
    assert_invalid(DRAW(NULL, &stored), "scene");
    assert_ok(ks_gear_create(s.scene, &solid, &gear));
    assert_invalid(DRAW(s.scene, &stored), "gears");
    assert_ok(ks_gear_destroy(s.scene, gear));
    frame_destroy(&f);
    ks_renderer_destroy(renderer);
}

TEST(the_host_opens) {
    host_open(&h, HOST_FULL);
    stage_create(&s);
    assert_ok(ks_gear_destroy(s.scene, s.gear));
}

TEST(nothing_is_left_on_the_device) {
    ks_scene_destroy(s.scene);
    recycle_destroy_all(h.desc.device);
    host_close(&h);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_host_opens),
        cmocka_unit_test(each_kind_of_image_gets_the_right_pixels),
        cmocka_unit_test(the_least_device_draws_them_too),
        cmocka_unit_test(every_look_matches_the_composite),
        cmocka_unit_test(a_renderer_outlives_each_failure),
        cmocka_unit_test(a_warm_up_makes_every_pipeline_after_any_failure),
        cmocka_unit_test(misuse_is_named),
        cmocka_unit_test(nothing_is_left_on_the_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
