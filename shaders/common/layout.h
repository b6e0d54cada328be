/* What the renderer tells its shaders, shared by C and GLSL: bindings, variants and blocks. */
#ifndef KS_COMMON_LAYOUT_H
#define KS_COMMON_LAYOUT_H

#include "common/records.h"

#ifndef VULKAN
#include <stddef.h>
#include <stdint.h>

/* Aligned as in GLSL, so that a struct of these and 4-byte scalars has one layout in both. */
typedef struct vec4 {
    _Alignas(16) float x;
    float y, z, w;
} vec4;

typedef struct uvec4 {
    _Alignas(16) uint32_t x;
    uint32_t y, z, w;
} uvec4;

#define KS_UINT uint32_t
#define KS_STRUCT struct
#else
#define KS_UINT uint
#define KS_STRUCT
#endif

/* Invocations in every workgroup. A list too long for one axis is dispatched in rows of groups. */
#define KS_GROUP 64u
#define KS_GROUP_ROW 32u

/* Bindings. Each pass uses the first two in the same way, and the rest as its kind needs. */
#define KS_BIND_FRAME 0
#define KS_BIND_ITEM 1
#define KS_BIND_TALLY 2

#define KS_BIND_LOW 3 /* trails and spirals */
#define KS_BIND_HIGH 4
#define KS_BIND_OCCLUDER 5
#define KS_BIND_WORK 6
#define KS_BIND_OUTPUT 7
#define KS_BIND_OUTPUT_TEXELS 8
#define KS_BIND_RECORDS 9
#define KS_BIND_KNOTS 10
#define KS_BIND_COLORS 11
#define KS_BIND_SHAPES 12
#define KS_BIND_TEXTURE 13
#define KS_BIND_BINS 14

#define KS_BIND_INSTANCES 3  /* gears */
#define KS_BIND_HOST_DEPTH 4 /* each image of these three is followed by its multisampled twin */
#define KS_BIND_GEAR_DEPTH 10
#define KS_BIND_GEAR_COLOR 13

/* Resolving: the low planes of the three modes, then the high, then those that the hardware drew.
 */
#define KS_BIND_SUMS 3
#define KS_BIND_GLOW 15

#define KS_BIND_EXPORT 15

/* Variants of the shaders that draw light. The first two bits are the ks_blend. */
#define KS_BLEND_BITS 3u
#define KS_OCCLUDED (1u << 2)
#define KS_FOGGED (1u << 3)
#define KS_SOFT (1u << 4)
#define KS_SHEET (1u << 5) /* a ribbon that lies in the world, not a stroke that faces the eye */
#define KS_TEXTURED (1u << 6)
#define KS_SHEEN (1u << 7)
#define KS_PIXEL_BITS 0xffu
#define KS_RAMPED (1u << 8)
#define KS_MANY_STOPS (1u << 9) /* more than KS_FEW_STOPS */
#define KS_TINTED (1u << 10)
#define KS_SHAPED (1u << 11)
#define KS_HEADS (1u << 12)
#define KS_FIXED (1u << 13)
#define KS_TWISTED (1u << 14)
#define KS_KIND_SHIFT 15u /* three bits: a trail's ks_curve, or the class of a spiral's patches */

/* The bits that matter to a shader that only reads tracks, and to one that only makes pieces. */
#define KS_TRACK_BITS (KS_HEADS | 7u << KS_KIND_SHIFT)
#define KS_SHAPE_BITS (~(KS_BLEND_BITS | KS_OCCLUDED | KS_FOGGED))

/* Variants of the shaders that draw or read solids. */
#define KS_HOST_DEPTH (1u << 0)
#define KS_HOST_SAMPLES (1u << 1)
#define KS_MARKED (1u << 2)
#define KS_GEARS (1u << 4)
#define KS_GEAR_SAMPLES (1u << 5)

/* Variants of the shaders that resolve. The first three bits are the modes in use, 1 << ks_blend.
 */
#define KS_READ_LOW (1u << 6)
#define KS_READ_HIGH (1u << 7)
#define KS_READ_DRAWN (1u << 8)
#define KS_BLOOM (1u << 9)
#define KS_TONE_MAP (1u << 10)
#define KS_ENCODE (1u << 11) /* to sRGB */
#define KS_DECODE (1u << 12) /* back again after dithering, for a target that encodes by itself */
#define KS_TRANSPARENT (1u << 13)
#define KS_TRANSMIT (1u << 14) /* give what passes of each channel, in place of the light */

