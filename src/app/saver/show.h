/* What the saver is showing: one scene, or two while the first fades into the second. */
#ifndef APP_SAVER_SHOW_H
#define APP_SAVER_SHOW_H

#include "app/saver/playlist.h"

/* One turn of a scene. */
typedef struct saver_act {
    playlist_entry *entry;
    app_scene scene;
    uint64_t number; /* counts the acts from 1 */
    uint64_t seed;
    double time;
    saver_quality quality;
} saver_act;

typedef struct saver_show {
    app_state *app;
    saver_playlist playlist;
    size_t next; /* entry */
    uint64_t random;
    saver_act current, leaving;
    double remaining;    /* seconds until the next scene starts to arrive */
    double fade_seconds; /* of the fade that is under way */
    double faded;        /* from 0 to 1, where `leaving` has left */
} saver_show;

/* Safe to close after a failure, or zeroed. */
ks_result show_open(saver_show *show, app_state *app);
void show_close(saver_show *show);

/* Moves on by some seconds of viewing. `side` is as for governor_quality. */
void show_advance(saver_show *show, double seconds, uint32_t side);

static inline bool show_is_fading(const saver_show *show) {
    return show->faded < 1;
}

/* How much of the picture is the current act. */
static inline double show_arrived(const saver_show *show) {
    return show->faded * show->faded * (3 - 2 * show->faded);
}

#endif
