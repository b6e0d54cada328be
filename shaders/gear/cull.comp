#version 450
// One invocation for each gear: culls it, chooses its detail, and generates its section.
#include "common/bindings.glsl"

layout(local_size_x = KS_GROUP) in;
READS_FRAME;
READS_PASS(ks_gear_pass);
READS_SCENE;
USES_GEAR_WORK;
WRITES_COUNTERS;
layout(binding = KS_BIND_OUTPUT) writeonly buffer Drawn {
    uvec4 drawn[];
};

#include "common/counters.glsl"
#include "common/scene.glsl"
#include "gear/profile.glsl"
#include "gear/work.glsl"

const float TOLERANCE = 0.2;      // pixels between a curve and its edges
const float SMALLEST_TOOTH = 0.9; // pixels from root to tip, below which markers are left out

const uint MOST_COMPARED = 1024u; // gears in a pass, for each to be compared with all the others

ks_gear_record load_record(uint gear) {
    uint cell = (pass.first + gear) * KS_GEAR_CELLS;
    vec4 high = scene_floats(cell), low = scene_floats(cell + 1u), finish = scene_floats(cell + 4u);
    uvec4 motion = scene_words(cell + 3u), body = scene_words(cell + 6u);
    vec3 radii = uintBitsToFloat(body.yzw);
    return ks_gear_record(high.xyz, high.w, low.xyz, low.w, scene_floats(cell + 2u), motion.x,
                          motion.y, uintBitsToFloat(motion.z), motion.w, finish.rgb, finish.a,
                          scene_floats(cell + 5u), body.x, radii.x, radii.y, radii.z);
}

void put(uint gear, uint cell, vec4 value) {
    drawn[gear * KS_DRAWN_GEAR_CELLS + cell] = floatBitsToUint(value);
}

// The gear's orientation at this time. Whole seconds are multiplied in fixed point, where whole
// turns drop out, so that a gear is as smooth and as well meshed after years as at the start.
vec4 spun(ks_gear_record record) {
    vec4 q = record.orientation;
    uint high, low;
    umulExtended(record.speed_low, frame.seconds_low, high, low);
    uint phase = record.phase + high + record.speed_high * frame.seconds_low +
                 record.speed_low * frame.seconds_high +
                 phase_of(record.speed * frame.second_fraction);
    vec2 h = sin_cos(phase >> 1);
    return q * h.y + vec4(q.y, -q.x, q.w, -q.z) * h.x;
}

// The edges that a circle needs.
float circle_edges(float radius_in_pixels) {
    return PI * sqrt(radius_in_pixels / (2.0 * TOLERANCE));
}

// `radii` are those of the bore, the root and the tip, in pixels.
Section choose_detail(uint teeth, bool involute, vec3 radii) {
    Section s = Section(teeth, involute ? KS_FLANK_EDGES + 1u : 2u, 0u, false);
    float bore_edges = radii.x > 0.0 ? float(KS_BORE_EDGES) : 0.0;
    if (frame.lod != 0u) {
        float tooth = radii.z - radii.y;
        bore_edges = radii.x > 2.0 * TOLERANCE ? min(circle_edges(radii.x), bore_edges) : 0.0;
        s.rungs = min(s.rungs, uint(min(sqrt(0.1 / TOLERANCE * tooth), 99.0)) + 2u);
    }
    s.bore_edges = 2u * uint(ceil(bore_edges / float(2u * s.copies) - 1e-4));
    return s;
}

// A traced gear has no markers, and has arcs where the root and the tip should be straight.
bool suits_tracing(uint teeth, bool involute, bool marked, vec3 radii) {
    float half_pitch = PI / float(teeth);
    float sag = radii.z * half_pitch * half_pitch * (involute ? 0.06 : 0.3);
    return radii.z - radii.y < (marked ? SMALLEST_TOOTH : pass.traced_tooth) && sag < 0.6;
}

