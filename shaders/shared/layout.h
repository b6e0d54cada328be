/* What the renderer tells all its shaders: bindings, variants and blocks. */
#ifndef KS_SHARED_LAYOUT_H
#define KS_SHARED_LAYOUT_H

#include "shared/types.h"

/* Invocations in every workgroup. A list too long for one axis is dispatched in rows of groups. */
#define KS_GROUP 64u
#define KS_GROUP_ROW 32u

/* Bindings: see common/bindings.glsl. Each pass uses the first three in the same way. */
#define KS_BIND_FRAME 0
#define KS_BIND_PASS 1
#define KS_BIND_COUNTERS 2

#define KS_BIND_LOW 3 /* trails and spirals */
#define KS_BIND_HIGH 4
#define KS_BIND_OCCLUDER 5
#define KS_BIND_WORK 6
#define KS_BIND_OUTPUT 7
#define KS_BIND_OUTPUT_TEXELS 8
#define KS_BIND_SCENE 9
#define KS_BIND_BATCHES 10
#define KS_BIND_SECTIONS 11
#define KS_BIND_JOBS 12
#define KS_BIND_TEXTURE 13
#define KS_BIND_BINS 14
#define KS_BIND_BIN_TEXELS 15
#define KS_BIND_LAYERS 16 /* and resolving */

#define KS_BIND_INSTANCES 3  /* gears */
#define KS_BIND_HOST_DEPTH 4 /* each image of these three is followed by its multisampled twin */
#define KS_BIND_GEAR_DEPTH 10
#define KS_BIND_GEAR_COLOR 13

/* Resolving: the low planes of three modes, the high planes of all four, and then the two that the
 * hardware draws. */
#define KS_BIND_SUMS 3
#define KS_BIND_GLOW 15

#define KS_BIND_EXPORT 15

#define KS_BIND_SPILL 17 /* the grid, and then its nodes as texels */

/* A variant is a shader's specialisation constant. These are for the shaders that draw light, and
 * the first two bits are the ks_blend. */
#define KS_BLEND_BITS 3u
#define KS_OCCLUDED (1u << 2)
#define KS_FOGGED (1u << 3)
#define KS_SOFT (1u << 4)
#define KS_ORIENTED (1u << 5) /* a ribbon that lies in the world, and is no stroke */
#define KS_TEXTURED (1u << 6)
#define KS_SHEEN (1u << 7)
#define KS_RAMPED (1u << 8)     /* colour, width or height comes from a table of stops */
#define KS_TINTED (1u << 9)     /* knots have colours */
#define KS_SHAPED (1u << 10)    /* knots have a ks_shape */
#define KS_HEADS (1u << 11)     /* draw the glowing heads, and not the ribbons */
#define KS_FIXED (1u << 12)     /* KS_FACING_FIXED */
#define KS_TWISTED (1u << 13)   /* KS_FACING_TWIST, with some twist */
#define KS_STORED (1u << 14)    /* keys or a route */
#define KS_GENERATED (1u << 15) /* wandering; with neither of these two, trails are pushed */
#define KS_MERGING (1u << 16)   /* runs of short spans may be drawn as one */
#define KS_KIND_SHIFT 17u    /* three bits: a trail's ks_curve, or the list of a spiral's patches */
#define KS_BRIGHT (1u << 20) /* a fragment may hold KS_DIM_LIGHT or more */
#define KS_SHARP (1u << 21)  /* a style may have sharp stops */
#define KS_FINE_TIMES (1u << 22) /* a knot's time is the sum of two floats, from the epoch */
#define KS_SURVEY (1u << 23)     /* the first pass of `over`: see accumulate/layers.glsl */
#define KS_DIMMED (1u << 24)     /* another mode, in a scene that has `over` */
#define KS_LIT (1u << 25)
#define KS_BIASED (1u << 26)
#define KS_MOVED (1u << 27)    /* the set has a space of its own */
#define KS_DRIFTING (1u << 28) /* knots move as they age */
#define KS_FLIPBOOK (1u << 29)
#define KS_FITTED (1u << 30)  /* the texture is stretched over the length */
#define KS_OBLIQUE (1u << 31) /* the near plane is; gears have this bit too */

/* A variant's upper half. To a shader these are conditions, not bits: see common/bindings.glsl. */
#define KS_STRANDED KS_UPPER_BIT(0) /* each trail is a bundle */
#define KS_DEFOCUSED KS_UPPER_BIT(1)

/* All that matters once a segment has been made. */
#define KS_PIXEL_BITS                                                                          \
    (0xffu | KS_HEADS | KS_BRIGHT | KS_SURVEY | KS_DIMMED | KS_LIT | KS_BIASED | KS_FLIPBOOK | \
     KS_OBLIQUE | KS_STRANDED | KS_DEFOCUSED)

