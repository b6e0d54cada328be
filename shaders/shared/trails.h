/* How trails are laid out for their shaders. docs/architecture.md defines the words. */
#ifndef KS_SHARED_TRAILS_H
#define KS_SHARED_TRAILS_H

#include "shared/layout.h"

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
    float tile;  /* the fraction of a texture's tile at which the knot lies; see below */
};

/* With KS_FITTED, a shape's tile is the length of the path so far. Its sign says that the path is
 * rough there: its noise hides its direction, and frame_side is to be used as it is. */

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
    float merge_size;
    vec4 bounds; /* a sphere about its knots: the centre, from the anchor, and the radius */
    float time_high, time_low; /* from the set's epoch, as their sum */
    KS_UINT track, section;    /* stored: its track in the page, and its number in that */
};

/* A ring is anchored anew when its offsets would lose precision: beyond this many units and steps
 * from the anchor, or between one and two times this many lifetimes. */
#define KS_FAR_UNITS 1024.0
#define KS_FAR_STEPS 4096.0
#define KS_FAR_LIFETIMES 256.0

#define KS_TIME_ROUNDING 4e-7   /* of a knot's time, against its size */
#define KS_LEAST_LIFETIME 1e-4f /* of a trail, against its style's */
#define KS_DRIFT_LIFETIMES 2.0  /* after which a knot drifts no further */

#define KS_ANCHOR_CELLS 3u
KS_ASSERT_CELLS(ks_anchor, KS_ANCHOR_CELLS)

struct ks_track_record {
    KS_UINT trail; /* its number in the set, and the flags below */
    KS_UINT count;
    KS_UINT oldest;     /* the slot of its oldest knot */
    KS_UINT first_knot; /* stored: in the page */
};
#define KS_TRACK_TRAIL_MASK 0xffffffu
#define KS_TRACK_LEAD_SHIFT 24u   /* two bits: first knots that only give context to the others */
#define KS_TRACK_FOLLOW_SHIFT 26u /* two bits: last knots, likewise */
#define KS_TRACK_HAS_HEAD 0x10000000u /* its last knot is the trail's last */
#define KS_TRACK_ENDED 0x20000000u    /* a ring: nothing will join that knot to the next */
#define KS_TRACK_NEAR 0x40000000u     /* fed: as `provisional` in a ks_emitter */
#define KS_TRACK_EARLY 0x80000000u    /* fed: as `early` there */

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
#define KS_STRAND_LANE_BITS 3u   /* the invocations that share a job each take a strand */
#define KS_STRAND_REACH 1.74     /* no strand strays further, in spreads, before it frays */
#define KS_STRAND_SHORTFALL 0.75 /* of the lifetime: the most that a strand lacks */

/* Three times a rotation, by columns. Waves run along its rows, so that none is square to an axis.
 */
#define KS_STRAND_AXES 2.0, -2.0, 1.0, 1.0, 2.0, 2.0, 2.0, 1.0, -2.0

/* A set's ribbons, or their heads. The palette follows it, and then the table of stops. */
struct ks_style {
    vec4 color; /* with opacity */

    float half_width;
    float in_pixels; /* 1 if widths are in pixels, 0 if in world units */
    float widest;    /* the greatest half width of any sample at any age */
    float widening;  /* the greatest value of the ramp */

    float lifetime;
    float interval; /* generated: seconds from one knot to the next */
    float fade;
    float style_steps; /* segments in a lifetime that the fade and the stops need */

    float width_variation, brightness_variation;
    float palette_step; /* entries from one trail to the next, or 0 to cycle */
    float palette_count;

    KS_STRUCT ks_material material;

    float tiles;           /* of the texture in a unit of length, or 0 to stretch it */
    float twist_amplitude; /* radians */
    float twist_rate; /* random control angles a second; the twist runs smoothly through them */
    float round_caps; /* 1 or 0 */

    KS_FLOAT3(side); /* for knots that were given none */
    float sharp;     /* 1 if its stops are so sudden that each needs ribs of its own */

    float lighting, depth_bias;
    float lifetime_variation, head_linger;

    KS_FLOAT3(velocity);
    float drag;
    KS_FLOAT3(acceleration);
    float turbulence;

    float eddy_frequency; /* of the field's longest period; it has only twelve bits */
    float eddy_rate;      /* cycles a second in which the field changes */
    float columns, rows;  /* of a flip-book; the first is negative if the texture repeats */

    KS_STRUCT ks_bundle bundle;
};
#define KS_STYLE_CELLS 13u
KS_ASSERT_CELLS(ks_style, KS_STYLE_CELLS)

/* One page as one view draws it. Its arrays are given by their first cells in the arena. */
struct ks_batch {
    KS_UINT first_section; /* among those of its pass */
    KS_UINT ring;          /* slots in each track, unless they are stored */
    KS_UINT style, anchors;

    KS_UINT tracks, knots, colors, shapes;

    KS_UINT handles; /* Bezier: the one after each knot; stored paths have the one before first */
    /* Generated: the slot of the oldest knot. Tracks from `first_late` on are one knot behind. */
    KS_UINT oldest, first_late;
    KS_UINT twist_angle; /* the number of the control angle that the time has last passed */

