#version 450
// Cuts large spans into segments, and clips them. The first run stores them, for the hardware or
// for bin.comp. The second takes the jobs that found no room, and draws each with whole workgroups.
// Both runs are one shader, so that a segment is the same to the last bit whichever makes it.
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
layout(binding = KS_BIND_OUTPUT) writeonly buffer Segments {
    vec4 segment_cells[];
};

#include "trail/jobs.glsl"
#include "trail/tessellate.glsl"
#include "trail/tile.glsl"
#include "trail/vast.glsl"

bool touches_screen(Box box) {
    vec2 reach = box_reach(box);
    vec2 size = min(box.center + reach, screen_size()) - max(box.center - reach, 0.0);
    return box.reach.y > 0.0 && size.x > 0.0 && size.y > 0.0;
}

void store_segment(Segment segment) {
    uint index = atomicAdd(bins.draw.x, 6u) / 6u;
    vec4 cells[KS_SEGMENT_CELLS];
    pack_segment(segment, cells);
    [[unroll]] for (uint i = 0u; i < KS_SEGMENT_CELLS; i++) if (is_used(i))
        segment_cells[min(index, pass.segment_room - 1u) * KS_SEGMENT_CELLS + i] = cells[i];
    COVER_INVOCATION(bins.count, index, 1u)
    if (index == 0u) {
        bins.draw.y = 1u;
        atomicMax(counters.drawn.x, pass.hardware);
    }
}

void draw_segment(Segment segment) {
    Walk walk = walk_tiles_together(segment.box, pass.overflow_slices);
    if (walk_goes_on(walk))
        do {
            if (walk_is_inside(walk, 0.0)) {
                Block block = begin_block(walk_place(walk, 0.0));
                add_to_block(block, segment);
                finish_block(block);
            }
            walk_step(walk, 1.0);
        } while (walk_goes_on(walk));
}

// The loops are nested so that a CPU driver, which runs the drawing even while it only stores, does
// so once for the span and not for each segment.
void expand_span(Plan plan, ivec2 own, bool overflows) {
    do {
        Segment segment;
        do {
            segment =
                make_segment(plan, own.x, make_rib(plan, own.x), make_rib(plan, own.x + 1), true);
            if (!overflows && touches_screen(segment.box))
                store_segment(segment);
        } while (++own.x < own.y && !overflows);
        if (overflows && touches_screen(segment.box))
            draw_segment(segment);
    } while (own.x < own.y);
}

void main() {
    bool overflows = run.part != 0u;
    uint number = overflows ? group_number() : invocation_number() >> pass.lane_bits;
    if (number >= (overflows ? work.overflow.w : work.expand.w))
        return;
    Job job = load_referred_job(overflows ? OVERFLOWING : STORED, number);
    open_section(job.batch, job.section);
    Variety variety = load_variety();

    // A bundle has one span. Its lanes each store a strand, or a workgroup draws theirs in turn.
    uint lane = overflows ? 0u : invocation_number() - (number << pass.lane_bits);
    uint first_strand = gl_WorkGroupID.z / (overflows ? pass.overflow_slices : 1u) * STRAND_LANES;
    uint slot = track.first_slot + job.start, bit = 1u;
    float lifetime = style.lifetime;
    do {
        style.lifetime = lifetime;
        Plan plan = plan_span(load_narrowed_span(slot, variety));
        if (STRANDED)
            plan = plan_strand(plan, first_strand + lane);
        ivec2 own = overflows ? ivec2(0, plan.count) : lane_share(plan, lane);
        if ((job.spans & bit) != 0u && own.x < own.y)
            expand_span(plan, own, overflows);
        slot = STRANDED ? slot : plan.span.end_slot;
        bit *= STRANDED ? 1u : 2u;
    } while (STRANDED ? overflows && ++lane < STRAND_LANES : bit <= job.spans);
    finish_sums();
}
