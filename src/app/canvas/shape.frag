#version 450
// A glyph from the atlas, or a rounded rectangle with a smooth edge.
layout(binding = 0) uniform sampler2D atlas;

layout(location = 0) flat in vec4 frame; // centre, and the direction of its width
layout(location = 1) flat in vec3 shape; // half the size, and the radius of the corners
layout(location = 2) flat in vec2 glyph;
layout(location = 3) flat in vec4 color;
layout(location = 0) out vec4 result;

float box_coverage(vec2 local) {
    vec2 beyond = abs(local) - shape.xy + shape.z;
    float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - shape.z;
    return clamp(0.5 - outside, 0.0, 1.0);
}

// Just outside the bitmap lies its blank border.
float bitmap_at(vec2 texel) {
    return texelFetch(atlas, ivec2(glyph + clamp(texel, vec2(-1.0), 2.0 * shape.xy)), 0).r;
}

// A sampler's rounding would depend on where the glyph lies in the atlas, and so on earlier frames.
float glyph_coverage(vec2 local) {
    vec2 place = local + shape.xy - 0.5, low = floor(place), part = place - low;
    return mix(mix(bitmap_at(low), bitmap_at(low + vec2(1, 0)), part.x),
               mix(bitmap_at(low + vec2(0, 1)), bitmap_at(low + vec2(1, 1)), part.x), part.y);
}

void main() {
    vec2 offset = gl_FragCoord.xy - frame.xy;
    vec2 local = vec2(dot(offset, frame.zw), dot(offset, vec2(-frame.w, frame.z)));
    float coverage = glyph.x > 0.0 ? glyph_coverage(local) : box_coverage(local);
    result = vec4(color.rgb, 1.0) * color.a * coverage;
}
