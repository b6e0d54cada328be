/* How segments are laid out on their way to pixels. docs/architecture.md defines the words. */
#ifndef KS_SHARED_RASTER_H
#define KS_SHARED_RASTER_H

#include "shared/layout.h"

/* Variants. The first eight are what a segment may need: with none, it is a hard-edged strip whose
 * light is added. */
#define KS_SOFT (1u << 0)     /* soft edges or depth, blur, fog, heads, and steep perspective */
#define KS_SHADED (1u << 1)   /* tubes and sheen */
#define KS_ORIENTED (1u << 2) /* it lies in the world, and does not face the eye */
#define KS_TEXTURED (1u << 3)
#define KS_BLENDED (1u << 4) /* `screen` and `weighted` */
#define KS_LAYERED (1u << 5) /* `over` */
#define KS_TANGLED (1u << 6) /* it may overlap the segments near it, and is drawn in a run */
#define KS_PAINTED (1u << 7) /* by a host's material */
#define KS_NEEDS 0xffu
#define KS_BUILT_IN (KS_NEEDS & ~KS_PAINTED)
#define KS_OCCLUDED (1u << 8) /* the view has solids */
#define KS_SPLATTED (1u << 9) /* for tiles: the view has planes */
#define KS_SURVEY (1u << 9)   /* for splats: the first pass of `over` */
#define KS_CROWDED (1u << 10) /* for tiles: a workgroup draws one pixel */
#define KS_BARE (1u << 11)    /* for tiles: they have no lists, and only splats */
#define KS_FLAT (1u << 15) /* for tiles: all that they list is oriented. No splat has this bit. */
#define KS_FACING KS_FLAT  /* among a tile's needs: not all is, so that tier will not do */

/* Variants of raster/bin.comp. */
#define KS_BIN_QUEUED (1u << 0)
#define KS_BIN_LISTING (1u << 1)
#define KS_BIN_DETAILED (1u << 2) /* some segments cost so much that a closer fit pays */

/* The second specialisation constant: the pixels of a tile that an invocation draws, and how many
 * of a host's images are bound. */
#define KS_IMAGES_SHIFT 8u
#define KS_MOST_IMAGES 7u

/* A tile goes to the first of these pipelines that meets all the needs of its segments. */
// clang-format off
#define KS_TIER_LIST \
    0u, \
    KS_TANGLED, \
    KS_TANGLED | KS_SOFT, \
    KS_TANGLED | KS_LAYERED, \
    KS_FLAT | KS_SOFT | KS_SHADED | KS_ORIENTED, \
    KS_TANGLED | KS_SOFT | KS_SHADED | KS_ORIENTED, \
    KS_TANGLED | KS_SOFT | KS_SHADED | KS_LAYERED, \
    KS_TANGLED | KS_SOFT | KS_BLENDED, \
    KS_TANGLED | KS_SOFT | KS_SHADED | KS_ORIENTED | KS_TEXTURED, \
    KS_BUILT_IN, \
    KS_TANGLED | KS_SOFT | KS_SHADED | KS_ORIENTED | KS_TEXTURED | KS_PAINTED, \
    KS_NEEDS, \
    KS_CROWDED | KS_TANGLED, \
    KS_CROWDED | KS_BUILT_IN, \
    KS_CROWDED | KS_NEEDS, \
    KS_BARE /* and the needs of the planes */
// clang-format on
#define KS_TIERS 16u
#define KS_FLAT_TIER 4u
#define KS_CROWDED_TIER 12u /* the first of three */
#define KS_BARE_TIER 15u
#define KS_CROWD 8192u /* segments that make a tile crowded */

#define KS_TILE 8u    /* pixels along a side */
#define KS_STRIPE 32u /* across a layer of the picture */
#define KS_BLOCK 32u  /* likewise; the composite has a bit for each tile of a block */
#define KS_BLOCK_TILES 16u

/* The flags of a segment, after its needs. */
#define KS_BLEND_SHIFT 8u         /* two bits: its ks_blend */
#define KS_DETAILED (1u << 10)    /* it has a ks_detail */
#define KS_HEAD (1u << 11)        /* it is a glowing head, and no ribbon */
#define KS_FIRST (1u << 12)       /* the trail ends at its start */
#define KS_LAST (1u << 13)        /* and at its end */
#define KS_ROUND_FIRST (1u << 14) /* each in a half disc */
#define KS_ROUND_LAST (1u << 15)
#define KS_CURVED (1u << 16)  /* the trail's direction at its ends is better than its own */
#define KS_CREASED (1u << 17) /* oriented: it may lie on top of its neighbours */
#define KS_QUEUED (1u << 18)  /* it is tangled or large, and goes through join.comp */
#define KS_SEED_SHIFT 19u     /* six bits that set its trail apart in rounding */
#define KS_END_ON_SHIFT 25u   /* seven bits: how far it is seen end-on */

