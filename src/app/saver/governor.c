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
#define HARD_ROUNDS 6 /* of slight overruns in a row, before a drastic step */

saver_quality governor_quality(unsigned level, uint32_t side) {
    saver_quality quality = {.resolution = 1, .density = 1, .antialias = true};
    for (unsigned i = 0; i < level && !quality.lowest; i++) {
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

static int compare(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static void lower(saver_governor *governor, double overrun, uint32_t side) {
    const saver_quality next = governor_quality(governor->level + 1, side);
    const double patience = governor->hard_rounds < HARD_ROUNDS ? 2 : 1; /* for a passing load */
    if (!next.lowest && overrun > (next.drastic ? DRASTIC_OVERRUN * patience : 1)) {
        governor->level++;
        governor->hard_rounds = 0;
    }
}

void governor_observe(saver_governor *governor, double cost, double budget, uint32_t side) {
    governor->samples[governor->sample_count++] = cost;
    if (governor->sample_count < GOVERNOR_SAMPLES)
        return;
    /* The median, since a frame that compiles a shader says nothing of the next. */
    qsort(governor->samples, GOVERNOR_SAMPLES, sizeof(double), compare);
    governor->cost = governor->samples[GOVERNOR_SAMPLES / 2];
    governor->sample_count = 0;

    const double load = governor->cost / budget;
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
