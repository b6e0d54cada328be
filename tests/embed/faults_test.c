/* Fails each allocation and each Vulkan call of a whole life in turn, and then loses the device at
 * each instead. */
#include <string.h>

#include "embed/host/recycle.h"
#include "embed/host/spy.h"
#include "embed/host/stage.h"
#include "probe.h"

static host h;
static frame frames[2]; /* before and after a resize */
static uint8_t good[2][32 * 32 * 4];
static ks_look look;
static struct show {
    ks_scene *scene;
    ks_trails ribbon;
} shared;
static uint32_t failures; /* reported in this life */

/* Whether a call failed, which it must do as the fault says and with a message. */
static bool failed(ks_result result) {
    if (result == KS_OK)
        return false;
    assert_non_null(spy.failed);
    assert_int_equal(result, spy.lose_device ? KS_ERROR_DEVICE_LOST : KS_ERROR_OUT_OF_MEMORY);
    assert_non_null(strstr(test_log(), spy.lose_device ? "was lost" : "memory"));
    assert_int_equal(spy.open_labels, 0);
    failures++;
    return true;
}

/* Memory runs out only once, so the same call must work the next time. */
#define PERSIST(call)        \
    do {                     \
        if (failed(call))    \
            assert_ok(call); \
    } while (0)

/* Goes on until a life ends before its fault comes. */
#define EACH_CALL(n) for (uint32_t n = 1; (n) == 1 || spy.failed; (n)++) /* NOLINT */

static void begin_life(uint32_t fail_at, bool lose_device, bool recycle) {
    spy = (struct spy){.fail_at = fail_at, .lose_device = lose_device, .recycle = recycle};
    failures = 0;
    test_log_clear();
}

static void end_life(void) {
    assert_int_equal(failures, spy.failed != NULL);
    if (spy.blocks || spy.objects)
        fail_msg("failing call %u, %s, leaked %d blocks and %d objects", spy.fail_at, spy.failed,
                 spy.blocks, spy.objects);
}

static void add_trails(ks_scene *scene, ks_trails *pushed) {
    static uint8_t pixels[200][1024][4]; /* too large for a frame's own staging */
    memset(pixels, 200, sizeof pixels);
    ks_trails_desc desc = ribbon_style(14);
    desc.count = 64;
    PERSIST(ks_texture_create(scene, 1024, 200, pixels[0][0], &desc.texture));
    PERSIST(ks_trails_create(scene, &desc, pushed));
    PERSIST(ribbon_lay(scene, *pushed, 8, 5));

    ks_trails pool;
    DEFAULTS(ks_samples, samples);
    samples.count = 1;
    samples.positions = samples.velocities = (const float[3]){0};
    desc.layers = 0;
    PERSIST(ks_trails_create(scene, &desc, &pool));
    PERSIST(ks_trails_push(scene, pool, 0, &samples));
    desc.count++;
    desc.capacity = 0;
    PERSIST(ks_trails_update(scene, pool, &desc));
    for (int i = 0; i < 70; i++) { /* which outgrows its ring */
        samples.origin[0] = i % 2;
        PERSIST(ks_trails_push(scene, pool, i * 1e-3, &samples));
    }
    static const float beam[300][3];
    samples.positions = samples.velocities = beam[0];
    samples.point_count = KS_COUNT(beam);
    PERSIST(ks_trails_push(scene, pool, 0, &samples));
    desc.max_length = desc.scale = desc.clock_rate = 2;
    PERSIST(ks_trails_update(scene, pool, &desc));

    DEFAULTS(ks_keys, rest);
    rest.rows = (const double[12]){[4] = 1, [8] = 2};
    rest.row_count = 3;
    rest.data = beam[0];
    desc.keys = &rest;
    PERSIST(ks_trails_create(scene, &desc, &pool));
    desc.keys = NULL;
    desc.turbulence = 1;
    PERSIST(ks_trails_update(scene, pool, &desc));
}

