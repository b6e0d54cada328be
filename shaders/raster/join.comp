#version 450
// One invocation for each queued segment. If it is tangled, this looks a bounded way along its
// run, and notes how the two meet. A tangle has no mitres: it is the discs that are swept along it,
// less what its caps cut off, and each pass over a pixel gives the light of one point.
#include "common/bindings.glsl"

layout(local_size_x = KS_GROUP) in;
READS_FRAME;
READS_RASTER;
READS_SEGMENTS;
READS_LINKS;
USES_WORK;
READS_TOTALS;
USES_QUEUES;
layout(binding = KS_BIND_JOINTS) writeonly buffer Joints {
    ks_joint joints[];
};

#include "common/defocus.glsl"
#include "common/lists.glsl"
#include "raster/bins.glsl"
#include "raster/cap.glsl"

const uint MOST_STEPS = 48u, TANGLED_STEPS = 12u;
const float LEAST_LEAVING = 1.5; // girths

// A segment, seen from one that is walking along the trail in either direction.
struct Step {
    ks_segment segment;
    ks_link link;
    bool joined;      // in one run with the one that it was reached from
    vec2 near, far;   // its ends
    vec2 way;         // from the one to the other, of unit length
    float size, rise; // in pixels, and in view distance
};

Step step_onto(uint index, uint from, bool forward) {
    uint count = segment_count();
    ks_segment segment = load_segment(segment_cells, min(index, count - 1u) * KS_SEGMENT_CELLS);
    ks_link link = load_link(link_cells, min(index, count - 1u));
    vec2 chord = end_of(segment) - start_of(segment);
    float size = length(chord), sense = forward ? 1.0 : -1.0;
    return Step(segment, link,
                index < count && any_of(link.flags, KS_TANGLED) && (forward || link.next == from),
                forward ? start_of(segment) : end_of(segment),
                forward ? end_of(segment) : start_of(segment),
                (size > 1e-6 ? chord / size : vec2(1.0, 0.0)) * sense, size,
                (segment.distance1 - segment.distance0) * sense);
}

uint after(Step step, bool forward) {
    return forward                             ? step.link.next
           : any_of(step.link.flags, KS_FIRST) ? KS_NONE
                                               : step.link.previous;
}

// A step of less than a pixel may be noise, and takes the trail no further.
float progress_of(Step step) {
    return step.size * smoothstep(0.6, 0.9, step.size);
}

bool is_end_on(Step step) {
    return step.link.flags >> KS_END_ON_SHIFT != 0u;
}

// How far past its end a step must fill the outside of its joint with another.
float overhang_of(Step step, vec2 other_way, bool end_on) {
    float girth = girth_of(step.segment);
    return end_on ? girth : min(girth, 0.5 * girth * distance(step.way, other_way) + 0.75);
}

// What lies to one side of a segment.
struct Vicinity {
    float overhang;           // of the segment itself
    float reach;              // how far what is there comes back past the segment's end
    bool returns;             // to where the trail has been
    float turned_x, turned_y; // the direction that differs most, close to that end
    float far_x, far_y;       // the furthest place that was seen
    uint end;                 // the segment on which the run ends, if that was seen
    float to_end;             // in pixels
};

Vicinity look_along(uint index, Step own, float girth, bool forward) {
    vec2 pivot = end_of(own.segment);
    Vicinity found = Vicinity(girth_of(own.segment), 0.0, false, own.way.x, own.way.y, own.far.x,
                              own.far.y, KS_NONE, 0.0);
    float way_x = own.way.x, way_y = own.way.y, path = 0.0, most_turn = 0.0;
    uint at = after(own, forward), steps = 0u;
    bool end_on = is_end_on(own), more;
    do {
        Step step = step_onto(at, index, forward);
        end_on = end_on || is_end_on(step);
        float cosine = dot(step.way, own.way),
              sine = cosine < 0.0 ? 1.0 : abs(cross2(step.way, own.way));
        vec2 offset = pivot - step.near;
        float gap = distance(offset, step.way * clamp(dot(offset, step.way), 0.0, step.size));
        float turn = gap < 2.0 * girth ? (1.0 - cosine) * min(step.size, girth) : 0.0;
        more = step.joined;
        if (more) {
            if (steps == 0u)
                found.overhang = overhang_of(own, step.way, end_on);
            found.reach = max(found.reach, girth_of(step.segment) * sine + dot(offset, own.way) +
                                               overhang_of(step, vec2(way_x, way_y), end_on));
            found.returns = found.returns || gap < 2.0 * girth && cosine < 0.7;
            found.turned_x = turn > most_turn ? step.way.x : found.turned_x;
            found.turned_y = turn > most_turn ? step.way.y : found.turned_y;
            found.far_x = step.far.x, found.far_y = step.far.y;
            path += progress_of(step);
            found.to_end = max(path, distance(step.far, own.far));
        }
        found.end = more ? KS_NONE : index;
        most_turn = max(most_turn, turn);
        way_x = step.way.x, way_y = step.way.y;
        index = at;
        at = after(step, forward);
        // A tangle is known early, but a corner only by its arms.
        bool cornered = distance(step.far, pivot) < CORNER_REACH * girth &&
                        !(found.returns && steps >= TANGLED_STEPS);
        more = more && ++steps < MOST_STEPS && (cornered || found.to_end < 2.0 * girth);
    } while (more);
    return found;
}

