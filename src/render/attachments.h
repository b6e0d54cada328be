/* The pass that a host composites in, checked. */
#ifndef KS_RENDER_ATTACHMENTS_H
#define KS_RENDER_ATTACHMENTS_H

#include "gpu/pipeline.h"

/* In `target`, color_format is that of the attachment that gets the light. */
ks_result ks_attachments_read(const ks_gpu *gpu, const ks_attachments *given,
                              ks_attachments *target, ks_surface *surface);

/* `blends` says whether the light is to be blended with what is there. */
ks_result ks_attachments_check_blending(const ks_gpu *gpu, const ks_attachments *target,
                                        bool blends);

#endif
