#version 450
// A box from 36 vertices and no buffers.
layout(push_constant) uniform Box {
    mat4 world_to_clip;
    vec4 center, half_size, color; // color.a is how much it shines by itself
    vec4 turn;
};
layout(location = 0) out vec3 light;

const vec2 CORNERS[6] = {{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}};

vec3 turned(vec3 v) {
    return v + 2.0 * cross(turn.xyz, cross(turn.xyz, v) + turn.w * v);
}

void main() {
    int face = gl_VertexIndex / 6, axis = face / 2;
    vec3 normal = vec3(0.0);
    normal[axis] = face % 2 == 0 ? 1.0 : -1.0;
    vec3 corner = normal;
    corner[(axis + 1) % 3] = CORNERS[gl_VertexIndex % 6].x;
    corner[(axis + 2) % 3] = CORNERS[gl_VertexIndex % 6].y;
    gl_Position = world_to_clip * vec4(center.xyz + turned(corner * half_size.xyz), 1.0);
    light = color.rgb * (color.a + 0.2 + 0.8 * max(dot(turned(normal), vec3(0.3, 0.8, 0.5)), 0.0));
}
