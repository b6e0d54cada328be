/* The public functions that belong to no module. */
#include <kiseki/core.h>

#include "base/env.h"

const char *ks_version(void) {
    return KS_VERSION;
}

const char *ks_result_name(ks_result result) {
    static const char *const names[] = {
        [KS_OK] = "success",
        [KS_ERROR_INVALID_ARGUMENT] = "invalid argument",
        [KS_ERROR_STALE_ID] = "stale id",
        [KS_ERROR_OUT_OF_MEMORY] = "out of memory",
        [KS_ERROR_NO_DRIVER] = "no Vulkan driver",
        [KS_ERROR_UNSUPPORTED] = "not supported by the device",
        [KS_ERROR_DEVICE_LOST] = "device lost",
        [KS_ERROR_VULKAN] = "Vulkan error",
        [KS_ERROR_FILE] = "file error",
        [KS_ERROR_NOT_FOUND] = "not found",
    };
    return (size_t)result < KS_COUNT(names) ? names[result] : "unknown result";
}

void ks_host_init(ks_host *host, size_t struct_size) {
    ks_struct_init(host, struct_size, NULL);
}
