#include "io/table/unpack.h"

#include <errno.h>
#include <string.h>

static ks_result read_file(const ks_unpacker *self, void *out, size_t room, size_t *count) {
    *count = fread(out, 1, room, self->file);
    if (ferror(self->file))
        return KS_FAIL(self->env, KS_ERROR_FILE, "cannot read %s: %s", self->path, strerror(errno));
    return KS_OK;
}

static ks_result read_input(ks_unpacker *self) {
    size_t count;
    KS_TRY(read_file(self, self->input, sizeof self->input, &count));
    self->stream.next_in = self->input;
    self->stream.avail_in = (uInt)count;
    return KS_OK;
}

static ks_result fail_for_memory(const ks_unpacker *self) {
    return KS_FAIL(self->env, KS_ERROR_OUT_OF_MEMORY, "%s: out of memory for zlib", self->path);
}

ks_result ks_unpacker_open(ks_unpacker *self, ks_env *env, FILE *file, const char *path) {
    *self = (ks_unpacker){.env = env, .path = path, .file = file};
    KS_TRY(read_input(self));
    self->is_gzip = self->stream.avail_in >= 2 && memcmp(self->input, "\x1f\x8b", 2) == 0;
    const int gzip_window = 16 + MAX_WBITS;
    return self->is_gzip && inflateInit2(&self->stream, gzip_window) != Z_OK ? fail_for_memory(self)
                                                                             : KS_OK;
}

void ks_unpacker_close(ks_unpacker *self) {
    if (self->is_gzip)
        inflateEnd(&self->stream);
}

static ks_result fill_output(ks_unpacker *self) {
    z_stream *z = &self->stream;
    while (z->avail_out) {
        if (!z->avail_in)
            KS_TRY(read_input(self));
        if (self->is_between && !z->avail_in)
            break;
        if (self->is_between && *z->next_in == 0) { /* padding, which gzip allows */
            z->next_in++;
            z->avail_in--;
            continue;
        }
        const int status = inflate(z, Z_NO_FLUSH);
        self->is_between = status == Z_STREAM_END;
        if (self->is_between)
            inflateReset(z);
        else if (status == Z_MEM_ERROR)
            return fail_for_memory(self);
        else if (status != Z_OK)
            return KS_INVALID(self->env, "%s: the gzip file is damaged: %s", self->path,
                              z->msg ? z->msg : "it is cut short");
    }
    return KS_OK;
}

ks_result ks_unpacker_read(ks_unpacker *self, char *out, size_t room, size_t *count) {
    z_stream *z = &self->stream;
    if (self->is_gzip) {
        z->next_out = (unsigned char *)out;
        z->avail_out = (uInt)room;
        const ks_result result = fill_output(self);
        *count = room - z->avail_out;
        return result;
    }
    const size_t held = KS_MIN(z->avail_in, room);
    memcpy(out, z->next_in, held);
    z->next_in += held;
    z->avail_in -= (uInt)held;
    KS_TRY(read_file(self, out + held, room - held, count));
    *count += held;
    return KS_OK;
}
