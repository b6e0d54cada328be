/* Double-precision vectors, quaternions and boxes. */
#ifndef KS_BASE_VEC_H
#define KS_BASE_VEC_H

#include <math.h>
#include <stdbool.h>

#define KS_PI 3.14159265358979323846
#define KS_TAU (2 * KS_PI)

/* The greatest coordinate, size or time accepted anywhere. Squares of these still fit a float. */
#define KS_HUGE 1e12

typedef struct vec3 {
    double x, y, z;
} vec3;

typedef struct quat {
    double x, y, z, w;
} quat;

typedef struct box3 {
    vec3 low, high;
} box3;

static inline double ks_radians(double degrees) {
    return degrees * (KS_PI / 180);
}

static inline double ks_degrees(double radians) {
    return radians * (180 / KS_PI);
}

static inline double ks_clamp(double x, double low, double high) {
    return x < low ? low : x > high ? high : x;
}

/* Splits a number into two floats whose sum is nearer to it than either. */
static inline void ks_split(double x, float *high, float *low) {
    *high = (float)x;
    *low = (float)(x - *high);
}

static inline double ks_fract(double x) {
    return x - floor(x);
}

/* False for NaN too. */
static inline bool ks_in_range(double x) {
    return fabs(x) <= KS_HUGE;
}

static inline vec3 vec3_load(const double v[3]) {
    return (vec3){v[0], v[1], v[2]};
}

static inline vec3 vec3_load_floats(const float v[3]) {
    return (vec3){v[0], v[1], v[2]};
}

static inline void vec3_store(vec3 v, double out[3]) {
    out[0] = v.x;
    out[1] = v.y;
    out[2] = v.z;
}

static inline void vec3_store_floats(vec3 v, float out[3]) {
    out[0] = (float)v.x;
    out[1] = (float)v.y;
    out[2] = (float)v.z;
}

static inline bool vec3_in_range(vec3 v) {
    return ks_in_range(v.x) && ks_in_range(v.y) && ks_in_range(v.z);
}

static inline bool vec3_equal(vec3 a, vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline vec3 vec3_add(vec3 a, vec3 b) {
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3 vec3_sub(vec3 a, vec3 b) {
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3 vec3_mul(vec3 a, vec3 b) {
    return (vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline vec3 vec3_scale(vec3 v, double s) {
    return (vec3){v.x * s, v.y * s, v.z * s};
}

/* a + b * s */
static inline vec3 vec3_add_scaled(vec3 a, vec3 b, double s) {
    return vec3_add(a, vec3_scale(b, s));
}

static inline vec3 vec3_mix(vec3 a, vec3 b, double t) {
    return vec3_add_scaled(a, vec3_sub(b, a), t);
}

static inline double vec3_dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 vec3_cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec3_length(vec3 v) {
    return sqrt(vec3_dot(v, v));
}

static inline double vec3_distance(vec3 a, vec3 b) {
    return vec3_length(vec3_sub(a, b));
}

/* The unit vector along v, or `fallback` if v has no direction. */
static inline vec3 vec3_unit_or(vec3 v, vec3 fallback) {
    const double length = vec3_length(v);
    return length > 1e-150 ? vec3_scale(v, 1 / length) : fallback;
}

static inline vec3 vec3_unit(vec3 v) {
    return vec3_unit_or(v, (vec3){0, 0, 0});
}

/* Some unit vector at right angles to the unit vector v. */
static inline vec3 vec3_perpendicular(vec3 v) {
    return vec3_unit(vec3_cross(fabs(v.y) < 0.9 ? (vec3){0, 1, 0} : (vec3){0, 0, 1}, v));
}

static inline quat quat_load(const double q[4]) {
    const double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    return (quat){q[0] / length, q[1] / length, q[2] / length, q[3] / length};
}

static inline void quat_store(quat q, double out[4]) {
    vec3_store((vec3){q.x, q.y, q.z}, out);
    out[3] = q.w;
}

static inline quat quat_about(vec3 unit_axis, double radians) {
    const vec3 v = vec3_scale(unit_axis, sin(radians / 2));
    return (quat){v.x, v.y, v.z, cos(radians / 2)};
}

/* The rotation b, then a. */
static inline quat quat_mul(quat a, quat b) {
    return (quat){
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
        a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
        a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
    };
}

static inline quat quat_inverse(quat unit) {
    return (quat){-unit.x, -unit.y, -unit.z, unit.w};
}

static inline vec3 quat_rotate(quat q, vec3 v) {
    const vec3 axis = {q.x, q.y, q.z};
    return vec3_add_scaled(v, vec3_cross(axis, vec3_add_scaled(vec3_cross(axis, v), v, q.w)), 2);
}

static inline box3 box3_empty(void) {
    return (box3){{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
}

static inline bool box3_is_empty(box3 box) {
    return box.low.x > box.high.x;
}

static inline box3 box3_around(vec3 center, vec3 reach) {
    return (box3){vec3_sub(center, reach), vec3_add(center, reach)};
}

static inline box3 box3_union(box3 a, box3 b) {
    return (box3){
        {a.low.x < b.low.x ? a.low.x : b.low.x, a.low.y < b.low.y ? a.low.y : b.low.y,
         a.low.z < b.low.z ? a.low.z : b.low.z},
        {a.high.x > b.high.x ? a.high.x : b.high.x, a.high.y > b.high.y ? a.high.y : b.high.y,
         a.high.z > b.high.z ? a.high.z : b.high.z},
    };
}

static inline box3 box3_with(box3 box, vec3 point) {
    return box3_union(box, (box3){point, point});
}

static inline vec3 box3_center(box3 box) {
    return vec3_mix(box.low, box.high, 0.5);
}

/* How far a box reaches from its centre along a direction. */
static inline double box3_reach(box3 box, vec3 direction) {
    const vec3 size = vec3_sub(box.high, box.low);
    return 0.5 * vec3_dot(size, (vec3){fabs(direction.x), fabs(direction.y), fabs(direction.z)});
}

static inline double box3_radius(box3 box) {
    return vec3_distance(box.low, box.high) / 2;
}

#endif
