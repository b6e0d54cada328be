// Reads the segments that expand.comp stored. Needs READS_SEGMENTS.
#ifndef STORED_GLSL
#define STORED_GLSL

#include "trail/segment.glsl"

void fetch_segment(uint index, out vec4 cells[KS_SEGMENT_CELLS]) {
    [[unroll]] for (uint i = 0u; i < KS_SEGMENT_CELLS; i++) cells[i] =
        uintBitsToFloat(texelFetch(segment_cells, int(index * KS_SEGMENT_CELLS + i)));
}

Segment load_segment(uint index) {
    vec4 cells[KS_SEGMENT_CELLS];
    fetch_segment(index, cells);
    return unpack_segment(cells);
}

#endif
