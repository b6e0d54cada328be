#include "app/saver/report.h"

#include <dirent.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include <jansson.h>

/* These three read Linux's /proc, and give 0 without it. */
static json_int_t count_entries(const char *path) {
    json_int_t count = 0;
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    if (folder)
        closedir(folder);
    return count;
}

static json_int_t count_lines(const char *path) {
    json_int_t count = 0;
    FILE *file = fopen(path, "r");
    for (int c; file && (c = getc(file)) != EOF;)
        count += c == '\n';
    if (file)
        fclose(file);
    return count;
}

static json_int_t resident_bytes(void) {
    char line[128] = "", *second;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file)
        return 0;
    if (!fgets(line, sizeof line, file))
        line[0] = 0;
    fclose(file);
    (void)strtoll(line, &second, 10);
    return strtoll(second, NULL, 10) * sysconf(_SC_PAGESIZE);
}

static json_int_t device_bytes(const saver_screen *screens, size_t count) {
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        ks_stats stats;
        ks_stats_init(&stats, sizeof stats);
        if (screens[i].renderer && ks_renderer_get_stats(screens[i].renderer, &stats) == KS_OK)
            total += stats.device_bytes + screens[i].presenter.queue.gpu.device_bytes;
    }
    return (json_int_t)total;
}

static double rounded(double value) {
    return round(1000 * value) / 1000;
}

void report_update(saver_report *report, const saver_show *show, const saver_screen *screens,
                   size_t screen_count) {
    const double now = app_now();
    if (!(now - report->last >= report->period))
        return;
    const saver_act *act = &show->current;
    const VkExtent2D window = screens->presenter.size, drawn = screens->drawn;
    /* clang-format off */
    json_t *line = json_pack("{sf sI sf so? sf sb s[ii] s[ii] sf sI sb sb sI sI sI sI sI}",
        "seconds", rounded(now - report->start),
        "frames", (json_int_t)report->frames,
        "fps", rounded((double)(report->frames - report->frames_reported) / (now - report->last)),
        "scene", json_string(act->entry->name),
        "time", rounded(act->time),
        "fading", show_is_fading(show),
        "window", (int)window.width, (int)window.height,
        "render", (int)drawn.width, (int)drawn.height,
        "density", rounded(show->app->options.density * act->quality.density),
        "strands", (json_int_t)playlist_strands(&act->scene),
        "effects", act->quality.effects,
        "battery", report->on_battery,
        "resident_bytes", resident_bytes(),
        "device_bytes", device_bytes(screens, screen_count),
        "files", count_entries("/proc/self/fd"),
        "threads", count_entries("/proc/self/task"),
        "mappings", count_lines("/proc/self/maps"));
    /* clang-format on */
    if (json_dumpf(line, stdout, JSON_REAL_PRECISION(15)) == 0)
        putchar('\n');
    fflush(stdout);
    json_decref(line);
    report->last = now;
    report->frames_reported = report->frames;
}
