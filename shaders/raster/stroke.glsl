// Where a pixel is on a tangled segment that faces the eye, which is the discs swept along it.
#ifndef STROKE_GLSL
#define STROKE_GLSL

#include "raster/cap.glsl"
#include "raster/hit.glsl"

// What all pixels share. Its axes are scaled to give widths of the filter.
struct Stroke {
    ks_segment segment;
    ks_detail detail;
    uint flags;
    vec2 tilts, axis;
    float scale, size;
    vec2 outers, radii; // at the start, and their change along each width
    float taper;        // as that, where its round end must not stick out of a narrowing ribbon
    vec2 lean;          // end-on: how the disc that covers a pixel best moves on, across and always
    vec2 overhangs;     // past its ends
    vec2 extensions;    // as that, with no rounding
    vec3 tail, head;    // what each cut keeps of a pixel, as a function of its place
    vec3 bodies;        // and what it may not take: a slope, and an offset for each
    float haze;         // end-on: how much its colour counts in the mean of its pass
};

// How steeply a cut fades: over the pixel, and where the trail ends over any blur too.
float sharpness_of(Cut cut, vec2 outward, float blur) {
    vec2 normal = outward * cut.normal.x + perpendicular(outward) * cut.normal.y;
    return filter_width(outward) / (filter_width(normal) * (!cut.ends      ? INNER_CUT
                                                            : HAS(KS_SOFT) ? blur_square(blur)
                                                                           : 1.0));
}

Stroke stroke_of(ks_segment segment, ks_detail detail, ks_link link, ks_joint joint) {
    vec2 axis = vec2(joint.axis_x, joint.axis_y);
    uint flags = link.flags;
    float scale = 1.0 / filter_width(axis), girth = girth_of(segment);
    float pixels = max(dot(end_of(segment) - start_of(segment), axis), 1e-6), size = pixels * scale;
    vec2 outers = vec2(segment.radius0, segment.radius1);
    vec2 radii = HAS(KS_SOFT) && any_of(flags, KS_DETAILED) ? vec2(detail.x0, detail.x1) : outers;
    float flare = (outers.y - outers.x) / pixels;
    float end_on = HAS(KS_SOFT) ? float(int(flags >> KS_END_ON_SHIFT)) / 127.0 : 0.0,
          slope = flare * end_on;
    float deep = abs(segment.distance1 - segment.distance0) / pixel_size(segment.distance0);

    Cut tail = unpack_cut(joint.tail, girth), head = unpack_cut(joint.head, girth);
    vec2 blurs = (outers - radii) / KS_BLUR_REACH;
    vec2 sharpness =
        vec2(sharpness_of(Cut(tail.normal * vec2(1.0, -1.0), 0.0, tail.ends), axis, blurs.x),
             sharpness_of(head, axis, blurs.y));
    vec3 first = vec3(tail.normal.x, -tail.normal.y, tail.offset * scale) * sharpness.x;
    vec3 last = vec3(-head.normal, head.normal.x * size + head.offset * scale) * sharpness.y;
    // What lies between its own ends is safe from the end of the trail: by degrees as it grows, so
    // that noise is not, and nothing pops.
    float exposure = girth * scale * (1.0 - saturate((pixels - 1.0) / (0.5 * girth + 1.0)));
    vec2 exposed =
        mix(vec2(1e9), vec2(exposure),
            bvec2(tail.ends && !any_of(flags, KS_CURVED), head.ends && !any_of(flags, KS_CURVED)));
    float least = min(sharpness.x, sharpness.y);

    return Stroke(segment, detail, flags, unpackHalf2x16(link.tilts), axis * scale, scale, size,
                  vec2(outers.x * scale, flare),
                  vec2(radii.x * scale, (radii.y - radii.x) / pixels),
                  any_of(flags, flare > 0.0 ? KS_FIRST : KS_LAST) ? 0.0 : flare * (1.0 - end_on),
                  vec2(slope * inversesqrt(max(1.0 - slope * slope, 1e-4)),
                       abs(slope) > 0.99 ? sign(slope) * (size + 2.0 * girth * scale) : 0.0),
                  unpackHalf2x16(joint.overhangs) * (girth * scale),
                  max(unpackHalf2x16(joint.overhangs) - 1.0, 0.0) * (girth * scale),
                  first + vec3(0.0, 0.0, 0.5), last + vec3(0.0, 0.0, 0.5),
                  vec3(least, 0.5 - exposed.x * least, 0.5 + (size - exposed.y) * least),
                  end_on * min(deep / girth, 4.0));
}

