/* The bytes of a file, unpacked if it is gzip. It is read in order, so it may be a pipe. */
#ifndef KS_IO_TABLE_UNPACK_H
#define KS_IO_TABLE_UNPACK_H

#include <stdio.h>

#include <zlib.h>

#include "base/env.h"

/* It must not move once it is open. */
typedef struct ks_unpacker {
    ks_env *env;
    const char *path; /* for messages */
    FILE *file;
    bool is_gzip;
    bool is_between; /* at the end of a member; a gzip file may have several */
    z_stream stream; /* its input is what has been read and not yet used, gzip or not */
    unsigned char input[1 << 14];
} ks_unpacker;

/* Close it even if this fails; the file stays open. */
ks_result ks_unpacker_open(ks_unpacker *self, ks_env *env, FILE *file, const char *path);
void ks_unpacker_close(ks_unpacker *self);

/* Gives fewer than `room` bytes only at the end. */
ks_result ks_unpacker_read(ks_unpacker *self, char *out, size_t room, size_t *count);

#endif
