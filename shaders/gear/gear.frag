#version 450
#include "common/bindings.glsl"

READS_FRAME;
READS_HOST_DEPTH;
READS_SPILL;

#include "gear/metal.glsl"
#include "spill/lookup.glsl"

layout(location = 0) in Surface surface;
layout(location = 3) flat in Finish finish;
layout(location = 6) in Tooth tooth;
layout(location = 0) out vec4 result;

void main() {
    float pixel = fwidth(length(surface.outward)) + 1e-9;
    float blur = max(pixel, length(vec2(dFdx(tooth.across), dFdy(tooth.across))));
    result = lit(surface, finish, spill_at(surface.position),
                 chamfered(surface, finish, tooth, blur), pixel);
#ifdef BEHIND_HOST
    gl_SampleMask[0] = unhidden(-surface.position.z);
#endif
}
