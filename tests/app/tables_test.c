/* Tables on the command line: several at once, and their trails by id. */
#include "app/pictures.h"

/* Three level lines, at y = 0, 1 and 2. As JSON, the ids would be a number and a null. */
static const char lines[] = "id,t,x,y\n1.10,0,0,0\n1.10,1,4,0\n1.1,0,0,1\n1.1,1,4,1\n"
                            "\"true, \"\"too\"\"\",0,0,2\n\"true, \"\"too\"\"\",1,4,2\n";

TEST(info_lists_the_ids_that_flags_take) {
    put_text("lines.csv", lines);
    assert_contains(assert_done(KISEKI("info", "lines.csv")).out,
                    "\"ids\": [\"1.1\", \"1.10\", \"true, \\\"too\\\"\"]");
    assert_contains(assert_done(KISEKI("info", "lines.csv", "--only", "1.10")).out,
                    "\"ids\": [\"1.10\"]");
    assert_contains(
        assert_done(KISEKI("info", "lines.csv", "--only=true, \"too\"", "--only=1.1,1.10")).out,
        "\"trails\": 3,");
    assert_exits(KISEKI("info", "lines.csv", "--follow", "2"), 2, "no trail has the id \"2\"");

    /* A dump frames its table, which following overrules. */
    put_text("dump.json", assert_done(KISEKI("dump", "lines.csv")).out);
    assert_contains(assert_done(KISEKI("info", "dump.json", "--follow", "1.1")).out, ", 1, ");
}

TEST(several_tables_make_one_scene_with_the_same_flags) {
    put_text("a.txt", "0 0 0\n1 1 1\n");
    put_text("b.txt", "5 7 7\n6 8 9\n");
    const char *info = assert_done(KISEKI("info", "a.txt", "--columns", "time,x,y", "b.txt")).out;
    assert_contains(info, "\"time_range\": [0, 6],\n  \"bounds\": [[0, 0, 0], [8, 9, 0]]");
    assert_contains(info, "\"ids\": [\"a\", \"b\"]");
    assert_contains(assert_done(KISEKI("info", "a.txt", "b.txt", "--set",
                                       "trails.1.columns=time,y,x", "--columns", "time,x,y"))
                        .out,
                    "[9, 8, 0]]");
    assert_exits(KISEKI("info", "a.txt", "c.txt", "--columns", "x,y"), 2, "cannot read c.txt");
}

/* The red in the upper half of the picture, or in the lower. */
static double light_in(const picture *p, bool upper) {
    double sum = 0;
    for (int y = upper ? 0 : HEIGHT / 2; y < (upper ? HEIGHT / 2 : HEIGHT); y++)
        for (int x = 0; x < WIDTH; x++)
            sum += p->pixels[y][x][0];
    return sum;
}

TEST(a_highlighted_trail_stands_out) {
    put_text("pair.csv", "id,t,x,y\nlow,0,0,0\nlow,1,4,0\nhigh,0,0,1\nhigh,1,4,1\n");
    put_text("pair.json",
             "{\"background\": \"#000000\", \"dither\": false, \"trails\": [{\"file\": "
             "\"pair.csv\", \"color\": \"#ff0000\", \"width\": 0.2, \"whole\": true}]}");
    assert_done(KISEKI("render", "pair.json", SIZE, "--highlight", "high", "-o", "high.png"));
    const picture p = read_picture("high.png");
    assert_between(light_in(&p, true) / light_in(&p, false), 3, 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(info_lists_the_ids_that_flags_take),
        cmocka_unit_test(several_tables_make_one_scene_with_the_same_flags),
        cmocka_unit_test(a_highlighted_trail_stands_out),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
