/* The saver with no host: on X11, and under Weston running in a window of the same X server. */
#include <fcntl.h>
#include <sys/stat.h>

#include <X11/extensions/XInput2.h>
#include <X11/keysym.h>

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

TEST(monitors_show_one_picture_across_them_or_a_scene_each) {
    add_three_monitors();
    process *saver = SAVER(OF_THE_BAR, "--time=20", "--speed=1e-9", "--monitors=span");
    eventually(find(ROOT, BLUE).area == 600 * 128 - 200 * 8);
    assert_true(is_at(find(ROOT, RED), 200, 60, 400, 68));
    assert_done(terminate(saver));
    saver = SAVER(KISEKI_PROGRAM, "saver", "red.json", "blue.json", "--monitors=each");
    eventually(is_at(find(ROOT, BLUE), 200, 0, 400, 128) && find(ROOT, RED).area == 400 * 128);
    assert_done(terminate(saver));
    remove_three_monitors();
}

TEST(it_goes_black_and_rests_until_a_key) {
    assert_int_equal(mkdir("kiseki", 0700), 0);
    put_text("kiseki/saver.json", "{\"scenes\": [\"../blue.json\"], \"black_after\": 1}");
    XSetWindowBackground(display, ROOT, 0x00ff00);
    XClearWindow(display, ROOT);
    process *saver = SAVER(KISEKI_PROGRAM, "saver");
    eventually(reported(saver, "seconds") > 1 && reported(saver, "device_bytes") == 0);
    assert_int_equal(frames_in_a_while(saver), 0);
    assert_int_equal(find(ROOT, (shade){0, 0}).area, SCREEN_WIDTH * SCREEN_HEIGHT);
    XDOTOOL("key", "shift");
    assert_done(await(saver));
    XSetWindowBackground(display, ROOT, 0);
    XClearWindow(display, ROOT);
    assert_int_equal(remove("kiseki/saver.json"), 0);
}

/* A pipe that is open, and says nothing, is a scene that takes for ever to load. */
static int await_reader(const char *pipe) {
    int writer;
    eventually((writer = open(pipe, O_WRONLY | O_NONBLOCK | O_CLOEXEC)) >= 0);
    return writer;
}

TEST(it_plays_and_listens_while_a_scene_loads) {
    assert_int_equal(mkfifo("slow.json", 0600), 0);
    process *saver = LAUNCH(OF_THE_BAR, "slow.json");
    int writer = await_reader("slow.json");
    XDOTOOL("key", "shift");
    assert_done(await(saver));
    close(writer);

    saver = LAUNCH(OF_THE_BAR, "slow.json", "--hold=0.1", "--max-fps=10", "--report=0.1");
    writer = await_reader("slow.json");
    assert_int_equal(write(writer, "{}", 2), 2);
    close(writer);
    eventually(reported(saver, "frames") > 0);
    writer = await_reader("slow.json");
    const double frames = reported(saver, "frames");
    eventually(reported(saver, "frames") > frames + 3);
    XDOTOOL("key", "shift");
    assert_ends(saver);
    close(writer);
}

static Window open_dialog(bool as_locker) {
    XSetWindowAttributes attributes = {.background_pixel = 0x00ff00,
                                       .override_redirect = as_locker,
                                       .event_mask = KeyPressMask | KeyReleaseMask};
    const Window dialog = XCreateWindow(
        display, ROOT, 0, 0, as_locker ? SCREEN_WIDTH : 200, SCREEN_HEIGHT, 0, CopyFromParent,
        InputOutput, CopyFromParent, CWBackPixel | CWOverrideRedirect | CWEventMask, &attributes);
    XMapRaised(display, dialog);
    XSetInputFocus(display, dialog, RevertToPointerRoot, CurrentTime);
    XSync(display, False);
    return dialog;
}

static bool has_heard(Window window, int type) {
    XEvent event;
    XSync(display, False);
    return XCheckTypedWindowEvent(display, window, type, &event);
}

static void assert_guards_against_a_dialog(bool keeps_release) {
    process *saver = start();
    const Window dialog = open_dialog(false);
    eventually(find(ROOT, GREEN).area == 0);
    assert_outlives_a_nudge(saver);
    XDOTOOL("key", "Return");
    assert_ends(saver);
    assert_false(has_heard(dialog, KeyPress));
    assert_false(keeps_release && has_heard(dialog, KeyRelease));
    XDOTOOL("mousemove", "600", "100", "key", "Return");
    assert_true(has_heard(dialog, KeyPress)); /* it has the focus */
    XDestroyWindow(display, dialog);
}

TEST(a_dialog_stays_beneath_and_does_not_get_the_waking_key) {
    assert_guards_against_a_dialog(true);
    /* As under GNOME, whose own shortcuts keep the saver from grabbing every key. */
    unsigned char mask[XIMaskLen(XI_LASTEVENT)] = {0};
    XIGrabModifiers super = {.modifiers = Mod4Mask};
    const int key = XKeysymToKeycode(display, XK_l);
    assert_int_equal(XIQueryVersion(display, &(int){2}, &(int){2}), Success);
    assert_int_equal(
        XIGrabKeycode(display, XIAllMasterDevices, key, ROOT, XIGrabModeAsync, XIGrabModeAsync,
                      False, &(XIEventMask){XIAllMasterDevices, sizeof mask, mask}, 1, &super),
        0);
    assert_guards_against_a_dialog(false);
    XIUngrabKeycode(display, XIAllMasterDevices, key, ROOT, 1, &super);
}

TEST(a_locker_stays_above_and_only_one_saver_runs) {
    process *saver = start();
    const Window locker = open_dialog(true);
    eventually(frames_in_a_while(saver) == 0);
    assert_int_equal(find(ROOT, GREEN).area, SCREEN_WIDTH * SCREEN_HEIGHT);
    XDestroyWindow(display, locker);
    assert_exits(RUN(OF_THE_BAR), 0, "running already");
    assert_plays_in(ROOT);
    assert_done(KISEKI("saver", "--stop"));
    assert_ends(saver);
}

/* Only newer drivers can draw on one. */
TEST(a_display_of_16_bits_is_drawn_on_or_named) {
    const process *shallow =
        LAUNCH("Xvfb", "-displayfd", "1", "-screen", "0", "64x64x16", "-nolisten", "tcp");
    eventually(strchr(so_far(shallow->out), '\n'));
    char name[32];
    snprintf(name, sizeof name, "DISPLAY=:%ld", strtol(so_far(shallow->out), NULL, 10));
    process *saver = LAUNCH(name, OF_THE_BAR, "--device=lavapipe", "--validate", "--report=0.1");
    eventually(has_ended(saver) || reported(saver, "frames") > 0);
    if (has_ended(saver))
        assert_exits(await(saver), 1, "colour depth of 24 bits");
    else
        assert_done(terminate(saver));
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
        ALONE(monitors_show_one_picture_across_them_or_a_scene_each),
        ALONE(it_goes_black_and_rests_until_a_key),
        ALONE(it_plays_and_listens_while_a_scene_loads),
        ALONE(a_dialog_stays_beneath_and_does_not_get_the_waking_key),
        ALONE(a_locker_stays_above_and_only_one_saver_runs),
        ALONE(a_display_of_16_bits_is_drawn_on_or_named),
        ALONE(it_follows_monitors_as_they_come_and_go),
        ALONE(it_keeps_to_the_rate_of_the_display_or_a_lower_cap),
        ALONE(it_runs_on_wayland),
    };
    return cmocka_run_group_tests(tests, open_desktop_with_bar, close_desktop);
}
