// Adds a small shape to the planes, a pixel at a time.
#ifndef FILL_GLSL
#define FILL_GLSL

#include "accumulate/sums.glsl"
#include "common/walk.glsl"

// Over the pixels of a box in the current band.
Walk walk_pixels(Box box, uint lane, uint lanes) {
    return walk_begin(box, vec4(0.0, run.band_top, vec2(frame.width, run.band_bottom) - 1.0), lane,
                      lanes);
}

void keep_spill(inout Spill kept, Spill latest) {
    kept = Spill(latest.nibbles != 0u ? latest.index : kept.index, kept.nibbles | latest.nibbles);
}

// `shade` is an expression of `spot` and of `share`, 1 or 0, that gives the pixel's Amounts. A step
// takes three pixels of a column, which share work and hide each other's latency. Carries are rare,
// and end the inner loop, so that it need not deal with them.
#define FILL(walk, shade)                                                                          \
    if (walk_goes_on(walk))                                                                        \
        do {                                                                                       \
            Spill spills[3] = {NO_SPILL, NO_SPILL, NO_SPILL};                                      \
            do {                                                                                   \
                Amounts rows[3];                                                                   \
                UNROLLED (row, 3u) {                                                               \
                    Spot spot = spot_at(walk_place(walk, float(row)));                             \
                    float share = walk_is_inside(walk, float(row)) ? 1.0 : 0.0;                    \
                    rows[row] = shade;                                                             \
                }                                                                                  \
                UNROLLED (row, 3u)                                                                 \
                    keep_spill(spills[row],                                                        \
                               deposit(walk_place(walk, float(row)), rows[row], !HAS(KS_BRIGHT))); \
                walk_step(walk, 3.0);                                                              \
            } while (walk_goes_on(walk) &&                                                         \
                     (spills[0].nibbles | spills[1].nibbles | spills[2].nibbles) == 0u);           \
            carry_over(spills[0], spills[1], spills[2]);                                           \
        } while (walk_goes_on(walk));

#endif
