/* The GPU's copies of a scene's stores and textures. */
#ifndef KS_RENDER_MIRROR_H
#define KS_RENDER_MIRROR_H

#include "gpu/commands.h"
#include "scene/scene.h"

typedef struct ks_mirror {
    uint64_t serial, scene; /* of what it mirrors, and of that thing's scene */
    uint64_t changes;       /* of the store, that it has caught up with */
    uint64_t last_frame;
    bool filled;
    ks_buffer buffer;
    ks_gpu_image image;
} ks_mirror;

typedef struct ks_mirrors {
    KS_ARRAY(ks_mirror) all; /* in order of serial */
    uint64_t written_bytes;  /* in this frame, that did not go through the frame's staging */
} ks_mirrors;

/* Brings the scene's mirrors up to date, and drops those of things that it no longer has. */
void ks_mirrors_update(ks_mirrors *mirrors, ks_cmd *cmd, const ks_scene *scene);

/* Null if there is none. It moves at the next update. */
const ks_mirror *ks_mirror_find(const ks_mirrors *mirrors, uint64_t serial);

/* Drops the mirrors of scenes that have not been drawn for a while. */
void ks_mirrors_begin_frame(ks_mirrors *mirrors, ks_gpu *gpu);

/* Has everything uploaded again, after commands that may never run. */
void ks_mirrors_distrust(ks_mirrors *mirrors);

void ks_mirrors_destroy(ks_mirrors *mirrors, ks_gpu *gpu);

#endif
