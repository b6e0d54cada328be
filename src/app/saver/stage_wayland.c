/* Events arrive through one dispatcher for each kind of object and are told apart by name, since a
 * listener would need a function for each of the many that do not matter here. */
#include "app/saver/stage.h"

#ifndef KISEKI_WAYLAND

ks_result stage_open_wayland(const ks_host *host, app_stage **base) {
    (void)host;
    *base = NULL;
    return KS_ERROR_NOT_FOUND;
}

#else

#include <math.h>
#include <string.h>
#include <unistd.h>

#include <vulkan/vulkan_wayland.h>
#include <wayland-client.h>

#include "xdg-shell.h"

typedef struct wayland_window {
    struct wayland_stage *stage;
    uint32_t name; /* of its output, in the registry */
    struct wl_output *output;
    struct wl_surface *surface; /* this and the next two are null until the output is covered */
    struct xdg_surface *role;
    struct xdg_toplevel *toplevel;
    struct wl_callback *frame; /* pending until the compositor wants another */
    int32_t width, height, scale;
    int32_t millihertz;
    bool configured, unplugged;
} wayland_window;

typedef struct wayland_stage {
    app_stage base;
    struct wl_display *display;
    struct wl_compositor *compositor;
    struct xdg_wm_base *shell;
    wayland_window windows[STAGE_MAX_PANES];
    double pointer[2]; /* where it rests; NaN from a change of an output until its next move */
    KS_ARRAY(void *) proxies; /* every object but those of the windows, oldest first */
} wayland_stage;

typedef struct wayland_event {
    void *user, *object;
    const char *name;
    const union wl_argument *arguments;
} wayland_event;

typedef struct wayland_handler {
    void (*handle)(const wayland_event *event);
} wayland_handler;

static int dispatch(const void *handler, void *object, uint32_t opcode,
                    const struct wl_message *message, union wl_argument *arguments) {
    (void)opcode;
    ((const wayland_handler *)handler)
        ->handle(
            &(wayland_event){wl_proxy_get_user_data(object), object, message->name, arguments});
    return 0;
}

#define HANDLER(name)                                      \
    static void name##_handle(const wayland_event *event); \
    static const wayland_handler name = {name##_handle};   \
    static void name##_handle(const wayland_event *event)

static bool is(const wayland_event *event, const char *name) {
    return strcmp(event->name, name) == 0;
}

/* Sends a new object's events to `handler`. */
static void *hear(void *proxy, const wayland_handler *handler, void *user) {
    wl_proxy_add_dispatcher(proxy, dispatch, handler, user);
    return proxy;
}

/* Takes charge of an object that lasts as long as the stage. */
static void *keep(wayland_stage *stage, void *proxy) {
    if (KS_RESERVE(&stage->base.env, stage->proxies, stage->proxies.count + 1) == KS_OK)
        stage->proxies.items[stage->proxies.count++] = proxy;
    return proxy;
}

HANDLER(on_pointer) {
    wayland_stage *stage = event->user;
    const union wl_argument *arguments = event->arguments;
    if (is(event, "enter")) {
        wl_pointer_set_cursor(event->object, arguments[0].u, NULL, 0, 0);
        stage->pointer[0] = wl_fixed_to_double(arguments[2].f);
        stage->pointer[1] = wl_fixed_to_double(arguments[3].f);
    } else if (is(event, "motion")) {
        const double x = wl_fixed_to_double(arguments[1].f), y = wl_fixed_to_double(arguments[2].f);
        if (isnan(stage->pointer[0])) {
            stage->pointer[0] = x;
            stage->pointer[1] = y;
        }
        stage->base.over |= hypot(x - stage->pointer[0], y - stage->pointer[1]) > STAGE_NUDGE;
    }
    stage->base.over |= is(event, "button") || is(event, "axis");
}

HANDLER(on_key_or_touch) {
    wayland_stage *stage = event->user;
    if (is(event, "keymap"))
        close(event->arguments[1].h);
    stage->base.over |=
        is(event, "down") ||
        (is(event, "key") && event->arguments[3].u == WL_KEYBOARD_KEY_STATE_PRESSED);
}

HANDLER(on_seat) {
    wayland_stage *stage = event->user;
    const uint32_t devices = event->arguments[0].u;
    if (devices & WL_SEAT_CAPABILITY_POINTER)
        hear(keep(stage, wl_seat_get_pointer(event->object)), &on_pointer, stage);
    if (devices & WL_SEAT_CAPABILITY_KEYBOARD)
        hear(keep(stage, wl_seat_get_keyboard(event->object)), &on_key_or_touch, stage);
    if (devices & WL_SEAT_CAPABILITY_TOUCH)
        hear(keep(stage, wl_seat_get_touch(event->object)), &on_key_or_touch, stage);
}

HANDLER(on_ping) {
    xdg_wm_base_pong(event->object, event->arguments[0].u);
}

HANDLER(on_output) {
    wayland_window *window = event->user;
    if (is(event, "scale"))
        window->scale = KS_MAX(event->arguments[0].i, 1);
    else if (is(event, "mode") && event->arguments[0].u & WL_OUTPUT_MODE_CURRENT)
        window->millihertz = KS_MAX(event->arguments[3].i, 0);
    else if (is(event,
                "done")) /* A new mode, scale or place moves the surface under the pointer. */
        window->stage->pointer[0] = NAN;
}

HANDLER(on_toplevel) {
    wayland_window *window = event->user;
    if (is(event, "configure") && event->arguments[0].i > 0 && event->arguments[1].i > 0) {
        window->width = event->arguments[0].i;
        window->height = event->arguments[1].i;
    }
    window->stage->base.over |= is(event, "close");
}

HANDLER(on_configure) {
    wayland_window *window = event->user;
    xdg_surface_ack_configure(event->object, event->arguments[0].u);
    window->configured = true;
}

HANDLER(on_frame) {
    wayland_window *window = event->user;
    wl_callback_destroy(window->frame);
    window->frame = NULL;
}

static void *bind_global(const wayland_event *event, const struct wl_interface *interface,
                         uint32_t version) {
    if (strcmp(event->arguments[1].s, interface->name) != 0 || event->arguments[2].u < version)
        return NULL;
    return wl_registry_bind(event->object, event->arguments[0].u, interface, version);
}

static VkResult create_surface(void *user, const ks_device *device, VkSurfaceKHR *surface) {
    const wayland_window *window = user;
    const VkWaylandSurfaceCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_WAYLAND_SURFACE_CREATE_INFO_KHR,
        .display = window->stage->display,
        .surface = window->surface,
    };
    return KS_INSTANCE_FUNCTION(device, CreateWaylandSurfaceKHR)(device->desc.instance, &info, NULL,
                                                                 surface);
}

