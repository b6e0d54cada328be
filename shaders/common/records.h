/* How a scene lays out its state in 16-byte cells, shared by C and GLSL. */
#ifndef KS_COMMON_RECORDS_H
#define KS_COMMON_RECORDS_H

/* A track is a run of one trail's knots: a ring, or a stretch of a long keyed path. Its knots are
 * offsets in space and time from the track's own anchor, which keeps them exact as floats.
 *
 *   ANCHOR   position xyz; the high part of the time, from the set's epoch
 *   SPHERE   bounds of the knots: centre from the anchor, radius
 *   RING     the low part of the time; index of the ring's first slot; oldest slot | count << 16;
 *            trail index | flags
 */
#define KS_TRACK_ANCHOR 0u
#define KS_TRACK_SPHERE 1u
#define KS_TRACK_RING 2u
#define KS_TRACK_CELLS 3u

#define KS_TRACK_TRAIL_MASK 0xffffffu
#define KS_TRACK_LEAD_SHIFT 24u   /* two bits: first knots that only give context to the others */
#define KS_TRACK_FOLLOW_SHIFT 26u /* two bits: last knots, likewise */
#define KS_TRACK_HAS_HEAD 0x10000000u /* its last knot is the trail's last */

/* A knot is one cell, position xyz and time, whose lowest bit says that nothing joins it to the
 * knot before. On a Bezier curve it is three: the handle before, the knot, the handle after.
 *
 * Its optional shape is one cell: the side vector given; the side vector of its frame; a factor
 * for the width; the fraction of a texture tile at which it lies. Side vectors are octahedral, in
 * two 16-bit halves counted from 1, so that 0 means none. */
#define KS_KNOT_BREAK 1u

/* A linear path that turns by more than the angle with this cosine is folded, not mitred. */
#define KS_MITRE_COSINE (-0.35)

/* A gear.
 *
 *   HIGH     the high part of the position; radius of a sphere about the middle that holds it
 *   LOW      the low part of the position; thickness
 *   TURN     orientation, as a quaternion
 *   MOTION   the fraction of a turn each second, as 64-bit fixed point, high word first; turns a
 *            second, as a float; the phase, as a 32-bit fraction of a turn
 *   FINISH   colour; roughness
 *   PROFILE  body radius, tooth height, tip width, gap; or module, tan(pressure angle), backlash
 *   BODY     teeth | flags, or 0 for no gear; bore radius; root radius; outer radius
 */
#define KS_GEAR_HIGH 0u
#define KS_GEAR_LOW 1u
#define KS_GEAR_TURN 2u
#define KS_GEAR_MOTION 3u
#define KS_GEAR_FINISH 4u
#define KS_GEAR_PROFILE 5u
#define KS_GEAR_BODY 6u
#define KS_GEAR_CELLS 7u

#define KS_GEAR_TEETH_MASK 0xffffu
#define KS_GEAR_INVOLUTE 0x10000u
#define KS_GEAR_MARKERS 0x20000u

/* Gears are stored, culled and drawn in pages of this many. */
#define KS_GEAR_PAGE 4096u

/* Involute teeth, in modules: above and below the pitch circle, and how deep the corner of the
 * rack reaches that undercuts them. That is past any mate's tip, to leave room for straight edges.
 */
#define KS_ADDENDUM 1.0
#define KS_DEDENDUM 1.25
#define KS_CUTTER_DEPTH 1.1

/* At full detail: the straight edges in an involute flank, and the fewest around a bore. */
#define KS_FLANK_EDGES 12u
#define KS_BORE_EDGES 64u

/* A marker's radius, as a fraction of the tooth pitch at the root. */
#define KS_MARKER_RADIUS 0.045

#endif
