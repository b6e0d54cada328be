/* Results as text. */
#include <math.h>
#include <string.h>

#include "app/bench/result.h"

typedef struct label {
    char text[32];
} label;

/* Such as "16.4 k". */
static label scaled(double number, double step, const char *const units[5]) {
    size_t unit = 0;
    for (; number >= 999.5 && unit < 4; unit++)
        number /= step;
    label made;
    snprintf(made.text, sizeof made.text, "%.3g%s", number, units[unit]);
    return made;
}

static label count_at(const json_t *result, const char *path) {
    return scaled(result_number(result, path), 1000, (const char *[]){"", " k", " M", " G", " T"});
}

static label bytes_at(const json_t *result, const char *path) {
    return scaled(result_number(result, path), 1024,
                  (const char *[]){" B", " KiB", " MiB", " GiB", " TiB"});
}

static void write_times(const char *indent, const char *name, const json_t *times, FILE *stream) {
    if (result_number(times, "max") > 0)
        fprintf(stream, "%s%-*s %10.3f %10.3f %10.3f\n", indent, 18 - (int)strlen(indent), name,
                result_number(times, "median"), result_number(times, "p95"),
                result_number(times, "p99"));
}

static void write_all_times(const json_t *result, FILE *stream) {
    fprintf(stream, "  %-16s %10s %10s %10s\n", "ms", "median", "p95", "p99");
    write_times("  ", "frame", result_at(result, "frame_ms"), stream);
    write_times("  ", "CPU", result_at(result, "cpu_ms"), stream);
    write_times("    ", "pushing", result_at(result, "push_ms"), stream);
    write_times("  ", "GPU", result_at(result, "gpu_ms"), stream);
    const char *pass;
    json_t *times;
    json_object_foreach(result_at(result, "pass_ms"), pass, times) {
        if (result_number(times, "max") >= 0.005)
            write_times("    ", pass, times, stream);
    }
    write_times("  ", "baseline frame", result_at(result, "baseline_frame_ms"), stream);
    write_times("  ", "baseline CPU", result_at(result, "baseline_cpu_ms"), stream);
}

static void write_rates(const json_t *result, FILE *stream) {
    static const char *const kinds[] = {"segments", "points", "gears"};
    fprintf(stream, "  %-16s %10s %10s %10s %10s\n", "", "submitted", "a second", "drawn",
            "a second");
    for (size_t i = 0; i < KS_COUNT(kinds); i++) {
        const json_t *rates = result_at(result, kinds[i]);
        if (result_number(rates, "submitted") > 0)
            fprintf(stream, "  %-16s %10s %10s %10s %10s\n", kinds[i],
                    count_at(rates, "submitted").text, count_at(rates, "submitted_per_second").text,
                    count_at(rates, "drawn").text, count_at(rates, "drawn_per_second").text);
    }
    fprintf(stream, "  %-16s %10s %10s %10s %10s\n", "pixel adds", "", "",
            count_at(result, "pixel_adds.drawn").text,
            count_at(result, "pixel_adds.drawn_per_second").text);
}

static void write_baselines(const json_t *result, FILE *stream) {
    const char *name;
    json_t *times;
    if (!result_at(result, "speedup"))
        return;
    fprintf(stream, "  baseline  %s, with %s segments", result_text(result, "baseline"),
            count_at(result, "baseline_segments").text);
    json_object_foreach(result_at(result, "baselines"), name, times) {
        if (strcmp(name, result_text(result, "baseline")) != 0)
            fprintf(stream, "; %s took %.2f ms", name, result_number(times, "median"));
    }
    fputc('\n', stream);
}

