// The light that a segment gives a pixel. The rasterisers differ only in how they visit pixels, so
// there is no seam between them. Needs READS_TEXTURE, and what accumulate/light.glsl needs.
#ifndef SHADE_GLSL
#define SHADE_GLSL

#include "accumulate/light.glsl"
#include "trail/segment.glsl"

// `precise` reaches neither into dot, nor into a function that is called.
float dot2(vec2 a, vec2 b) {
    precise float product = a.x * b.x + a.y * b.y;
    return product;
}

float wedge2(vec2 a, vec2 b) {
    return dot2(perpendicular(a), b);
}

const bool BIASED = HAS(KS_BIASED);

// Where a pixel is on a segment.
struct Hit {
    float area, cover;
    float along;  // 0 to 1 on the screen
    float share;  // the same in the world, and so in perspective
    float across; // -1 to 1
    float radius; // pixels from the middle to the edge
    float rise;   // in view distance, from the middle
    vec2 outward; // a stroke's: from its middle line, along it and across, in widths of its filter
};

// The integral, from the middle to `x`, of a profile that is 1 inside and falls as a smoothstep
// over the outer `softness` of the radius.
float soft_integral(float x, float radius, float softness) {
    precise float inside = min(abs(x), radius), soft = softness * radius;
    precise float t = saturate((inside - radius) / max(soft, 1e-20) + 1.0);
    inside -= soft * t * t * t * (1.0 - 0.5 * t);
    return x < 0.0 ? -inside : inside;
}

// These give the mean of a profile over a window that is 1 wide, about an `x` that is not negative.
float soft_mean(float x, float radius, float softness) {
    precise float mean = max(
        soft_integral(x + 0.5, radius, softness) - soft_integral(x - 0.5, radius, softness), 0.0);
    return mean;
}

float flat_mean(float x, float radius) {
    precise float edge = 0.5 - x, mean = saturate(edge + radius) - max(edge - radius, 0.0);
    return mean;
}

// Too few pixels sample a small head for its sum to be steady. It becomes the product of two
// profiles, which has the same light wherever it lies.
float small_head(vec2 offset, float radius, float softness) {
    precise float reach =
        radius * sqrt(PI * (1.0 - softness + 0.3 * softness * softness)) / (2.0 - softness);
    precise float mean =
        soft_mean(abs(offset.x), reach, softness) * soft_mean(abs(offset.y), reach, softness);
    return mean;
}

// From how far a pixel is from each end on the screen.
float world_share(Segment segment, float from0, float from1) {
    precise float near = from0 * segment.w_ratio, share = near / (near + from1);
    return share;
}

Hit hit_stroke(Segment segment, vec2 pixel) {
    Stroke stroke = segment.stroke;
    vec2 offset = pixel - stroke.origin;
    vec2 past = (stroke.past_cuts + offset.x * vec2(stroke.normal0.x, stroke.normal1.x)) +
                offset.y * vec2(stroke.normal0.y, stroke.normal1.y);
    uint open = IS_BLURRED ? 0u : segment.bits;
    vec2 ramps = vec2((open & ROUND0) != 0u ? 1e30 : 0.5, (open & ROUND1) != 0u ? -1e30 : 0.5);
    precise vec2 after = clamp(past + ramps, 0.0, 1.0); // the share of the pixel past each cut
    if (IS_BLURRED)                                     // towards a smoothstep
        after +=
            after * (1.0 - after) * (2.0 * after - 1.0) * clamp(abs(segment.blurs) - 0.5, 0.0, 1.0);
    float from0 = max(past.x * stroke.to_length.x, 0.0);
    float from1 = max(past.y * -stroke.to_length.y, 1e-9);

    precise Hit hit;
    hit.along = from0 / (from0 + from1);
    hit.share = world_share(segment, from0, from1);
    precise float radius = LERP(stroke.radii.x, stroke.radii.y, hit.along);
    float x = offset.x * stroke.axis.x + offset.y * stroke.axis.y;
    float beyond = max(abs(x) - stroke.straight, 0.0);
    float y = stroke.axis.x * offset.y - stroke.axis.y * offset.x;
    precise float gap = sqrt(beyond * beyond + y * y);
    precise float blur = IS_BLURRED ? abs(LERP(segment.blurs.x, segment.blurs.y, hit.along)) : 0.0;
    Profile profile = Profile(radius, segment.material.softness, 1.0);
    if (IS_BLURRED)
        profile = blurred_line(radius, segment.material.softness, blur);
    precise float across = HAS(KS_SOFT) || IS_BLURRED
                               ? soft_mean(gap, profile.radius, profile.softness) * profile.gain
                               : flat_mean(gap, radius);
    if (HAS(KS_HEADS))
        across = LERP(small_head(offset, radius, DEFOCUSED ? profile.softness : 1.0), across,
                      saturate(0.5 * radius - 1.0));
    if (IS_BLURRED) { // its pattern and its shading are stretched over the blur
        precise float shrink = radius / profile.radius;
        gap *= shrink;
        beyond *= shrink;
        y *= shrink;
    }
    hit.area = across * max(after.x - after.y, 0.0);
    hit.cover = across * (((segment.bits & END0) != 0u ? after.x : 1.0) -
                          ((segment.bits & END1) != 0u ? after.y : 0.0));
    hit.across = y / max(radius, 1e-9);
    precise float per_pixel = sqrt(dot2(stroke.axis, stroke.axis));
    hit.radius = radius / per_pixel;
    hit.radius = IS_BLURRED ? hit.radius / blur_square(blur) : hit.radius;
    precise float bulge = sqrt(max(radius * radius - gap * gap, 0.0)) / per_pixel;
    hit.rise = IS_TUBE
                   ? -bulge * pixel_size(LERP(segment.distances.x, segment.distances.y, hit.share))
                   : 0.0;
    // A joint is a bend in the tube, and only a cap is a ball.
    hit.outward = (segment.bits & (x < 0.0 ? ROUND0 : ROUND1)) != 0u
                      ? vec2(x < 0.0 ? -beyond : beyond, y)
                      : vec2(0.0, y < 0.0 ? -gap : gap);
    return hit;
}