#define KS_NONE 0xffffffffu

/* A straight part of a ribbon on the screen. Numbers are scalars, because they leave loops: see
 * "Writing shaders for lavapipe" in docs/architecture.md. */
struct ks_segment {
    float x0, y0, x1, y1;
    float radius0, radius1; /* as far as its light goes, before the pixel's own filter */
    float distance0, distance1;
    KS_UINT red_green0, green_blue0, red_green1, green_blue1; /* premultiplied: see pack_color */
};
#define KS_SEGMENT_CELLS 3u
KS_ASSERT_CELLS(ks_segment, KS_SEGMENT_CELLS)

/* Its place in its trail, as flattening leaves it. */
struct ks_link {
    KS_UINT next;
    KS_UINT previous; /* only if that one's `next` leads back here */
    KS_UINT flags;
    /* Two halves: the tangents of the angles from it to the trail, at its ends. Oriented: how far
     * its ribs lean past its ends, in girths. */
    KS_UINT tilts;
};
KS_ASSERT_CELLS(ks_link, 1u)

/* What only some segments have. */
struct ks_detail {
    float alpha0, alpha1;
    float u0, u1; /* along the texture; a head has its softness here */
    /* Oriented: from the middle to the edge at each end, and how much further from the eye that is.
     * A stroke has its radii before any blur in x. */
    float x0, y0, x1, y1;
    float rise0, rise1;
    KS_UINT light0, light1; /* a tube's: the way to the light in its own axes, by pack_side */
    float age0, age1;       /* 0 to 1 */
    KS_UINT weights;        /* two halves: how many strands it stands for */
    KS_UINT finish;         /* its cell in the table */
};
#define KS_DETAIL_CELLS 4u
KS_ASSERT_CELLS(ks_detail, KS_DETAIL_CELLS)

/* What a material is told besides. These follow the room for details, in the same order. */
struct ks_extra {
    vec4 data0, data1;
    KS_UINT tangent0, tangent1, normal0, normal1; /* in the world's axes, by pack_side */
    KS_UINT trail, unused0, unused1, unused2;
};
KS_ASSERT_CELLS(ks_extra, KS_DETAIL_CELLS)

/* How a tangled segment meets the rest of its run. */
struct ks_joint {
    float axis_x, axis_y;
    /* Two halves each: the least and the greatest offset from its end, along it and across, of the
     * tiles in which the run goes on. In girths. */
    KS_UINT along, across;

    KS_UINT overhangs;  /* two halves: how far its pixels go before its start and past its end */
    KS_UINT tail, head; /* the lines that cut it: see raster/cap.glsl */
    float leaving;      /* pixels from its end that the trail has left behind; 0 if the run ends */
};
#define KS_JOINT_CELLS 2u
KS_ASSERT_CELLS(ks_joint, KS_JOINT_CELLS)

/* What a set needs at each pixel, besides its colour. */
struct ks_finish {
    float softness, sheen;
    float weight_distance;
    float depth_sharpness; /* the inverse of the distance over which solids fade it */

    float depth_bias;
    float lighting;      /* what full light adds to a tube's shaded colour, as a factor */
    float columns, rows; /* of a flip-book */

    float x, y, width, height; /* of its texture in the atlas; the width is 0 if it has none */

    float layer;   /* of the atlas */
    float frame;   /* of a flip-book that plays in time */
    KS_UINT image; /* one more than the number of the host's image that stands in, or 0 */
    KS_UINT flags;
};
#define KS_FINISH_CELLS 4u
KS_ASSERT_CELLS(ks_finish, KS_FINISH_CELLS)
#define KS_REPEATS 1u        /* the texture does */
#define KS_TIMED 2u          /* the flip-book plays in time, and not by age */
#define KS_SETTINGS_SHIFT 2u /* the other bits are the cell of any ks_material_settings */

/* A finish for each of the material's textures follows, and then its parameters. */
struct ks_material_settings {
    KS_UINT number; /* as src/material/link.c has it */
    float time;
    KS_UINT unused0, unused1;
};
KS_ASSERT_CELLS(ks_material_settings, 1u)
#define KS_TEXTURES 4u
#define KS_PARAMETERS 32u
#define KS_FIRST_PARAMETER (1u + KS_TEXTURES * KS_FINISH_CELLS)

/* Light is summed in these units, and clamps at KS_FULL of them. */
#define KS_UNITS 16384.0
#define KS_FULL 0x1000000u
#define KS_MOST_SUM 0x80000000u /* a mean of colours needs its sums whole */

