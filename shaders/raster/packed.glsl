// Three sums in one 64-bit word, above a bit that is clear. A sum that is full carries into the
// next, and such words are *settled* after the splats: the bit is set, and the sums are floats.
#ifndef PACKED_GLSL
#define PACKED_GLSL

#include "raster/segment.glsl"

const uint FIELD_BITS = 21u;

// What to add to a word.
uvec2 word_of(uvec3 amount) {
    uint carry, low = uaddCarry(amount.r << 1, amount.g << 22, carry);
    return uvec2(low, (amount.g >> 10) + (amount.b << 11) + carry);
}

uvec3 fields_of(uvec2 word) {
    return uvec3(word.x >> 1, word.x >> 22 | word.y << 10, word.y >> 11) & (1u << FIELD_BITS) - 1u;
}

uvec2 settled(vec3 sums) {
    uvec2 bits = pack_color(sums);
    return uvec2(bits.x << 1 | 1u, bits.y);
}

// Whole numbers, in either form.
vec3 sums_of(uvec2 word) {
    return (word.x & 1u) != 0u ? unpack_color(word.x >> 1, word.y) : vec3(ivec3(fields_of(word)));
}

// Where a pixel is in a plane.
uint place_in_plane(uvec2 pixel, uint width) {
    return (pixel.y & ~(KS_STRIP - 1u)) * width + pixel.x * KS_STRIP + pixel.y % KS_STRIP;
}

#endif
