#version 450
// Points, in spacings about the spiral's own axes.
#include "common/bindings.glsl"

layout(local_size_x = KS_GROUP) in;
READS_FRAME;
READS_PUSH(ks_export_range, range);
READS_SCENE;
WRITES_EXPORT;

#include "common/export.glsl"
#include "spiral/point.glsl"

void main() {
    open_cloud(0u);
    Polar polar = polar_of(min(item_index(), cloud.count));
    vec4 color;
    float height;
    plain_style_at(polar.radius, color, height);
    put(local_point(polar, height).xyz, vec3(0.0), color, 0u, true);
}
