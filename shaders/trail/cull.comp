#version 450
// One invocation for each track: lists runs of its spans, if it is in view and as far as they are
// alive. With KS_HEADS it lists only the knot that the trail's head last passed.
#include "trail/track.glsl"
#include "trail/work.glsl"

layout(local_size_x = KS_GROUP) in;

bool in_view(Track track, uint index) {
    vec4 sphere = uintBitsToFloat(track_cell(index, KS_TRACK_SPHERE));
    vec4 center = vec4(track.anchor + sphere.xyz, 1.0);
    // A smooth curve bulges beyond its knots, and a mitre beyond the half width.
    float radius = sphere.w * (CURVE == CURVE_SMOOTH ? 2.0 : 1.001);
    float pixel = pixel_size(clip_vector(center.xyz).z + radius);
    radius += 2.0 * (batch.widest * mix(1.0, pixel, batch.in_pixels) + pixel);
    return SPHERE_IN_VIEW(frame.cull, center, radius);
}

// The first of the track's own knots that is younger than `age`, or one past the last.
uint first_younger(Track track, float age) {
    uint low = track.first, high = track.last + 1u;
    while (low < high) {
        uint middle = (low + high) / 2u;
        if (load_knot(track, middle).age < age)
            high = middle;
        else
            low = middle + 1u;
    }
    return low;
}

// The screen has 32 by 32 cells, numbered along a Z curve.
uint cell_of(Track track, uint knot) {
    vec3 middle = 0.5 * (load_knot(track, knot).offset + load_knot(track, knot + 1u).offset);
    vec3 point = clip_point(track.anchor + middle);
    vec2 place = point.xy / (clip_w(max(point.z, frame.near_distance)) * screen_size());
    uvec2 bits = uvec2(clamp(place * 32.0, 0.0, 31.0)) & 31u;
    bits = (bits | bits << 4) & 0x10fu;
    bits = (bits | bits << 2) & 0x133u;
    bits = (bits | bits << 1) & 0x155u;
    return bits.x | bits.y << 1;
}

void main() {
    if (gl_GlobalInvocationID.x == 0u) {
        work.place.y = work.place.z = work.expand.y = work.expand.z = 1u;
        work.bin.y = work.bin.z = work.draw.y = 1u;
    }
    if (gl_GlobalInvocationID.x >= batch.track_count)
        return;
    uint index = shuffled(gl_GlobalInvocationID.x, batch.track_count);
    Track track = load_track(index);
    if (track.count == 0u || !in_view(track, index))
        return;

    uint unborn = first_younger(track, 0.0);
    uint first = max(first_younger(track, batch.lifetime), track.first + 1u) - 1u;
    uint end = min(unborn, track.last);
    if (HAS(KS_HEADS)) {
        bool here = unborn <= track.last || (track.flags & KS_TRACK_HAS_HEAD) != 0u;
        first = max(unborn, track.first + 1u) - 1u;
        end = here ? unborn : 0u;
    }
    uint longest = CURVE == CURVE_BEZIER ? 1u : LONGEST_RUN;
    for (uint knot = first; knot < end; knot += longest) {
        Run run = Run(index * batch.ring + knot, min(end - knot, longest), cell_of(track, knot));
        APPEND(work.place, 1u, place);
        span_ids[batch.max_spans + place] = pack_run(run);
        atomicAdd(work.cells[run.cell], run.count);
    }
}
