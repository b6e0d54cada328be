#version 450
// Gives each packed word that has carried its true sums, as floats, and zeroes its counts again. It
// is dispatched only in a frame that had any.
#include "common/bindings.glsl"

layout(local_size_x = KS_GROUP) in;
READS_FRAME; // declared only
READS_PUSH(uint, cells);
layout(binding = KS_BIND_OUTPUT_TEXELS) uniform usamplerBuffer carry_cells;
layout(binding = KS_BIND_SUMS) writeonly buffer Carries {
    uvec4 carries[];
};
layout(binding = KS_BIND_PACKED) buffer Packed {
    uvec2 words[];
};

#include "raster/packed.glsl"

// A field's true sum: what it holds and has carried out, less what was carried into it.
float uncarry(uint field, uint carried_out, uint carried_in) {
    uint borrow, low = usubBorrow(field | carried_out << FIELD_BITS, carried_in, borrow);
    return float(carried_out >> 32u - FIELD_BITS != borrow ? KS_MOST_SUM : min(low, KS_MOST_SUM));
}

void main() {
    uint next = gl_GlobalInvocationID.x;
    do {
        uint cell;
        bool found;
        do { // few have, so the search is a loop of its own
            cell = min(next, cells - 1u);
            found = next < cells && texelFetch(carry_cells, int(cell)) != uvec4(0u);
            next += KS_SETTLE_GROUPS * KS_GROUP;
        } while (next < cells && !found);
        if (found) {
            uvec3 fields = fields_of(words[cell]), counts = texelFetch(carry_cells, int(cell)).rgb;
            words[cell] =
                settled(vec3(uncarry(fields.r, counts.r, 0u), uncarry(fields.g, counts.g, counts.r),
                             uncarry(fields.b, counts.b, counts.g)));
            carries[cell] = uvec4(0u);
        }
    } while (next < cells);
}
