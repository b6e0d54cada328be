#version 450
// Foil that mirrors a sun and a sky, with a pale stripe along each hem.
layout(location = 0) in vec3 surface_normal;
layout(location = 1) in vec3 surface_color;
layout(location = 2) in vec3 sight;
layout(location = 3) in float across;
layout(location = 0) out vec4 result;

const vec3 SUN = vec3(0.3, 0.8, 0.52);

void main() {
    vec3 normal = normalize(faceforward(surface_normal, sight, surface_normal));
    vec3 mirrored = reflect(sight, normal);
    float glint = pow(max(dot(mirrored, SUN), 0.0), 14.0);
    float light = 0.1 + 0.4 * max(dot(normal, SUN), 0.0) + 0.35 * smoothstep(-0.6, 0.8, mirrored.y);
    float hem = clamp((abs(across - 0.5) - 0.38) / fwidth(across) + 0.5, 0.0, 1.0);
    result =
        vec4(mix(surface_color, vec3(0.9, 0.85, 0.7), hem) * (light + glint) + 0.3 * glint, 1.0);
}
