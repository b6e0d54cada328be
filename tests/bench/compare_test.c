/* kiseki compare, and the reader of stored results. */
#include "support/program.h"

#include <string.h>

#include "app/bench/reader.h"

/* Apostrophes stand for double quotes. The text lasts until the next call. */
static const char *json(const char *text) {
    static char made[2048];
    snprintf(made, sizeof made, "%s", text);
    for (char *c = made; (c = strchr(c, '\''));)
        *c = '"';
    return made;
}

/* A run of one scene, whose six frames lie `jitter` either side of the median. */
static void put_run(const char *path, double median, double jitter, const char *workload) {
    const double low = median * (1 - jitter), high = median * (1 + jitter);
    char text[1024];
    snprintf(text, sizeof text,
             "{'version': 1, 'device': {'name': 'd'}, 'results': [{'scene': 'a', 'workload': {%s},"
             " 'frame_ms': {'median': %g}, 'frames': {'frame_ms': [%g, %g, %g, %g, %g, %g]}}]}",
             workload, median, low, high, low, high, low, high);
    put_text(path, json(text));
}

#define WORK "'hash': '01', 'size': '64x36', 'lod': 'on'"
#define RUN_OF(result) "{'version': 1, 'results': [" result "]}"
#define COMPARE(...) KISEKI("compare", "old.json", __VA_ARGS__)

static outcome compare_with(double median, double jitter, const char *workload) {
    put_run("old.json", 10, 0.01, WORK);
    put_run("new.json", median, jitter, workload);
    return COMPARE("new.json");
}

TEST(a_regression_is_past_both_the_noise_and_the_threshold) {
    const outcome slower = assert_exits(compare_with(13, 0.01, WORK), 1, "1 of 1 scenes regressed");
    assert_contains(slower.out, "10.00      13.00    +30.0%     2.0%  slower");
    assert_contains(assert_done(COMPARE("new.json", "--threshold", "35")).out, "within the thresh");
    assert_contains(assert_done(compare_with(13, 0.4, WORK)).out, "within the noise");
    assert_contains(assert_done(compare_with(10.5, 0.01, WORK)).out, "within the threshold");
    assert_exits(COMPARE("new.json", "--threshold", "0"), 1, "regressed");
    assert_contains(assert_done(compare_with(5, 0.01, WORK)).out, "-50.0%     2.0%  faster");
}

TEST(differing_workloads_are_not_compared) {
    const char *const others[][2] = {
        {"'hash': '02', 'size': '64x36', 'lod': 'on'", "differ in their hash"},
        {"'hash': '01', 'size': '64x64', 'lod': 'on'", "differ in their size"},
        {"'hash': '01', 'size': '64x36', 'lod': 'off'", "their lod: \"on\", then \"off\""},
        {"", "their hash: \"01\", then none"},
    };
    for (size_t i = 0; i < KS_COUNT(others); i++) {
        const outcome run = assert_exits(compare_with(30, 0.01, others[i][0]), 2, others[i][1]);
        assert_contains(run.out, "not compared");
        assert_null(strstr(run.out, "30.00"));
    }
    assert_done(compare_with(10, 0.01, WORK ", 'added_later': 1"));
}

TEST(a_wrong_picture_is_a_regression_however_fast) {
    put_run("old.json", 10, 0.01, "");
    put_text("new.json",
             json(RUN_OF("{'scene': 'a', 'picture': {'ok': false}, 'frame_ms': {'median': 1}}")));
    assert_contains(assert_exits(COMPARE("new.json"), 1, "regressed").out, "new picture is wrong");
    assert_contains(assert_done(KISEKI("compare", "new.json", "old.json")).out,
                    "old picture is wrong");
}

TEST(scenes_are_matched_by_name) {
    put_text("old.json", json(RUN_OF("{'scene': 'a', 'frame_ms': {'median': 1, 'p95': 1.1}},"
                                     "{'scene': 'b', 'frame_ms': {'median': 5, 'p95': 5.5}}")));
    put_text("new.json", json(RUN_OF("{'scene': 'b', 'frame_ms': {'median': 5, 'p95': 5.5}},"
                                     "{'scene': 'c', 'frame_ms': {'median': 9, 'p95': 9.9}}")));
    const char *table = assert_done(COMPARE("new.json")).out;
    assert_contains(table, "a           only in the old run");
    assert_contains(table, "b                5.00       5.00     +0.0%");
    assert_contains(table, "c           only in the new run");
    put_text("new.json", json(RUN_OF("{'scene': 'b', 'frame_ms': {'median': 8, 'p95': 8.8}}")));
    assert_exits(COMPARE("new.json"), 1, "regressed");
    put_text("new.json", json(RUN_OF("")));
    assert_exits(COMPARE("new.json"), 2, "no scene in common");
}

