#version 450
// Clears the hardware's sums. It is drawn only after a frame that wrote to them.
layout(location = 0) out vec4 result;

void main() {
    result = vec4(0.0);
}
