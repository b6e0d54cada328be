#version 450
#include "post/cover.glsl"

void main() {
    gl_Position = cover_position();
}
