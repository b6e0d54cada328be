#include "app/variation.h"

#include <math.h>

#include "base/hash.h"
#include "base/vec.h"

#define FEW 16.0        /* trails or gears that are the scene itself, and are never thinned */
#define FEW_STRANDS 8.0 /* are drawn side by side, so that fewer would save nothing */
#define MOST_STRANDS 1024.0
#define MOST_COUNT 16777216.0
#define MOST_INTENSITY 1024.0
#define MOST_SPACING 1e7

/* Sets that shared a seed, and so their paths, still do. */
static void reseed(const app_variation *variation, uint32_t *seed) {
    if (variation->reseeds)
        *seed = (uint32_t)(ks_hash_with(variation->seed, *seed) >> 32);
}

/* Gives the factor by which the count did change. */
static double scale_count(uint32_t *count, double factor, uint32_t least) {
    const double before = *count;
    if (before <= FEW)
        return 1;
    *count = (uint32_t)ks_clamp(round(before * factor), fmin(before, fmax(FEW, least)),
                                fmax(before, MOST_COUNT));
    return *count / before;
}

/* More strands are each finer and fainter, so that a set gives the light that it gave. */
static void share_light(ks_trails_desc *trails, double factor) {
    const double finer = pow(factor, -0.25);
    trails->width = ks_clamp(trails->width * finer, 0, KS_HUGE);
    trails->head_size = fmin(trails->head_size / sqrt(finer), 1000);
    trails->intensity = fmin(trails->intensity / (factor * finer), MOST_INTENSITY);
}

/* Gives the factor by which they did change. */
static double scale_strands(ks_trails_desc *trails, double factor) {
    const double before = trails->strands;
    trails->strands = (uint32_t)ks_clamp(FEW_STRANDS * round(before * factor / FEW_STRANDS),
                                         fmin(before, FEW_STRANDS), MOST_STRANDS);
    return trails->strands / before;
}

/* Most of the change goes to the strands of each bundle, since more bundles would fill the gaps
 * that give a scene its structure. */
static void vary_strands(const ks_document_entry *entry, double factor) {
    ks_trails_desc *trails = entry->trails;
    const bool many = entry->wander && entry->wander->count > FEW;
    const double done = scale_strands(trails, many ? cbrt(factor * factor) : factor);
    share_light(
        trails,
        done * (many ? scale_count(&entry->wander->count, factor / done, entry->min_count) : 1));
}

/* Fewer trails burn brighter, to make up some of the light. Bundles that are too few to be thinned
 * lose strands. */
static void vary_wander(const app_variation *variation, const ks_document_entry *entry) {
    reseed(variation, &entry->wander->seed);
    const double factor = scale_count(&entry->wander->count, variation->density, entry->min_count);
    if (factor > 1)
        share_light(entry->trails, factor);
    else
        entry->trails->intensity = fmin(entry->trails->intensity / sqrt(factor), MOST_INTENSITY);
    if (entry->trails->strands > 1 && variation->density < 0.8 * fmin(factor, 1))
        share_light(entry->trails, scale_strands(entry->trails, variation->density / factor));
}

/* A spiral keeps its radius and its light, with coarser or finer grain. */
static void vary_spiral(ks_spiral_desc *spiral, double density) {
    const double factor = scale_count(&spiral->count, density, 0);
    if (factor == 1)
        return;
    spiral->spacing = ks_clamp(spiral->spacing / sqrt(factor), 1e-9, MOST_SPACING);
    spiral->size /= sqrt(factor);
    spiral->growth *= factor;
}

void app_vary(void *user, const ks_document_entry *entry) {
    app_variation *variation = user;
    variation->found_strands |= entry->trails && entry->trails->strands > 1;
    if (entry->trails && entry->trails->strands > 1 && variation->strands != 1)
        vary_strands(entry, variation->strands);
    if (entry->trails && entry->wander)
        vary_wander(variation, entry);
    if (entry->spiral)
        vary_spiral(entry->spiral, variation->density);
    if (entry->gear_field) {
        reseed(variation, &entry->gear_field->seed);
        scale_count(&entry->gear_field->count, variation->density, 0);
    }
}
