/* Trades quality for time, so that a slow device still holds its frame rate. */
#ifndef APP_SAVER_GOVERNOR_H
#define APP_SAVER_GOVERNOR_H

#include "base/env.h"

enum {
    GOVERNOR_SAMPLES = 9
};

typedef struct saver_quality {
    double resolution; /* the fraction of the window's width and height that is drawn */
    double density;
    bool antialias; /* of gears, which a CPU driver is slow at */
    bool drastic;   /* it spoils the look, and is worth that only if the motion is spoiled too */
    bool lowest;
} saver_quality;

/* Each level is cheaper than the one before, and 0 is the best. `side` is the window's shorter one,
 * in pixels. */
saver_quality governor_quality(unsigned level, uint32_t side);

/* One scene's record. Zeroed, it starts at the best level. */
typedef struct saver_governor {
    unsigned level;
    double cost; /* of a typical recent frame, in seconds */
    double samples[GOVERNOR_SAMPLES];
    size_t sample_count;
    unsigned easy_rounds, hard_rounds;
    bool hoped; /* in this turn of the scene, it has tried once to undo a drastic step */
} saver_governor;

/* Notes the seconds of work in a frame, where `budget` is the most that would hold the rate. */
void governor_observe(saver_governor *governor, double cost, double budget, uint32_t side);

#endif
