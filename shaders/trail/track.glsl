// Reads the tracks of common/records.h.
#ifndef TRACK_GLSL
#define TRACK_GLSL

#include "trail/batch.glsl"

const uint CURVE = VARIANT >> KS_KIND_SHIFT;
const uint CURVE_LINEAR = 0u, CURVE_SMOOTH = 1u, CURVE_BEZIER = 2u;

layout(binding = KS_BIND_RECORDS) uniform usamplerBuffer tracks;
layout(binding = KS_BIND_KNOTS) uniform usamplerBuffer knots;

struct Track {
    vec3 anchor; // in eye space
    float age;   // of the anchor's time
    uint base, oldest, count;
    uint first, last; // the knots that its own spans touch
    uint flags;
};

struct Knot {
    vec3 offset;
    float age;
    bool broken;
};

uvec4 track_cell(uint track, uint cell) {
    return texelFetch(tracks, int(track * KS_TRACK_CELLS + cell));
}

Track load_track(uint index) {
    vec4 anchor = uintBitsToFloat(track_cell(index, KS_TRACK_ANCHOR));
    uvec4 ring = track_cell(index, KS_TRACK_RING);
    precise float age = (batch.now_high - anchor.w) + (batch.now_low - uintBitsToFloat(ring.x));
    uint count = ring.z >> 16;
    return Track(from_world(anchor.xyz, vec3(0.0)), age, ring.y, ring.z & 0xffffu, count,
                 ring.w >> KS_TRACK_LEAD_SHIFT & 3u,
                 max(count, 1u) - 1u - (ring.w >> KS_TRACK_FOLLOW_SHIFT & 3u), ring.w);
}

// A knot that the track does not have reads as its last.
int slot_of(Track track, uint knot) {
    uint slot = track.oldest + min(knot, max(track.count, 1u) - 1u);
    return int(track.base + (slot >= batch.ring ? slot - batch.ring : slot));
}

Knot load_knot(Track track, uint knot) {
    int slot = slot_of(track, knot);
    uvec4 cell = texelFetch(knots, CURVE == CURVE_BEZIER ? 3 * slot + 1 : slot);
    float time = uintBitsToFloat(cell.w & ~KS_KNOT_BREAK) + float(knot) * batch.interval;
    return Knot(uintBitsToFloat(cell.xyz), track.age - time,
                (cell.w & KS_KNOT_BREAK) != 0u || knot - 1u >= track.count - 1u);
}

// The handle before a Bezier knot (-1) or after it (1).
vec3 load_handle(Track track, uint knot, int which) {
    return uintBitsToFloat(texelFetch(knots, 3 * slot_of(track, knot) + 1 + which).xyz);
}

// The range of a span's parameter that lies between the trail's tail and its head.
vec2 live_range(float start_age, float end_age) {
    float duration = start_age - end_age;
    if (duration <= 0.0)
        return vec2(0.0, start_age >= 0.0 && start_age < batch.lifetime ? 1.0 : 0.0);
    return vec2(saturate((start_age - batch.lifetime) / duration),
                end_age >= 0.0 ? 1.0 : saturate(start_age / duration));
}

#endif
