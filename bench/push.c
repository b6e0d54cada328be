/* Times trails that a host pushes, which no scene file can describe, and prints JSON.
 *
 * Every trail is in view, holds 32 samples, gains one each frame, and is an arc 62 pixels long and
 * one wide. Their light is known, and a picture that lacks it gets no score. */
#include <stdlib.h>

#include "app/bench/bench.h"
#include "base/hash.h"
#include "base/vec.h"
#include "tool.h"

enum {
    HISTORY = 32, /* samples */
    MOST_TRAILS = 1 << 24,
};

/* In pixels, which are the world's units. */
#define RADIUS 20.0
#define STEP 2.0
#define LENGTH (STEP * (HISTORY - 1))
#define MARGIN (RADIUS + 2)

typedef struct emitter {
    float home[2], arm[2];
} emitter;

typedef struct host {
    app_state *app;
    uint32_t count, frame;
    emitter *emitters;
    float (*positions)[3];
    frame_sample *samples;
    double *push_ms; /* of every frame, timed or not */
    double opacity;

    ks_scene *scene;
    ks_trails trails;
    ks_look look;
    ks_view view;
    app_offscreen offscreen;
    picture drawn;
} host;

static void scatter(host *h, app_size size) {
    uint64_t seed = 1;
    for (uint32_t i = 0; i < h->count; i++) {
        const double x = ks_random(&seed) - 0.5, y = ks_random(&seed) - 0.5;
        const double angle = KS_TAU * ks_random(&seed);
        h->emitters[i] = (emitter){
            {(float)(x * (size.width - 2 * MARGIN)), (float)(y * (size.height - 2 * MARGIN))},
            {(float)(RADIUS * cos(angle)), (float)(RADIUS * sin(angle))},
        };
    }
}

/* The host's own work. It is in the frame's time, and so is kept light. */
static void simulate(host *h) {
    const double angle = h->frame * STEP / RADIUS;
    const float c = (float)cos(angle), s = (float)sin(angle);
    for (uint32_t i = 0; i < h->count; i++) {
        const emitter *e = &h->emitters[i];
        h->positions[i][0] = e->home[0] + c * e->arm[0] - s * e->arm[1];
        h->positions[i][1] = e->home[1] + s * e->arm[0] + c * e->arm[1];
    }
}

static ks_result push(host *h) {
    const double time = frame_time(0, h->frame);
    ks_samples samples;
    ks_samples_init(&samples, sizeof samples);
    samples.count = h->count;
    samples.positions = h->positions[0];
    const double begun = thread_ms();
    KS_TRY(ks_trails_push(h->scene, h->trails, time, &samples));
    h->push_ms[h->frame++] = thread_ms() - begun;
    return ks_scene_set_time(h->scene, time);
}

/* Pushed time only goes forward, so this keeps its own. */
static ks_result draw(void *user, double time, frame_sample *sample) {
    host *h = user;
    (void)time;
    simulate(h);
    const double begun = thread_ms();
    KS_TRY(push(h));
    KS_TRY(app_offscreen_draw(&h->offscreen, h->scene, &h->view));
    sample->cpu_ms = thread_ms() - begun;
    ks_stats_init(&sample->stats, sizeof sample->stats);
    return ks_renderer_get_stats(h->offscreen.renderer, &sample->stats);
}

static ks_result create_trails(host *h, app_size size) {
    ks_trails_desc desc;
    ks_trails_desc_init(&desc, sizeof desc);
    const double area = (size.width - 2 * MARGIN) * (size.height - 2 * MARGIN);
    h->opacity = fmin(0.05, 0.2 * area / (h->count * LENGTH)); /* far from burning out */
    desc.count = h->count;
    desc.capacity = HISTORY;
    desc.min_distance = 0;
    desc.curve = KS_CURVE_LINEAR;
    desc.lifetime = frame_time(0, HISTORY - 1);
    desc.width = 1;
    desc.opacity = h->opacity;
    desc.fade = desc.softness = 0;
    desc.color[0] = desc.color[1] = desc.color[2] = 1;
    KS_TRY(ks_scene_create(&h->app->env.host, &h->scene));
    return ks_trails_create(h->scene, &desc, &h->trails);
}

static ks_result create_view(host *h, app_size size) {
    ks_look_init(&h->look, sizeof h->look);
    h->look.bloom = h->look.background[0] = h->look.background[1] = h->look.background[2] = 0;
    ks_view_init(&h->view, sizeof h->view);
    h->view.width = size.width;
    h->view.height = size.height;
    h->view.look = &h->look;
    h->view.raster = (ks_raster)h->app->options.raster;
    ks_pose pose;
    ks_pose_init(&pose, sizeof pose);
    pose.eye[2] = size.height;
    pose.ortho_height = size.height;
    return ks_view_set_pose(&h->app->env.host, &h->view, &pose);
}

