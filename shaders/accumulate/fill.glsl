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

#define SHADE_ROW(walk, row, shade, amounts)                 \
    Amounts amounts;                                         \
    {                                                        \
        Spot spot = spot_at(walk_place(walk, row));          \
        float share = walk_is_inside(walk, row) ? 1.0 : 0.0; \
        amounts = shade;                                     \
    }

void keep_spill(inout Spill kept, Spill latest) {
    kept = Spill(latest.nibbles != 0u ? latest.index : kept.index, kept.nibbles | latest.nibbles);
}

// `shade` is an expression of `spot` and of `share`, 1 or 0, that gives the pixel's Amounts. A step
// takes three pixels of a column, which share work and hide each other's latency. Carries are rare,
// and end the inner loop, so that it need not deal with them.
#define FILL(walk, shade)                                                               \
    if (walk_goes_on(walk))                                                             \
        do {                                                                            \
            Spill a = NO_SPILL, b = NO_SPILL, c = NO_SPILL;                             \
            do {                                                                        \
                SHADE_ROW(walk, 0.0, shade, first)                                      \
                SHADE_ROW(walk, 1.0, shade, second)                                     \
                SHADE_ROW(walk, 2.0, shade, third)                                      \
                keep_spill(a, deposit(walk_place(walk, 0.0), first, !HAS(KS_BRIGHT)));  \
                keep_spill(b, deposit(walk_place(walk, 1.0), second, !HAS(KS_BRIGHT))); \
                keep_spill(c, deposit(walk_place(walk, 2.0), third, !HAS(KS_BRIGHT)));  \
                walk_step(walk, 3.0);                                                   \
            } while (walk_goes_on(walk) && (a.nibbles | b.nibbles | c.nibbles) == 0u);  \
            carry_over(a, b, c);                                                        \
        } while (walk_goes_on(walk));

#endif
