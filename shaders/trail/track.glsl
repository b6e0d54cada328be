// Opens one section of a track, and reads its knots. Needs READS_SCENE and READS_BATCHES.
#ifndef TRACK_GLSL
#define TRACK_GLSL

#include "common/scene.glsl"
#include "trail/sides.glsl"

const uint CURVE = VARIANT >> KS_KIND_SHIFT & 7u;
const uint CURVE_LINEAR = 0u, CURVE_SMOOTH = 1u, CURVE_BEZIER = 2u;

// Knots are found by slot. A knot's number counts from the oldest.
struct Track {
    ks_anchor anchor;   // of the open section
    vec3 place;         // of that anchor, in eye space
    float age;          // of that anchor's time
    uint first_anchor;  // the cell of the anchor of the track's first section
    uint first_section; // the place of that section among those of the pass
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

ks_batch load_batch(uint index) {
    int cell = int(index * KS_BATCH_CELLS);
    uvec4 a = texelFetch(batch_cells, cell), b = texelFetch(batch_cells, cell + 1);
    uvec4 c = texelFetch(batch_cells, cell + 2);
    uvec4 d = texelFetch(batch_cells, cell + 3);
    uvec4 e = texelFetch(batch_cells, cell + 4);
    vec3 times = uintBitsToFloat(d.xyz), phases = uintBitsToFloat(e.yzw);
    return ks_batch(WORDS(a), WORDS(b), WORDS(c), times.x, times.y, times.z, d.w, e.x, phases.x,
                    phases.y, phases.z, uintBitsToFloat(texelFetch(batch_cells, cell + 5)),
                    uintBitsToFloat(texelFetch(batch_cells, cell + 6)),
                    uintBitsToFloat(texelFetch(batch_cells, cell + 7)),
                    uintBitsToFloat(texelFetch(batch_cells, cell + 8)));
}

ks_style load_style(uint cell) {
    vec4 widths = scene_floats(cell + 1u), times = scene_floats(cell + 2u);
    vec4 variety = scene_floats(cell + 3u), material = scene_floats(cell + 4u);
    vec4 details = scene_floats(cell + 5u), side = scene_floats(cell + 6u);
    vec4 extras = scene_floats(cell + 7u), slowing = scene_floats(cell + 8u);
    vec4 pulling = scene_floats(cell + 9u), last = scene_floats(cell + 10u);
    vec4 spacing = scene_floats(cell + 11u), fraying = scene_floats(cell + 12u);
    return ks_style(scene_floats(cell), WORDS(widths), WORDS(times), WORDS(variety),
                    ks_material(WORDS(material)), WORDS(details), side.xyz, side.w, WORDS(extras),
                    slowing.xyz, slowing.w, pulling.xyz, pulling.w, WORDS(last),
                    ks_bundle(WORDS(spacing), WORDS(fraying)));
}

ks_anchor load_anchor(uint cell) {
    vec4 place = scene_floats(cell);
    uvec4 rest = scene_words(cell + 2u);
    return ks_anchor(place.xyz, place.w, scene_floats(cell + 1u), uintBitsToFloat(rest.x),
                     uintBitsToFloat(rest.y), rest.z, rest.w);
}

float age_of(ks_anchor anchor) {
    precise float age = (batch.now_high - anchor.time_high) + (batch.now_low - anchor.time_low);
    return age;
}

vec3 turned(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

// From the set's axes.
vec3 to_world(vec3 v) {
    return HAS(KS_MOVED) ? turned(batch.turn, v) : v;
}

// The view moves into the set's space, so that nothing else need know of it.
void enter_space() {
    vec4 back = vec4(-batch.turn.xyz, batch.turn.w);
    [[unroll]] for (int i = 0; i < 3; i++) {
        frame.to_clip[i].xyz = turned(back, frame.to_clip[i].xyz);
        frame.to_view[i].xyz = turned(back, frame.to_view[i].xyz);
    }
    [[unroll]] for (int i = 0; i < 6; i++) frame.cull[i].xyz = turned(back, frame.cull[i].xyz);
    frame.light.xyz = turned(back, frame.light.xyz);
    frame.eye_high = batch.eye_high;
    frame.eye_low = batch.eye_low;
}

// `section` counts within the batch. An invocation opens only one.
void open_section(uint batch_index, uint section) {
    batch = load_batch(batch_index);
    style = load_style(batch.style);
    if (HAS(KS_MOVED))
        enter_space();
    uint ring_sections = (batch.ring + KS_SECTION - 1u) / KS_SECTION;
    uint anchor = HAS(KS_STORED) ? section : section / ring_sections;
    track.anchor = load_anchor(batch.anchors + anchor * KS_ANCHOR_CELLS);
    uint index = HAS(KS_STORED) ? track.anchor.track : anchor;
    uint number = HAS(KS_STORED) ? track.anchor.section : section - index * ring_sections;
    uvec4 words = scene_words(batch.tracks + index);
    ks_track_record record = ks_track_record(WORDS(words));

    track.place = from_world(track.anchor.place, vec3(0.0));
    track.age = age_of(track.anchor);
    track.first_anchor =
        batch.anchors + (anchor - (HAS(KS_STORED) ? number : 0u)) * KS_ANCHOR_CELLS;
    track.first_section = batch.first_section + section - number;
    track.first_slot = number * KS_SECTION;
    track.first_knot = HAS(KS_STORED) ? record.first_knot : index * batch.ring;
    track.ring = HAS(KS_STORED) ? record.count : batch.ring;
    track.oldest = HAS(KS_STORED) ? 0u : record.oldest;
    track.count = record.count;
    track.first = HAS(KS_STORED) ? record.trail >> KS_TRACK_LEAD_SHIFT & 3u : 0u;
    track.last = max(record.count, 1u) - 1u - (record.trail >> KS_TRACK_FOLLOW_SHIFT & 3u);
    track.trail = record.trail & KS_TRACK_TRAIL_MASK;
    track.has_head = (record.trail & KS_TRACK_HAS_HEAD) != 0u;
    track.ended = HAS(KS_STORED) || (record.trail & KS_TRACK_ENDED) != 0u;
    float share = 1.0 - style.lifetime_variation * fraction_of(hash(track.trail ^ 0x11feu));
    share *= HAS(KS_STORED | KS_GENERATED) ? 1.0 : 1.0 - track.anchor.merge_size;
    style.lifetime *= max(share, KS_LEAST_LIFETIME);
    if (HAS(KS_GENERATED)) { // as ks_wander_phase and ks_generated_window have it
        bool late = index >= batch.first_late;
        float phase = float(track.trail * 0x9e3779b9u >> 8) / 16777216.0;
        track.oldest = !late ? batch.oldest : (batch.oldest == 0u ? track.ring : batch.oldest) - 1u;
        track.age = batch.now_high + (float(late) - phase) * style.interval;
    }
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
    return track.first_knot + (number_of(slot) < track.count ? slot : track.oldest);
}

struct Knot {
    vec3 offset; // from the open section's anchor
    float time;  // likewise
    float age;
    float blur; // how far rounding may have moved it, if it has another anchor
    bool broken;
};

// As it was emitted, from its own anchor.
Knot load_plain_knot(uint slot) {
    uvec4 cell = scene_words(batch.knots + index_of(slot));
    uint number = number_of(slot);
    float time = HAS(KS_GENERATED) ? float(number) * style.interval
                                   : uintBitsToFloat(cell.w & ~KS_KNOT_BREAK);
    precise float age = track.age - time;
    if (HAS(KS_FINE_TIMES)) {
        uint index = index_of(slot);
        age = (batch.now_high - time) +
              (batch.now_low - scene_floats(batch.time_rests + index / 4u)[index % 4u]);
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
    return knot;
}

// A stored knot's age comes from its own anchor, so that all sections agree on it.
Knot load_knot(uint slot) {
    Knot knot = load_plain_knot(slot);
    ks_anchor own = track.anchor;
    precise vec3 shift = vec3(0.0);
    if (HAS(KS_STORED)) {
        own = load_anchor(track.first_anchor + slot / KS_SECTION * KS_ANCHOR_CELLS);
        shift = own.place - track.anchor.place;
        precise float delay =
            (own.time_high - track.anchor.time_high) + (own.time_low - track.anchor.time_low);
        precise float age = HAS(KS_FINE_TIMES) ? knot.age : age_of(own) - knot.time;
        knot = Knot(knot.offset, knot.time + delay, age,
                    2.4e-7 * (largest(abs(knot.offset)) + largest(abs(shift))), knot.broken);
    }
    vec3 drift = drift_of(slot, own.place, knot.offset, knot.age);
    knot.offset = HAS(KS_STORED) ? knot.offset + shift : knot.offset;
    knot.offset = HAS(KS_DRIFTING) ? knot.offset + drift : knot.offset;
    return knot;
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
    return scene_floats(batch.handles + index).xyz;
}

ks_shape load_shape(uint slot) {
    uvec4 cell = HAS(KS_SHAPED) ? scene_words(batch.shapes + index_of(slot))
                                : uvec4(0u, 0u, floatBitsToUint(1.0), 0u);
    return ks_shape(cell.x, cell.y, uintBitsToFloat(cell.z), uintBitsToFloat(cell.w));
}

vec4 load_tint(uint slot) {
    return HAS(KS_TINTED) ? scene_floats(batch.colors + index_of(slot)) : vec4(1.0);
}

#endif
