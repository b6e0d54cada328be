/* Device memory, from the host's allocator or from our own. */
#ifndef KS_GPU_MEMORY_H
#define KS_GPU_MEMORY_H

#include "gpu/gpu.h"

/* Who reads and writes a resource. Whatever the host can map is coherent, but for DOWNLOAD. */
typedef enum ks_place {
    KS_PLACE_DEVICE,
    KS_PLACE_SHARED, /* like DEVICE, and mapped where the host and the device share their memory */
    KS_PLACE_UPLOAD,
    KS_PLACE_READBACK, /* a few words, which the host may also write */
    KS_PLACE_DOWNLOAD, /* much data, which the host reads through the functions below */
} ks_place;

ks_result ks_memory_acquire(ks_gpu *gpu, const VkMemoryRequirements *needs, ks_place place,
                            bool for_buffer, ks_memory *memory);
void ks_memory_release(ks_gpu *gpu, const ks_memory *memory);

/* Makes what the device has finished writing visible in the mapping, which may be uncached. That
 * suits one memcpy, and little else. */
ks_result ks_memory_invalidate(ks_gpu *gpu, const ks_memory *memory);

/* The same, and gives the first `bytes` where any pattern of reads is fast: in the mapping if that
 * is cached, and else in a copy. They last until the next call, or the device's next write. */
ks_result ks_memory_download(ks_gpu *gpu, ks_memory *memory, size_t bytes, const void **data);

#endif
