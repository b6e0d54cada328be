/* The battery, in a folder like Linux's. */
#include <stdio.h>
#include <sys/stat.h>

#include "app/saver/power.h"
#include "support/program.h"

static void describe(const char *supply, const char *file, const char *text) {
    char path[64];
    mkdir(supply, 0700);
    snprintf(path, sizeof path, "%s/%s", supply, file);
    put_text(path, text);
}

TEST(only_the_machines_own_battery_counts_and_only_as_it_runs_down) {
    assert_false(power_is_on_battery("missing"));
    describe("AC", "online", "0\n");
    describe("mouse", "scope", "Device\n");
    describe("mouse", "status", "Discharging\n");
    describe("BAT0", "status", "Not charging\n");
    describe("BAT1", "status", "Charging\n");
    assert_false(power_is_on_battery("."));
    describe("BAT1", "status", "Discharging\n");
    assert_true(power_is_on_battery("."));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_machines_own_battery_counts_and_only_as_it_runs_down),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
