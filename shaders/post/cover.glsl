// One triangle over the whole viewport. In a multiview pass, it covers only one layer.
#ifndef COVER_GLSL
#define COVER_GLSL

#ifdef MULTIVIEW
#extension GL_EXT_multiview : require
layout(push_constant) uniform Push {
    int layer;
};
#define CORNER (gl_ViewIndex == layer ? gl_VertexIndex : 0)
#else
#define CORNER gl_VertexIndex
#endif

vec4 cover_position() {
    return vec4(vec2(CORNER & 1, CORNER >> 1) * 4.0 - 1.0, 0.0, 1.0);
}

#endif
