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

TEST(it_follows_monitors_as_they_come_and_go) {
    XDOTOOL("mousemove", "100", "100");
    XRRScreenResources *resources = XRRGetScreenResources(display, ROOT);
    const Atom left = add_monitor("left", 0, 256, 128, resources->outputs[0]);
    XRRFreeScreenResources(resources);
    XSync(display, False);
    process *saver = SAVER(KISEKI_PROGRAM, "saver", "blue.json");
    eventually(find(ROOT, BLUE).area == 256 * 128);
    const Atom right = add_monitor("right", 300, 300, 256, None);
    eventually(find(ROOT, BLUE).area == 256 * 128 + 300 * 256);
    XRRDeleteMonitor(display, ROOT, right);
    eventually(find(ROOT, BLUE).area == 256 * 128);
    XRRDeleteMonitor(display, ROOT,
                     left); /* which brings back the output's own, the whole screen */
    eventually(find(ROOT, BLUE).area == SCREEN_WIDTH * SCREEN_HEIGHT);
    XDOTOOL("key", "shift");
    assert_ends(saver);
}

static void set_refresh_rate(unsigned hertz) {
    char name[16];
    XRRModeInfo info = {.width = SCREEN_WIDTH,
                        .height = SCREEN_HEIGHT,
                        .dotClock = 800ul * 500 * hertz,
                        .hTotal = 800,
                        .vTotal = 500,
                        .name = name,
                        .nameLength = (unsigned)snprintf(name, sizeof name, "at-%u", hertz)};
    const RRMode mode = XRRCreateMode(display, ROOT, &info);
    XRRScreenResources *resources = XRRGetScreenResources(display, ROOT);
    XRRAddOutputMode(display, resources->outputs[0], mode);
    assert_int_equal(XRRSetCrtcConfig(display, resources, resources->crtcs[0], CurrentTime, 0, 0,
                                      mode, RR_Rotate_0, resources->outputs, 1),
                     RRSetConfigSuccess);
    XRRFreeScreenResources(resources);
}

/* A busy machine only lowers the rate, so it cannot fail this. */
static void assert_rate_is_at_most(const process *saver, double rate) {
    const double before = reported(saver, "frames");
    eventually(reported(saver, "frames") > before + 2);
    const double start = reported(saver, "seconds"), frames = reported(saver, "frames");
    eventually(reported(saver, "frames") > frames + 5);
    const double drawn = reported(saver, "frames") - frames;
    assert_between(drawn, 0, rate * (reported(saver, "seconds") - start) + 2);
}

#define AT_THE_DISPLAYS_RATE KISEKI_PROGRAM, "saver", "blue.json", "--display-rate", "--report=0.05"

TEST(it_keeps_to_the_rate_of_the_display_or_a_lower_cap) {
    set_refresh_rate(60);
    process *saver = LAUNCH(AT_THE_DISPLAYS_RATE, "--max-fps=5");
    assert_rate_is_at_most(saver, 5);
    assert_done(terminate(saver));
    saver = LAUNCH(AT_THE_DISPLAYS_RATE);
    eventually(reported(saver, "frames") > 0);
    set_refresh_rate(5);
    assert_rate_is_at_most(saver, 5);
    assert_done(terminate(saver));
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
        ALONE(it_follows_monitors_as_they_come_and_go),
        ALONE(it_keeps_to_the_rate_of_the_display_or_a_lower_cap),
        ALONE(it_runs_on_wayland),
    };
    return cmocka_run_group_tests(tests, open_desktop_with_bar, close_desktop);
}
