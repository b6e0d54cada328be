#include "app/bench/baseline/style.h"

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

static double palette_peak(const ks_palette *palette) {
    double peak = palette->count ? 1e-9 : 1;
    for (uint32_t i = 0; i < 3 * palette->count; i++)
        peak = fmax(peak, palette->colors[i / 3][i % 3]);
    return peak;
}

vec3 trail_tint(const ks_trails_desc *style, uint32_t trail) {
    const ks_palette *palette = &style->palette;
    if (palette->count == 0)
        return (vec3){1, 1, 1};
    const double place =
        style->palette_blend ? trail * (palette->count - 1.0) / fmax(style->count - 1.0, 1) : trail;
    const uint32_t entry = (uint32_t)place;
    const vec3 tint =
        vec3_mix(vec3_load_floats(palette->colors[entry % palette->count]),
                 vec3_load_floats(palette->colors[(entry + 1) % palette->count]), place - entry);
    return vec3_scale(tint, 1 / palette_peak(palette));
}

vec3 trail_fade(const ks_trails_desc *style, double age) {
    return vec3_scale(gradient_light(&style->gradient, age),
                      pow(1 - age, style->fade) / gradient_peak(&style->gradient));
}

vec3 trail_peak(const ks_trails_desc *style) {
    return vec3_scale(vec3_load(style->color), style->intensity * style->opacity *
                                                   gradient_peak(&style->gradient) *
                                                   palette_peak(&style->palette));
}
