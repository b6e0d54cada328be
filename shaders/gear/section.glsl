// One section of a gear, with one tooth, as a list of quads. A gear is its section repeated.
//
// Points are polar: a radius, and an angle anticlockwise from the tooth's middle in half pitches.
// The sections' shared edges are at -1 and 1 exactly, so the solid is watertight.
#ifndef SECTION_GLSL
#define SECTION_GLSL

#include "common/turn.glsl"

// What cull.comp writes for each gear in view. The rungs follow: rung k joins levels k and k + 1 of
// the outline, which climbs from the middle of the gap to the corner of the tip. A gear that is
// traced has no Section, and in place of rungs it has Solid's flank and its number of teeth.
const uint DRAWN_TURN = 0u;   // a quaternion, with the spin
const uint DRAWN_PLACE = 1u;  // in eye space; thickness
const uint DRAWN_FINISH = 2u; // colour; roughness
const uint DRAWN_SHAPE = 3u;  // the counts and flags below; bore, root and outer radius
const uint DRAWN_RUNGS = 4u;

struct Section {
    uint copies, rungs, bore_edges;

    bool back; // the eye sees the face at z = 0, so that one is drawn and not the other
};

uint pack_section(Section s) {
    return s.copies | s.rungs << 12 | s.bore_edges << 16 | uint(s.back) << 24;
}

Section unpack_section(uint bits) {
    return Section(bits & 0xfffu, bits >> 12 & 0xfu, bits >> 16 & 0xffu, (bits >> 24 & 1u) != 0u);
}

// Each rung has a face and two walls. Then come the tip's wall, the triangle that reaches in to the
// bore, and a triangle and a wall for each edge of the bore.
uint quad_count(Section s) {
    return 3u * s.rungs + 2u + 2u * s.bore_edges;
}

uint instances_per_section(Section s) {
    return (quad_count(s) + KS_GEAR_QUADS - 1u) / KS_GEAR_QUADS;
}

// An instance is a gear, and in 10 and 5 bits a copy of its section and a part of that. The parts
// of markers are too many for that, and run on through the copies after the last.
uint instance_of(uint gear, uint copy, uint part) {
    return gear | ((copy << 5) + part) << KS_GEAR_BITS;
}

uint gear_of(uint instance) {
    return instance & (1u << KS_GEAR_BITS) - 1u;
}

vec3 rotate(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

#endif
