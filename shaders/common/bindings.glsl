// Every resource that more than one shader binds. A shader lists the ones that it uses at its top,
// and then includes the functions that work on them. No other included file declares a binding.
//
// Blocks are copied before main starts. A GPU compiles the copy away, but a CPU driver would
// otherwise gather each value lane by lane, at each use inside a branch or a loop.
#ifndef BINDINGS_GLSL
#define BINDINGS_GLSL

#extension GL_EXT_control_flow_attributes : require
#ifdef SPLAT_MATERIALS
#define SPLAT
#define MATERIALS
#endif
#ifdef PACKED_MATERIALS
#define PACKED
#define MATERIALS
#endif
#ifdef PACKED
#define SPLAT
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#endif

#include "shared/gears.h"
#include "shared/spirals.h"
#include "shared/trails.h"

#include "shared/loaders.glsl"

layout(constant_id = 0) const uint VARIANT = 0u;
#define HAS(bits) ((VARIANT & (bits)) != 0u)
layout(constant_id = 1) const uint SHAPE = 1u;

// The driver is to unroll this loop, once it has specialised the body. A count that depends on
// the variant keeps glslc from doing so, which would also drop `precise` from the copies.
#define UNROLLED(i, count) [[unroll]] for (uint i = 0u; i < (count) + (VARIANT & 0u); i++)
#define ROLLED [[dont_unroll]]

// clang-format off
#define READS_FRAME \
    layout(binding = KS_BIND_FRAME) uniform Frame { ks_frame frame_block; }; \
    ks_frame frame = frame_block
#define READS_PASS(type) \
    layout(binding = KS_BIND_PASS) uniform Pass { type pass_block; }; \
    type pass = pass_block
#define READS_PUSH(type, name) \
    layout(push_constant) uniform Push { type push_block; }; \
    type name = push_block

// The cells of an arena of trails or gears, or of the table of spirals.
#define READS_SCENE layout(binding = KS_BIND_SCENE) uniform usamplerBuffer scene_cells

#define WRITES_COUNTERS layout(binding = KS_BIND_COUNTERS) buffer Counters { ks_counters counters; }
#define WRITES_EXPORT \
    layout(binding = KS_BIND_EXPORT) writeonly buffer Export { \
        uvec4 total; /* x: how many items there are, if the host cannot know */ \
        ks_exported vertices[]; \
    }

// The rasteriser: see shared/raster.h.
#define READS_RASTER \
    layout(binding = KS_BIND_RASTER) uniform Raster { ks_raster_plan raster_block; }; \
    ks_raster_plan raster = raster_block
#define USES_WORK \
    layout(binding = KS_BIND_WORK) buffer Work { ks_raster_work work; ks_pass_work pass_work[]; }
// What earlier stages left there. A CPU driver reads a uniform block far faster.
#define READS_TOTALS \
    layout(binding = KS_BIND_TOTALS) uniform Totals { ks_raster_work totals_block; }; \
    ks_raster_work totals = totals_block
#define READS_TABLE layout(binding = KS_BIND_TABLE) uniform usamplerBuffer table_cells
#define READS_SEGMENTS layout(binding = KS_BIND_OUTPUT) uniform usamplerBuffer segment_cells
#define READS_DETAILS layout(binding = KS_BIND_DETAILS) uniform usamplerBuffer detail_cells
#define READS_LINKS layout(binding = KS_BIND_LINKS) uniform usamplerBuffer link_cells
#define READS_JOINTS layout(binding = KS_BIND_JOINTS) uniform usamplerBuffer joint_cells
#define WRITES_SEGMENTS \
    layout(binding = KS_BIND_OUTPUT) writeonly buffer Segments { ks_segment segments[]; }; \
    layout(binding = KS_BIND_LINKS) writeonly buffer Links { ks_link links[]; }; \
    layout(binding = KS_BIND_DETAILS) writeonly buffer Details { ks_detail details[]; }; \
    layout(binding = KS_BIND_DETAILS) writeonly buffer Extras { ks_extra extra_records[]; }
// The queued segments, the large ones among them, and then the tiles of each tier.
#define USES_QUEUES layout(binding = KS_BIND_QUEUES) buffer Queues { uint queues[]; }
#define READS_PACKED layout(binding = KS_BIND_PACKED) uniform usamplerBuffer packed_cells
// See raster/texel.glsl.
#define READS_BLOCKS layout(binding = KS_BIND_BLOCKS) uniform usamplerBuffer blocks
#define READS_PICTURE \
    READS_BLOCKS; \
    READS_PACKED; \
    layout(binding = KS_BIND_PICTURE, rg32ui) readonly uniform uimage2DArray picture

