#version 450
// One invocation for each section of the pass: culls it, merges its short spans, and lists jobs for
// those that are alive.
#include "common/bindings.glsl"

layout(local_size_x = KS_GROUP) in;
READS_FRAME;
READS_PASS(ks_trail_pass);
READS_SCENE;
READS_BATCHES;
USES_TRAIL_WORK;
USES_SECTIONS;
USES_JOBS;

#include "trail/jobs.glsl"
#include "trail/merge.glsl"

// The last batch that starts at or before a section.
uint batch_of(uint section) {
    uint low = pass.first_batch, high = low + pass.batch_count - 1u;
    do {
        uint middle = (low + high + 1u) / 2u;
        if (load_batch(middle).first_section <= section)
            low = middle;
        else
            high = middle - 1u;
    } while (low < high);
    return low;
}

// A node reaches beyond the bounds of its first section, by no more than a merged span's length.
bool in_view(bool whole_node) {
    vec4 center = vec4(track.place + track.anchor.bounds.xyz, 1.0);
    // A smooth curve bulges beyond its knots, and a mitre beyond the half width.
    float radius = track.anchor.bounds.w * (CURVE == CURVE_SMOOTH ? 2.0 : 1.001);
    float pixel = pixel_size(clip_vector(center.xyz).z + radius);
    radius += 2.0 * (style.widest * mix(1.0, pixel, style.in_pixels) + pixel);
    return SPHERE_IN_VIEW(frame.cull, center,
                          radius + (whole_node ? 2.0 * KS_LONGEST_MERGE * pixel : 0.0));
}

// Judged by the two ends of some steps, or of the whole track if its newest knot is among them.
bool may_be_alive(uint steps) {
    bool in_order = number_of(track.first_slot) + steps < track.count;
    uint older = in_order ? track.first_slot : track.oldest;
    uint newer = wrapped(in_order ? older + steps : older + track.count - 1u);
    return load_knot(older).age >= 0.0 && load_knot(newer).age < style.lifetime;
}

// The regions are numbered along a Z curve.
uint region_of(uint slot) {
    vec3 offset = load_knot(slot).offset;
    if (CURVE == CURVE_BEZIER)
        offset = 0.5 * (offset + load_knot(wrapped(slot + 1u)).offset);
    vec3 point = clip_point(track.place + offset);
    vec2 place = point.xy / (clip_w(max(point.z, frame.near_distance)) * screen_size());
    uvec2 bits = uvec2(whole_pixel(floor(clamp(place * 32.0, 0.0, 31.0)))) & 31u;
    bits = (bits | bits << 4) & 0x10fu;
    bits = (bits | bits << 2) & 0x133u;
    bits = (bits | bits << 1) & 0x155u;
    return bits.x | bits.y << 1;
}

// Lists a job that starts at the first drawn span, and takes its spans out of the choice.
void list_job(inout Choice choice, uint batch_index, uint section) {
    uint start = uint(findLSB(choice.drawn)), ahead = choice.kept >> start << start;
    Job job = Job(batch_index, section, start, 0u, region_of(track.first_slot + start));
    [[unroll]] for (uint i = 0u; i < KS_MOST_JOB_SPANS; i++) {
        uint span = i < pass.job_spans ? lowest_bit(ahead) : 0u;
        job.spans |= (choice.drawn & span) != 0u ? 1u << i : 0u;
        choice.drawn &= ~span;
        ahead &= ~span;
    }
    uint number = atomicAdd(work.small.w, 1u);
    jobs[number] = pack_job(job);
    COVER_INVOCATION(work.small, number << pass.lane_bits, 1u)
    if (pass.sorted != 0u)
        atomicAdd(work.regions[job.region], 1u);
}

void main() {
    if (invocation_number() >= pass.section_count)
        return;
    uint index = shuffled(invocation_number(), pass.section_count), batch_index = batch_of(index);
    uint section = index - load_batch(batch_index).first_section;
    open_section(batch_index, section);

    uint size = HAS(KS_MERGING) && HAS(KS_STORED) ? merged_node_size() : KS_SECTION;
    uint steps = min(size, track.ring - track.first_slot);
    bool whole_node = size > KS_SECTION;
    bool needed = track.count > 0u && (track.first_slot & (size - 1u)) == 0u &&
                  in_view(whole_node) && may_be_alive(steps);
    Choice choice = Choice(whole_node ? 1u : ~0u, whole_node && needed ? 1u : 0u);
    if (needed && !whole_node)
        choice = choose_knots(steps);
    if (HAS(KS_MERGING))
        sections[index] = uvec2(choice.kept, size);
    if (choice.drawn != 0u)
        do
            list_job(choice, batch_index, section);
        while (choice.drawn != 0u);
}
