/* A set's style, as its shaders read it. */
#ifndef KS_RENDER_TRAILS_STYLE_H
#define KS_RENDER_TRAILS_STYLE_H

#include "render/stops.h"
#include "scene/trail_set.h"

enum {
    KS_MOST_STYLE_CELLS = KS_STYLE_CELLS + KS_MAX_STOPS + sizeof(ks_stops) / KS_CELL_BYTES
};

/* The ks_style of its ribbons with its palette and stops, and then the same for any heads. */
typedef struct ks_style_cells {
    uint32_t count;
    uint32_t heads; /* where theirs starts, or 0 */
    float peak;     /* no fragment of the set has more light in a channel, before pre_exposure */
    bool sharp;     /* as in its ks_style */
    vec4 cells[2 * KS_MOST_STYLE_CELLS];
} ks_style_cells;

void ks_style_pack(const ks_trail_set *set, ks_style_cells *packed);

/* As in ks_style. */
float ks_style_tiles(const ks_trails_desc *desc);
double ks_style_eddy_rate(const ks_trails_desc *desc);
float ks_style_strand_frequency(const ks_trails_desc *desc);

/* Whether its texture repeats along it. */
bool ks_style_repeats(const ks_trails_desc *desc);

/* The variant of the shaders for its ribbons or its heads, as far as the set decides it. */
uint64_t ks_style_variant(const ks_trail_set *set, bool textured, bool heads);

#endif
