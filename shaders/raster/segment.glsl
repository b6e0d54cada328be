// A segment as it is handed from the trails to the rasteriser.
#ifndef SEGMENT_GLSL
#define SEGMENT_GLSL

#include "common/coverage.glsl"

const uint BLEND_ADD = 0u, BLEND_SCREEN = 1u, BLEND_WEIGHTED = 2u, BLEND_OVER = 3u;

struct Piece {
    ks_segment segment;
    ks_detail detail;
    ks_extra extra;
    uint flags;
    vec2 tilts; // as in ks_link
    bool shows;
};

// What is stored for one that does not show. Its flags are 0.
const ks_segment HIDDEN = ks_segment(-1e6, -1e6, -1e6, -1e6, 0.0, 0.0, 1.0, 1.0, 0u, 0u, 0u, 0u);

const ks_extra NO_EXTRA = ks_extra(vec4(0.0), vec4(0.0), 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u);

// What a set has if its segments have no details.
const ks_finish PLAIN =
    ks_finish(0.0, 0.0, 1.0, 1e20, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0u, 0u);

bool any_of(uint flags, uint wanted) {
    return (flags & wanted) != 0u;
}

uint blend_of(uint flags) {
    return flags >> KS_BLEND_SHIFT & 3u;
}

// Three floats that are not negative, in 21 bits each: the whole exponent and 13 more.
uvec3 shortened_color(vec3 color) {
    return (floatBitsToUint(color) & 0x7fffffffu) + 0x200u >> 10;
}

uvec2 pack_color(vec3 color) {
    uvec3 bits = shortened_color(clamp(color, 0.0, 1e30));
    return uvec2(bits.r << 10 | bits.g >> 11, bits.b << 11 | bits.g & 0x7ffu);
}

vec3 unpack_color(uint red_green, uint green_blue) {
    return uintBitsToFloat(uvec3(red_green & ~0x3ffu, red_green << 22 >> 1 | green_blue << 21 >> 11,
                                 green_blue >> 11 << 10));
}

vec3 first_color(ks_segment segment) {
    return unpack_color(segment.red_green0, segment.green_blue0);
}

vec3 last_color(ks_segment segment) {
    return unpack_color(segment.red_green1, segment.green_blue1);
}

vec2 start_of(ks_segment segment) {
    return vec2(segment.x0, segment.y0);
}

vec2 end_of(ks_segment segment) {
    return vec2(segment.x1, segment.y1);
}

// How far from its middle line it may light a pixel's centre.
float girth_of(ks_segment segment) {
    return max(segment.radius0, segment.radius1) + 0.5;
}

// The share of a pixel's filter over which each end fades. Inside a trail, the next segment covers
// what a cut takes off. So that cut is nearly sharp, and few pixels are drawn by both.
const float INNER_CUT = 0.125;

vec2 cut_widths(uint flags) {
    return vec2(any_of(flags, KS_FIRST) ? 1.0 : INNER_CUT,
                any_of(flags, KS_LAST) ? 1.0 : INNER_CUT);
}

// The pixels of one that is not in a run. A soft end may fade over its whole girth.
Box box_of(ks_segment segment, uint flags, vec2 tilts) {
    vec2 chord = end_of(segment) - start_of(segment), axis = unit_or(chord, vec2(1.0, 0.0));
    float girth = girth_of(segment), filtered = 0.5 * largest(abs(axis));
    vec2 ends = vec2(any_of(flags, KS_FIRST), any_of(flags, KS_LAST)) *
                float(any_of(flags, KS_SOFT | KS_ROUND_FIRST | KS_ROUND_LAST));
    vec2 overhangs =
        (1.002 * abs(tilts) + ends) * girth +
        (any_of(flags, KS_ORIENTED) ? vec2(0.75)
                                    : filtered * cut_widths(flags) * (1.0 + 2.0 * abs(tilts)));
    return Box(start_of(segment) + 0.5 * (chord + axis * (overhangs.y - overhangs.x)), axis,
               vec2(0.5 * (dot(chord, axis) + overhangs.x + overhangs.y),
                    girth - 0.5 + (any_of(flags, KS_SOFT) ? 0.5 : filtered)));
}

// Of a flip-book, at an age from 0 to 1.
float frame_at(ks_finish finish, float age) {
    return any_of(finish.flags, KS_TIMED) ? finish.frame
                                          : age * (finish.columns * finish.rows - 1.0);
}

#endif
