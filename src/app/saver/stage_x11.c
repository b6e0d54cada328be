#include "app/saver/stage.h"

#include <math.h>
#include <poll.h>

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <X11/extensions/XInput2.h>
#include <X11/extensions/Xrandr.h>
#include <X11/extensions/dpms.h>
#include <vulkan/vulkan_xlib.h>

typedef struct x11_window {
    Display *display;
    Window id;
    bool obscured;
} x11_window;

typedef struct x11_stage {
    app_stage base;
    Display *display;
    x11_window windows[STAGE_MAX_PANES];
    int input_opcode; /* of XInput, if it reports every key to us */
    int pointer[2];   /* where it rested at the start */
    Window focus;     /* to give back */
    int focus_revert;
} x11_stage;

/* Xlib would exit. A window that has gone shows up as a failed query instead. */
static int ignore_error(Display *display, XErrorEvent *error) {
    (void)display;
    (void)error;
    return 0;
}

static VkResult create_surface(void *user, const ks_device *device, VkSurfaceKHR *surface) {
    const x11_window *window = user;
    const VkXlibSurfaceCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR,
        .dpy = window->display,
        .window = window->id,
    };
    return KS_INSTANCE_FUNCTION(device, CreateXlibSurfaceKHR)(device->desc.instance, &info, NULL,
                                                              surface);
}

static void add_pane(x11_stage *stage, Window id) {
    static const char *const extensions[] = {VK_KHR_SURFACE_EXTENSION_NAME,
                                             VK_KHR_XLIB_SURFACE_EXTENSION_NAME};
    const size_t index = stage->base.pane_count++;
    stage->windows[index] = (x11_window){.display = stage->display, .id = id};
    stage->base.panes[index].source =
        (surface_source){extensions, KS_COUNT(extensions), create_surface, &stage->windows[index]};
}

static void handle(x11_stage *stage, const XEvent *event) {
    switch (event->type) {
    case VisibilityNotify:
        for (size_t i = 0; i < stage->base.pane_count; i++)
            if (stage->windows[i].id == event->xvisibility.window)
                stage->windows[i].obscured = event->xvisibility.state == VisibilityFullyObscured;
        break;
    case MotionNotify:
        stage->base.over |= hypot(event->xmotion.x_root - stage->pointer[0],
                                  event->xmotion.y_root - stage->pointer[1]) > STAGE_NUDGE;
        break;
    case GenericEvent:
        stage->base.over |= event->xgeneric.extension == stage->input_opcode;
        break;
    case KeyPress:
    case ButtonPress:
        stage->base.over = true;
        break;
    default:
        break;
    }
}

static bool monitors_are_on(Display *display) {
    int event, error;
    CARD16 level;
    BOOL enabled;
    return !DPMSQueryExtension(display, &event, &error) || !DPMSInfo(display, &level, &enabled) ||
           !enabled || level == DPMSModeOn;
}

/* It asks for the state, since no event tells of a monitor's power or of a hidden ancestor. */
static void wait_for_events(app_stage *base, double seconds) {
    x11_stage *stage = (x11_stage *)base;
    if (!XPending(stage->display))
        poll(&(struct pollfd){ConnectionNumber(stage->display), POLLIN, 0}, 1,
             (int)ceil(1000 * seconds));
    while (XPending(stage->display)) {
        XEvent event;
        XNextEvent(stage->display, &event);
        handle(stage, &event);
    }
    const bool powered = monitors_are_on(stage->display);
    for (size_t i = 0; i < base->pane_count; i++) {
        XWindowAttributes now = {0};
        base->over |= !XGetWindowAttributes(stage->display, stage->windows[i].id, &now);
        base->panes[i].size = (VkExtent2D){(uint32_t)now.width, (uint32_t)now.height};
        base->panes[i].visible =
            powered && now.map_state == IsViewable && !stage->windows[i].obscured;
    }
}

static void close_stage(app_stage *base) {
    x11_stage *stage = (x11_stage *)base;
    if (stage->focus)
        XSetInputFocus(stage->display, stage->focus, stage->focus_revert, CurrentTime);
    if (stage->display)
        XCloseDisplay(stage->display);
    ks_object_destroy(stage);
}

static ks_result connect_stage(const ks_host *host, app_stage **base) {
    KS_TRY(ks_object_create(host, sizeof(x11_stage), (void **)base));
    x11_stage *stage = (x11_stage *)*base;
    stage->base.wait = wait_for_events;
    stage->base.close = close_stage;
    XInitThreads(); /* drivers present from threads of their own */
    stage->display = XOpenDisplay(NULL);
    if (!stage->display)
        return KS_FAIL(&stage->base.env, KS_ERROR_NOT_FOUND, "cannot open the X display \"%s\"",
                       XDisplayName(NULL));
    XSetErrorHandler(ignore_error);
    return KS_OK;
}

