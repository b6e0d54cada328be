/* The built-in playlist, loaded as the saver loads it. */
#include <stdlib.h>
#include <string.h>

#include "app/cli/cli.h"
#include "app/offscreen.h"
#include "app/saver/show.h"
#include "support/program.h"

enum {
    WIDTH = 96,
    HEIGHT = 54,
    TIMES = 20,
};

#define MONTH (30 * 86400.0)

static app_state app;
static saver_playlist playlist;
static ks_device device;
static app_offscreen offscreen;

static const uint8_t *draw(app_scene *scene, double time) {
    ks_view view;
    const void *pixels;
    assert_ok(app_scene_view(&app, scene, (app_shot){0, time, {WIDTH, HEIGHT}}, &view));
    assert_ok(app_offscreen_draw(&offscreen, scene, &view));
    assert_ok(app_offscreen_read(&offscreen, app_offscreen_slot(&offscreen), &pixels));
    return pixels;
}

static void assert_worth_seeing(app_scene *scene, double time) {
    const uint8_t *pixel = draw(scene, time);
    double lit = 0, clipped = 0; /* fractions of the picture */
    for (int i = 0; i < WIDTH * HEIGHT; i++, pixel += 4) {
        const int brightest = KS_MAX(KS_MAX(pixel[0], pixel[1]), pixel[2]);
        const int dimmest = KS_MIN(KS_MIN(pixel[0], pixel[1]), pixel[2]);
        lit += (brightest > 48) / (double)(WIDTH * HEIGHT);
        clipped += (brightest > 250 && dimmest > 200) / (double)(WIDTH * HEIGHT);
    }
    if (lit < 0.02 || clipped > 0.05)
        fail_msg("%s at %.17g s is %.3f lit and %.3f burnt out", scene->name, time, lit, clipped);
}

TEST(no_scene_is_ever_empty_or_burnt_out) {
    for (size_t i = 0; i < playlist.count; i++)
        for (uint64_t k = 0; k < TIMES; k++) {
            app_scene scene;
            assert_ok(playlist_load(&app, &playlist.items[i], k, governor_quality(0, 540), &scene));
            /* Cubes, so that the first minutes and hours get their share. */
            assert_worth_seeing(&scene, MONTH * pow((double)k / (TIMES - 1), 3));
            app_scene_close(&scene);
        }
}

static size_t executable_bytes(void) {
    FILE *maps = fopen("/proc/self/maps", "r");
    assert_non_null(maps);
    size_t total = 0;
    for (char line[4096], *end; fgets(line, sizeof line, maps);) {
        const size_t low = strtoul(line, &end, 16), high = strtoul(end + 1, &end, 16);
        total += end[3] == 'x' ? high - low : 0;
    }
    fclose(maps);
    return total;
}

/* A CPU driver that did so at every frame would be slow, and would leak. */
TEST(a_frame_drawn_before_compiles_nothing) {
    for (size_t i = 0; i < playlist.count; i++) {
        app_scene scene;
        assert_ok(playlist_load(&app, &playlist.items[i], 0, governor_quality(0, 540), &scene));
        draw(&scene, 100);
        draw(&scene, 100);
        const size_t before = executable_bytes();
        for (int frame = 0; frame < 4; frame++)
            draw(&scene, 100);
        if (executable_bytes() > before)
            fail_msg("drawing %s again made more code", scene.name);
        app_scene_close(&scene);
    }
}

static bool same_picture(app_scene *a, app_scene *b) {
    static uint8_t first[WIDTH * HEIGHT * 4];
    memcpy(first, draw(a, 100), sizeof first);
    return memcmp(first, draw(b, 100), sizeof first) == 0;
}

TEST(a_seed_chooses_the_paths_and_density_the_counts) {
    put_text("own.json",
             "{\"trails\": [{\"wander\": {\"count\": 200}}, {\"wander\": {\"count\": 3}}],"
             " \"spirals\": [{\"count\": 4000, \"spacing\": 0.1}]}");
    app_state own = app;
    own.options.operands = (app_strings){(char *[]){(char[]){"own.json"}}, 1, 1};
    saver_playlist list = {0};
    app_scene scenes[4];
    assert_ok(playlist_open(&own, false, &list));
    for (uint64_t i = 0; i < KS_COUNT(scenes); i++)
        assert_ok(playlist_load(&own, list.items, i / 2,
                                (saver_quality){.density = i == 3 ? 0.25 : 1, .strands = 1},
                                &scenes[i]));
    assert_true(same_picture(&scenes[0], &scenes[1]));
    assert_false(same_picture(&scenes[0], &scenes[2]));
    assert_int_equal(scenes[3].contents.trails, 50 + 3);
    assert_int_equal(scenes[3].contents.points, 1000);
    for (size_t i = 0; i < KS_COUNT(scenes); i++)
        app_scene_close(&scenes[i]);
    playlist_close(&own, &list);
}

static double mean_light(app_scene *scene) {
    const uint8_t *pixels = draw(scene, 100);
    double sum = 0;
    for (int i = 0; i < WIDTH * HEIGHT * 4; i++)
        sum += i % 4 == 3 ? 0 : pow(pixels[i] / 255.0, 2.2);
    return sum / (WIDTH * HEIGHT * 3);
}

