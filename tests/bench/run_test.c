/* kiseki bench, run for real. Times are only checked against each other, never against a clock. */
#include "support/program.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "app/bench/result.h"

#define BRIEFLY "--size", "160x90", "--samples", "3", "--warmup", "1", "--validate"
#define BENCH(...) KISEKI("bench", BRIEFLY, __VA_ARGS__)
#define FEW_WIDE "bench-wide", "--set", "trails.0.wander.count=20"

static json_t *held;

/* The JSON lasts until the next call. */
static json_t *parsed(const char *text) {
    json_decref(held);
    held = json_loads(text, 0, NULL);
    assert_non_null(held);
    return held;
}

static const json_t *nth_result(const json_t *run, size_t index) {
    const json_t *result = json_array_get(result_at(run, "results"), index);
    assert_non_null(result);
    return result;
}

static double frame_value(const json_t *result, const char *column, size_t frame) {
    const json_t *value =
        json_array_get(json_object_get(result_at(result, "frames"), column), frame);
    assert_true(json_is_number(value));
    return json_number_value(value);
}

static size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

TEST(the_suite_runs_when_no_scene_is_named) {
    const char *const names[] = {"thin",  "wide",   "points", "gears", "mixed",  "sets",  "keyed",
                                 "dense", "pushed", "fed",    "game",  "medium", "noisy", "styles"};
    const outcome run = assert_done(
        KISEKI("bench", "--size", "320x180", "--samples", "1", "--warmup", "0", "--json", "-"));
    assert_int_equal(json_array_size(result_at(parsed(run.out), "results")), KS_COUNT(names));
    for (size_t i = 0; i < KS_COUNT(names); i++) {
        const json_t *result = nth_result(held, i);
        assert_contains(result_text(result, "scene"), names[i]);
        assert_string_equal(result_text(result, "workload.lod"), i == 2 ? "off" : "on");
        if (i < 12)
            assert_string_equal(result_text(result, "picture.reference"), "baseline");
        assert_true(result_is_scored(result));
    }
    assert_near(result_number(nth_result(held, 2), "points.drawn"), 1e7, 2e5);
    assert_null(strstr(run.err, "next to nothing"));
    assert_contains(run.err, "No score for the small suite, version 1, at 320x180: --samples");
}

/* The middle of the full-size picture. */
TEST(gears_are_like_the_baseline_s) {
    assert_done(BENCH("bench-gears", "--baseline", "--set=camera.fov=2.558",
                      "--set=camera.target=[0,-1,1.2]", "--set=gear_fields.0.count=300"));
}

static void check_summaries(const json_t *result) {
    const double a = frame_value(result, "frame_ms", 0), b = frame_value(result, "frame_ms", 1),
                 c = frame_value(result, "frame_ms", 2);
    const double longest = fmax(a, fmax(b, c)), median = a + b + c - longest - fmin(a, fmin(b, c));
    assert_true(median > 0);
    assert_near(result_number(result, "frame_ms.median"), median, 1e-6);
    assert_near(result_number(result, "frame_ms.p95"), 0.1 * median + 0.9 * longest, 1e-6);
    assert_near(result_number(result, "fps.low_1_percent"), 1000 / longest, 1e-6);
    assert_near(result_number(result, "speedup"),
                result_number(result, "baseline_frame_ms.median") / median, 1e-6);
    assert_near(result_number(result, "points.submitted_per_second") * median, 50000 * 1000.0, 1);
}

static ks_result check_image(void *user, const ks_image *image) {
    (void)user;
    size_t lit = 0;
    for (size_t i = 0; i < (size_t)image->width * image->height; i++)
        lit += ((const uint8_t *)image->pixels)[4 * i + 2] > 40;
    assert_true(image->width == 160 && image->height == 90 && lit > 500);
    return KS_OK;
}

static void check_thumbnail(const char *html) {
    static const char start[] = "src=\"data:image/png;base64,";
    assert_contains(html, start);
    const char *text = strstr(html, start) + strlen(start);
    put_bytes("picture.txt", text, strcspn(text, "\""));
    const outcome decoded = assert_done(RUN("base64", "--decode", "picture.txt"));
    put_bytes("picture.png", decoded.out, decoded.out_size);
    assert_ok(ks_png_read(&test_host, "picture.png", check_image, NULL));
}

