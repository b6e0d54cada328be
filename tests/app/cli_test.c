/* The command line, and the commands that need no GPU. */
#include <string.h>

#include "app/cli/cli.h"
#include "app/scene.h"
#include "support/program.h"

TEST(help_lists_what_each_command_takes) {
    const char *overview = assert_done(KISEKI("--help")).out;
    for (const app_command *command = app_command_table; command->name; command++) {
        assert_contains(overview, command->summary);
        const char *help = assert_done(KISEKI(command->name, "-h")).out;
        for (const app_option *option = app_option_table; option->name; option++) {
            char term[64];
            snprintf(term, sizeof term, "%s--%s%s%s", option->letter ? ", " : "\n  ", option->name,
                     option->value ? " " : "", option->value ? option->value : "");
            const char *found = strstr(help, term);
            while (found && !strchr(" \n", found[strlen(term)])) /* --window in --window-id */
                found = strstr(found + 1, term);
            assert_int_equal(found != NULL, (option->commands & command->bit) != 0);
        }
    }
    assert_contains(assert_done(KISEKI("--version")).out, ks_version());
}

TEST(options_take_any_usual_form) {
    const char *plain = assert_done(KISEKI("info", "orrery", "--time", "-2.5")).out;
    assert_contains(plain, "\"time\": -2.5,");
    assert_string_equal(KISEKI("info", "-time", "-2.5", "orrery").out, plain);
    assert_string_equal(KISEKI("--time=-5/2", "info", "--", "orrery").out, plain);
}

TEST(mistakes_are_named) {
    assert_exits(KISEKI("inof", "orrery"), 2, "did you mean \"info\"?");
    assert_exits(KISEKI("info", "orery"), 2, "did you mean \"orrery\"?");
    assert_exits(KISEKI("info", "orrery", "--tiem", "1"), 2, "did you mean --time?");
    assert_exits(KISEKI("dump", "orrery", "--time", "1"), 2, "dump has no option --time, which is");
    assert_exits(KISEKI("info"), 2, "usage: kiseki info SCENE");
    assert_exits(KISEKI("info", "orrery", "more"), 2, "\"more\" is one argument too many");
    assert_exits(KISEKI("info", "orrery", "--time"), 2, "--time needs a value");
    assert_exits(KISEKI("info", "orrery", "--whole=1"), 2, "--whole takes no value");
    assert_exits(KISEKI("info", "orrery", "--camera", "99"), 2, "there is no camera 99");
    assert_exits(KISEKI("info", "absent.json"), 2, "absent.json: No such file");
    static const char *const values[] = {
        "--time=nan",      "--time=1s",   "--time=",       "--time=1/0",
        "--size=0x10",     "--size=640",  "--size=64x-48", "--size=1x1x1",
        "--size=20000x10", "--camera=-1", "--camera=1.5",  "--camera=4294967296",
    };
    for (size_t i = 0; i < KS_COUNT(values); i++)
        assert_exits(KISEKI("info", "orrery", values[i]), 2, " takes ");
}

TEST(broken_scenes_are_located) {
    put_text("syntax.json", "{\n\"trails\": [\n}");
    assert_exits(KISEKI("info", "syntax.json"), 2, "syntax.json:3:");
    put_text("key.json", "{\"gears\": [{}, {\"teeht\": 3}]}");
    assert_exits(KISEKI("info", "key.json"), 2, "key.json: gears[1].teeht");
    assert_exits(KISEKI("info", "orrery", "--set", "bloom=-1"), 2, "bloom=-1");
}

TEST(info_is_exact_and_needs_no_driver) {
    put_text("a.json", "{\"camera\": {\"eye\": [0, 0, 10]}, \"spirals\": [{\"count\": 7}],"
                       "\"trails\": [{\"keys\": [[0.1, 0, 0, 0], [1700000000.123456, 1, 1, 1]]}]}");
    const char *info =
        assert_done(RUN("VK_ICD_FILENAMES=/absent", "VK_DRIVER_FILES=/absent", KISEKI_PROGRAM,
                        "info", "a.json", "--set", "spirals.0.count=9"))
            .out;
    assert_contains(info, "\"trails\": 1,\n  \"samples\": 2,\n  \"gears\": 0,\n  \"points\": 9,");
    assert_contains(info, "\"time_range\": [0.1, 1700000000.123456]");
    assert_contains(info, "\"eye\": [0, 0, 10],\n    \"forward\": [0, 0, -1],");
}

TEST(scenes_and_devices_are_listed) {
    const char *scenes = assert_done(KISEKI("scenes")).out;
    for (const app_builtin *builtin = app_builtins; builtin->name; builtin++)
        assert_contains(scenes, builtin->name);
    assert_null(strstr(scenes, " \n")); /* each has a description */
    assert_contains(assert_done(KISEKI("devices")).out, "UUID");
    assert_exits(
        RUN("VK_ICD_FILENAMES=/absent", "VK_DRIVER_FILES=/absent", KISEKI_PROGRAM, "devices"), 1,
        "apt install");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_lists_what_each_command_takes),
        cmocka_unit_test(options_take_any_usual_form),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(broken_scenes_are_located),
        cmocka_unit_test(info_is_exact_and_needs_no_driver),
        cmocka_unit_test(scenes_and_devices_are_listed),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
