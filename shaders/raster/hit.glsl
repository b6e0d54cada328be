// What a segment has at a pixel, whatever its shape.
#ifndef HIT_GLSL
#define HIT_GLSL

#include "common/defocus.glsl"
#include "raster/segment.glsl"
#include "trail/sides.glsl"

// A pipeline keeps only what it needs. Lengths are in widths of the pixel's filter.
struct Hit {
    float rank;  // how far it is from the middle line, from 0 to 1, which is a miss
    float kept;  // the share of the pixel that no cut takes off; a quad's own area
    float cover; // without KS_SOFT, and of a quad: what the whole trail covers
    float r, g, b, a, weight;
    float view_distance;
    float along, across; // from the middle line to the pixel
    float radius, blur;
    float pixel;              // world units in one width
    float light_out, light_z; // a tube's: towards the pixel, and towards the eye
    float u, u_rate, age;
    float share; // of the way along the segment, in the world
    float claim; // its alpha, if the pixel is abreast of it or on the trail's cap; or else 0
#ifdef MATERIALS
    float x, y; // the pixel's centre
    float data_x, data_y, data_z, data_w, trail;
    float tangent_x, tangent_y, tangent_z, normal_x, normal_y, normal_z;
#endif
};

#define NO_HIT                                                                                     \
    1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, \
        0.0, 0.0
#ifdef MATERIALS
const Hit MISS = Hit(NO_HIT, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0);

// Adds what a material wants to know. `hit` has its share of the segment.
void add_extra(inout Hit hit, ks_extra extra, vec2 center) {
    vec4 data = LERP(extra.data0, extra.data1, hit.share);
    vec3 none = vec3(0.0);
    vec3 tangent =
        LERP(unpack_side(extra.tangent0, none), unpack_side(extra.tangent1, none), hit.share);
    vec3 first = unpack_side(extra.normal0, none), last = unpack_side(extra.normal1, none);
    vec3 normal = LERP(first, dot(first, last) < 0.0 ? -last : last, hit.share);
    hit.x = center.x, hit.y = center.y, hit.trail = float(extra.trail);
    hit.data_x = data.x, hit.data_y = data.y, hit.data_z = data.z, hit.data_w = data.w;
    hit.tangent_x = tangent.x, hit.tangent_y = tangent.y, hit.tangent_z = tangent.z;
    hit.normal_x = normal.x, hit.normal_y = normal.y, hit.normal_z = normal.z;
}
#else
const Hit MISS = Hit(NO_HIT);
#define add_extra(hit, extra, center)
#endif

// A shader that makes its own segments knows which they are.
bool is_head(uint flags) {
#ifdef HEADS
    return HEADS;
#else
    return HAS(KS_SOFT) && any_of(flags, KS_HEAD);
#endif
}

// Filtering over one pixel of the minor axis makes each column's sum exactly the stroke's width.
float filter_width(vec2 direction) {
    return largest(abs(direction));
}

// From how far along a segment a pixel is on the screen, to how far that is in the world. One that
// is not soft is too level for the two to differ.
float world_share(ks_segment segment, uint flags, float t) {
    float ratio =
        any_of(flags, KS_SOFT) ? clip_w(segment.distance0) / clip_w(segment.distance1) : 1.0;
    return HAS(KS_SOFT) ? t * ratio / (1.0 + t * (ratio - 1.0)) : t;
}

// The attributes that only depend on that share.
void interpolate(inout Hit hit, ks_segment segment, ks_detail detail, uint flags, float share) {
    // A little of the first colour always remains, so that rounding cannot make the blend negative.
    vec3 color =
        first_color(segment) + (last_color(segment) - first_color(segment)) * 0.999999 * share;
    vec2 weights = any_of(flags, KS_DETAILED) ? unpackHalf2x16(detail.weights) : vec2(1.0);
    hit.r = color.r, hit.g = color.g, hit.b = color.b;
    // With no details its light is only added, and alphas are only compared along a trail.
    hit.a = any_of(flags, KS_DETAILED)
                ? detail.alpha0 + (detail.alpha1 - detail.alpha0) * 0.999999 * share
                : largest(color);
    hit.weight = HAS(KS_BLENDED | KS_LAYERED) ? LERP(weights.x, weights.y, share) : 1.0;
    hit.view_distance = LERP(segment.distance0, segment.distance1, share);
    hit.share = share;
    hit.u = LERP(detail.u0, detail.u1, share);
    hit.age = LERP(detail.age0, detail.age1, share);
}

vec3 light_at(ks_detail detail, float share) {
    return LERP(unpack_side(detail.light0, vec3(0.0)), unpack_side(detail.light1, vec3(0.0)),
                share);
}

#endif
