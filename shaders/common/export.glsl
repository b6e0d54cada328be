// Where the export shaders put what they generate. Each invocation makes one vertex.
// Needs WRITES_EXPORT, and a ks_export_range named `range`.
#ifndef EXPORT_GLSL
#define EXPORT_GLSL

#include "common/frame.glsl"

uint item_index() {
    return range.first_item + gl_GlobalInvocationID.x / range.item_size;
}

uint vertex_index() {
    return gl_GlobalInvocationID.x % range.item_size;
}

void put(vec3 position, vec3 normal, vec4 color, uint object, bool exists) {
    vertices[gl_GlobalInvocationID.x] =
        ks_exported(vec4(position, 0.0), vec4(normal, 0.0), color, uvec4(object, exists, 0u, 0u));
}

#endif
