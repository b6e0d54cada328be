// Walks the runs of a tile, for the PIXELS of one invocation. Needs raster/pixels.glsl.
//
// A trail *visits* a pixel for as long as its middle line stays near. Of each visit only the best
// hit is shaded, so corners and noise cover a pixel once, and a crossing covers it twice. The cost
// is one hit for each segment, however they overlap.
#ifndef VISITS_GLSL
#define VISITS_GLSL

#include "raster/stroke.glsl"

// What is seen end-on has no one nearest point, and takes the mean colour of its visit.
struct Haze {
    float r, g, b, a, weight;
};

const float HAZE_SHARE = 10.0; // of each weight, against the hit that is shaded
const Haze NO_HAZE = Haze(0.0, 0.0, 0.0, 0.0, 0.0);

// What earlier visits covered still counts as covered, less and less as the trail goes away.
struct Memory {
    float covered, share;
    float alpha, haze; // of the last of them
};

Hit hits[PIXELS];
Haze hazes[PIXELS];
Memory memories[PIXELS];
float nearness[PIXELS]; // 1 until the trail leaves the pixel, and 0 once that has forgotten it

// The nearer of two hits is shaded, unless the other has a claim to give more light. So where a
// fading trail folds back, its dim arm does not cut into its bright one. Both have `haze` added
// to their alphas.
bool outranks(Hit hit, Hit other, float haze) {
    vec2 alphas = vec2(hit.a, other.a), inside = 1.0 - vec2(hit.rank, other.rank);
    vec2 favours = (max(vec2(hit.claim, other.claim), alphas.yx) + haze) * (alphas + haze);
    vec2 lights = inside * inside * min(favours, 1e37);
    return lights.x > lights.y;
}

void note_hit(uint i, Hit hit, ks_extra extra, float haze, bool near) {
    add_extra(hit, extra, vec2(pixel_of(i)) + 0.5);
    hit.rank = near ? hit.rank : 1.0;
    if (outranks(hit, hits[i], (HAS(KS_SOFT) ? HAZE_SHARE * hazes[i].a : 0.0) + 1e-9))
        hits[i] = hit;
    float weight = haze * (1.0 - hit.rank);
    if (HAS(KS_SOFT))
        hazes[i] = Haze(hazes[i].r + hit.r * weight, hazes[i].g + hit.g * weight,
                        hazes[i].b + hit.b * weight, hazes[i].a + hit.a * weight,
                        hazes[i].weight + weight);
}

void hit_pixels(ks_segment segment, ks_detail detail, ks_extra extra, ks_link link, ks_joint joint,
                bool near) {
    vec2 offset = vec2(corner) + 0.5 - start_of(segment);
    if (is_oriented(link.flags)) {
        Quad quad = quad_of(segment, detail);
        bool biased = finish_of(link.flags, detail.finish).depth_bias > 0.0;
        UNROLLED (i, PIXELS)
            note_hit(i, hit_quad(quad, segment, detail, link.flags, offset + place_of(i), biased),
                     extra, 0.0, near);
    } else {
        Stroke stroke = stroke_of(segment, detail, link, joint);
        vec2 axis = stroke.axis, first = offset * mat2(axis, perpendicular(axis));
        UNROLLED (i, PIXELS)
            note_hit(i,
                     hit_stroke(stroke, first + place_of(i).x * vec2(axis.x, -axis.y) +
                                            place_of(i).y * axis.yx),
                     extra, stroke.haze, near);
    }
}

// Notes how far from each pixel a segment has brought the trail.
void pass_pixels(ks_segment segment, ks_joint joint, Square tile, bool counts) {
    bool goes_on = runs_on(segment, joint, tile);
    float fading = 0.8 * girth_of(segment) + 0.5, rate = goes_on && counts ? 1.0 / fading : 0.0;
    float most = counts ? (joint.leaving + fading) * rate : 1.0;
    vec2 offset = vec2(corner) + 0.5 - end_of(segment);
    UNROLLED (i, PIXELS)
        nearness[i] = min(nearness[i], most - length(offset + place_of(i)) * rate);
}

// Whether a segment may light a pixel of the tile.
bool is_near(ks_segment segment, ks_link link, ks_joint joint, Square tile) {
    vec2 axis = vec2(joint.axis_x, joint.axis_y), offset = vec2(tile.x, tile.y) - start_of(segment);
    float girth = girth_of(segment), slack = tile.reach * (abs(axis.x) + abs(axis.y));
    vec2 overhangs = unpackHalf2x16(joint.overhangs) * girth + slack;
    return is_drawable(link.flags) && abs(cross2(axis, offset)) < girth + slack &&
           dot(offset, axis) > -overhangs.x &&
           dot(offset - (end_of(segment) - start_of(segment)), axis) < overhangs.y;
}