static struct show build_show(const ks_host *services) {
    struct show show;
    ks_gear gear;
    ks_spiral spiral;
    DEFAULTS(ks_gear_desc, solid);
    DEFAULTS(ks_spiral_desc, points);
    points.count = 50;
    points.spacing = points.size = 0.2;
    points.position[1] = -0.7;
    PERSIST(ks_scene_create(services, &show.scene));
    add_trails(show.scene, &show.ribbon);
    PERSIST(ks_gear_create(show.scene, &solid, &gear));
    PERSIST(ks_spiral_create(show.scene, &points, &spiral));
    return show;
}

static void check_picture(uint32_t n) {
    const target *t = &frames[n].target;
    if (!spy.fail_at)
        memcpy(good[n], t->pixels, t->pixel_bytes);
    if (memcmp(good[n], t->pixels, t->pixel_bytes) != 0)
        fail_msg("failing call %u, %s, changed frame %u", spy.fail_at, spy.failed, n);
}

static void check_loss_sticks(ks_renderer *renderer, const ks_scene *scene) {
    const target *t = &frames[0].target;
    VkCommandBuffer commands = host_begin(&h, 0);
    DEFAULTS(ks_stats, stats);
    const ks_result results[] = {
        ks_renderer_begin_frame(renderer),
        ks_renderer_warm_up(renderer, scene, frames[0].views, NULL, &t->attachments),
        ks_renderer_check_view(renderer, scene, frames[0].views),
        ks_renderer_prepare(renderer, commands, scene, frames[0].views, NULL),
        ks_renderer_composite(renderer, commands, 0, &t->attachments),
        ks_renderer_get_stats(renderer, &stats),
    };
    for (size_t i = 0; i < KS_COUNT(results); i++)
        assert_int_equal(results[i], KS_ERROR_DEVICE_LOST);
}

/* False if the device was lost. The commands of a failed frame are dropped, or else submitted. */
static bool draw(uint32_t n, ks_renderer *renderer, const ks_scene *scene, bool drop) {
    const bool faulty = failed(frame_record(&frames[n], host_begin(&h, 0), renderer, scene));
    if (faulty && spy.lose_device) {
        check_loss_sticks(renderer, scene);
        return false;
    }
    if (!faulty || !drop)
        host_submit(&h, 0);
    host_wait(&h, 0);
    if (faulty)
        frame_draw(&frames[n], &h, renderer, scene);
    check_picture(n);
    return true;
}

/* Creates, draws, moves the ribbon, resizes, draws and destroys. False if the device was lost. */
static bool live(bool drop) {
    ks_renderer *renderer = NULL;
    if (failed(ks_renderer_create(&spy_host, &h.desc, &renderer))) {
        assert_null(renderer);
        if (spy.lose_device)
            return false;
        assert_ok(ks_renderer_create(&spy_host, &h.desc, &renderer));
    }
    bool alive = draw(0, renderer, shared.scene, drop);
    assert_ok(ribbon_lay(shared.scene, shared.ribbon, -8, 5));
    alive = alive && draw(1, renderer, shared.scene, drop);
    assert_ok(ribbon_lay(shared.scene, shared.ribbon, 8, 5));
    ks_renderer_destroy(renderer);
    return alive;
}

TEST(a_life_with_no_fault_gives_the_pictures_to_match) {
    begin_life(0, false, true);
    assert_true(live(false));
    end_life();
    assert_true(spy.calls > 150);
    assert_true(target_pixel(&frames[0].target, 20, 8).z >
                target_pixel(&frames[1].target, 20, 8).z + 0.1);
}

/* A step is several calls, so it meets both a host that drops and one that submits. */
TEST(a_renderer_outlives_each_failure) {
    EACH_CALL (n) {
        begin_life(n, false, true);
        assert_true(live(n % 2));
        end_life();
    }
}

/* The last life has no fault, and so shows that a new renderer draws the same scene. */
TEST(a_scene_outlives_the_loss_of_the_device_at_each_call) {
    EACH_CALL (n) {
        begin_life(n, true, true);
        const bool alive = live(true);
        assert_int_equal(alive, !spy.failed);
        end_life();
    }
}

