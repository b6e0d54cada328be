// A segment that is drawn by itself. If it faces the eye, it is a strip that is cut at its two
// ribs. Neighbours share their ribs, so they fill a bend with no gap and no overlap.
#ifndef STRIP_GLSL
#define STRIP_GLSL

#include "raster/shade.glsl"

// Each vec3 is a function of a pixel's offset from the start: two slopes, and the value there.
struct Strip {
    ks_segment segment;
    ks_detail detail;
    uint flags;
    Quad quad;
    float scale, size;  // widths of the filter in a pixel, and in its length
    vec3 along, across; // in those, from its middle
    vec3 past0, past1;  // how far inside each cut, in the width that it fades over
    vec2 lengths;       // of those widths, along it
    float overhang;     // of a cut's furthest pixel
};

// A pixel is a constant step from one that all of an invocation's share, so this takes one add.
float value_at(vec3 f, vec2 offset, vec2 step) {
    return ((f.z + dot(f.xy, offset)) + f.x * step.x) + f.y * step.y;
}

Strip strip_of(ks_segment segment, ks_detail detail, uint flags, vec2 tilts) {
    vec2 chord = end_of(segment) - start_of(segment), axis = unit_or(chord, vec2(1.0, 0.0));
    float scale = 1.0 / filter_width(axis), pixels = dot(chord, axis);
    vec2 normal0 = axis + perpendicular(axis) * tilts.x,
         normal1 = axis + perpendicular(axis) * tilts.y;
    vec2 widths = vec2(filter_width(normal0), filter_width(normal1)) * cut_widths(flags),
         outers = vec2(segment.radius0, segment.radius1);
    vec2 radii = HAS(KS_SOFT) && any_of(flags, KS_DETAILED) ? vec2(detail.x0, detail.x1) : outers;
    if (HAS(KS_SOFT)) { // an end fades over any blur
        vec2 blurs = (outers - radii) / KS_BLUR_REACH;
        widths *= vec2(any_of(flags, KS_FIRST) ? blur_square(blurs.x) : 1.0,
                       any_of(flags, KS_LAST) ? blur_square(blurs.y) : 1.0);
    }
    // A round end that is not in a run becomes a square one of the same area. A head has no cuts.
    vec2 ends = is_head(flags) ? vec2(1e6)
                               : vec2(any_of(flags, KS_ROUND_FIRST), any_of(flags, KS_ROUND_LAST)) *
                                     0.7 * radii;
    return Strip(segment, detail, flags, quad_of(segment, detail), scale, pixels * scale,
                 vec3(axis, -0.5 * pixels) * scale, vec3(perpendicular(axis) * scale, 0.0),
                 vec3(normal0, ends.x) / widths.x,
                 vec3(-normal1, pixels + ends.y + dot(normal1 - axis, chord)) / widths.y,
                 widths * scale,
                 (largest(girth_of(segment) * abs(tilts)) + largest(widths + ends)) * scale);
}

// The share of a pixel that lies between two parallel lines, from how far it is inside each.
float between(float first, float second) {
    return max(min(first, 0.5) + min(second, 0.5), 0.0);
}

// A plain strip's light is all functions of the pixel's place.
struct Plain {
    vec3 left, right, past0, past1;
    vec3 red, green, blue, view_distance;
};

// Those of a value that goes from one end to the other. It stays positive as far as the cuts reach,
// and is level over one that is shorter than a pixel.
vec3 graded(Strip strip, float first, float last) {
    float per_size = saturate(0.5 * strip.size - 0.5) / max(strip.size, 1.0),
          per_reach = 0.999 / (0.5 * strip.size + strip.overhang);
    float middle = 0.5 * (first + last), steepest = abs(middle) * per_reach;
    return strip.along * clamp((last - first) * per_size, -steepest, steepest) +
           vec3(0.0, 0.0, middle);
}

Plain plain_of(Strip strip, float brightness) {
    ks_segment segment = strip.segment;
    vec3 first = first_color(segment) * brightness, last = last_color(segment) * brightness;
    vec3 radius = graded(strip, segment.radius0 * strip.scale, segment.radius1 * strip.scale);
    float rise = (segment.distance1 - segment.distance0) / max(strip.size, 1.0);
    return Plain(radius + strip.across, radius - strip.across, strip.past0, strip.past1,
                 graded(strip, first.r, last.r), graded(strip, first.g, last.g),
                 graded(strip, first.b, last.b),
                 strip.along * rise +
                     vec3(0.0, 0.0, 0.5 * (segment.distance0 + segment.distance1)));
}

Fragment plain_fragment(Plain plain, vec2 offset, vec2 step) {
    float area = between(value_at(plain.left, offset, step), value_at(plain.right, offset, step)) *
                 between(value_at(plain.past0, offset, step), value_at(plain.past1, offset, step));
    return Fragment(vec4(value_at(plain.red, offset, step), value_at(plain.green, offset, step),
                         value_at(plain.blue, offset, step), 0.0),
                    area, area, value_at(plain.view_distance, offset, step));
}

Fragment strip_fragment(Strip strip, ks_extra extra, ks_finish finish, bool oriented, vec2 offset,
                        vec2 step) {
    ks_segment segment = strip.segment;
    ks_detail detail = strip.detail;
    bool head = is_head(strip.flags);
    vec2 past = vec2(value_at(strip.past0, offset, step), value_at(strip.past1, offset, step));
    // It is shaded at the middle of the part of the pixel that lies between the cuts.
    float inward = 0.5 * dot(max(0.5 - past, 0.0), strip.lengths * vec2(1.0, -1.0));
    float from0 = max(past.x * strip.lengths.x + inward, 0.0),
          t = from0 / (from0 + max(past.y * strip.lengths.y - inward, 1e-9));
    float share = world_share(segment, strip.flags, t),
          outer = LERP(segment.radius0, segment.radius1, t) * strip.scale;

    Hit hit = MISS;
    interpolate(hit, segment, detail, strip.flags, share);
    hit.along = head ? value_at(strip.along, offset, step) : 0.0;
    hit.across = value_at(strip.across, offset, step);
    hit.radius = HAS(KS_SOFT) && any_of(strip.flags, KS_DETAILED)
                     ? LERP(detail.x0, detail.x1, t) * strip.scale
                     : outer;
    hit.blur = head ? 0.0 : max(outer - hit.radius, 0.0) * (1.0 / KS_BLUR_REACH);
    hit.pixel = pixel_size(hit.view_distance) / strip.scale;
    hit.u_rate = abs(detail.u1 - detail.u0) / max(strip.size, 1e-3);
    vec3 light = light_at(detail, share);
    hit.light_out = hit.across < 0.0 ? -light.y : light.y;
    hit.light_z = light.z;
    // What a cut inside the trail takes off, the next segment covers.
    hit.kept = between(any_of(strip.flags, KS_FIRST) ? past.x : 1.0,
                       any_of(strip.flags, KS_LAST) ? past.y : 1.0);
    hit.cover = flat_mean(abs(hit.across), outer) * hit.kept;
    float own = between(past.x, past.y) / max(hit.kept, 1e-6);
    if (oriented) {
        hit = hit_quad(strip.quad, segment, detail, strip.flags, offset + step,
                       finish.depth_bias > 0.0);
        own = 1.0;
    }
    add_extra(hit, extra, start_of(segment) + offset + step);
    Fragment f = shade(hit, finish, strip.flags, oriented, 0.0);
    f.area *= own * hit.weight;
    return f;
}

#endif