Hit hit_quad(Segment segment, vec2 pixel) {
    Quad quad = segment.quad;
    vec2 start = quad.start - pixel, chord = quad.chord, end = start + chord;
    float area = quad_area(start - quad.rib0, start + quad.rib0, end + quad.rib1, end - quad.rib1);

    // The distances from the two ribs place the pixel, except edge-on, where the chord takes over.
    vec2 offset = 0.5 - start;
    float past0 = dot2(offset, quad.normal0), past1 = dot2(offset - chord, quad.normal1);
    // Each is measured against that rib's reach along the chord, which differs in perspective.
    vec2 weights = abs(vec2(dot2(chord, quad.normal1), dot2(chord, quad.normal0))) + 0.01;
    weights = max(weights / largest(weights), 0.125);
    float gap = past0 * weights.x - past1 * weights.y;
    float doubt = 0.25 / (dot2(quad.rib0, quad.rib0) + dot2(quad.rib1, quad.rib1) + 0.01);
    precise Hit hit;
    hit.along = saturate((past0 * weights.x * gap + doubt * dot2(offset, chord)) /
                         (gap * gap + doubt * dot2(chord, chord) + 1e-20));

    hit.share = world_share(segment, hit.along, 1.0 - hit.along);

    vec2 rib = LERP(quad.rib0, quad.rib1, hit.along);
    // Measuring from the chord forgives an error in `along`, and fails only edge-on.
    float spread = wedge2(chord, rib), edge_on = 0.25 * dot2(chord, chord) + 1e-9;
    float on_rib = dot2(offset - chord * hit.along, rib) / max(dot2(rib, rib), 1e-20);
    hit.across =
        clamp((spread * wedge2(chord, offset) + edge_on * on_rib) / (spread * spread + edge_on),
              -1.0, 1.0);
    hit.radius = max(abs(wedge2(chord, rib)) / max(segment.line_length, 1e-9), 1e-3);
    // In perspective, the nearer half of a rib takes more of the screen.
    float view_distance = LERP(segment.distances.x, segment.distances.y, hit.share);
    float rise = LERP(quad.rises.x, quad.rises.y, hit.share);
    float lean = clamp(rise * frame.perspective / clip_w(view_distance), -0.9999, 0.9999);
    float shrink = 1.0 - hit.across * lean;
    float radius = hit.radius * shrink * shrink / (1.0 - lean * lean); // at the scale of this pixel
    hit.across = clamp((hit.across - lean) / shrink, -1.0, 1.0);
    hit.rise = hit.across * rise;

    float x = abs(hit.across) * radius;
    float outside = abs(wedge2(chord, offset)) / max(segment.line_length, 1e-9);
    float cover = flat_mean(outside, hit.radius);
    cover *= (segment.bits & END0) != 0u ? saturate(0.5 + past0 * sign(gap)) : 1.0;
    cover *= (segment.bits & END1) != 0u ? saturate(0.5 - past1 * sign(gap)) : 1.0;
    float soften = HAS(KS_SOFT) ? soft_mean(x, radius, segment.material.softness) /
                                      max(flat_mean(x, radius), 1e-9)
                                : 1.0;
    hit.area = area * soften;
    hit.cover = max(cover, area) * soften;
    return hit;
}

