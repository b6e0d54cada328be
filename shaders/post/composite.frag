#version 450
// Resolves a pixel straight into the target, with no image in between.
#include "common/bindings.glsl"

READS_FRAME;
READS_SUMS;
READS_LAYERS;
READS_GEAR_COLOR;
layout(location = 0) flat in ks_grade grade;
layout(binding = KS_BIND_GLOW) uniform sampler2D glow;
layout(location = 0) out vec4 result;

#include "accumulate/resolve.glsl"
#include "post/display.glsl"

void main() {
    ivec2 pixel = whole_pixel(floor(gl_FragCoord.xy)) - ivec2(grade.x, grade.y);
    Layer layer = resolve(pixel);
    float alpha =
        HAS(KS_TRANSPARENT) ? 1.0 - (layer.passed.r + layer.passed.g + layer.passed.b) / 3.0 : 1.0;

    vec3 color = (layer.light + layer.passed * grade.background.rgb) * grade.exposure;
    if (HAS(KS_BLOOM))
        color += grade.bloom *
                 textureLod(glow, (vec2(pixel) + 0.5) / vec2(4 * textureSize(glow, 0)), 0.0).rgb;
    if (HAS(KS_TONE_MAP))
        color = tone_map(color, grade.knee);
    if (HAS(KS_COVERAGE)) {
        result = vec4(saturate(largest(max(1.0 - layer.passed, layer.light * grade.exposure))));
        return;
    }
    if (HAS(KS_TRANSMIT)) { // an encoded target is scaled so that black and white come out exact
        vec3 range = encode_srgb(min(color + layer.passed, 1.0)) - encode_srgb(min(color, 1.0));
        result = vec4(HAS(KS_ENCODE) ? range : layer.passed, 1.0 - alpha);
        return;
    }
    if (HAS(KS_ENCODE))
        color = encode_srgb(color) + grade.dither * dither_noise(pixel);
    if (HAS(KS_DECODE))
        color = decode_srgb(color);
    result = vec4(color, alpha);
}