// A pixel that is further than this from the trail has been left, and may be lit again. The arms of
// a corner do not leave each other, but those of a fold do. `arms` are the ways to what was seen.
float leaving_distance(Vicinity behind, Vicinity ahead, mat2 arms, float girth) {
    // Noise turns sharply near by, and a loop does from afar. A corner does both.
    float near = 0.5 * distance(vec2(behind.turned_x, behind.turned_y),
                                vec2(ahead.turned_x, ahead.turned_y));
    float opening = max(near, 0.5 * distance(arms[0], arms[1]) / 1.35); // sine of half the angle
    float corner = min(1.1 / (opening + 1e-3), CORNER_REACH) * smoothstep(0.04, 0.15, near);
    return girth * max(LEAST_LEAVING, corner) + 0.5;
}

// The end of a run, on the screen.
struct Cap {
    vec2 tip, way;
    float beyond;    // how far past the tip it is cut
    float extension; // and how far it keeps its full width
    bool cuts, ends; // the trail
};

// A square end faces the way that the trail went in its last girth, so it swings round a corner
// and does not tremble. Seen end-on it is round. Blur and the pixel's own filter turn a round end
// into a square one of the same area. Where the trail goes on, the run is cut at its rib.
Cap cap_at(uint index, bool head) {
    Step last = step_onto(index, KS_NONE, true);
    float girth = girth_of(last.segment), x = 0.0, y = 0.0, rise = 0.0, path = 0.0;
    uint at = index, from = last.link.next, steps = 0u;
    bool more;
    do {
        Step step = step_onto(at, from, !head);
        float share = step.joined ? saturate((girth - path) / (step.size + 1e-9)) : 0.0;
        x -= step.way.x * step.size * share, y -= step.way.y * step.size * share;
        rise += step.rise * share;
        path += progress_of(step);
        from = at;
        at = after(step, !head);
        more = step.joined && at != KS_NONE && path < girth && ++steps < MOST_STEPS;
    } while (more);

    vec2 own = head ? last.way : -last.way, way = unit_or(vec2(x, y), own);
    vec2 tilts = unpackHalf2x16(last.link.tilts);
    vec2 tangent = normalize(own + perpendicular(own) * (head ? tilts.y : tilts.x));
    bool ends = any_of(last.link.flags, head ? KS_LAST : KS_FIRST);
    if (any_of(last.link.flags, KS_CURVED))
        way = unit_or(LERP(tangent, way, smoothstep(0.2, 0.45, distance(tangent, way))), own);

    float view_distance = head ? last.segment.distance1 : last.segment.distance0;
    float deep = abs(rise) / pixel_size(view_distance), blur = abs(signed_blur(view_distance));
    float end_on = saturate(deep / (3.0 * length(vec2(x, y)) + 1e-6) - 0.7) *
                   saturate(deep / girth - 1.0) * saturate(girth - 1.5);
    // An end that has faded away is lit only by the haze of those behind it, which has no edge.
    bool dark = (head ? last_color(last.segment) : first_color(last.segment)) == vec3(0.0);
    end_on = max(end_on, dark ? saturate(float(last.link.flags >> KS_END_ON_SHIFT) / 16.0) : 0.0);
    float outer = head ? last.segment.radius1 : last.segment.radius0;
    float radius = max(outer - KS_BLUR_REACH * blur, 0.0);
    bool rounded = any_of(last.link.flags, head ? KS_ROUND_LAST : KS_ROUND_FIRST);
    float blurred = rounded ? saturate((blur + max(0.5 - radius, 0.0)) / (radius + 0.5)) : 1.0;
    float square = (1.0 - end_on) * (1.0 - (1.0 - blurred) * (1.0 - blurred) * (1.0 - blurred));
    float equal = rounded ? 0.65 * radius : 0.0, aligned = max(dot(way, own), 0.0);
    if (!ends)
        return Cap(head ? last.far : last.near, tangent, 0.0,
                   0.7 + girth * abs(cross2(own, tangent)), true, false);
    return Cap(head ? last.far : last.near, way, LERP(outer + 1.0 + blur, equal, square),
               (equal + 0.7 + KS_BLUR_REACH * blur) * (1.0 - end_on) * blurred * blurred * blurred *
                   aligned * aligned * aligned * aligned,
               square > 0.0, true);
}