// `place` is along the stroke's axis from its start, and across it.
Hit hit_stroke(Stroke stroke, vec2 place) {
    float u = place.x, v = place.y;
    float s =
        clamp(HAS(KS_SOFT) ? u + stroke.lean.x * abs(v) + stroke.lean.y : u, 0.0, stroke.size);
    float beyond = u - s, narrowing = min(stroke.taper * beyond, 0.0), t = s * (1.0 / stroke.size);
    float outer = max(stroke.outers.x + stroke.outers.y * s + narrowing, 0.0);
    beyond -= clamp(beyond, -stroke.extensions.x, stroke.extensions.y);
    float square = beyond * beyond + v * v, reach = outer + 0.5;

    Hit hit = MISS;
    float past_tail = max(stroke.tail.z + stroke.tail.x * u + stroke.tail.y * v,
                          stroke.bodies.y + stroke.bodies.x * u);
    float past_head = max(stroke.head.z + stroke.head.x * u + stroke.head.y * v,
                          stroke.bodies.z - stroke.bodies.x * u);
    hit.kept = max(min(past_tail, 1.0) + min(past_head, 1.0) - 1.0, 0.0);
    hit.rank = square / (reach * reach) + (1.0 - hit.kept) * (hit.kept > 0.0 ? 0.25 : 1.0);
    bool within = u > -stroke.overhangs.x && u < stroke.size + stroke.overhangs.y;
    hit.rank = within && square < reach * reach ? min(hit.rank, 1.0 - 0.001 * hit.kept) : 1.0;
    hit.cover = flat_mean(sqrt(square), outer) * hit.kept;

    // Patterns and light are spread from one tilted rib to the next, so that they do not shear.
    ks_detail detail = stroke.detail;
    bool mitred =
        HAS(KS_SHADED | KS_TEXTURED) && any_of(stroke.flags, KS_SHADED | KS_TEXTURED | KS_PAINTED);
    float from0 = max(u + v * stroke.tilts.x, 0.0),
          from1 = max(stroke.size - u - v * stroke.tilts.y, 1e-9);
    float share = world_share(stroke.segment, stroke.flags,
                              mitred && stroke.lean.x == 0.0 ? from0 / (from0 + from1) : t);
    interpolate(hit, stroke.segment, detail, stroke.flags, share);

    // Outside a joint, each segment has the pixels as far as its tilted rib.
    bool abreast =
        (any_of(stroke.flags, KS_FIRST) || u + max(v * stroke.tilts.x, 0.0) > -0.5) &&
        (any_of(stroke.flags, KS_LAST) || u + min(v * stroke.tilts.y, 0.0) < stroke.size + 0.5);
    bool end_on = HAS(KS_SOFT) && stroke.flags >> KS_END_ON_SHIFT >= 64u;
    hit.claim = abreast && !end_on ? hit.a : 0.0;
    hit.along = beyond;
    hit.across = v;
    hit.radius = max(stroke.radii.x + stroke.radii.y * s + narrowing, 0.0);
    hit.blur = max(outer - hit.radius, 0.0) * (1.0 / KS_BLUR_REACH);
    hit.pixel = pixel_size(hit.view_distance) / stroke.scale;
    hit.u_rate = abs(detail.u1 - detail.u0) / max(stroke.size, 1e-3);
    if (HAS(KS_SHADED)) { // a joint is a bend in the tube, and only an end is a ball
        vec3 light = light_at(detail, share);
        bool ball = any_of(stroke.flags, beyond < 0.0 ? KS_FIRST : KS_LAST) || stroke.lean.x != 0.0;
        hit.light_out = ball && square > 1e-12
                            ? (beyond * light.x + v * light.y) * inversesqrt(square)
                        : v < 0.0 ? -light.y
                                  : light.y;
        hit.light_z = light.z;
    }
    return hit;
}

#endif
