// Where the export shaders put what they generate. Each invocation makes one vertex.
#ifndef EXPORT_GLSL
#define EXPORT_GLSL

#include "common/frame.glsl"

layout(local_size_x = KS_GROUP) in;
layout(push_constant) uniform Push {
    uint first_item; // an instance, a span or a point
    uint item_size;  // in vertices
};
layout(binding = KS_BIND_EXPORT) writeonly buffer Export {
    uvec4 total; // x: how many items there are, if the host cannot know
    ks_exported vertices[];
};

uint item_index() {
    return first_item + gl_GlobalInvocationID.x / item_size;
}

uint vertex_index() {
    return gl_GlobalInvocationID.x % item_size;
}

void put(vec3 position, vec3 normal, vec4 color, uint object, bool exists) {
    vertices[gl_GlobalInvocationID.x] =
        ks_exported(vec4(position, 0.0), vec4(normal, 0.0), color, uvec4(object, exists, 0u, 0u));
}

#endif