// Whether a face of this gear overlaps one of another in the same plane. Such gears stay meshes,
// which are drawn in order, so that the earlier is seen at any size.
bool ties_with_another(uint gear, ks_gear_record own) {
    vec3 axis = rotate(own.orientation, vec3(0.0, 0.0, 1.0));
    bool ties = false;
    for (uint i = 0u; i < pass.count; i++) {
        ks_gear_record other = load_record(i);
        vec3 apart = (other.place_high - own.place_high) + (other.place_low - own.place_low);
        float along = dot(apart, axis),
              cosine = dot(axis, rotate(other.orientation, vec3(0.0, 0.0, 1.0)));
        vec4 gaps = abs(along + vec4(0.0, 0.0, vec2(cosine * other.thickness)) -
                        vec2(0.0, own.thickness).xyxy);
        float touching =
            max(own.root_radius + other.outer_radius, own.outer_radius + other.root_radius);
        ties = ties || (i != gear && other.teeth != 0u && abs(cosine) > 0.99999 &&
                        any(lessThan(gaps, vec4(1e-4 * own.reach))) &&
                        length(apart - axis * along) < 0.999 * touching);
    }
    return ties;
}

vec2 level_of(vec4 profile, Section s, bool involute, uint level) {
    return involute ? involute_level(profile, float(s.copies), level, s.rungs)
                    : trapezoid_level(profile, float(s.copies), level);
}

void generate_rungs(uint gear, vec4 profile, Section s, bool involute, float root) {
    vec2 below = vec2(root, 1.0);
    uint level = 1u;
    do {
        vec2 above = level_of(profile, s, involute, level);
        put(gear, DRAWN_RUNGS + level - 1u, vec4(below, above));
        below = above;
    } while (++level <= s.rungs);
}

// The parabola through the angles at a tooth's root, middle and tip.
vec3 traced_flank(vec4 profile, Section s, bool involute) {
    s.rungs = 3u;
    float root = level_of(profile, s, involute, 1u).y, tip = level_of(profile, s, involute, 3u).y;
    float middle = involute_level(profile, float(s.copies), 2u, 3u).y;
    float bulge = involute ? 4.0 * middle - 2.0 * (root + tip) : 0.0;
    return vec3(root, tip - root + bulge, -bulge);
}

void main() {
    if (gl_GlobalInvocationID.x >= pass.count)
        return;
    uint gear = shuffled(gl_GlobalInvocationID.x, pass.count);
    ks_gear_record record = load_record(gear);
    vec3 place = from_world(record.place_high, record.place_low);
    vec3 axis = rotate(record.orientation, vec3(0.0, 0.0, 1.0));
    vec4 center = vec4(place + axis * (0.5 * record.thickness), 1.0);
    float view_distance = clip_vector(center.xyz).z;
    if ((record.teeth >> KS_GEAR_LAYERS_SHIFT & frame.layers) == 0u ||
        !SPHERE_IN_VIEW(frame.cull, center, record.reach + pixel_size(view_distance)))
        return;

    bool involute = (record.teeth & KS_GEAR_INVOLUTE) != 0u,
         marked = (record.teeth & KS_GEAR_MARKERS) != 0u;
    vec3 radii = vec3(record.bore_radius, record.root_radius, record.outer_radius);
    vec3 pixels = radii / pixel_size(view_distance - record.reach);
    Section s = choose_detail(record.teeth & KS_GEAR_TEETH_MASK, involute, pixels);
    // Tracing does not clip, so the gear and the quad around it must be well inside the view.
    bool traced = frame.lod != 0u && suits_tracing(s.copies, involute, marked, pixels) &&
                  view_distance - 3.0 * record.reach > frame.near_distance &&
                  view_distance + record.reach < frame.far_distance;
    traced = traced && !(pass.count <= MOST_COMPARED && ties_with_another(gear, record));
    s.back = dot(axis, mix(frame.to_clip[2].xyz, center.xyz, frame.perspective)) > 0.0;

    put(gear, DRAWN_TURN, spun(record));
    put(gear, DRAWN_PLACE, vec4(place, record.thickness));
    put(gear, DRAWN_FINISH, vec4(record.color, record.roughness));
    drawn[gear * KS_DRAWN_GEAR_CELLS + DRAWN_SHAPE] =
        uvec4(traced ? 0u : pack_section(s),
              traced || s.bore_edges != 0u ? floatBitsToUint(record.bore_radius) : 0u,
              floatBitsToUint(radii.yz));
    vec4 profile = record.profile;
    if (traced)
        put(gear, DRAWN_RUNGS, vec4(traced_flank(profile, s, involute), float(s.copies)));
    else
        generate_rungs(gear, profile, s, involute, radii.y);
    add_items(gear, traced,
              traced ? 1u
                     : s.copies * instances_per_section(s) + (marked ? KS_MARKER_INSTANCES : 0u));
    count_up(KS_COUNT_GEARS, 1u);
}
