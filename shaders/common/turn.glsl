// Trigonometry to float precision. Vulkan promises sin and cos only to 2^-11.
#ifndef TURN_GLSL
#define TURN_GLSL

#include "common/frame.glsl"

// Sine and cosine of an angle given as a 32-bit fraction of a turn.
vec2 sin_cos(uint phase) {
    uint quadrant = (phase + 0x20000000u) >> 30;
    float x = float(int(phase - (quadrant << 30))) * (TAU / 4294967296.0);
    float xx = x * x;
    float s = x + x * xx * (-1.0 / 6.0 + xx * (1.0 / 120.0 + xx * (-1.0 / 5040.0 + xx / 362880.0)));
    float c = 1.0 + xx * (-0.5 + xx * (1.0 / 24.0 + xx * (-1.0 / 720.0 + xx / 40320.0)));
    vec2 v = (quadrant & 1u) != 0u ? vec2(c, -s) : vec2(s, c);
    return (quadrant & 2u) != 0u ? -v : v;
}

uint phase_of(float turns) {
    return uint(int((turns - round(turns)) * 2147483648.0)) << 1;
}

// The angle of a point with x > 0 and y >= 0: halved twice, then a short series.
float arc_tangent(float y, float x) {
    x += length(vec2(x, y));
    float t = y / (x + length(vec2(x, y)));
    float sum = 0.0;
    for (float k = 15.0; k > 0.0; k -= 2.0)
        sum = 1.0 / k - t * t * sum;
    return 4.0 * t * sum;
}

#endif
