/* The limits in docs/limits.md. Past each, the program must refuse within a cap on memory and on
 * processor time. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <kiseki/io.h>

#include "app/memory.h"
#include "support/budget.h"
#include "support/program.h"

#ifdef __SANITIZE_ADDRESS__ /* which reserves terabytes */
#define CAPS "prlimit", "--cpu=20"
#else
#define CAPS "prlimit", "--cpu=5", "--as=400000000"
#endif
#define INFO(...) RUN(CAPS, KISEKI_PROGRAM, "info", __VA_ARGS__)

/* Pipes what a shell command prints, perhaps for ever, to the program. */
#define INFO_OF_PIPE(command) \
    RUN(CAPS, "sh", "-c", "eval \"$1\" | \"$0\" info /dev/stdin", KISEKI_PROGRAM, command)

static void put_repeated(const char *path, const char *head, const char *part, size_t count) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(head, file);
    while (count--)
        fputs(part, file);
    assert_int_equal(fclose(file), 0);
}

TEST(a_scene_file_has_a_greatest_size_and_depth) {
    put_text("large.json", "{}");
    assert_int_equal(truncate("large.json", (32 << 20) + 1), 0);
    assert_exits(INFO("large.json"), 2, "at most 32 MiB");
    assert_exits(INFO_OF_PIPE("(printf {; yes '')"), 2, "at most 32 MiB");
    put_repeated("largest.json", "{}", "  ", (16 << 20) - 1);
    assert_done(INFO("largest.json"));
    put_repeated("deep.json", "{\"trails\": ", "[", 1000000);
    assert_exits(INFO("deep.json"), 2, "deep.json:1:2059: maximum parsing depth");
}

TEST(a_table_has_a_longest_row_and_must_be_text) {
    put_repeated("long.csv", "x,y\n1,2\n3,", "4", 3000000);
    assert_exits(INFO("long.csv"), 2, "line 3: the row runs on for a megabyte");
    put_repeated("wide.csv", "x,y\n1,2\n3,4", ",5", 100000);
    assert_exits(INFO("wide.csv"), 2, "line 3");
    assert_exits(INFO("/dev/zero"), 2, "not text");
    assert_exits(INFO("."), 2, "Is a directory");
}

TEST(counts_and_numbers_have_ranges) {
    static const char *const cases[][2] = {
        {"trails=[{\"wander\": {\"count\": 16777217}}]", "between 0 and 16777216"},
        {"trails=[{\"wander\": {}, \"lifetime\": 1e9}]", "it can be at most"},
        {"trails=[{\"keys\": [[0, 2e12, 0, 0]]}]", "between -1e+12 and 1e+12"},
        {"spirals=[{\"count\": 2000000001}]", "between 0 and 2000000000"},
        {"gears=[{\"teeth\": 1001}]", "between 3 and 1000"},
        {"gear_fields=[{\"count\": 1e30}]", "between 0 and 16777216"},
        {"spirals=[{\"height\": [0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]}]", "at most 16"},
    };
    put_text("empty.json", "{}");
    for (size_t i = 0; i < KS_COUNT(cases); i++)
        assert_exits(INFO("empty.json", "--set", cases[i][0]), 2, cases[i][1]);
    assert_exits(INFO("empty.json", "--size=16385x1"), 2, "16384");
}

TEST(a_large_texture_is_refused_by_its_header) {
    static const char png[] =
        "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x40\0\0\0\x40\0\x08\x06\0\0\0\xa9\xc8\x10\x84"
        "\0\0\0\x10IDAT";
    put_bytes("huge.png", png, sizeof png);
    put_text("a.json", "{\"trails\": [{\"wander\": {}, \"texture\": \"huge.png\"}]}");
    assert_exits(INFO("a.json"), 2, "16384x16384; a side can be at most 4096");
}

#define VAST "{\"trails\": [{\"wander\": {\"count\": 16777216}, \"lifetime\": 2000}]}"

