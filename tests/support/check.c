#include "support/check.h"

#include <stdio.h>
#include <string.h>

static char logged[16384];

static void keep(void *user, ks_log_level level, const char *message) {
    (void)user;
    (void)level;
    const size_t used = strlen(logged);
    snprintf(logged + used, sizeof logged - used, "%s\n", message);
}

const ks_host test_host = {.struct_size = sizeof test_host, .log = keep};

const char *test_log(void) {
    return logged;
}

void test_log_clear(void) {
    logged[0] = '\0';
}

void check_between(double value, double low, double high, const char *text, const char *file,
                   int line) {
    if (value >= low && value <= high)
        return;
    print_error("%s is %.9g, not between %.9g and %.9g\n", text, value, low, high);
    _fail(file, line);
}

void check_near(double value, double expected, double tolerance, const char *text, const char *file,
                int line) {
    check_between(value, expected - tolerance, expected + tolerance, text, file, line);
}

void check_result(ks_result result, ks_result expected, const char *message, const char *text,
                  const char *file, int line) {
    if (result == expected && strstr(logged, message))
        return;
    print_error("%s gave \"%s\" and not \"%s\" with \"%s\". It logged:\n%s", text,
                ks_result_name(result), ks_result_name(expected), message, logged);
    _fail(file, line);
}
