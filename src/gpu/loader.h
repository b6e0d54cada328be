#ifndef KS_GPU_LOADER_H
#define KS_GPU_LOADER_H

#include "gpu/functions.h"

/* Null if the system has no Vulkan loader. */
PFN_vkGetInstanceProcAddr ks_find_loader(void);

#endif
