/* A sway of the test's own, with no hardware behind its outputs, and what they show. */
#ifndef TESTS_WINDOW_SWAY_H
#define TESTS_WINDOW_SWAY_H

#include <sys/stat.h>

#include "window/desktop.h"

#define SWAYMSG(command) assert_done(RUN("swaymsg", command))

/* A test's set-up, inside a scratch folder. HEADLESS-2 appears on "create_output". */
static inline int start_sway(void **state) {
    (void)state;
    char folder[PATH_MAX], path[PATH_MAX + 16];
    assert_non_null(getcwd(folder, sizeof folder));
    assert_done(RUN("rm", "-rf", "run"));
    assert_done(RUN("mkdir", "-m", "777", "run"));
    put_text("run/config", "xwayland disable\nswaybg_command -\ndefault_border none\n"
                           "output HEADLESS-1 mode --custom 256x128@50Hz\n"
                           "output HEADLESS-2 mode --custom 160x100@144Hz\n");
    assert_int_equal(chmod(".", 0755) | chmod("run/config", 0644), 0);
    snprintf(path, sizeof path, "%s/run", folder);
    setenv("XDG_RUNTIME_DIR", path, 1);
    snprintf(path, sizeof path, "%s/run/ipc", folder);
    setenv("SWAYSOCK", path, 1);
#define HEADLESS \
    "WAYLAND_DISPLAY=", "WLR_BACKENDS=headless", "WLR_RENDERER=pixman", "WLR_HEADLESS_OUTPUTS=1"
#define SWAY "sway", "--unsupported-gpu", "--config", "run/config"
    /* It is not meant to run as root. */
    const process *sway = getuid() == 0 ? LAUNCH(HEADLESS, "setpriv", "--reuid", "65534", "--regid",
                                                 "65534", "--clear-groups", SWAY)
                                        : LAUNCH(HEADLESS, SWAY);
    eventually(has_ended(sway) || strstr(RUN("swaymsg", "-t", "get_outputs").out, "256"));
    assert_false(has_ended(sway));
    setenv("WAYLAND_DISPLAY", "wayland-1", 1);
    unsetenv("DISPLAY");
    unsetenv("XSCREENSAVER_WINDOW");
    /* On the system's driver and layers, since conda-forge's are built without Wayland. */
    unsetenv("VK_ICD_FILENAMES");
    unsetenv("VK_DRIVER_FILES");
    unsetenv("VK_LAYER_PATH");
    return 0;
}

/* The pixels of a shade on one output. */
static inline int area_on(const char *output, shade s) {
    const outcome shot = RUN("grim", "-t", "ppm", "-o", output, "-");
    const char *header_end = strstr(shot.out, "\n255\n");
    int area = 0;
    for (size_t at = header_end ? (size_t)(header_end - shot.out) + 5 : shot.out_size;
         at + 3 <= shot.out_size; at += 3) {
        const uint8_t *rgb = (const uint8_t *)shot.out + at;
        area += is_of_shade((unsigned long)(rgb[0] << 16 | rgb[1] << 8 | rgb[2]), s);
    }
    return area;
}

#endif
