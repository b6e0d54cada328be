#ifndef APP_VIEW_STAMP_H
#define APP_VIEW_STAMP_H

#include <sys/stat.h>

#include "base/hash.h"

/* A number that changes when a file is written or replaced; 0 if it is missing. */
static inline uint64_t file_stamp(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0)
        return 0;
    const uint64_t place = ks_hash_with(ks_hash(file.st_ino), (uint64_t)file.st_size);
    return ks_hash_with(ks_hash_with(place, (uint64_t)file.st_mtim.tv_sec),
                        (uint64_t)file.st_mtim.tv_nsec);
}

#endif
