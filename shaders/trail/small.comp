#version 450
// Cuts the spans of each job into segments, and rasterises the small ones on the spot, storing
// nothing. Large spans are listed again, for expand.comp. A few lanes share the segments of a
// curve.
#include "common/bindings.glsl"

layout(local_size_x = KS_GROUP) in;
READS_FRAME;
READS_PASS(ks_trail_pass);
READS_PUSH(ks_step, run);
READS_SCENE;
READS_BATCHES;
READS_TEXTURE;
READS_OCCLUDER;
USES_TRAIL_WORK;
READS_SECTIONS;
USES_JOBS;
USES_BINS;
WRITES_SUMS;
WRITES_COUNTERS;

#include "accumulate/fill.glsl"
#include "trail/jobs.glsl"
#include "trail/shade.glsl"
#include "trail/tessellate.glsl"

void draw_span(Plan plan, ivec2 own) {
    Rib rib = make_rib(plan, own.x);
    do {
        Rib next = make_rib(plan, own.x + 1);
        Segment segment = make_segment(plan, own.x, rib, next, false);
        Walk walk = walk_pixels(segment.box, 0u, 1u);
        FILL(walk, segment_light(segment, spot, share))
        rib = next;
    } while (++own.x < own.y);
}

// Which jobs find room depends on the order of work, but the sums are the same either way.
void list_large(Job job, uint segments) {
    uint wanted = bins.wanted < 1u << 30 ? atomicAdd(bins.wanted, segments) + segments : 1u << 30;
    want_segment_room(wanted);
    if (wanted <= pass.segment_room) {
        uint number = atomicAdd(work.expand.w, 1u);
        jobs[large_job_index(number, false)] = pack_job(job);
        COVER_INVOCATION(work.expand, number << pass.lane_bits, 1u)
    } else {
        uint number = atomicAdd(work.overflow.w, 1u);
        jobs[large_job_index(number, true)] = pack_job(job);
        COVER_INVOCATION(work.overflow, number * KS_GROUP, pass.overflow_slices)
    }
}

void main() {
    uint number = invocation_number() >> pass.lane_bits, job_count = work.small.w;
    uint lane = invocation_number() - (number << pass.lane_bits);
    if (number >= job_count)
        return;
    Job job = unpack_job(jobs[drawn_job_index(shuffled(number, job_count))]);
    open_section(job.batch, job.section);
    Variety variety = load_variety();

    uint slot = track.first_slot + job.start, bit = 1u;
    uint segments = 0u, large_segments = 0u, large_spans = 0u;
    do {
        Plan plan = plan_span(slot, variety);
        plan.count = (job.spans & bit) != 0u ? plan.count : 0;
        segments += uint(plan.count);
        if (!plan.small && plan.count > 0) {
            large_segments += uint(plan.count) + 1u; // in case expand.comp rounds the count up
            large_spans |= bit;
        }
        ivec2 own = lane_share(plan, lane);
        if (plan.small && own.x < own.y)
            draw_span(plan, own);
        slot = plan.span.end_slot;
        bit *= 2u;
    } while (bit <= job.spans);

    if (lane == 0u && run.band_top == 0u) {
        count_up(KS_COUNT_SPANS, HAS(KS_HEADS) ? 0u : uint(bitCount(job.spans)));
        count_up(KS_COUNT_SEGMENTS, segments);
        job.spans = large_spans;
        if (large_spans != 0u)
            list_large(job, large_segments);
    }
    finish_sums();
}
