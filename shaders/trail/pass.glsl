// Finds the sections of a pass. Needs the ks_trail_pass, and what track.glsl needs.
#ifndef PASS_GLSL
#define PASS_GLSL

#include "trail/track.glsl"

// The last batch that starts at or before a section.
uint batch_of(uint section) {
    uint low = pass.first_batch, high = low + pass.batch_count - 1u;
    do {
        uint middle = (low + high + 1u) / 2u;
        if (load_batch(middle).first_section <= section)
            low = middle;
        else
            high = middle - 1u;
    } while (low < high);
    return low;
}

#endif
