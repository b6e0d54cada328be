#version 450
// The compute rasteriser for large pieces: workgroups along z share the columns of one.
#include "common/packed.glsl"

#include "trail/pieces.glsl"
#include "trail/work.glsl"

#include "common/walk.glsl"

layout(local_size_x = KS_GROUP) in;

void main() {
    uint count = work.draw.x / 6u;
    if (group_item() >= count)
        return;
    Piece piece = load_piece(shuffled(group_item(), count));
    Walk walk = walk_begin(piece_box(piece), gl_WorkGroupID.z * KS_GROUP + gl_LocalInvocationID.x,
                           gl_NumWorkGroups.z * KS_GROUP);
    FILL(walk, piece_light(piece, pixel, share))
}
