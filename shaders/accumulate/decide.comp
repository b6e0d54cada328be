#version 450
// Only the GPU knows which planes a frame has touched, and reading one that it has not costs as
// much as reading one that it has. So the resolve is recorded three times, and this enables one:
// for the compute rasteriser's plane alone, for that and the hardware's, or for the carries too.
#include "common/bindings.glsl"

layout(local_size_x = 1) in;
WRITES_COUNTERS;

void main() {
    bool spilled = (counters.wipe[0].x | counters.wipe[1].x | counters.wipe[2].x) != 0u;
    counters.resolve[spilled ? 2u : counters.drawn.x] = uvec4(3u, 1u, 0u, 0u);
    counters.drawn = uvec4(3u * counters.drawn.x, 1u, 0u, 0u);
    for (int mode = 0; mode < 3; mode++)
        counters.wipe[mode].yz = uvec2(1u);
}
