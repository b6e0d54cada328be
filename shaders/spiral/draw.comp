#version 450
// Draws one list of patches, a workgroup to a patch. However a point is drawn, its light is its
// area.
#include "common/bindings.glsl"

layout(local_size_x = KS_GROUP) in;
READS_FRAME;
READS_PASS(ks_spiral_pass);
READS_RASTER;
READS_PUSH(ks_step, run);
READS_SCENE;
READS_OCCLUDER;
READS_LAYERS;
USES_SPIRAL_LISTS;
WRITES_SUMS;
WRITES_COUNTERS;

#include "common/defocus.glsl"
#include "raster/splat.glsl"
#include "spiral/point.glsl"

const uint KIND = VARIANT >> KS_LIST_SHIFT;

Paint paint_of(uint source) {
    return Paint(cloud.blend, source, cloud.weight_distance, 1e20);
}

float point_light(float radius) {
    return disc_light(radius, cloud.softness);
}

// The logarithms of blending depend on how much of a pixel one point covers. A small point that is
// drawn alone is spread over four pixels, which on average get this share of it, weighted by their
// light. Dust has the same light if it counts for more, since its pixels are less even.
const float SPREAD = 4.0 / 9.0, DUST_SPREAD = 0.62;

// A merged patch: its points' light, spread evenly over a quad a few pixels across.
struct Glow {
    vec2 a, b, c, d;
    vec2 outward; // its dot product with a pixel's offset from the middle runs from -1/2 to 1/2
    vec4 color, color_change;
    float density, cover, view_distance;
    float side; // of the square that blurs it
};

Fragment glow_fragment(Glow glow, vec2 pixel) {
    vec2 corner = pixel + 0.5 - 0.5 * glow.side;
    float scale = 1.0 / glow.side;
    float area = quad_area((glow.a - corner) * scale, (glow.b - corner) * scale,
                           (glow.c - corner) * scale, (glow.d - corner) * scale);
    float place = dot(pixel + 0.5 - 0.5 * (glow.a + glow.c), glow.outward);
    vec4 color = max(glow.color + glow.color_change * clamp(place, -0.5, 0.5), 0.0);
    return Fragment(color, area * glow.density, SPREAD * glow.cover, glow.view_distance);
}

// Edge-on, a quad has no area to hold its light, and becomes a thin rectangle. Returns the area.
float thicken(inout Glow glow, vec2 axis) {
    const float THINNEST = 1.0 / 16.0;
    float area = 0.5 * abs(cross2(glow.c - glow.a, glow.d - glow.b));
    Box box = box_around(glow.a, glow.b, glow.c, glow.d, axis);
    vec2 reach = max(box.reach - 0.5 * (abs(axis.x) + abs(axis.y)), 0.5 * THINNEST);
    bool convex =
        cross2(glow.b - glow.a, glow.d - glow.a) * cross2(glow.d - glow.c, glow.b - glow.c) >=
            0.0 &&
        cross2(glow.c - glow.b, glow.a - glow.b) * cross2(glow.a - glow.d, glow.c - glow.d) >= 0.0;
    if (convex && area > 0.5 * THINNEST * reach.x)
        return area;
    vec2 along = axis * reach.x, across = perpendicular(axis) * reach.y;
    glow.a = box.center - along - across;
    glow.b = box.center + along - across;
    glow.c = box.center + along + across;
    glow.d = box.center - along + across;
    return 4.0 * reach.x * reach.y;
}

