/* Cubic Bezier spans. shaders/trail/curve.glsl makes the same curves on the GPU. */
#ifndef KS_GEOMETRY_CUBIC_H
#define KS_GEOMETRY_CUBIC_H

#include "base/vec.h"

typedef struct ks_cubic {
    vec3 p[4];
} ks_cubic;

ks_cubic ks_cubic_line(vec3 from, vec3 to);

/* The centripetal Catmull-Rom span from `from` to `to` (Yuksel, Schaefer and Keyser, 2011).
 * A neighbour equal to the end beside it is absent, and that end follows a parabola. */
ks_cubic ks_cubic_smooth(vec3 before, vec3 from, vec3 to, vec3 after);

vec3 ks_cubic_position(const ks_cubic *cubic, double s);
vec3 ks_cubic_velocity(const ks_cubic *cubic, double s);

/* The unit tangent; where the velocity vanishes, its limit. Zero if the span is one point. */
vec3 ks_cubic_tangent(const ks_cubic *cubic, double s);

/* The part between two parameters. */
ks_cubic ks_cubic_part(const ks_cubic *cubic, double from, double to);

/* Arc length between two parameters, by five-point Gauss-Legendre quadrature. */
double ks_cubic_length(const ks_cubic *cubic, double from, double to);

#endif
