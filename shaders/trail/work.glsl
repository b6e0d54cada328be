// The lists that carry spans from one pass to the next. A span's id is track * ring + knot.
#ifndef WORK_GLSL
#define WORK_GLSL

#include "trail/batch.glsl"

layout(binding = KS_BIND_WORK) buffer Work {
    ks_batch_work work;
    uint span_ids[];
};

// Appends an item to the list behind a dispatch that has `lanes` invocations for each.
#define APPEND(dispatch, lanes, place)                                 \
    uint place = atomicAdd(dispatch.w, 1u);                            \
    uint groups = ((place + 1u) * (lanes) + KS_GROUP - 1u) / KS_GROUP; \
    if (groups * KS_GROUP >= place * (lanes) + KS_GROUP)               \
    atomicMax(dispatch.x, groups)

// Some consecutive spans of a track, and the cell of the screen that the first of them starts in.
struct Run {
    uint first, count, cell;
};

const uint LONGEST_RUN = 16u;

uint pack_run(Run run) {
    return run.first << 14 | (run.count - 1u) << 10 | run.cell;
}

Run unpack_run(uint bits) {
    return Run(bits >> 14, (bits >> 10 & 15u) + 1u, bits & 1023u);
}

#endif
