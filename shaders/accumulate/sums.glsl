// Adds light to the planes with atomics, exactly and in any order.
// Needs WRITES_SUMS, WRITES_COUNTERS, and a ks_step named `run`.
//
// PACKED: a pixel's three sums share one 64-bit word of the low plane, in fields of 21, 21 and 22
// bits. The high plane counts the carries out of each field, which lets the resolve undo them.
// Otherwise each sum has a word of the high plane, and its fourth word flags those that are full.
//
// Carries and flags are rare, but a CPU driver runs both sides of every branch. So `deposit` only
// notes them, and one short loop in `carry_over` deals with those of several pixels.
#ifndef SUMS_GLSL
#define SUMS_GLSL

#include "accumulate/light.glsl"
#include "accumulate/over.glsl"
#include "common/counters.glsl"

// What is still to be added to a pixel's words of the high plane, four bits for each.
struct Spill {
    uint index, nibbles;
};

const Spill NO_SPILL = Spill(0u, 0u);

bool carried = false;
uint pixel_adds = 0u;

#ifdef PACKED
uint add_to_plane(uint index, uvec3 amount, bool dim) {
    uint carry = 0u;
    uint low = dim ? amount.r | amount.g << 21 : uaddCarry(amount.r, amount.g << 21, carry);
    uint high = (amount.g >> 11) + (amount.b << 10) + carry;
    uvec2 before = unpackUint2x32(atomicAdd(low_plane[index], packUint2x32(uvec2(low, high))));
    uint r = ((before.x & 0x1fffffu) + amount.r) >> 21;
    uint g = (((before.x >> 21 | before.y << 11) & 0x1fffffu) + amount.g + r) >> 21;
    uint b = ((before.y >> 10) + amount.b + g) >> 22;
    return r | g << 4 | b << 8;
}

void spill_into(uint word, uint carries) {
    atomicAdd(high_plane[word], carries);
    carried = true;
}
#else
uint add_to_plane(uint index, uvec3 amount, bool dim) {
    uvec3 before = uvec3(atomicAdd(high_plane[4u * index], amount.r),
                         atomicAdd(high_plane[4u * index + 1u], amount.g),
                         atomicAdd(high_plane[4u * index + 2u], amount.b));
    uint full = TWO_PLANES ? KS_FULL_WEIGHTED : KS_FULL;
    uvec3 filled = ((before + amount) & ~before) / full & 1u;
    return (filled.r | filled.g << 1 | filled.b << 2) << 12;
}

void spill_into(uint word, uint flags) {
    atomicOr(high_plane[word], flags);
}
#endif

bool is_zero(uvec4 amount) {
    return (amount.x | amount.y | amount.z | amount.w) == 0u;
}

// Only the first key.
Spill deposit_key(uint cell, Amounts amounts) {
    pixel_adds += uint(amounts.first.x != 0u);
    uvec4 moments = amounts.second + moments_of(sink_key(cell, amounts.first.x));
    if (moments.x != 0u)
        add_to_cell(cell + 1u, moments);
    return NO_SPILL;
}

// Only the first cell that has any.
Spill deposit_layer(uint cell, Amounts amounts) {
    bool deep = is_zero(amounts.first);
    uvec4 amount = deep ? amounts.second : amounts.first;
    if (!is_zero(amount)) {
        pixel_adds++;
        add_to_cell(cell + uint(deep), amount);
    }
    return NO_SPILL;
}

// `dim` says that the amounts are of less than KS_DIM_LIGHT.
Spill deposit(vec2 corner, Amounts amounts, bool dim) {
    uint index = plane_index(uvec2(whole_pixel(corner)) - uvec2(0u, run.band_top), frame.stride);
    index *= TWO_PLANES || OVER ? 2u : 1u;
    Spill spill = Spill(index, 0u);
    if (SURVEY) {
        spill = deposit_key(index, amounts);
    } else if (OVER) {
        spill = deposit_layer(index, amounts);
    } else if (!is_zero(amounts.first | amounts.second)) {
        pixel_adds++;
        spill.nibbles = add_to_plane(index, amounts.first.rgb, dim);
        if (TWO_PLANES)
            spill.nibbles |= add_to_plane(index + 1u, amounts.second.rgb, dim) << 16;
    }
    return spill;
}

void carry_over(Spill a, Spill b, Spill c) {
    uvec3 left = uvec3(a.nibbles, b.nibbles, c.nibbles);
    if ((left.x | left.y | left.z) == 0u)
        return;
    do {
        bvec3 chosen = bvec3(left.x != 0u, left.x == 0u && left.y != 0u, (left.x | left.y) == 0u);
        Spill spill = chosen.x   ? Spill(a.index, left.x)
                      : chosen.y ? Spill(b.index, left.y)
                                 : Spill(c.index, left.z);
        uint shift = uint(findLSB(spill.nibbles)) & ~3u;
        spill_into(4u * spill.index + shift / 4u, spill.nibbles >> shift & 15u);
        left = mix(left, left & ~(15u << shift), chosen);
    } while ((left.x | left.y | left.z) != 0u);
}

// Every shader that deposits ends with this, which has the high plane read and then cleared.
void finish_sums() {
    count_up(KS_COUNT_PIXEL_ADDS, pixel_adds);
    if (carried && !OVER)
        counters.wipe[BLEND].x = KS_WIPE_GROUPS;
}

#endif
