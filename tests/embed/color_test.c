/* Light over a host's own picture, in each kind of target. */
#include "embed/host/stage.h"

enum {
    ON_WALL = 1, /* columns */
    ON_SKY = 6,
};

static const vec3 COLOR = {0.8, 0.4, 0.1};
static host h;
static ks_renderer *renderer;

/* What a ribbon that fills the view leaves in a column, as the target stores it. */
static vec3 draw(const frame *f, ks_trails_desc style, double distance, int column) {
    ks_scene *scene;
    ks_trails set;
    vec3_store(COLOR, style.color);
    assert_ok(ks_scene_create(&test_host, &scene));
    assert_ok(ks_trails_create(scene, &style, &set));
    assert_ok(ribbon_lay(scene, set, 0, distance));
    frame_draw(f, &h, renderer, scene);
    ks_scene_destroy(scene);
    return target_pixel(&f->target, column, 3);
}

static frame frame_over(VkFormat format, bool linear, double grey) {
    frame f;
    frame_create(&f, &h, (target_desc){format, {8, 4}, .linear = linear}, (conventions){0});
    f.sky = f.wall = (vec3){grey, grey, grey};
    return f;
}

static double blend_channel(ks_blend blend, double under, double color, double alpha) {
    return blend == KS_BLEND_ADD      ? under + alpha * color
           : blend == KS_BLEND_SCREEN ? 1 - (1 - under) * (1 - alpha * color)
                                      : alpha * color + (1 - alpha) * under;
}

static void check_blends(VkFormat format, bool linear, double grey, double tolerance) {
    frame f = frame_over(format, linear, grey);
    ks_trails_desc style = ribbon_style(8);
    const double alpha = style.opacity = 0.5;
    for (style.blend = KS_BLEND_ADD; style.blend <= KS_BLEND_OVER; style.blend++) {
        const vec3 light = {blend_channel(style.blend, grey, COLOR.x, alpha),
                            blend_channel(style.blend, grey, COLOR.y, alpha),
                            blend_channel(style.blend, grey, COLOR.z, alpha)};
        const vec3 error = vec3_sub(draw(&f, style, 5, ON_SKY), target_encode(&f.target, light));
        assert_near(error.x, 0, tolerance);
        assert_near(error.y, 0, tolerance);
        assert_near(error.z, 0, tolerance);
    }
    frame_destroy(&f);
}

TEST(each_blend_is_exact_where_the_target_blends_linearly) {
    check_blends(HALF, false, 0.3, 0.003);
    check_blends(SRGB, false, 0.3, 2.0 / 255);
    check_blends(UNORM, true, 0.3, 2.0 / 255);
}

TEST(an_encoded_target_is_exact_over_black_and_white_and_near_between) {
    check_blends(UNORM, false, 0, 2.0 / 255);
    check_blends(UNORM, false, 1, 2.0 / 255);
    check_blends(UNORM, false, 0.03, 0.11);
    check_blends(UNORM, false, 0.2, 0.11);
    check_blends(UNORM, false, 0.6, 0.11);
}

TEST(an_opaque_look_is_encoded_once) {
    const VkFormat formats[] = {HALF, SRGB, UNORM};
    DEFAULTS(ks_look, look);
    look.tone_map = false;
    look.background[2] = 0.2;
    for (size_t i = 0; i < KS_COUNT(formats); i++) {
        frame f = frame_over(formats[i], false, 0.7);
        f.views[0].look = &look;
        const vec3 light = vec3_add(COLOR, vec3_load(look.background));
        assert_near_vec3(draw(&f, ribbon_style(8), 5, ON_SKY), target_encode(&f.target, light),
                         2.0 / 255);
        frame_destroy(&f);
    }
}

TEST(bright_light_is_exposed_and_not_clamped) {
    frame f = frame_over(HALF, false, 3);
    ks_trails_desc style = ribbon_style(8);
    style.intensity = 400;
    f.views[0].pre_exposure = 0.25;
    assert_near_vec3(draw(&f, style, 5, ON_SKY), vec3_add_scaled(f.sky, COLOR, 100), 0.2);
    frame_destroy(&f);
}

TEST(fog_dims_light_by_its_distance) {
    frame f = frame_over(HALF, false, 0.1);
    DEFAULTS(ks_look, look);
    look.transparent = true;
    look.tone_map = false;
    look.fog = 0.2;
    f.views[0].look = &look;
    assert_near_vec3(draw(&f, ribbon_style(8), 6, ON_SKY), vec3_add_scaled(f.sky, COLOR, exp(-1.2)),
                     0.003);
    frame_destroy(&f);
}

TEST(light_fades_softly_into_the_hosts_depth) {
    frame f = frame_over(HALF, false, 0);
    ks_trails_desc style = ribbon_style(8);
    style.soft_depth = 2;
    assert_near_vec3(draw(&f, style, WALL_DISTANCE - 2.1, ON_WALL), COLOR, 0.003);
    assert_near_vec3(draw(&f, style, WALL_DISTANCE - 1, ON_WALL), vec3_scale(COLOR, 0.5), 0.01);
    assert_near_vec3(draw(&f, style, WALL_DISTANCE + 0.01, ON_WALL), f.wall, 0);
    assert_near_vec3(draw(&f, style, WALL_DISTANCE, ON_SKY), COLOR, 0.003);
    frame_destroy(&f);
}

/* A wall of one depth leans with the near plane: 1 / distance = 0.1 + 0.2 x / 80, at x pixels from
 * the middle. It passes behind the ribbon at x = -3.6. */
TEST(the_hosts_depth_is_read_under_an_oblique_near_plane) {
    frame f;
    frame_create(&f, &h, (target_desc){.format = HALF, .size = {32, 4}}, (conventions){0});
    f.sky = f.wall = (vec3){0};
    f.views[0].projection[2] = 0.1;
    assert_near_vec3(draw(&f, ribbon_style(8), 11, 11), COLOR, 0.003);
    assert_near_vec3(draw(&f, ribbon_style(8), 11, 13), f.wall, 0);
    frame_destroy(&f);
}

TEST(the_host_opens) {
    host_open(&h, HOST_FULL);
    assert_ok(ks_renderer_create(&test_host, &h.desc, &renderer));
}

TEST(nothing_is_left_on_the_device) {
    ks_renderer_destroy(renderer);
    host_close(&h);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_host_opens),
        cmocka_unit_test(each_blend_is_exact_where_the_target_blends_linearly),
        cmocka_unit_test(an_encoded_target_is_exact_over_black_and_white_and_near_between),
        cmocka_unit_test(an_opaque_look_is_encoded_once),
        cmocka_unit_test(bright_light_is_exposed_and_not_clamped),
        cmocka_unit_test(fog_dims_light_by_its_distance),
        cmocka_unit_test(light_fades_softly_into_the_hosts_depth),
        cmocka_unit_test(the_hosts_depth_is_read_under_an_oblique_near_plane),
        cmocka_unit_test(nothing_is_left_on_the_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
