/* Finds the system's Vulkan loader through volk. volk keeps globals named like Vulkan's functions,
 * which would clash with a host's loader or its own volk; the generated header renames them all. */
#include "gpu/loader.h"

#include <stdatomic.h>

#include "volk_names.h"

#define VOLK_IMPLEMENTATION
#include <volk.h>

PFN_vkGetInstanceProcAddr ks_find_loader(void) {
    static atomic_flag busy = ATOMIC_FLAG_INIT; /* two threads may each be making a context */
    static bool loaded;
    while (atomic_flag_test_and_set(&busy))
        continue;
    loaded = loaded || volkInitialize() == VK_SUCCESS;
    PFN_vkGetInstanceProcAddr found = loaded ? vkGetInstanceProcAddr : NULL;
    atomic_flag_clear(&busy);
    return found;
}
