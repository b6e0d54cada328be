/* The saver with no host: on X11, and under Weston running in a window of the same X server. */
#include <X11/extensions/Xrandr.h>

#include "saver/savers.h"

static process *start(void) {
    XDOTOOL("mousemove", "100", "100");
    process *saver = SAVER(OF_THE_BAR);
    eventually(find(ROOT, BLUE).area > 0);
    return saver;
}

static void assert_ends(process *saver) {
    assert_done(await(saver));
    eventually(find(ROOT, BLUE).area == 0);
}

static void assert_outlives_a_nudge(const process *saver) {
    XDOTOOL("mousemove_relative", "3", "2");
    const double frames = reported(saver, "frames");
    eventually(has_ended(saver) || reported(saver, "frames") > frames + 3);
    assert_false(has_ended(saver));
}

TEST(a_key_a_click_or_a_real_move_ends_it) {
    process *saver = start();
    assert_plays_in(ROOT);
    assert_outlives_a_nudge(saver);
    XDOTOOL("mousemove_relative", "30", "0");
    assert_ends(saver);
    saver = start();
    XDOTOOL("key", "shift");
    assert_ends(saver);
    saver = start();
    XDOTOOL("click", "1");
    assert_ends(saver);
}

TEST(the_screen_can_still_lock_and_sleep) {
    XSetScreenSaver(display, 3600, 0, DefaultBlanking, DefaultExposures);
    process *saver = start();
    int timeout, other;
    XGetScreenSaver(display, &timeout, &other, &other, &other);
    assert_int_equal(timeout, 3600);
    assert_int_equal(XGrabKeyboard(display, ROOT, False, GrabModeAsync, GrabModeAsync, CurrentTime),
                     GrabSuccess);
    assert_int_equal(XGrabPointer(display, ROOT, False, 0, GrabModeAsync, GrabModeAsync, None, None,
                                  CurrentTime),
                     GrabSuccess);
    XUngrabPointer(display, CurrentTime);
    XUngrabKeyboard(display, CurrentTime);

    /* The server's own idle timer still runs out, and blanks the screen. */
    XSetScreenSaver(display, 1, 0, DontPreferBlanking, AllowExposures);
    eventually(find(ROOT, BLUE).area == 0);
    assert_false(has_ended(saver));
    XSetScreenSaver(display, 0, 0, DefaultBlanking, DefaultExposures);
    XForceScreenSaver(display, ScreenSaverReset);
    XSync(display, False);
    assert_done(terminate(saver));
}

static Atom add_monitor(const char *name, int x, int width, int height, RROutput output) {
    XRRMonitorInfo monitor = {XInternAtom(display, name, False),
                              .x = x,
                              .width = width,
                              .height = height,
                              .noutput = output != None,
                              .outputs = &output};
    XRRSetMonitor(display, ROOT, &monitor);
    return monitor.name;
}

TEST(each_monitor_has_its_own_picture) {
    XRRScreenResources *resources = XRRGetScreenResources(display, ROOT);
    const Atom left = add_monitor("left", 0, 256, 128, resources->outputs[0]);
    const Atom right = add_monitor("right", 300, 300, 256, None);
    XRRFreeScreenResources(resources);
    process *saver = SAVER(OF_THE_BAR, "--time=10", "--speed=1e-9");
    eventually(find(ROOT, BLUE).area == 256 * 128 - 100 * 8 + 300 * 256 - 150 * 16);
    assert_true(is_at(find(ROOT, RED), 28, 60, 450, 136));
    assert_done(terminate(saver));
    XRRDeleteMonitor(display, ROOT, left);
    XRRDeleteMonitor(display, ROOT, right);
}

TEST(it_runs_on_wayland) {
    char folder[PATH_MAX], runtime[PATH_MAX + 32];
    snprintf(runtime, sizeof runtime, "XDG_RUNTIME_DIR=%s", getcwd(folder, sizeof folder));
    XDOTOOL("mousemove", "100", "100");
    /* Its kiosk shell starts no programs and draws nothing itself. The scale makes it HiDPI. */
    LAUNCH(runtime, "weston", "--backend=x11-backend.so", "--use-pixman", "--no-config",
           "--shell=kiosk-shell.so", "--socket=wayland", "--width=256", "--height=128",
           "--scale=2");
    eventually(file_exists("wayland"));
    static const char *const endings[][3] = {
        {"mousemove_relative", "60", "0"}, {"click", "1", NULL}, {"key", "shift", NULL}};
    for (size_t i = 0; i < KS_COUNT(endings); i++) {
        /* On the system's driver and layers, since conda-forge's are built without Wayland. */
        process *saver =
            SAVER(runtime, "WAYLAND_DISPLAY=wayland",
                  "DISPLAY=", "VK_ICD_FILENAMES=", "VK_DRIVER_FILES=", "VK_LAYER_PATH=", OF_THE_BAR,
                  "--time=10", "--speed=1e-9");
        eventually(find(ROOT, BLUE).area == 512 * 256 - 200 * 16);
        eventually(reported(saver, "window") == 512);
        assert_outlives_a_nudge(saver);
        XDOTOOL(endings[i][0], endings[i][1], endings[i][2]);
        assert_ends(saver);
    }
}

#define ALONE(test) cmocka_unit_test_teardown(test, end_programs)

int main(void) {
    const struct CMUnitTest tests[] = {
        ALONE(a_key_a_click_or_a_real_move_ends_it),
        ALONE(the_screen_can_still_lock_and_sleep),
        ALONE(each_monitor_has_its_own_picture),
        ALONE(it_runs_on_wayland),
    };
    return cmocka_run_group_tests(tests, open_desktop_with_bar, close_desktop);
}
