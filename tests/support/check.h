/* cmocka, with checks of our own: its assert_float_equal passes on NaN. */
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <kiseki/kiseki.h>

#include "base/env.h"
#include "base/hash.h"
#include "base/vec.h"

#define TEST(name) static void name(__attribute__((unused)) void **state)

/* Declares a struct of a public type, filled with its defaults. */
#define DEFAULTS(type, name) \
    type name;               \
    type##_init(&(name), sizeof(name))

#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)
#define assert_near(value, expected, tolerance) \
    check_near(value, expected, tolerance, #value, __FILE__, __LINE__)
#define assert_near_vec3(value, expected, tolerance) \
    assert_near(vec3_distance(value, expected), 0, tolerance)
#define assert_ok(call) check_result(call, KS_OK, "", #call, __FILE__, __LINE__)

/* The call gives `result`, and logs a message containing `text` to test_host. */
#define assert_fails(call, result, text) \
    (test_log_clear(), check_result(call, result, text, #call, __FILE__, __LINE__))
#define assert_invalid(call, text) assert_fails(call, KS_ERROR_INVALID_ARGUMENT, text)

void check_between(double value, double low, double high, const char *text, const char *file,
                   int line);
void check_near(double value, double expected, double tolerance, const char *text, const char *file,
                int line);
void check_result(ks_result result, ks_result expected, const char *message, const char *text,
                  const char *file, int line);

/* A host that keeps what is logged to it. */
extern const ks_host test_host;
const char *test_log(void);
void test_log_clear(void);

#endif
