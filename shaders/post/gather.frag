#version 450
// The first level of the bloom: the mean light of 4 by 4 pixels, without the background.
#include "post/resolve.glsl"

layout(location = 0) out vec4 result;

void main() {
    ivec2 corner = 4 * ivec2(gl_FragCoord.xy);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 16; i++)
        sum +=
            resolve(min(corner + ivec2(i >> 2, i & 3), ivec2(grade.width, grade.height) - 1)).light;
    result = vec4(min(sum * (grade.exposure / 16.0), 256.0), 0.0);
}
