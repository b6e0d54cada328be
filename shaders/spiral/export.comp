#version 450
// Points, in spacings about the spiral's own axes.
#include "spiral/point.glsl"

#include "common/export.glsl"

void main() {
    Polar polar = polar_of(min(item_index(), cloud.count));
    vec4 color;
    float height;
    read_stops(polar.radius * cloud.inverse_full_rim, color, height);
    put(local_point(polar, height).xyz, vec3(0.0), color * LIGHT.color, 0u, true);
}