static void write_costs(const json_t *result, FILE *stream) {
    fprintf(stream, "  commands  %.0f dispatches, %.0f draws, %.0f barriers, %.0f render passes\n",
            result_number(result, "commands.dispatches"), result_number(result, "commands.draws"),
            result_number(result, "commands.barriers"),
            result_number(result, "commands.render_passes"));
    fprintf(stream, "  upload    %s a frame", bytes_at(result, "upload_bytes").text);
    if (result_at(result, "speedup"))
        fprintf(stream, "; the baseline's, %s", bytes_at(result, "baseline_upload_bytes").text);
    fprintf(stream, "\n  memory    %s on the host, %s on the device\n",
            bytes_at(result, "memory.host_bytes").text,
            bytes_at(result, "memory.device_bytes").text);
    fprintf(stream, "  start-up  %.0f ms: device %.0f, scene %.0f, first frame %.0f\n",
            result_number(result, "startup_ms.total"), result_number(result, "startup_ms.device"),
            result_number(result, "startup_ms.load"),
            result_number(result, "startup_ms.first_frame"));
}

static void write_tuning(const json_t *result, FILE *stream) {
    const char *name, *before = "  tuning: ";
    json_t *value;
    json_object_foreach(result_at(result, "tuning"), name, value) {
        fprintf(stream, "%s%s %.0f", before, name, json_number_value(value));
        before = ", ";
    }
    fputc('\n', stream);
}

/* Ends a line with whichever of them there are. */
static void write_readings(const char *before, const json_t *sensors, FILE *stream) {
    static const char *const readings[][2] = {
        {"temperature_c", "C"}, {"core_mhz", "MHz core"}, {"memory_mhz", "MHz memory"}};
    for (size_t i = 0; i < KS_COUNT(readings); i++)
        if (result_at(sensors, readings[i][0])) {
            fprintf(stream, "%s%.0f %s", before, result_number(sensors, readings[i][0]),
                    readings[i][1]);
            before = ", ";
        }
    fputc('\n', stream);
}

void write_round(const json_t *round, FILE *stream) {
    const long seconds = lround(result_number(round, "seconds"));
    fprintf(stream, "%3ld:%02ld:%02ld %9.1f fps, 1%% low %.1f, picture %s", seconds / 3600,
            seconds / 60 % 60, seconds % 60, result_number(round, "fps.median"),
            result_number(round, "fps.low_1_percent"),
            json_is_true(result_at(round, "ok")) ? "right" : "WRONG");
    write_readings(", ", result_at(round, "sensors"), stream);
}

void write_details(const json_t *result, FILE *stream) {
    const char *mode = result_text(result, "workload.present_mode");
    const bool headless = strcmp(mode, "none") == 0;
    fprintf(stream, "  %s, raster %s, lod %s, %s%s, %.0f frames, workload %s\n",
            result_text(result, "workload.size"), result_text(result, "workload.raster"),
            result_text(result, "workload.lod"), headless ? "" : "present mode ",
            headless ? "headless" : mode, result_number(result, "samples"),
            result_text(result, "workload.hash"));
    write_tuning(result, stream);
    if (result_is_scored(result)) {
        write_all_times(result, stream);
        write_rates(result, stream);
        write_baselines(result, stream);
        write_costs(result, stream);
    }
    if (json_object_size(result_at(result, "sensors")))
        write_readings("  sensors   ", result_at(result, "sensors"), stream);
    if (!result_is_scored(result))
        fprintf(stream, "  no score  %s\n", result_text(result, "picture.fault"));
    fprintf(stream, "  picture   %s the %s's: %.1f%% different, with %.1f%% of its light\n",
            result_is_scored(result) ? "like" : "against", result_text(result, "picture.reference"),
            100 * result_number(result, "picture.difference"),
            100 * result_number(result, "picture.light"));
}

void write_heading(const json_t *run, FILE *stream) {
    static const char *const facts[] = {"system.processor", "system.os", "system.kernel",
                                        "system.date"};
    fprintf(stream, "Kiseki %s on %s with %s, %s, Vulkan %s\n%.0f threads",
            result_text(run, "kiseki"), result_text(run, "device.name"),
            bytes_at(run, "system.device_memory_bytes").text, result_text(run, "device.driver"),
            result_text(run, "device.vulkan"), result_number(run, "system.threads"));
    for (size_t i = 0; i < KS_COUNT(facts); i++)
        if (result_at(run, facts[i]))
            fprintf(stream, ", %s", result_text(run, facts[i]));
    fputc('\n', stream);
}

