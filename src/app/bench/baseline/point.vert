#version 450
#include "item.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 color;
layout(location = 0) flat out vec3 light;

void main() {
    gl_Position = to_clip(position);
    gl_PointSize = 1.0;
    light = color * item.color.rgb / (gl_Position.w * gl_Position.w);
}
