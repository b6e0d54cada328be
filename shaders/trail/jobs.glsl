// The lists that carry jobs from one stage to the next. Needs USES_JOBS and the ks_trail_pass.
#ifndef JOBS_GLSL
#define JOBS_GLSL

#include "common/lists.glsl"

// A few spans of one section, for one invocation or a few lanes to draw.
struct Job {
    uint batch, section;
    uint start; // the slot of its first span, within the section
    uint spans; // a bit for each span from there on: whether it is to be drawn
    uint key;   // that it is sorted by
};

uvec2 pack_job(Job job) {
    return uvec2(job.section << 13 | job.start << 8 | job.spans, job.batch << 12 | job.key);
}

Job unpack_job(uvec2 bits) {
    return Job(bits.y >> 12, bits.x >> 13, bits.x >> 8 & 31u, bits.x & 0xffu, bits.y & 4095u);
}

// select.comp fills the first list, and sort.comp may sort that into the second. The list that
// small.comp does not read then takes the large jobs: from its front those whose segments will be
// stored, and from its back those that overflow.
uint drawn_job_index(uint number) {
    return pass.sorted * pass.job_room + number;
}

uint large_job_index(uint number, bool overflows) {
    return (1u - pass.sorted) * pass.job_room + (overflows ? pass.job_room - 1u - number : number);
}

#endif
