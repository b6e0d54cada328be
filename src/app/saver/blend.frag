#version 450
// Stretches a picture over the target, and with FADING lets it show through another.
layout(binding = 0) uniform sampler2D current;
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 result;

#ifdef FADING
layout(binding = 1) uniform sampler2D leaving;
layout(push_constant) uniform Fade {
    float arrived;
};
#endif

void main() {
    result = texture(current, place);
#ifdef FADING
    result = mix(texture(leaving, place), result, arrived);
#endif
}
