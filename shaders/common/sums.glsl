// Adds light to the planes with atomics, exactly and in any order.
//
// PACKED: a pixel's three sums share one 64-bit word of the low plane, in fields of 21, 21 and 22
// bits. The high plane counts the carries out of each field, which lets the resolve undo them.
// Otherwise each sum has a word of the high plane, and its fourth word flags those that are full.
//
// Carries and flags are rare, and CPU drivers run both sides of every branch. So a loop that calls
// `deposit` leaves when that returns a pending Spill, calls `settle`, and goes back in.
#ifndef SUMS_GLSL
#define SUMS_GLSL

#include "common/light.glsl"
#include "common/tally.glsl"

// The planes are bound in bands of rows: this one's first row, and one past its last.
layout(push_constant) uniform Band {
    uint band_top, band_bottom;
    uint list; // for shaders that draw one of several
};

layout(binding = KS_BIND_HIGH) buffer High {
    uint high_plane[];
};

struct Spill {
    bool pending;
    uint index;
    Amounts added, before;
};

const Spill NO_SPILL =
    Spill(false, 0u, Amounts(uvec3(0u), uvec3(0u)), Amounts(uvec3(0u), uvec3(0u)));

#ifdef PACKED
layout(binding = KS_BIND_LOW) buffer Low {
    uint64_t low_plane[];
};

// Returns the two halves of the word as it was.
uvec3 add_to_plane(uint index, uvec3 amount) {
    uint carry;
    uint low = uaddCarry(amount.r, amount.g << 21, carry);
    uint high = (amount.g >> 11) + (amount.b << 10) + carry;
    return uvec3(unpackUint2x32(atomicAdd(low_plane[index], packUint2x32(uvec2(low, high)))), 0u);
}

// Nothing can carry while every field and every amount is below half of a field's range.
bool may_spill(uvec3 before, uvec3 amount) {
    return ((before.x & 0x100000u) | (before.y & 0x80000200u) |
            (amount.r | amount.g | amount.b) >> 19) != 0u;
}

void spill_plane(uint index, uvec3 before, uvec3 amount) {
    uvec3 carries;
    carries.r = ((before.x & 0x1fffffu) + amount.r) >> 21;
    carries.g = (((before.x >> 21 | before.y << 11) & 0x1fffffu) + amount.g + carries.r) >> 21;
    carries.b = ((before.y >> 10) + amount.b + carries.g) >> 22;
    if (carries == uvec3(0u))
        return;
    atomicAdd(high_plane[4u * index], carries.r);
    atomicAdd(high_plane[4u * index + 1u], carries.g);
    atomicAdd(high_plane[4u * index + 2u], carries.b);
    atomicMax(tally.wipe[BLEND].x, KS_WIPE_GROUPS);
}
#else
uvec3 add_to_plane(uint index, uvec3 amount) {
    return uvec3(atomicAdd(high_plane[4u * index], amount.r),
                 atomicAdd(high_plane[4u * index + 1u], amount.g),
                 atomicAdd(high_plane[4u * index + 2u], amount.b));
}

bool may_spill(uvec3 before, uvec3 amount) {
    uvec3 after = before + amount;
    return (after.r | after.g | after.b) >= KS_FULL;
}

void spill_plane(uint index, uvec3 before, uvec3 amount) {
    uvec3 full = uvec3(greaterThanEqual(before + amount, uvec3(KS_FULL)));
    atomicOr(high_plane[4u * index + 3u], full.r | full.g << 1 | full.b << 2);
}
#endif

Spill deposit(ivec2 pixel, Amounts amounts) {
    uint row = uint(pixel.y) - band_top;
    uint index =
        (row & ~(KS_STRIP - 1u)) * frame.stride + uint(pixel.x) * KS_STRIP + row % KS_STRIP;
    uvec3 any_amount = amounts.first | amounts.second;
    Spill spill = NO_SPILL;
    spill.index = BLEND == BLEND_WEIGHTED ? 2u * index : index;
    spill.added = amounts;
    if ((any_amount.r | any_amount.g | any_amount.b) != 0u) {
        spill.before.first = add_to_plane(spill.index, amounts.first);
        if (BLEND == BLEND_WEIGHTED)
            spill.before.second = add_to_plane(spill.index + 1u, amounts.second);
    }
    spill.pending = may_spill(spill.before.first, amounts.first) ||
                    (BLEND == BLEND_WEIGHTED && may_spill(spill.before.second, amounts.second));
    return spill;
}

void settle(Spill spill) {
    if (!spill.pending)
        return;
    spill_plane(spill.index, spill.before.first, spill.added.first);
    if (BLEND == BLEND_WEIGHTED)
        spill_plane(spill.index + 1u, spill.before.second, spill.added.second);
}

#endif
