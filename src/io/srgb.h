/* The sRGB transfer function (IEC 61966-2-1), between bytes and linear light. */
#ifndef KS_IO_SRGB_H
#define KS_IO_SRGB_H

#include <math.h>
#include <stdint.h>

static inline double ks_srgb_decode(uint8_t byte) {
    const double x = byte / 255.0;
    return x <= 0.04045 ? x / 12.92 : pow((x + 0.055) / 1.055, 2.4);
}

/* Clamps, and takes NaN as black. */
static inline uint8_t ks_srgb_encode(double light) {
    const double x = fmin(fmax(light, 0), 1);
    return (uint8_t)(255 * (x <= 0.0031308 ? 12.92 * x : 1.055 * pow(x, 1 / 2.4) - 0.055) + 0.5);
}

#endif
