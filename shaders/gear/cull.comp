#version 450
// One invocation for each gear: culls it, chooses its detail, and generates its section.
#include "gear/profile.glsl"
#include "gear/work.glsl"

#include "common/tally.glsl"

layout(local_size_x = KS_GROUP) in;
layout(binding = KS_BIND_RECORDS) uniform usamplerBuffer records;
layout(binding = KS_BIND_OUTPUT) writeonly buffer Drawn {
    uvec4 drawn[];
};

const float TOLERANCE = 0.2;      // pixels between a curve and its edges
const float SMALLEST_TOOTH = 0.9; // pixels from root to tip

uvec4 record(uint gear, uint cell) {
    return texelFetch(records, int(gear * KS_GEAR_CELLS + cell));
}

vec4 record_floats(uint gear, uint cell) {
    return uintBitsToFloat(record(gear, cell));
}

void put(uint gear, uint cell, vec4 value) {
    drawn[gear * KS_DRAWN_GEAR_CELLS + cell] = floatBitsToUint(value);
}

// The gear's orientation at this time. Whole seconds are multiplied in fixed point, where whole
// turns drop out, so that a gear is as smooth and as well meshed after years as at the start.
vec4 spun(vec4 q, uvec4 motion) {
    uint high, low;
    umulExtended(motion.y, frame.seconds_low, high, low);
    uint phase = motion.w + high + motion.x * frame.seconds_low + motion.y * frame.seconds_high +
                 phase_of(uintBitsToFloat(motion.z) * frame.second_fraction);
    vec2 h = sin_cos(phase >> 1);
    return q * h.y + vec4(q.y, -q.x, q.w, -q.z) * h.x;
}

// The edges that a circle needs.
float circle_edges(float radius_in_pixels) {
    return PI * sqrt(radius_in_pixels / (2.0 * TOLERANCE));
}

// `radii` are those of the bore, the root and the tip, in pixels.
Section choose_detail(uint teeth, bool involute, vec3 radii) {
    Section s = Section(teeth, involute ? KS_FLANK_EDGES + 1u : 2u, 0u, false, false);
    float bore_edges = radii.x > 0.0 ? float(KS_BORE_EDGES) : 0.0;
    if (frame.lod != 0u) {
        float tooth = radii.z - radii.y;
        bore_edges = radii.x > 2.0 * TOLERANCE ? min(circle_edges(radii.x), bore_edges) : 0.0;
        s.rungs = min(s.rungs, uint(min(sqrt(0.1 / TOLERANCE * tooth), 99.0)) + 2u);
        if (tooth < SMALLEST_TOOTH) {
            // Five edges to a section, whose chord must clear the bore.
            float to_clear =
                bore_edges > 0.0 ? PI * inversesqrt(2.0 - 2.0 * radii.x / radii.y) : 0.0;
            s.copies =
                uint(clamp(ceil(max(circle_edges(radii.z) / 5.0, to_clear)), 2.0, float(teeth)));
            s.rungs = 2u;
            s.toothless = true;
        }
    }
    s.bore_edges = 2u * uint(ceil(bore_edges / float(2u * s.copies) - 1e-4));
    return s;
}

void generate_rungs(uint gear, Section s, bool involute, vec3 radii) {
    vec4 profile = record_floats(gear, KS_GEAR_PROFILE);
    float mean_radius = 0.5 * (radii.y + radii.z);
    vec2 below = vec2(s.toothless ? mean_radius : radii.y, 1.0);
    for (uint level = 1u; level <= s.rungs; level++) {
        vec2 above = s.toothless ? vec2(mean_radius, 1.0 - 0.4 * float(level))
                     : involute  ? involute_level(profile, float(s.copies), level, s.rungs)
                                 : trapezoid_level(profile, float(s.copies), level);
        put(gear, DRAWN_RUNGS + level - 1u, vec4(below, above));
        below = above;
    }
}

void main() {
    if (gl_GlobalInvocationID.x >= batch.count)
        return;
    uint gear = shuffled(gl_GlobalInvocationID.x, batch.count);
    vec4 high = record_floats(gear, KS_GEAR_HIGH), low = record_floats(gear, KS_GEAR_LOW);
    uvec4 body = record(gear, KS_GEAR_BODY);
    vec4 turn = record_floats(gear, KS_GEAR_TURN);
    vec3 place = from_world(high.xyz, low.xyz), axis = rotate(turn, vec3(0.0, 0.0, 1.0));
    vec4 center = vec4(place + axis * (0.5 * low.w), 1.0);
    float view_distance = clip_vector(center.xyz).z;
    if (body.x == 0u || !SPHERE_IN_VIEW(frame.cull, center, high.w + pixel_size(view_distance)))
        return;

    bool involute = (body.x & KS_GEAR_INVOLUTE) != 0u, marked = (body.x & KS_GEAR_MARKERS) != 0u;
    vec3 radii = uintBitsToFloat(body.yzw);
    Section s = choose_detail(body.x & KS_GEAR_TEETH_MASK, involute,
                              radii / pixel_size(view_distance - high.w));
    s.back = dot(axis, mix(frame.to_clip[2].xyz, center.xyz, frame.perspective)) > 0.0;

    put(gear, DRAWN_TURN, spun(turn, record(gear, KS_GEAR_MOTION)));
    put(gear, DRAWN_PLACE, vec4(place, low.w));
    put(gear, DRAWN_FINISH, record_floats(gear, KS_GEAR_FINISH));
    drawn[gear * KS_DRAWN_GEAR_CELLS + DRAWN_SHAPE] =
        uvec4(pack_section(s), s.bore_edges != 0u ? body.y : 0u, body.zw);
    generate_rungs(gear, s, involute, radii);
    add_instances(gear, s.copies * instances_per_section(s) +
                            (marked && !s.toothless ? KS_MARKER_INSTANCES : 0u));
    count_up(KS_COUNT_GEARS, 1u);
}
