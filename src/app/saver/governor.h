/* Trades quality for time, so that a slow device holds its frame rate and a fast one shows what it
 * can do. */
#ifndef APP_SAVER_GOVERNOR_H
#define APP_SAVER_GOVERNOR_H

#include "base/env.h"

enum {
    GOVERNOR_SAMPLES = 9,
    GOVERNOR_RICHEST = -9, /* level */
};

/* Of the device's time: the most that it spends above level 0, so that its fans stay quiet. */
#define GOVERNOR_SHARE (1.0 / 3)

typedef struct saver_quality {
    double resolution; /* the fraction of the window's width and height that is drawn */
    double density;
    double strands; /* a factor on what a CPU driver can draw */
    bool effects;   /* depth of field, the light of trails on gears, and occlusion */
    bool antialias; /* of gears, which a CPU driver is slow at */
    bool drastic;   /* it spoils the look, and is worth that only if the motion is spoiled too */
    bool lowest;
} saver_quality;

/* Each level is cheaper than the one before. A scene starts at 0, and those below that are for
 * devices with time to spare. `side` is the window's shorter one, in pixels. */
saver_quality governor_quality(int level, uint32_t side);

/* Where a CPU driver starts a scene that it has not timed, since level 0 may take it a second: with
 * a large picture made smaller, and two steps thinner. */
int governor_level_for_a_cpu(uint32_t side);

/* The seconds that a frame took, from its start to its end, and those in which work was done. */
typedef struct saver_cost {
    double elapsed, busy;
} saver_cost;

typedef struct saver_budget {
    double seconds; /* the most that would hold the rate; with 0 there is none, and it stays at 0 */
    double spare;   /* the most that work may take above level 0; with 0, it stays at or below */
    uint32_t side;
} saver_budget;

/* One scene's record. Zeroed, it starts at level 0. */
typedef struct saver_governor {
    int level;
    double cost; /* elapsed in a typical recent frame */
    double elapsed[GOVERNOR_SAMPLES], busy[GOVERNOR_SAMPLES];
    size_t sample_count;
    unsigned easy_rounds, hard_rounds;
    bool hoped; /* in this turn of the scene, it has tried once to undo a drastic step */

    /* The latest level that was too rich, or 0. It is tried again only once the level after it
     * takes much less than `refused_share` of the spare time. */
    int refused;
    double refused_share;
} saver_governor;

void governor_observe(saver_governor *governor, saver_cost cost, saver_budget budget);

#endif
