/* The standalone context: a device of its own, and a renderer that is its guest. */
#ifndef KS_RENDER_CONTEXT_H
#define KS_RENDER_CONTEXT_H

#include <kiseki/context.h>

#include "gpu/queue.h"

struct ks_context {
    ks_env env;
    ks_device device;
    ks_queue queue;
    ks_renderer *renderer;
    ks_gpu_image image;
    ks_buffer readback;
};

/* Submits what was recorded, waits for it, and has the renderer count it as finished. */
ks_result ks_context_finish(ks_context *context, ks_cmd *cmd);

/* Makes the readback buffer at least this large. */
ks_result ks_context_reserve(ks_context *context, VkDeviceSize bytes);

#endif
