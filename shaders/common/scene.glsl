// Reads scene data, and the tables of stops in it. Needs READS_SCENE.
#ifndef SCENE_GLSL
#define SCENE_GLSL

#include "common/frame.glsl"

uvec4 scene_words(uint cell) {
    return texelFetch(scene_cells, int(cell));
}

vec4 scene_floats(uint cell) {
    return uintBitsToFloat(scene_words(cell));
}

// The interval that holds a position from 0 to 1, from the ks_stop_groups at a cell.
ks_interval interval_at(uint table, float position) {
    uint passed = 0u, groups = 0u;
    // Unrolled, this would fetch all nine groups at the start, and keep them in registers.
    ROLLED
    do {
        uvec4 ends = uvec4(
            lessThanEqual(scene_floats(table + groups * KS_STOP_GROUP_CELLS), vec4(position)));
        passed += ends.x + ends.y + ends.z + ends.w;
    } while (passed == 4u * ++groups && groups < 9u);
    return load_interval(scene_cells, table + passed / 4u * KS_STOP_GROUP_CELLS + 1u +
                                          passed % 4u * KS_INTERVAL_CELLS);
}

// The gradient and the ramp.
void read_stops(ks_interval interval, float position, out vec4 tint, out float value) {
    tint = max(interval.color + interval.color_slope * (position - interval.start), 0.0);
    value = interval.value + interval.value_slope * (position - interval.start);
}

#endif
