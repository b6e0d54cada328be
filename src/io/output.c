#include "io/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static ks_result cannot_write(const ks_env *env, const char *path, int error) {
    return KS_FAIL(env, KS_ERROR_FILE, "cannot write %s: %s", path, strerror(error ? error : EIO));
}

/* Exclusive creation settles any race with other threads, processes or machines for a name. */
static FILE *create_temporary(ks_output *output) {
    const char *slash = strrchr(output->path, '/');
    const int folder_length = slash ? (int)(slash + 1 - output->path) : 0;
    for (int attempt = 0; attempt < 1000; attempt++) {
        if (snprintf(output->temporary, KS_MAX_PATH, "%.*s.kiseki-%ld-%d.tmp", folder_length,
                     output->path, (long)getpid(), attempt) >= KS_MAX_PATH) {
            errno = ENAMETOOLONG;
            break;
        }
        FILE *stream = fopen(output->temporary, "wbx");
        if (stream || errno != EEXIST)
            return stream;
    }
    return NULL;
}

ks_result ks_output_open(const ks_env *env, const char *path, ks_output *output) {
    KS_REQUIRE(env, path);
    *output = (ks_output){.env = env};
    struct stat status;
    const bool in_place = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    const bool linked = !in_place && lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
    char *resolved = linked ? realpath(path, NULL) : NULL;
    const int length = snprintf(output->path, KS_MAX_PATH, "%s", resolved ? resolved : path);
    free(resolved);
    if (length >= KS_MAX_PATH)
        return cannot_write(env, path, ENAMETOOLONG);
    output->stream = in_place ? fopen(path, "wb") : create_temporary(output);
    return output->stream ? KS_OK : cannot_write(env, path, errno);
}

ks_result ks_output_close(ks_output *output, ks_result result) {
    const bool staged = output->temporary[0] != '\0';
    const bool had_error = ferror(output->stream);
    const bool written = fclose(output->stream) == 0 && !had_error;
    output->stream = NULL;
    if (result == KS_OK && (!written || (staged && rename(output->temporary, output->path) != 0)))
        result = cannot_write(output->env, output->path, errno);
    if (result != KS_OK && staged)
        remove(output->temporary);
    return result;
}
