// Where a pixel is on a segment that lies in the world. Its sides cross where it turns edge-on.
#ifndef QUAD_GLSL
#define QUAD_GLSL

#include "raster/hit.glsl"

struct Quad {
    vec2 chord;            // of its middle line
    vec2 rib0, rib1;       // from that line to the edge, at each end
    vec2 normal0, normal1; // of the ribs, of unit length
};

Quad quad_of(ks_segment segment, ks_detail detail) {
    vec2 rib0 = vec2(detail.x0, detail.y0), rib1 = vec2(detail.x1, detail.y1);
    vec2 any_rib = unit_or(rib0 + rib1, vec2(1.0, 0.0));
    return Quad(end_of(segment) - start_of(segment), rib0, rib1,
                perpendicular(unit_or(rib0, any_rib)), perpendicular(unit_or(rib1, any_rib)));
}

// 1 or -1: which of its faces is seen.
float facing_of(Quad quad) {
    return cross2(quad.chord, quad.rib0 + quad.rib1) < 0.0 ? -1.0 : 1.0;
}

// How much of a square it covers. `offset` is from its start to the middle of that.
float area_in_square(Quad quad, vec2 offset, float side) {
    float scale = 1.0 / side;
    vec2 start = 0.5 - offset * scale, end = start + quad.chord * scale;
    return quad_area(start - quad.rib0 * scale, start + quad.rib0 * scale, end + quad.rib1 * scale,
                     end - quad.rib1 * scale);
}

// The view distance of the plane that touches a quad at a place. Sorting needs it: `rough` is off
// by enough to put two ribbons in one plane in patches over each other. With a bias, it is the
// nearest in the whole pixel, where a host may have taken its samples.
float plane_distance(Quad quad, vec4 corners, vec2 offset, vec2 place, float rough, bool biased) {
    bool perspective = frame.perspective != 0.0;
    corners = perspective ? 1.0 / corners : corners; // so that it is linear on the screen
    vec2 slopes = 0.5 * (corners.yw - corners.xz), ends = corners.xz + slopes * (1.0 + place.y);
    float rise = ends.y - ends.x, slope = LERP(slopes.x, slopes.y, place.x);

    vec2 rib = LERP(quad.rib0, quad.rib1, place.x),
         ahead = quad.chord + (quad.rib1 - quad.rib0) * place.y;
    vec2 miss = offset - (quad.chord * place.x + rib * place.y);
    float spread = cross2(ahead, rib), per_spread = spread / (spread * spread + 1e-12);
    vec2 step = vec2(cross2(miss, rib), cross2(ahead, miss)) * per_spread;
    vec2 gradient = abs((rise * rib.yx - slope * ahead.yx) * per_spread);
    float exact = ends.x + (rise * (place.x + step.x) + slope * step.y) +
                  (biased ? (gradient.x + gradient.y) * (perspective ? 0.5 : -0.5) : 0.0);
    float reach = 16.0 * pixel_size(rough); // edge-on, the plane is nowhere in particular
    return clamp(perspective ? 1.0 / max(exact, 1e-30) : exact, rough - reach, rough + reach);
}

// `offset` is from its start to the pixel's centre.
Hit hit_quad(Quad quad, ks_segment segment, ks_detail detail, uint flags, vec2 offset,
             bool biased) {
    // Blur is a square that is larger than the pixel. Only squares of whole sides overlap evenly,
    // and so keep a thin ribbon's light wherever it lies.
    vec2 chord = quad.chord;
    float size = max(length(chord), 1e-9), nearest = saturate(dot(offset, chord) / (size * size));
    float side = blur_square(signed_blur(LERP(segment.distance0, segment.distance1, nearest)));
    float less = floor(side), more = (side * side - less * less) / (2.0 * less + 1.0);
    float area = area_in_square(quad, offset, less);
    if (more > 0.0)
        area = LERP(area, area_in_square(quad, offset, less + 1.0), more);

    // The distances from the two ribs place the pixel, except edge-on, where the chord takes over.
    // Each is measured against that rib's reach along the chord, which differs in perspective.
    float past0 = dot(offset, quad.normal0), past1 = dot(offset - chord, quad.normal1);
    vec2 weights = abs(vec2(dot(chord, quad.normal1), dot(chord, quad.normal0))) + 0.01;
    weights = max(weights / largest(weights), 0.125);
    float gap = past0 * weights.x - past1 * weights.y;
    float doubt =
        0.25 * side * side / (dot(quad.rib0, quad.rib0) + dot(quad.rib1, quad.rib1) + 0.01);
    float along = saturate((past0 * weights.x * gap + doubt * dot(offset, chord)) /
                           (gap * gap + doubt * size * size + 1e-20));
    float share = world_share(segment, flags, along);
    Hit hit = MISS;
    interpolate(hit, segment, detail, flags, share);

    // Measuring from the chord forgives an error in `along`, and fails only edge-on.
    vec2 rib = LERP(quad.rib0, quad.rib1, along);
    float spread = cross2(chord, rib), edge_on = 0.25 * side * side * size * size + 1e-9;
    float on_rib = dot(offset - chord * along, rib) / max(dot(rib, rib), 1e-20);
    float across =
        clamp((spread * cross2(chord, offset) + edge_on * on_rib) / (spread * spread + edge_on),
              -1.0, 1.0);
    float radius = max(abs(spread) / (size * side), 1e-3);
    // In perspective, the nearer half of a rib takes more of the screen.
    float rise = LERP(detail.rise0, detail.rise1, share);
    float lean = clamp(rise * frame.perspective / clip_w(hit.view_distance), -0.9999, 0.9999);
    float shrink = 1.0 - across * lean, true_across = clamp((across - lean) / shrink, -1.0, 1.0);
    hit.radius = radius * shrink * shrink / (1.0 - lean * lean); // at the scale of this pixel
    hit.across = true_across * hit.radius;
    hit.u_rate = abs(detail.u1 - detail.u0) * side / max(size, 1e-3);
    vec4 corners = vec2(segment.distance0, segment.distance1).xxyy +
                   vec2(detail.rise0, detail.rise1).xxyy * vec4(-1.0, 1.0, -1.0, 1.0);
    hit.view_distance += true_across * rise;
    if (HAS(KS_OCCLUDED | KS_LAYERED))
        hit.view_distance =
            plane_distance(quad, corners, offset, vec2(along, across), hit.view_distance, biased);

    float cover = flat_mean(abs(cross2(chord, offset)) / (size * side), radius);
    cover *= any_of(flags, KS_FIRST) ? saturate(0.5 + past0 * sign(gap) / side) : 1.0;
    cover *= any_of(flags, KS_LAST) ? saturate(0.5 - past1 * sign(gap) / side) : 1.0;
    hit.cover = max(cover, area);
    area = area > 1e-5 ? area : 0.0; // what is left of rounding, far from it
    hit.kept = area;
    hit.rank = area > 0.0 ? 0.0 : 1.0;
    return hit;
}

#endif
