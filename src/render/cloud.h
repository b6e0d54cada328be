/* A spiral as the shaders see it. */
#ifndef KS_RENDER_CLOUD_H
#define KS_RENDER_CLOUD_H

#include <kiseki/spirals.h>

#include "render/viewpoint.h"

/* Fills the block, and returns the spiral's part of the variant. */
uint32_t ks_cloud_describe(const ks_viewpoint *viewpoint, const ks_spiral_desc *desc, double time,
                           struct ks_cloud *cloud);

/* How the spiral is turned at a time. */
quat ks_spiral_turn(const ks_spiral_desc *desc, double time);

uint32_t ks_cloud_rings(const struct ks_cloud *cloud);

#endif
