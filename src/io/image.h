#ifndef KS_IO_IMAGE_H
#define KS_IO_IMAGE_H

#include <kiseki/io.h>

/* ks_png_read, which refuses a file with a side above `largest` before it decodes any of it. */
ks_result ks_png_read_within(const ks_host *host, const char *path, uint32_t largest,
                             ks_image_callback callback, void *user);

#endif
