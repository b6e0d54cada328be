/* Ramps, gradients and palettes on the CPU. */
#ifndef APP_BENCH_BASELINE_STYLE_H
#define APP_BENCH_BASELINE_STYLE_H

#include <kiseki/trails.h>

#include "base/vec.h"

/* A gradient's colour times its alpha, and the greatest channel that this can have. */
vec3 gradient_light(const ks_gradient *gradient, double position);
double gradient_peak(const ks_gradient *gradient);

double ramp_value(const ks_ramp *ramp, double position, double if_empty);

/* A set's light is the product of three factors. The first two have channels from 0 to 1: one is of
 * the trail, one of the age from 0 to 1, and the last is of the whole set. */
vec3 trail_tint(const ks_trails_desc *style, uint32_t trail);
vec3 trail_fade(const ks_trails_desc *style, double age);
vec3 trail_peak(const ks_trails_desc *style);

#endif