TEST(a_run_with_the_baseline_reports_everything) {
    const outcome run = assert_done(
        BENCH("bench-mixed", "--baseline", "--json", "r.json", "--csv", "r.csv", "--html", "r.html",
              "--set=trails.0.wander.count=300", "--set=trails.1.wander.count=10",
              "--set=spirals.0.count=50000", "--set=gear_fields.0.count=100"));
    assert_contains(run.out, "like the baseline's");
    assert_contains(run.out, "speedup");
    assert_near(result_number(parsed(slurp("r.json", NULL)), "version"), 1, 0);
    assert_contains(run.out, result_text(held, "device.driver"));
    assert_true(*result_text(held, "device.name"));

    const json_t *result = nth_result(held, 0);
    const char *const positive[] = {
        "cpu_ms.median",         "gpu_ms.median",          "pass_ms.trails.median",
        "segments.submitted",    "segments.drawn",         "gears.drawn",
        "upload_bytes",          "memory.host_bytes",      "memory.device_bytes",
        "startup_ms.device",     "startup_ms.first_frame", "pixel_adds.drawn",
        "commands.dispatches",   "commands.draws",         "commands.barriers",
        "commands.render_passes"};
    for (size_t i = 0; i < KS_COUNT(positive); i++)
        assert_between(result_number(result, positive[i]), 1e-9, 1e12);
    assert_near(result_number(result, "baseline_segments") /
                    result_number(result, "segments.drawn"),
                1, 0.05);
    const double built = result_number(result, "baselines.CPU strips.median");
    const double pulled = result_number(result, "baselines.vertex-shader strips.median");
    assert_near(result_number(result, "baseline_frame_ms.median"), fmin(built, pulled), 0);
    assert_string_equal(result_text(result, "baseline"),
                        built <= pulled ? "CPU strips" : "vertex-shader strips");
    assert_contains(run.out, result_text(result, "baseline"));
    assert_string_equal(result_text(result, "workload.size"), "160x90");
    check_summaries(result);

    const char *csv = slurp("r.csv", NULL), *html = slurp("r.html", NULL);
    char row[64];
    snprintf(row, sizeof row, "\nbench-mixed,2,0.050000,%.6f,", frame_value(result, "frame_ms", 2));
    assert_contains(csv, "scene,frame,time,frame_ms,cpu_ms,");
    assert_contains(csv, row);
    assert_contains(csv, ",pixel_adds,dispatches,draws,barriers,render_passes\n");
    assert_contains(html, " dispatches, ");
    assert_int_equal(count_of(csv, "\n"), 4);
    assert_int_equal(count_of(html, "<figure"), 3);
    assert_int_equal(count_of(html, "src="), 1);
    assert_int_equal(count_of(html, "href=") + count_of(html, "nan<") + count_of(html, "nan%"), 0);
    check_thumbnail(html);
    assert_contains(assert_done(KISEKI("compare", "r.json", "r.json")).out, "within the noise");
}

/* The GPU reports on a frame two frames late. A growing spiral shows whose count each row holds. */
TEST(each_row_is_of_its_own_frame) {
    put_text("grow.json", "{\"spirals\": [{\"count\": 100000, \"growth\": 384000}], \"bloom\": 0}");
    const outcome run = assert_done(BENCH("grow.json", "--lod=off", "--time=0.1", "--json", "-"));
    const json_t *result = nth_result(parsed(run.out), 0);
    for (size_t i = 0; i < 3; i++) {
        const double time = 0.1 + (double)(1 + i) / 60;
        assert_near(frame_value(result, "time", i), time, 1e-12);
        assert_near(frame_value(result, "points", i), 384000 * time, 100);
    }
}

#define FEW_KEYED "bench-keyed", "--set=count=20", "--size=96x54", "--json=-"

