/* What the renderer tells all its shaders: bindings, variants and blocks. */
#ifndef KS_SHARED_LAYOUT_H
#define KS_SHARED_LAYOUT_H

#include "shared/types.h"

/* Invocations in every workgroup. A list too long for one axis is dispatched in rows of groups. */
#define KS_GROUP 64u

/* A grid of at least so many workgroups, with few to spare: a CPU driver runs those too. Neither
 * side ever shrinks as the number grows. */
#define KS_GROUPS_ACROSS(n) ((n) > 1024u ? ((n) + 127u) / 128u : (n) > 8u ? 8u : (n))
#define KS_GROUPS_DOWN(n) ((n) > 1024u ? 128u : ((n) + 7u) / 8u)

/* Bindings: see common/bindings.glsl. Each pass uses the first three in the same way. */
#define KS_BIND_FRAME 0
#define KS_BIND_PASS 1
#define KS_BIND_COUNTERS 2

#define KS_BIND_RASTER 3 /* trails and spirals */
#define KS_BIND_JOBS 4
#define KS_BIND_OCCLUDER 5
#define KS_BIND_WORK 6
#define KS_BIND_OUTPUT 7
#define KS_BIND_OUTPUT_TEXELS 8
#define KS_BIND_SCENE 9
#define KS_BIND_TABLE 10
#define KS_BIND_SECTIONS 11
#define KS_BIND_LINKS 12
#define KS_BIND_TEXTURE 13
#define KS_BIND_DETAILS 14
#define KS_BIND_JOINTS 16
#define KS_BIND_BINS 17
#define KS_BIND_ENTRIES 18
#define KS_BIND_BLOCKS 19
#define KS_BIND_PICTURE 20
#define KS_BIND_PACKED 21 /* the planes */
#define KS_BIND_SUMS 22
#define KS_BIND_LAYERS 23
#define KS_BIND_TOTALS 24
#define KS_BIND_IMAGES 25 /* KS_MOST_IMAGES of them */

#define KS_BIND_INSTANCES 3  /* gears */
#define KS_BIND_HOST_DEPTH 4 /* each image of these three is followed by its multisampled twin */
#define KS_BIND_GEAR_DEPTH 10
#define KS_BIND_GEAR_COLOR 13
#define KS_BIND_SPILL 17 /* the grid, and then its nodes as texels */

#define KS_BIND_TARGET 2 /* of a compute shader in post/ */
#define KS_BIND_SOURCE 4 /* of a feed */

#define KS_BIND_GLOW 15
#define KS_BIND_EXPORT 15
#define KS_BIND_QUEUES 15

/* A variant is a shader's first specialisation constant. A style is data, and its bits only say
 * what a pipeline is able to draw: each draws all that one with fewer does. Those of trails and of
 * the rasteriser are in their own headers, and take the low two bytes. */

/* Variants of the shaders that draw or read solids. */
#define KS_HOST_DEPTH (1u << 0)
#define KS_HOST_SAMPLES (1u << 1)
#define KS_MARKED (1u << 2)
#define KS_FOGGED (1u << 3)
#define KS_GEARS (1u << 4)
#define KS_GEAR_SAMPLES (1u << 5)
#define KS_SPILLED (1u << 6) /* trails light the gears */
#define KS_OBLIQUE (1u << 7) /* the near plane is */

