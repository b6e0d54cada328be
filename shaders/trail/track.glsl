// Opens one section of a track, and reads its knots. Needs READS_SCENE and READS_TABLE.
#ifndef TRACK_GLSL
#define TRACK_GLSL

#include "common/scene.glsl"
#include "trail/sides.glsl"

const uint CURVE_LINEAR = 0u, CURVE_SMOOTH = 1u, CURVE_BEZIER = 2u;

// Knots are found by slot. A knot's number counts from the oldest.
struct Track {
    ks_anchor anchor;   // of the open section
    vec3 place;         // of that anchor, in eye space
    float age;          // of that anchor's time
    uint first_anchor;  // the cell of the anchor of the track's first section
    uint first_section; // the place of that section among those of the view
    uint first_slot;    // of the open section
    uint first_knot;    // where slot 0 is in the page's arrays
    uint ring;          // slots in all
    uint oldest, count;
    uint first, last; // the numbers of the knots that its own spans touch
    uint trail;
    bool has_head;
    bool ended; // nothing will follow its last knot
};

// An invocation works on one section. These are set by open_section.
ks_batch batch;
ks_style style;
Track track;

// A pipeline that is not rich is never given a batch with these.
const uint RICH_FLAGS = KS_ORIENTED | KS_FIXED | KS_FITTED | KS_SHARP | KS_SHADED | KS_TEXTURED;

bool is(uint flags) {
    uint possible = (HAS(KS_RICH) ? ~0u : ~RICH_FLAGS) & (VARIANT | ~KS_PAINTED);
    return (batch.flags & flags & possible) != 0u;
}

uint curve_kind() {
    uint kind = batch.flags >> KS_CURVE_SHIFT & (HAS(KS_STORED) ? 3u : 1u);
    return HAS(KS_GENERATED) ? CURVE_BEZIER : kind;
}

bool is_merging() {
    return curve_kind() != CURVE_BEZIER && is(KS_MERGING);
}

ks_batch batch_at(uint index) {
    return load_batch(table_cells, index * KS_BATCH_CELLS);
}

ks_anchor anchor_at(uint cell) {
    return load_anchor(scene_cells, cell);
}

float age_of(ks_anchor anchor) {
    precise float age = (batch.now_high - anchor.time_high) + (batch.now_low - anchor.time_low);
    return age;
}