void draw_merged(Patch area, uint id) {
    const float SIDE = 6.0, SAG = 0.02; // pixels: of a quad, and between its side and the arc
    vec2 radii = patch_radii(area);
    vec4 color;
    vec2 heights;
    style_at(radii.y, color, heights.y);
    float scale = scale_at(cloud_to_clip(local_point(Polar(radii.y, area.phase), heights.y)).z);
    float rim = radii.y * scale, angle = patch_angle(area);
    uint columns = uint(clamp(ceil(angle * max(rim / SIDE, sqrt(rim / (8.0 * SAG)))), 1.0,
                              cloud.ramped != 0u ? 8.0 : 16.0));
    float rise = min((radii.y - radii.x) * cloud.height_slope, cloud.height_range);
    uint rows = uint(clamp(ceil((radii.y - radii.x + rise) * scale / SIDE),
                           cloud.ramped != 0u ? 8.0 : 1.0, float(KS_GROUP / columns)));
    uint column = gl_LocalInvocationID.x % columns, row = gl_LocalInvocationID.x / columns;
    if (row >= rows)
        return;

    radii = mix(radii.xx, radii.yy, vec2(row, row + 1u) / float(rows));
    uvec2 phases = area.phase + (area.sweep >> 8) * uvec2(column, column + 1u) / columns * 256u;
    vec4 inner_color, outer_color;
    style_at(radii.x, inner_color, heights.x);
    style_at(radii.y, outer_color, heights.y);
    vec3 a = cloud_to_clip(local_point(Polar(radii.x, phases.x), heights.x));
    vec3 b = cloud_to_clip(local_point(Polar(radii.y, phases.x), heights.y));
    vec3 c = cloud_to_clip(local_point(Polar(radii.y, phases.y), heights.y));
    vec3 d = cloud_to_clip(local_point(Polar(radii.x, phases.y), heights.x));
    float mean_radius = 2.0 / 3.0 * (radii.x + radii.y - radii.x * radii.y / (radii.x + radii.y));
    style_at(mean_radius, color, heights.x);

    Glow glow = Glow(on_screen(a), on_screen(b), on_screen(c), on_screen(d), vec2(0.0), color,
                     outer_color - inner_color, 0.0, 0.0, 0.25 * (a.z + b.z + c.z + d.z), 1.0);
    vec2 outward = glow.b - glow.a + glow.c - glow.d, onward = glow.d - glow.a + glow.c - glow.b;
    vec2 axis =
        unit_or(dot(outward, outward) > dot(onward, onward) ? outward : onward, vec2(1.0, 0.0));
    vec2 square = perpendicular(onward);
    float depth = 0.5 * dot(square, outward);
    glow.outward =
        depth * depth > dot(square, square) ? square / depth : vec2(0.0); // if a pixel deep
    float points = 0.5 * (radii.y - radii.x) * (radii.y + radii.x) * angle / float(columns);
    glow.cover = point_light(cloud.point_radius * scale_at(glow.view_distance));
    glow.density = points * glow.cover / thicken(glow, axis);
    Box box = box_around(glow.a, glow.b, glow.c, glow.d, axis);
    if (HAS(KS_SOFT)) {
        glow.side = blur_square(signed_blur(glow.view_distance));
        glow.cover /= glow.side * glow.side;
        box.reach += 0.5 * (glow.side - 1.0) * (abs(axis.x) + abs(axis.y));
    }
    Paint paint = paint_of(id * KS_GROUP + gl_LocalInvocationID.x);
    FILL(paint, box, 0u, 1u, glow_fragment(glow, pixel))
}

// The points of one coil in a patch. They span so little radius that one colour serves them all.
struct Arc {
    uint first, end;
    vec4 color;
    float radius, height, slope;
};

Arc arc_of(Patch area) {
    uint coil = area.coil + gl_LocalInvocationID.x, last_phase = area.phase + area.sweep;
    Arc arc;
    arc.first = index_at(coil, area.phase);
    arc.end = index_at(last_phase == 0u ? coil + 1u : coil, last_phase);
    arc.radius = polar_of(arc.first).radius;
    float last_radius = polar_of(max(arc.end, arc.first + 1u) - 1u).radius, last_height;
    style_at(last_radius, arc.color, last_height);
    style_at(arc.radius, arc.color, arc.height);
    arc.slope = (last_height - arc.height) / max(last_radius - arc.radius, 1e-6);
    return arc;
}

vec3 arc_point(Arc arc, uint index) {
    Polar polar = polar_of(index);
    return cloud_to_clip(local_point(polar, arc.height + arc.slope * (polar.radius - arc.radius)));
}

bool is_clipped(vec3 point) {
    return point.z < frame.near_distance || point.z > frame.far_distance;
}

// Each point goes whole to the pixel that it is in. Across one pixel a coil is as good as straight,
// so a step finds how many points there are before the pixel's edge, and adds them as one.
void draw_dust(Arc arc) {
    // An arc turns so little that a cubic through four of its points holds the rest.
    float count = float(arc.end - arc.first), third = floor((count + 1.5) / 3.0);
    vec3 knots = vec3(1.0, 2.0, 3.0) * max(third, 1.0);
    vec3 p0 = arc_point(arc, arc.first), p1 = arc_point(arc, arc.first + uint(knots.x));
    vec3 p2 = arc_point(arc, arc.first + uint(knots.y)),
         p3 = arc_point(arc, arc.first + uint(knots.z));
    vec3 c3 = (p3 - p0 + 3.0 * (p1 - p2)) / 6.0, c2 = 0.5 * (p0 + p2) - p1 - 3.0 * c3;
    vec3 c1 = p1 - p0 - c2 - c3;

    float unit_light = point_light(cloud.point_radius * cloud.spacing * frame.focal);
    float done = 0.0, per_point = 1.0 / knots.x;
    do {
        float t = done * per_point;
        vec3 point = p0 + t * (c1 + t * (c2 + t * c3));
        vec3 pace = (c1 + t * (2.0 * c2 + t * 3.0 * c3)) * per_point;
        float inverse_w = 1.0 / clip_w(point.z);
        vec2 place = point.xy * inverse_w, pixel = floor(place);
        vec2 stride = (pace.xy - place * (pace.z * frame.perspective)) * inverse_w;
        vec2 room = abs(pixel + step(0.0, stride) - place) / max(abs(stride), 1e-9);
        float points = clamp(ceil(min(room.x, room.y)), 1.0, max(count - done, 1.0));

        vec4 limits = splat_limits();
        vec2 inside = clamp(pixel, limits.xy, limits.zw);
        bool shows = done < count && !is_clipped(point) && inside == pixel;
        float view_distance = point.z + pace.z * (0.5 * (points - 1.0)), w = clip_w(view_distance);
        float one = unit_light / (w * w);
        Excess excess = NO_EXCESS;
        note_excess(excess, splat(paint_of(arc.first), shows ? pixel : limits.xy,
                                  Fragment(arc.color, shows ? points * one : 0.0, DUST_SPREAD * one,
                                           view_distance)));
        add_excesses(excess, NO_EXCESS, NO_EXCESS);
        done += points;
    } while (done < count);
}