/* Variants of the composite, which also has KS_GEARS and KS_GEAR_SAMPLES. */
#define KS_SUMMED (1u << 7) /* the packed plane stands in for the picture */
#define KS_VEILED (1u << 8) /* as in ks_raster_plan */
#define KS_BLOOM (1u << 9)
#define KS_TONE_MAP (1u << 10)
#define KS_ENCODE (1u << 11) /* to sRGB */
#define KS_DECODE (1u << 12) /* back again after dithering, for a target that encodes by itself */
#define KS_TRANSPARENT (1u << 13)
#define KS_TRANSMIT (1u << 14) /* give what passes of each channel, in place of the light */
#define KS_COVERAGE (1u << 15) /* give how much of the pixel is ours, likewise */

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
    KS_UINT shuffle; /* 0, or a seed for the order of work */
    KS_UINT lod;
    KS_UINT seconds_high, seconds_low; /* the time: whole seconds in 64 bits, and the rest */
    float second_fraction;
    float pre_exposure;
    /* A layer's nearness: how far the rank of its distance is below `layer_far`, shifted down. The
     * scale brings that to 1 at the nearest. See raster/layers.glsl. */
    float layer_offset, layer_scale;
    KS_UINT layer_far, layer_shift;
    KS_UINT layer_tie; /* the most that the nearness of tied layers differs by */
    KS_UINT layers;    /* of the view */
    /* Depth of field: a point spreads over a disc of blur_scale |distance - focus| / w pixels in
     * radius, and at most most_blur. */
    float focus, blur_scale, most_blur;
    KS_UINT has_oblique; /* 1 or 0 */
    KS_UINT unused0, unused1, unused2;
};

#define KS_BLUR_REACH 1.4 /* how far blurred light goes, in radii of that disc */

/* A gradient and a ramp, cut at the stops of both into intervals over which both are linear. */
struct ks_interval {
    float start;
    float value, value_slope; /* of the ramp */
    float unused;
    vec4 color, color_slope;
};
#define KS_INTERVAL_CELLS 3u
KS_ASSERT_CELLS(ks_interval, KS_INTERVAL_CELLS)

/* A table of stops is as many of these as it takes to reach an end beyond 1. */
struct ks_stop_group {
    vec4 ends;
    KS_STRUCT ks_interval intervals[4];
};
#define KS_STOP_GROUP_CELLS 13u

/* A part of a list, in units of which the whole has 1 << KS_SHARE_BITS. It is either all of the
 * list, or a quarter at most. */
struct ks_share {
    KS_UINT start, end;
};
#define KS_SHARE_BITS 30u

/* The push constants of the shaders that add light. Large planes are bound in bands of rows. */
struct ks_step {
    KS_UINT band_top, band_bottom; /* the first row, and one past the last */
    KS_UINT part;                  /* for a shader that is dispatched more than once, which run */
    KS_UINT tier;
    KS_STRUCT ks_share share;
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

/* What post/blocks.vert draws, and hands to its fragment shader. */
struct ks_grade {
    vec4 background;
    vec4 blank; /* what the target is cleared to, unless every block is drawn */
    float exposure, bloom;
    float knee;   /* where the tone map starts to bend */
    float dither; /* the size of a step of the target */
    KS_UINT x, y; /* as in ks_frame */
    KS_UINT width, height;
    KS_UINT left, top;     /* of the picture: see ks_raster_plan */
    KS_UINT columns, rows; /* of its blocks */
    KS_UINT whole;         /* 1 to draw every block of the view, and 0 for the busy ones */
    KS_UINT cropped;       /* 1 if the viewport is that of the picture, and not of the view */
    KS_UINT most_vertices; /* of blocks, past which it draws the whole viewport all the same */
    KS_UINT unused0, unused1, unused2;
    float scale_x, scale_y; /* from pixels of the view to the viewport, which is 2 wide */
};

/* What shaders report about a view. Counts are spread over rows, to keep atomics apart. */
#define KS_COUNT_SPANS 0u
#define KS_COUNT_SEGMENTS 1u
#define KS_COUNT_PIXEL_ADDS 2u
#define KS_COUNT_POINTS 3u
#define KS_COUNT_GEARS 4u
#define KS_COUNT_COARSENED 5u
#define KS_COUNTER_ROWS 64u
#define KS_COUNTER_COLUMNS 16u

struct ks_counters {
    uvec4 settle; /* a dispatch that has groups if a packed sum carried */
    KS_UINT counts[KS_COUNTER_ROWS * KS_COUNTER_COLUMNS];
};

#ifndef VULKAN
_Static_assert(offsetof(struct ks_frame, width) == 272 && sizeof(struct ks_frame) == 400, "std140");
_Static_assert(sizeof(struct ks_stop_group) == (size_t)KS_STOP_GROUP_CELLS * KS_CELL_BYTES,
               "std430");
#endif

#endif
