/* How trails are laid out for their shaders. docs/architecture.md defines the words. */
#ifndef KS_SHARED_TRAILS_H
#define KS_SHARED_TRAILS_H

#include "shared/raster.h"

/* Variants. The first two are a set's source, which is a ring that is pushed or fed if it has
 * neither. */
#define KS_STORED (1u << 10)    /* keys or a route */
#define KS_GENERATED (1u << 11) /* wandering */
#define KS_RICH (1u << 12)      /* knots have more than a place, or ribs more than a colour */
#define KS_STRANDED (1u << 13)  /* trails are bundles */
#define KS_DRIFTING (1u << 14)  /* knots move as they age */

/* A sample as it is kept: an offset in space and time from an anchor, which keeps it exact as
 * floats. The lowest bit of the time is KS_KNOT_BREAK. */
struct ks_knot {
    KS_FLOAT3(offset);
    float time;
};
#define KS_KNOT_BREAK 1u /* nothing joins the knot to the one before */

/* What a knot may have besides a colour. Side vectors are octahedral, in two 16-bit halves counted
 * from 1, so that 0 means none. */
struct ks_shape {
    KS_UINT given_side, frame_side;
    float width; /* multiplies the style's */
    float tile; /* the fraction of a texture's tile at which the knot lies, or with KS_RULE_MEASURED
                   the length of the path so far */
};
KS_ASSERT_CELLS(ks_shape, 1u)

/* The lowest bit of frame_side: noise hides the path's direction, so the side is used as it is. */
#define KS_SIDE_ROUGH 1u

/* Spans are culled and merged in sections of this many slots: a bit for each in one word. */
#define KS_SECTION 32u

/* A ring of more slots than this is also merged across its sections, in nodes of up to so many. */
#define KS_LONG_RING 256u
#define KS_LARGEST_RING_NODE 4096u

/* A ring has one anchor. A stored track has one for each section. */
struct ks_anchor {
    KS_FLOAT3(place);
    /* Stored: the least pixel size at which the node that is split here merges. A ring: the share
     * of the style's lifetime that it lacks. */
    float slack;
    vec4 bounds; /* a sphere about its knots: the centre, from the anchor, and the radius */
    float time_high, time_low; /* from the set's epoch, as their sum */
    /* Stored: its track in the page, and its number in that. Fed: the stamp of a ks_move. */
    KS_UINT track, section;
};

/* A ring is anchored anew when its offsets would lose precision: beyond this many units and steps
 * from the anchor, or between one and two times this many lifetimes. One that thins its samples
 * also counts the waits between them. */
#define KS_FAR_UNITS 1024.0
#define KS_FAR_STEPS 4096.0
#define KS_FAR_LIFETIMES 256.0
#define KS_FAR_WAITS 16384.0

#define KS_TIME_ROUNDING 4e-7   /* of a knot's time, against its size */
#define KS_LEAST_LIFETIME 1e-4f /* of a trail, against its style's */
#define KS_DRIFT_LIFETIMES 2.0  /* after which a knot drifts no further */

#define KS_ANCHOR_CELLS 3u
KS_ASSERT_CELLS(ks_anchor, KS_ANCHOR_CELLS)

struct ks_track_record {
    KS_UINT trail; /* its number in the set, and the flags below */
    KS_UINT count;
    KS_UINT oldest;     /* the slot of its oldest knot */
    KS_UINT first_knot; /* stored: in the page. Fed: the bits of its ks_pen's debt. */
};
KS_ASSERT_CELLS(ks_track_record, 1u)
#define KS_TRACK_TRAIL_MASK 0xffffffu
#define KS_TRACK_LEAD_SHIFT 24u   /* two bits: first knots that only give context to the others */
#define KS_TRACK_FOLLOW_SHIFT 26u /* two bits: last knots, likewise */
#define KS_TRACK_HAS_HEAD 0x10000000u /* its last knot is the trail's last */
#define KS_TRACK_ENDED 0x20000000u    /* a ring: nothing will join that knot to the next */
#define KS_TRACK_NEAR 0x40000000u     /* fed: as in its ks_pen */

/* A span finds its neighbour past fewer pauses than this. */
#define KS_MOST_PAUSES 64u

