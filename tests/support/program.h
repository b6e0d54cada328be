/* Running build/kiseki and other programs as a user would, in a folder of the test's own. */
#ifndef TESTS_SUPPORT_PROGRAM_H
#define TESTS_SUPPORT_PROGRAM_H

#include <stdio.h>
#include <sys/types.h>

#include "support/check.h"

/* A group's set-up and tear-down: make an empty working folder, and remove it with its files. */
int enter_scratch(void **state);
int leave_scratch(void **state);

/* The texts end with a zero byte, and last until leave_scratch. */
typedef struct outcome {
    int status; /* the exit status, or 128 + the signal that ended it */
    const char *out, *err;
    size_t out_size;
} outcome;

typedef struct process {
    pid_t id;
    FILE *out, *err;
} process;

/* `arguments` ends with null. Leading ones such as "NAME=value" go to the environment, and "NAME="
 * removes a variable. The next is found on the PATH. No shell is involved. */
process start_program(const char *const *arguments);
outcome finish_program(process running);

#define START(...) start_program((const char *const[]){__VA_ARGS__, NULL})
#define RUN(...) finish_program(START(__VA_ARGS__))
#define KISEKI(...) RUN(KISEKI_PROGRAM, __VA_ARGS__)

/* The run ended with `status`, and its stderr contains `text`. Each evaluates to the outcome. */
#define assert_exits(run, status, text) check_outcome(run, status, text, __FILE__, __LINE__)
#define assert_done(run) assert_exits(run, 0, "")
outcome check_outcome(outcome run, int status, const char *text, const char *file, int line);

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);

/* A file's bytes and a zero after them, which last until leave_scratch. `size` may be null. */
const char *slurp(const char *path, size_t *size);
void put_bytes(const char *path, const void *bytes, size_t size);
void put_text(const char *path, const char *text);
bool file_exists(const char *path);
bool same_files(const char *a, const char *b);

#endif
