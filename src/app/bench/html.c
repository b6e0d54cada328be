/* Results as one HTML file, with no script and nothing to fetch. */
#include <stdlib.h>

#include "app/bench/plot.h"
#include "app/os/os.h"

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>Kiseki benchmark</title>\n<style>\n"
    "body { background: #0f1220; color: #d9deee; font: 15px/1.5 sans-serif; max-width: 820px;\n"
    "       margin: 2em auto; padding: 0 1em }\n"
    "h1, h2 { color: #fff; font-weight: 500; overflow-wrap: anywhere }\n"
    "h2 { margin-top: 2em; border-bottom: 1px solid #2b3150 }\n"
    "pre { background: #171b2e; border-radius: 6px; padding: 1em; font-size: 13px; overflow: auto "
    "}\n"
    "svg { display: block; width: 100%; margin: 1em 0 }\n"
    "text { fill: #aab2cf; font: 12px sans-serif }\n"
    ".title { fill: #fff; font-size: 13px }\n"
    ".grid { stroke: #2b3150 }\n"
    ".frame { color: #52d3ff } .baseline { color: #ff9a3d }\n"
    ".gpu { color: #b78aff } .cpu { color: #4fdb7f }\n"
    "rect { fill: currentColor }\n"
    ".line { fill: none; stroke: currentColor; stroke-width: 1.5 }\n"
    "</style>\n<h1>Kiseki benchmark</h1>\n";

/* A part of the table, as the text of an element. */
static void write_element(const char *tag, void (*write)(const json_t *, FILE *),
                          const json_t *subject, FILE *stream) {
    char *text = NULL;
    size_t size;
    FILE *memory = os_open_memory(&text, &size);
    if (memory) {
        write(subject, memory);
        fclose(memory);
    }
    fprintf(stream, "<%s>", tag);
    write_escaped(text ? text : "out of memory", stream);
    fprintf(stream, "</%s>\n", tag);
    free(text);
}

static void write_name(const json_t *result, FILE *stream) {
    fputs(result_text(result, "scene"), stream);
}

void write_html(json_t *run, FILE *stream) {
    size_t i;
    const json_t *result;
    fputs(head, stream);
    write_element("p", write_heading, run, stream);
    plot_medians(result_at(run, "results"), stream);
    write_element("pre", write_overview, run, stream);
    json_array_foreach(result_at(run, "results"), i, result) {
        write_element("h2", write_name, result, stream);
        if (result_is_scored(result)) {
            plot_frames(result, stream);
            plot_passes(result, stream);
        }
        write_element("pre", write_details, result, stream);
    }
    fputs("</html>\n", stream);
}
