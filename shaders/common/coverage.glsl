// Shapes on the screen, and how much of a pixel they cover.
#ifndef COVERAGE_GLSL
#define COVERAGE_GLSL

#include "common/frame.glsl"

// A rectangle that holds the centre of every pixel that a shape touches.
struct Box {
    vec2 center;
    vec2 axis;  // a unit vector
    vec2 reach; // half of its length along the axis, and of its width
};

// Half of the size of the upright rectangle around it.
vec2 box_reach(Box box) {
    return abs(box.axis) * box.reach.x + abs(box.axis.yx) * box.reach.y;
}

// The box along an axis that holds a quad, and half a pixel around it.
Box box_around(vec2 a, vec2 b, vec2 c, vec2 d, vec2 axis) {
    mat2 turn = mat2(axis, perpendicular(axis));
    b = (b - a) * turn;
    c = (c - a) * turn;
    d = (d - a) * turn;
    vec2 low = min(min(vec2(0.0), b), min(c, d)), high = max(max(vec2(0.0), b), max(c, d));
    return Box(a + turn * (0.5 * (low + high)), axis,
               0.5 * (high - low + abs(axis.x) + abs(axis.y)));
}

// The signed area of the unit square that lies to the left of an edge, within the edge's rows.
float area_beside(vec2 a, vec2 b) {
    float top = saturate(a.y), bottom = saturate(b.y);
    float rise = b.y - a.y;
    float slope = (b.x - a.x) / (abs(rise) > 1e-9 ? rise : 1e-9);
    float x0 = a.x + (top - a.y) * slope, x1 = a.x + (bottom - a.y) * slope;
    float low = min(x0, x1), high = max(x0, x1);
    float inside = (saturate(high) - saturate(low)) * 0.5 * (saturate(high) + saturate(low));
    float beyond = max(high - max(low, 1.0), 0.0);
    float mean = high - low > 1e-5 ? (inside + beyond) / (high - low) : saturate(low);
    return (bottom - top) * mean;
}

// The exact area of a quad inside the unit square. Its sides may cross.
float quad_area(vec2 a, vec2 b, vec2 c, vec2 d) {
    float area = abs(area_beside(a, b) + area_beside(b, c) + area_beside(c, d) + area_beside(d, a));
    return area > 1e-6 ? area : 0.0;
}

// The integral, from the middle to `x`, of a profile that is 1 inside and falls as a smoothstep
// over the outer `softness` of the radius.
float soft_integral(float x, float radius, float softness) {
    float inside = min(abs(x), radius), soft = softness * radius;
    float t = saturate((inside - radius) * (1.0 / max(soft, 1e-20)) + 1.0);
    inside -= soft * t * t * t * (1.0 - 0.5 * t);
    return x < 0.0 ? -inside : inside;
}

// These give the mean of a profile over a window that is 1 wide, about an `x` that is not negative.
float soft_mean(float x, float radius, float softness) {
    return max(soft_integral(x + 0.5, radius, softness) - soft_integral(x - 0.5, radius, softness),
               0.0);
}

float flat_mean(float x, float radius) {
    return clamp(radius + 0.5 - x, 0.0, min(2.0 * radius, 1.0));
}

#endif