TEST(frames_past_the_last_key_loop_and_empty_ones_get_no_score) {
    const json_t *result =
        nth_result(parsed(assert_done(KISEKI("bench", FEW_KEYED, "--samples=400")).out), 0);
    assert_near(result_number(result, "samples"), 400, 0);
    const size_t lap = (size_t)result_number(result, "stretch");
    for (size_t i = 0; i < 400; i++) {
        assert_between(frame_value(result, "time", i), 0, 2);
        assert_between(frame_value(result, "segments", i), 20, 1e6);
        assert_near(frame_value(result, "segments", i), frame_value(result, "segments", i % lap),
                    0);
    }

    const outcome run = assert_exits(KISEKI("bench", FEW_KEYED, "--time=2.5", "--html=r.html"), 1,
                                     "of its 60 frames drew nothing; choose a --time");
    result = nth_result(parsed(run.out), 0);
    assert_true(json_is_false(result_at(result, "picture.ok")));
    assert_null(result_at(result, "frame_ms"));
    assert_contains(slurp("r.html", NULL), "frames drew nothing");
}

TEST(a_duration_is_filled_with_whole_laps) {
    const outcome run = assert_done(
        BENCH(FEW_WIDE, "--duration=0.3", "--warmup-seconds=0.05", "--json=-", "--csv=r.csv"));
    const json_t *result = nth_result(parsed(run.out), 0);
    const size_t samples = (size_t)result_number(result, "samples");
    assert_true(samples > 0 && samples % 3 == 0);
    assert_near(result_number(result, "duration"), 0.3, 0);
    assert_int_equal(count_of(slurp("r.csv", NULL), "\n"), 1 + samples);
    for (size_t i = 0; i < json_array_size(result_at(result, "frames.time")); i++)
        assert_near(frame_value(result, "time", i), (double)(1 + i % 3) / 60, 1e-12);
}

TEST(the_machine_is_described_but_not_named) {
    const outcome run = assert_done(RUN("USER=someone", "LOGNAME=someone", KISEKI_PROGRAM, "bench",
                                        BRIEFLY, FEW_WIDE, "--json=-"));
    const json_t *system = result_at(parsed(run.out), "system");
    assert_int_equal(strlen(result_text(system, "date")), strlen("2024-01-31T12:00:00Z"));
    assert_contains(result_text(system, "kernel"), "Linux ");
    assert_string_equal(result_text(system, "driver"), result_text(held, "device.driver"));
    assert_between(result_number(system, "device_memory_bytes"), 1e8, 1e14);
    assert_contains(run.err, result_text(system, "date"));
    char host[256] = "\"";
    assert_int_equal(gethostname(host + 1, sizeof host - 3), 0);
    host[strlen(host)] = '"';
    assert_true(!strstr(run.out, host) && !strstr(run.out, "someone"));
}

/* Until the program has said `text` so many times, or has ended. */
static void wait_to_hear(process running, const char *text, size_t times) {
    static char said[1 << 16];
    for (siginfo_t end = {0}; !end.si_pid; nanosleep(&(struct timespec){0, 20000000}, NULL)) {
        const ssize_t size = pread(fileno(running.err), said, sizeof said - 1, 0);
        said[KS_MAX(size, 0)] = 0;
        if (count_of(said, text) >= times)
            return;
        assert_int_equal(waitid(P_PID, (id_t)running.id, &end, WEXITED | WNOHANG | WNOWAIT), 0);
    }
}

TEST(an_endless_run_reports_its_rounds_when_interrupted) {
    const process running =
        START(KISEKI_PROGRAM, "bench", BRIEFLY, FEW_WIDE, "--endless", "--duration=0.05",
              "--warmup-seconds=0", "--json=r.json", "--html=r.html");
    wait_to_hear(running, "picture right", 3);
    assert_int_equal(kill(running.id, SIGINT), 0);
    const outcome run = assert_done(finish_program(running));
    const size_t rounds = json_array_size(result_at(parsed(slurp("r.json", NULL)), "rounds"));
    assert_true(rounds >= 3 && rounds == count_of(run.err, "picture right"));
    assert_true(result_is_scored(nth_result(held, 0)));
    assert_contains(run.out, "% of the fastest");
    assert_contains(slurp("r.html", NULL), "Frames a second in each round");
}

