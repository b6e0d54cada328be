/* Which output a Wayland window is on. Wayland gives windows no position. It names the outputs that
 * a surface enters, but GLFW keeps that to itself, so this asks through a surface of its own. */
#ifndef APP_WINDOW_LOCATOR_H
#define APP_WINDOW_LOCATOR_H

struct wl_display;
struct wl_output;
struct wl_surface;

/* The output at a place in the window, in the window's own units. It is one that this connection
 * has bound, or null if the compositor does not say in time, or the build lacks Wayland. */
struct wl_output *locate_output(struct wl_display *display, struct wl_surface *window, int x,
                                int y);

#endif
