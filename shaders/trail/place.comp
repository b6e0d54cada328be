#version 450
// Lists the spans in order of cell. Those drawn one after another then touch the same part of the
// planes, which stays in the cache.
#include "trail/work.glsl"

layout(local_size_x = KS_GROUP) in;

void main() {
    if (gl_GlobalInvocationID.x >= work.place.w)
        return;
    Run run = unpack_run(span_ids[batch.max_spans + gl_GlobalInvocationID.x]);
    uint place = atomicAdd(work.cells[run.cell], run.count);
    for (uint i = 0u; i < run.count; i++)
        span_ids[place + i] = run.first + i;
}
