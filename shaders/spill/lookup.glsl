// Needs READS_SPILL.
#ifndef LOOKUP_GLSL
#define LOOKUP_GLSL

#include "spill/grid.glsl"

// The light at a point. Both that and the way to the light, in nodes, are along the view's axes.
Spill spill_at(vec3 position) {
    Spill sum = NO_SPILL;
    if (!HAS(KS_SPILLED))
        return sum;
    mat3 from_view = mat3(frame.to_view[0].xyz, frame.to_view[1].xyz, frame.to_view[2].xyz);
    vec3 place = in_grid(from_view * position);
    UNROLLED (i, 8u) {
        GridCorner corner = grid_corner(place, i);
        Spill node = unpack_spill(texelFetch(spill_nodes, int(corner.node)));
        sum = Spill(sum.light + node.light * corner.weight, sum.pull + node.pull * corner.weight);
    }
    float room = -largest(max(grid.lit_low - place, place - grid.lit_high));
    return Spill(sum.light * (grid.gain * smoothstep(0.0, KS_SPILL_FADE, room)),
                 sum.pull * from_view / (sum.light.r + sum.light.g + sum.light.b + 1e-9));
}

#endif
