// Every resource that more than one shader binds. A shader lists the ones that it uses at its top,
// and then includes the functions that work on them. No other included file declares a binding.
//
// Blocks are copied before main starts. A GPU compiles the copy away, but a CPU driver would
// otherwise gather each value lane by lane, at each use inside a branch or a loop.
#ifndef BINDINGS_GLSL
#define BINDINGS_GLSL

#extension GL_EXT_control_flow_attributes : require
#ifdef PACKED
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#endif

#include "shared/gears.h"
#include "shared/spirals.h"
#include "shared/trails.h"

layout(constant_id = 0) const uint VARIANT = 0u;
#define HAS(bits) ((VARIANT & (bits)) != 0u)
layout(constant_id = 1) const uint UPPER_VARIANT = 0u;
const bool STRANDED = KS_STRANDED, DEFOCUSED = KS_DEFOCUSED;

// The driver is to unroll this loop, once it has specialised the body. A count that depends on
// the variant keeps glslc from doing so, which would also drop `precise` from the copies.
#define UNROLLED(i, count) [[unroll]] for (uint i = 0u; i < (count) + (VARIANT & 0u); i++)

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

// See accumulate/sums.glsl.
#define HIGH_PLANE layout(binding = KS_BIND_HIGH) buffer High { uint high_plane[]; }
#ifdef PACKED
#define WRITES_SUMS HIGH_PLANE; layout(binding = KS_BIND_LOW) buffer Low { uint64_t low_plane[]; }
#else
#define WRITES_SUMS HIGH_PLANE
#endif
#define READS_SUMS \
    layout(binding = KS_BIND_SUMS) uniform usamplerBuffer add_low; \
    layout(binding = KS_BIND_SUMS + 1) uniform usamplerBuffer screen_low; \
    layout(binding = KS_BIND_SUMS + 2) uniform usamplerBuffer weighted_low; \
    layout(binding = KS_BIND_SUMS + 3) uniform usamplerBuffer add_high; \
    layout(binding = KS_BIND_SUMS + 4) uniform usamplerBuffer screen_high; \
    layout(binding = KS_BIND_SUMS + 5) uniform usamplerBuffer weighted_high; \
    layout(binding = KS_BIND_SUMS + 6) uniform usamplerBuffer over_cells; \
    layout(binding = KS_BIND_SUMS + 7) uniform sampler2D add_drawn; \
    layout(binding = KS_BIND_SUMS + 8) uniform sampler2D screen_drawn

// See accumulate/layers.glsl.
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

// Trails.
#define READS_BATCHES layout(binding = KS_BIND_BATCHES) uniform usamplerBuffer batch_cells
#define READS_TEXTURE layout(binding = KS_BIND_TEXTURE) uniform sampler2D pattern
#define READS_SEGMENTS layout(binding = KS_BIND_OUTPUT_TEXELS) uniform usamplerBuffer segment_cells
#define USES_TRAIL_WORK layout(binding = KS_BIND_WORK) buffer Work { ks_trail_work work; }
#define USES_JOBS layout(binding = KS_BIND_JOBS) buffer Jobs { uvec2 jobs[]; }
#define USES_BINS layout(binding = KS_BIND_BINS) buffer Bins { ks_bins bins; uint bin_words[]; }

// For each section: a bit for each knot that merging kept, and the size of the node that it is in.
#define READS_SECTIONS layout(binding = KS_BIND_SECTIONS) uniform usamplerBuffer sections
#define WRITES_SECTIONS layout(binding = KS_BIND_SECTIONS) buffer Sections { uvec2 sections[]; }

// Spirals: an indirect dispatch for each list, with its length in w, and then the lists.
#define USES_SPIRAL_LISTS \
    layout(binding = KS_BIND_WORK) buffer Work { uvec4 lists[KS_LISTS]; uvec2 entries[]; }

// Gears.
#define READS_DRAWN_GEARS layout(binding = KS_BIND_OUTPUT_TEXELS) uniform usamplerBuffer drawn
#define READS_SPILL_GRID \
    layout(binding = KS_BIND_SPILL) uniform Grid { ks_spill_grid grid_block; }; \
    ks_spill_grid grid = grid_block
#define READS_SPILL \
    READS_SPILL_GRID; \
    layout(binding = KS_BIND_SPILL + 1) uniform usamplerBuffer spill_nodes
#define GEAR_WORK buffer Work { ks_gear_work work; uint work_words[]; }
#define READS_GEAR_WORK layout(binding = KS_BIND_WORK) readonly GEAR_WORK
#define USES_GEAR_WORK layout(binding = KS_BIND_WORK) GEAR_WORK
// clang-format on

#endif
