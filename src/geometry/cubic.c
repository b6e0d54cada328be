#include "geometry/cubic.h"

ks_cubic ks_cubic_line(vec3 from, vec3 to) {
    return (ks_cubic){{from, vec3_mix(from, to, 1.0 / 3), vec3_mix(from, to, 2.0 / 3), to}};
}

/* The velocity at the end that `chord` shares with `other`, per unit of the chord's parameter. */
static vec3 knot_velocity(vec3 chord, vec3 other) {
    const double own = sqrt(vec3_length(chord));
    const double theirs = sqrt(vec3_length(other));
    return vec3_scale(vec3_add_scaled(vec3_scale(chord, theirs), other, own * own / theirs),
                      1 / (own + theirs));
}

ks_cubic ks_cubic_smooth(vec3 before, vec3 from, vec3 to, vec3 after) {
    const vec3 chord = vec3_sub(to, from);
    const bool has_before = vec3_distance(before, from) > 0;
    const bool has_after = vec3_distance(to, after) > 0;
    vec3 start = has_before ? knot_velocity(chord, vec3_sub(from, before)) : chord;
    vec3 end = has_after ? knot_velocity(chord, vec3_sub(after, to)) : chord;
    if (!has_before)
        start = vec3_sub(vec3_scale(chord, 2), end);
    if (!has_after)
        end = vec3_sub(vec3_scale(chord, 2), start);
    return (ks_cubic){
        {from, vec3_add_scaled(from, start, 1.0 / 3), vec3_add_scaled(to, end, -1.0 / 3), to}};
}

vec3 ks_cubic_position(const ks_cubic *cubic, double s) {
    const vec3 *p = cubic->p;
    const vec3 middle = vec3_mix(p[1], p[2], s);
    return vec3_mix(vec3_mix(vec3_mix(p[0], p[1], s), middle, s),
                    vec3_mix(middle, vec3_mix(p[2], p[3], s), s), s);
}

vec3 ks_cubic_velocity(const ks_cubic *cubic, double s) {
    const vec3 *p = cubic->p;
    const vec3 middle = vec3_sub(p[2], p[1]);
    return vec3_scale(vec3_mix(vec3_mix(vec3_sub(p[1], p[0]), middle, s),
                               vec3_mix(middle, vec3_sub(p[3], p[2]), s), s),
                      3);
}

vec3 ks_cubic_tangent(const ks_cubic *cubic, double s) {
    const vec3 velocity = ks_cubic_velocity(cubic, s);
    const vec3 nearby = ks_cubic_velocity(cubic, s < 0.5 ? s + 1e-6 : s - 1e-6);
    return vec3_unit(vec3_length(velocity) > 1e-3 * vec3_length(nearby) ? velocity : nearby);
}

ks_cubic ks_cubic_part(const ks_cubic *cubic, double from, double to) {
    const vec3 start = ks_cubic_position(cubic, from);
    const vec3 end = ks_cubic_position(cubic, to);
    const double third = (to - from) / 3;
    return (ks_cubic){{start, vec3_add_scaled(start, ks_cubic_velocity(cubic, from), third),
                       vec3_add_scaled(end, ks_cubic_velocity(cubic, to), -third), end}};
}

double ks_cubic_length(const ks_cubic *cubic, double from, double to) {
    static const double nodes[] = {0, -0.5384693101056831, 0.5384693101056831, -0.9061798459386640,
                                   0.9061798459386640};
    static const double weights[] = {0.5688888888888889, 0.4786286704993665, 0.4786286704993665,
                                     0.2369268850561891, 0.2369268850561891};
    const double half = (to - from) / 2;
    double sum = 0;
    for (int i = 0; i < 5; i++)
        sum += weights[i] * vec3_length(ks_cubic_velocity(cubic, from + half * (1 + nodes[i])));
    return sum * half;
}