static void add_output(wayland_stage *stage, struct wl_output *output, uint32_t name) {
    static const char *const extensions[] = {VK_KHR_SURFACE_EXTENSION_NAME,
                                             VK_KHR_WAYLAND_SURFACE_EXTENSION_NAME};
    stage_pane *pane = stage_claim_pane(&stage->base);
    if (!pane) {
        wl_output_destroy(output);
        return;
    }
    wayland_window *window = &stage->windows[pane - stage->base.panes];
    /* The size stands only if the compositor leaves the choice to us. */
    *window = (wayland_window){stage,         name,          hear(output, &on_output, window),
                               .width = 1280, .height = 720, .scale = 1};
    pane->source = (surface_source){extensions, KS_COUNT(extensions), create_surface, window,
                                    .wayland_display = stage->display};
}

/* When an output comes or goes, a compositor may move whole workspaces, and so hide any window or
 * take it to another output. Only a new window is sure to appear where it asks to. */
static void retire_windows(wayland_stage *stage) {
    for (size_t i = 0; i < stage->base.pane_count; i++)
        stage->base.panes[i].retired |= stage->windows[i].surface || stage->windows[i].unplugged;
}

HANDLER(on_registry) {
    wayland_stage *stage = event->user;
    const uint32_t name = event->arguments[0].u;
    void *made;
    if (is(event, "global_remove")) {
        for (size_t i = 0; i < stage->base.pane_count; i++)
            if (stage->windows[i].output && stage->windows[i].name == name) {
                stage->windows[i].unplugged = true;
                retire_windows(stage);
            }
    } else if ((made = bind_global(event, &wl_compositor_interface, 3))) {
        stage->compositor = keep(stage, made);
    } else if ((made = bind_global(event, &xdg_wm_base_interface, 1))) {
        stage->shell = hear(keep(stage, made), &on_ping, stage);
    } else if ((made = bind_global(event, &wl_seat_interface, 1))) {
        hear(keep(stage, made), &on_seat, stage);
    } else if ((made = bind_global(event, &wl_output_interface, 2))) {
        add_output(stage, made, name);
        retire_windows(stage);
    }
}

