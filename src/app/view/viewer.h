/* The viewer's state, and the parts that share it. */
#ifndef APP_VIEW_VIEWER_H
#define APP_VIEW_VIEWER_H

#include "app/annotate/annotate.h"
#include "app/feeder.h"
#include "app/scene.h"
#include "app/view/shaders.h"
#include "app/view/steering.h"
#include "app/window/window.h"
#include "io/pool.h"

enum {
    VIEWER_TEXT = 1024,
    VIEWER_NAME = 32,
    /* Statistics come from finished frames, so a change takes this many to show in full. */
    VIEWER_SETTLING_FRAMES = PRESENTER_FRAMES + 2,
};

/* The files that a scene was last read from, whether or not that went well. */
typedef struct viewer_sources {
    ks_pool paths;
    uint64_t stamp; /* of them all, as each was about to be read */
} viewer_sources;

typedef struct app_viewer {
    app_state *app;
    ks_env env; /* logs as the program does, and keeps the last error in `error` */
    char error[VIEWER_TEXT];
    GLFWwindow *window;
    app_presenter presenter;
    ks_renderer *renderer;
    app_feeder feeder;
    app_annotator annotator;
    app_canvas canvas;    /* of the overlay */
    double content_scale; /* 1 for a display of about 96 pixels to the inch */
    shader_folder shaders;

    const char *first_name; /* the scene that the command line's overrides are for */
    app_scene scene;
    double thinning; /* the share of its strands that are drawn */
    viewer_sources sources;

    double time;
    double speed; /* scene seconds in one second of viewing */
    bool paused;

    uint32_t camera;
    app_steering steering;
    double shake_start; /* by app_now, so that it works while paused */
    ks_pose pose;       /* of the last frame, steered */
    bool frozen;
    ks_pose frozen_pose;
    double frozen_aspect;

    double cursor[2];
    int last_key;     /* which the next character comes from */
    int placement[4]; /* the window's place and size, to return to from full screen */
    bool hide_overlay, wants_screenshot;
    unsigned frames_owed; /* to draw even though nothing moves */

    char scene_problem[VIEWER_TEXT], shader_problem[VIEWER_TEXT], notice[VIEWER_TEXT];
    double notice_end;
    ks_stats stats;        /* with the times smoothed */
    double frame_seconds;  /* the mean of some recent frames */
    unsigned timed_frames; /* since the scene was loaded */
} app_viewer;

static inline void viewer_touch(app_viewer *viewer) {
    viewer->frames_owed = VIEWER_SETTLING_FRAMES;
}

/* scenes.c. A scene that fails to load leaves the old one, and its error in scene_problem. */
ks_result viewer_load(app_viewer *viewer, const char *name);
void viewer_step_scene(app_viewer *viewer, bool back);
void viewer_watch_scene(app_viewer *viewer);

/* The share of a scene's strands that the device can draw at a usable rate. */
double viewer_thinning(const app_viewer *viewer, const app_scene *scene);

/* The scene time at which playing goes back to the start, or infinity. */
double viewer_loop_end(const app_viewer *viewer);

/* input.c */
typedef struct viewer_key {
    const char *keys, *meaning;
} viewer_key;

extern const viewer_key viewer_keys[]; /* ends with null */
void viewer_listen(app_viewer *viewer);

/* frame.c */
ks_result viewer_draw(app_viewer *viewer);
/* The overlay alone, for the seconds that a driver may take to compile the first frame. */
ks_result viewer_draw_waiting(app_viewer *viewer);
/* kiseki.png if `plain` and there is none, and else the first free name from kiseki-001.png on. */
void viewer_free_name(bool plain, char path[VIEWER_NAME]);
bool viewer_is_shaking(const app_viewer *viewer);

/* overlay.c. Fills the canvas. */
void viewer_lay_out(app_viewer *viewer, const ks_view *view);
void viewer_notify(app_viewer *viewer, const char *format, ...) KS_PRINTF(2, 3);

/* outline.c. Draws the edges of a pose's frustum, as another view sees them. */
void outline_frustum(app_canvas *canvas, const ks_view *view, const ks_pose *pose, double aspect,
                     double width, uint32_t color);

#endif
