/* A frame cap, and a clock for animation that never leaps. Times are in seconds. */
#ifndef APP_WINDOW_PACER_H
#define APP_WINDOW_PACER_H

#include "base/env.h"

/* A frame that is this late was not slow: the process was stopped, or had nothing to show. */
#define PACER_INTERRUPTION 1.0

typedef struct app_pacer {
    double period; /* 0 is no cap */
    double due, last;
} app_pacer;

/* `fps` 0 is no cap. */
static inline double pacer_period(double fps) {
    return fps > 0 ? 1 / fps : 0;
}

/* The first frame is due at once. */
static inline app_pacer pacer_start(double fps, double now) {
    return (app_pacer){pacer_period(fps), now, now};
}

/* How long to sleep before the next frame. */
static inline double pacer_delay(const app_pacer *pacer, double now) {
    return KS_MAX(pacer->due - now, 0);
}

/* Notes that a frame starts, and gives the time by which to advance the animation. A frame that is
 * a little late keeps the beat; after a longer delay there is no burst to catch up. */
static inline double pacer_tick(app_pacer *pacer, double now) {
    const double step = now - pacer->last, late = now - pacer->due;
    pacer->last = now;
    pacer->due = (late < pacer->period ? pacer->due : now) + pacer->period;
    return late < PACER_INTERRUPTION ? step : KS_MAX(pacer->period, 1.0 / 60);
}

#endif
