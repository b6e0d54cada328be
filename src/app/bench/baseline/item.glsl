// What is being drawn, and where.
#include "draw.h"

layout(binding = KS_BIND_PASS) uniform Item {
    baseline_item item;
};

vec4 to_clip(vec3 position) {
    return vec4(position, 1.0) *
           mat4(item.to_clip[0], item.to_clip[1], item.to_clip[2], item.to_clip[3]);
}
