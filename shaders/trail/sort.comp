#version 450
// One invocation for each job: lists it again in order of key. Jobs that are drawn one after
// another then touch the same part of the planes, which stays in the cache, and take as long.
#include "common/bindings.glsl"

layout(local_size_x = KS_GROUP) in;
READS_PASS(ks_trail_pass);
USES_TRAIL_WORK;
USES_JOBS;

#include "trail/jobs.glsl"

void main() {
    if (invocation_number() >= work.sort.w)
        return;
    uvec2 job = jobs[invocation_number()];
    jobs[pass.job_room + atomicAdd(work.key_counts[unpack_job(job).key], 1u)] = job;
}