/* Light is summed in these units, and clamps at KS_FULL of them. */
#define KS_UNITS 16384.0
#define KS_FULL 0x1000000u

/* Planes are stored in strips of this many rows, column by column, so that a line in any direction
 * stays in few cache lines. */
#define KS_STRIP 4u
#define KS_STRIDE_STEP 8u /* which aligns every strip for binding */

/* Shaders work in eye space: world axes, with the eye at the origin. */
struct ks_frame {
    vec4 to_clip[3]; /* rows that give x w and y w, in pixels, and the view distance */
    vec4 to_view[3]; /* rows that give right, up and back */
    vec4 cull[6];
    vec4 eye_high, eye_low;
    vec4 fog; /* colour, density */
    float width, height;
    float focal;       /* pixels that one unit covers where w is 1 */
    float perspective; /* w is mix(1, distance, perspective) */
    float near_distance, far_distance;
    float depth_scale, depth_offset; /* our clip z, from the distance */
    float host_scale, host_offset;   /* the host's */
    KS_UINT host_x, host_y;          /* where the view lies in the host's images */
    KS_UINT host_samples;
    KS_UINT stride;  /* pixels in a row of a plane */
    KS_UINT shuffle; /* 0, or a seed for the order of work */
    KS_UINT lod;
    KS_UINT seconds_high, seconds_low; /* the time: whole seconds in 64 bits, and the rest */
    float second_fraction;
    float pre_exposure;
};

#define KS_FEW_STOPS 4u

/* What trails and spirals share. A stop is the position of a gradient row, the inverse of the step
 * from the row before, and the same two for a ramp. Values are those steps' rises. */
struct ks_light {
    vec4 color; /* with opacity */
    vec4 stops[16];
    vec4 gradient[16];
    vec4 ramp[4];
    float softness;
    float weight_distance;
    float depth_sharpness; /* the inverse of the distance over which solids fade it */
};

/* One page of a set of trails. */
struct ks_batch {
    KS_STRUCT ks_light light;
    vec4 palette[16];
    vec4 side;
    KS_UINT palette_count;
    float palette_step; /* entries from one trail to the next, or 0 to cycle */
    float width_variation, brightness_variation;
    float now_high, now_low, lifetime, interval;
    float half_width;
    float in_pixels; /* 1 if half_width is in pixels, 0 if in world units */
    float widest;    /* the greatest half width */
    float widening;  /* the greatest value of the width curve */
    float fade, sheen;
    float style_steps; /* pieces in a lifetime that the style needs */
    float tiles;       /* in a unit of length, or 0 to stretch */
    float twist, twist_rate,
        twist_fraction; /* radians; control angles a second; how far past one */
    KS_UINT twist_cell;
    KS_UINT round_caps;
    KS_UINT ring, track_count;
    KS_UINT lanes; /* invocations that share a span */
    KS_UINT max_spans, first_piece, max_pieces;
    KS_UINT max_entries;           /* in the lists of all tiles */
    float fused_width, fused_area; /* the most pixels that an invocation rasterises by itself */
    KS_UINT hardware;              /* whether larger spans go to the hardware */
};

#define KS_SCREEN_CELLS 1024u

/* The head of a batch's work: four indirect dispatches, each with a count, and an indirect draw.
 * Two lists of max_spans follow: the spans in view; and their runs, then those too large to fuse.
 */
struct ks_batch_work {
    uvec4 place;  /* w: runs in view */
    uvec4 fuse;   /* w: spans in view */
    uvec4 expand; /* w: spans deferred */
    uvec4 bin;    /* w: pieces that those want */
    uvec4 draw;   /* x: six vertices for each piece written */
    KS_UINT cells[KS_SCREEN_CELLS];
};

#define KS_PIECE_CELLS 7u
#define KS_MAX_PIECES 272u /* from one span */

#define KS_TILE 8u    /* pixels along a side of a tile of the screen */
#define KS_CHUNK 128u /* the most pieces of a tile that an invocation draws */

