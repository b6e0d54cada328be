// The points of a spiral, and the polar cells that group them. Point i lies sqrt(i / pi) turns
// along the coil and as many spacings from the tip. At the rim that takes 37 bits.
#ifndef POINT_GLSL
#define POINT_GLSL

#include "common/turn.glsl"

layout(binding = KS_BIND_ITEM) uniform Cloud {
    ks_cloud cloud_block;
};
ks_cloud cloud = cloud_block;

#define LIGHT cloud.light
#include "common/light.glsl"

struct Polar {
    float radius;
    uint phase;
};

// A float square root gives the turns to 1/1024. One Newton step then needs only the low bits of
// i / pi less their square, and 32-bit integers give those exactly.
Polar polar_of(uint index) {
    float turns = sqrt(float(index) * (1.0 / PI));
    uint coarse = uint(int(turns * 1024.0));
    uint high, low;
    umulExtended(index, 0x1b727221u, high, low); // 2^20 / pi is 0x517cc.1b727221
    int excess = int(index * 0x517ccu + high - coarse * coarse);
    float fine = float(excess) / max(turns + float(int(coarse)) / 1024.0, 1e-9);
    return Polar(float(int(coarse)) / 1024.0 + fine / 1048576.0,
                 (coarse << 22) + uint(int(fine * 4096.0)));
}

vec4 local_point(Polar polar, float height) {
    vec2 xz = sin_cos(polar.phase) * polar.radius;
    return vec4(xz.x, height, xz.y, 1.0);
}

vec3 cloud_to_clip(vec4 local) {
    return vec3(dot(cloud.to_clip[0], local), dot(cloud.to_clip[1], local),
                dot(cloud.to_clip[2], local));
}

// The premultiplied colour and the height at a radius.
void style_at(float radius, out vec4 color, out float height) {
    read_stops(radius * cloud.inverse_full_rim, color, height);
    color *= LIGHT.color;
    color.rgb *= color.a;
}

// Pixels in one spacing.
float scale_at(float view_distance) {
    return cloud.spacing / pixel_size(view_distance);
}

// The number of the first point at or past a place on the coil. Neighbouring cells ask about the
// same place, so however this rounds, each point falls in exactly one.
uint index_at(uint coil, uint phase) {
    uint place = (coil << 16) + (phase >> 16), high, low;
    umulExtended(place, place, high, low);
    uint product, unused;
    umulExtended(high << 2 | low >> 30, 0xc90fdaa2u, product, unused); // pi / 4
    return min(product, cloud.count);
}

// Some coils, between two angles.
struct Cell {
    uint coil, coils;
    uint phase, sweep;
};

// A cell's id is ring << 16 | sector << 8 | patch, where patch WHOLE_TILE is the tile itself.
const uint WHOLE_TILE = 64u;

// Rings have a power of two of sectors, so that their angles are exact.
uint sector_bits(uint ring) {
    return uint(findMSB(ring) + 3);
}

Cell cell_of(uint id) {
    uint ring = id >> 16, patch_index = id & 0xffu;
    uint sweep = 1u << (32u - sector_bits(ring));
    Cell tile = Cell(ring * KS_TILE_COILS, KS_TILE_COILS, (id >> 8 & 0xffu) * sweep, sweep);
    if (patch_index == WHOLE_TILE)
        return tile;
    return Cell(tile.coil + patch_index / 8u * KS_PATCH_COILS, KS_PATCH_COILS,
                tile.phase + patch_index % 8u * (sweep / 8u), sweep / 8u);
}

// Its inner and outer radius, within the rim.
vec2 cell_radii(Cell cell) {
    return min(vec2(cell.coil, cell.coil + cell.coils), cloud.rim);
}

float cell_angle(Cell cell) {
    return float(cell.sweep) * (TAU / 4294967296.0);
}

// The lists of cells: an indirect dispatch for each, with its length in w, and then their ids.
layout(binding = KS_BIND_WORK) buffer Work {
    uvec4 lists[KS_LISTS];
    uint cell_ids[];
};

#endif
