#version 450
// A glyph from the atlas, or a rounded rectangle with a smooth edge.
layout(binding = 0) uniform sampler2D atlas;

layout(location = 0) in vec2 local;
layout(location = 1) flat in vec3 shape; // half the size, and the radius of the corners
layout(location = 2) flat in vec2 glyph;
layout(location = 3) flat in vec4 color;
layout(location = 0) out vec4 result;

float box_coverage() {
    vec2 beyond = abs(local) - shape.xy + shape.z;
    float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - shape.z;
    return clamp(0.5 - outside, 0.0, 1.0);
}

void main() {
    float coverage = glyph.x > 0.0 ? texelFetch(atlas, ivec2(glyph + local), 0).a : box_coverage();
    result = vec4(color.rgb, 1.0) * color.a * coverage;
}