struct Disc {
    vec2 center;
    float radius, softness, view_distance;
    vec4 color;
};

// Too few pixels sample a small disc for its sum to be steady. It becomes a square of the same
// light, at least a pixel wide, whose coverage is exact.
bool is_square(Disc disc) {
    return disc.radius < 1.5 + disc.softness;
}

float square_side(Disc disc) {
    return max(sqrt(disc_light(disc.radius, disc.softness)), 1.0);
}

Fragment disc_fragment(Disc disc, vec2 pixel) {
    vec2 offset = abs(pixel + 0.5 - disc.center);
    float side = square_side(disc), r = disc.radius;
    vec2 overlap = clamp(0.5 * (side + 1.0) - offset, 0.0, 1.0);
    float edge = r - length(offset);
    // A ramp one pixel wide adds pi / 12 to a disc's area, so it is moved in by as much.
    float disc_cover = saturate(edge + 0.5 - 1.0 / (24.0 * r));
    if (HAS(KS_SOFT) && (disc.softness > 0.0 || frame.most_blur > 0.0)) {
        float soft = disc.softness * r, ramp = max(soft, 1.5);
        disc_cover = smoothstep(0.0, 1.0, (edge - 0.5 * soft) / ramp + 0.5);
    }
    float cover = is_square(disc)
                      ? overlap.x * overlap.y * disc_light(r, disc.softness) / (side * side)
                      : disc_cover;
    return Fragment(disc.color, cover, cover, disc.view_distance);
}

// Workgroups along z share the points of each arc, and past that the columns of each point.
void draw_discs(Arc arc) {
    uint stride = min(gl_NumWorkGroups.z, KS_GROUP);
    for (uint index = arc.first + gl_WorkGroupID.z % stride; index < arc.end; index += stride) {
        vec3 point = arc_point(arc, index);
        Profile profile = Profile(cloud.point_radius * scale_at(point.z), cloud.softness, 1.0);
        if (HAS(KS_SOFT) && frame.most_blur > 0.0)
            profile = blurred_disc(profile.radius, profile.softness, abs(signed_blur(point.z)));
        Disc disc = Disc(on_screen(point), profile.radius, profile.softness, point.z,
                         arc.color * profile.gain);
        float reach = is_square(disc) ? 0.5 * (square_side(disc) + 1.0) : disc.radius + 0.75;
        Box box = Box(disc.center, vec2(1.0, 0.0), vec2(is_clipped(point) ? 0.0 : reach));
        FILL(paint_of(index), box, gl_WorkGroupID.z / stride, gl_NumWorkGroups.z / stride,
             disc_fragment(disc, pixel))
    }
}

void draw_points(Arc arc) {
    bool counts = !HAS(KS_SURVEY) && run.band_top == raster.plane_top && gl_WorkGroupID.z == 0u;
    count_up(KS_COUNT_POINTS, counts ? arc.end - arc.first : 0u);
    if (KIND == KS_LIST_DUST)
        draw_dust(arc);
    else
        draw_discs(arc);
}

void main() {
    uint count = lists[run.part].w;
    uint number = item_in_share(run.share, group_number(), count);
    if (number >= count)
        return;
    uvec2 entry = entries[run.part * pass.list_size + shuffled(number, count)];
    uint id = entry.x;
    open_cloud(entry.y);
    if (HAS(KS_SURVEY) && cloud.blend != BLEND_OVER)
        return;
    if (KIND == KS_LIST_MERGED)
        draw_merged(patch_of(id), id);
    else
        draw_points(arc_of(patch_of(id)));
    finish_splats();
}
