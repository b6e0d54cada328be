/* Draws the show in one pane of the stage. */
#ifndef APP_SAVER_SCREEN_H
#define APP_SAVER_SCREEN_H

#include "app/saver/show.h"
#include "app/saver/stage.h"

/* The picture of one act, kept for stretching or blending. */
typedef struct screen_layer {
    ks_gpu_image image;
    uint64_t act; /* the number of the act that it holds */
} screen_layer;

typedef struct saver_screen {
    app_presenter presenter;
    ks_renderer *renderer; /* null while it is closed */
    screen_layer layers[2];
    double credit;    /* the frames owed to the current act, while the two take turns */
    VkExtent2D drawn; /* the size at which the current act was last drawn */
} saver_screen;

/* It must not move. Closing is safe after a failure, zeroed, or twice, and returns as
 * app_device_close does. */
ks_result screen_open(saver_screen *screen, app_state *app, const stage_pane *pane);
ks_result screen_close(saver_screen *screen, ks_result result);

/* Shows a frame and waits for it. *cost is zero if the window took no
 * frame. If `hurried`, a fade draws only one of its two acts anew. */
ks_result screen_draw(saver_screen *screen, VkExtent2D size, saver_show *show, bool hurried,
                      saver_cost *cost);

#endif
