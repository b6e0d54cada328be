#include "app/cli/cli.h"

#include <kiseki/view.h>

#define FIELD(kind, field) .type = (kind), .offset = offsetof(app_options, field)
#define SETS(text) FIELD(APP_LIST, overrides), .prefix = (text)

enum {
    DRAWING = APP_VIEW | APP_RENDER | APP_BENCH | APP_SAVER,
    ON_A_DEVICE = DRAWING | APP_EXPORT,
    WITH_A_CAMERA = ON_A_DEVICE | APP_INFO,
    WITH_A_SCENE = WITH_A_CAMERA | APP_DUMP,
};

const app_option app_option_table[] = {
    {"output", "OUT", APP_RENDER | APP_EXPORT, FIELD(APP_TEXT, output), .letter = 'o',
     .help = "The file to write; its ending chooses the format."},

    {"time", "S", WITH_A_CAMERA, FIELD(APP_NUMBER, time), .min = -1e12, .max = 1e12,
     .help = "Scene time in seconds, on a table's own clock; the start, for several frames."},
    {"size", "WxH", WITH_A_CAMERA & ~APP_SAVER, FIELD(APP_SIZE, size), .min = 1,
     .max = KS_MAX_VIEW_SIZE, .help = "Size of the picture in pixels."},
    {"camera", "N", WITH_A_CAMERA, FIELD(APP_INTEGER, camera), .max = UINT32_MAX, .initial = "0",
     .help = "Which of the scene's cameras to look through."},
    {"set", "PATH=VALUE", WITH_A_SCENE, SETS(""),
     .help = "Override a scene value, such as trails.0.wander.count=50000. Repeatable."},
    {"columns", "TEXT", WITH_A_SCENE, SETS("trails.0.columns="),
     .help = "Say which column of a table is what, as in id=bird,time=stamp:ms,x=3,y=4."},
    {"whole", NULL, WITH_A_SCENE, SETS("trails.0.whole=true"),
     .help = "Keep a table's whole paths, with no fading."},
    {"only", "ID,...", WITH_A_SCENE, FIELD(APP_IDS, overrides), .prefix = "only",
     .help = "Draw only the trails of a table that have these ids. Repeatable."},
    {"highlight", "ID,...", WITH_A_SCENE, FIELD(APP_IDS, overrides), .prefix = "highlight",
     .help = "Widen the trails that have these ids, and dim the rest. Repeatable."},
    {"follow", "ID", WITH_A_SCENE, FIELD(APP_FOLLOW, overrides),
     .help = "Have the camera follow the trail that has this id."},

    {"paused", NULL, APP_VIEW, FIELD(APP_FLAG, paused), .help = "Start with time stopped."},
    {"present", "fifo|mailbox|immediate", APP_VIEW, FIELD(APP_CHOICE, present), .initial = "fifo",
     .help = "The Vulkan present mode. Only fifo waits for the display."},
    {"max-fps", "N", APP_VIEW | APP_SAVER, FIELD(APP_NUMBER, max_fps), .max = 10000,
     .help = "The most frames to draw in a second; 0 is no cap."},
    {"shaders", "FOLDER", APP_VIEW, FIELD(APP_TEXT, shaders),
     .help = "Compile Kiseki's shaders from this folder with glslc, and again when they change."},

    {"frames", "A:B", APP_RENDER, FIELD(APP_FRAMES, frames),
     .help = "Render frames A to B-1, frame k at time S + k/N."},
    {"fps", "N", APP_RENDER, FIELD(APP_NUMBER, fps), .min = 0.001, .max = 10000, .initial = "60",
     .help = "Frames a second: a number, or a ratio such as 30000/1001."},
    {"speed", "X", APP_VIEW | APP_RENDER | APP_SAVER, FIELD(APP_NUMBER, speed), .min = 1e-9,
     .max = 1e12,
     .help = "Scene seconds in one second of viewing. The default is the scene's playback speed, "
             "or 1 with --frames."},
    {"skip-existing", NULL, APP_RENDER, FIELD(APP_FLAG, skip_existing),
     .help = "Leave files that exist as they are, to resume a run."},
    {"transparent", NULL, APP_RENDER, SETS("transparent=true"),
     .help = "Leave the background out, and give a PNG alpha."},

    {"samples", "N", APP_BENCH, FIELD(APP_INTEGER, samples), .min = 1, .max = 1e6, .initial = "60",
     .help = "Frames to time, 1/60 s apart from --time."},
    {"warmup", "N", APP_BENCH, FIELD(APP_INTEGER, warmup), .max = 1e6, .initial = "5",
     .help = "Frames to skip first."},
    {"baseline", NULL, APP_BENCH, FIELD(APP_FLAG, baseline),
     .help = "Also time the classic way of drawing the same picture."},
    {"sweep", NULL, APP_BENCH, FIELD(APP_FLAG, sweep),
     .help =
         "Scale each scene by powers of ten, to find the largest that holds 60 frames a second."},
    {"tune", NULL, APP_BENCH, FIELD(APP_FLAG, tune),
     .help = "First find the fastest tuning for this device and driver, and save it for every "
             "command."},
    {"window", NULL, APP_BENCH, FIELD(APP_FLAG, window),
     .help = "Draw into a window, without waiting for the display if it allows that."},
    {"json", "FILE", APP_BENCH, FIELD(APP_TEXT, json), .help = "Write the results as JSON."},
    {"csv", "FILE", APP_BENCH, FIELD(APP_TEXT, csv), .help = "Write each frame as a row of CSV."},
    {"html", "FILE", APP_BENCH, FIELD(APP_TEXT, html),
     .help = "Write a report with plots, as one HTML file."},
    {"threshold", "PERCENT", APP_COMPARE, FIELD(APP_NUMBER, threshold), .max = 1e6, .initial = "10",
     .help = "A change no larger than this is never a regression."},

    {"root", NULL, APP_SAVER, FIELD(APP_FLAG, root),
     .help = "Draw in the host's window, or in X11's root window if there is no host."},
    {"window-id", "ID", APP_SAVER, FIELD(APP_INTEGER, window_id), .min = 1, .max = UINT32_MAX,
     .help = "Draw in this X11 window: a decimal number, or 0x and a hexadecimal one."},
    {"scene", "SCENE", APP_SAVER, FIELD(APP_LIST, operands),
     .help = "The same as SCENE alone, for hosts whose settings can only be options."},
    {"hold", "S", APP_SAVER, FIELD(APP_NUMBER, hold), .min = 0.1, .max = 1e9, .initial = "60",
     .help = "Seconds for each scene."},
    {"density", "X", APP_SAVER, FIELD(APP_NUMBER, density), .min = 0.01, .max = 100, .initial = "1",
     .help = "Multiply the numbers of wandering trails, of points and of gears in fields."},
    {"seed", "N", APP_SAVER, FIELD(APP_INTEGER, seed), .min = 1, .max = UINT32_MAX,
     .help = "Make the same choices on every run."},
    {"report", "S", APP_SAVER, FIELD(APP_NUMBER, report), .min = 0.01, .max = 1e9,
     .help = "Every S seconds, print the frame rate, quality and memory as a line of JSON."},

    {"device", "N|NAME|UUID", ON_A_DEVICE, FIELD(APP_TEXT, device),
     .help = "The Vulkan device. The default is the best GPU, else a CPU driver."},
    {"raster", "auto|compute|hardware", DRAWING, FIELD(APP_CHOICE, raster), .initial = "auto",
     .help = "Which rasteriser draws ribbons."},
    {"lod", "off|on", ON_A_DEVICE, FIELD(APP_CHOICE, lod), .initial = "on",
     .help = "Level of detail; off draws every point and every tooth in view."},
    {"shuffle", "SEED", ON_A_DEVICE, FIELD(APP_INTEGER, shuffle), .max = UINT32_MAX,
     .help = "Submit the work in another order, which must not change the output."},
    {"default-tuning", NULL, DRAWING, FIELD(APP_FLAG, default_tuning),
     .help = "Ignore the tuning that bench --tune saved, so that frames match across machines."},
    {"validate", NULL, ON_A_DEVICE, FIELD(APP_FLAG, validate),
     .help = "Use the validation layers, with synchronisation checks. Any message fails the run."},

    {"help", NULL, APP_EVERY_COMMAND, FIELD(APP_FLAG, help), .letter = 'h',
     .help = "Show this help."},
    {"version", NULL, APP_EVERY_COMMAND, FIELD(APP_FLAG, version), .help = "Show the version."},
    {0},
};
