#version 450
// Writes the pieces of the deferred spans, clipped, for the hardware or for bin.comp.
#include "trail/tessellate.glsl"
#include "trail/work.glsl"

#include "common/tally.glsl"

layout(local_size_x = KS_GROUP) in;
layout(binding = KS_BIND_OUTPUT) writeonly buffer Pieces {
    uvec4 piece_cells[];
};

void store_piece(Piece piece) {
    uint index = atomicAdd(work.draw.x, 6u) / 6u;
    if (index >= batch.max_pieces) { // only if this shader and fuse.comp round a count differently
        atomicAdd(work.draw.x, -6u);
        return;
    }
    uint first = (batch.first_piece + index) * KS_PIECE_CELLS;
    piece_cells[first] = floatBitsToUint(piece.line);
    piece_cells[first + 1u] = floatBitsToUint(piece.ribs);
    piece_cells[first + 2u] = floatBitsToUint(piece.more);
    piece_cells[first + 3u] = uvec4(floatBitsToUint(piece.size), piece.bits);
    piece_cells[first + 4u] = floatBitsToUint(piece.color0);
    piece_cells[first + 5u] = floatBitsToUint(piece.color1);
    piece_cells[first + 6u] = floatBitsToUint(piece.depth);
    if (index % KS_GROUP == 0u)
        atomicMax(work.bin.x, index / KS_GROUP + 1u);
}

// If the pieces will not all fit, every span gives up the same share of its own. The totals do not
// depend on the order of work, so neither does the picture.
int pieces_allowed(int wanted) {
    uint spans = work.expand.w, total = work.bin.w;
    if (total <= batch.max_pieces)
        return wanted;
    float share = 0.999 * float(batch.max_pieces - spans) / float(total - spans);
    return 1 + int(float(wanted - 1) * share);
}

void main() {
    uint job = gl_GlobalInvocationID.x / batch.lanes, lane = gl_GlobalInvocationID.x % batch.lanes;
    if (job >= work.expand.w)
        return;
    Plan plan = plan_span(span_ids[batch.max_spans + job]);
    int allowed = pieces_allowed(plan.count);
    if (allowed < plan.count) {
        coarsen(plan, allowed);
        count_up(KS_COUNT_COARSENED, lane == 0u ? 1u : 0u);
    }
    for (int i = int(lane); i < plan.count; i += int(batch.lanes)) {
        Piece piece = make_piece(plan, i, true);
        Box box = piece_box(piece);
        vec2 reach = box_reach(box);
        vec2 size = min(box.center + reach, screen_size()) - max(box.center - reach, 0.0);
        if (box.reach.y > 0.0 && size.x > 0.0 && size.y > 0.0)
            store_piece(piece);
    }
}
