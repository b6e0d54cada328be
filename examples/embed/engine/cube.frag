#version 450
layout(location = 0) in vec3 light;
layout(location = 0) out vec4 result;

void main() {
    result = vec4(light, 1.0);
}