ks_result stage_open_window(const ks_host *host, unsigned long id_or_root, app_stage **base) {
    KS_TRY(connect_stage(host, base));
    x11_stage *stage = (x11_stage *)*base;
    const Window id = id_or_root ? id_or_root : DefaultRootWindow(stage->display);
    XWindowAttributes attributes;
    if (!XGetWindowAttributes(stage->display, id, &attributes) || attributes.class != InputOutput)
        return KS_INVALID(&stage->base.env, "there is no window 0x%lx to draw in", id);
    XSelectInput(stage->display, id, StructureNotifyMask | VisibilityChangeMask);
    add_pane(stage, id);
    return KS_OK;
}

static Cursor blank_cursor(Display *display) {
    const Pixmap empty = XCreateBitmapFromData(display, DefaultRootWindow(display), "", 1, 1);
    XColor black = {0};
    return XCreatePixmapCursor(display, empty, empty, &black, &black, 0, 0);
}

/* The window manager is left out: it might add a frame, or take this for a film and stay awake. */
static void cover(x11_stage *stage, int x, int y, int width, int height) {
    Display *display = stage->display;
    XSetWindowAttributes attributes = {
        .background_pixel = BlackPixel(display, DefaultScreen(display)),
        .override_redirect = True,
        .event_mask = VisibilityChangeMask | PointerMotionMask | ButtonPressMask |
                      (stage->input_opcode ? 0 : KeyPressMask),
        .cursor = blank_cursor(display),
    };
    const Window id =
        XCreateWindow(display, DefaultRootWindow(display), x, y, (unsigned)width, (unsigned)height,
                      0, CopyFromParent, InputOutput, CopyFromParent,
                      CWBackPixel | CWOverrideRedirect | CWEventMask | CWCursor, &attributes);
    XStoreName(display, id, "Kiseki");
    XMapRaised(display, id);
    add_pane(stage, id);
}

static void cover_monitors(x11_stage *stage) {
    Display *display = stage->display;
    int event, error, major = 0, minor = 0, count = 0;
    XRRMonitorInfo *monitors = NULL;
    if (XRRQueryExtension(display, &event, &error) && XRRQueryVersion(display, &major, &minor) &&
        100 * major + minor >= 105)
        monitors = XRRGetMonitors(display, DefaultRootWindow(display), True, &count);
    for (int i = 0; monitors && i < KS_MIN(count, STAGE_MAX_PANES); i++)
        cover(stage, monitors[i].x, monitors[i].y, monitors[i].width, monitors[i].height);
    if (monitors)
        XRRFreeMonitors(monitors);
    if (stage->base.pane_count == 0)
        cover(stage, 0, 0, DisplayWidth(display, DefaultScreen(display)),
              DisplayHeight(display, DefaultScreen(display)));
}

/* A grab would keep a locker from starting. Raw events come whoever has the focus, and the key that
 * started the saver does not repeat in them. */
static void listen_to_input(x11_stage *stage) {
    Display *display = stage->display;
    int opcode, event, error, major = 2, minor = 2, x, y;
    Window root, child;
    unsigned buttons;
    XQueryPointer(display, DefaultRootWindow(display), &root, &child, &stage->pointer[0],
                  &stage->pointer[1], &x, &y, &buttons);
    if (!XQueryExtension(display, "XInputExtension", &opcode, &event, &error) ||
        XIQueryVersion(display, &major, &minor) != Success)
        return;
    unsigned char mask[XIMaskLen(XI_LASTEVENT)] = {0};
    XISetMask(mask, XI_RawKeyPress);
    XISetMask(mask, XI_RawButtonPress);
    XISelectEvents(display, DefaultRootWindow(display),
                   &(XIEventMask){XIAllMasterDevices, sizeof mask, mask}, 1);
    stage->input_opcode = opcode;
}

ks_result stage_open_x11(const ks_host *host, app_stage **base) {
    KS_TRY(connect_stage(host, base));
    x11_stage *stage = (x11_stage *)*base;
    listen_to_input(stage);
    cover_monitors(stage);
    /* So that the key which ends the saver is not typed into the window beneath. */
    XGetInputFocus(stage->display, &stage->focus, &stage->focus_revert);
    XSetInputFocus(stage->display, stage->windows[0].id, RevertToPointerRoot, CurrentTime);
    return KS_OK;
}
