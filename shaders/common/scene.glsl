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

// The gradient and the ramp at a position from 0 to 1, from the ks_stop_groups at a cell.
void read_stops(uint table, float position, out vec4 tint, out float value) {
    uint passed = 0u, groups = 0u;
    do {
        uvec4 ends = uvec4(
            lessThanEqual(scene_floats(table + groups * KS_STOP_GROUP_CELLS), vec4(position)));
        passed += ends.x + ends.y + ends.z + ends.w;
    } while (passed == 4u * ++groups && groups < 9u);
    uint cell = table + passed / 4u * KS_STOP_GROUP_CELLS + 1u + passed % 4u * KS_INTERVAL_CELLS;
    vec4 first = scene_floats(cell);
    ks_interval interval =
        ks_interval(WORDS(first), scene_floats(cell + 1u), scene_floats(cell + 2u));
    tint = max(interval.color + interval.color_slope * (position - interval.start), 0.0);
    value = interval.value + interval.value_slope * (position - interval.start);
}

#endif
