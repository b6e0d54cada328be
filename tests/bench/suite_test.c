/* The suite's presets, and its score. */
#include "support/check.h"

#include "app/bench/result.h"
#include "app/bench/workload.h"
#include "app/cli/cli.h"
#include "base/hash.h"

static app_state app;
static json_t *run;

static int reset(void **state) {
    (void)state;
    app.env.host = test_host;
    return app_options_init(&app);
}

static int release(void **state) {
    (void)state;
    json_decref(run);
    return 0;
}

/* Scenes take 1 and 100 ms by turns. */
static json_t *begin_run(size_t count) {
    json_decref(run);
    run = json_pack("{s[]}", "results");
    for (size_t i = 0; i < count; i++)
        json_array_append_new(result_at(run, "results"),
                              json_pack("{ss s{sf} s{} s{}}", "scene", suite_small.entries[i].scene,
                                        "frame_ms", "median", i % 2 ? 100.0 : 1.0, "picture",
                                        "workload"));
    return json_array_get(result_at(run, "results"), 1);
}

static void assert_no_score(const char *reason) {
    assert_true(suite_score(run, &suite_small, &app.options));
    assert_null(result_at(run, "score"));
    assert_string_equal(result_text(run, "no_score"), reason);
}

TEST(the_score_is_100_times_the_geometric_mean_of_the_rates) {
    begin_run(suite_small.count);
    app.options.duration = 30;
    assert_true(suite_score(run, &suite_small, &app.options));
    assert_near(result_number(run, "score"), 100 * sqrt(1000.0 * 10), 1e-6);
    assert_string_equal(result_text(run, "suite.name"), "small");
}

TEST(only_the_whole_of_the_preset_s_work_has_a_score) {
    begin_run(suite_small.count - 1);
    assert_no_score("the suite did not finish");
    json_object_set_new(result_at(begin_run(suite_small.count), "picture"), "ok", json_false());
    assert_no_score("bench-wide drew wrongly");
    json_object_set_new(result_at(begin_run(suite_small.count), "picture"), "reference",
                        json_string("second renderer"));
    assert_no_score("bench-wide has no independent check at this size");
    json_object_set_new(result_at(begin_run(suite_small.count), "workload"), "present_mode",
                        json_string("fifo"));
    assert_no_score("bench-wide waited for the display");
    begin_run(suite_small.count);
    app.options.time = 1;
    assert_no_score("--time changes the work");
}

TEST(the_large_preset_is_for_a_discrete_gpu_with_room) {
    const uint64_t gib = 1 << 30;
    assert_ptr_equal(suite_choose(&app.options, true, 4 * gib - (200 << 20)), &suite_large);
    assert_ptr_equal(suite_choose(&app.options, true, 2 * gib), &suite_small);
    assert_ptr_equal(suite_choose(&app.options, false, 64 * gib), &suite_small);
    app.options.suite = 2;
    assert_ptr_equal(suite_choose(&app.options, false, 0), &suite_large);
}

static uint64_t fingerprint(const suite_preset *preset) {
    uint64_t sum = ks_hash_with(preset->stretch, BENCH_WARMUP);
    for (const suite_entry *entry = preset->entries; entry < preset->entries + preset->count;
         entry++) {
        DEFAULTS(ks_document_desc, desc);
        desc.text = app_find_builtin(entry->scene);
        ks_document *document;
        json_t *dump;
        uint64_t hash;
        assert_ok(ks_document_create(&test_host, &desc, &document));
        assert_ok(workload_dump(&app.env, document, &dump));
        assert_ok(workload_hash(&app.env, dump, &hash));
        const app_generator *generator = app_find_generator(entry->scene);
        sum = ks_hash_with(sum, ks_hash_with(hash, generator ? generator->count : 0) +
                                    entry->every_point);
        json_decref(dump);
        ks_document_destroy(document);
    }
    return sum;
}

/* If this fails, the scores that people have stored are no longer comparable: raise SUITE_VERSION.
 */
TEST(a_version_s_work_never_changes) {
    assert_int_equal(SUITE_VERSION, 1);
    assert_int_equal(fingerprint(&suite_small), 0x6275e6ac419497ba);
    assert_int_equal(fingerprint(&suite_large), 0xd25294d598225c60);
}

TEST(a_long_run_keeps_whole_laps_from_all_through_it) {
    json_decref(run);
    run = json_pack("{s{s[]}}", "frames", "time");
    for (int i = 0; i < 100 * 60; i++)
        json_array_append_new(result_at(run, "frames.time"), json_integer(i));
    assert_true(result_thin(run, 60));
    const json_t *kept = result_at(run, "frames.time");
    assert_int_equal(json_array_size(kept), 20 * 60);
    for (size_t i = 0; i < json_array_size(kept); i++)
        assert_int_equal(json_integer_value(json_array_get(kept, i)), i / 60 * 300 + i % 60);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_score_is_100_times_the_geometric_mean_of_the_rates, reset),
        cmocka_unit_test_setup(only_the_whole_of_the_preset_s_work_has_a_score, reset),
        cmocka_unit_test_setup(the_large_preset_is_for_a_discrete_gpu_with_room, reset),
        cmocka_unit_test_setup(a_version_s_work_never_changes, reset),
        cmocka_unit_test(a_long_run_keeps_whole_laps_from_all_through_it),
    };
    return cmocka_run_group_tests(tests, NULL, release);
}