/* A linear path that turns by more than the angle with this cosine is folded, not mitred. */
#define KS_MITRE_COSINE (-0.35)

/* How far, in pixels, merging may move a knot. Noise of a quarter of a pixel must merge away, so
 * the knots near the start of a chord are allowed more. No merged span is longer than the last. */
#define KS_MERGE_TOLERANCE 0.3
#define KS_NOISE_TOLERANCE 0.55
#define KS_NOISE_REACH 6.0
#define KS_LONGEST_MERGE 64.0

/* A curl whose chord is longer than so many pixels is merged only if it keeps this much length. */
#define KS_LEAST_CURL 1.0
#define KS_KEPT_LENGTH 0.975

/* Within so many pixels, colours and widths may change as they like and still be merged. */
#define KS_FINEST_DETAIL 1.5

/* How the strands of a trail lie about it: see trail/strand.glsl. */
struct ks_bundle {
    float count, spread;
    float frequency; /* periods of their waves in a unit of length */
    float gather;
    float fray, variation;
    float hue;     /* radians */
    float bending; /* how far a chord of unit length typically misses them by */
};
KS_ASSERT_CELLS(ks_bundle, 2u)
#define KS_STRAND_LANE_BITS 3u   /* the invocations that share a job each take a strand */
#define KS_STRAND_REACH 1.74     /* no strand strays further, in spreads, before it frays */
#define KS_STRAND_SHORTFALL 0.75 /* of the lifetime: the most that a strand lacks */

/* Three times a rotation, by columns. Waves run along its rows, so that none is square to an axis.
 */
#define KS_STRAND_AXES 2.0, -2.0, 1.0, 1.0, 2.0, 2.0, 2.0, 1.0, -2.0

/* A set's ribbons, or their heads. The palette follows it, and then the table of stops. What a
 * plain trail needs comes first, here and in a batch, so that it reads few cells. */
struct ks_style {
    vec4 color; /* with opacity */

    float half_width;
    float in_pixels; /* 1 if widths are in pixels, 0 if in world units */
    float widening;  /* the greatest value of the ramp */
    float scale; /* of knots as they are read, and of the drift below. Other lengths have had it. */

    float lifetime, lifetime_variation;
    float fade;
    float style_steps; /* segments in a lifetime that the fade and the stops need */

    float width_variation, brightness_variation;
    float palette_step; /* entries from one trail to the next, or 0 to cycle */
    float palette_count;

    float widest;   /* the greatest half width of any sample at any age */
    float interval; /* generated: seconds from one knot to the next */
    float softness, sheen;

    float tiles;           /* of the texture in a unit of length, or 0 to stretch it */
    float twist_amplitude; /* radians */
    float twist_rate; /* random control angles a second; the twist runs smoothly through them */
    float lighting;

    KS_FLOAT3(side); /* for knots that were given none */
    float turbulence;

    KS_FLOAT3(velocity);
    float drag;
    KS_FLOAT3(acceleration);
    float eddy_frequency; /* of the turbulence's longest period; it has only twelve bits */

    float eddy_rate;   /* cycles a second in which it changes */
    float drift_speed; /* as in ks_rules */
    float head_linger;
    float max_length; /* as knots measure it, or 0 */

    KS_STRUCT ks_bundle bundle;
};
#define KS_STYLE_CELLS 12u
KS_ASSERT_CELLS(ks_style, KS_STYLE_CELLS)

/* The flags of a batch. The low half is given to each of its segments: see shared/raster.h. */
#define KS_ROUNDED (1u << 23) /* KS_CAP_ROUND */
#define KS_CURVE_SHIFT 24u    /* two bits: its ks_curve */
#define KS_MERGING (1u << 26) /* runs of short spans may be drawn as one */
#define KS_FIXED (1u << 27)   /* KS_FACING_FIXED */
#define KS_FITTED (1u << 28)  /* the texture is stretched over the length */
#define KS_SHARP (1u << 29)   /* its stops are so sudden that each needs ribs of its own */
#define KS_DRIFTS (1u << 30)

/* One page as one view draws it. Its arrays are given by their first cells in the arena, or 0 for
 * one that it lacks. Rings lie slot by slot, so that neighbouring invocations read one row. */
