// Any corner of any instance, from the sections that cull.comp generated.
#ifndef CORNER_GLSL
#define CORNER_GLSL

#include "gear/drawn.glsl"

// In the gear's own frame. Corners 0 to 3 of a quad run anticlockwise, seen from outside.
struct Corner {
    vec3 position, normal;
    vec2 tooth; // on a face: Tooth's `across` and `half_width`
    bool on_face, on_marker;
};

// The direction of an angle in half pitches. Both sections beside an edge compute the same bits.
vec2 direction_of(Section s, uint copy, float angle) {
    float place = float(2u * copy) + angle, whole = float(2u * s.copies);
    vec2 v = sin_cos(phase_of((place < 0.0 ? place + whole : place) / whole));
    return vec2(-v.x, v.y);
}

// A face quad's four points are each end of `a` and of `b`, which is how it is given: the outline's
// walls and the triangles of the hub are all quads of that form with some points equal.
void quad_points(Section s, uint quad, vec4 rung, float bore, out vec2 points[4],
                 out bool on_face) {
    vec2 low = rung.xy, high = rung.zw, mirror = vec2(1.0, -1.0);
    uint kind = quad % 3u, hub = 3u * s.rungs + 1u, edge = (quad - hub - 1u) / 2u;
    vec2 edge0 = vec2(bore, float(int(2u * edge - s.bore_edges)) / float(max(s.bore_edges, 1u)));
    vec2 edge1 =
        vec2(bore, float(int(2u * edge + 2u - s.bore_edges)) / float(max(s.bore_edges, 1u)));
    edge0.y = edge == 0u ? -1.0 : edge0.y;
    edge1.y = edge + 1u == s.bore_edges ? 1.0 : edge1.y;

    on_face = quad < hub - 1u ? kind == 0u : quad == hub || (quad > hub && (quad - hub) % 2u == 1u);
    if (quad >= quad_count(s))
        points = vec2[](low, low, low, low);
    else if (quad > hub && on_face)
        points = vec2[](2u * edge < s.bore_edges ? low * mirror : low, edge1, edge0, edge0);
    else if (quad > hub)
        points = vec2[](edge1, edge0, edge0, edge1);
    else if (quad == hub)
        points = vec2[](vec2(bore, 0.0), low * mirror, low, low);
    else if (quad == hub - 1u)
        points = vec2[](high * mirror, high, high, high * mirror);
    else if (kind == 0u)
        points = vec2[](low * mirror, high * mirror, high, low);
    else if (kind == 1u)
        points = vec2[](low * mirror, high * mirror, high * mirror, low * mirror);
    else
        points = vec2[](high, low, low, high);
}

vec2 pick(vec2 points[4], uint i) {
    return i < 2u ? (i == 0u ? points[0] : points[1]) : (i == 2u ? points[2] : points[3]);
}

Corner section_corner(uint gear, Section s, uint copy, uint quad, uint corner, float bore,
                      float thickness) {
    uint rung = quad > 3u * s.rungs ? 0u : min(quad / 3u, s.rungs - 1u);
    vec2 points[4];
    bool on_face;
    vec4 levels = drawn_floats(gear, DRAWN_RUNGS + rung);
    quad_points(s, quad, levels, bore, points, on_face);
    vec2 own = pick(points, on_face && s.back ? 3u - corner : corner),
         other = pick(points, corner ^ 1u);
    vec2 direction = direction_of(s, copy, own.y);
    vec2 position = own.x * direction;

    vec2 along = (other.x * direction_of(s, copy, other.y) - position) *
                 (corner == 0u || corner == 3u ? 1.0 : -1.0);
    vec2 outward = quad > 3u * s.rungs ? -direction : -perpendicular(unit_or(along, direction));
    bool front = on_face ? !s.back : corner >= 2u;
    vec2 flank = rung == 0u ? levels.zw : own;
    vec2 tooth =
        vec2(own.x * (s.back ? -own.y : own.y), flank.x * abs(flank.y)) * (PI / float(s.copies));
    return Corner(vec3(position, front ? thickness : 0.0),
                  on_face ? vec3(0.0, 0.0, front ? 1.0 : -1.0) : vec3(outward, 0.0), tooth, on_face,
                  false);
}

// Each of the section's 14 vertices gets a cube of 6 by 16 quads, pushed out into a sphere.
Corner marker_corner(uint gear, Section s, uint quad, uint corner, vec3 radii, float thickness) {
    uint marker = quad / 96u, point = marker % 7u, face = quad / 16u % 6u;
    vec4 rung = drawn_floats(gear, DRAWN_RUNGS + (point > 4u ? s.rungs - 1u : 0u));
    vec2 level = point == 0u ? vec2(radii.x, 0.0) : point < 3u ? rung.xy : rung.zw;
    vec2 center = level.x * direction_of(s, 0u, point % 2u == 0u ? level.y : -level.y);

    vec2 grid = vec2(quad % 4u + (corner + 1u) / 2u % 2u, quad / 4u % 4u + corner / 2u);
    vec3 v = vec3(0.5 * grid - 1.0, 1.0);
    v = face % 2u == 0u ? v : -v.yxz;
    vec3 normal = normalize(face < 2u ? v : face < 4u ? v.zxy : v.yzx);
    float radius = KS_MARKER_RADIUS * TAU * radii.y / float(s.copies);
    return Corner(vec3(center, marker < 7u ? 0.0 : thickness) + normal * radius, normal, vec2(0.0),
                  false, true);
}

// `vertex` counts four to each quad of the instance.
Corner corner_of(uint instance, uint vertex, Section s, vec3 radii, float thickness) {
    uint gear = gear_of(instance), item = instance >> KS_GEAR_BITS, copy = min(item >> 5, s.copies);
    uint quad = (item - (copy << 5)) * KS_GEAR_QUADS + vertex / 4u;
    if (HAS(KS_MARKED) && copy == s.copies)
        return marker_corner(gear, s, quad, vertex % 4u, radii, thickness);
    return section_corner(gear, s, copy, quad, vertex % 4u, radii.x, thickness);
}

#endif
