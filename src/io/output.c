#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/xattr.h>
#endif

static ks_result cannot_write(const ks_env *env, const char *path, int error) {
    return KS_FAIL(env, KS_ERROR_FILE, "cannot write %s: %s", path, strerror(error ? error : EIO));
}

/* Exclusive creation settles any race with other threads, processes or machines for a name. */
static FILE *create_temporary(ks_output *output, mode_t mode) {
    const char *slash = strrchr(output->path, '/');
    const int folder_length = slash ? (int)(slash + 1 - output->path) : 0;
    for (int attempt = 0; attempt < 1000; attempt++) {
        if (snprintf(output->temporary, KS_MAX_PATH, "%.*s.kiseki-%ld-%d.tmp", folder_length,
                     output->path, (long)getpid(), attempt) >= KS_MAX_PATH) {
            errno = ENAMETOOLONG;
            break;
        }
        const int file = open(output->temporary, O_WRONLY | O_CREAT | O_EXCL, mode);
        if (file < 0 && errno == EEXIST)
            continue;
        FILE *stream = file < 0 ? NULL : fdopen(file, "wb");
        if (file >= 0 && !stream) {
            close(file);
            remove(output->temporary);
            errno = ENOMEM;
        }
        return stream;
    }
    return NULL;
}

/* Gives `file` the access control list of `path`, or none. Returns false if it has one that could
 * not be copied. */
static bool copy_access_list(const char *path, int file) {
#ifdef __linux__
    static const char name[] = "system.posix_acl_access";
    char list[4096];
    const ssize_t size = getxattr(path, name, list, sizeof list);
    if (size >= 0 || errno == ERANGE)
        return size >= 0 && fsetxattr(file, name, list, (size_t)size, 0) == 0;
    (void)fremovexattr(file, name); /* one that the folder handed down */
#else
    (void)path;
    (void)file;
#endif
    return true;
}

/* Lets the same people use the new file as could use the one that it replaces. Where the system
 * will not allow that, fewer can. */
static void inherit_access(const ks_output *output) {
    const int file = fileno(output->stream);
    struct stat earlier;
    if (stat(output->path, &earlier) != 0)
        return;
    const bool same_group = fchown(file, earlier.st_uid, earlier.st_gid) == 0 ||
                            fchown(file, (uid_t)-1, earlier.st_gid) == 0;
    mode_t mode = earlier.st_mode & 0777;
    if (!same_group || !copy_access_list(output->path, file))
        mode &= 0707 | (mode & 07) << 3; /* its group gets no more than anyone does */
    (void)fchmod(file, mode);
}

ks_result ks_output_open(const ks_env *env, const char *path, ks_output *output) {
    KS_REQUIRE(env, path);
    *output = (ks_output){.env = env};
    struct stat status;
    const bool exists = stat(path, &status) == 0, in_place = exists && !S_ISREG(status.st_mode);
    const bool linked = !in_place && lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
    char *resolved = linked ? realpath(path, NULL) : NULL;
    const int length = snprintf(output->path, KS_MAX_PATH, "%s", resolved ? resolved : path);
    free(resolved);
    if (length >= KS_MAX_PATH)
        return cannot_write(env, path, ENAMETOOLONG);
    /* The earlier file may be private, so its replacement is until it is closed. */
    output->stream = in_place ? fopen(path, "wb") : create_temporary(output, exists ? 0600 : 0666);
    return output->stream ? KS_OK : cannot_write(env, path, errno);
}

ks_result ks_output_close(ks_output *output, ks_result result) {
    const bool staged = output->temporary[0] != '\0';
    const bool had_error = ferror(output->stream);
    if (staged && result == KS_OK && !had_error)
        inherit_access(output);
    const bool written = fclose(output->stream) == 0 && !had_error;
    output->stream = NULL;
    if (result == KS_OK && (!written || (staged && rename(output->temporary, output->path) != 0)))
        result = cannot_write(output->env, output->path, errno);
    if (result != KS_OK && staged)
        remove(output->temporary);
    return result;
}
