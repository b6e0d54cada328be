/* A sway of the test's own, and what its outputs show. */
#ifndef TESTS_WINDOW_SWAY_H
#define TESTS_WINDOW_SWAY_H

#include <sys/stat.h>

#include "window/desktop.h"

#define SWAYMSG(command) assert_done(RUN("swaymsg", command))

/* A test's set-up, after open_desktop. Its output X11-1 is a window on that desktop. Each
 * "create_output" adds one that exists only in memory, from HEADLESS-1 on. */
static inline int start_sway(void **state) {
    (void)state;
    char folder[PATH_MAX], path[PATH_MAX + 16];
    assert_non_null(getcwd(folder, sizeof folder));
    assert_done(RUN("rm", "-rf", "run"));
    assert_done(RUN("mkdir", "-m", "777", "run"));
    put_text("run/config", "xwayland disable\nswaybg_command -\ndefault_border none\n"
                           "output X11-1 mode --custom 256x128\n"
                           "output HEADLESS-1 mode --custom 160x100@144Hz\n"
                           "output HEADLESS-2 mode --custom 160x100@50Hz\n");
    assert_int_equal(chmod(".", 0755) | chmod("run/config", 0644), 0);
    snprintf(path, sizeof path, "%s/run", folder);
    setenv("XDG_RUNTIME_DIR", path, 1);
    snprintf(path, sizeof path, "%s/run/ipc", folder);
    setenv("SWAYSOCK", path, 1);
    XInternAtom(display, "WM_DELETE_WINDOW", False); /* which sway looks up, and never creates */
#define NESTED \
    "WAYLAND_DISPLAY=", "WLR_BACKENDS=headless,x11", "WLR_RENDERER=pixman", "WLR_HEADLESS_OUTPUTS=0"
#define SWAY "sway", "--unsupported-gpu", "--config", "run/config"
    /* It is not meant to run as root. */
    const process *sway = getuid() == 0 ? LAUNCH(NESTED, "setpriv", "--reuid", "65534", "--regid",
                                                 "65534", "--clear-groups", SWAY)
                                        : LAUNCH(NESTED, SWAY);
    eventually(has_ended(sway) || strstr(RUN("swaymsg", "-t", "get_outputs").out, "256"));
    assert_false(has_ended(sway));
    setenv("WAYLAND_DISPLAY", "wayland-1", 1);
    /* On the system's driver and layers, since conda-forge's are built without Wayland. */
    unsetenv("VK_ICD_FILENAMES");
    unsetenv("VK_DRIVER_FILES");
    unsetenv("VK_LAYER_PATH");
    return 0;
}

/* Asks for its window to close, which sway takes as a monitor being unplugged. */
static inline void unplug_first_output(void) {
    Window window;
    XTranslateCoordinates(display, ROOT, ROOT, 1, 1, &(int){0}, &(int){0}, &window);
    assert_int_equal(attributes_of(window).width, 256);
    XEvent request = {
        .xclient = {.type = ClientMessage,
                    .window = window,
                    .message_type = XInternAtom(display, "WM_PROTOCOLS", False),
                    .format = 32,
                    .data.l = {(long)XInternAtom(display, "WM_DELETE_WINDOW", False)}}};
    XSendEvent(display, window, False, NoEventMask, &request);
    XSync(display, False);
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
