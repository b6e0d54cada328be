#version 450
// One triangle over the whole viewport, which carries the constants of the resolve. A CPU driver
// reads those far faster as flat inputs than from a uniform block.
#include "shared/layout.h"

layout(binding = KS_BIND_PASS) uniform Grade {
    ks_grade grade_block;
};
layout(location = 0) flat out ks_grade grade;

void main() {
    grade = grade_block;
    gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0, 0.0, 1.0);
}
