#version 450
// One workgroup: turns the number of jobs with each key into the place of its first.
#include "common/bindings.glsl"

layout(local_size_x = KS_GROUP) in;
USES_TRAIL_WORK;

const uint SHARE = KS_SORT_KEYS / KS_GROUP;
shared uint totals[KS_GROUP];

void main() {
    uint own = gl_LocalInvocationID.x, counts[SHARE], total = 0u;
    for (uint i = 0u; i < SHARE; i++)
        total += counts[i] = work.key_counts[own * SHARE + i];
    totals[own] = total;
    barrier();

    uint place = 0u;
    for (uint i = 0u; i < own; i++)
        place += totals[i];
    for (uint i = 0u; i < SHARE; i++) {
        work.key_counts[own * SHARE + i] = place;
        place += counts[i];
    }
    uint groups = (place + KS_GROUP - 1u) / KS_GROUP;
    if (own == KS_GROUP - 1u)
        work.sort = uvec4(min(groups, KS_GROUP_ROW), (groups + KS_GROUP_ROW - 1u) / KS_GROUP_ROW,
                          1u, place);
}
