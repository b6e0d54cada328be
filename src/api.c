/* The public functions that belong to no module. */
#include <kiseki/view.h>

#include "schema/schema.h"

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

void ks_look_init(ks_look *look, size_t struct_size) {
    ks_schema_init(&ks_look_schema, look, struct_size);
}

void ks_view_init(ks_view *view, size_t struct_size) {
    const ks_view defaults = {
        .struct_size = sizeof defaults,
        .view = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
        .pre_exposure = 1,
        .lod = true,
        .layers = KS_ALL_LAYERS,
    };
    ks_struct_init(view, struct_size, &defaults);
}

void ks_stats_init(ks_stats *stats, size_t struct_size) {
    ks_struct_init(stats, struct_size, NULL);
}

const char *ks_pass_name(ks_pass pass) {
    static const char *const names[] = {"upload",  "gears", "trails",
                                        "spirals", "bloom", "composite"};
    return (size_t)pass < KS_COUNT(names) ? names[pass] : NULL;
}
