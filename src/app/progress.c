#include "app/progress.h"

#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/app.h"

#define REFRESH_SECONDS 0.1
#define ERASE_LINE "\r\033[K"

static atomic_bool is_on_screen;

/* The first step includes compiling shaders, so the pace is that of the later ones. */
static void describe_time_left(const app_progress *progress, double now, char *text, size_t size) {
    if (progress->done < 2)
        return;
    const double pace = (now - progress->first_done) / (double)(progress->done - 1);
    const uint64_t left = (uint64_t)ceil(pace * (double)(progress->total - progress->done));
    snprintf(text, size, ", %" PRIu64 ":%02u:%02u left", left / 3600, (unsigned)(left / 60 % 60),
             (unsigned)(left % 60));
}

static void show(app_progress *progress, double now) {
    static const char full[] = "########################";
    const int width = (int)strlen(full);
    char left[48] = "";
    describe_time_left(progress, now, left, sizeof left);
    fprintf(stderr, ERASE_LINE "[%-*.*s] %" PRIu64 "/%" PRIu64 "%s", width,
            (int)((uint64_t)width * progress->done / progress->total), full, progress->done,
            progress->total, left);
    is_on_screen = true;
    progress->last_shown = now;
}

app_progress app_progress_start(uint64_t total) {
    const char *terminal = getenv("TERM");
    const bool can_erase = os_is_terminal(stderr) && !(terminal && strcmp(terminal, "dumb") == 0);
    app_progress progress = {.total = total, .is_visible = can_erase && total > 1};
    if (progress.is_visible)
        show(&progress, app_now());
    return progress;
}

void app_progress_step(app_progress *progress) {
    const double now = app_now();
    if (++progress->done == 1)
        progress->first_done = now;
    const bool is_due =
        now - progress->last_shown >= REFRESH_SECONDS || progress->done == progress->total;
    if (progress->is_visible && is_due)
        show(progress, now);
}

void app_progress_erase(void) {
    if (atomic_exchange(&is_on_screen, false))
        fputs(ERASE_LINE, stderr);
}
