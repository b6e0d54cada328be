#version 450
#include "item.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 color;
layout(location = 0) out vec4 light; // w runs from -1 to 1 across the ribbon

void main() {
    light = vec4(color * item.color.rgb, float(gl_VertexIndex & 1) * 2.0 - 1.0);
    gl_Position = to_clip(position);
}