struct ks_batch {
    KS_UINT first_section; /* among those of the view */
    KS_UINT flags;
    KS_UINT tracks, knots;

    KS_UINT ring, track_count; /* slots in each track, or if they are stored, sections in all */
    KS_UINT style, anchors;

    vec4 turn; /* the quaternion from the set's space to the world */

    /* The eye in the set's space, and the time from its epoch, each as a sum. Generated: the time
     * is from the knot in slot `oldest`. */
    KS_FLOAT3(eye_high);
    float now_high;
    KS_FLOAT3(eye_low);
    float now_low;

    KS_UINT finish;  /* its cell in the table, if segments have details */
    KS_UINT handles; /* Bezier: the one after each knot; stored paths have the one before first */
    /* Generated: the slot of the oldest knot. Tracks from `first_late` on are one knot behind. */
    KS_UINT oldest, first_late;

    KS_UINT colors, shapes, velocities, data;

    KS_UINT time_rests;  /* the second float of each time, from the epoch, four to a cell */
    KS_UINT twist_angle; /* the number of the control angle that the time has last passed */
    float twist_phase;   /* 0 to 1: how far the time is from that angle to the next */
    float eddy_phase;    /* 0 to 1 */

    KS_FLOAT3(strand_phase); /* of the strands' waves at the eye, along each of their axes */
    float scroll;            /* the fraction of a tile that the texture has moved */

    KS_UINT pass, unused0, unused1, unused2;
};
#define KS_BATCH_CELLS 10u
KS_ASSERT_CELLS(ks_batch, KS_BATCH_CELLS)

/* Asks trail/append.comp to bring some consecutive pushed tracks up to date. For each, the upload
 * has its state, its anchor (place, brevity and time), and its newest knots, newest first: offset,
 * time, colour, shape, velocity and data. Whatever the tracks share or do not have is left out. */
struct ks_append {
    KS_UINT source, count;
    KS_UINT depth; /* knots for each track */
    KS_UINT flags;
    KS_UINT state; /* oldest | count << 16 | ended << 31, with KS_APPEND_IN_STEP */
    KS_UINT first_trail, ring;
    KS_UINT row;         /* cells from one slot of a track to the next */
    KS_UINT track_words; /* of the upload */
    KS_UINT anchors, tracks, knots, colors, shapes, velocities,
        data; /* cells of the first track; 0 for none */
};
#define KS_APPEND_IN_STEP 1u /* the tracks share a state and times, which start the upload */
#define KS_APPEND_ANCHORS 2u

/* What a set's style asks of the rules in pushing.h and frames.h. */
struct ks_rules {
    float lifetime;
    float min_distance; /* negative if no sample may stand for another at its place */
    float max_jump, max_gap;

    /* A ring that thins its samples keeps `pace` of them in a lifetime, and up to `spare` more. */
    float pace, spare;  /* with a pace of 0, it keeps all */
    float tolerance;    /* the furthest that dropping a needless sample may move the path */
    float longest_span; /* that doing so may make, in lifetimes */

    KS_FLOAT3(axis);
    float width;

    KS_FLOAT3(drift);  /* the typical velocity of a young knot, apart from its own */
    float drift_speed; /* with that of the eddies */

    float tiles;  /* as in ks_style */
    float radius; /* of a stored set */
    KS_UINT ring; /* slots, or 0 for a stored set */
    KS_UINT flags;
};
KS_ASSERT_CELLS(ks_rules, 5u)
#define KS_RULE_ATTRIBUTES 1u /* knots have more than a place and a time */
#define KS_RULE_FRAMED 2u     /* they need frames.h */
#define KS_RULE_TURNS 4u      /* for their side vectors */
#define KS_RULE_TWIST 8u
#define KS_RULE_FIXED 16u
#define KS_RULE_SMOOTH 32u
#define KS_RULE_MEASURED 64u /* `tile` is the length of the path so far */
#define KS_RULE_DRIFTS 128u
#define KS_RULE_POINTS 256u /* the samples replace whole trails */

/* A trail is kept for so many lifetimes if its ring can grow, since a view may lag its samples. */
#define KS_KEPT_LIFETIMES 1.03125
/* One that cannot keep so many is cut short. */
#define KS_SHORT_LIFETIMES 0.99

