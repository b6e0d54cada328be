// A segment: a straight part of a ribbon on the screen, between two ribs.
#ifndef SEGMENT_GLSL
#define SEGMENT_GLSL

#include "common/coverage.glsl"
#include "common/defocus.glsl"

const bool IS_TUBE = (VARIANT & (KS_LIT | KS_ORIENTED)) == KS_LIT;
const bool IS_BLURRED = HAS(KS_HEADS) ? false : DEFOCUSED; // a head is made larger instead

// The shape of a segment that faces the eye: the pixels near a line that lie between two cuts.
// Neighbours share their cuts, so they fill a bend with no gap and no overlap, and round its
// outside. Lengths along and across it are in widths of its filter: see filter_width.
struct Stroke {
    vec2 origin;           // the middle of the part that is not rounded, less half a pixel
    vec2 axis;             // along it, scaled so as to give such lengths
    vec2 normal0, normal1; // of the cuts, scaled so that a cut fades over one unit
    vec2 past_cuts;        // how far the origin is past each, in those units
    vec2 to_length;        // from those units to pixels along the axis
    vec2 radii;
    float straight;      // half of the length that is not rounded
    vec3 light0, light1; // as from light_on_tube
};

// The shape of a segment that lies in the world. Its sides cross where the ribbon turns edge-on.
struct Quad {
    vec2 start, chord;     // of its middle line
    vec2 rib0, rib1;       // from that line to the edge, at each end
    vec2 normal0, normal1; // of the ribs, of unit length
    vec2 rises;            // in view distance, along each rib
};

// The ribbon ends at a rib; and a stroke is not cut there, but rounded.
const uint END0 = 1u << 24, END1 = 1u << 25, ROUND0 = 1u << 26, ROUND1 = 1u << 27;

struct Segment {
    Stroke stroke;
    Quad quad; // in its place, with KS_ORIENTED
    Box box;   // empty if it gives no light
    float line_length;
    uint bits; // the trail's number, and the flags above
    vec4 color0, color1;
    vec2 distances; // from the eye
    float w_ratio;  // of the first end's clip w to the second's
    vec2 texture_us;
    ks_material material;
    vec4 book; // a flip-book's frame at each end, and its columns and rows as in ks_style
    float depth_bias;
    vec2 weights; // as from strand_weight
    vec2 blurs;   // as from signed_blur; a stroke's are in widths of its filter
};

// Filtering over one pixel of the minor axis makes each column's sum exactly the stroke's width.
float filter_width(vec2 direction) {
    return largest(abs(direction));
}

// Fields that are used together share a cell, so that plain variants fetch only the first six.
void pack_segment(Segment s, out vec4 cells[KS_SEGMENT_CELLS]) {
    Stroke k = s.stroke;
    Quad q = s.quad;
    cells[0] = HAS(KS_ORIENTED) ? vec4(q.start, q.chord) : vec4(k.origin, k.axis);
    cells[1] = HAS(KS_ORIENTED) ? vec4(q.normal0, q.normal1) : vec4(k.normal0, k.normal1);
    cells[2] = HAS(KS_ORIENTED) ? vec4(q.rib0, q.rib1) : vec4(k.past_cuts, k.to_length);
    cells[3] = vec4(HAS(KS_ORIENTED) ? q.rises : k.radii, HAS(KS_ORIENTED) ? 0.0 : k.straight,
                    s.line_length);
    cells[4] = vec4(s.color0.rgb, s.w_ratio);
    cells[5] = vec4(s.color1.rgb, uintBitsToFloat(s.bits | 0x40000000u)); // never a denormal
    cells[6] = vec4(s.color0.a, s.color1.a, s.distances);
    cells[7] = vec4(s.material.softness, s.material.sheen, s.material.weight_distance,
                    s.material.depth_sharpness);
    cells[8] = vec4(IS_TUBE ? k.light0 : vec3(0.0), s.depth_bias);
    cells[9] = vec4(IS_TUBE ? k.light1 : vec3(0.0), 0.0);
    cells[10] = s.book;
    cells[11] = vec4(s.texture_us, s.box.axis);
    cells[12] = vec4(s.box.center, s.box.reach);
    cells[13] = vec4(s.weights, s.blurs);
}

bool is_used(uint cell) {
    return cell == 8u    ? HAS(KS_LIT | KS_BIASED)
           : cell == 9u  ? IS_TUBE
           : cell == 10u ? HAS(KS_FLIPBOOK)
           : cell == 13u ? STRANDED || IS_BLURRED
                         : true;
}

Segment unpack_segment(vec4 c[KS_SEGMENT_CELLS]) {
    return Segment(Stroke(c[0].xy, c[0].zw, c[1].xy, c[1].zw, c[2].xy, c[2].zw, c[3].xy, c[3].z,
                          c[8].xyz, c[9].xyz),
                   Quad(c[0].xy, c[0].zw, c[2].xy, c[2].zw, c[1].xy, c[1].zw, c[3].xy),
                   Box(c[12].xy, c[11].zw, c[12].zw), c[3].w, floatBitsToUint(c[5].w),
                   vec4(c[4].rgb, c[6].x), vec4(c[5].rgb, c[6].y), c[6].zw, c[4].w, c[11].xy,
                   ks_material(WORDS(c[7])), c[10], c[8].w, c[13].xy, c[13].zw);
}

#endif