// The view distance of the plane that touches a quad at a hit. Sorting needs it: `rough` is off by
// enough to put two ribbons in one plane in patches over each other. With a bias, it is the
// nearest in the whole pixel, where a host may have taken its samples.
float plane_distance(Segment segment, Hit hit, vec2 pixel, float rough) {
    Quad quad = segment.quad;
    bool perspective = frame.perspective != 0.0;
    precise vec4 corners = segment.distances.xxyy + quad.rises.xxyy * vec4(-1.0, 1.0, -1.0, 1.0);
    corners = perspective ? 1.0 / corners : corners; // so that it is linear on the screen
    precise vec2 slopes = 0.5 * (corners.yw - corners.xz);
    precise vec2 ends = corners.xz + slopes * (1.0 + hit.across);

    precise vec2 rib = LERP(quad.rib0, quad.rib1, hit.along);
    precise vec2 ahead = quad.chord + (quad.rib1 - quad.rib0) * hit.across;
    precise vec2 miss = (pixel + 0.5 - quad.start) - (quad.chord * hit.along + rib * hit.across);
    precise float spread = wedge2(ahead, rib);
    precise vec2 step = (miss.x * vec2(rib.y, -ahead.y) + miss.y * vec2(-rib.x, ahead.x)) *
                        (spread / (spread * spread + 1e-12));
    precise float exact = ends.x + ((ends.y - ends.x) * (hit.along + step.x) +
                                    LERP(slopes.x, slopes.y, hit.along) * step.y);
    precise vec2 gradient =
        abs((ends.y - ends.x) * rib.yx - LERP(slopes.x, slopes.y, hit.along) * ahead.yx) *
        (abs(spread) / (spread * spread + 1e-12));
    exact += BIASED ? (gradient.x + gradient.y) * (perspective ? 0.5 : -0.5) : 0.0;
    precise float reach = 16.0 * pixel_size(rough); // edge-on, the plane is nowhere in particular
    exact = clamp(perspective ? 1.0 / max(exact, 1e-30) : exact, rough - reach, rough + reach);
    return exact;
}

// Shrinks the picture about a pixel, until a square of some side is that pixel.
Hit hit_in_square(Segment segment, vec2 offset, float side) {
    Quad quad = segment.quad;
    precise float scale = 1.0 / side, line_length = segment.line_length * scale;
    precise vec2 start = 0.5 - offset * scale;
    precise mat3x2 sides = mat3x2(quad.chord * scale, quad.rib0 * scale, quad.rib1 * scale);
    Segment shrunk = segment;
    shrunk.quad = Quad(start, sides[0], sides[1], sides[2], quad.normal0, quad.normal1, quad.rises);
    shrunk.line_length = line_length;
    return hit_quad(shrunk, vec2(0.0));
}

// Only squares of whole sides overlap evenly, and so keep a thin ribbon's light wherever it lies.
Hit hit_blurred_quad(Segment segment, vec2 pixel) {
    Quad quad = segment.quad;
    precise vec2 offset = pixel + 0.5 - quad.start;
    precise float along = saturate(dot2(offset, quad.chord) / dot2(quad.chord, quad.chord));
    precise float blur = LERP(segment.blurs.x, segment.blurs.y, along), side = blur_square(blur);
    precise float less = floor(side), t = (side * side - less * less) / (2.0 * less + 1.0);
    Hit a = hit_in_square(segment, offset, less), b = hit_in_square(segment, offset, less + 1.0);
    precise Hit hit =
        Hit(LERP(a.area, b.area, t), LERP(a.cover, b.cover, t), LERP(a.along, b.along, t),
            LERP(a.share, b.share, t), LERP(a.across, b.across, t), LERP(a.radius, b.radius, t),
            LERP(a.rise, b.rise, t), a.outward);
    return hit;
}

Hit hit_segment(Segment segment, vec2 pixel) {
    if (HAS(KS_ORIENTED) && IS_BLURRED)
        return hit_blurred_quad(segment, pixel);
    return HAS(KS_ORIENTED) ? hit_quad(segment, pixel) : hit_stroke(segment, pixel);
}

// Silk: a thin middle, bright hems, and threads that fade out before they could shimmer. The hems
// go as the eighth power, and are averaged over the pixel.
float silk(float across, float radius) {
    float pixel = 1.0 / max(radius, 1e-3);
    vec2 ends = clamp(clamp(across, -1.0, 1.0) + vec2(-0.5, 0.5) * max(pixel, 1e-3), -1.0, 1.0);
    vec2 cubes = ends * ends * ends, ninths = cubes * cubes * cubes;
    const vec2 THREADS = vec2(2.3, 5.9);
    vec2 waves = abs(fract(across * THREADS + 0.3) - 0.5) - 0.25;
    precise float light = 0.5 + dot2(waves, clamp(1.0 - 2.5 * pixel * THREADS, 0.0, 1.0)) * 0.7 +
                          0.5 * (ninths.y - ninths.x) / (ends.y - ends.x);
    return light;
}

