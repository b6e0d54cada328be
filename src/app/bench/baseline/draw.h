/* What the baseline tells its shaders, shared by C and GLSL. */
#ifndef APP_BENCH_BASELINE_DRAW_H
#define APP_BENCH_BASELINE_DRAW_H

#include "common/layout.h"

#define BASELINE_SOFT 1u /* a variant of strip.frag */

struct baseline_item {
    vec4 to_clip[4], to_view[3]; /* rows */
    vec4 color;                  /* multiplies the vertices' */
    float softness;
    float seconds; /* since the baseline was made */
};

#endif
