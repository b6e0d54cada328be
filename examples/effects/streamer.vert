#version 450
layout(push_constant) uniform Camera {
    mat4 world_to_clip;
};
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 color;
layout(location = 3) in vec2 uv;
layout(location = 0) out vec3 surface_normal;
layout(location = 1) out vec3 surface_color;
layout(location = 2) out vec3 sight;
layout(location = 3) out float across;

void main() {
    gl_Position = world_to_clip * vec4(position, 1.0);
    surface_normal = normal;
    surface_color = color;
    sight = transpose(world_to_clip)[3].xyz;
    across = uv.y;
}