/* Variants of the shaders that draw or read solids. */
#define KS_HOST_DEPTH (1u << 0)
#define KS_HOST_SAMPLES (1u << 1)
#define KS_MARKED (1u << 2)
#define KS_GEARS (1u << 4)
#define KS_GEAR_SAMPLES (1u << 5)
#define KS_SPILLED (1u << 6) /* trails light the gears */

/* Variants of the shaders that resolve. The first four bits are the modes in use, 1 << ks_blend. */
#define KS_READ_LOW (1u << 6)
#define KS_READ_HIGH (1u << 7)
#define KS_READ_DRAWN (1u << 8)
#define KS_BLOOM (1u << 9)
#define KS_TONE_MAP (1u << 10)
#define KS_ENCODE (1u << 11) /* to sRGB */
#define KS_DECODE (1u << 12) /* back again after dithering, for a target that encodes by itself */
#define KS_TRANSPARENT (1u << 13)
#define KS_TRANSMIT (1u << 14) /* give what passes of each channel, in place of the light */
#define KS_COVERAGE (1u << 15) /* give how much of the pixel is ours, likewise */

/* Light is summed in these units, and clamps at KS_FULL of them. */
#define KS_UNITS 16384.0
#define KS_FULL 0x1000000u
#define KS_FULL_WEIGHTED 0x80000000u /* a mean of colours needs its sums whole */
#define KS_DIM_LIGHT 60.0            /* under half of what a field of a packed sum holds */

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
    vec4 fog;   /* colour, density */
    vec4 light; /* the way to it, and the ambient share */
    /* For an oblique near plane: how the host's depth grows with each pixel from the middle; the
     * depth of that plane; and 1 or -1, as depth goes on from there. */
    vec4 oblique;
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
    /* A layer's nearness: how far the bits of its distance and this offset are below `layer_far`,
     * shifted down. The scale brings that to 1 at the nearest. */
    float layer_offset, layer_scale;
    KS_UINT layer_far, layer_shift;
    KS_UINT layer_tie; /* the most that the nearness of tied layers differs by */
    KS_UINT layers;    /* of the view */
    /* Depth of field: a point spreads over a disc of blur_scale |distance - focus| / w pixels in
     * radius, and at most most_blur. */
    float focus, blur_scale, most_blur;
    KS_UINT unused0, unused1, unused2;
};

#define KS_BLUR_REACH 1.4 /* how far blurred light goes, in radii of that disc */

/* What a trail or a spiral needs at each pixel, besides its colour. */
struct ks_material {
    float softness, sheen;
    float weight_distance;
    float depth_sharpness; /* the inverse of the distance over which solids fade it */
};

/* A gradient and a ramp, cut at the stops of both into intervals over which both are linear. */
struct ks_interval {
    float start;
    float value, value_slope; /* of the ramp */
    float unused;
    vec4 color, color_slope;
};

/* A table of stops is as many of these as it takes to reach an end beyond 1. */
struct ks_stop_group {
    vec4 ends;
    KS_STRUCT ks_interval intervals[4];
};
#define KS_INTERVAL_CELLS 3u
#define KS_STOP_GROUP_CELLS 13u
KS_ASSERT_CELLS(ks_stop_group, KS_STOP_GROUP_CELLS)

/* The push constants of the shaders that add light. Large planes are bound in bands of rows. */
struct ks_step {
    KS_UINT band_top, band_bottom; /* the first row, and one past the last */
    KS_UINT part;                  /* for a shader that is dispatched more than once, which run */
};

/* An upload is split into records of at most this many items, one invocation to each. */
#define KS_UPLOAD_ITEMS 256u

/* Asks common/copy.comp to copy `count` uploaded cells to places `stride` apart. */
struct ks_copy {
    KS_UINT source, count, target, stride;
};

/* The push constants of the export shaders. */
struct ks_export_range {
    KS_UINT first_item;    /* an instance, a span or a point */
    KS_UINT item_size;     /* in vertices */
    KS_UINT last_item;     /* of a page of trails */
    KS_UINT section_items; /* spans in each of its sections, at most */
};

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
#define KS_COUNT_POINTS 3u
#define KS_COUNT_GEARS 4u
#define KS_COUNT_PIXEL_ADDS 2u
#define KS_MOST_SEGMENTS 5u /* not a sum, but the room for large segments that the view wanted */
#define KS_COUNTER_ROWS 64u
#define KS_COUNTER_COLUMNS 16u
#define KS_WIPE_GROUPS 2048u

struct ks_counters {
    uvec4 wipe[3];    /* for each mode, a dispatch that has groups if its high plane was written */
    uvec4 resolve[3]; /* draws, of which one has vertices: see accumulate/decide.comp */
    uvec4 drawn;      /* a draw that has vertices if the hardware drew any light */
    KS_UINT counts[KS_COUNTER_ROWS * KS_COUNTER_COLUMNS];
};

#ifndef VULKAN
_Static_assert(offsetof(struct ks_frame, width) == 272 && sizeof(struct ks_frame) == 400, "std140");
_Static_assert(offsetof(struct ks_counters, counts) == 112, "std430");
#endif

#endif
