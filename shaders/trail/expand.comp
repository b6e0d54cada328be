#version 450
// Writes the pieces of the deferred spans, clipped, for the hardware or for sweep.comp.
#include "trail/tessellate.glsl"
#include "trail/work.glsl"

#include "common/tally.glsl"

layout(local_size_x = KS_GROUP) in;
layout(binding = KS_BIND_OUTPUT) writeonly buffer Pieces {
    uvec4 piece_cells[];
};

// The most pixels that one invocation of the sweep visits. CPU drivers cut long loops short.
const float SWEEP_PIXELS = 8192.0;

void store_piece(Piece piece, float area) {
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
    if (batch.hardware != 0u)
        return;
    DISPATCH_ROWS(work.sweep, index);
    uint slices = uint(area / (SWEEP_PIXELS * float(KS_GROUP))) + 1u;
    if (index == 0u || slices > 1u)
        atomicMax(work.sweep.z, slices);
}

// If the pieces will not all fit, every span gives up the same share of its own. The totals do not
// depend on the order of work, so neither does the picture.
int pieces_allowed(int wanted) {
    uint spans = work.expand.w, total = work.sweep.w;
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
        vec2 reach = abs(box.axis) * box.reach.x + abs(box.axis.yx) * box.reach.y;
        vec2 size = min(box.center + reach, screen_size()) - max(box.center - reach, 0.0);
        if (box.reach.y > 0.0 && size.x > 0.0 && size.y > 0.0)
            store_piece(piece, size.x * size.y);
    }
}
