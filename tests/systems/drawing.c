/* Draws trails in each blend mode, gears and a spiral with each rasteriser, through nothing but the
 * library, and writes the pixels as they come: drawing OUT */
#include <stdio.h>
#include <stdlib.h>

#include <kiseki/kiseki.h>

#define MUST(call) ((call) == KS_OK ? (void)0 : (fprintf(stderr, "failed: %s\n", #call), exit(1)))
#define DEFAULTS(type, name) \
    type name;               \
    type##_init(&(name), sizeof(name))

enum {
    WIDTH = 320,
    HEIGHT = 200,
    STEPS = 40,
};

static void print(void *user, ks_log_level level, const char *message) {
    (void)user;
    (void)level;
    fprintf(stderr, "%s\n", message);
}

static const ks_host host = {.struct_size = sizeof host, .log = print};

static void add_trail(ks_scene *scene, ks_blend blend) {
    DEFAULTS(ks_trails_desc, desc);
    desc.count = 1;
    desc.capacity = STEPS;
    desc.curve = KS_CURVE_SMOOTH;
    desc.blend = blend;
    ks_trails trails;
    MUST(ks_trails_create(scene, &desc, &trails));
    DEFAULTS(ks_samples, samples);
    samples.count = 1;
    for (int step = 1; step <= STEPS; step++) {
        const float x = 6.0f * (float)step / STEPS - 3;
        const float position[3] = {x, ((float)blend - 1.5f) * (x * x - 3) / 4, 1};
        samples.positions = position;
        MUST(ks_trails_push(scene, trails, (step - STEPS) * 0.01, &samples));
    }
}

static void fill(ks_scene *scene) {
    static const ks_blend blends[] = {KS_BLEND_ADD, KS_BLEND_SCREEN, KS_BLEND_WEIGHTED,
                                      KS_BLEND_OVER};
    for (size_t i = 0; i < sizeof blends / sizeof *blends; i++)
        add_trail(scene, blends[i]);
    DEFAULTS(ks_gear_desc, gear);
    DEFAULTS(ks_spiral_desc, spiral);
    MUST(ks_gear_create(scene, &gear, &(ks_gear){0}));
    MUST(ks_spiral_create(scene, &spiral, &(ks_spiral){0}));
}

static void draw(ks_context *context, const ks_scene *scene, ks_raster raster, FILE *out) {
    static uint8_t pixels[HEIGHT][WIDTH][4];
    DEFAULTS(ks_look, look);
    DEFAULTS(ks_pose, pose);
    DEFAULTS(ks_view, view);
    DEFAULTS(ks_stats, stats);
    look.bloom = 0.5;
    pose.eye[2] = 6;
    view.width = WIDTH;
    view.height = HEIGHT;
    view.look = &look;
    view.raster = raster;
    MUST(ks_view_set_pose(&host, &view, &pose));
    MUST(ks_context_render(context, scene, &view, KS_PIXELS_SRGB8, pixels));
    MUST(ks_context_get_stats(context, &stats));
    MUST(stats.segments && stats.points && stats.gears ? KS_OK : KS_ERROR_NOT_FOUND);
    MUST(fwrite(pixels, sizeof pixels, 1, out) == 1 ? KS_OK : KS_ERROR_FILE);
}

int main(int argc, char **argv) {
    FILE *out = argc == 2 ? fopen(argv[1], "wb") : NULL;
    if (!out) {
        fputs("usage: drawing OUT, a file that can be written\n", stderr);
        return 2;
    }
    DEFAULTS(ks_context_desc, desc);
    desc.device = "llvmpipe";
    ks_context *context;
    ks_scene *scene;
    MUST(ks_context_create(&host, &desc, &context));
    MUST(ks_scene_create(&host, &scene));
    fill(scene);
    draw(context, scene, KS_RASTER_COMPUTE, out);
    draw(context, scene, KS_RASTER_HARDWARE, out);
    ks_scene_destroy(scene);
    ks_context_destroy(context);
    return fclose(out) != 0;
}
