// A piece of ribbon on the screen, between two ribs, and the light that it gives each pixel. The
// two rasterisers differ only in how they visit pixels, so there is no seam between them.
#ifndef PIECE_GLSL
#define PIECE_GLSL

#include "trail/batch.glsl"

#include "common/coverage.glsl"
#include "common/light.glsl"

layout(binding = KS_BIND_TEXTURE) uniform sampler2D pattern;

// A stroke faces the eye. It is the pixels near a segment that lie between two cuts; neighbours
// share their cuts, so they fill a bend with no gap and no overlap, and round its outside.
// A sheet lies in the world. It is a quad, whose sides cross where the ribbon turns edge-on.
struct Piece {
    //             stroke                                    sheet
    vec4 line; //  start, unit direction                     start, chord
    vec4 ribs; //  normals of the cuts, largest component 1  from the middle to the edge, each end
    vec4 more; //  cut distance to length, each end; the     unit normals of the ribs
               //  range along the line that is not rounded
    vec3 size; //  length, radius at each end                length, rise in distance of each rib
    uint bits;
    vec4 color0, color1;
    vec4 depth; // view distance at each end, then u at each end
};

// Above the trail's index: the ribbon ends at a rib, and a stroke is not cut there but rounded.
const uint END0 = 1u << 24, END1 = 1u << 25, ROUND0 = 1u << 26, ROUND1 = 1u << 27;

// Where a pixel is on a piece.
struct Hit {
    float area, cover;
    float along;  // 0 to 1 on the screen
    float across; // -1 to 1
    float radius; // pixels from the middle to the edge
};

// The integral, from the middle to `x`, of a profile that is 1 inside and falls as a smoothstep
// over the outer `softness` of the radius.
float profile_integral(float x, float radius, float softness) {
    float inside = min(abs(x), radius);
    if (softness > 0.0) {
        float soft = softness * radius;
        float t = saturate((inside - radius) / max(soft, 1e-20) + 1.0);
        inside -= soft * t * t * t * (1.0 - 0.5 * t);
    }
    return x < 0.0 ? -inside : inside;
}

// The mean of the profile over a window that is 1 wide, about an `x` that is not negative.
float profile_mean(float x, float radius, float softness) {
    if (softness > 0.0)
        return max(profile_integral(x + 0.5, radius, softness) -
                       profile_integral(x - 0.5, radius, softness),
                   0.0);
    float edge = 0.5 - x;
    return saturate(edge + radius) - max(edge - radius, 0.0);
}

float softness() {
    return HAS(KS_SOFT) ? max(LIGHT.softness, 1e-6) : 0.0;
}

// Filtering over one pixel of the minor axis makes each column's sum exactly the stroke's width.
float filter_reach(vec2 direction) {
    return 0.5 * largest(abs(direction));
}

// A piece, with what all the pixels of a stroke share. Lengths are in widths of the filter.
struct Brush {
    Piece piece;
    vec2 origin;    // the middle of the part that is not rounded, less half a pixel
    vec2 axis;      // along it
    float straight; // half of its length
    vec2 radii;
    vec2 cuts;  // how far the origin is past each cut
    vec2 ramps; // what to add to that, for the share of a pixel that is past it
    vec2 ws;
};

Brush brush_of(Piece piece) {
    vec2 direction = piece.line.zw;
    float middle = 0.5 * (piece.more.z + piece.more.w), scale = 0.5 / filter_reach(direction);
    return Brush(
        piece, piece.line.xy + direction * middle - 0.5, direction * scale,
        (piece.more.w - middle) * scale, piece.size.yz * scale,
        vec2(middle * dot(direction, piece.ribs.xy),
             (middle - piece.size.x) * dot(direction, piece.ribs.zw)),
        vec2((piece.bits & ROUND0) != 0u ? 1e30 : 0.5, (piece.bits & ROUND1) != 0u ? -1e30 : 0.5),
        vec2(clip_w(piece.depth.x), clip_w(piece.depth.y)));
}