static void write_row(const json_t *result, int width, FILE *stream) {
    fprintf(stream, "%-*s", width, result_text(result, "scene"));
    if (result_is_scored(result))
        fprintf(stream, " %10.3f %10.3f %10.3f %8.1f %8.1f",
                result_number(result, "frame_ms.median"), result_number(result, "frame_ms.p95"),
                result_number(result, "frame_ms.p99"), result_number(result, "fps.median"),
                result_number(result, "fps.low_1_percent"));
    else
        fprintf(stream, "  no score: %s", result_text(result, "picture.fault"));
    if (result_at(result, "speedup"))
        fprintf(stream, " %12.2f %7.2fx  %s", result_number(result, "baseline_frame_ms.median"),
                result_number(result, "speedup"), result_text(result, "baseline"));
    fputc('\n', stream);
}

static void write_sweep(const json_t *sweep, FILE *stream) {
    const double scale = result_number(sweep, "largest_scale");
    if (isnan(scale))
        fprintf(stream, "%s holds 60 frames a second at no scale\n", result_text(sweep, "scene"));
    else
        fprintf(stream, "%s holds 60 frames a second up to x%g: %s trails, %s points, %s gears\n",
                result_text(sweep, "scene"), scale, count_at(sweep, "trails").text,
                count_at(sweep, "points").text, count_at(sweep, "gears").text);
}

static void write_steadiness(const json_t *rounds, FILE *stream) {
    size_t i;
    const json_t *round;
    double least = HUGE_VAL, most = 0, seconds = 0;
    json_array_foreach(rounds, i, round) {
        least = fmin(least, result_number(round, "fps.median"));
        most = fmax(most, result_number(round, "fps.median"));
        seconds = result_number(round, "seconds");
    }
    fprintf(stream, "%zu round%s in %.0f s; the slowest ran at %.1f%% of the fastest\n", i,
            i == 1 ? "" : "s", seconds, 100 * least / most);
}

static void write_score(const json_t *run, FILE *stream) {
    const json_t *work = result_at(json_array_get(result_at(run, "results"), 0), "workload");
    const bool headless = strcmp(result_text(work, "present_mode"), "none") == 0;
    if (result_at(run, "score"))
        fprintf(stream, "Score %.0f", result_number(run, "score"));
    else
        fputs("No score", stream);
    fprintf(stream, " for the %s suite, version %.0f, at %s%s%s%s\n",
            result_text(run, "suite.name"), result_number(run, "suite.version"),
            result_text(work, "size"), headless ? "" : " in a window",
            result_at(run, "score") ? "" : ": ", result_text(run, "no_score"));
}

void write_conclusions(const json_t *run, FILE *stream) {
    size_t i;
    const json_t *sweep;
    json_array_foreach(result_at(run, "sweeps"), i, sweep) {
        write_sweep(sweep, stream);
    }
    if (json_array_size(result_at(run, "rounds")))
        write_steadiness(result_at(run, "rounds"), stream);
    if (result_at(run, "suite"))
        write_score(run, stream);
}

static void write_overview(const json_t *run, FILE *stream) {
    size_t i, width = strlen("scene");
    bool with_baseline = false;
    const json_t *item;
    json_array_foreach(result_at(run, "results"), i, item) {
        width = KS_MAX(width, strlen(result_text(item, "scene")));
        with_baseline |= result_at(item, "speedup") != NULL;
    }
    fprintf(stream, "%-*s %10s %10s %10s %8s %8s%s\n", (int)width, "scene", "median ms", "p95",
            "p99", "fps", "1% low", with_baseline ? "  baseline ms  speedup  against" : "");
    json_array_foreach(result_at(run, "results"), i, item) {
        write_row(item, (int)width, stream);
    }
}

void write_table(const json_t *run, FILE *stream) {
    size_t i;
    const json_t *result;
    write_heading(run, stream);
    json_array_foreach(result_at(run, "results"), i, result) {
        fprintf(stream, "\n%s\n", result_text(result, "scene"));
        write_details(result, stream);
    }
    fputc('\n', stream);
    write_overview(run, stream);
    if (result_at(run, "sweeps") || result_at(run, "rounds") || result_at(run, "suite"))
        fputc('\n', stream);
    write_conclusions(run, stream);
}
