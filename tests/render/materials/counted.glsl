#version 450
// One loop of four turns, and one whose length only the host knows.
#include <kiseki/material.glsl>

vec4 material(ks_fragment f) {
    vec4 color = f.color;
    for (uint i = 0u; i < 4u; i++)
        color *= ks_parameter(i);
    for (int i = 0; i < int(f.data.x); i++)
        color *= 0.5;
    return color;
}