void shade_visit(uint i, float share, uint flags, ks_finish finish, uint mode, bool surveying) {
    Hit hit = hits[i];
    Haze haze = hazes[i];
    if (HAS(KS_SOFT)) {
        vec4 mean =
            (vec4(hit.r, hit.g, hit.b, hit.a) + HAZE_SHARE * vec4(haze.r, haze.g, haze.b, haze.a)) /
            (1.0 + HAZE_SHARE * haze.weight);
        hit.r = mean.r, hit.g = mean.g, hit.b = mean.b, hit.a = mean.a;
    }
    Fragment f = shade(hit, finish, flags, is_oriented(flags), haze.weight / (haze.weight + 0.25));
    float covered = memories[i].covered * memories[i].share;
    bool flat_quad = is_oriented(flags) && !any_of(flags, KS_CREASED);
    float whole = f.area;
    f.area = clamp((flat_quad ? f.area / max(hit.kept, 1e-9) : f.cover) - covered, 0.0, whole);
    Memory earlier = memories[i];
    memories[i] = Memory(covered + f.area, share, hit.a, haze.weight);
    // Had the two been one visit, this one's haze would have brightened the other, or its claim
    // would have prevailed.
    float excess = covered * saturate(1.0 - earlier.alpha / (hit.a + 1e-9));
    if (HAS(KS_SOFT))
        f.area += excess * haze.weight / (haze.weight + earlier.haze + 0.1);
    if (!is_oriented(flags))
        f.area = max(f.area, min(f.cover - covered + excess, whole));
    f.cover = max(f.cover, f.area);
    hits[i].rank = 1.0;
    hazes[i] = NO_HAZE;
    f.area *= hit.weight;
    add_fragment(i, f, finish, flags, mode, surveying);
}

// Shades the pixels that the trail has left. A quad leaves them all, since it adds only its own
// area.
void end_visits(uint flags, uint finish, uint mode, bool surveying) {
    bool oriented = is_oriented(flags);
    ks_finish own = finish_of(flags, finish);
    UNROLLED (i, PIXELS) {
        float share = max(nearness[i], 0.0);
        bool visited = hits[i].rank < 1.0, left = visited && (oriented || share < 1.0);
        if (left)
            shade_visit(i, share, flags, own, mode, surveying);
        memories[i].share = visited ? memories[i].share : min(memories[i].share, share);
    }
}

// Takes every WAYS-th of the entries from `entry`. The loops carry scalars.
void walk_runs(uint entry, uint end, Square square, uint mode, bool surveying) {
    if (entry >= end)
        return;
    UNROLLED (i, PIXELS) {
        hits[i] = MISS;
        hazes[i] = NO_HAZE;
        memories[i] = Memory(0.0, 0.0, 0.0, 0.0);
    }
    Square tile = square_of(vec2((corner - ivec2(raster.left, raster.top)) / int(KS_TILE)), 0u);
    uint index = entry_at(entry);
    float facing = 0.0; // of the run's last quad that had one
    do {
        // While the trail lingers, it leaves no pixel and there is nothing to shade. A GPU, with a
        // pixel to each invocation, skips that by itself, and the loop would cost it registers.
        ks_segment segment;
        ks_link link;
        ks_joint joint;
        ks_detail detail;
        bool goes_on, lingers;
        do {
            segment = load_segment(segment_cells, index * KS_SEGMENT_CELLS);
            link = load_link(link_cells, index);
            joint = load_joint(joint_cells, index * KS_JOINT_CELLS);
            detail = detail_of(index, link.flags);
            bool near = is_near(segment, link, joint, tile);
            hit_pixels(segment, detail, extra_of(index, link.flags), link, joint, near);
            goes_on = runs_on(segment, joint, square);
            lingers =
                goes_on && near && !is_oriented(link.flags) && runs_on(segment, joint, tile) &&
                length(abs(vec2(tile.x, tile.y) - end_of(segment)) + tile.reach) < joint.leaving;
            index = link.next;
        } while (PIXELS > 1u && lingers);

        // A ribbon that turns over lies on itself by right.
        float own = is_oriented(link.flags) && !any_of(link.flags, KS_CREASED)
                        ? facing_of(quad_of(segment, detail))
                        : facing;
        bool flips = own * facing < 0.0;
        facing = runs_on(segment, joint, tile) ? own : 0.0;
        if (HAS(KS_ORIENTED))
            UNROLLED (i, PIXELS)
                memories[i].share = flips ? 0.0 : memories[i].share;
        UNROLLED (i, PIXELS)
            nearness[i] = 1.0;
        pass_pixels(segment, joint, tile, true);
        entry += goes_on ? 0u : WAYS;
        index = goes_on ? link.next : entry_at(min(entry, end - 1u));

        // Segments that miss the tile only take the trail further.
        bool misses;
        do {
            ks_segment later = load_segment(segment_cells, index * KS_SEGMENT_CELLS);
            ks_link later_link = load_link(link_cells, index);
            ks_joint later_joint = load_joint(joint_cells, index * KS_JOINT_CELLS);
            bool stays = runs_on(later, later_joint, square);
            misses = entry < end && !is_oriented(later_link.flags) &&
                     !is_near(later, later_link, later_joint, tile);
            pass_pixels(later, later_joint, tile, misses);
            entry += misses && !stays ? WAYS : 0u;
            index = !misses ? index : stays ? later_link.next : entry_at(min(entry, end - 1u));
        } while (misses);
        end_visits(link.flags, detail.finish, mode, surveying);
    } while (entry < end);
}

#endif
