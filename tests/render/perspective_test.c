/* A long, wide ribbon that lies flat, like a road, and is seen aslant. Its two ends are then far
 * from parallel on the screen. Each pixel is checked where its ray meets the ground. */
#include "support/check.h"

enum {
    WIDTH = 96,
    HEIGHT = 54,
};

static const vec3 EYE = {2, 4, 12}, TARGET = {0, 0, 0};
static const double FOV = 28, ROAD_WIDTH = 3, ROAD_LENGTH = 40;

static void draw_road(double softness, double fade, float pixels[HEIGHT][WIDTH][4]) {
    const double rows[] = {-1, -ROAD_LENGTH / 2, 0, 0, 0, ROAD_LENGTH / 2, 0, 0};
    DEFAULTS(ks_keys, keys);
    keys.rows = rows;
    keys.row_count = 2;
    keys.trail_count = 1;
    DEFAULTS(ks_trails_desc, desc);
    desc.keys = &keys;
    desc.lifetime = 1;
    desc.fade = fade;
    desc.softness = softness;
    desc.width = ROAD_WIDTH;
    desc.facing = KS_FACING_FIXED;
    vec3_store((vec3){0, 0, 1}, desc.side);
    vec3_store((vec3){1, 1, 1}, desc.color);

    DEFAULTS(ks_pose, pose);
    vec3_store(EYE, pose.eye);
    vec3_store(vec3_sub(TARGET, EYE), pose.forward);
    pose.fov = FOV;
    DEFAULTS(ks_view, view);
    view.width = WIDTH;
    view.height = HEIGHT;
    DEFAULTS(ks_context_desc, device);
    device.validate = true;

    ks_context *context;
    ks_scene *scene;
    ks_trails road;
    assert_ok(ks_view_set_pose(&test_host, &view, &pose));
    assert_ok(ks_context_create(&test_host, &device, &context));
    assert_ok(ks_scene_create(&test_host, &scene));
    assert_ok(ks_trails_create(scene, &desc, &road));
    assert_ok(ks_context_render(context, scene, &view, KS_PIXELS_FLOAT, pixels));
    ks_scene_destroy(scene);
    ks_context_destroy(context);
}

static vec3 ground_at(int x, double y) {
    const vec3 forward = vec3_unit(vec3_sub(TARGET, EYE));
    const vec3 right = vec3_unit(vec3_cross(forward, (vec3){0, 1, 0}));
    const double pixel = 2 * tan(ks_radians(FOV / 2)) / HEIGHT;
    vec3 ray = vec3_add_scaled(forward, right, (x + 0.5 - WIDTH / 2.0) * pixel);
    ray = vec3_add_scaled(ray, vec3_cross(forward, right), (y + 0.5 - HEIGHT / 2.0) * pixel);
    return vec3_add_scaled(EYE, ray, -EYE.y / ray.y);
}

TEST(a_soft_road_falls_from_its_middle) {
    static float pixels[HEIGHT][WIDTH][4];
    draw_road(1, 0, pixels);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            const double t = fmax(1 - fabs(ground_at(x, y).z) / (ROAD_WIDTH / 2), 0);
            assert_near(pixels[y][x][0], t * t * (3 - 2 * t), 0.04);
        }
}

TEST(a_fading_road_fades_along_its_length) {
    static float pixels[HEIGHT][WIDTH][4];
    draw_road(0, 1, pixels);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            if (fabs(ground_at(x, y).z) < ROAD_WIDTH / 3)
                assert_near(pixels[y][x][0], 0.5 + ground_at(x, y).x / ROAD_LENGTH, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_soft_road_falls_from_its_middle),
        cmocka_unit_test(a_fading_road_fades_along_its_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