vec3 turned(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

// Between the set's axes and the world's.
vec3 to_world(vec3 v) {
    return turned(batch.turn, v);
}

vec3 to_set(vec3 v) {
    return turned(vec4(-batch.turn.xyz, batch.turn.w), v);
}

// Trails keep their set's axes, at the world's scale and with the eye at the origin, until they are
// projected.
vec3 project_vector(vec3 v) {
    return v * mat3(to_set(frame.to_clip[0].xyz), to_set(frame.to_clip[1].xyz),
                    to_set(frame.to_clip[2].xyz));
}

vec3 project(vec3 point) {
    return project_vector(point) + vec3(frame.to_clip[0].w, frame.to_clip[1].w, 0.0);
}

vec3 from_eye(vec3 place) {
    precise vec3 offset = (place - batch.eye_high) - batch.eye_low;
    return offset * style.scale;
}

bool is_in_view(vec3 center, float radius) {
    vec4 place = vec4(to_world(center), 1.0);
    return SPHERE_IN_VIEW(frame.cull, place, radius);
}

bool is_limited() {
    return HAS(KS_RICH) && !HAS(KS_GENERATED) && style.max_length > 0.0;
}

float age_at_max_length(); // see limit.glsl

// `section` counts within the batch. An invocation opens only one.
void open_section(uint batch_index, uint section) {
    batch = batch_at(batch_index);
    style = load_style(scene_cells, batch.style);
    uint ring_sections = (batch.ring + KS_SECTION - 1u) / KS_SECTION;
    uint anchor = HAS(KS_STORED) ? section : section / ring_sections;
    track.anchor = anchor_at(batch.anchors + anchor * KS_ANCHOR_CELLS);
    uint index = HAS(KS_STORED) ? track.anchor.track : anchor;
    uint number = HAS(KS_STORED) ? track.anchor.section : section - index * ring_sections;
    ks_track_record record = load_track_record(scene_cells, batch.tracks + index);

    track.place = from_eye(track.anchor.place);
    track.age = age_of(track.anchor);
    track.first_anchor =
        batch.anchors + (anchor - (HAS(KS_STORED) ? number : 0u)) * KS_ANCHOR_CELLS;
    track.first_section = batch.first_section + section - number;
    track.first_slot = number * KS_SECTION;
    track.first_knot = HAS(KS_STORED) ? record.first_knot : index;
    track.ring = HAS(KS_STORED) ? record.count : batch.ring;
    track.oldest = HAS(KS_STORED) ? 0u : record.oldest;
    track.count = record.count;
    track.first = HAS(KS_STORED) ? record.trail >> KS_TRACK_LEAD_SHIFT & 3u : 0u;
    track.last = max(record.count, 1u) - 1u -
                 (HAS(KS_STORED) ? record.trail >> KS_TRACK_FOLLOW_SHIFT & 3u : 0u);
    track.trail = record.trail & KS_TRACK_TRAIL_MASK;
    track.has_head = (record.trail & KS_TRACK_HAS_HEAD) != 0u;
    track.ended = HAS(KS_STORED) || (record.trail & KS_TRACK_ENDED) != 0u;
    float share = 1.0 - style.lifetime_variation * fraction_of(hash(track.trail ^ 0x11feu));
    share *= HAS(KS_STORED | KS_GENERATED) ? 1.0 : 1.0 - track.anchor.slack;
    style.lifetime *= max(share, KS_LEAST_LIFETIME);
    if (HAS(KS_GENERATED)) { // as ks_wander_phase and ks_generated_window have it
        bool late = index >= batch.first_late;
        float phase = float(track.trail * 0x9e3779b9u >> 8) / 16777216.0;
        track.oldest = !late ? batch.oldest : (batch.oldest == 0u ? track.ring : batch.oldest) - 1u;
        track.age = batch.now_high + (float(late) - phase) * style.interval;
    }
    if (is_limited())
        style.lifetime =
            clamp(age_at_max_length(), KS_LEAST_LIFETIME * style.lifetime, style.lifetime);
}

// Of a slot that may be up to one lap too far.
uint wrapped(uint slot) {
    return slot >= track.ring ? slot - track.ring : slot;
}

uint number_of(uint slot) {
    return wrapped(slot + track.ring - track.oldest);
}

// Where a slot is in the page's arrays. One that holds no knot reads as the oldest.
uint index_of(uint slot) {
    slot = number_of(slot) < track.count ? slot : track.oldest;
    return track.first_knot + (HAS(KS_STORED) ? slot : slot * batch.track_count);
}

// Keys with very uneven intervals have a second float of each time, and their anchors have none.
bool has_fine_times() {
    return (VARIANT & (KS_STORED | KS_RICH)) == (KS_STORED | KS_RICH) && batch.time_rests != 0u;
}

struct Knot {
    vec3 offset; // from the open section's anchor
    float time;  // likewise
    float age;
    float blur; // how far rounding may have moved it, if it has another anchor
    bool broken;
};

// As it was emitted, from its own anchor and at the set's own scale.
Knot load_plain_knot(uint slot) {
    uvec4 cell = scene_words(batch.knots + index_of(slot));
    uint number = number_of(slot);
    float time = HAS(KS_GENERATED) ? float(number) * style.interval
                                   : uintBitsToFloat(cell.w & ~KS_KNOT_BREAK);
    precise float age = track.age - time;
    if (has_fine_times()) {
        uint index = index_of(slot);
        age = (batch.now_high - time) +
              (batch.now_low - one_of(scene_floats(batch.time_rests + index / 4u), index));
        time = -age;
    }
    return Knot(uintBitsToFloat(cell.xyz), time, age, 0.0,
                (cell.w & KS_KNOT_BREAK) != 0u || number == 0u || number >= track.count);
}

#include "trail/drift.glsl"

// For a knot that has the open section's anchor.
Knot load_near_knot(uint slot) {
    Knot knot = load_plain_knot(slot);
    knot.offset += drift_of(slot, track.anchor.place, knot.offset, knot.age);
    knot.offset *= style.scale;
    return knot;
}

// A stored knot's age comes from its own anchor, so that all sections agree on it.
Knot load_knot(uint slot) {
    Knot knot = load_plain_knot(slot);
    ks_anchor own = track.anchor;
    precise vec3 shift = vec3(0.0);
    if (HAS(KS_STORED)) {
        own = anchor_at(track.first_anchor + slot / KS_SECTION * KS_ANCHOR_CELLS);
        shift = own.place - track.anchor.place;
        precise float delay =
            (own.time_high - track.anchor.time_high) + (own.time_low - track.anchor.time_low);
        precise float age = has_fine_times() ? knot.age : age_of(own) - knot.time;
        knot = Knot(knot.offset, knot.time + delay, age,
                    2.4e-7 * (largest(abs(knot.offset)) + largest(abs(shift))), knot.broken);
    }
    vec3 drift = drift_of(slot, own.place, knot.offset, knot.age);
    knot.offset = HAS(KS_STORED) ? knot.offset + shift : knot.offset;
    knot.offset = HAS(KS_DRIFTING) ? knot.offset + drift : knot.offset;
    return Knot(knot.offset * style.scale, knot.time, knot.age, knot.blur * style.scale,
                knot.broken);
}

// The greatest and the least age in some steps from the section's first slot: those of their two
// ends, or of the whole track if its newest knot is among them.
vec2 ages_within(uint steps) {
    bool in_order = number_of(track.first_slot) + steps < track.count;
    uint older = in_order ? track.first_slot : track.oldest;
    uint newer = wrapped(in_order ? older + steps : older + track.count - 1u);
    return vec2(load_knot(older).age, load_knot(newer).age);
}

bool may_be_alive(uint steps) {
    vec2 ages = ages_within(steps);
    return ages.x >= 0.0 && ages.y < style.lifetime;
}

// A sphere about the spans of those steps as they are now, in eye space. A curve bulges beyond its
// knots.
vec4 bounds_within(uint steps) {
    vec4 sphere = track.anchor.bounds;
    if (HAS(KS_DRIFTING) && is(KS_DRIFTS))
        sphere += drift_bounds(steps, ages_within(steps));
    sphere *= style.scale;
    return vec4(track.place + sphere.xyz, sphere.w * (curve_kind() == CURVE_SMOOTH ? 2.0 : 1.001));
}

// Where a knot was before it drifted, from the open section's anchor.
vec3 emitted_offset(uint slot) {
    vec3 shift = vec3(0.0);
    if (HAS(KS_STORED))
        shift = anchor_at(track.first_anchor + slot / KS_SECTION * KS_ANCHOR_CELLS).place -
                track.anchor.place;
    return (load_plain_knot(slot).offset + shift) * style.scale;
}

// The range of a span's parameter that lies between the trail's tail and its head.
vec2 live_range(float start_age, float end_age) {
    float duration = start_age - end_age;
    if (duration <= 0.0)
        return vec2(0.0, start_age >= 0.0 && start_age < style.lifetime ? 1.0 : 0.0);
    return vec2(saturate((start_age - style.lifetime) / duration),
                end_age >= 0.0 ? 1.0 : saturate(start_age / duration));
}

// From a Bezier knot to its handle, pointing forward: the one that arrives, or the one that leaves.
vec3 load_handle(uint slot, bool leaving) {
    uint index = HAS(KS_GENERATED) ? index_of(slot) : 2u * index_of(slot) + uint(leaving);
    return scene_floats(batch.handles + index).xyz * style.scale;
}

// The length that a texture was laid over in a span that drifts, as shared/frames.h has it. Unlike
// the span's own length, it never changes.
float laid_length(uint from, uint to, float seconds) {
    vec3 chord = emitted_offset(to) - emitted_offset(from);
    float size = length(chord), speed = style.drift_speed;
    if (curve_kind() == CURVE_BEZIER) {
        vec3 leaving = load_handle(from, true), arriving = load_handle(to, false);
        size =
            0.5 * (size + length(leaving) + length(chord - leaving - arriving) + length(arriving));
    }
    if (batch.velocities != 0u)
        speed += length(scene_floats(batch.velocities + index_of(from)).xyz);
    return HAS(KS_GENERATED) ? size : max(size, speed * seconds * style.scale);
}

ks_shape shape_at(uint slot) {
    ks_shape shape = ks_shape(0u, 0u, 1.0, 0.0);
    if (HAS(KS_RICH) && batch.shapes != 0u)
        shape = load_shape(scene_cells, batch.shapes + index_of(slot));
    if (is_limited() && style.tiles > 0.0) // it holds a length
        shape.tile = fract(shape.tile * style.tiles * style.scale);
    return shape;
}

#include "trail/limit.glsl"

vec4 data_at(uint slot) {
    return HAS(KS_PAINTED) && batch.data != 0u ? scene_floats(batch.data + index_of(slot))
                                               : vec4(0.0);
}

vec4 tint_at(uint slot) {
    return HAS(KS_RICH) && batch.colors != 0u ? scene_floats(batch.colors + index_of(slot))
                                              : vec4(1.0);
}

#endif
