/* Finds the system's Vulkan loader through volk. volk keeps globals named like Vulkan's functions,
 * which would clash with a host's loader or its own volk; the generated header renames them all. */
#include "gpu/loader.h"

#include "volk_names.h"

#define VOLK_IMPLEMENTATION
#include <volk.h>

PFN_vkGetInstanceProcAddr ks_find_loader(void) {
    return volkInitialize() == VK_SUCCESS ? vkGetInstanceProcAddr : NULL;
}
