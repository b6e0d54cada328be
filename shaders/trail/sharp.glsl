// A sudden change of colour or width has a rib just before it and another just after, which move
// with it. Those ribs are numbered by age, two for each stop.
#ifndef SHARP_GLSL
#define SHARP_GLSL

#include "trail/span.glsl"

float stop_rib_age(int number) {
    uint stop = uint(number) / 2u;
    float position = scene_floats(stops_cell() + stop / 4u * KS_STOP_GROUP_CELLS)[stop % 4u];
    return style.lifetime * position * (number % 2 == 0 ? 1.0 - 1e-5 : 1.0 + 1e-5);
}

// The parameter of a span at which one lies.
float stop_rib(Span span, int number) {
    return saturate((span.ages.x - stop_rib_age(number)) / (span.ages.x - span.ages.y));
}

// The number of the first that a span has, and how many. The table ends with a position past 1.
ivec2 count_stop_ribs(Span span) {
    int younger = 0, count = 0, number = 0;
    float age;
    do {
        age = stop_rib_age(number++);
        younger += int(age <= span.ages.y);
        count += int(age > span.ages.y && age < min(span.ages.x, style.lifetime));
    } while (age < style.lifetime);
    return ivec2(younger, count);
}

#endif
