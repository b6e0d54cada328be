// The pixels that one invocation of tile.comp owns, and their sums. Needs what that binds.
#ifndef PIXELS_GLSL
#define PIXELS_GLSL

#include "raster/strip.glsl"

const uint PIXELS = SHAPE & (1u << KS_IMAGES_SHIFT) - 1u;
const uint WAYS = HAS(KS_CROWDED) ? KS_GROUP : 1u; // invocations that share them

struct Solid {
    uint nearest, other;
};

ivec2 corner;     // the first pixel
uint own_patches; // as in an entry
Solid solids[PIXELS];
Layers layers[PIXELS];
int horizons[PIXELS], furthest_horizon; // as from horizon_of, once the survey is over
Words firsts[PIXELS], seconds[PIXELS];

ivec2 pixel_of(uint i) {
    return corner + ivec2(place_of(i));
}

uint entry_at(uint place) {
    return texelFetch(entry_cells, int(place)).x;
}

uint segment_in(uint entry) {
    return entry & (1u << KS_MISSES_SHIFT) - 1u;
}

ks_detail detail_of(uint index, uint flags) {
    return load_detail(detail_cells, any_of(flags, KS_DETAILED) ? index * KS_DETAIL_CELLS : 0u);
}

ks_extra extra_of(uint index, uint flags) {
    uint cell = any_of(flags, KS_PAINTED) ? (raster.segment_room + index) * KS_DETAIL_CELLS : 0u;
    return HAS(KS_PAINTED) ? load_extra(detail_cells, cell) : NO_EXTRA;
}

// A bin that is larger than a tile also lists segments that need more, and so are elsewhere.
bool is_drawable(uint flags) {
    return (flags & KS_NEEDS & ~VARIANT) == 0u && (!HAS(KS_FLAT) || any_of(flags, KS_ORIENTED));
}

// No amount is as large as KS_MOST_SUM, so this cannot wrap.
void add_amounts(uint i, Amounts amounts) {
    firsts[i] = words_of(min(vector_of(firsts[i]) + amounts.first, KS_MOST_SUM));
    seconds[i] = words_of(min(vector_of(seconds[i]) + amounts.second, KS_MOST_SUM));
}

uint noise_of(uint i, uint flags) {
    return noise_at(corner, flags >> KS_SEED_SHIFT & 0x3fu) + noise_at(ivec2(place_of(i)), 0u);
}

float visibility_at(uint i, float view_distance, float sharpness) {
    return visibility(uvec2(solids[i].nearest, solids[i].other), vec2(pixel_of(i)), view_distance,
                      sharpness);
}

void add_fragment(uint i, Fragment f, ks_finish finish, uint flags, uint mode, bool surveying) {
    f.color *= visibility_at(i, f.view_distance, finish.depth_sharpness);
    if (HAS(KS_LAYERED) && !surveying)
        f.area = nearness_of(f.view_distance) < horizons[i] ? 0.0 : f.area;
    if (surveying)
        add_layer(layers[i], key_of(f, noise_of(i, flags)));
    else
        add_amounts(i, amounts_of(mode, f, finish.weight_distance, layers[i], noise_of(i, flags)));
}

// The commonest case, with no step to spare. Floats sum whole numbers exactly as far as KS_FULL,
// and past that only grow.
float reds[PIXELS], greens[PIXELS], blues[PIXELS];

void draw_plain_strip(uint index) {
    ks_segment segment = load_segment(segment_cells, index * KS_SEGMENT_CELLS);
    ks_link link = load_link(link_cells, index);
    Plain plain = plain_of(strip_of(segment, detail_of(index, 0u),
                                    link.flags & (KS_FIRST | KS_LAST), unpackHalf2x16(link.tilts)),
                           is_drawable(link.flags) ? KS_UNITS : 0.0);
    vec2 offset = vec2(corner) + 0.5 - start_of(segment);
    UNROLLED (i, PIXELS) {
        Fragment f = plain_fragment(plain, offset, place_of(i));
        vec3 units = floor(f.color.rgb *
                               (f.area * visibility_at(i, f.view_distance, PLAIN.depth_sharpness)) +
                           fraction_of(noise_of(i & 11u, link.flags)));
        reds[i] += units.r, greens[i] += units.g, blues[i] += units.b;
    }
}

