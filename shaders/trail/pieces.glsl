// Reads the pieces that expand.comp wrote.
#ifndef PIECES_GLSL
#define PIECES_GLSL

#include "trail/piece.glsl"

layout(binding = KS_BIND_OUTPUT_TEXELS) uniform usamplerBuffer piece_cells;

Piece load_piece(uint index) {
    int first = int((batch.first_piece + index) * KS_PIECE_CELLS);
    uvec4 size = texelFetch(piece_cells, first + 3);
#define CELL(i) uintBitsToFloat(texelFetch(piece_cells, first + i))
    return Piece(CELL(0), CELL(1), CELL(2), uintBitsToFloat(size.xyz), size.w, CELL(4), CELL(5),
                 CELL(6));
#undef CELL
}

#endif
