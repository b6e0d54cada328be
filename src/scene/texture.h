#ifndef KS_SCENE_TEXTURE_H
#define KS_SCENE_TEXTURE_H

#include "base/env.h"

/* A texture and its chain of halved levels, one after another. Pixels are sRGB-encoded and
 * premultiplied, so that filtering leaves no fringe where alpha falls to zero. */
typedef struct ks_texture_data {
    uint8_t *pixels;
    size_t bytes;
    uint32_t width, height, levels;
    uint64_t serial;
} ks_texture_data;

static inline uint32_t ks_level_size(uint32_t size, uint32_t level) {
    return KS_MAX(size >> level, 1);
}

#endif
