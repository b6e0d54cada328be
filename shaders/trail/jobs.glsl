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

// A job of a bundle has one span. Its strands need at most so many workgroups along z.
uint depth_of(Job job) {
    return 1u << (job.key & 7u);
}

uvec2 pack_job(Job job) {
    return uvec2(job.section << 13 | job.start << 8 | job.spans, job.batch << 12 | job.key);
}

Job unpack_job(uvec2 bits) {
    return Job(bits.y >> 12, bits.x >> 13, bits.x >> 8 & 31u, bits.x & 0xffu, bits.y & 4095u);
}

// select.comp fills the first list, and sort.comp may sort that into the second.
Job load_job(uint number) {
    return unpack_job(jobs[pass.sorted * pass.job_room + number]);
}

// small.comp refers some spans of a job to a later stage. A referral is one word, so the list that
// small.comp does not read holds four queues: in each word of its entries, one from either end.
const uint STORED = 0u, OVERFLOWING = 1u, TANGLED = 2u, LARGE_TANGLED = 3u;

uint queue_entry(uint queue, uint place) {
    return (1u - pass.sorted) * pass.job_room +
           (queue % 2u == 0u ? place : pass.job_room - 1u - place);
}

void refer_job(uint queue, uint place, uint number, uint spans) {
    jobs[queue_entry(queue, place)][queue / 2u] = number << pass.job_spans | spans;
}

Job load_referred_job(uint queue, uint place) {
    uint referral = jobs[queue_entry(queue, place)][queue / 2u];
    Job job = load_job(referral >> pass.job_spans);
    job.spans = referral & (1u << pass.job_spans) - 1u;
    return job;
}

#endif