#define READS_GLOW layout(binding = KS_BIND_GLOW) uniform sampler2D glow

// A fragment shader has it from post/blocks.vert.
#define TAKES_GRADE layout(location = 0) flat in ks_grade grade
#define READS_GRADE \
    layout(binding = KS_BIND_PASS) uniform Grade { ks_grade grade_block; }; \
    ks_grade grade = grade_block

#define READS_TEXTURES \
    layout(binding = KS_BIND_TEXTURE) uniform sampler2DArray atlas; \
    layout(binding = KS_BIND_IMAGES) uniform sampler2D image0; \
    layout(binding = KS_BIND_IMAGES + 1) uniform sampler2D image1; \
    layout(binding = KS_BIND_IMAGES + 2) uniform sampler2D image2; \
    layout(binding = KS_BIND_IMAGES + 3) uniform sampler2D image3; \
    layout(binding = KS_BIND_IMAGES + 4) uniform sampler2D image4; \
    layout(binding = KS_BIND_IMAGES + 5) uniform sampler2D image5; \
    layout(binding = KS_BIND_IMAGES + 6) uniform sampler2D image6

// See raster/splat.glsl. A survey finds the plane of layers bound in place of the sums.
#define SUM_PLANE layout(binding = KS_BIND_SUMS) buffer Sums { uint sum_plane[]; }
#ifdef PACKED
#define WRITES_SUMS \
    SUM_PLANE; layout(binding = KS_BIND_PACKED) buffer Packed { uint64_t packed_plane[]; }
#else
#define WRITES_SUMS SUM_PLANE
#endif
#define READS_LAYERS layout(binding = KS_BIND_LAYERS) uniform usamplerBuffer layer_cells

// For each pixel: the view distance of its nearest solid, with the number of quarters that this
// covers, less one, in the low two bits; and the distance of whatever is in the other quarters.
#define READS_OCCLUDER layout(binding = KS_BIND_OCCLUDER) uniform usampler2D occluder

// An image that may have one sample or several is bound as one of a pair.
#define READS_EITHER(at, name) \
    layout(binding = at) uniform sampler2D name; \
    layout(binding = at + 1) uniform sampler2DMS name##_samples
#define READS_HOST_DEPTH READS_EITHER(KS_BIND_HOST_DEPTH, host_depth)
#define READS_GEAR_DEPTH READS_EITHER(KS_BIND_GEAR_DEPTH, gear_depth)
#define READS_GEAR_COLOR READS_EITHER(KS_BIND_GEAR_COLOR, gear_color)

// Trails. A job is some spans: their batch, and their section there with the first's slot in the
// low five bits.
#define READS_SECTIONS layout(binding = KS_BIND_SECTIONS) uniform usamplerBuffer section_cells
#define WRITES_SECTIONS layout(binding = KS_BIND_SECTIONS) buffer Sections { ks_section sections[]; }

// Spirals: an indirect dispatch for each list, with its length in w, and then the lists.
#define USES_SPIRAL_LISTS \
    layout(binding = KS_BIND_WORK) buffer Work { uvec4 lists[KS_LISTS]; uvec2 entries[]; }

// Gears.
#define READS_TEXTURE layout(binding = KS_BIND_TEXTURE) uniform sampler2D pattern
#define READS_DRAWN_GEARS layout(binding = KS_BIND_OUTPUT_TEXELS) uniform usamplerBuffer drawn
#define READS_SPILL_GRID \
    layout(binding = KS_BIND_SPILL) uniform Grids { ks_spill_grid grids[KS_SPILL_GRIDS + 1u]; }
#define READS_SPILL \
    READS_SPILL_GRID; \
    layout(binding = KS_BIND_SPILL + 1) uniform usamplerBuffer spill_nodes
#define GEAR_WORK buffer Work { ks_gear_work work; uint work_words[]; }
#define READS_GEAR_WORK layout(binding = KS_BIND_WORK) readonly GEAR_WORK
#define USES_GEAR_WORK layout(binding = KS_BIND_WORK) GEAR_WORK
// clang-format on

#endif