TEST(names_stay_plain_text) {
    const char *name = "=1+1,\"<img src=x>&%s%n\xc3\xa9\n.json";
    const char *scene = "{\"trails\": [{\"keys\": [[0, 0, 0, 0], [2, 1, 1, 0]]}]}";
    put_text(name, scene);
    put_text("\xff.json", scene);
    assert_done(BENCH(name, "\xff.json", "--time=2", "--set=bloom=0", "--json", "r.json", "--csv",
                      "r.csv", "--html", "r.html"));
    assert_string_equal(result_text(nth_result(parsed(slurp("r.json", NULL)), 0), "scene"), name);
    assert_string_equal(result_text(nth_result(held, 0), "picture.reference"), "second renderer");
    assert_string_equal(result_text(nth_result(held, 1), "scene"), "?.json");
    assert_contains(slurp("r.csv", NULL), "\n\"'=1+1,\"\"<img src=x>&%s%n\xc3\xa9\n.json\",0,");
    const char *html = slurp("r.html", NULL);
    assert_null(strstr(html, "<img src=x"));
    assert_contains(html, "<h2>=1+1,&#34;&#60;img src=x&#62;&#38;%s%n\xc3\xa9\n.json</h2>");
}

/* Where it stops depends on the machine, so this checks the rule against the times reported. */
TEST(a_sweep_climbs_until_a_scale_is_too_slow) {
    const outcome run = assert_done(BENCH(FEW_WIDE, "--sweep", "--json", "-"));
    const size_t count = json_array_size(result_at(parsed(run.out), "results"));
    const json_t *sweep = json_array_get(result_at(held, "sweeps"), 0);
    size_t holding = 0;
    for (size_t i = 0; i < count; i++) {
        assert_near(result_number(nth_result(held, i), "trails"), 2 * pow(10, (double)i), 0);
        holding += result_number(nth_result(held, i), "frame_ms.p95") <= 1000.0 / 60;
    }
    assert_int_equal(holding, count - 1);
    assert_contains(run.err, "bench-wide holds 60 frames a second");
    if (holding == 0)
        assert_true(json_is_null(result_at(sweep, "largest_scale")));
    else
        assert_near(20 * result_number(sweep, "largest_scale"),
                    result_number(nth_result(held, holding - 1), "trails"), 1e-6);
}

TEST(strands_change_the_workload_of_a_run_and_of_a_sweep) {
#define BUNDLES FEW_WIDE, "--set=trails.0.strands=16", "--set=trails.0.wander.count=2", "--json=-"
    char hash[32];
    const json_t *result = nth_result(parsed(assert_done(BENCH(BUNDLES)).out), 0);
    snprintf(hash, sizeof hash, "%s", result_text(result, "workload.hash"));
    const double segments = result_number(result, "segments.drawn");
    result = nth_result(parsed(assert_done(BENCH(BUNDLES, "--strands=2", "--sweep")).out), 0);
    assert_string_not_equal(result_text(result, "workload.hash"), hash);
    assert_true(result_number(result, "segments.drawn") > segments);
}

TEST(a_window_reports_its_present_mode) {
    const outcome run =
        assert_done(RUN("WAYLAND_DISPLAY=", "xvfb-run", "--auto-servernum", KISEKI_PROGRAM, "bench",
                        BRIEFLY, FEW_WIDE, "--window", "--json", "r.json"));
    const json_t *result = nth_result(parsed(slurp("r.json", NULL)), 0);
    assert_true(result_is_scored(result));
    assert_string_equal(result_text(result, "workload.present_mode"), "immediate");
    assert_contains(run.out, "present mode immediate");
    assert_exits(RUN("WAYLAND_DISPLAY=", "DISPLAY=", KISEKI_PROGRAM, "bench", FEW_WIDE, "--window"),
                 1, "--window needs a display");
}

/* With no window manager, keys go to the window that is given the focus. */
TEST(a_full_screen_run_ends_on_escape) {
    const char *script = "mkfifo said; \"$@\" 2>said & exec 3<said;"
                         "while read -r line && [[ $line != *'picture right'* ]]; do :; done <&3;"
                         "xdotool search --name 'Kiseki benchmark' windowfocus --sync key Escape;"
                         "cat <&3 >&2; wait $!";
    assert_done(RUN("WAYLAND_DISPLAY=", "xvfb-run", "--auto-servernum", "-s",
                    "-screen 0 320x200x24", "timeout", "300", "bash", "-c", script, "bash",
                    KISEKI_PROGRAM, "bench", FEW_WIDE, "--fullscreen", "--endless", "--samples=2",
                    "--duration=0.05", "--warmup-seconds=0", "--validate", "--json=r.json"));
    const json_t *result = nth_result(parsed(slurp("r.json", NULL)), 0);
    assert_string_equal(result_text(result, "workload.size"), "320x200");
    assert_true(result_is_scored(result));
}

