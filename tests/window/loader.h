/* For tests that run the program in their own process, over a Vulkan loader that they can alter. */
#ifndef TESTS_WINDOW_LOADER_H
#define TESTS_WINDOW_LOADER_H

#include <dlfcn.h>

#include "app/cli/cli.h"
#include "gpu/loader.h"
#include "window/desktop.h"

/* The test defines this. It returns `found`, or a function to stand in for it. */
static PFN_vkVoidFunction intercept(const char *name, PFN_vkVoidFunction found);

/* For use in `intercept`. It keeps the true function in a struct of the test's, named `real`. */
#define INTERCEPT(function, replacement)              \
    if (found && strcmp(name, "vk" #function) == 0) { \
        real.function = (PFN_vk##function)found;      \
        return (PFN_vkVoidFunction)(replacement);     \
    }

static PFN_vkGetInstanceProcAddr real_instance_function;
static PFN_vkGetDeviceProcAddr real_device_function;

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_function(VkDevice device, const char *name) {
    return intercept(name, real_device_function(device, name));
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL instance_function(VkInstance instance,
                                                                  const char *name) {
    const PFN_vkVoidFunction found = real_instance_function(instance, name);
    if (!found || strcmp(name, "vkGetDeviceProcAddr") != 0)
        return intercept(name, found);
    real_device_function = (PFN_vkGetDeviceProcAddr)found;
    return (PFN_vkVoidFunction)device_function;
}

/* The linker takes this in place of the program's own. */
PFN_vkGetInstanceProcAddr ks_find_loader(void) { /* NOLINT(misc-definitions-in-headers) */
    void *symbol = dlsym(dlopen("libvulkan.so.1", RTLD_NOW), "vkGetInstanceProcAddr");
    memcpy(&real_instance_function, &symbol, sizeof symbol);
    return symbol ? instance_function : NULL;
}

/* Runs a command of the program, whose messages go to test_log. */
#define RUN_HERE(...) run_here((const char *const[]){"kiseki", __VA_ARGS__, NULL})
static inline ks_result run_here(const char *const *words) {
    char texts[12][64], *arguments[KS_COUNT(texts)];
    int count = 0;
    for (; words[count]; count++) {
        arguments[count] = texts[count];
        snprintf(texts[count], sizeof texts[count], "%s", words[count]);
    }
    app_state app = {.env.host = test_host};
    app_request request;
    assert_ok(app_parse(&app, count, arguments, &request));
    alarm(PATIENCE);
    const ks_result result = request.command->run(&app);
    alarm(0);
    app_options_free(&app.env, &app.options);
    assert_int_equal(app.env.bytes, 0);
    return result;
}

#endif