// The cut at one end of a segment. With no cap near, that is just past its overhang.
uint cut_of(uint index, Step own, inout Vicinity near, bool head) {
    float girth = girth_of(own.segment);
    Cap cap = cap_at(near.end != KS_NONE ? near.end : index, head);
    Cut cut = Cut(vec2(1.0, 0.0), near.overhang + 0.5, false);
    if (near.end != KS_NONE && near.to_end < 2.0 * girth && cap.cuts) {
        vec2 across = perpendicular(head ? own.way : -own.way);
        cut =
            Cut(vec2(dot(cap.way, own.way), dot(cap.way, across)),
                dot(cap.tip - own.far, cap.way) + cap.beyond + 2.0 * max(near.to_end - girth, 0.0),
                cap.ends);
        near.overhang += near.end == index ? cap.extension : 0.0;
    }
    return pack_cut(cut, girth);
}

ks_joint join(uint index) {
    Step ahead = step_onto(index, KS_NONE, true), behind = step_onto(index, ahead.link.next, false);
    bool oriented = any_of(ahead.link.flags, KS_ORIENTED);
    float girth = girth_of(ahead.segment);
    Vicinity before = look_along(index, behind, girth, false),
             later = look_along(index, ahead, girth, true);

    // The run goes on wherever segments on both sides of this one's end may light one pixel.
    mat2 arms = mat2(unit_or(vec2(before.far_x, before.far_y) - ahead.far, vec2(0.0)),
                     unit_or(vec2(later.far_x, later.far_y) - ahead.far, vec2(0.0)));
    float leaving = leaving_distance(before, later, arms, girth);
    vec2 reach = vec2(min(max(max(before.reach, later.reach), later.overhang), 1.5 * girth) + 0.05,
                      1.0625 * girth + 0.25);
    vec2 low = -reach, high = reach;
    if (before.returns || later.returns || oriented || is_end_on(ahead)) {
        float gone = leaving + 0.8 * girth + 0.5;
        float around =
            is_end_on(ahead) ? gone : 1.25 * girth + 1.0; // it may come back from any side
        arms = transpose(mat2(ahead.way, perpendicular(ahead.way))) * arms;
        vec2 between = 0.5 * (arms[0] + arms[1]);
        between *= max(gone - around, 0.0) / max(length(between), 0.5);
        // On the way into a loop, the other arm has not been seen to come back yet.
        arms *= before.returns != later.returns ? max(gone - around, 0.0) : 0.0;
        low = min(low, min(min(between, 0.0), min(arms[0], arms[1])) - around);
        high = max(high, max(max(between, 0.0), max(arms[0], arms[1])) + around);
    }
    bool goes_on = later.end != index;
    uint tail = cut_of(index, behind, before, false), head = cut_of(index, ahead, later, true);
    vec2 overhangs = oriented ? unpackHalf2x16(ahead.link.tilts) + 0.75 / girth
                              : vec2(before.overhang, later.overhang) / girth;
    return ks_joint(ahead.way.x, ahead.way.y, packHalf2x16(vec2(low.x, high.x) / girth),
                    packHalf2x16(vec2(low.y, high.y) / girth), packHalf2x16(min(overhangs, 6e4)),
                    tail, head, goes_on ? leaving : 0.0);
}

void main() {
    uint count = queued_count(), place = invocation_number();
    if (place >= count)
        return;
    uint index = queues[place];
    ks_segment segment = load_segment(segment_cells, index * KS_SEGMENT_CELLS);
    ks_link link = load_link(link_cells, index);
    ks_joint joint = join(index);
    joints[index] = joint;
    float tiles = tiles_touched(queued_box(segment, link, joint));
    NOTE_TOUCHED(tally_number(), whole_number(tiles))
    COVER(work.bin_queued, place, 1u)

    // Any that find no room among the large ones are binned by one invocation, to the same lists.
    // Binning skips most of the box of a short segment, since the run is already there.
    bool is_short = any_of(link.flags, KS_TANGLED) &&
                    distance(start_of(segment), end_of(segment)) < 2.0 * girth_of(segment);
    uint large = tiles > (is_short ? 4.0 : 1.0) * LARGE_TILES ? atomicAdd(work.bin_queued.w, 1u)
                                                              : KS_NONE,
         size = raster.large_slices * KS_GROUP;
    if (large < raster.large_room) {
        queues[raster.segment_room + large] = index;
        queues[place] = KS_NONE;
        COVER(work.bin_queued, (count + KS_GROUP - 1u & ~(KS_GROUP - 1u)) + large * size, size)
    }
}
