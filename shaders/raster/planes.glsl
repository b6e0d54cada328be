// Where a pixel's sums are in the planes that splats add to. Needs READS_RASTER.
#ifndef PLANES_GLSL
#define PLANES_GLSL

#include "raster/packed.glsl"

bool is_in_planes(uvec2 pixel) {
    return pixel.x >= raster.plane_left && pixel.x < raster.plane_right &&
           pixel.y >= raster.plane_top && pixel.y < raster.plane_bottom;
}

// A large plane is cut into bands of rows, each in buffers of its own.
uint plane_index(uvec2 pixel, uint band_top) {
    return place_in_plane(pixel - uvec2(raster.plane_left, band_top),
                          raster.plane_right - raster.plane_left);
}

// A bit for each blend mode that is splatted.
uint plane_modes() {
    uvec4 used = uvec4(notEqual(raster.mode_cells, uvec4(KS_NONE)));
    return used.x | used.y << 1 | used.z << 2 | used.w << 3;
}

uint needs_of_planes() {
    return ((plane_modes() & 6u) != 0u ? KS_BLENDED : 0u) | (plane_modes() >= 8u ? KS_LAYERED : 0u);
}

#endif
