/* What the keys and the mouse do. */
#include <math.h>

#include "app/view/viewer.h"

#define FRAME_STEP (1.0 / 60)
#define MOST_SPEED 0x1p40

const viewer_key viewer_keys[] = {
    {"drag", "orbit"},        {"right drag", "pan"}, {"scroll", "zoom"},
    {"R", "reset the view"},  {"Space", "pause"},    {", and .", "step a frame"},
    {"Left, Right", "scrub"}, {"Up, Down", "speed"}, {"Home", "restart"},
    {"Tab", "next scene"},    {"C", "next camera"},  {"K", "shake"},
    {"Z", "freeze culling"},  {"S", "screenshot"},   {"F", "full screen"},
    {"H", "hide this"},       {"Q", "quit"},         {0},
};

/* Every event may change the picture. */
static app_viewer *touched(GLFWwindow *window) {
    app_viewer *viewer = glfwGetWindowUserPointer(window);
    viewer_touch(viewer);
    return viewer;
}

static void toggle_full_screen(app_viewer *viewer) {
    int *place = viewer->placement;
    if (glfwGetWindowMonitor(viewer->window)) {
        glfwSetWindowMonitor(viewer->window, NULL, place[0], place[1], place[2], place[3], 0);
        return;
    }
    glfwGetWindowPos(viewer->window, &place[0], &place[1]);
    glfwGetWindowSize(viewer->window, &place[2], &place[3]);
    GLFWmonitor *monitor = window_monitor(viewer->window);
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    if (mode)
        glfwSetWindowMonitor(viewer->window, monitor, 0, 0, mode->width, mode->height,
                             mode->refreshRate);
}

static void toggle_freeze(app_viewer *viewer) {
    const VkExtent2D size = viewer->presenter.size;
    viewer->frozen = !viewer->frozen && viewer->pose.struct_size;
    viewer->frozen_pose = viewer->pose;
    viewer->frozen_aspect = (double)size.width / KS_MAX(size.height, 1);
    if (viewer->frozen)
        viewer_notify(viewer, "culling is frozen: scroll out to see it");
}

static void scrub(app_viewer *viewer, double seconds) {
    viewer->time += seconds * viewer->speed;
}

static void change_speed(app_viewer *viewer, double factor) {
    viewer->speed = ks_clamp(viewer->speed * factor, 1 / MOST_SPEED, MOST_SPEED);
}

static bool layout_has(unsigned letter) {
    for (int key = GLFW_KEY_APOSTROPHE; key <= GLFW_KEY_GRAVE_ACCENT; key++) {
        const char *name = glfwGetKeyScancode(key) < 0 ? NULL : glfwGetKeyName(key, 0);
        if (name && (unsigned)name[0] == letter)
            return true;
    }
    return false;
}

/* A key means the character that it types. If the layout lacks a Latin letter, as Russian and Greek
 * do, that letter is on the key which has it on a US keyboard. GLFW numbers keys by that keyboard.
 */
static unsigned meaning_of(int key, unsigned character) {
    if ((character >= 'A' && character <= 'Z') || (character >= 'a' && character <= 'z'))
        return character | 0x20;
    if (key >= GLFW_KEY_A && key <= GLFW_KEY_Z && !layout_has((unsigned)key | 0x20))
        return (unsigned)key | 0x20;
    const bool steps = key == GLFW_KEY_COMMA || key == GLFW_KEY_PERIOD;
    return steps && character > 0x7f ? (unsigned)key : character;
}

