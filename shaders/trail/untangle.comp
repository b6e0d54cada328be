#version 450
// Draws the spans of tangles. In each pixel, a segment takes only its share of what it and its
// rivals cover together.
//
// The first run gives a span the lanes of one tile; z is its place in its job. The second gives a
// large job whole workgroups.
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
WRITES_SUMS;
WRITES_COUNTERS;

#include "trail/jobs.glsl"
#include "trail/rivals.glsl"

// The segment itself adds its own claim, which the wedges after it then find there.
void draw_share(vec2 corner, Own own, Segment segment, bool wedge) {
    // Unrolled, this would take far longer to compile and be little faster.
    uint i = 0u;
    do {
        vec2 pixel = block_pixel(corner, i);
        Spot spot = spot_in_block(pixel);
        Hit hit = hit_segment(segment, pixel);
        vec2 to_ends = own.to_ends + vec2(wedge ? length(own.chord) : 0.0, 0.0);
        float left = left_by_caps(pixel, to_ends, own.radius), area = min(hit.area, left);
        Claim claim = claims[i];
        if (!wedge)
            claims[i] = claim = Claim(claim.area + area, max(claim.cover, min(hit.cover, left)));
        float share =
            area / (hit.area + 1e-12) * (claim.area > claim.cover ? claim.cover / claim.area : 1.0);
        if (IS_BLURRED)
            share = LERP(share, 1.0,
                         smoothstep(0.5, UNTANGLED_BLUR,
                                    abs(LERP(segment.blurs.x, segment.blurs.y, hit.along))));
        add_alone(spot, segment_light(segment, spot, share));
    } while (++i < BLOCK_PIXELS);
}

void draw_block(vec2 corner, Own own, Plan plan, int last, Variety variety) {
    gather_claims(corner, own, variety);
    int index = own.index;
    do
        draw_share(corner, own, segment_at(plan, index), index > own.index);
    while (++index <= last);
}

// Grows a segment's box to hold its wedges, which sweep forward from its end.
Box with_wedges(Box box, vec2 end, vec2 leaving, float radius) {
    float at = dot(end - box.center, box.axis), aside = abs(cross2(box.axis, end - box.center));
    float sweep = CURVE == CURVE_LINEAR && !IS_BLURRED && dot(box.axis, leaving) > 0.0
                      ? abs(cross2(box.axis, leaving))
                      : 1.0;
    float back = CURVE == CURVE_LINEAR && !IS_BLURRED ? 1.0 : radius;
    float low = min(-box.reach.x, at - back), high = max(box.reach.x, at + radius * sweep + 1.0);
    return Box(box.center + box.axis * (0.5 * (low + high)), box.axis,
               vec2(0.5 * (high - low), max(box.reach.y, aside + radius)));
}

void draw_span(uint slot, Variety variety, bool large) {
    Plan plan = plan_span(load_span(slot, variety));
    Vicinity behind, ahead;
    survey_both(plan, slot, behind, ahead);
    UNROLLED (i, 2u)
        caps[i] = find_cap(i == 0u ? behind.last : ahead.last, i == 1u, plan.radius, variety);
    vec2 first = rib_place(plan, 0), last = rib_place(plan, plan.count);
    float slice = large ? float(gl_WorkGroupID.z) : 0.0;
    float slices = large ? float(min(untangling_slices(untangling_cost(plan, behind, ahead)),
                                     gl_NumWorkGroups.z))
                         : 1.0;
    // Wedges are drawn with the segment before them, since they have the same rivals.
    int count = HAS(KS_ORIENTED) ? plan.count : min(plan.count, plan.body);
    for (int index = 0; index < count && slice < slices; index++) {
        vec2 start = rib_place(plan, index), end = rib_place(plan, index + 1);
        Segment segment = segment_at(plan, index);
        Own own =
            Own(slot, index, plan.radius, noisiness(plan.size), start, end - start,
                gauge_of(segment, end - start),
                vec2(behind.to_end + distance(first, start), ahead.to_end + distance(end, last)),
                behind.rivals, ahead.rivals);
        int with = index + 1 == count ? plan.count - 1 : index;
        Box box = with > index ? with_wedges(segment.box, end, plan.screen.last.leaving,
                                             plan.radius + 0.5 + KS_BLUR_REACH * plan.blurs.y)
                               : segment.box;
        Walk walk = walk_tiles(box, large ? gl_LocalInvocationID.x / TILE_LANES : 0u,
                               large ? TILES_IN_GROUP : 1u);
        if (walk_goes_on(walk))
            do {
                if (walk_is_inside(walk, slice))
                    draw_block(block_corner(walk_place(walk, slice)), own, plan, with, variety);
                walk_step(walk, slices);
            } while (walk_goes_on(walk));
    }
}

void draw_job(Job job, bool large) {
    open_section(job.batch, job.section);
    Variety variety = load_variety();
    uint slot = track.first_slot + job.start, bit = 1u;
    do {
        uint wanted = job.spans & -job.spans;
        for (; bit < wanted; bit *= 2u)
            slot = kept_after(slot);
        draw_span(slot, variety, large);
        job.spans -= wanted;
    } while (job.spans != 0u);
    finish_sums();
}

void main() {
    bool large = run.part != 0u;
    uint count = large ? work.large_tangles.w : work.tangles.w;
    uint number = large ? group_number() : invocation_number() / TILE_LANES;
    Job job = load_referred_job(large ? LARGE_TANGLED : TANGLED, number < count ? number : 0u);
    job.spans &= large ? ~0u : 1u << gl_WorkGroupID.z;
    if (number < count && job.spans != 0u)
        draw_job(job, large);
}