TEST(a_renderer_outlives_each_failure_while_warming_up) {
    const target *t = &frames[0].target;
    EACH_CALL (n) {
        ks_renderer *renderer;
        begin_life(0, false, true);
        assert_ok(ks_renderer_create(&spy_host, &h.desc, &renderer));
        spy.fail_at = spy.calls + n;
        failed(ks_renderer_warm_up(renderer, shared.scene, frames[0].views, &t->depth_desc,
                                   &t->attachments));
        spy.fail_at = UINT32_MAX;
        draw(0, renderer, shared.scene, false);
        ks_renderer_destroy(renderer);
        end_life();
    }
}

TEST(a_check_makes_no_pipeline_and_outlives_each_failure) {
    EACH_CALL (n) {
        ks_renderer *renderer;
        begin_life(0, false, true);
        assert_ok(ks_renderer_create(&spy_host, &h.desc, &renderer));
        spy.fail_at = spy.calls + n;
        PERSIST(ks_renderer_check_view(renderer, shared.scene, frames[0].views));
        assert_int_equal(spy.pipelines, 0);
        spy.fail_at = UINT32_MAX;
        draw(0, renderer, shared.scene, false);
        ks_renderer_destroy(renderer);
        end_life();
    }
}

TEST(a_scene_outlives_each_failure) {
    EACH_CALL (n) {
        ks_renderer *renderer;
        begin_life(n, false, true);
        ks_scene *scene = build_show(&spy_host).scene;
        spy.fail_at = UINT32_MAX;
        assert_ok(ks_renderer_create(&spy_host, &h.desc, &renderer));
        draw(0, renderer, scene, false);
        ks_renderer_destroy(renderer);
        ks_scene_destroy(scene);
        end_life();
    }
}

TEST(a_material_outlives_each_failure) {
    EACH_CALL (n) {
        begin_life(n, false, true);
        ks_renderer *renderer;
        ks_scene *scene;
        ks_trails ribbon;
        ks_trails_desc desc = ribbon_style(14);
        desc.material_parameters[2][2] = 0.5f; /* which the probe adds */
        const ks_samples head = {sizeof head, .count = 1, .positions = (const float[3]){0},
                                 .data = (const float[4]){0, 0, 0, 1}};
        PERSIST(ks_scene_create(&spy_host, &scene));
        PERSIST(ks_material_create(scene, probe, sizeof probe, &desc.material));
        PERSIST(ks_texture_create(scene, 1, 1, (const uint8_t[4]){0}, &desc.material_textures[3]));
        PERSIST(ks_trails_create(scene, &desc, &ribbon));
        PERSIST(ks_trails_push(scene, ribbon, 0, &head));
        PERSIST(ribbon_lay(scene, ribbon, 8, 5));
        PERSIST(ks_renderer_create(&spy_host, &h.desc, &renderer));
        if (failed(frame_record(&frames[0], host_begin(&h, 0), renderer, scene)))
            assert_ok(frame_record(&frames[0], host_begin(&h, 0), renderer, scene));
        host_submit(&h, 0);
        host_wait(&h, 0);
        const vec3 painted = target_pixel(&frames[0].target, 20, 8);
        assert_true(painted.z > painted.x + 0.3);
        ks_renderer_destroy(renderer);
        ks_scene_destroy(scene);
        end_life();
    }
}

/* A failed submission counts as a lost device. False after either. */
static bool render(ks_context *context, const ks_scene *scene, uint32_t side) {
    ks_view view = stage_view((VkExtent2D){side, side}, (conventions){0});
    DEFAULTS(ks_look, plain);
    DEFAULTS(ks_stats, stats);
    plain.background[1] = 0.5;
    view.look = &plain;
    float pixels[4 * 4][4] = {0};
    if (failed(ks_context_render(context, scene, &view, KS_PIXELS_FLOAT, pixels))) {
        const ks_result again = ks_context_render(context, scene, &view, KS_PIXELS_FLOAT, pixels);
        const bool gone =
            spy.lose_device || strstr("vkEndCommandBuffer vkResetFences vkQueueSubmit", spy.failed);
        assert_int_equal(again, gone ? KS_ERROR_DEVICE_LOST : KS_OK);
        assert_int_equal(ks_context_get_stats(context, &stats), again);
        if (gone)
            return false;
    }
    assert_near(pixels[side * side - 1][1], 0.5, 1e-6);
    return true;
}