static void cover(wayland_stage *stage, size_t index) {
    wayland_window *window = &stage->windows[index];
    window->surface = wl_compositor_create_surface(stage->compositor);
    window->role =
        hear(xdg_wm_base_get_xdg_surface(stage->shell, window->surface), &on_configure, window);
    window->toplevel = hear(xdg_surface_get_toplevel(window->role), &on_toplevel, window);
    xdg_toplevel_set_title(window->toplevel, "Kiseki");
    xdg_toplevel_set_app_id(window->toplevel, "kiseki-saver");
    xdg_toplevel_set_fullscreen(window->toplevel, window->output);
    wl_surface_commit(window->surface);
    stage->base.panes[index].source.wayland_surface = window->surface;
}

/* If the output is still there, the next update covers it again. */
static void release_pane(app_stage *base, size_t pane) {
    wayland_window *window = &((wayland_stage *)base)->windows[pane];
    if (window->frame)
        wl_callback_destroy(window->frame);
    if (window->surface) {
        xdg_toplevel_destroy(window->toplevel);
        xdg_surface_destroy(window->role);
        wl_surface_destroy(window->surface);
    }
    window->frame = NULL;
    window->surface = NULL;
    window->configured = base->panes[pane].visible = base->panes[pane].retired = false;
    if (!window->unplugged)
        return;
    if (window->output)
        wl_output_destroy(window->output);
    *window = (wayland_window){0};
    base->panes[pane] = (stage_pane){0};
}

static void update_pane(wayland_stage *stage, size_t index) {
    const wayland_window *window = &stage->windows[index];
    stage_pane *pane = &stage->base.panes[index];
    if (!window->surface && !pane->retired)
        cover(stage, index);
    pane->size = (VkExtent2D){(uint32_t)(window->width * window->scale),
                              (uint32_t)(window->height * window->scale)};
    pane->refresh = window->millihertz / 1000.0;
    pane->visible = window->configured && !window->frame && !pane->retired;
    if (pane->visible) /* It takes effect with the next picture, of that size. */
        wl_surface_set_buffer_scale(window->surface, window->scale);
}

static void wait_for_events(app_stage *base, double seconds) {
    wayland_stage *stage = (wayland_stage *)base;
    struct wl_display *display = stage->display;
    if (wl_display_prepare_read(display) == 0) {
        wl_display_flush(display);
        if (os_wait_to_read(wl_display_get_fd(display), seconds))
            wl_display_read_events(display);
        else
            wl_display_cancel_read(display);
    }
    base->over |= wl_display_dispatch_pending(display) < 0;
    for (size_t i = 0; i < base->pane_count; i++)
        if (!stage_is_vacant(&base->panes[i]))
            update_pane(stage, i);
}

/* A compositor does not answer for a surface that nobody can see, which is how the saver idles. */
static void ask_for_frame(app_stage *base, size_t pane) {
    wayland_window *window = &((wayland_stage *)base)->windows[pane];
    window->frame = hear(wl_surface_frame(window->surface), &on_frame, window);
    wl_surface_commit(window->surface);
}

static void close_stage(app_stage *base) {
    wayland_stage *stage = (wayland_stage *)base;
    for (size_t i = 0; i < base->pane_count; i++) {
        stage->windows[i].unplugged = true;
        release_pane(base, i);
    }
    while (stage->proxies.count)
        wl_proxy_destroy(stage->proxies.items[--stage->proxies.count]);
    ks_free(&base->env, stage->proxies.items);
    wl_display_disconnect(stage->display);
    ks_object_destroy(stage);
}

ks_result stage_open_wayland(const ks_host *host, app_stage **base) {
    *base = NULL;
    struct wl_display *display = wl_display_connect(NULL);
    if (!display)
        return KS_ERROR_NOT_FOUND;
    const ks_result result = ks_object_create(host, sizeof(wayland_stage), (void **)base);
    if (result != KS_OK) {
        wl_display_disconnect(display);
        return result;
    }
    wayland_stage *stage = (wayland_stage *)*base;
    stage->display = display;
    stage->base.wait = wait_for_events;
    stage->base.presented = ask_for_frame;
    stage->base.release = release_pane;
    stage->base.close = close_stage;
    hear(keep(stage, wl_display_get_registry(display)), &on_registry, stage);
    if (wl_display_roundtrip(display) < 0 || !stage->compositor || !stage->shell)
        return KS_FAIL(&stage->base.env, KS_ERROR_UNSUPPORTED,
                       "the Wayland compositor lacks xdg-shell");
    wait_for_events(*base, 0); /* which covers the outputs that are there already */
    return KS_OK;
}

#endif
