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

    {"time", "S|DATE", WITH_A_CAMERA, FIELD(APP_TIME, time), .min = -1e12, .max = 1e12,
     .help = "Scene time on a table's own clock: seconds, a date such as 2024-01-31T12:00, or a "
             "time of day. The start, for several frames."},
    {"size", "WxH", WITH_A_CAMERA & ~APP_SAVER, FIELD(APP_SIZE, size), .min = 1,
     .max = KS_MAX_VIEW_SIZE, .help = "Size of the picture in pixels."},
    {"camera", "N", WITH_A_CAMERA, FIELD(APP_INTEGER, camera), .max = UINT32_MAX, .initial = "0",
     .help = "Which of the scene's cameras to look through."},
    {"set", "PATH=VALUE", WITH_A_SCENE, SETS(""),
     .help = "Override a scene value, such as trails.0.wander.count=50000. Repeatable."},
    {"strands", "X", WITH_A_SCENE & ~APP_SAVER, FIELD(APP_NUMBER, strands), .min = 1e-6, .max = 1e6,
     .help = "Multiply the number of strands in the scene's bundles, and keep their light."},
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
    {"preset", "plain|screen|print", WITH_A_SCENE, SETS("preset="),
     .help = "Defaults for a medium. print is dark ink on white, blended in order of depth."},
    {"annotate", NULL, APP_VIEW | APP_RENDER | APP_DUMP, SETS("annotate.show=true"),
     .help = "Add a title, a clock, a legend and a scale."},
    {"title", "TEXT", APP_VIEW | APP_RENDER | APP_DUMP, SETS("annotate.title="), .is_quoted = true,
     .help = "Annotate, with this title."},

    {"paused", NULL, APP_VIEW, FIELD(APP_FLAG, paused), .help = "Start with time stopped."},
    {"present", "fifo|mailbox|immediate", APP_VIEW, FIELD(APP_CHOICE, present), .initial = "fifo",
     .help = "The Vulkan present mode. Only fifo waits for the display."},
    {"max-fps", "N", APP_VIEW | APP_SAVER, FIELD(APP_NUMBER, max_fps), .max = 10000,
     .help = "The most frames to draw in a second; 0 is no cap."},
    {"shaders", "FOLDER", APP_VIEW, FIELD(APP_TEXT, shaders),
     .help = "Compile Kiseki's shaders from this folder with glslc, and again when they change."},

    {"frames", "A:B", APP_RENDER, FIELD(APP_FRAMES, frames),
     .help = "Render frames A to B-1, frame k at time S + speed * k/N."},
    {"duration", "S", APP_RENDER | APP_BENCH, FIELD(APP_NUMBER, duration), .min = 1e-6, .max = 1e9,
     .help = "render: make the film last S seconds; without --speed, a recording is fitted into "
             "them. bench: time each scene's frames again and again for S seconds; 5 on a GPU, "
             "unless --samples is given."},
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
    {"linear-alpha", NULL, APP_RENDER, FIELD(APP_FLAG, linear_alpha),
     .help =
         "Make a transparent PNG for blending in linear light, as a texture is, and not in sRGB."},

    {"samples", "N", APP_BENCH, FIELD(APP_INTEGER, samples), .min = 1, .max = 1e6,
     .help = "Frames to time, 1/60 s apart from --time: 60, or 16 in the small suite."},
    {"warmup", "N", APP_BENCH, FIELD(APP_INTEGER, warmup), .max = 1e6, .initial = "5",
     .help = "Frames to skip first."},
    {"warmup-seconds", "S", APP_BENCH, FIELD(APP_NUMBER, warmup_seconds), .max = 1e9,
     .help = "Then draw untimed for S seconds: 1 in a run that has a duration, and else 0."},
    {"suite", "auto|small|large", APP_BENCH, FIELD(APP_CHOICE, suite), .initial = "auto",
     .help = "Which suite to run. auto is large on a discrete GPU with 4 GiB or more."},
    {"endless", NULL, APP_BENCH, FIELD(APP_FLAG, endless),
     .help = "Run one scene until stopped, and check its picture after every --duration, 10 s by "
             "default."},
    {"baseline", NULL, APP_BENCH, FIELD(APP_FLAG, baseline),
     .help = "Also time the classic way of drawing the same picture."},
    {"sweep", NULL, APP_BENCH, FIELD(APP_FLAG, sweep),
     .help =
         "Scale each scene by powers of ten, to find the largest that holds 60 frames a second."},
    {"tune", NULL, APP_BENCH, FIELD(APP_FLAG, tune),
     .help = "First find the fastest tuning for this device and driver, and save it for bench, "
             "view and saver."},
    {"window", NULL, APP_BENCH, FIELD(APP_FLAG, window),
     .help = "Draw into a window, without waiting for the display if it allows that. Esc ends the "
             "run."},
    {"fullscreen", NULL, APP_BENCH, FIELD(APP_FLAG, fullscreen),
     .help = "The same over a whole monitor, at its size."},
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
    {"display-rate", NULL, APP_SAVER, FIELD(APP_FLAG, display_rate),
     .help = "Draw at the display's refresh rate, or at --max-fps if that is given and lower."},
    {"monitors", "same|each|span", APP_SAVER, FIELD(APP_CHOICE, monitors), .initial = "same",
     .help = "Show the same scene on every monitor, one on each, or one across them."},
    {"black-after", "S", APP_SAVER, FIELD(APP_NUMBER, black_after), .max = 1e9, .initial = "0",
     .help = "Fade to black after S seconds, and draw no more; 0 is never."},
    {"stop", NULL, APP_SAVER, FIELD(APP_FLAG, stop),
     .help = "End the saver that covers the monitors, if one does."},
    {"seed", "N", APP_SAVER, FIELD(APP_INTEGER, seed), .min = 1, .max = UINT32_MAX,
     .help = "Make the same choices on every run."},
    {"report", "S", APP_SAVER, FIELD(APP_NUMBER, report), .min = 0.01, .max = 1e9,
     .help = "Every S seconds, print the frame rate, quality and memory as a line of JSON."},

    {"device", "N|NAME|UUID", ON_A_DEVICE, FIELD(APP_TEXT, device),
     .help = "The Vulkan device. The default is the best GPU, else a CPU driver."},
    {"raster", "auto|compute|hardware", DRAWING, FIELD(APP_CHOICE, raster), .initial = "auto",
     .help = "Recorded in a benchmark's result. Each draws the same picture, by compute shaders."},
    {"lod", "off|on", ON_A_DEVICE, FIELD(APP_CHOICE, lod), .initial = "on",
     .help = "Level of detail; off draws every point and every tooth in view."},
    {"shuffle", "SEED", ON_A_DEVICE, FIELD(APP_INTEGER, shuffle), .max = UINT32_MAX,
     .help = "Submit the work in another order, which must not change the output."},
    {"default-tuning", NULL, DRAWING, FIELD(APP_FLAG, default_tuning),
     .help = "Ignore the tuning that bench --tune saved, as render always does."},
    {"validate", NULL, ON_A_DEVICE, FIELD(APP_FLAG, validate),
     .help = "Use the validation layers, with synchronisation checks. Any message fails the run."},

    {"help", NULL, APP_EVERY_COMMAND, FIELD(APP_FLAG, help), .letter = 'h',
     .help = "Show this help."},
    {"version", NULL, APP_EVERY_COMMAND, FIELD(APP_FLAG, version), .help = "Show the version."},
    {0},
};

_Static_assert(KS_COUNT(app_option_table) <= APP_MOST_OPTIONS, "app_options has no room");
