#version 450
// Draws the spans of tangles. In each pixel, a segment takes only its share of what it and its
// rivals cover together.
//
// The first run gives a job the lanes of one tile. The second gives a large job whole workgroups.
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
WRITES_SUMS;
WRITES_COUNTERS;

#include "trail/jobs.glsl"
#include "trail/rivals.glsl"

void draw_block(vec2 corner, Own own, Segment segment, Variety variety) {
    gather_claims(corner, own, variety);
    // Unrolled, this would take far longer to compile and be little faster.
    uint i = 0u;
    do {
        vec2 pixel = block_pixel(corner, i);
        Spot spot = spot_in_block(pixel);
        Hit hit = hit_segment(segment, pixel);
        float left = left_by_caps(pixel, own.to_ends, own.radius), area = min(hit.area, left);
        float cover = max(claims[i].cover, min(hit.cover, left));
        float share = area / (hit.area + 1e-12) * saturate(cover / (claims[i].area + area + 1e-12));
        Amounts light = segment_light(segment, spot, share);
        carry_over(add_to_band(spot, plus(NO_SUM, light.first), plus(NO_SUM, light.second)),
                   NO_SPILL, NO_SPILL);
    } while (++i < BLOCK_PIXELS);
}

void draw_span(uint slot, Variety variety, bool large) {
    Plan plan = plan_span(load_span(slot, variety));
    Vicinity behind = survey(plan, slot, false), ahead = survey(plan, slot, true);
    tail_cap = find_cap(behind.last, false, plan.radius, variety);
    head_cap = find_cap(ahead.last, true, plan.radius, variety);
    vec2 first = rib_place(plan, 0), last = rib_place(plan, plan.count);
    for (int index = 0; index < plan.count; index++) {
        vec2 start = rib_place(plan, index), end = rib_place(plan, index + 1);
        Segment segment = segment_at(plan, index);
        Own own =
            Own(slot, index, plan.radius, noisiness(plan.size), start, end - start,
                gauge_of(segment, end - start),
                vec2(behind.to_end + distance(first, start), ahead.to_end + distance(end, last)),
                behind.rivals, ahead.rivals);
        Walk walk = large ? walk_tiles_together(segment.box) : walk_tiles(segment.box, 0u, 1u);
        if (walk_goes_on(walk))
            do {
                if (walk_is_inside(walk, 0.0))
                    draw_block(block_corner(walk_place(walk, 0.0)), own, segment, variety);
                walk_step(walk, 1.0);
            } while (walk_goes_on(walk));
    }
}

void draw_job(Job job, bool large) {
    open_section(job.batch, job.section);
    Variety variety = load_variety();
    uint slot = track.first_slot + job.start, bit = 1u;
    do {
        if ((job.spans & bit) != 0u)
            draw_span(slot, variety, large);
        slot = kept_after(slot);
        bit *= 2u;
    } while (bit <= job.spans);
    finish_sums();
}

void main() {
    bool large = run.part != 0u;
    uint number = large ? group_number() : invocation_number() / TILE_LANES;
    if (number < (large ? work.large_tangles.w : work.tangles.w))
        draw_job(load_referred_job(large ? LARGE_TANGLED : TANGLED, number), large);
}
