// The two passes of `over`, as sums.glsl sees them. The survey writes the cells that layers.glsl
// describes. The second pass has two cells for each pixel too: the light of its front layers with
// their optical depth, and the light of its deep ones with their weight. Weights keep these sums
// far from overflowing.
#ifndef OVER_GLSL
#define OVER_GLSL

// Each word keeps the greater key and passes on the lesser. Whatever the order, the same four stay,
// and the same others drop out. Gives the one that does, or 0.
uint sink_key(uint cell, uint key) {
    if (key != 0u)
        key = min(key, atomicMax(high_plane[4u * cell], key));
    if (key != 0u)
        key = min(key, atomicMax(high_plane[4u * cell + 1u], key));
    if (key != 0u)
        key = min(key, atomicMax(high_plane[4u * cell + 2u], key));
    if (key != 0u)
        key = min(key, atomicMax(high_plane[4u * cell + 3u], key));
    return key;
}

// The same in registers, for a fragment's key.
void gather_key(inout uvec4 keys, inout uvec4 moments, uint key) {
    moments += moments_of(min(key, keys.w));
    keys = max(keys, min(uvec4(key), uvec4(key, keys.xyz)));
}

void add_to_cell(uint cell, uvec4 amount) {
#ifdef PACKED
    atomicAdd(low_plane[2u * cell], packUint2x32(amount.xy));
    atomicAdd(low_plane[2u * cell + 1u], packUint2x32(amount.zw));
#else
    atomicAdd(high_plane[4u * cell], amount.x);
    atomicAdd(high_plane[4u * cell + 1u], amount.y);
    atomicAdd(high_plane[4u * cell + 2u], amount.z);
    atomicAdd(high_plane[4u * cell + 3u], amount.w);
#endif
}

#endif