TEST(bad_requests_are_refused_before_any_timing) {
    put_text("gear.json", "{\"gears\": [{}]}");
    const outcome runs[] = {
        assert_exits(BENCH("bench-wide", "bench-thinn"), 2, "did you mean \"bench-thin\""),
        assert_exits(BENCH("bench-wide", "--json", "no/r.json"), 1, "no/r.json"),
        assert_exits(BENCH("bench-wide", "--json=a", "--csv=a"), 2, "both be written to a"),
        assert_exits(BENCH("bench-wide", "--baseline", "--sweep"), 2, "does not go with --sweep"),
        assert_exits(BENCH("bench-wide", "--suite=large"), 2, "none can be named"),
        assert_exits(BENCH("--endless", "--sweep"), 2, "--endless does not go with --sweep"),
        assert_exits(BENCH("--endless", "bench-wide", "bench-thin"), 2, "takes one scene"),
        assert_exits(BENCH("--fullscreen"), 2, "--fullscreen does not go with --size"),
        assert_exits(BENCH("gear.json", "--sweep"), 2, "nothing to scale"),
    };
    for (size_t i = 0; i < KS_COUNT(runs); i++)
        assert_null(strstr(runs[i].err, "timing"));
    assert_exits(BENCH("bench-wide", "--baseline", "--set=bloom=1"), 2, "cannot draw bloom");
}

TEST(generated_workloads_are_reported_swept_and_compared) {
    assert_done(BENCH("bench-pushed", "--set=count=300", "--baseline", "--json", "a.json"));
    const json_t *result = nth_result(parsed(slurp("a.json", NULL)), 0);
    assert_near(result_number(result, "trails"), 300, 0);
    assert_near(result_number(result, "segments.submitted"), 300 * 31, 0);
    assert_between(result_number(result, "push_ms.median"), 1e-9, 1e6);
    assert_done(KISEKI("compare", "a.json", "a.json"));
    assert_contains(assert_done(BENCH("bench-pushed", "--sweep", "--json", "b.json")).out,
                    "x1e-05");
    assert_done(BENCH("bench-fed", "--set=count=300", "--baseline", "--validate"));
    assert_done(BENCH("bench-pushed", "--set=count=301", "--json", "b.json"));
    assert_exits(KISEKI("compare", "a.json", "b.json"), 2, "differ in their hash");
    assert_exits(BENCH("bench-pushed", "--set=count=many"), 2, "count must be a whole number");
    assert_exits(BENCH("bench-sets", "--set=trails.0.wander.count=9"), 2, "--set count=N");
    assert_exits(KISEKI("dump", "bench-sets"), 2, "generated in code");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_suite_runs_when_no_scene_is_named),
        cmocka_unit_test(gears_are_like_the_baseline_s),
        cmocka_unit_test(a_run_with_the_baseline_reports_everything),
        cmocka_unit_test(each_row_is_of_its_own_frame),
        cmocka_unit_test(frames_past_the_last_key_loop_and_empty_ones_get_no_score),
        cmocka_unit_test(a_duration_is_filled_with_whole_laps),
        cmocka_unit_test(the_machine_is_described_but_not_named),
        cmocka_unit_test(an_endless_run_reports_its_rounds_when_interrupted),
        cmocka_unit_test(names_stay_plain_text),
        cmocka_unit_test(a_sweep_climbs_until_a_scale_is_too_slow),
        cmocka_unit_test(strands_change_the_workload_of_a_run_and_of_a_sweep),
        cmocka_unit_test(a_window_reports_its_present_mode),
        cmocka_unit_test(a_full_screen_run_ends_on_escape),
        cmocka_unit_test(bad_requests_are_refused_before_any_timing),
        cmocka_unit_test(generated_workloads_are_reported_swept_and_compared),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
