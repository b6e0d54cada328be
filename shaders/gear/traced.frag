#version 450
// Finds where the line of sight meets a gear, with no loop. The gap between two teeth is convex, so
// a ray that enters one ends at whichever flank it reaches first, or else at the root.
#include "common/bindings.glsl"

READS_FRAME;
READS_HOST_DEPTH;
READS_SPILL;

#include "gear/metal.glsl"
#include "gear/traced.glsl"
#include "spill/lookup.glsl"

layout(location = 0) in Ray ray;
layout(location = 2) flat in Solid solid;
layout(location = 8) flat in Finish finish;
layout(location = 0) out vec4 result;

// All zero for a miss, so that hits can be summed.
struct Hit {
    vec3 position, normal;
    float count, flanks; // the normal of a flank does not lean yet
};

const Hit MISS = Hit(vec3(0.0), vec3(0.0), 0.0, 0.0);

// Anticlockwise from +Y, in turns, to 2e-6 (Abramowitz and Stegun, 4.4.47).
float bearing(vec2 p) {
    vec2 size = abs(p);
    float x = min(size.x, size.y) / max(largest(size), 1e-20), xx = x * x;
    float angle =
        x * (0.999866 + xx * (-0.3302995 + xx * (0.180141 + xx * (-0.085133 + xx * 0.0208351))));
    angle = size.x > size.y ? 0.25 - angle / TAU : angle / TAU;
    angle = p.y < 0.0 ? 0.5 - angle : angle;
    return p.x > 0.0 ? -angle : angle;
}

float half_tooth(float radius) {
    float height = saturate((radius - 1.0) / max(solid.size.x - 1.0, 1e-9));
    return solid.flank.x + height * (solid.flank.y + height * solid.flank.z);
}

// How far a flank's normal leans outward, as a tangent.
float flank_lean(float radius) {
    float tooth = max(solid.size.x - 1.0, 1e-9), height = saturate((radius - 1.0) / tooth);
    return -(solid.flank.y + 2.0 * height * solid.flank.z) * radius * PI / (solid.size.z * tooth);
}

Hit trace(vec3 origin, vec3 direction) {
    vec2 slab = (vec2(0.0, solid.size.y) - origin.z) / direction.z;
    float face = min(slab.x, slab.y), behind = max(slab.x, slab.y);

    // Half of the ray's length inside the bore, the root and the tips.
    float pace = inversesqrt(dot(direction.xy, direction.xy));
    float middle = -dot(origin.xy, direction.xy) * pace * pace;
    float closest = cross2(origin.xy, direction.xy) * pace;
    vec3 radii = vec3(finish.bore, 1.0, solid.size.x);
    vec3 chords = sqrt(max(radii * radii - closest * closest, 0.0)) * pace;
    float enter = max(face, middle - chords.z), leave = min(behind, middle + chords.z);
    float root = chords.y > 0.0 && middle > enter ? middle - chords.y : 1e30;
    float end = max(min(leave, root), enter);

    vec2 from = origin.xy + direction.xy * enter, to = origin.xy + direction.xy * end;
    float radius = length(from), end_radius = length(to), teeth = solid.size.z;
    float angle = 2.0 * fract(bearing(from) * teeth);
    float end_angle = angle + cross2(from, to) / (radius * end_radius) * teeth / PI;
    vec2 room = vec2(angle, 2.0 - angle) - half_tooth(radius);
    vec2 end_room = vec2(end_angle, 2.0 - end_angle) - half_tooth(end_radius);
    bool second = end_room.y < end_room.x;
    vec2 rooms = second ? vec2(room.y, end_room.y) : vec2(room.x, end_room.x);

    bool in_bore = radius < finish.bore;
    bool in_gap = radius > 1.0 && min(room.x, room.y) > 0.0, on_flank = in_gap && rooms.y < 0.0;
    float t = in_bore    ? middle + chords.x
              : on_flank ? LERP(enter, end, rooms.x / (rooms.x - rooms.y))
              : in_gap   ? max(root, enter)
                         : enter;
    vec3 position = origin + direction * t;
    vec2 outward = unit_or(position.xy, vec2(1.0, 0.0));
    vec2 wall = in_bore    ? -outward
                : on_flank ? perpendicular(outward) * (second ? -1.0 : 1.0)
                           : outward;
    vec3 normal = t == face ? vec3(0.0, 0.0, -sign(direction.z)) : vec3(wall, 0.0);
    return t < leave ? Hit(position, normal, 1.0, float(on_flank)) : MISS;
}

