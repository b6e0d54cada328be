#include "app/saver/governor.h"

#include <math.h>
#include <stdlib.h>

#define RESOLUTION_STEP 0.75
#define DENSITY_STEP 0.6
#define SHARP_SIDE 540.0 /* pixels: below this, blur shows more than sparseness does */
#define LEAST_DENSITY 0.2
#define LEAST_SIDE 200.0
#define DRASTIC_OVERRUN 1.5 /* of the budget: 20 frames a second in place of 30 */
#define EASY_SHARE 0.55     /* of the budget: with less, the next level up would fit too */
#define HOPEFUL_SHARE 0.95  /* with less it may, since presenting costs the same at any level */
#define EASY_ROUNDS 8
#define HARD_ROUNDS 6    /* of slight overruns in a row, before a drastic step */
#define RICH_STEP 2.0    /* in strands, and so at most in time, from one level to a richer one */
#define RICH_MARGIN 1.25 /* on that, for a scene whose cost comes and goes */
#define RICH_ROUNDS 3    /* in a row with room for more, or with too little */
#define MOST_LEAP 3      /* levels */
#define RETRY_SHARE 0.6

/* The effects come first, and then more strands. What has none grows twice as dense in all. */
static saver_quality rich_quality(int level) {
    const double density = pow(2, (double)(level + 1) / (GOVERNOR_RICHEST + 1));
    return (saver_quality){.resolution = 1,
                           .density = density,
                           .strands = pow(RICH_STEP, -1 - level) / density,
                           .effects = true,
                           .antialias = true};
}

saver_quality governor_quality(int level, uint32_t side) {
    if (level < 0)
        return rich_quality(level);
    saver_quality quality = {.resolution = 1, .density = 1, .strands = 1, .antialias = true};
    for (int i = 0; i < level && !quality.lowest; i++) {
        const double drawn = quality.resolution * side;
        if (drawn > 1.1 * SHARP_SIDE) {
            quality.resolution = fmax(drawn * RESOLUTION_STEP, SHARP_SIDE) / side;
        } else if (quality.antialias) {
            quality.antialias = false;
        } else if (quality.density * DENSITY_STEP >= LEAST_DENSITY) {
            quality.density *= DENSITY_STEP;
        } else if (drawn * RESOLUTION_STEP >= LEAST_SIDE) {
            quality.resolution *= RESOLUTION_STEP;
            quality.drastic = true;
        } else {
            quality.lowest = true;
        }
    }
    return quality;
}

int governor_level_for_a_cpu(uint32_t side) {
    int level = 0;
    while (side > 1.1 * SHARP_SIDE && governor_quality(level, side).density > 0.5)
        level++;
    return level;
}

static int compare(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* A frame that compiles a shader says nothing of the next. */
static double median(double samples[GOVERNOR_SAMPLES]) {
    qsort(samples, GOVERNOR_SAMPLES, sizeof *samples, compare);
    return samples[GOVERNOR_SAMPLES / 2];
}

static void lower(saver_governor *governor, double overrun, uint32_t side) {
    const saver_quality next = governor_quality(governor->level + 1, side);
    const double patience = governor->hard_rounds < HARD_ROUNDS ? 2 : 1; /* for a passing load */
    if (!next.lowest && overrun > (next.drastic ? DRASTIC_OVERRUN * patience : 1)) {
        governor->level++;
        governor->hard_rounds = 0;
    }
}

/* `load` is the elapsed part of the budget. */
static void hold_rate(saver_governor *governor, double load, uint32_t side) {
    governor->hard_rounds = load > DRASTIC_OVERRUN ? governor->hard_rounds + 1 : 0;
    lower(governor, load, side);
    lower(governor, load / 2, side); /* two levels at once, if one cannot be enough */
    const bool drastic = governor_quality(governor->level, side).drastic;
    const bool hopeful = drastic && !governor->hoped;
    const double share = hopeful ? HOPEFUL_SHARE : EASY_SHARE * (drastic ? DRASTIC_OVERRUN : 1);
    governor->easy_rounds = load < share ? governor->easy_rounds + 1 : 0;
    if (governor->easy_rounds == EASY_ROUNDS) {
        governor->level -= governor->level > 0;
        governor->easy_rounds = 0;
        governor->hoped |= drastic;
    }
}

/* The levels that there is room to climb, when work takes `share` of the spare time. */
static int headroom(saver_governor *governor, double share) {
    if (governor->refused && governor->level == governor->refused + 1) {
        governor->refused_share = governor->refused_share > 0 ? governor->refused_share : share;
        governor->refused = share < RETRY_SHARE * governor->refused_share ? 0 : governor->refused;
    }
    const int richest = governor->refused ? governor->refused + 1 : GOVERNOR_RICHEST;
    const int leap = governor->level == 0 ? 1 : MOST_LEAP; /* effects may cost anything */
    const double steps = -log(RICH_MARGIN * share) / log(RICH_STEP);
    return (int)fmax(fmin(steps, KS_MIN(leap, governor->level - richest)), 0);
}

static void spend_share(saver_governor *governor, double share, double load) {
    const bool over = governor->level < 0 && (share > 1 || load > 1);
    const int steps = over ? 0 : headroom(governor, share);
    governor->hard_rounds = over ? governor->hard_rounds + 1 : 0;
    governor->easy_rounds = steps > 0 ? governor->easy_rounds + 1 : 0;
    if (over && (governor->hard_rounds >= RICH_ROUNDS || load > 1)) {
        governor->refused = governor->level++;
        governor->refused_share = 0;
        governor->hard_rounds = 0;
    } else if (governor->easy_rounds >= RICH_ROUNDS) {
        governor->level -= steps;
        governor->easy_rounds = 0;
    }
}

void governor_observe(saver_governor *governor, saver_cost cost, saver_budget budget) {
    const bool frugal = budget.spare == 0;
    if (frugal)
        governor->level = KS_MAX(governor->level, 0);
    governor->elapsed[governor->sample_count] = cost.elapsed;
    governor->busy[governor->sample_count++] = cost.busy;
    if (governor->sample_count < GOVERNOR_SAMPLES)
        return;
    governor->sample_count = 0;
    governor->cost = median(governor->elapsed);
    const double load = governor->cost / budget.seconds;
    if (budget.seconds == 0)
        governor->level = 0;
    else if (governor->level < 0 || (governor->level == 0 && load <= 1 && !frugal))
        spend_share(governor, median(governor->busy) / budget.spare, load);
    else
        hold_rate(governor, load, budget.side);
}
