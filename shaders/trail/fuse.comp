#version 450
// Generates the spans in view and rasterises the small ones on the spot, storing nothing. The rest
// are deferred to expand.comp. `lanes` invocations share each span's pieces.
#include "common/packed.glsl"

#include "trail/tessellate.glsl"
#include "trail/work.glsl"

#include "common/fill.glsl"

layout(local_size_x = KS_GROUP) in;

void defer(uint id, int pieces) {
    APPEND(work.expand, batch.lanes, place);
    span_ids[batch.max_spans + place] = id;
    atomicAdd(work.bin.w, uint(pieces));
    if (place == 0u && batch.hardware != 0u)
        tally.drawn.x = 1u;
}

void main() {
    uint job = gl_GlobalInvocationID.x / batch.lanes, lane = gl_GlobalInvocationID.x % batch.lanes;
    uint span_count = work.fuse.w;
    if (job >= span_count)
        return;
    uint id = span_ids[shuffled(job, span_count)];
    Plan plan = plan_span(id);

    if (lane == 0u && band_top == 0u) {
        count_up(KS_COUNT_SPANS, job == 0u && !HAS(KS_HEADS) ? span_count : 0u);
        count_up(KS_COUNT_SEGMENTS, uint(plan.count));
        if (plan.count > 0 && !plan.small)
            defer(id, plan.count);
    }
    int i = int(lane);
    if (plan.small && i < plan.count)
        do {
            Piece piece = make_piece(plan, i, false);
            Walk walk = walk_pixels(piece_box(piece), 0u, 1u);
            Brush brush = brush_of(piece);
            FILL(walk, piece_light(brush, spot, share))
            i += int(batch.lanes);
        } while (i < plan.count);
    finish_sums();
}