static void on_character(GLFWwindow *window, unsigned character) {
    app_viewer *viewer = touched(window);
    switch (meaning_of(viewer->last_key, character)) {
    case ',':
    case '.':
        viewer->paused = true;
        scrub(viewer, character == ',' ? -FRAME_STEP : FRAME_STEP);
        break;
    case 'c':
        viewer->camera = (viewer->camera + 1) % viewer->scene.about.camera_count;
        viewer->steering = (app_steering){0};
        break;
    case 'r':
        viewer->steering = (app_steering){0};
        break;
    case 'k':
        viewer->shake_start = app_now();
        break;
    case 'z':
        toggle_freeze(viewer);
        break;
    case 's':
        viewer->wants_screenshot = true;
        break;
    case 'f':
        toggle_full_screen(viewer);
        break;
    case 'h':
        viewer->hide_overlay = !viewer->hide_overlay;
        break;
    case 'q':
        glfwSetWindowShouldClose(window, GLFW_TRUE);
        break;
    default:
        break;
    }
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers) {
    (void)scancode;
    app_viewer *viewer = touched(window);
    const bool shift = modifiers & GLFW_MOD_SHIFT, repeats = action == GLFW_REPEAT;
    viewer->last_key = action == GLFW_RELEASE ? GLFW_KEY_UNKNOWN : key;
    if (action == GLFW_RELEASE || modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER))
        return;
    if (key == GLFW_KEY_LEFT || key == GLFW_KEY_RIGHT)
        scrub(viewer, (key == GLFW_KEY_LEFT ? -1 : 1) * (shift ? 10 : 1) * (repeats ? 0.2 : 1));
    else if (repeats)
        return;
    else if (key == GLFW_KEY_UP || key == GLFW_KEY_DOWN)
        change_speed(viewer, key == GLFW_KEY_UP ? 2 : 0.5);
    else if (key == GLFW_KEY_SPACE)
        viewer->paused = !viewer->paused;
    else if (key == GLFW_KEY_HOME)
        viewer->time = viewer->scene.contents.time_range[0];
    else if (key == GLFW_KEY_TAB)
        viewer_step_scene(viewer, shift);
    else if (key == GLFW_KEY_ESCAPE && glfwGetWindowMonitor(window))
        toggle_full_screen(viewer);
    else if (key == GLFW_KEY_ESCAPE)
        glfwSetWindowShouldClose(window, GLFW_TRUE);
}

static void on_cursor(GLFWwindow *window, double x, double y) {
    app_viewer *viewer = glfwGetWindowUserPointer(window);
    int height; /* in the cursor's units, which need not be pixels */
    glfwGetWindowSize(window, NULL, &height);
    const double across = (x - viewer->cursor[0]) / KS_MAX(height, 1);
    const double down = (y - viewer->cursor[1]) / KS_MAX(height, 1);
    viewer->cursor[0] = x;
    viewer->cursor[1] = y;

    const bool left = glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT);
    const bool pans = glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_RIGHT) ||
                      glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_MIDDLE) ||
                      (left && (glfwGetKey(window, GLFW_KEY_LEFT_SHIFT) ||
                                glfwGetKey(window, GLFW_KEY_RIGHT_SHIFT)));
    const VkExtent2D size = viewer->presenter.size;
    const app_shot shot = {viewer->camera, viewer->time, {size.width, size.height}};
    ks_pose pose; /* not the last frame's, since several moves may come between two frames */
    if (!(left || pans) || !size.height || app_scene_pose(&viewer->scene, shot, &pose) != KS_OK)
        return;
    pose = steering_apply(&viewer->steering, &pose);
    (pans ? steering_pan : steering_orbit)(&viewer->steering, &pose, across, down);
    viewer_touch(viewer);
}

static void on_scroll(GLFWwindow *window, double x, double y) {
    (void)x;
    steering_zoom(&touched(window)->steering, y);
}

static void on_refresh(GLFWwindow *window) {
    touched(window);
}

static void on_resize(GLFWwindow *window, int width, int height) {
    (void)width;
    (void)height;
    touched(window);
}

static void on_scale(GLFWwindow *window, float x, float y) {
    (void)x;
    (void)y;
    touched(window);
}

void viewer_listen(app_viewer *viewer) {
    GLFWwindow *window = viewer->window;
    glfwSetWindowUserPointer(window, viewer);
    glfwGetCursorPos(window, &viewer->cursor[0], &viewer->cursor[1]);
    glfwSetCharCallback(window, on_character);
    glfwSetKeyCallback(window, on_key);
    glfwSetCursorPosCallback(window, on_cursor);
    glfwSetScrollCallback(window, on_scroll);
    glfwSetWindowRefreshCallback(window, on_refresh);
    glfwSetFramebufferSizeCallback(window, on_resize);
    glfwSetWindowContentScaleCallback(window, on_scale);
}
