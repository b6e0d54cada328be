/* Starting the saver, and reading its reports. */
#ifndef TESTS_SAVER_SAVERS_H
#define TESTS_SAVER_SAVERS_H

#include "window/desktop.h"

#define SAVER(...) LAUNCH(__VA_ARGS__, "--validate", "--max-fps=10", "--report=0.1")
#define OF_THE_BAR KISEKI_PROGRAM, "saver", "bar.json"

static inline int open_desktop_with_bar(void **state) {
    const int failed = open_desktop(state);
    put_text("bar.json", BAR_WITH(""));
    put_text("red.json", "{\"background\": [1, 0, 0], \"dither\": false, \"tone_map\": false}");
    put_text("blue.json", "{\"background\": [0, 0, 1], \"dither\": false, \"tone_map\": false}");
    return failed;
}

/* The first number of a key in the latest report, or -1 if there has been none. */
static inline double reported(const process *saver, const char *key) {
    char label[64];
    snprintf(label, sizeof label, "\"%s\": ", key);
    const char *last = NULL;
    for (const char *at = so_far(saver->out); (at = strstr(at, label)); at++)
        last = at + strlen(label);
    return last ? strtod(last + (*last == '['), NULL) : -1;
}

/* The frames that it draws in the next half second of its own clock. */
static inline double frames_in_a_while(const process *saver) {
    const double start = reported(saver, "seconds"), frames = reported(saver, "frames");
    eventually(reported(saver, "seconds") > start + 0.5);
    return reported(saver, "frames") - frames;
}

/* Blue and the bar fill the window, but for the bar's edges, and the bar moves. */
static inline void assert_plays_in(Window window) {
    const XWindowAttributes size = attributes_of(window);
    patch bar;
    eventually((bar = find(window, RED)).area > 0 &&
               bar.area + find(window, BLUE).area > 0.97 * size.width * size.height);
    eventually(find(window, RED).area > bar.area || find(window, RED).area < bar.area / 2);
}

#endif