TEST(a_richer_level_has_more_strands_and_the_effects_and_as_much_light) {
    put_text("own.json",
             "{\"aperture\": 0.01, \"tone_map\": false, \"camera\": {\"eye\": [0, 0, 16]},"
             " \"trails\": [{\"wander\": {\"count\": 3000}, \"strands\": 256,"
             " \"width\": 0.002, \"intensity\": 0.005}]}");
    app_state own = app;
    own.options.operands = (app_strings){(char *[]){(char[]){"own.json"}}, 1, 1};
    saver_playlist list = {0};
    app_scene modest, rich;
    assert_ok(playlist_open(&own, false, &list));
    assert_ok(playlist_load(&own, list.items, 0, governor_quality(0, 540), &modest));
    assert_ok(playlist_load(&own, list.items, 0, governor_quality(-8, 540), &rich));
    assert_near(app_scene_strands(&modest), 4000, 10);
    assert_near(app_scene_strands(&rich) / app_scene_strands(&modest), 128, 1);
    assert_true(modest.look.aperture == 0 && rich.look.aperture == 0.01);
    assert_near(mean_light(&rich) / mean_light(&modest), 1, 0.3);
    app_scene_close(&modest);
    app_scene_close(&rich);
    playlist_close(&own, &list);
}

TEST(a_few_bundles_are_thinned_by_their_strands) {
    const playlist_entry konata = {"konata", .strands = 16};
    app_scene scene;
    assert_ok(playlist_load(&app, &konata, 0, governor_quality(3, 720), &scene));
    assert_int_equal(app_scene_strands(&scene), 8);
    app_scene_close(&scene);
    const playlist_entry galaxy = {"galaxy", .strands = 917000}; /* in 20 sets */
    assert_ok(playlist_load(&app, &galaxy, 0, governor_quality(3, 720), &scene));
    assert_int_equal(app_scene_strands(&scene), 20 * 16 * 8);
    app_scene_close(&scene);
}

/* One second, with a loader that takes no time, or that fails. */
static void play(saver_show *show, bool can_load) {
    saver_act *act = show_plan(show, 540);
    if (act && can_load)
        assert_ok(show_load(&app, act));
    if (act)
        show_conclude(show, can_load);
    show_advance(show, 1);
}

#define CURRENT(show) (&(show).acts[(show).current])

TEST(the_show_visits_every_scene_and_thins_any) {
    saver_show show;
    assert_ok(show_open(&show, &app, &playlist, 1, 0, 1));
    play(&show, true);
    unsigned visited = 0;
    for (size_t turn = 0; turn < playlist.count; turn++) {
        visited |= 1u << (CURRENT(show)->entry - show.playlist.items);
        assert_false(CURRENT(show)->scene.is_recording);
        CURRENT(show)->entry->governor.level = 4;
        const double start = CURRENT(show)->time, speed = CURRENT(show)->scene.about.playback;
        for (int second = 0; second < 60; second++)
            play(&show, true);
        const saver_act *leaving = &show.acts[!show.current];
        assert_true(show_is_fading(&show) && leaving->quality.density < 0.25);
        assert_near(leaving->time, start + 60 * speed, 1e-6);
    }
    assert_int_equal(visited, (1u << playlist.count) - 1);
    show_close(&show);
}

TEST(a_scene_plays_on_until_the_next_is_ready_and_after_a_lost_device) {
    saver_show show;
    assert_ok(show_open(&show, &app, &playlist, 1, 0, 1));
    play(&show, true);
    const playlist_entry *first = CURRENT(show)->entry;
    const double start = CURRENT(show)->time, speed = CURRENT(show)->scene.about.playback;
    for (int second = 0; second < 100; second++)
        play(&show, false);
    show_interrupt(&show);
    play(&show, true);
    assert_true(show.is_playing && CURRENT(show)->entry == first);
    assert_near(CURRENT(show)->time, start + 100 * speed, 1e-6);
    for (int second = 0; second < 30; second++)
        play(&show, true);
    assert_int_equal((CURRENT(show)->entry - first + 9) % 9, 2); /* the second lost its turn */
    show_close(&show);
}

static int set_up(void **state) {
    app.env.host = test_host;
    assert_ok(app_options_init(&app));
    app.options.validate = true;
    app.options.seed = 1;
    assert_ok(playlist_open(&app, false, &playlist));
    assert_ok(app_device_open(&app, &device));
    assert_ok(app_offscreen_init(&offscreen, &app, &device, 1, KS_PIXELS_SRGB8, true));
    return enter_scratch(state);
}

static int tear_down(void **state) {
    app_offscreen_destroy(&offscreen);
    playlist_close(&app, &playlist);
    app_options_free(&app.env, &app.options);
    return leave_scratch(state) || app_device_close(&device, KS_OK) != KS_OK;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_scene_is_ever_empty_or_burnt_out),
        cmocka_unit_test(a_frame_drawn_before_compiles_nothing),
        cmocka_unit_test(a_seed_chooses_the_paths_and_density_the_counts),
        cmocka_unit_test(a_richer_level_has_more_strands_and_the_effects_and_as_much_light),
        cmocka_unit_test(a_few_bundles_are_thinned_by_their_strands),
        cmocka_unit_test(the_show_visits_every_scene_and_thins_any),
        cmocka_unit_test(a_scene_plays_on_until_the_next_is_ready_and_after_a_lost_device),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
