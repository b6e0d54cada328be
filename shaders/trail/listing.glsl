// Lists the jobs of a section. Needs USES_TRAIL_WORK, and what jobs.glsl and track.glsl need.
#ifndef LISTING_GLSL
#define LISTING_GLSL

#include "trail/jobs.glsl"
#include "trail/merge.glsl"
#include "trail/pass.glsl"
#include "trail/strand.glsl"

// A number of 0 to 7 that grows by one for each half doubling from `least`.
uint size_class(float size, float least) {
    return uint(clamp(floatBitsToInt(size) - floatBitsToInt(least) >> 22, 0, 7));
}

vec2 rough_place(vec3 offset) {
    vec3 point = clip_point(track.place + offset);
    return point.xy / clip_w(max(point.z, frame.near_distance));
}

// Jobs with one key are near each other, and have about as many segments of about one length, so
// the invocations that draw them finish together. It is a guess from the job's first span.
uint sort_key(uint slot, uint first_spans, uint spans) {
    uint end_slot = wrapped(slot + first_spans);
    Knot from = load_knot(slot), to = load_knot(end_slot);
    vec2 start = rough_place(from.offset), end = rough_place(to.offset);
    float segments = float(spans), columns = largest(abs(end - start));
    if (CURVE == CURVE_BEZIER) {
        vec2 a = rough_place(from.offset + load_handle(slot, true));
        vec2 b = rough_place(to.offset - load_handle(end_slot, false));
        float steps = sqrt(2.5 * max(length(start - 2.0 * a + b), length(a - 2.0 * b + end))) + 0.5;
        vec2 live = live_range(from.age, to.age);
        segments = steps * (live.y - live.x);
        columns = (largest(abs(a - start)) + largest(abs(b - a)) + largest(abs(end - b))) / steps;
    }
    // The screen has 8 by 8 regions, numbered along a Z curve.
    uvec2 region =
        uvec2(whole_pixel(floor(clamp((start + end) * 4.0 / screen_size(), 0.0, 7.0)))) & 7u;
    region = region & 1u | (region & 2u) << 1 | (region & 4u) << 2;
    return (region.x | region.y << 1) << 6 | size_class(segments, 1.5) << 3 |
           size_class(columns, 3.0);
}

// How many sets of lanes the strands of a span need.
uint strand_depth(uint slot, uint spans) {
    uint end_slot = wrapped(slot + spans);
    vec3 start = load_knot(slot).offset, chord = load_knot(end_slot).offset - start;
    float bulge = CURVE == CURVE_LINEAR ? 0.0
                  : CURVE == CURVE_SMOOTH
                      ? 0.7 * length(chord)
                      : max(distance(load_handle(slot, true), chord / 3.0),
                            distance(load_handle(end_slot, false), chord / 3.0));
    return (strands_drawn(track.place + start, chord, bulge) + STRAND_LANES - 1u) / STRAND_LANES;
}

// Lists a job that starts at the first drawn span, and takes its spans out of the choice.
void list_job(inout Choice choice, uint batch_index, uint section, uint steps) {
    uint start = uint(findLSB(choice.drawn)), ahead = choice.kept >> start << start;
    Job job = Job(batch_index, section, start, 0u, 0u);
    uint later = ahead & ahead - 1u,
         first_spans = (later != 0u ? uint(findLSB(later)) : steps) - start;
    [[unroll]] for (uint i = 0u; i < KS_MOST_JOB_SPANS; i++) {
        uint span = i < pass.job_spans ? lowest_bit(ahead) : 0u;
        job.spans |= (choice.drawn & span) != 0u ? 1u << i : 0u;
        choice.drawn &= ~span;
        ahead &= ~span;
    }
    job.key = sort_key(track.first_slot + start, first_spans, uint(bitCount(job.spans)));
    if (STRANDED) {
        uint depth = strand_depth(track.first_slot + start, first_spans);
        job.key = job.key & ~7u | uint(findMSB(2u * depth - 1u));
        atomicMax(work.small.z, depth);
    }
    uint number = atomicAdd(work.small.w, 1u);
    jobs[number] = pack_job(job);
    COVER_INVOCATION(work.small, number << pass.lane_bits, 1u)
    if (pass.sorted != 0u)
        atomicAdd(work.key_counts[job.key], 1u);
}

#endif
