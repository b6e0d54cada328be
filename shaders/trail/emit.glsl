// Where the segments of flatten.comp and heads.comp go. They are stored for the tiles, an
// invocation to each job of each strand. With SPLAT they are added to the planes at once instead.
// The shader defines draw_span.
#ifndef EMIT_GLSL
#define EMIT_GLSL

#include "common/counters.glsl"
#include "trail/pass.glsl"
#include "trail/ribs.glsl"

// Starts at a segment of the span, and gives the one to go on from, or 0 if none is left.
int draw_span(uint slot, uint strand_number, Variety variety, int index);

// The spans that an invocation draws for each time that it opens their section. With one, little of
// that section stays in registers.
const uint SPANS = SHAPE & (1u << KS_IMAGES_SHIFT) - 1u;

// What all segments of the open strand have.
uint common_flags() {
    return batch.flags & 0xffffu | (source_number() * 39u & 0x3fu) << KS_SEED_SHIFT;
}

// The number of an invocation's job, and its strand. A dispatch's z counts sets of strands, but
// those of one job go to consecutive workgroups, which spreads the sets that are idle.
uvec2 own_place() {
    if (!HAS(KS_STRANDED))
        return uvec2(invocation_number(), 0u);
    uint group = group_number() + gl_WorkGroupID.z * gl_NumWorkGroups.x * gl_NumWorkGroups.y;
    uint lane = gl_LocalInvocationID.x;
    return uvec2(group / gl_NumWorkGroups.z * KS_GROUP + lane >> pass.lane_bits,
                 group % gl_NumWorkGroups.z << pass.lane_bits | lane & (1u << pass.lane_bits) - 1u);
}

#ifdef SPLAT
#include "raster/splat.glsl"
#include "raster/strip.glsl"

uint segments_made = 0u;

void link_span(Span span, uint strand_number) {
}

int make_room(int count) {
    return count;
}

void emit(Piece piece, int index, int count) {
    segments_made += uint(piece.shows);
    Strip strip = strip_of(piece.segment, piece.detail, piece.flags, piece.tilts);
    ks_finish finish = finish_of(piece.flags, piece.detail.finish);
    Paint paint = Paint(blend_of(piece.flags), source_number(), finish.weight_distance,
                        finish.depth_sharpness);
    Box box = box_of(piece.segment, piece.flags, piece.tilts);
    box.reach = piece.shows ? box.reach : vec2(0.0);
    Plain plain = plain_of(strip, 1.0);
    vec2 origin = start_of(piece.segment) - 0.5;
    FILL(paint, box, 0u, 1u,
         HAS(KS_NEEDS) ? strip_fragment(strip, piece.extra, finish, is_oriented(piece.flags),
                                        pixel - origin, vec2(0.0))
                       : plain_fragment(plain, pixel - origin, vec2(0.0)))
}

void main() {
    uint count = pass_work[pass.number].splat.w;
    uint number = item_in_share(run.share, own_place().x, count), strand_number = own_place().y;
    if (number >= count)
        return;
    uvec2 job = texelFetch(jobs, int(pass.first_splat + shuffled(number, count))).xy;
    uint left = ~0u << job.y % KS_SECTION, done = 0u;
    int index = 0;
    do {
        // This adds 0, which keeps a compiler from opening it before the loop.
        open_section(job.x + done / KS_SECTION, job.y / KS_SECTION);
        ks_section section = section_of(track.first_slot);
        if (strand_number >= section.sizes >> KS_STRANDS_SHIFT ||
            HAS(KS_SURVEY) && blend_of(batch.flags) != BLEND_OVER)
            return;
        left &= section.drawn;
        Variety variety = load_variety();
        float lifetime = style.lifetime;
        do {
            style.lifetime = lifetime;
            index =
                draw_span(track.first_slot + uint(findLSB(left)), strand_number, variety, index);
            left &= left - uint(index == 0);
            done += uint(index == 0);
        } while (SPANS > 1u && done % SPANS != 0u && left != 0u);
    } while (done < pass.splat_spans && left != 0u);
    if (!HAS(KS_SURVEY) && run.band_top == raster.plane_top) {
        count_up(KS_COUNT_SPANS, HEADS ? 0u : done);
        count_up(KS_COUNT_SEGMENTS, segments_made);
    }
    finish_splats();
}
#else
#include "raster/bins.glsl"

// Only the first segment of a span has a place that its neighbours can work out.
uint first_segment, extra_segments, following_segment;
uint touched = 0u;

