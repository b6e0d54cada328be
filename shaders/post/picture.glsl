// Lays the picture of the tiles over the gears. Needs READS_PICTURE, READS_GEAR_COLOR and a grade.
#ifndef PICTURE_GLSL
#define PICTURE_GLSL

#include "common/frame.glsl"
#include "raster/packed.glsl"
#include "raster/texel.glsl"

// What a pixel makes of a background B: light + passed * B.
struct Layer {
    vec3 light, passed;
};

vec4 read_gears(ivec2 pixel) {
    if (!HAS(KS_GEAR_SAMPLES))
        return texelFetch(gear_color, pixel, 0);
    return 0.25 *
           (texelFetch(gear_color_samples, pixel, 0) + texelFetch(gear_color_samples, pixel, 1) +
            texelFetch(gear_color_samples, pixel, 2) + texelFetch(gear_color_samples, pixel, 3));
}

vec3 read_picture(ivec2 pixel, int kind) {
    uvec2 texel = imageLoad(picture, texel_of(pixel, kind, grade.columns * KS_BLOCK)).xy;
    return unpack_color(texel.x, texel.y);
}

// As a tile would have left it.
vec3 read_sums(ivec2 pixel) {
    uint cell = place_in_plane(uvec2(pixel), grade.columns * KS_BLOCK);
    vec3 sums = min(sums_of(texelFetch(packed_cells, int(cell)).xy), float(KS_FULL));
    return uintBitsToFloat(shortened_color(sums * (1.0 / KS_UNITS)) << 10);
}

// A helper invocation may be just outside the view, and is brought back into it.
Layer layer_at(ivec2 pixel) {
    pixel = clamp(pixel, ivec2(0), ivec2(grade.width, grade.height) - 1);
    uvec2 tile = uvec2(pixel) % KS_BLOCK / KS_TILE;
    ivec2 own = pixel - ivec2(grade.left, grade.top);
    uvec2 block = uvec2(own) / KS_BLOCK;
    bool inside = block.x < grade.columns && block.y < grade.rows;
    uint word =
        texelFetch(blocks, int(inside ? KS_BLOCK_WORDS + block.y * grade.columns + block.x : 0u)).x;
    uint bits = word >> tile.y * (KS_BLOCK / KS_TILE) + tile.x;
    bool lit = inside && (HAS(KS_SUMMED) || (bits & 1u) != 0u);
    own = lit ? own : ivec2(0);
    Layer layer = Layer(!lit             ? vec3(0.0)
                        : HAS(KS_SUMMED) ? read_sums(own)
                                         : read_picture(own, LIGHT),
                        HAS(KS_VEILED) && lit && (bits & 0x10000u) != 0u ? read_picture(own, PASSED)
                                                                         : vec3(1.0));
    vec4 gears = HAS(KS_GEARS) ? read_gears(pixel) : vec4(0.0);
    return Layer(layer.light + layer.passed * gears.rgb, layer.passed * (1.0 - gears.a));
}

#endif
