#version 450
// The library's tone map, over the baseline's light. Only gears write alpha.
#include "post/display.glsl"
#include "shared/layout.h"

layout(constant_id = 0) const uint VARIANT = 0u;
layout(binding = 0) uniform Grade {
    ks_grade grade;
};
layout(binding = 1) uniform sampler2D light;
layout(location = 0) out vec4 result;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 summed = texelFetch(light, pixel, 0);
    vec3 color = (summed.rgb + (1.0 - summed.a) * grade.background.rgb) * grade.exposure;
    if (VARIANT == KS_TONE_MAP)
        color = tone_map(color, grade.knee);
    result = vec4(encode_srgb(color) + grade.dither * dither_noise(pixel), 1.0);
}