Tooth tooth_at(vec2 position, float facing) {
    float radius = length(position), teeth = solid.size.z, turns = bearing(position) * teeth;
    return Tooth(facing * (turns - round(turns)) * radius * TAU / teeth,
                 half_tooth(radius) * max(radius, 1.0) * PI / teeth, solid.size.x);
}

// `steps` are how far a point on the face moves for a pixel to the right, and for one down.
vec4 lit_at(vec3 position, vec3 normal, mat2 steps, Spill spill) {
    float scale = inversesqrt(dot(solid.to_view[0], solid.to_view[0]));
    vec2 outward = unit_or(position.xy, vec2(1.0, 0.0)), radial = abs(outward * steps);
    float pixel = radial.x + radial.y + 1e-9,
          blur = max(pixel, length(perpendicular(outward) * steps));
    Surface surface =
        Surface(solid.place + solid.to_view * position,
                solid.to_view * (unit_or(normal, vec3(1.0, 0.0, 0.0)) * scale),
                solid.to_view * vec3(position.xy * (normal.z != 0.0 ? scale : 0.0), 0.0));
    Tooth tooth = tooth_at(position.xy, sign(normal.z));
    return lit(surface, finish, spill, chamfered(surface, finish, tooth, blur), pixel);
}

void main() {
    // A ray that is exactly along the axis, or square to it, would divide by zero.
    vec3 direction = ray.direction;
    float least = 1e-3 / max(solid.size.y, 1.0);
    direction.x = largest(abs(direction.xy)) < least ? least : direction.x;
    direction.z = abs(direction.z) < 1e-6 ? 1e-6 : direction.z;
    vec3 right = dFdx(ray.origin), down = dFdy(ray.origin);

    Hit sum = MISS;
    int mask = 0;
#define TRACE(bit, x, y)                                                                       \
    {                                                                                          \
        Hit hit = trace(ray.origin + right * x + down * y, direction);                         \
        sum = Hit(sum.position + hit.position, sum.normal + hit.normal, sum.count + hit.count, \
                  sum.flanks + hit.flanks);                                                    \
        mask |= hit.count > 0.0 ? bit : 0;                                                     \
    }
    if (HAS(KS_GEAR_SAMPLES)) { // Vulkan's standard places
        TRACE(1, -0.125, -0.375)
        TRACE(2, 0.375, -0.125)
        TRACE(4, -0.375, 0.125)
        TRACE(8, 0.125, 0.375)
    } else {
        TRACE(1, 0.0, 0.0)
    }

    vec3 position = sum.position / max(sum.count, 1.0);
    float view_distance = -(solid.place + solid.to_view * position).z;
#ifdef BEHIND_HOST
    mask &= unhidden(view_distance);
#endif
    if (mask == 0)
        discard;
    gl_SampleMask[0] = mask;
    gl_FragDepth = (view_distance * frame.depth_scale + frame.depth_offset) / clip_w(view_distance);
    float radius = length(position.xy) + 1e-9;
    sum.normal.xy += position.xy * (sum.flanks * flank_lean(radius) / radius);
    // A mean of the face's normal and the wall's would glint, so the two are lit apart.
    // A mesh's face is lit at the middle of the pixel, even where that is past its edge.
    vec3 on_face =
        ray.origin +
        direction * (((direction.z < 0.0 ? solid.size.y : 0.0) - ray.origin.z) / direction.z);
    float face = abs(sum.normal.z) / sum.count;
    mat2 steps = mat2(right.xy - direction.xy * (right.z / direction.z),
                      down.xy - direction.xy * (down.z / direction.z));
    Spill spill = spill_at(solid.place + solid.to_view * position);
    result = HAS(KS_GEAR_SAMPLES) ? mix(lit_at(position, vec3(sum.normal.xy, 0.0), steps, spill),
                                        lit_at(face > 0.0 ? on_face : position,
                                               vec3(0.0, 0.0, -direction.z), steps, spill),
                                        face)
                                  : lit_at(position, sum.normal, steps, spill);
}