// 1, and the mean over the pixel of what the light adds. A tube is lit on one side of a line, and
// the lit part of the pixel is sampled at two places, which are exact for the whole width.
float tube_lighting(Stroke stroke, Hit hit) {
    precise vec3 light = LERP(stroke.light0, stroke.light1, hit.share);
    precise float gap = sqrt(dot2(hit.outward, hit.outward)),
                  per_radius = 1.0 / max(LERP(stroke.radii.x, stroke.radii.y, hit.along), 1e-6);
    precise float out_light = gap > 1e-6 ? dot2(hit.outward, light.xy) / gap : light.y;
    precise vec2 window = clamp((gap + vec2(-0.5, 0.5)) * per_radius, vec2(-1.0), vec2(0.999, 1.0));
    window = out_light < 0.0 ? -window.yx : window;
    precise float dark = -light.z * inversesqrt(out_light * out_light + light.z * light.z + 1e-20);
    precise vec2 lit = max(window, dark), at = LERP(lit.x, lit.y, vec2(0.19, 0.81));
    precise vec2 cosines = abs(out_light) * at + light.z * sqrt(max(1.0 - at * at, 0.0));
    precise float mean = 1.0 + 0.5 * max(cosines.x + cosines.y, 0.0) * (lit.y - lit.x) /
                                   max(window.y - window.x, 1e-9);
    return mean;
}

// `place` is within the frame.
vec4 frame_color(vec2 grid, float frame, vec2 place, float level) {
    precise float row = floor((frame + 0.5) / grid.x);
    precise vec2 cell = vec2(frame - row * grid.x, row - grid.y * floor((row + 0.5) / grid.y));
    precise vec2 at = (cell + place) / grid;
    return textureLod(pattern, at, level);
}

// A flip-book fades from each frame to the next, and keeps its filter out of those beside them.
vec4 texture_color(Segment segment, Hit hit) {
    vec2 us = segment.texture_us, grid = HAS(KS_FLIPBOOK) ? abs(segment.book.zw) : vec2(1.0);
    precise vec2 size = vec2(textureSize(pattern, 0)) / grid;
    precise vec2 texels =
        size * vec2(abs(us.y - us.x) / max(segment.line_length, 1e-3), 0.5 / max(hit.radius, 1e-3));
    precise vec2 place = vec2(LERP(us.x, us.y, hit.share), 0.5 + 0.5 * hit.across);
    precise vec4 color;
    if (HAS(KS_FLIPBOOK)) {
        precise float footprint = max(min(largest(texels), 0.5 * min(size.x, size.y)), 1.0);
        precise vec2 inset = min((footprint > 1.0 ? footprint : 0.5) / size, 0.5);
        place = clamp(vec2(segment.book.z < 0.0 ? fract(place.x) : place.x, place.y), inset,
                      1.0 - inset);
        precise float frame = LERP(segment.book.x, segment.book.y, hit.share), first = floor(frame);
        vec4 own = frame_color(grid, first, place, log2(footprint));
        color = LERP(own, frame_color(grid, first + 1.0, place, log2(footprint)), frame - first);
    } else {
        color = textureLod(pattern, place, log2(largest(texels)));
    }
    return color;
}

// `share` scales the light.
Amounts segment_light(Segment segment, Spot spot, float share) {
    Hit hit = hit_segment(segment, spot.pixel);
    float t = hit.share;
    precise float view_distance = LERP(segment.distances.x, segment.distances.y, t) + hit.rise;
    if (HAS(KS_ORIENTED) ? OVER || DIMMED || BIASED : false)
        view_distance = plane_distance(segment, hit, spot.pixel, view_distance);
    view_distance -= BIASED ? segment.depth_bias : 0.0;
    // A little of the first colour always remains, so that rounding cannot make the blend negative.
    precise vec4 color = segment.color0 + (segment.color1 - segment.color0) * 0.999999 * t;
    if (IS_TUBE)
        color.rgb *= tube_lighting(segment.stroke, hit);
    if (HAS(KS_SHEEN))
        color.rgb *= max(LERP(1.0, silk(hit.across, hit.radius), segment.material.sheen), 0.0);
    if (HAS(KS_TEXTURED))
        color *= texture_color(segment, hit);
    precise float area = hit.area * share;
    area *= STRANDED ? LERP(segment.weights.x, segment.weights.y, t) : 1.0;
    return amounts_of(segment.material, color, area, hit.cover, view_distance, spot,
                      segment.bits & KS_TRACK_TRAIL_MASK);
}

#endif
