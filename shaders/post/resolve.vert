#version 450
// One triangle over the whole viewport, which carries the constants of the resolve. A CPU driver
// reads those far faster as flat inputs than from a uniform block.
#include "post/cover.glsl"
#include "shared/layout.h"

layout(binding = KS_BIND_PASS) uniform Grade {
    ks_grade grade_block;
};
layout(location = 0) flat out ks_grade grade;

void main() {
    grade = grade_block;
    gl_Position = cover_position();
}
