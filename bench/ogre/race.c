/* Kiseki and OGRE's RibbonTrail take turns at the same trails, and their pictures are compared.
 * OGRE is handed each head's place ready made, so it is not charged for following the paths. */
#include "app/bench/baseline/style.h"
#include "app/bench/bench.h"
#include "io/srgb.h"
#include "ogre/peer.h"
#include "tool.h"

typedef struct race {
    trial own;
    ks_trails set;
    ks_trails_desc style;
    peer *ogre;
    uint32_t past, frames; /* before the start, to grow OGRE's trails; and from it */
    uint32_t ogre_frame;   /* the next for OGRE, counted from the earliest */
    float (*heads)[3];     /* of each trail in each frame */
    float (*tints)[3];
    uint8_t *pixels;
    frame_sample *samples, *ogre_samples;
} race;

static ks_result peer_result(bool done) {
    return done ? KS_OK : KS_ERROR_UNSUPPORTED;
}

static const float *heads_in(const race *r, uint32_t frame) {
    return r->heads[(size_t)frame * r->style.count];
}

static double time_of(const race *r, uint32_t frame) {
    return frame_time(r->own.start, (int64_t)frame - r->past);
}

static ks_result find_trails(race *r) {
    const app_scene *scene = &r->own.scene;
    ks_trails_desc_init(&r->style, sizeof r->style);
    if (ks_trails_next(scene->scene, &r->set))
        KS_TRY(ks_trails_get_desc(scene->scene, r->set, &r->style));
    if (r->own.obstacle || !r->set.id || r->style.count != scene->contents.trails ||
        scene->contents.gears || scene->contents.points)
        return KS_INVALID(&r->own.app->env, "%s: the peer cannot draw %s", scene->name,
                          r->own.obstacle ? r->own.obstacle : "anything but one set of trails");
    return KS_OK;
}

static ks_result allocate(race *r) {
    ks_env *env = &r->own.app->env;
    const app_options *options = &r->own.app->options;
    const app_size size = r->own.place->size;
    r->past = (uint32_t)fmin(ceil(2 * r->style.lifetime * BENCH_RATE), 1e6);
    r->frames = options->warmup + options->samples + BENCH_ROUNDS * BENCH_EXTRA_FRAMES;
    r->heads = ks_alloc(env, ((size_t)r->past + r->frames) * r->style.count, sizeof *r->heads);
    r->tints = ks_alloc(env, r->style.count, sizeof *r->tints);
    r->pixels = ks_alloc(env, (size_t)size.width * size.height, 4);
    r->samples = ks_alloc(env, options->samples, sizeof *r->samples);
    r->ogre_samples = ks_alloc(env, options->samples, sizeof *r->ogre_samples);
    const bool whole = r->heads && r->tints && r->pixels && r->samples && r->ogre_samples;
    return whole ? KS_OK : KS_ERROR_OUT_OF_MEMORY;
}

static ks_result head_place(const race *r, uint32_t trail, double time, vec3 *place) {
    const app_generated *generated = &r->own.scene.generated;
    double found[3];
    if (generated->generator && generated->generator->place)
        vec3_store(generated->generator->place(generated, trail, time), found);
    else
        KS_TRY(ks_trails_position(r->own.scene.scene, r->set, trail, time, found));
    *place = vec3_load(found);
    return KS_OK;
}

/* Fills in the heads, and gives the mean distance that one covers in a lifetime. */
static ks_result follow_paths(race *r, double *length) {
    const uint32_t frames = r->past + r->frames, count = r->style.count;
    double distance = 0;
    for (uint32_t trail = 0; trail < count; trail++) {
        vec3 last = {0};
        for (uint32_t frame = 0; frame < frames; frame++) {
            vec3 place;
            KS_TRY(head_place(r, trail, time_of(r, frame), &place));
            vec3_store_floats(place, r->heads[(size_t)frame * count + trail]);
            distance += frame > r->past ? vec3_distance(last, place) : 0;
            last = place;
        }
    }
    *length = distance / count * r->style.lifetime / frame_time(0, r->frames - 1);
    return KS_OK;
}

static void describe_light(race *r, peer_desc *desc) {
    const vec3 peak = vec3_scale(trail_peak(&r->style), r->own.scene.look.exposure);
    for (uint32_t trail = 0; trail < r->style.count; trail++)
        vec3_store_floats(trail_tint(&r->style, trail), r->tints[trail]);
    desc->tints = r->tints[0];
    for (int i = 0; i <= PEER_FADE_STEPS; i++) {
        const vec3 fade = trail_fade(&r->style, (double)i / PEER_FADE_STEPS);
        vec3_store_floats((vec3){fade.x * peak.x, fade.y * peak.y, fade.z * peak.z}, desc->fade[i]);
    }
}

static ks_result create_peer(race *r) {
    ks_view view;
    double length;
    KS_TRY(trial_view(&r->own, r->own.start, &view));
    KS_TRY(follow_paths(r, &length));
    peer_desc desc = {
        .width = view.width,
        .height = view.height,
        .trails = r->style.count,
        .heads = heads_in(r, 0),
        .ribbon_width = (float)r->style.width,
        .length = (float)length,
        .lifetime = (float)r->style.lifetime,
        .step = (float)frame_time(0, 1),
    };
    for (size_t i = 0; i < KS_COUNT(desc.projection); i++)
        desc.projection[i] = view.projection[i];
    describe_light(r, &desc);
    r->ogre = peer_create(&desc);
    KS_TRY(peer_result(r->ogre));
    for (r->ogre_frame = 1; r->ogre_frame < r->past; r->ogre_frame++)
        KS_TRY(peer_result(peer_advance(r->ogre, heads_in(r, r->ogre_frame))));
    return KS_OK;
}

