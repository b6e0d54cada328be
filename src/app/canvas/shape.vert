#version 450
// Two triangles around one shape of a canvas. Lengths are in pixels.
layout(push_constant) uniform Target {
    uvec2 target_size;
};

layout(location = 0) in vec4 box;   // centre, and half the size
layout(location = 1) in vec3 style; // the direction of its width, and the radius of its corners
layout(location = 2) in vec2 in_atlas;
layout(location = 3) in uint rgba;

layout(location = 0) flat out vec4 frame; // centre, and the direction of its width
layout(location = 1) flat out vec3 shape;
layout(location = 2) flat out vec2 glyph;
layout(location = 3) flat out vec4 color;

void main() {
    const vec2 corners[] = {{-1, -1}, {1, -1}, {-1, 1}, {-1, 1}, {1, -1}, {1, 1}};
    vec2 local = corners[gl_VertexIndex] * (box.zw + 1.0);
    frame = vec4(box.xy, style.xy);
    shape = vec3(box.zw, style.z);
    glyph = in_atlas;
    color = unpackUnorm4x8(rgba).wzyx;
    vec2 pixel = box.xy + local.x * style.xy + local.y * vec2(-style.y, style.x);
    gl_Position = vec4(2.0 * pixel / vec2(target_size) - 1.0, 0.0, 1.0);
}