/* Planes are stored in strips of this many rows, column by column, so that a line in any direction
 * stays in few cache lines. */
#define KS_STRIP 4u
#define KS_LAYER_CELLS 3u /* for each pixel: a ks_layers */
#define KS_SETTLE_GROUPS 2048u

#define KS_HAIRLINE 6u /* the first class that is not one: a radius of a pixel */
#define KS_WIDTHS 32u  /* classes of width on the screen, two to each doubling */

/* The layers of a pixel: see raster/layers.glsl. */
struct ks_layers {
    uvec4 nearest, dense, moments;
};

/* What a view's rasteriser has to work with. Its places are in the view, and are multiples of
 * KS_BLOCK. */
struct ks_raster_plan {
    KS_UINT left, top, columns, rows; /* the tiles that light may reach, which make the picture */
    KS_UINT plane_left, plane_top, plane_right, plane_bottom; /* and the pixels that splats may */
    uvec4 mode_cells;  /* where each blend mode's sums are among a pixel's, or KS_NONE */
    KS_UINT sum_cells; /* for each pixel */
    KS_UINT packed;    /* 1 if the three sums of a cell share a word */
    KS_UINT layered;   /* 1 if anything in view blends by `over` */
    KS_UINT veiled;    /* 1 if anything does not just add */
    KS_UINT segment_room, entry_room, large_room;
    KS_UINT large_slices;       /* workgroups that share a large segment */
    KS_UINT passes, first_pass; /* of trails, and the cell of their first in the table */
    KS_UINT tiers;              /* a bit for each that is dispatched */
    KS_UINT thinnest;           /* the class of width below which trails are always splatted */
    KS_UINT points;             /* 1 if spirals are in view */
    KS_UINT painted_crowd;      /* segments that make a tile with a material crowded */
    float most_bias;            /* of any set's depth */
    KS_UINT unused;
    uvec4 lanes[(KS_TIERS + 3u) / 4u]; /* for each tier: the invocations that draw a tile */
};

/* The segments of one square of the screen: a tile, or several when lists are short of room. */
struct ks_bin {
    uvec4 counts;      /* of the entries of each blend mode, whose lists lie one after another */
    KS_UINT first;     /* entry */
    KS_UINT needs;     /* of the tile that has its number, whatever the size of the bins */
    KS_UINT lingering; /* about how many segments follow the first of their run */
    KS_UINT unused;
};
#define KS_BIN_CELLS 2u
KS_ASSERT_CELLS(ks_bin, KS_BIN_CELLS)

/* An entry of a list is a segment's number, and above that a bit for each patch of the tile that it
 * misses. A patch is 2 pixels wide and 4 high, and patches go down the tile's columns. */
#define KS_MISSES_SHIFT 24u
#define KS_PATCH 8u /* pixels */

/* As many pairs of cells follow the bins, with a cursor for each list. It is filled with strips and
 * quads from its front, and with runs from its back, so both cursors end where they meet. */
#define KS_CURSOR_CELLS 2u

/* The busy blocks of a picture. A word for each block follows: a bit for each busy tile, and
 * 16 bits up, for each that has stored what it lets pass. After those come the numbers of the busy
 * ones. */
struct ks_block_list {
    KS_UINT vertices, instances, first_vertex, first_instance; /* an indirect draw */
};
#define KS_BLOCK_WORDS 4u

/* What one run of flattening has made. */
struct ks_tally {
    KS_UINT extras; /* segments that do not start a span */
    KS_UINT queued;
    KS_UINT touched_low, touched_high; /* a bound on the tiles that they touch: see NOTE_TOUCHED */
};

/* What the stages of a view tell each other. Each uvec4 is an indirect dispatch, with the number of
 * its items in w. */
struct ks_raster_work {
    uvec4 mark, join;      /* that w has only the segments that marking has queued */
    uvec4 bin, bin_queued; /* and that the large ones */
    uvec4 tiers[KS_TIERS];
    uvec4 blocks;                  /* a workgroup for each busy one, and nothing in w */
    KS_STRUCT ks_tally tallies[2]; /* as wanted, and after any coarsening */
    KS_UINT firsts;                /* segments that start a span */
    KS_UINT entries;
    KS_UINT splats; /* 1 if any trail is splatted */
    KS_UINT unused;
    uvec4 widths[KS_WIDTHS / 4u]; /* the segments that each class is expected to need */
};

/* For each pass of a crowd: see trail/sort.comp. */
#define KS_ZONES 64u
#define KS_SORT_KEYS 4096u
struct ks_sort_keys {
    KS_UINT counts[KS_SORT_KEYS], ends[KS_SORT_KEYS];
};

/* For each pass of trails, after those. */
struct ks_pass_work {
    uvec4 flatten, again, sort, splat;
};

#endif