/* OGRE's trails can only go on to their next frame, which the rounds are laid out to ask for. */
static ks_result draw_ogre(void *user, double time, frame_sample *sample) {
    race *r = user;
    ks_view view;
    (void)sample;
    KS_TRY(trial_pose_view(&r->own, time, &view));
    return peer_result(peer_draw(r->ogre, heads_in(r, r->ogre_frame++), view.view));
}

static ks_result take_turns(race *r) {
    const uint32_t warmup = r->own.app->options.warmup, samples = r->own.app->options.samples;
    const double start = r->own.start;
    ks_queue *queue = &r->own.offscreen.queue; /* idle in OGRE's turn, which does its own waiting */
    const contestant kiseki = {queue, trial_draw, &r->own}, ogre = {queue, draw_ogre, r};
    KS_TRY(skip_frames(&kiseki, start, warmup));
    KS_TRY(skip_frames(&ogre, start, warmup));
    for (uint32_t i = 0; i < count_rounds(samples); i++) {
        const bench_round round = round_of(samples, i);
        const uint32_t first = warmup + 1 + round.first + i * BENCH_EXTRA_FRAMES;
        peer_finish(r->ogre);
        KS_TRY(time_frames(&kiseki, start, first, round.count, r->samples + round.first));
        KS_TRY(time_frames(&ogre, start, first, round.count, r->ogre_samples + round.first));
    }
    return KS_OK;
}

/* OGRE's picture has no background or tone map, so Kiseki draws its last frame again without. */
static ks_result compare_pictures(race *r) {
    trial *own = &r->own;
    const app_size size = own->place->size;
    ks_look *look = &own->scene.look;
    look->background[0] = look->background[1] = look->background[2] = 0;
    look->tone_map = false;
    KS_TRY(trial_draw(own, time_of(r, r->ogre_frame - 1), &(frame_sample){0}));
    KS_TRY(picture_read(&own->offscreen, look, &own->drawn));

    KS_TRY(peer_result(peer_read(r->ogre, r->pixels)));
    for (size_t i = 0; i < (size_t)4 * size.width * size.height; i++)
        r->pixels[i] = ks_srgb_encode(r->pixels[i] / 255.0);
    KS_TRY(
        picture_digest(&own->app->env, r->pixels, size.width, size.height, look, &own->reference));
    own->verdict = picture_compare(&own->drawn, &own->reference);
    return KS_OK;
}

static ks_result report(const race *r) {
    const trial *own = &r->own;
    ks_env *env = &own->app->env;
    const uint32_t count = own->app->options.samples;
    printf("%s: %u trails at %ux%u, %u frames\n", own->scene.name, r->style.count,
           own->place->size.width, own->place->size.height, count);
    printf("  picture  %.1f%% different from OGRE's, with %.1f%% of its light\n",
           100 * own->verdict.difference, 100 * own->verdict.light);
    if (!own->verdict.alike)
        return KS_FAIL(env, BENCH_FAILED, "no score: the two pictures differ");

    summary kiseki, ogre;
    ks_device_info device;
    ks_device_describe(own->place->device, own->place->device->desc.physical_device, &device);
    KS_TRY(summarize_field(env, &r->samples->frame_ms, sizeof *r->samples, count, &kiseki));
    KS_TRY(summarize_field(env, &r->ogre_samples->frame_ms, sizeof *r->samples, count, &ogre));
    printf("  median %8.2f ms, p95 %8.2f  Kiseki %s on %s\n", kiseki.median, kiseki.p95,
           ks_version(), device.properties.deviceName);
    printf("  median %8.2f ms, p95 %8.2f  %s\n", ogre.median, ogre.p95, peer_name(r->ogre));
    printf("  speedup  %.2fx\n", ogre.median / kiseki.median);
    return KS_OK;
}

static ks_result hold(race *r, app_state *app, const venue *place, const char *name) {
    KS_TRY(trial_load(&r->own, app, place, name));
    KS_TRY(find_trails(r));
    KS_TRY(allocate(r));
    KS_TRY(trial_open(&r->own, &r->own.offscreen));
    KS_TRY(create_peer(r));
    KS_TRY(take_turns(r));
    KS_TRY(compare_pictures(r));
    return report(r);
}

static ks_result run(app_state *app, const venue *place, const char *name) {
    race r = {0};
    const ks_result result = hold(&r, app, place, name);
    peer_destroy(r.ogre);
    ks_free(&app->env, r.heads);
    ks_free(&app->env, r.tints);
    ks_free(&app->env, r.pixels);
    ks_free(&app->env, r.samples);
    ks_free(&app->env, r.ogre_samples);
    trial_close(&r.own);
    return result;
}

int main(int argc, char **argv) {
    return tool_main(argc, argv, "ogre-bench SCENE [--set PATH=VALUE]", run);
}
