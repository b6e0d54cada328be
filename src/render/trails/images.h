/* The images that textured ribbons are drawn with. */
#ifndef KS_RENDER_TRAILS_IMAGES_H
#define KS_RENDER_TRAILS_IMAGES_H

#include "render/recorder.h"

/* The host's, or else the mirror's. The texture must be alive. */
const ks_gpu_image *ks_texture_image(const ks_recorder *rec, ks_texture texture);

#endif
