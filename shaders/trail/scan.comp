#version 450
// One workgroup: turns the number of spans in each cell into the place of its first.
#include "trail/work.glsl"

layout(local_size_x = KS_GROUP) in;

const uint SHARE = KS_SCREEN_CELLS / KS_GROUP;
shared uint totals[KS_GROUP];

void main() {
    uint own = gl_LocalInvocationID.x, counts[SHARE], total = 0u;
    for (uint i = 0u; i < SHARE; i++)
        total += counts[i] = work.cells[own * SHARE + i];
    totals[own] = total;
    barrier();

    uint place = 0u;
    for (uint i = 0u; i < own; i++)
        place += totals[i];
    for (uint i = 0u; i < SHARE; i++) {
        work.cells[own * SHARE + i] = place;
        place += counts[i];
    }
    if (own == KS_GROUP - 1u)
        work.fuse = uvec4((place * batch.lanes + KS_GROUP - 1u) / KS_GROUP, 1u, 1u, place);
}