static ks_result create(host *h, const venue *place) {
    ks_env *env = &h->app->env;
    const app_options *options = &h->app->options;
    const size_t frames = HISTORY + (size_t)options->warmup + options->samples + BENCH_EXTRA_FRAMES;
    h->emitters = ks_alloc(env, h->count, sizeof *h->emitters);
    h->positions = ks_alloc(env, h->count, sizeof *h->positions);
    h->samples = ks_alloc(env, options->samples, sizeof *h->samples);
    h->push_ms = ks_alloc(env, frames, sizeof *h->push_ms);
    if (!h->emitters || !h->positions || !h->samples || !h->push_ms)
        return KS_ERROR_OUT_OF_MEMORY;
    scatter(h, place->size);
    KS_TRY(create_trails(h, place->size));
    KS_TRY(create_view(h, place->size));
    return app_offscreen_init(&h->offscreen, place->device, BENCH_FRAMES_IN_FLIGHT, KS_PIXELS_SRGB8,
                              false);
}

static void destroy(host *h) {
    ks_env *env = &h->app->env;
    app_offscreen_destroy(&h->offscreen);
    ks_scene_destroy(h->scene);
    picture_free(env, &h->drawn);
    ks_free(env, h->emitters);
    ks_free(env, h->positions);
    ks_free(env, h->samples);
    ks_free(env, h->push_ms);
}

/* The light in the last frame, as a fraction of what its trails should give. */
static ks_result check_picture(host *h, double *light) {
    KS_TRY(picture_read(&h->offscreen, &h->look, &h->drawn));
    *light = 0;
    for (size_t i = 0; i < h->drawn.count; i++)
        *light += h->drawn.tiles[i][0] / (h->count * LENGTH * h->opacity);
    if (fabs(*light - 1) <= PICTURE_MAX_LIGHT_ERROR)
        return KS_OK;
    return KS_FAIL(&h->app->env, BENCH_FAILED, "no score: the picture has %.1f%% of its light",
                   100 * *light);
}

/* `before` is the scene as it was when the timing began. */
static ks_result report(host *h, const ks_scene_info *before, double light) {
    ks_env *env = &h->app->env;
    const uint32_t count = h->app->options.samples;
    const ks_stats *first = &h->samples[0].stats, *last = &h->samples[count - 1].stats;
    ks_scene_info scene = *before;
    summary frame, cpu, pushing;
    KS_TRY(ks_scene_get_info(h->scene, &scene));
    KS_TRY(tool_summarize(env, &h->samples->frame_ms, sizeof *h->samples, count, &frame));
    KS_TRY(tool_summarize(env, &h->samples->cpu_ms, sizeof *h->samples, count, &cpu));
    KS_TRY(tool_summarize(env, h->push_ms + h->frame - count, sizeof(double), count, &pushing));

    const double bytes = (double)(scene.host_bytes + last->host_bytes + last->device_bytes);
    printf(
        "{\"trails\": %u, \"samples\": %.0f, \"segments\": %.0f, \"light\": %.4f,\n"
        " \"frame_ms\": %.3f, \"cpu_ms\": %.3f, \"push_ms\": %.3f,\n"
        " \"bytes\": %.0f, \"upload_bytes\": %.0f, \"allocations\": %.0f}\n",
        h->count, (double)scene.samples, (double)last->segments, light, frame.median, cpu.median,
        pushing.median, bytes, (double)last->upload_bytes,
        (double)(scene.allocations - before->allocations + last->allocations - first->allocations));
    return KS_OK;
}

static ks_result measure(host *h) {
    const app_options *options = &h->app->options;
    const contestant kiseki = {&h->offscreen.queue, draw, h};
    while (h->frame < HISTORY) {
        simulate(h);
        KS_TRY(push(h));
    }
    ks_scene_info before;
    ks_scene_info_init(&before, sizeof before);
    KS_TRY(skip_frames(&kiseki, 0, options->warmup));
    KS_TRY(ks_scene_get_info(h->scene, &before));
    KS_TRY(time_frames(&kiseki, 0, options->warmup, options->samples, h->samples));
    double light;
    KS_TRY(check_picture(h, &light));
    return report(h, &before, light);
}

static ks_result run(app_state *app, const venue *place, const char *operand) {
    char *end;
    const unsigned long count = strtoul(operand, &end, 10);
    if (*end || count < 1 || count > MOST_TRAILS)
        return KS_INVALID(&app->env, "TRAILS must be from 1 to %d, not %s", MOST_TRAILS, operand);
    if (KS_MIN(place->size.width, place->size.height) < 4 * MARGIN)
        return KS_INVALID(&app->env, "--size must be at least %g a side", 4 * MARGIN);
    host h = {app, .count = (uint32_t)count};
    ks_result result = create(&h, place);
    if (result == KS_OK)
        result = measure(&h);
    destroy(&h);
    return result;
}

int main(int argc, char **argv) {
    return tool_main(argc, argv, "push-bench TRAILS", run);
}
