#include "support/program.h"

#include <ftw.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char scratch[4096];
static ks_env heap;
static KS_ARRAY(char *) texts;

int enter_scratch(void **state) {
    (void)state;
    const char *parent = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/kiseki-test-XXXXXX", parent ? parent : "/tmp");
    return mkdtemp(scratch) ? chdir(scratch) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

int leave_scratch(void **state) {
    (void)state;
    while (texts.count)
        ks_free(&heap, texts.items[--texts.count]);
    return chdir("/") || nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static const char *read_and_close(FILE *stream, size_t *size) {
    assert_int_equal(fseek(stream, 0, SEEK_END), 0);
    const size_t length = (size_t)ftell(stream);
    rewind(stream);
    assert_ok(KS_RESERVE(&heap, texts, texts.count + 1));
    char *text = texts.items[texts.count++] = ks_alloc(&heap, length + 1, 1);
    assert_int_equal(fread(text, 1, length, stream), length);
    fclose(stream);
    if (size)
        *size = length;
    return text;
}

static _Noreturn void become(const char *const *arguments, process child) {
    for (const char *equals; (equals = strchr(*arguments, '=')); arguments++) {
        char name[128];
        snprintf(name, sizeof name, "%.*s", (int)(equals - *arguments), *arguments);
        if (equals[1])
            setenv(name, equals + 1, 1);
        else
            unsetenv(name);
    }
    signal(SIGINT, SIG_DFL); /* a shell ignores it in the jobs that it puts in the background */
    dup2(fileno(child.out), STDOUT_FILENO);
    dup2(fileno(child.err), STDERR_FILENO);
    char *const *argv;
    memcpy(&argv, &arguments, sizeof argv); /* execvp predates const */
    execvp(argv[0], argv);
    perror(argv[0]);
    _exit(127);
}

process start_program(const char *const *arguments) {
    process child = {.out = tmpfile(), .err = tmpfile()};
    assert_true(child.out && child.err);
    child.id = fork();
    assert_true(child.id >= 0);
    if (child.id == 0)
        become(arguments, child);
    return child;
}

outcome finish_program(process running) {
    int status;
    assert_int_equal(waitpid(running.id, &status, 0), running.id);
    outcome run = {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status)};
    run.out = read_and_close(running.out, &run.out_size);
    run.err = read_and_close(running.err, NULL);
    return run;
}

outcome check_outcome(outcome run, int status, const char *text, const char *file, int line) {
    if (run.status != status || !strstr(run.err, text)) {
        print_error("the status was %d, and not %d with \"%s\". It said:\n%s", run.status, status,
                    text, run.err);
        _fail(file, line);
    }
    return run;
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (strstr(text, part))
        return;
    print_error("\"%s\" is not in:\n%s\n", part, text);
    _fail(file, line);
}

const char *slurp(const char *path, size_t *size) {
    FILE *stream = fopen(path, "rb");
    if (!stream)
        fail_msg("cannot read %s", path);
    return read_and_close(stream, size);
}

void put_bytes(const char *path, const void *bytes, size_t size) {
    FILE *stream = fopen(path, "wb");
    assert_non_null(stream);
    assert_int_equal(fwrite(bytes, 1, size, stream), size);
    assert_int_equal(fclose(stream), 0);
}

void put_text(const char *path, const char *text) {
    put_bytes(path, text, strlen(text));
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool same_files(const char *a, const char *b) {
    size_t a_size, b_size;
    const char *a_bytes = slurp(a, &a_size), *b_bytes = slurp(b, &b_size);
    return a_size == b_size && memcmp(a_bytes, b_bytes, a_size) == 0;
}