#define ADD_TO_TALLY(field, amount) atomicAdd(work.tallies[run.part].field, amount)

// Finds the first segment of the next span, if that is stored. A tile walks a run from end to end,
// so a very long tangle is cut now and then.
void link_span(Span span, uint strand_number) {
    const uint LONGEST_RUN = 8192u;
    uint slot = span.after.slot;
    bool own = !has_head(span) && slot != KS_NONE && number_of(slot) < track.last;
    ks_section section = section_of(own ? slot : track.first_slot);
    uint bit = 1u << slot % KS_SECTION, spans = uint(bitCount(section.drawn));
    bool stored = own && (section.drawn & bit) != 0u && section.first != KS_NONE &&
                  strand_number < section.sizes >> KS_STRANDS_SHIFT;
    bool cut = slot % LONGEST_RUN == 0u && slot != 0u && spans > 8u;
    following_segment = stored && !cut ? section.first + strand_number * spans +
                                             uint(bitCount(section.drawn & bit - 1u))
                                       : KS_NONE;
}

// A first run asks for all the segments that its spans want. If they do not fit, the invocation
// that finds so enables a second, in which each span gets the same share of what it wants.
int make_room(int count) {
    uint room = raster.segment_room - totals.firsts, wanted = uint(max(count - 1, 0)),
         extras = wanted;
    if (run.part != 0u)
        extras = whole_number(floor(float(max(count - 1, 0)) *
                                    (0.9999 * float(room) / float(totals.tallies[0].extras))));
    count_up(KS_COUNT_COARSENED, uint(extras < wanted));
    uint place = 0u;
    if (extras != 0u)
        place = ADD_TO_TALLY(extras, extras);
    extra_segments = totals.firsts + place;
    if (place <= room && place + extras > room)
        for (uint i = 0u; i < raster.passes; i++)
            pass_work[i].again = pass_work[i].flatten;
    if (place <= room)
        COVER(work.bin, extra_segments, min(extras, room - place))
    return place + extras <= room ? int(extras) + 1 : 1;
}

void emit(Piece piece, int index, int count) {
    uint own = index == 0 ? first_segment : extra_segments + uint(index) - 1u;
    uint next = index + 1 < count ? extra_segments + uint(index) : following_segment;
    next = piece.shows && !any_of(piece.flags, KS_LAST) ? next : KS_NONE;
    float tiles = tiles_touched(box_of(piece.segment, piece.flags, piece.tilts));
    bool queued = piece.shows && (tiles > LARGE_TILES || any_of(piece.flags, KS_TANGLED));
    touched += piece.shows && !queued ? whole_number(tiles) : 0u;
    if (queued) {
        uint place = ADD_TO_TALLY(queued, 1u);
        queues[place] = own + (any_of(piece.flags, KS_TANGLED) ? TANGLED_IN_QUEUE : 0u);
        COVER(work.mark, place, 1u)
    }
    segments[own] = piece.shows ? piece.segment : HIDDEN;
    if (any_of(piece.flags, KS_DETAILED))
        details[own] = piece.detail;
    if (is(KS_PAINTED))
        extra_records[raster.segment_room + own] = piece.extra;
    links[own].next = next;
    links[own].flags = piece.shows ? piece.flags | (queued ? KS_QUEUED : 0u) : 0u;
    links[own].tilts = packHalf2x16(piece.tilts);
    if (next != KS_NONE)
        links[next].previous = own;
}

void main() {
    uint number = own_place().x, count = pass_work[pass.number].flatten.w;
    if (number >= count)
        return;
    uvec2 job = texelFetch(jobs, int(pass.first_job + shuffled(number, count))).xy;
    open_section(job.x, job.y / KS_SECTION);
    ks_section section = section_of(track.first_slot);
    uint strand_number = own_place().y, left = section.drawn & ~0u << job.y % KS_SECTION, done = 0u;
    if (strand_number >= section.sizes >> KS_STRANDS_SHIFT)
        return;
    first_segment = section.first + strand_number * uint(bitCount(section.drawn)) +
                    uint(bitCount(section.drawn ^ left));
    following_segment = KS_NONE;
    Variety variety = load_variety();
    float lifetime = style.lifetime;
    do {
        style.lifetime = lifetime;
        draw_span(track.first_slot + uint(findLSB(left)), strand_number, variety, 0);
        first_segment++;
        left &= left - 1u;
    } while (SPANS > 1u && ++done < SPANS && left != 0u);
    NOTE_TOUCHED(run.part, touched)
}
#endif

#endif