TEST(a_scene_that_cannot_fit_says_what_it_needs) {
    put_text("vast.json", VAST);
    assert_exits(RUN("prlimit", "--cpu=5", KISEKI_PROGRAM, "info", "vast.json"), 1,
                 "vast.json: trails[0]: out of memory: these trails need at least");
#ifndef __SANITIZE_ADDRESS__
    put_text("field.json", "{\"gear_fields\": [{\"count\": 16777216}]}");
    assert_exits(INFO("field.json"), 1, "these gears need at least");
    assert_exits(INFO_OF_PIPE("(echo x,y; yes 1,2)"), 1, "MiB more was needed");
    put_repeated("swollen.json", "[", "{},", 5000000);
    assert_exits(INFO("swollen.json"), 1, "out of memory for its JSON");
#endif
}

/* Loads `text` with so many MiB, and gives the most that was ever held. */
static double peak_of(const char *text, double cap, ks_result expected, char *message) {
    budget memory = {.cap = (size_t)(cap * (1 << 20))};
    const ks_host host = budget_host(&memory);
    const ks_document_desc desc = {sizeof desc, .text = text};
    ks_document *document = NULL;
    assert_int_equal(ks_document_create(&host, &desc, &document), expected);
    ks_document_destroy(document);
    memcpy(message, memory.last_error, sizeof memory.last_error);
    return (double)memory.peak / (1 << 20);
}

TEST(the_need_is_said_first_and_is_near_the_truth) {
    static const char *const scenes[] = {
        "{\"trails\": [{\"wander\": {\"count\": 400000}, \"facing\": \"twist\"}]}",
        "{\"gear_fields\": [{\"count\": 50000}]}",
    };
    for (size_t i = 0; i < KS_COUNT(scenes); i++) {
        char message[sizeof((budget *)NULL)->last_error];
        assert_between(peak_of(scenes[i], 15, KS_ERROR_OUT_OF_MEMORY, message), 0, 0.1);
        assert_contains(message, "need at least");
        const double said = strtod(strstr(message, "least") + strlen("least"), NULL);
        assert_between(peak_of(scenes[i], 99, KS_OK, message) / said, 0.97, 1.25);
    }
}

TEST(scenes_together_get_no_more_than_the_machine_has) {
    const ks_host host = app_with_memory_limit(test_host);
    const size_t limit = app_memory_limit();
    void *first = host.allocate(NULL, 1 << 20);
    assert_non_null(first);
    assert_null(host.allocate(NULL, limit - 1000));
    host.release(NULL, first);
}

TEST(names_are_plain_text) {
    static const char *const name = "-%s %n \"a\" \\ $(b) \xc3\xa9.csv";
    put_text(name, "t,x,y\n0,0,0\n1,1,2\n");
    const outcome dump = assert_exits(KISEKI("dump", "--", name), 0, name);
    put_text("dump.json", dump.out);
    assert_string_equal(assert_done(KISEKI("info", "dump.json")).out,
                        KISEKI("info", "--", name).out);

    put_text("latin\xe9.csv", "t,x,y\n0,0,0\n1,1,2\n");
    assert_done(KISEKI("info", "latin\xe9.csv"));
    assert_int_equal(assert_exits(KISEKI("dump", "latin\xe9.csv"), 2, "not UTF-8").out_size, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_file_has_a_greatest_size_and_depth),
        cmocka_unit_test(a_table_has_a_longest_row_and_must_be_text),
        cmocka_unit_test(counts_and_numbers_have_ranges),
        cmocka_unit_test(a_large_texture_is_refused_by_its_header),
        cmocka_unit_test(a_scene_that_cannot_fit_says_what_it_needs),
        cmocka_unit_test(the_need_is_said_first_and_is_near_the_truth),
        cmocka_unit_test(scenes_together_get_no_more_than_the_machine_has),
        cmocka_unit_test(names_are_plain_text),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
