/* Whether a Wayland compositor is showing a window, and when it wants the next frame.
 *
 * A compositor answers a frame callback only for a window that can be seen, and gives no other sign
 * that one is hidden. Drivers implement FIFO by waiting for that answer with no time limit, inside
 * vkQueuePresentKHR. So the presenter uses MAILBOX and does the waiting here, where it can stop. */
#ifndef APP_WINDOW_HEARTBEAT_H
#define APP_WINDOW_HEARTBEAT_H

#include "base/env.h"

struct wl_display;
struct wl_surface;

/* A zeroed one stands for any other window system: it never waits, and is never hidden. */
typedef struct app_heartbeat {
    struct wl_display *display;
    struct wl_event_queue
        *queue;                 /* its own, so that no input is handled in the middle of a frame */
    struct wl_surface *surface; /* a stand-in for the window's, whose callbacks go to that queue */
    struct wl_callback *pending;
    double overdue; /* when a second frame found `pending` unanswered, or 0 */
} app_heartbeat;

/* Returns whether it started: it needs a surface, and a build with Wayland. It must not move. */
bool heartbeat_start(app_heartbeat *beat, struct wl_display *display, struct wl_surface *surface);
void heartbeat_stop(app_heartbeat *beat);

/* To be called just before a frame is presented. With `wait`, it first gives the compositor a
 * moment to ask for that frame. */
void heartbeat_before_present(app_heartbeat *beat, bool wait);

/* The compositor has ignored the window's frames for a while. */
bool heartbeat_is_hidden(app_heartbeat *beat);

#endif
