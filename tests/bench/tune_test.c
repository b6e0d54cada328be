/* kiseki bench --tune, and what the program does with the file that it saves. */
#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

#include "app/bench/result.h"
#include "support/program.h"

#define BENCH(...)                                                                       \
    KISEKI("bench", "bench-wide", "--set", "trails.0.wander.count=4", "--size", "96x54", \
           "--samples", "1", "--warmup", "0", "--json", "-", __VA_ARGS__)

static int enter_home(void **state) {
    static char folder[4096];
    return enter_scratch(state) || !getcwd(folder, sizeof folder) || setenv("HOME", folder, 1) ||
           unsetenv("XDG_CONFIG_HOME");
}

static double recorded(outcome run, const char *name) {
    json_t *report = json_loads(assert_done(run).out, 0, NULL);
    const json_t *value =
        json_object_get(result_at(json_array_get(result_at(report, "results"), 0), "tuning"), name);
    assert_true(json_is_number(value));
    const double number = json_number_value(value);
    json_decref(report);
    return number;
}

TEST(a_saved_tuning_is_used_and_recorded_unless_it_is_ignored_or_broken) {
    const double usual = recorded(BENCH("--validate"), "busy_blocks");
    const double tuned = recorded(assert_exits(BENCH("--tune"), 0, "saved"), "busy_blocks");
    assert_near(recorded(BENCH("--validate"), "busy_blocks"), tuned, 0);

    glob_t saved;
    assert_int_equal(glob(".config/kiseki/tuning-*.json", 0, NULL, &saved), 0);
    assert_int_equal(saved.gl_pathc, 1);
    put_text(
        saved.gl_pathv[0],
        "{\"busy_blocks\": 23, \"of_a_later_release\": 1, \"small_area\": 123, \"job_spans\": []}");
    assert_near(recorded(BENCH("--validate"), "busy_blocks"), 23, 0);
    assert_near(recorded(BENCH("--default-tuning"), "busy_blocks"), usual, 0);

    put_text(saved.gl_pathv[0], slurp(RELEASE_FOLDER "/542e051/tuning.json", NULL));
    const outcome released = BENCH("--validate");
    assert_null(strstr(released.err, "ignoring"));
    assert_near(recorded(released, "job_spans"), 4, 0);

    put_text(saved.gl_pathv[0], "{\"busy_blocks\": 23");
    const outcome broken = assert_exits(BENCH("--validate"), 0, "ignoring the tuning in");
    assert_near(recorded(broken, "busy_blocks"), usual, 0);
    const outcome film = assert_done(KISEKI("render", "spiral", "--size=8x8", "-o", "a.png"));
    assert_null(strstr(film.err, "tuning"));
    globfree(&saved);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_saved_tuning_is_used_and_recorded_unless_it_is_ignored_or_broken),
    };
    return cmocka_run_group_tests(tests, enter_home, leave_scratch);
}