static ks_result count_points(void *total, uint64_t object, const ks_vertex *points, size_t count) {
    (void)object;
    (void)points;
    *(size_t *)total += count;
    return KS_OK;
}

static void read_points(ks_context *context, const ks_scene *scene) {
    const ks_view view = stage_view((VkExtent2D){2, 2}, (conventions){0});
    size_t total = 0;
    if (!failed(ks_context_read_geometry(context, scene, &view, KS_GEOMETRY_POINTS, count_points,
                                         &total)))
        assert_int_equal(total, 10);
}

static void fail_each_call_of_a_context(bool lose_device) {
    ks_scene *scene, *points;
    ks_spiral spiral;
    DEFAULTS(ks_spiral_desc, desc);
    desc.count = 10;
    assert_ok(ks_scene_create(&test_host, &scene));
    assert_ok(ks_scene_create(&test_host, &points));
    assert_ok(ks_spiral_create(points, &desc, &spiral));
    context_loader = spy_loader;
    EACH_CALL (n) {
        ks_context *context = NULL;
        begin_life(n, lose_device, false);
        if (!failed(ks_context_create(&spy_host, NULL, &context)) && render(context, scene, 2) &&
            render(context, scene, 4))
            read_points(context, points);
        ks_context_destroy(context);
        end_life();
    }
    assert_true(spy.calls > 50);
    ks_scene_destroy(points);
    ks_scene_destroy(scene);
}

TEST(a_context_outlives_each_failure) {
    fail_each_call_of_a_context(false);
}

TEST(a_context_reports_the_loss_of_its_device_at_each_call) {
    fail_each_call_of_a_context(true);
}

/* Extensions are listed only before Vulkan 1.3. */
TEST(checking_a_device_reports_each_failure) {
    ks_renderer_desc desc = h.desc;
    desc.api_version = VK_API_VERSION_1_2;
    for (uint32_t n = 1, features; n <= 3; n++) {
        begin_life(n, false, false);
        assert_true(failed(ks_device_check(&spy_host, &desc, &features)));
        end_life();
    }
}

TEST(the_host_opens) {
    host_open(&h, HOST_FULL);
    h.desc.get_instance_proc_addr = spy_loader;
    look = stage_rich_look();
    look.transparent = true;
    shared = build_show(&test_host);
    for (uint32_t n = 0; n < KS_COUNT(frames); n++) {
        const target_desc desc = {SRGB, {24 + 8 * n, 32}, .write_depth = true};
        frame_create(&frames[n], &h, desc, (conventions){0});
        frames[n].views[0].look = &look;
    }
}

TEST(nothing_is_left_on_the_device) {
    for (uint32_t n = 0; n < KS_COUNT(frames); n++)
        frame_destroy(&frames[n]);
    ks_scene_destroy(shared.scene);
    recycle_destroy_all(h.desc.device);
    host_close(&h);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_host_opens),
        cmocka_unit_test(a_life_with_no_fault_gives_the_pictures_to_match),
        cmocka_unit_test(a_scene_outlives_each_failure),
        cmocka_unit_test(a_renderer_outlives_each_failure),
        cmocka_unit_test(a_renderer_outlives_each_failure_while_warming_up),
        cmocka_unit_test(a_check_makes_no_pipeline_and_outlives_each_failure),
        cmocka_unit_test(a_scene_outlives_the_loss_of_the_device_at_each_call),
        cmocka_unit_test(a_material_outlives_each_failure),
        cmocka_unit_test(a_context_outlives_each_failure),
        cmocka_unit_test(a_context_reports_the_loss_of_its_device_at_each_call),
        cmocka_unit_test(checking_a_device_reports_each_failure),
        cmocka_unit_test(nothing_is_left_on_the_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
