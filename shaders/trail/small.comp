#version 450
// Cuts the spans of each job into segments, and rasterises the small ones on the spot, storing
// nothing. Large spans are listed again for expand.comp, and tangled ones for untangle.comp. A few
// lanes share the segments of a curve. For a bundle each has a strand, and z counts such sets of
// lanes.
#include "common/bindings.glsl"

layout(local_size_x = KS_GROUP) in;
READS_FRAME;
READS_PASS(ks_trail_pass);
READS_PUSH(ks_step, run);
READS_SCENE;
READS_BATCHES;
READS_TEXTURE;
READS_OCCLUDER;
READS_LAYERS;
USES_TRAIL_WORK;
READS_SECTIONS;
USES_JOBS;
USES_BINS;
WRITES_SUMS;
WRITES_COUNTERS;

#include "accumulate/fill.glsl"
#include "trail/jobs.glsl"
#include "trail/shade.glsl"
#include "trail/tangle.glsl"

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
void refer_large(uint number, uint spans, uint segments, uint depth) {
    uint wanted = bins.wanted < 1u << 30 ? atomicAdd(bins.wanted, segments) + segments : 1u << 30;
    want_segment_room(wanted);
    if (wanted <= pass.segment_room) {
        uint place = atomicAdd(work.expand.w, 1u);
        refer_job(STORED, place, number, spans);
        COVER_INVOCATION(work.expand, place << pass.lane_bits, 1u)
        if (STRANDED)
            atomicMax(work.expand.z, depth);
    } else {
        uint place = atomicAdd(work.overflow.w, 1u);
        refer_job(OVERFLOWING, place, number, spans);
        COVER_INVOCATION(work.overflow, place * KS_GROUP, pass.overflow_slices)
        if (STRANDED)
            atomicMax(work.overflow.z, depth * pass.overflow_slices);
    }
}

// `cost` is that of the dearest span.
void refer_tangled(uint number, uint spans, float cost) {
    if (cost <= TANGLE_COST) {
        uint place = atomicAdd(work.tangles.w, 1u);
        refer_job(TANGLED, place, number, spans);
        COVER_INVOCATION(work.tangles, place * TILE_LANES, pass.job_spans)
    } else {
        uint place = atomicAdd(work.large_tangles.w, 1u);
        refer_job(LARGE_TANGLED, place, number, spans);
        COVER_INVOCATION(work.large_tangles, place * KS_GROUP, untangling_slices(cost))
    }
}

void main() {
    uint number = invocation_number() >> pass.lane_bits, job_count = work.small.w;
    uint lane = invocation_number() - (number << pass.lane_bits);
    if (number >= job_count)
        return;
    number = shuffled(number, job_count);
    Job job = load_job(number);
    if (STRANDED && gl_WorkGroupID.z >= depth_of(job))
        return;
    open_section(job.batch, job.section);
    Variety variety = load_variety();

    uint slot = track.first_slot + job.start, bit = 1u;
    uint segments = 0u, large_segments = 0u, large_spans = 0u, tangled_spans = 0u, strands = 1u;
    float dearest = 0.0;
    do {
        Plan plan = plan_span(load_span(slot, variety));
        plan.count = (job.spans & bit) != 0u ? plan.count : 0;
        strands = plan.strands;
        segments += uint(plan.count) * strands;
        float cost = find_tangle(plan, slot);
        dearest = max(dearest, cost);
        tangled_spans |= cost > 0.0 ? bit : 0u;
        plan.count = cost > 0.0 ? 0 : plan.count;
        if (!plan.small && plan.count > 0) {
            large_segments += most_segments(plan);
            large_spans |= bit;
        }
        if (STRANDED)
            plan = plan_strand(plan, gl_WorkGroupID.z * STRAND_LANES + lane);
        ivec2 own = lane_share(plan, lane);
        if (plan.small && own.x < own.y)
            draw_span(plan, own);
        slot = plan.span.end_slot;
        bit *= 2u;
    } while (bit <= job.spans);

    if (lane == 0u && gl_WorkGroupID.z == 0u && run.band_top == 0u) {
        count_up(KS_COUNT_SPANS,
                 HAS(KS_HEADS | KS_SURVEY) ? 0u : uint(bitCount(job.spans)) * strands);
        count_up(KS_COUNT_SEGMENTS, HAS(KS_SURVEY) ? 0u : segments);
        if (large_spans != 0u)
            refer_large(number, large_spans, large_segments,
                        (strands + STRAND_LANES - 1u) / STRAND_LANES);
        if (tangled_spans != 0u)
            refer_tangled(number, tangled_spans, dearest);
    }
    finish_sums();
}
