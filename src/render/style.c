#include "render/style.h"

#include "base/vec.h"

#define TOLERANCE 0.004
#define MOST_STEPS 256.0 /* which a sudden change of colour takes */

/* One column of a ramp or a gradient, whose rows start with their position. */
typedef struct column {
    const float *rows;
    size_t count, stride, index;
} column;

static double peak_of(column c) {
    double peak = 1e-30;
    for (size_t i = 0; i < c.count; i++)
        peak = fmax(peak, c.rows[i * c.stride + c.index]);
    return peak;
}

static double slope_after(column c, size_t i) {
    if (i + 1 == c.count)
        return 0;
    const float *row = &c.rows[i * c.stride], *next = row + c.stride;
    return (next[c.index] - row[c.index]) / fmax(next[0] - row[0], 1e-9);
}

/* A chord of length h misses a corner by its change of slope times h / 4, and a curve by its second
 * derivative times h^2 / 8. A slope curves when a fade or another slope multiplies it. */
static double column_steps(column c, double peak, double fade) {
    double steps = 0, before = 0;
    for (size_t i = 0; i < c.count; i++) {
        const double age = c.rows[i * c.stride], slope = slope_after(c, i) / peak;
        const double corner = age > 0 && age < 1 ? fabs(slope - before) * pow(1 - age, fade) : 0;
        const double curve = 2 * fmax(fade, 1) * fabs(slope);
        steps = fmax(steps, fmax(corner / (4 * TOLERANCE), sqrt(curve / (8 * TOLERANCE))));
        before = slope;
    }
    return steps;
}

/* x^p curves most at 1 if p is above 2, and otherwise at 0. */
static double fade_steps(double p) {
    if (p == 0 || p == 1)
        return 0;
    const double sag = fabs(p - 1) * pow(p, p / (1 - p));
    return p < 2 ? pow(sag / TOLERANCE, 1 / p) : sqrt(p * (p - 1) / (8 * TOLERANCE));
}

double ks_style_steps(const ks_trails_desc *desc) {
    const column width = {(const float *)desc->width_curve.stops, desc->width_curve.count, 2, 1};
    column channels[4];
    for (size_t i = 0; i < 4; i++)
        channels[i] = (column){(const float *)desc->gradient.stops, desc->gradient.count, 5, i + 1};
    const double light =
        fmax(peak_of(channels[0]), fmax(peak_of(channels[1]), peak_of(channels[2])));

    double steps = fmax(fade_steps(desc->fade), column_steps(width, peak_of(width), 0));
    for (size_t i = 0; i < 4; i++)
        steps = fmax(steps,
                     column_steps(channels[i], i < 3 ? light : peak_of(channels[i]), desc->fade));
    return fmin(steps, MOST_STEPS);
}
