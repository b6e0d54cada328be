#version 450
// Cuts spans into segments. This is the only stage that knows of curves, drift, strands and facing.
#define HEADS false
#include "trail/emitter.glsl"

#include "trail/emit.glsl"
#include "trail/vast.glsl"

// The spans of a plain ring are seldom more than one segment each, and a textured segment costs
// more than its plan. So these are planned afresh for each, and no plan stays in registers while
// its pixels are splatted.
bool plans_afresh() {
    const bool PLAIN_RING = !HAS(KS_STORED | KS_GENERATED | KS_STRANDED | KS_RICH),
               TEXTURED = HAS(KS_TEXTURED), SINGLY = SPANS == 1u;
    return SPLATS && SINGLY && (PLAIN_RING || TEXTURED);
}

int draw_span(uint slot, uint strand_number, Variety variety, int index) {
    Span span = load_narrowed_span(slot, variety);
    if (HAS(KS_STRANDED))
        enter_strand(span, strand_number);
    link_span(span, strand_number);
    uint flags = common_flags();
    flags |= curve_kind() != CURVE_LINEAR && !span.merged ? KS_CURVED : 0u;
    // A strand may end just where a span does.
    bool tail = has_tail(span) || span.ages.x >= style.lifetime;
    flags |= tail ? KS_FIRST | (is(KS_ROUNDED) ? KS_ROUND_FIRST : 0u) : 0u;
    flags |= has_head(span) ? KS_LAST | (is(KS_ROUNDED) ? KS_ROUND_LAST : 0u) : 0u;

    // The neighbours are done with before the plan is made, which saves registers.
    vec2 turns = vec2(half_turn(span, span.before, 0.0), half_turn(span, span.after, 1.0));
    float beside = length_beside(span, float(!tail));
    Plan plan = plan_span(span);
    int count = make_room(plan.count);
    if (curve_kind() == CURVE_LINEAR && !is(KS_ORIENTED) && tail != has_head(span) &&
        bend_end(plan, beside, float(!tail), turns))
        flags |= KS_CURVED;
    float stride = float(plan.count) / float(max(count, 1)), s = 0.0;
    Rib rib = make_rib(plan, turns, index, s);
    do {
        Rib next = make_rib(plan, turns, int(float(index + 1) * stride + 0.5), s);
        uint others_ends = (index == 0 ? 0u : KS_FIRST | KS_ROUND_FIRST) |
                           (index + 1 >= count ? 0u : KS_LAST | KS_ROUND_LAST);
        // Only a corner's own segments are tangled by it.
        vec2 corners = vec2(index == 0 ? turns.x : 0.0, index + 1 >= count ? turns.y : 0.0);
        Piece piece = make_piece(rib, next, flags & ~others_ends, corners);
        piece.shows = piece.shows && plan.count > 0;
        emit(piece, index, count);
        rib = next;
    } while (++index < count && !plans_afresh());
    return plans_afresh() && index < count ? index : 0;
}
