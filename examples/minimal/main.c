/* Pushes a trail and saves a picture of it, with no Vulkan code: minimal-example [OUT.png] */
#include <math.h>
#include <stdio.h>

#include <kiseki/io.h>
#include <kiseki/kiseki.h>

enum {
    WIDTH = 800,
    HEIGHT = 450,
    STEPS = 240,
    RATE = 40, /* steps a second */
};

/* Every call that fails says why here, so the code below only has to stop. */
static void print(void *user, ks_log_level level, const char *message) {
    (void)user;
    (void)level;
    fprintf(stderr, "%s\n", message);
}

static const ks_host host = {.struct_size = sizeof host, .log = print};

static ks_result push_trail(ks_scene *scene) {
    ks_trails_desc desc;
    ks_trails_desc_init(&desc, sizeof desc);
    desc.count = 1;
    desc.capacity = STEPS + 1;
    desc.lifetime = (double)STEPS / RATE;
    desc.curve = KS_CURVE_SMOOTH;
    desc.width_curve = (ks_ramp){2, {{0, 1}, {1, 0.3f}}};
    desc.gradient = (ks_gradient){
        3, {{0, 1, 0.5f, 0.1f, 1}, {0.35f, 0.9f, 0.05f, 0.3f, 1}, {0.8f, 0.05f, 0.2f, 1, 1}}};
    desc.intensity = 2;
    desc.softness = 0.6;
    desc.head_glow = 3;
    ks_trails trail;
    ks_result result = ks_trails_create(scene, &desc, &trail);

    for (int step = 0; step <= STEPS && result == KS_OK; step++) {
        const float time = (float)step / RATE;
        const float position[3] = {3 * sinf(2 * time + 1), 1.4f * sinf(3 * time), cosf(2 * time)};
        ks_samples samples;
        ks_samples_init(&samples, sizeof samples);
        samples.count = 1;
        samples.positions = position;
        result = ks_trails_push(scene, trail, time, &samples);
    }
    return result ? result : ks_scene_set_time(scene, desc.lifetime);
}

static ks_result draw(ks_context *context, const ks_scene *scene, void *pixels) {
    ks_look look;
    ks_look_init(&look, sizeof look);
    look.bloom = 0.5;

    ks_view view;
    ks_view_init(&view, sizeof view);
    view.width = WIDTH;
    view.height = HEIGHT;
    view.look = &look;

    ks_pose pose; /* looks along -Z */
    ks_pose_init(&pose, sizeof pose);
    pose.eye[2] = 6;
    const ks_result result = ks_view_set_pose(&host, &view, &pose);
    return result ? result : ks_context_render(context, scene, &view, KS_PIXELS_SRGB8, pixels);
}

int main(int argc, char **argv) {
    static uint8_t pixels[HEIGHT][WIDTH][4];
    ks_image image;
    ks_image_init(&image, sizeof image);
    image.width = WIDTH;
    image.height = HEIGHT;
    image.pixels = pixels;

    ks_context *context = NULL;
    ks_scene *scene = NULL;
    const bool failed = ks_context_create(&host, NULL, &context) ||
                        ks_scene_create(&host, &scene) || push_trail(scene) ||
                        draw(context, scene, pixels) ||
                        ks_png_write(&host, argc > 1 ? argv[1] : "minimal.png", &image);
    ks_scene_destroy(scene);
    ks_context_destroy(context);
    return failed;
}
