#version 450
// Culls cells, and lists the rest by how they are to be drawn. It runs twice: over every tile, a
// row of workgroups to a ring; and as KS_LIST_TILES, over the patches of the tiles that it listed.
#include "spiral/point.glsl"

#include "common/tally.glsl"

layout(local_size_x = KS_GROUP) in;
layout(push_constant) uniform Push {
    uint patches;     // 0 on the first run
    uint huge_slices; // workgroups that share a patch of huge discs
};

// In pixels. Below the first two, a lattice of points looks like an even sheet.
const float DENSE_SPACING = 0.6, DENSE_RADIUS = 0.35;
const float MERGED_TILE = 110.0;
const float SMALL_RADIUS = 7.0, LARGE_RADIUS = 60.0;

void append(uint list, uint id) {
    uint index = atomicAdd(lists[list].w, 1u);
    cell_ids[list * cloud.list_size + index] = id;
    DISPATCH_ROWS(lists[list], index);
    if (index == 0u)
        lists[list].z = list == KS_LIST_HUGE ? huge_slices : list == KS_LIST_LARGE ? KS_GROUP : 1u;
}

void sort_cell(uint id) {
    Cell cell = cell_of(id);
    vec2 radii = cell_radii(cell);
    vec4 color;
    float height;
    style_at(0.5 * (radii.x + radii.y), color, height);
    vec4 center =
        local_point(Polar(0.5 * (radii.x + radii.y), cell.phase + cell.sweep / 2u), height);
    float rise = min(0.5 * (radii.y - radii.x + 1.0) * cloud.height_slope, cloud.height_range);
    // Runs of points start and end up to a few spacings from the cell's sides.
    float size = 0.5 * length(vec2(radii.y - radii.x, radii.y * cell_angle(cell)));
    float radius = length(vec2(size + min(4.0, radii.y), rise));

    float middle = cloud_to_clip(center).z, depth = radius * cloud.spacing;
    float margin = cloud.point_radius + 2.0 / scale_at(middle + depth);
    if (radii.x >= radii.y || !SPHERE_IN_VIEW(cloud.cull, center, radius + margin))
        return;

    float scale = scale_at(middle - depth), disc = scale * cloud.point_radius;
    bool dense = scale < DENSE_SPACING && disc < DENSE_RADIUS;
    bool merges = dense && frame.lod != 0u && middle - depth > frame.near_distance &&
                  middle + depth < frame.far_distance;
    if (patches == 0u)
        append(merges && 2.0 * radius * scale < MERGED_TILE ? KS_LIST_MERGED : KS_LIST_TILES, id);
    else
        append(merges                ? KS_LIST_MERGED
               : dense               ? KS_LIST_DUST
               : disc < SMALL_RADIUS ? KS_LIST_SMALL
               : disc < LARGE_RADIUS ? KS_LIST_LARGE
                                     : KS_LIST_HUGE,
               id);
}

void main() {
    uint ring = gl_WorkGroupID.y, sector = gl_GlobalInvocationID.x;
    bool exists =
        patches == 0u ? sector >> sector_bits(ring) == 0u : group_item() < lists[KS_LIST_TILES].w;
    if (exists)
        sort_cell(patches == 0u ? ring << 16 | sector << 8 | WHOLE_TILE
                                : cell_ids[group_item()] & ~0xffu | gl_LocalInvocationID.x);
}
