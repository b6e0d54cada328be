// The lists that carry spans from one pass to the next. A span's id is track * ring + knot.
#ifndef WORK_GLSL
#define WORK_GLSL

#include "trail/batch.glsl"

layout(binding = KS_BIND_WORK) buffer Work {
    ks_batch_work work;
    uint span_ids[];
};

// Appends `count` spans to the list behind a dispatch, and gives the place of the first.
#define APPEND_SPANS(dispatch, count, place)                                    \
    uint place = atomicAdd(dispatch.w, count);                                  \
    uint groups = ((place + (count)) * batch.lanes + KS_GROUP - 1u) / KS_GROUP; \
    if (groups * KS_GROUP >= place * batch.lanes + KS_GROUP)                    \
    atomicMax(dispatch.x, groups)

#endif