    float twist_phase; /* 0 to 1: how far the time is from that angle to the next */
    /* The time from the set's epoch, as their sum. Generated: from the knot in slot `oldest`. */
    float now_high, now_low;
    KS_UINT time_rests; /* with KS_FINE_TIMES: the second float of each time, four to a cell */

    KS_UINT velocities;
    float scroll;     /* the fraction of a tile that the texture has moved */
    float frame;      /* of a flip-book that plays in time; negative if it plays by age */
    float eddy_phase; /* 0 to 1 */

    /* With KS_MOVED: the quaternion from the set's space to the world, and the eye in that space.
     */
    vec4 turn, eye_high, eye_low;

    vec4 strand_phase; /* of the strands' waves at the eye, along each of their axes */
};
#define KS_BATCH_CELLS 9u
KS_ASSERT_CELLS(ks_batch, KS_BATCH_CELLS)

/* Asks trail/append.comp to bring some consecutive pushed tracks up to date. For each, the upload
 * has its state, its anchor (place, brevity and time), and its newest knots, newest first: offset,
 * time, colour, shape and velocity. Whatever the tracks share or do not have is left out. */
struct ks_append {
    KS_UINT source, count;
    KS_UINT depth; /* knots for each track */
    KS_UINT flags;
    KS_UINT state; /* oldest | count << 16 | ended << 31, with KS_APPEND_IN_STEP */
    KS_UINT first_trail, ring;
    KS_UINT track_words; /* of the upload */
    KS_UINT anchors, tracks, knots, colors, shapes,
        velocities; /* cells of the first track; 0 for none */
};
#define KS_APPEND_IN_STEP 1u /* the tracks share a state and times, which start the upload */
#define KS_APPEND_ANCHORS 2u

/* The part of one page that trail/feed.comp feeds. Its arrays start at that part's first track. */
struct ks_fed_run {
    KS_UINT count, first_trail;
    KS_UINT first_item; /* of the host's arrays, as they are bound */
    KS_UINT anchors;
    KS_UINT tracks, knots, colors, shapes;
    KS_UINT velocities, unused0, unused1, unused2;
};
#define KS_FED_RUNS 32u
#define KS_FED_ARRAYS 7u /* in the order of ks_device_samples */

struct ks_feed {
    vec4 origin_high, origin_low;
    KS_FLOAT3(axis);
    float width;
    float now_high, now_low; /* from the set's epoch, as their sum */
    float lifetime, least_interval;
    float min_distance, max_jump, max_gap;
    float tiles; /* as in ks_style, or negative if it is fitted */
    KS_UINT ring, facing;
    KS_UINT framed; /* 1 if knots need frames or tiles */
    KS_UINT unused;
    uvec4 arrays[KS_FED_ARRAYS]; /* x: the first word; y: words apart, or 0 if there is none */
    KS_STRUCT ks_fed_run runs[KS_FED_RUNS];
};

/* The push constants of trail/strips.comp. */
struct ks_strip_range {
    KS_FLOAT3(eye); /* from the host's origin */
    KS_UINT room;   /* vertices */
};

/* Batches of one class in one arena, which go through each stage together. */
struct ks_trail_pass {
    KS_UINT first_batch, batch_count, section_count;
    KS_UINT job_spans; /* the most that a job has */
    KS_UINT lane_bits; /* a job is shared among 2 to this power invocations */
    KS_UINT job_room;  /* in each of the two lists of jobs */
    KS_UINT sorted;    /* 1 if jobs are sorted into the second list, and drawn from there */
    KS_UINT segment_room, entry_room; /* for large segments, and for the lists of all tiles */
    float small_width, small_area;    /* pixels: the most that one invocation draws by itself */
    KS_UINT hardware;                 /* 1 if stored segments go to the hardware */
    KS_UINT long_rings;               /* 1 if coarsen.comp follows select.comp */
    KS_UINT tangles;                  /* 1 if untangle.comp follows small.comp */
    KS_UINT overflow_slices;          /* workgroups that share a job that found no room */
};
#define KS_MOST_JOB_SPANS 8u

#define KS_SORT_KEYS 4096u /* see trail/select.comp */

/* The work of a pass: an indirect dispatch for each stage, with its number of jobs in w. */
struct ks_trail_work {
    uvec4 sort, small, expand, overflow, tangles, large_tangles;
    KS_UINT key_counts[KS_SORT_KEYS];
};

#define KS_SEGMENT_CELLS 14u
#define KS_MOST_SPAN_SEGMENTS 272u

#define KS_TILE 8u    /* pixels along a side of a tile of the screen */
#define KS_CHUNK 128u /* the most segments of a tile that an invocation draws */
/* Room in the tiles' lists, for each segment that there is room for. */
#define KS_SEGMENT_TILES 32u

/* What is to be run for the large segments of one class. The lists of trail/bins.glsl follow. */
struct ks_bins {
    uvec4 draw;  /* x: six vertices for each segment stored */
    uvec4 count; /* these five are indirect dispatches */
    uvec4 allot;
    uvec4 list;                 /* w: segments binned */
    uvec4 chunks;               /* w: how many */
    uvec4 loose;                /* w: segments not binned */
    KS_UINT wanted;             /* segments that jobs have asked room for */
    KS_UINT reserved, allotted; /* entries in the lists of tiles */
    KS_UINT unused;
};
#define KS_BINS_CELLS 7u
KS_ASSERT_CELLS(ks_bins, KS_BINS_CELLS)

#endif
