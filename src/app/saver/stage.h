/* Where the saver draws: a host's window, or one of its own on each monitor.
 *
 * It speaks to the window systems directly, because a full-screen GLFW window stops the idle timer
 * on X11 and holds an idle inhibitor on Wayland, and so would keep the screen from locking. */
#ifndef APP_SAVER_STAGE_H
#define APP_SAVER_STAGE_H

#include "app/window/presenter.h"

enum {
    STAGE_MAX_PANES = 16,
    STAGE_NUDGE = 10, /* the pixels that a mouse may drift without ending the saver */
};

/* A pane keeps its place in the array while its monitor stays. A vacant place is all zeros. */
typedef struct stage_pane {
    surface_source source;
    VkExtent2D size;
    double refresh; /* of its monitor, in Hz; 0 if unknown */
    bool visible;   /* a frame drawn now would be seen */
    bool retired;   /* its monitor has gone, or it needs a new window: it waits for `release` */
} stage_pane;

typedef struct app_stage {
    ks_env env;
    stage_pane panes[STAGE_MAX_PANES];
    size_t pane_count; /* the places that have been used, some of which may be vacant again */
    bool over;         /* the user is back, or the window has gone */

    /* Sleeps until an event, a signal or the timeout, and then brings the fields above up to date.
     */
    void (*wait)(struct app_stage *stage, double seconds);
    void (*presented)(struct app_stage *stage, size_t pane); /* may be null */

    /* Destroys a retired pane's window, which must have no Vulkan surface any more. */
    void (*release)(struct app_stage *stage, size_t pane);
    void (*close)(struct app_stage *stage);
} app_stage;

static inline bool stage_is_vacant(const stage_pane *pane) {
    return !pane->source.create;
}

/* For the stages: the first vacant place, which the caller must fill, or null if there is none. */
static inline stage_pane *stage_claim_pane(app_stage *stage) {
    for (size_t i = 0; i < STAGE_MAX_PANES; i++)
        if (stage_is_vacant(&stage->panes[i])) {
            stage->pane_count = KS_MAX(stage->pane_count, i + 1);
            return &stage->panes[i];
        }
    return NULL;
}

/* These set *base even if they fail, unless it could not be allocated. */
ks_result stage_open_window(const ks_host *host, unsigned long id_or_root, app_stage **base);
ks_result stage_open_x11(const ks_host *host, app_stage **base);
ks_result stage_open_wayland(const ks_host *host, app_stage **base);

#endif
