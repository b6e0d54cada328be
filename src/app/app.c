#include "app/app.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "app/progress.h"

static void print_message(void *user, ks_log_level level, const char *message) {
    (void)user;
    static const char *const prefixes[] = {[KS_LOG_ERROR] = "kiseki: error: ",
                                           [KS_LOG_WARNING] = "kiseki: warning: ",
                                           [KS_LOG_INFO] = "kiseki: "};
    app_progress_erase();
    fprintf(stderr, "%s%s\n", prefixes[level], message);
}

const ks_host app_host = {.struct_size = sizeof app_host, .log = print_message};

int app_exit_status(ks_result result) {
    return result == KS_OK ? 0 : result == KS_ERROR_INVALID_ARGUMENT ? 2 : 1;
}

double app_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double app_thread_ms(void) {
    struct timespec spent = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &spent);
    return 1e3 * (double)spent.tv_sec + 1e-6 * (double)spent.tv_nsec;
}

bool app_has_ending(const char *path, const char *ending) {
    const size_t length = strlen(path), tail = strlen(ending);
    return length >= tail && strcasecmp(path + length - tail, ending) == 0;
}

const char *app_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

ks_result app_device_open(app_state *app, ks_device *device) {
    KS_TRY(ks_device_open_instance(device, &app->env, app->options.validate, NULL, 0));
    return app_device_choose(app, device, VK_NULL_HANDLE);
}

ks_result app_device_choose(app_state *app, ks_device *device, VkSurfaceKHR surface) {
    KS_TRY(ks_device_open(device, app->options.device, surface));
    ks_device_info info;
    ks_device_describe(device, device->desc.physical_device, &info);
    const char *name = info.properties.deviceName;
    if (info.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
        ks_log(&app->env, KS_LOG_INFO, "%sdrawing on the CPU, with %s%s",
               app->options.device ? "" : "no usable GPU: ",
               strstr(name, "llvmpipe") ? "lavapipe on " : "", name);
    return KS_OK;
}

ks_result app_device_close(ks_device *device, ks_result result) {
    ks_device_close(device); /* which is when the layers report leaks */
    return result == KS_OK ? ks_device_check_validation(device) : result;
}
