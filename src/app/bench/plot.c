#include "app/bench/plot.h"

#include <math.h>
#include <string.h>

/* The plotting area, in a picture that is WIDTH wide. */
enum {
    WIDTH = 760,
    LEFT = 150,
    SPAN = 490,
    ROW = 22,
    TOP = 30,
    HEIGHT = 160,
};

void write_escaped(const char *text, FILE *stream) {
    for (; *text; text++)
        fprintf(stream, strchr("<>&\"'", *text) ? "&#%d;" : "%c", *text);
}

static void begin_plot(size_t height, const char *title, FILE *stream) {
    fprintf(stream,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %zu\" role=\"img\">"
            "<text class=\"title\" x=\"%d\" y=\"16\">%s</text>\n",
            WIDTH, height, LEFT, title);
}

static void plot_bar(const char *name, const char *class, size_t row, double ms, double longest,
                     FILE *stream) {
    const size_t y = TOP + row * ROW;
    const double length = longest > 0 ? SPAN * ms / longest : 0;
    fprintf(stream, "<text x=\"%d\" y=\"%zu\" text-anchor=\"end\">", LEFT - 8, y + 12);
    write_escaped(name, stream);
    fprintf(stream,
            "</text><rect class=\"%s\" x=\"%d\" y=\"%zu\" width=\"%.1f\" height=\"16\" rx=\"2\"/>"
            "<text x=\"%.1f\" y=\"%zu\">%.2f</text>\n",
            class, LEFT, y, length, LEFT + length + 6, y + 12, ms);
}

void plot_medians(const json_t *results, FILE *stream) {
    size_t i, rows = 0, row = 0;
    const json_t *result;
    double longest = 0;
    json_array_foreach(results, i, result) {
        longest = fmax(longest, fmax(result_number(result, "frame_ms.median"),
                                     result_number(result, "baseline_frame_ms.median")));
        rows += (size_t)result_is_scored(result) + (result_at(result, "speedup") != NULL);
    }
    begin_plot(TOP + rows * ROW, "Median frame, ms", stream);
    json_array_foreach(results, i, result) {
        if (result_is_scored(result))
            plot_bar(result_text(result, "scene"), "frame", row++,
                     result_number(result, "frame_ms.median"), longest, stream);
        if (result_at(result, "speedup"))
            plot_bar("baseline", "baseline", row++,
                     result_number(result, "baseline_frame_ms.median"), longest, stream);
    }
    fputs("</svg>\n", stream);
}

void plot_passes(const json_t *result, FILE *stream) {
    json_t *passes = result_at(result, "pass_ms"), *times;
    const char *name;
    size_t row = 0;
    begin_plot(TOP + json_object_size(passes) * ROW, "Median GPU time of each pass, ms", stream);
    json_object_foreach(passes, name, times) {
        plot_bar(name, "gpu", row++, result_number(times, "median"),
                 result_number(result, "gpu_ms.max"), stream);
    }
    fputs("</svg>\n", stream);
}

/* Draws lines at round values from 0 up past `greatest`, and gives the value of the top one. */
static double plot_grid(double greatest, FILE *stream) {
    const double power = pow(10, floor(log10(greatest / 5))), ratio = greatest / 5 / power;
    const double step = power * (ratio > 5 ? 10 : ratio > 2 ? 5 : 2);
    const int lines = (int)ceil(greatest / step);
    for (int i = 0; i <= lines; i++) {
        const int y = TOP + HEIGHT - HEIGHT * i / lines;
        fprintf(stream,
                "<path class=\"grid\" d=\"M%d %dh%d\"/>"
                "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%g</text>\n",
                LEFT, y, SPAN, LEFT - 8, y + 4, step * i);
    }
    return step * lines;
}

/* Each frame is a level step, so that even a single one shows. */
static void plot_series(const json_t *column, const char *class, double top, FILE *stream) {
    size_t i;
    const json_t *value;
    const double step = SPAN / (double)json_array_size(column);
    fprintf(stream, "<path class=\"line %s\" d=\"", class);
    json_array_foreach(column, i, value) {
        const double y = TOP + HEIGHT * (1 - json_number_value(value) / top);
        if (i == 0)
            fprintf(stream, "M%d ", LEFT);
        fprintf(stream, "%s%.1fH%.1f", i ? "V" : "", y, LEFT + step * (double)(i + 1));
    }
    fputs("\"/>\n", stream);
}

void plot_frames(const json_t *result, FILE *stream) {
    static const struct {
        const char *key, *name, *class;
    } series[] = {
        {"baseline_frame_ms", "baseline", "baseline"},
        {"gpu_ms", "GPU", "gpu"},
        {"cpu_ms", "CPU", "cpu"},
        {"frame_ms", "frame", "frame"},
    };
    double greatest = 0;
    for (size_t i = 0; i < KS_COUNT(series); i++)
        greatest = fmax(greatest, result_number(result_at(result, series[i].key), "max"));
    begin_plot(TOP + HEIGHT + 14, "Each timed frame, ms", stream);
    const double top = plot_grid(greatest, stream);
    for (size_t i = 0, row = 0; i < KS_COUNT(series); i++) {
        const json_t *column = json_object_get(result_at(result, "frames"), series[i].key);
        if (!column)
            continue;
        const size_t y = TOP + row++ * ROW;
        plot_series(column, series[i].class, top, stream);
        fprintf(stream,
                "<rect class=\"%s\" x=\"%d\" y=\"%zu\" width=\"14\" height=\"4\"/>"
                "<text x=\"%d\" y=\"%zu\">%s</text>\n",
                series[i].class, LEFT + SPAN + 16, y, LEFT + SPAN + 36, y + 6, series[i].name);
    }
    fputs("</svg>\n", stream);
}