void draw_strip(uint index, bool oriented, uint mode, bool surveying) {
    ks_segment segment = load_segment(segment_cells, index * KS_SEGMENT_CELLS);
    ks_link link = load_link(link_cells, index);
    Strip strip =
        strip_of(segment, detail_of(index, link.flags), link.flags, unpackHalf2x16(link.tilts));
    ks_extra extra = extra_of(index, link.flags);
    ks_finish finish = finish_of(link.flags, strip.detail.finish);
    vec2 offset = vec2(corner) + 0.5 - start_of(segment);
    UNROLLED (i, PIXELS) {
        Fragment f = strip_fragment(strip, extra, finish, oriented, offset, place_of(i));
        f.area = is_drawable(link.flags) ? f.area : 0.0;
        add_fragment(i, f, finish, link.flags, mode, surveying);
    }
}

// Whether a stroke lies wholly behind layers that are opaque. A tube bulges by its radius.
bool is_hidden(uint index) {
    ks_segment segment = load_segment(segment_cells, index * KS_SEGMENT_CELLS);
    float bulge = girth_of(segment) * pixel_size(max(segment.distance0, segment.distance1));
    float nearest = min(segment.distance0, segment.distance1) - bulge - raster.most_bias;
    return nearness_of(nearest) < furthest_horizon;
}

const uint STROKES = 0u, QUADS = 1u, PLAIN_STROKES = 2u;
// Strokes that are only soft are mostly those seen end-on, among plain ones.
const bool SIFTS_PLAIN = (VARIANT & KS_NEEDS) == (KS_TANGLED | KS_SOFT);

// For each of those kinds, a bit for each of the next 32 entries that may show in these pixels.
uvec3 sift(uint entry, uint end, bool surveying) {
    uint strokes = 0u, quads = 0u, plain = 0u, bit = 1u;
    do {
        uint own = entry_at(entry), found = (~own & own_patches) != 0u ? bit : 0u;
        uint flags = load_link(link_cells, segment_in(own)).flags;
        bool hidden = HAS(KS_LAYERED) && !surveying && is_hidden(segment_in(own));
        strokes |= is_oriented(flags) || hidden ? 0u : found;
        quads |= is_oriented(flags) ? found : 0u;
        plain |= SIFTS_PLAIN && !any_of(flags, KS_NEEDS) ? found : 0u;
        entry += WAYS;
        bit <<= 1;
    } while (bit != 0u && entry < end);
    return uvec3(strokes & ~plain, quads, plain);
}

void draw_sifted(uint entry, uvec3 sifted, uint kind, uint mode, bool surveying) {
    uint left = sifted[kind];
    if (left != 0u)
        do {
            uint index = segment_in(entry_at(entry + uint(findLSB(left)) * WAYS));
            if (kind == PLAIN_STROKES)
                draw_plain_strip(index);
            else
                draw_strip(index, kind == QUADS, mode, surveying);
            left &= left - 1u;
        } while (left != 0u);
}

// Takes every WAYS-th of the entries from `entry`. Order does not matter, so neighbouring
// invocations need not be at the same one: each goes straight to the next that concerns it.
void draw_strips(uint entry, uint end, uint mode, bool surveying) {
    const bool ALL_PLAIN = !HAS(KS_NEEDS & ~KS_TANGLED);
    UNROLLED (i, PIXELS)
        reds[i] = greens[i] = blues[i] = 0.0;
    if (entry < end)
        do {
            if (ALL_PLAIN) {
                draw_plain_strip(segment_in(entry_at(entry)));
            } else {
                uvec3 sifted = sift(entry, end, surveying);
                if (SIFTS_PLAIN)
                    draw_sifted(entry, sifted, PLAIN_STROKES, mode, surveying);
                if (!HAS(KS_FLAT))
                    draw_sifted(entry, sifted, STROKES, mode, surveying);
                if (HAS(KS_ORIENTED))
                    draw_sifted(entry, sifted, QUADS, mode, surveying);
            }
            entry += ALL_PLAIN ? WAYS : 32u * WAYS;
        } while (entry < end);
    UNROLLED (i, PIXELS)
        add_amounts(i, Amounts(uvec4(rounded(vec4(reds[i], greens[i], blues[i], 0.0), 0.0).rgb, 0u),
                               uvec4(0u)));
}

#endif
