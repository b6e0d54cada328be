#version 450
// One invocation for each section of the pass: culls it, merges its short spans, and notes which of
// them are alive.
#include "common/bindings.glsl"

layout(local_size_x = KS_GROUP) in;
READS_FRAME;
READS_PASS(ks_trail_pass);
READS_SCENE;
READS_TABLE;
WRITES_SECTIONS;

#include "common/defocus.glsl"
#include "common/lists.glsl"
#include "trail/merge.glsl"
#include "trail/pass.glsl"
#include "trail/strand.glsl"

// Two classes to each doubling, from a quarter of a pixel. Blur counts for little, as it hides
// joints.
uint width_class(float view_distance) {
    float radius = style.widest * LERP(1.0 / pixel_size(view_distance), 1.0, style.in_pixels) +
                   0.25 * abs(signed_blur(view_distance));
    return uint(clamp(floatBitsToInt(radius) - floatBitsToInt(0.125) >> 22, 0, int(KS_WIDTHS) - 1));
}

void main() {
    if (invocation_number() >= pass.section_count)
        return;
    uint index = pass.first_section + shuffled(invocation_number(), pass.section_count);
    open_view_section(index);
    uint size = HAS(KS_STORED) && is_merging() && !is(KS_DRIFTS) ? merged_node_size() : KS_SECTION;
    uint steps = min(size, track.ring - track.first_slot);
    bool whole_node = size > KS_SECTION;

    // A mitre reaches beyond the half width, and a node beyond its first section by no more than a
    // merged span's length.
    vec4 sphere = bounds_within(steps);
    vec3 center = sphere.xyz;
    float bulk = sphere.w;
    float radius = bulk + strand_reach(), middle = project_vector(center).z;
    float pixel = pixel_size(middle + radius);
    float margin = 2.0 * style.widest * LERP(1.0, pixel, style.in_pixels) +
                   pixel * (2.0 + blur_margin() + (whole_node ? 2.0 * KS_LONGEST_MERGE : 0.0));
    bool needed = track.count > 0u && (track.first_slot & (size - 1u)) == 0u &&
                  is_in_view(center, radius + margin) && may_be_alive(steps);

    // A hairline that may come near enough to be very wide is none.
    bool may_be_wide = width_class(max(middle - radius, frame.near_distance)) >= 2u * KS_HAIRLINE;
    uint width = max(width_class(max(middle, 0.25 * radius)), may_be_wide ? KS_HAIRLINE : 0u);
    uint strands = strands_drawn(length(center) - bulk);
    uint sizes = uint(findMSB(size)) | width << KS_WIDTH_SHIFT | strands << KS_STRANDS_SHIFT;

    Choice choice = Choice(whole_node ? 1u : ~0u, whole_node && needed ? 1u : 0u);
    if (needed && !whole_node)
        choice = choose_knots(steps);
    sections[index] = ks_section(choice.kept, choice.drawn, KS_NONE, sizes);
}