Hit hit_stroke(Brush brush, vec2 pixel) {
    Piece piece = brush.piece;
    vec2 offset = pixel - brush.origin;
    vec2 past = (brush.cuts + offset.x * piece.ribs.xz) + offset.y * piece.ribs.yw;
    vec2 after = clamp(past + brush.ramps, 0.0, 1.0);
    float from0 = max(past.x * piece.more.x, 0.0), from1 = max(past.y * -piece.more.y, 1e-9);

    Hit hit;
    hit.along = from0 / (from0 + from1);
    float radius = LERP(brush.radii.x, brush.radii.y, hit.along);
    float beyond = max(abs(dot(offset, brush.axis)) - brush.straight, 0.0),
          y = cross2(brush.axis, offset);
    float across = profile_mean(length(vec2(beyond, y)), radius, softness());
    hit.area = across * max(after.x - after.y, 0.0);
    hit.cover = across * (((piece.bits & END0) != 0u ? after.x : 1.0) -
                          ((piece.bits & END1) != 0u ? after.y : 0.0));
    hit.across = y / max(radius, 1e-9);
    hit.radius = LERP(piece.size.y, piece.size.z, hit.along);
    return hit;
}

Box box_stroke(Piece piece) {
    vec2 direction = piece.line.zw;
    float radius = max(piece.size.y, piece.size.z) + filter_reach(direction);
    float cut0 = (0.5 + radius * abs(cross2(direction, piece.ribs.xy))) /
                 max(dot(direction, piece.ribs.xy), 1e-9);
    float cut1 = (0.5 + radius * abs(cross2(direction, piece.ribs.zw))) /
                 max(dot(direction, piece.ribs.zw), 1e-9);
    float low = max((piece.bits & ROUND0) != 0u ? -1e30 : -cut0, piece.more.z - radius);
    float high =
        min((piece.bits & ROUND1) != 0u ? 1e30 : piece.size.x + cut1, piece.more.w + radius);
    return Box(piece.line.xy + direction * (0.5 * (low + high)), direction,
               vec2(0.5 * (high - low), radius));
}

Hit hit_sheet(Piece piece, vec2 pixel) {
    vec2 start = piece.line.xy - pixel, chord = piece.line.zw, end = start + chord;
    float area = quad_area(start - piece.ribs.xy, start + piece.ribs.xy, end + piece.ribs.zw,
                           end - piece.ribs.zw);

    // The distances from the two ribs place the pixel, except edge-on, where the chord takes over.
    vec2 offset = 0.5 - start;
    float past0 = dot(offset, piece.more.xy), past1 = dot(offset - chord, piece.more.zw);
    // Each is measured against that rib's reach along the chord, which differs in perspective.
    vec2 weights = abs(vec2(dot(chord, piece.more.zw), dot(chord, piece.more.xy))) + 0.01;
    weights = max(weights / largest(weights), 0.125);
    float gap = past0 * weights.x - past1 * weights.y;
    float doubt = 0.25 / (dot(piece.ribs, piece.ribs) + 0.01);
    Hit hit;
    hit.along = saturate((past0 * weights.x * gap + doubt * dot(offset, chord)) /
                         (gap * gap + doubt * dot(chord, chord) + 1e-20));

    vec2 rib = LERP(piece.ribs.xy, piece.ribs.zw, hit.along);
    // Measuring from the chord forgives an error in `along`, and fails only edge-on.
    float spread = cross2(chord, rib), edge_on = 0.25 * dot(chord, chord) + 1e-9;
    float on_rib = dot(offset - chord * hit.along, rib) / max(dot(rib, rib), 1e-20);
    hit.across =
        clamp((spread * cross2(chord, offset) + edge_on * on_rib) / (spread * spread + edge_on),
              -1.0, 1.0);
    hit.radius = max(abs(cross2(chord, rib)) / max(piece.size.x, 1e-9), 1e-3);
    float x = abs(hit.across) * hit.radius;
    float outside = abs(cross2(chord, offset)) / max(piece.size.x, 1e-9);
    float cover = profile_mean(outside, hit.radius, 0.0);
    cover *= (piece.bits & END0) != 0u ? saturate(0.5 + past0 * sign(gap)) : 1.0;
    cover *= (piece.bits & END1) != 0u ? saturate(0.5 - past1 * sign(gap)) : 1.0;
    float soften = HAS(KS_SOFT)
                       ? profile_mean(x, hit.radius, softness()) / profile_mean(x, hit.radius, 0.0)
                       : 1.0;
    hit.area = area * soften;
    hit.cover = max(cover, area) * soften;
    return hit;
}