/* Some consecutive rings of a page: the cells of the first one's arrays, or 0 for any it lacks. */
struct ks_rings {
    KS_UINT anchors, tracks;
    KS_UINT slots, row; /* as `ring` and `row` in ks_append */
    KS_UINT knots, colors, shapes, velocities;
    KS_UINT data, unused0, unused1, unused2;
};
KS_ASSERT_CELLS(ks_rings, 3u)

/* Asks trail/move.comp to move some fed rings. */
struct ks_move {
    KS_STRUCT ks_rings from, to; /* with no cells to take from, the rings are emptied */
    KS_UINT count, first_trail;
    KS_UINT stamp_high, stamp_low; /* which it leaves on each ring */
    KS_UINT again;                 /* 1 if rings that have the stamp are to be left alone */
};

#define KS_FED_ARRAYS 8u /* in the order of ks_device_samples */

/* The part of one feed that goes to one page. Its workgroups follow those of the run before. */
struct ks_fed_run {
    KS_UINT first_group, count, first_trail;
    KS_UINT points; /* that replace each trail, or that are to be reframed; or 0 */
    KS_UINT unused0, unused1, unused2;
    KS_UINT watched; /* slots: it reports a trail that so few would cut short; 0 for none */
    KS_STRUCT ks_rules rules;
    KS_STRUCT ks_rings rings;
    vec4 high, low;     /* the origin, and the time from the set's epoch, as their sum */
    KS_UINT starts[8];  /* of each array, in words of the source */
    KS_UINT strides[8]; /* likewise, or 0 if there is none */
};
#define KS_FED_RUN_CELLS 16u
KS_ASSERT_CELLS(ks_fed_run, KS_FED_RUN_CELLS)

/* What a run tells the host. */
struct ks_fed_report {
    KS_UINT refused; /* samples */
    KS_UINT crowded; /* 1 or 0: see `watched` */
};

/* The push constants of the shaders that work through runs. */
struct ks_fed_range {
    KS_UINT first, count; /* the cell of the first record in the table, and how many */
    KS_UINT first_knot;   /* trail/reframe.comp takes KS_REFRAMED_KNOTS from here */
};
#define KS_REFRAMED_KNOTS 128u

/* Asks trail/collect.comp to pack an array of a host's buffer. All is in words. */
struct ks_collected {
    KS_UINT first_group, count, item_words, unused0;
    KS_UINT start, stride, target, unused1;
};
#define KS_COLLECTED_CELLS 2u
KS_ASSERT_CELLS(ks_collected, KS_COLLECTED_CELLS)

/* The push constants of trail/strips.comp. */
struct ks_strip_range {
    KS_FLOAT3(eye); /* from the host's origin */
    KS_UINT room;   /* vertices */
};

/* Batches of one variant in one arena, which go through each stage together. */
struct ks_trail_pass {
    KS_UINT number;
    KS_UINT first_batch, batch_count;
    KS_UINT first_section, section_count;
    KS_UINT first_job, job_spans;
    KS_UINT lane_bits; /* a job is shared among 2 to this power invocations, a strand to each */
    KS_UINT cost;      /* sixteenths of a segment that each of its spans is expected to need */
    KS_UINT first_splat, splat_spans; /* as first_job and job_spans, for those that are splatted */
    KS_UINT unused;
};
#define KS_PASS_CELLS 3u
KS_ASSERT_CELLS(ks_trail_pass, KS_PASS_CELLS)

/* What a view draws of a section. */
struct ks_section {
    KS_UINT kept;  /* a bit for each slot: merging kept its knot, so a span starts there */
    KS_UINT drawn; /* and that span is alive */
    /* The first segment of its first span. Those of its other spans follow, strand by strand. */
    KS_UINT first;
    KS_UINT sizes; /* see below */
};
KS_ASSERT_CELLS(ks_section, 1u)
#define KS_NODE_MASK 0xffu   /* the logarithm of the slots in the node that it was merged in */
#define KS_WIDTH_SHIFT 8u    /* a byte: its class of width on the screen, below KS_WIDTHS */
#define KS_STRANDS_SHIFT 16u /* how many of its strands may be seen */

#define KS_MOST_SPAN_SEGMENTS 272u

#endif
