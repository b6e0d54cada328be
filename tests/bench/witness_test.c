/* A rasteriser that draws wrongly gets no score, whoever the witness is. The fault is in every
 * renderer of the run, as a real one would be. */
#include "support/check.h"

#include "app/bench/trial.h"
#include "app/cli/cli.h"
#include "broken_shaders.h"

static const char *broken_name;

static ks_result break_shader(ks_renderer *renderer) {
    const ks_shader *broken = &broken_shaders[strstr(broken_name, ".vert") != NULL];
    for (uint32_t i = 0; ks_shader_name(i); i++)
        if (strncmp(ks_shader_name(i), broken_name, strlen(broken_name)) == 0)
            KS_TRY(ks_renderer_replace_shader(renderer, i, broken->words, broken->bytes));
    return KS_OK;
}

/* The baseline cannot draw round caps, and leaves those to the second renderer. */
static bool is_scored(const char *shader, ks_raster raster, bool by_baseline) {
    app_state app = {.env.host = test_host};
    ks_device device;
    assert_ok(app_options_init(&app));
    app.options.samples = 1;
    app.options.warmup = 0;
    app.options.raster = (int)raster;
    app.options.baseline = by_baseline;
    const char *const changes[] = {"trails.0.wander.count=12", "trails.0.width=0.8",
                                   by_baseline ? "trails.0.cap=butt" : "trails.0.cap=round"};
    for (size_t i = 0; i < KS_COUNT(changes); i++)
        assert_ok(app_strings_add(&app.env, &app.options.overrides, "", changes[i]));
    assert_ok(app_device_open(&app, &device));

    broken_name = shader;
    const venue place = {&device, .size = {320, 180}, .adjust = break_shader};
    trial turn;
    assert_ok(trial_load(&turn, &app, &place, "bench-wide"));
    assert_ok(trial_run(&turn));
    assert_string_equal(turn.reference_name, by_baseline ? "baseline" : "second renderer");
    const bool alike = turn.verdict.alike;
    trial_close(&turn);
    assert_ok(app_device_close(&device, KS_OK));
    app_options_free(&app.env, &app.options);
    return alike;
}

TEST(a_wrong_picture_from_either_rasteriser_gets_no_score) {
    for (int by_baseline = 0; by_baseline < 2; by_baseline++) {
        assert_true(is_scored("nothing", KS_RASTER_AUTO, by_baseline));
        assert_false(is_scored("trail/tile.comp", KS_RASTER_COMPUTE, by_baseline));
        assert_false(is_scored("trail/segment.vert", KS_RASTER_HARDWARE, by_baseline));
    }
    assert_false(is_scored("trail/tile.comp", KS_RASTER_AUTO, false));
    assert_false(is_scored("trail/segment.vert", KS_RASTER_AUTO, false));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_picture_from_either_rasteriser_gets_no_score),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
