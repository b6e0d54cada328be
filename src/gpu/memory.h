/* Device memory, from the host's allocator or from our own. */
#ifndef KS_GPU_MEMORY_H
#define KS_GPU_MEMORY_H

#include "gpu/gpu.h"

/* Who reads and writes a resource. Whatever the host can map is coherent. */
typedef enum ks_place {
    KS_PLACE_DEVICE,
    KS_PLACE_SHARED, /* like DEVICE, and mapped where the host and the device share their memory */
    KS_PLACE_UPLOAD,
    KS_PLACE_READBACK,
} ks_place;

ks_result ks_memory_acquire(ks_gpu *gpu, const VkMemoryRequirements *needs, ks_place place,
                            bool for_buffer, ks_memory *memory);
void ks_memory_release(ks_gpu *gpu, const ks_memory *memory);

#endif