/* The head of the lists of trail/bins.glsl: four indirect dispatches, and two counts of entries. */
struct ks_bins {
    uvec4 allot;
    uvec4 list;   /* w: pieces binned */
    uvec4 chunks; /* w: how many */
    uvec4 loose;  /* w: pieces not binned */
    KS_UINT reserved, allotted;
};

/* A spiral is cut into rings of tiles, and each tile into 8 by 8 patches. */
#define KS_TILE_COILS 512u
#define KS_PATCH_COILS 64u

/* The lists that a spiral's tiles and patches are sorted into. */
#define KS_LIST_TILES 0u
#define KS_LIST_MERGED 1u /* drawn as an even sheet of light */
#define KS_LIST_DUST 2u   /* several points to a pixel */
#define KS_LIST_SMALL 3u  /* discs, of which an invocation draws a run */
#define KS_LIST_LARGE 4u  /* one */
#define KS_LIST_HUGE 5u   /* some columns of one */
#define KS_LISTS 6u

/* Lengths are in spacings, about the spiral's own axes. */
struct ks_cloud {
    KS_STRUCT ks_light light;
    vec4 to_clip[3];
    vec4 cull[6];
    KS_UINT count;
    float rim, inverse_full_rim;
    float point_radius;
    float spacing;                    /* in world units */
    float height_slope, height_range; /* bounds on how the height changes */
    KS_UINT list_size;
};

/* One page of gears. */
struct ks_gear_batch {
    KS_UINT count;
    float traced_tooth; /* pixels from root to tip, below which a gear is traced */
};

#define KS_DRAWN_GEAR_CELLS 17u /* what culling writes for each gear in view */
#define KS_GEAR_QUADS 8u        /* in an instance */
#define KS_MARKER_INSTANCES 168u

/* The work for a page of gears, in words: an indexed indirect draw of instances; an indirect draw
 * of traced gears; the items of each gear; two Fenwick trees of those; and the traced gears. */
#define KS_GEAR_WORK_TRACED_DRAW 8u
#define KS_GEAR_WORK_COUNTS 12u
#define KS_GEAR_WORK_TREES (KS_GEAR_WORK_COUNTS + KS_GEAR_PAGE)
#define KS_GEAR_WORK_TRACED (KS_GEAR_WORK_TREES + 2u * KS_GEAR_PAGE)
#define KS_GEAR_WORK_WORDS (KS_GEAR_WORK_TRACED + KS_GEAR_PAGE)

/* A corner of a quad, or a point, on its way to the host.  */
struct ks_exported {
    vec4 position, normal, color;
    uvec4 object; /* x: its number in its page or set; y: whether it exists */
};

#define KS_EXPORTED (1u << 16) /* in one dispatch */

struct ks_grade {
    vec4 background;
    float exposure, bloom;
    float knee;                          /* where the tone map starts to bend */
    float dither;                        /* the size of a step of the target */
    KS_UINT x, y, width, height, stride; /* as in ks_frame */
};

/* What shaders report about a view. Counts are spread over rows, to keep atomics apart. */
#define KS_COUNT_SPANS 0u
#define KS_COUNT_SEGMENTS 1u
#define KS_COUNT_COARSENED 2u
#define KS_COUNT_POINTS 3u
#define KS_COUNT_GEARS 4u
#define KS_COUNT_PIXEL_ADDS 5u
#define KS_TALLY_ROWS 64u
#define KS_TALLY_COLUMNS 16u
#define KS_WIPE_GROUPS 2048u

struct ks_tally {
    uvec4 wipe[3];    /* for each mode, a dispatch that has groups if its high plane was written */
    uvec4 resolve[3]; /* draws, of which one has vertices: see post/decide.comp */
    uvec4 drawn;      /* a draw that has vertices if the hardware drew any light */
    KS_UINT counts[KS_TALLY_ROWS * KS_TALLY_COLUMNS];
};

#ifndef VULKAN
_Static_assert(offsetof(struct ks_frame, width) == 240 && sizeof(struct ks_frame) == 320, "std140");
_Static_assert(offsetof(struct ks_light, softness) == 592 && sizeof(struct ks_light) == 608,
               "std140");
_Static_assert(offsetof(struct ks_batch, palette_count) == 880, "std140");
_Static_assert(offsetof(struct ks_cloud, count) == 752, "std140");
_Static_assert(offsetof(struct ks_tally, counts) == 112, "std430");
#endif

#endif
