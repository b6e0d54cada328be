/* Ramps and gradients on the CPU. */
#include "app/bench/baseline/parts.h"

/* How far `position` is from one stop to the next. */
static double progress(double position, double from, double to) {
    return position >= to ? 1 : position <= from ? 0 : (position - from) / (to - from);
}

vec3 gradient_light(const ks_gradient *gradient, double position) {
    if (gradient->count == 0)
        return (vec3){1, 1, 1};
    vec3 color = vec3_load_floats(&gradient->stops[0][1]);
    double alpha = gradient->stops[0][4];
    for (uint32_t i = 1; i < gradient->count; i++) {
        const float *stop = gradient->stops[i];
        const double t = progress(position, gradient->stops[i - 1][0], stop[0]);
        color = vec3_mix(color, vec3_load_floats(&stop[1]), t);
        alpha += (stop[4] - alpha) * t;
    }
    return vec3_scale(color, alpha);
}

double gradient_peak(const ks_gradient *gradient) {
    double peak = gradient->count ? 1e-9 : 1;
    for (uint32_t i = 0; i < gradient->count; i++)
        for (int channel = 1; channel <= 3; channel++)
            peak = fmax(peak, gradient->stops[i][channel]);
    return peak;
}

double ramp_value(const ks_ramp *ramp, double position, double if_empty) {
    double value = ramp->count ? ramp->stops[0][1] : if_empty;
    for (uint32_t i = 1; i < ramp->count; i++)
        value += (ramp->stops[i][1] - value) *
                 progress(position, ramp->stops[i - 1][0], ramp->stops[i][0]);
    return value;
}