TEST(another_device_is_pointed_out) {
    put_run("old.json", 10, 0.01, "");
    put_text("new.json", json("{'version': 1, 'device': {'name': 'e'}, 'results': "
                              "[{'scene': 'a', 'frame_ms': {'median': 10}}]}"));
    assert_exits(COMPARE("new.json"), 0, "the devices differ");
}

static outcome compare_scores(const char *suite, const char *workload) {
    const char *const names[] = {"old.json", "new.json"};
    for (int i = 0; i < 2; i++) {
        char text[512];
        snprintf(text, sizeof text,
                 "{'version': 1, 'suite': {%s}, 'score': %d, 'results': [{'scene': 'a', "
                 "'workload': {%s}, 'frame_ms': {'median': 1}}]}",
                 i ? suite : "'name': 'small', 'version': 1", 400 + 100 * i, i ? workload : WORK);
        put_text(names[i], json(text));
    }
    return COMPARE("new.json");
}

TEST(scores_are_compared_only_for_the_same_work) {
    const char *same = "'name': 'small', 'version': 1";
    assert_contains(assert_done(compare_scores(same, WORK)).out, "400        500    +25.0%");
    assert_contains(assert_done(compare_scores("'name': 'small', 'version': 2", WORK)).out,
                    "are not compared");
    assert_contains(
        assert_exits(compare_scores(same, "'hash': '01', 'size': '8x8'"), 2, "size").out,
        "are not compared");
    const outcome run = compare_scores("'name': 'large', 'version': 1", WORK);
    assert_string_equal(assert_exits(run, 2, "the suites differ: small, then large").out, "");
}

static ks_result parse(const char *bytes, size_t size) {
    json_t *run;
    const ks_result result = results_parse(&(ks_env){.host = test_host}, "f", bytes, size, &run);
    assert_true((result == KS_OK) == (run != NULL));
    json_decref(run);
    return result;
}

#define SCORED(rest) RUN_OF("{'scene': 'a', 'frame_ms': {'median': 1}, " rest "}")

TEST(faults_are_named) {
    const char *const faults[][2] = {
        {"", "f is empty"},
        {"\xff\xfe{", "UTF-16"},
        {"{\n'version': 1,\n}", "f:3:1: "},
        {"{'version': 1, 'version': 1}", "duplicate"},
        {"[]", "no list of results"},
        {"{'version': 1, 'trails': []}", "no list of results"},
        {"{'version': 2}", "f is version 2, but"},
        {"{'version': '1', 'results': []}", "version must be a number"},
        {RUN_OF("7"), "results[0].scene must be a name"},
        {RUN_OF("{'scene': 'a'}"), "results[0].frame_ms.median must be above 0"},
        {RUN_OF("{'scene': 'a', 'frame_ms': {'median': '1'}}"), "frame_ms.median must be a number"},
        {SCORED("'cpu_ms': {'median': 1, 'p95': -1}"), "cpu_ms.p95 must be a number"},
        {SCORED("'workload': 'x'"), "workload must be an object"},
        {SCORED("'picture': {'ok': 'false'}"), "picture.ok must be true or false"},
        {SCORED("'frames': {'frame_ms': 1}"), "frames.frame_ms must be a list"},
        {SCORED("'frames': {'frame_ms': [1, null]}"), "frames.frame_ms[1] must be a number"},
    };
    for (size_t i = 0; i < KS_COUNT(faults); i++)
        assert_invalid(parse(json(faults[i][0]), strlen(faults[i][0])), faults[i][1]);
    put_run("old.json", 10, 0.01, "");
    assert_exits(COMPARE("missing.json"), 2, "cannot read missing.json");
    assert_exits(COMPARE("."), 2, "cannot read .");
}

TEST(a_file_cut_short_is_refused_and_one_from_windows_is_read) {
    const char *text = json("\xef\xbb\xbf\r\n" SCORED("\r\n'added_later': [1]"));
    assert_ok(parse(text, strlen(text)));
    for (size_t size = 0; size < strlen(text); size++)
        assert_invalid(parse(text, size), "f");
}

TEST(the_number_of_results_has_a_limit) {
    FILE *stream = fopen("new.json", "w");
    assert_non_null(stream);
    fputs(json("{'version': 1, 'results': ["), stream);
    for (int i = 0; i < RESULTS_MAX_SCENES; i++)
        fputs("{}, ", stream);
    fputs("{}]}", stream);
    fclose(stream);
    assert_exits(KISEKI("compare", "new.json", "new.json"), 2, "the limit is 1000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_regression_is_past_both_the_noise_and_the_threshold),
        cmocka_unit_test(differing_workloads_are_not_compared),
        cmocka_unit_test(a_wrong_picture_is_a_regression_however_fast),
        cmocka_unit_test(scenes_are_matched_by_name),
        cmocka_unit_test(another_device_is_pointed_out),
        cmocka_unit_test(scores_are_compared_only_for_the_same_work),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(a_file_cut_short_is_refused_and_one_from_windows_is_read),
        cmocka_unit_test(the_number_of_results_has_a_limit),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
