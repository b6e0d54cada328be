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
WRITES_SECTIONS;
USES_JOBS;

#include "common/defocus.glsl"
#include "trail/listing.glsl"

// A node reaches beyond the bounds of its first section, by no more than a merged span's length.
bool in_view(bool whole_node) {
    vec4 center = vec4(track.place + track.anchor.bounds.xyz, 1.0);
    // A smooth curve bulges beyond its knots, and a mitre beyond the half width.
    float radius = track.anchor.bounds.w * (CURVE == CURVE_SMOOTH ? 2.0 : 1.001) + strand_reach();
    float pixel = pixel_size(clip_vector(center.xyz).z + radius);
    radius +=
        2.0 * (style.widest * mix(1.0, pixel, style.in_pixels) + pixel) + blur_margin() * pixel;
    // Drifting knots leave their bounds, and are culled span by span.
    return HAS(KS_DRIFTING) ||
           SPHERE_IN_VIEW(frame.cull, center,
                          radius + (whole_node ? 2.0 * KS_LONGEST_MERGE * pixel : 0.0));
}

// Judged by the two ends of some steps, or of the whole track if its newest knot is among them.
bool may_be_alive(uint steps) {
    bool in_order = number_of(track.first_slot) + steps < track.count;
    uint older = in_order ? track.first_slot : track.oldest;
    uint newer = wrapped(in_order ? older + steps : older + track.count - 1u);
    return load_knot(older).age >= 0.0 && load_knot(newer).age < style.lifetime;
}

void main() {
    if (invocation_number() >= pass.section_count)
        return;
    uint index = shuffled(invocation_number(), pass.section_count), batch_index = batch_of(index);
    uint section = index - load_batch(batch_index).first_section;
    open_section(batch_index, section);

    uint size = (VARIANT & (KS_MERGING | KS_STORED | KS_DRIFTING)) == (KS_MERGING | KS_STORED)
                    ? merged_node_size()
                    : KS_SECTION;
    uint steps = min(size, track.ring - track.first_slot);
    bool whole_node = size > KS_SECTION;
    bool needed = track.count > 0u && (track.first_slot & (size - 1u)) == 0u &&
                  in_view(whole_node) && may_be_alive(steps);
    Choice choice = Choice(whole_node ? 1u : ~0u, whole_node && needed ? 1u : 0u);
    if (needed && !whole_node)
        choice = choose_knots(steps);
    if (HAS(KS_MERGING))
        sections[index] = uvec2(choice.kept, size);
    bool left_to_coarsen = pass.long_rings != 0u && choice.kept == 1u;
    if (choice.drawn != 0u && !left_to_coarsen)
        do
            list_job(choice, batch_index, section, steps);
        while (choice.drawn != 0u);
}
