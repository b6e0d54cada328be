#version 450
// The host's side of bench-fed: turns each head about its centre, as generated.c does.
layout(local_size_x = 64) in;
layout(push_constant) uniform Turn {
    float cosine, sine;
    uint count;
};
layout(binding = 0) readonly buffer Circles {
    vec4 circles[]; // the centre, and the arm
};
layout(binding = 1) writeonly buffer Positions {
    float positions[];
};

void main() {
    uint i = (gl_WorkGroupID.y * gl_NumWorkGroups.x) * 64u + gl_GlobalInvocationID.x;
    if (i >= count)
        return;
    vec2 head = circles[i].xy + mat2(cosine, sine, -sine, cosine) * circles[i].zw;
    positions[3u * i] = head.x;
    positions[3u * i + 1u] = head.y;
    positions[3u * i + 2u] = 0.0;
}
