#version 450
#include "item.glsl"

layout(constant_id = 0) const uint VARIANT = 0u;
layout(location = 0) in vec4 light;
layout(location = 0) out vec4 result;

void main() {
    float profile =
        VARIANT == BASELINE_SOFT ? smoothstep(0.0, item.softness, 1.0 - abs(light.w)) : 1.0;
    result = vec4(light.rgb * profile, 0.0);
}