Box box_sheet(Piece piece) {
    vec2 start = piece.line.xy, end = start + piece.line.zw;
    vec2 a = start - piece.ribs.xy, b = start + piece.ribs.xy;
    vec2 c = end + piece.ribs.zw, d = end - piece.ribs.zw;
    Box along = box_around(a, b, c, d, unit_or(piece.line.zw, vec2(1.0, 0.0)));
    Box across = box_around(a, b, c, d, unit_or(piece.ribs.xy + piece.ribs.zw, vec2(1.0, 0.0)));
    return along.reach.x * along.reach.y < across.reach.x * across.reach.y ? along : across;
}

// A piece that gives no light has an empty box.
Box piece_box(Piece piece) {
    Box box = HAS(KS_SHEET) ? box_sheet(piece) : box_stroke(piece);
    if (piece.color0.a + piece.color1.a <= 0.0)
        box.reach = vec2(0.0);
    return box;
}

// Silk: a thin middle, bright hems, and threads that fade out before they could shimmer. The hems
// go as the eighth power, and are averaged over the pixel.
float silk(float across, float radius) {
    float pixel = 1.0 / max(radius, 1e-3);
    vec2 ends = clamp(clamp(across, -1.0, 1.0) + vec2(-0.5, 0.5) * max(pixel, 1e-3), -1.0, 1.0);
    vec2 cubes = ends * ends * ends, ninths = cubes * cubes * cubes;
    const vec2 THREADS = vec2(2.3, 5.9);
    vec2 waves = abs(fract(across * THREADS + 0.3) - 0.5) - 0.25;
    return 0.5 + dot(waves, clamp(1.0 - 2.5 * pixel * THREADS, 0.0, 1.0)) * 0.7 +
           0.5 * (ninths.y - ninths.x) / (ends.y - ends.x);
}

// `share` scales the light.
Amounts piece_light(Brush brush, Spot spot, float share) {
    Piece piece = brush.piece;
    Hit hit = HAS(KS_SHEET) ? hit_sheet(piece, spot.pixel) : hit_stroke(brush, spot.pixel);
    float t = hit.along * brush.ws.x / LERP(brush.ws.y, brush.ws.x, hit.along);
    float view_distance = LERP(piece.depth.x, piece.depth.y, t);
    if (HAS(KS_SHEET)) {
        float rise = LERP(piece.size.y, piece.size.z, t);
        float lean = rise * frame.perspective / clip_w(view_distance);
        hit.across = (hit.across - lean) / max(1.0 - hit.across * lean, 1e-9);
        view_distance += hit.across * rise;
    }
    vec4 color = LERP(piece.color0, piece.color1, t);
    if (HAS(KS_SHEEN))
        color.rgb *= LERP(1.0, silk(hit.across, hit.radius), batch.sheen);
    if (HAS(KS_TEXTURED)) {
        vec2 texels = vec2(textureSize(pattern, 0)) *
                      vec2(abs(piece.depth.w - piece.depth.z) / max(piece.size.x, 1e-3),
                           0.5 / max(hit.radius, 1e-3));
        vec2 place = vec2(LERP(piece.depth.z, piece.depth.w, t), 0.5 + 0.5 * hit.across);
        color *= textureLod(pattern, place, log2(largest(texels)));
    }
    return amounts_of(color, hit.area * share, hit.cover, view_distance, spot,
                      piece.bits & KS_TRACK_TRAIL_MASK);
}

#endif
