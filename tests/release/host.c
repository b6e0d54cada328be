/* A host of the last release: host OUT.png. It passes every kind of struct that has grown since,
 * and checks that the library writes nothing beyond the sizes that its headers know. */
#include <stdio.h>
#include <stdlib.h>

#include <kiseki/io.h>
#include <kiseki/kiseki.h>

#define EXPECT(truth) ((truth) ? (void)0 : (fprintf(stderr, "not so: %s\n", #truth), exit(1)))
#define DEFAULTS(type, name) \
    type name;               \
    type##_init(&(name), sizeof(name))

enum {
    SIDE = 200,
    STEPS = 50,
};

static void fill(ks_scene *scene) {
    DEFAULTS(ks_trails_desc, desc);
    desc.count = 1;
    desc.capacity = STEPS;
    desc.softness = 1;
    ks_trails trails;
    EXPECT(ks_trails_create(scene, &desc, &trails) == KS_OK);
    DEFAULTS(ks_samples, samples);
    samples.count = 1;
    for (int step = 1; step <= STEPS; step++) {
        const float x = 4.0f * (float)step / STEPS - 2, position[3] = {x, x * x - 2, 1};
        samples.positions = position;
        EXPECT(ks_trails_push(scene, trails, (step - STEPS) * 0.01, &samples) == KS_OK);
    }
    DEFAULTS(ks_gear_desc, gear_desc);
    DEFAULTS(ks_spiral_desc, spiral_desc);
    ks_gear gear;
    ks_spiral spiral;
    EXPECT(ks_gear_create(scene, &gear_desc, &gear) == KS_OK);
    EXPECT(ks_spiral_create(scene, &spiral_desc, &spiral) == KS_OK);
}

static void check_stats(const ks_context *context) {
    struct {
        ks_stats stats;
        uint64_t after[8];
    } guarded = {0};
    ks_stats_init(&guarded.stats, sizeof guarded.stats);
    EXPECT(ks_context_get_stats(context, &guarded.stats) == KS_OK);
    EXPECT(guarded.stats.segments > 0 && guarded.stats.points > 0 && guarded.stats.gears == 1);
    for (int i = 0; i < 8; i++)
        EXPECT(guarded.after[i] == 0);
}

int main(int argc, char **argv) {
    static uint8_t pixels[SIDE][SIDE][4];
    DEFAULTS(ks_pose, pose);
    DEFAULTS(ks_view, view);
    DEFAULTS(ks_image, image);
    pose.eye[2] = 6;
    view.width = view.height = image.width = image.height = SIDE;
    image.pixels = pixels;
    ks_context *context;
    ks_scene *scene;
    EXPECT(argc == 2);
    EXPECT(ks_view_set_pose(NULL, &view, &pose) == KS_OK);
    EXPECT(ks_context_create(NULL, NULL, &context) == KS_OK);
    EXPECT(ks_scene_create(NULL, &scene) == KS_OK);
    fill(scene);
    EXPECT(ks_context_render(context, scene, &view, KS_PIXELS_SRGB8, pixels) == KS_OK);
    check_stats(context);
    EXPECT(ks_png_write(NULL, argv[1], &image) == KS_OK);
    ks_scene_destroy(scene);
    ks_context_destroy(context);
    return 0;
}
