#version 450
// How much of its sky each pixel of the gears has lost to other gears, judged from their depth
// (after Bavoil, Sainz and Dimitrov, "Image-Space Horizon-Based Ambient Occlusion", 2008). A pixel
// looks four ways. Each of a block of 4 by 4 has its own four, and darken.frag averages the block.
#include "common/bindings.glsl"

READS_FRAME;
READS_PUSH(ks_occlusion, occlusion);
READS_HOST_DEPTH;
READS_GEAR_DEPTH;
layout(location = 0) out vec2 result; // the share that is lost, and the view distance

#include "post/gear_depth.glsl"

const uint WAYS = 4u, STEPS = 4u;

// From the eye, with the view distance as z. A pixel outside the view has nothing in it.
vec3 point_at(vec2 pixel) {
    vec2 inside = clamp(pixel, vec2(0.0), screen_size() - 1.0);
    float z = gear_distance(whole_pixel(inside), 0);
    z = inside == pixel ? z : NOWHERE;
    return vec3((pixel - 0.5 * screen_size()) * (clip_w(z) / frame.focal), z);
}

// Along the surface, to whichever of two neighbours is nearer in depth.
vec3 tangent(vec3 point, vec2 pixel, vec2 way) {
    vec3 ahead = point_at(pixel + way) - point, behind = point - point_at(pixel - way);
    return unit_or(abs(ahead.z) < abs(behind.z) ? ahead : behind, vec3(way, 0.0));
}

void main() {
    vec2 pixel = floor(gl_FragCoord.xy);
    vec3 point = point_at(pixel);
    result = vec2(0.0, point.z);
    if (point.z >= NOWHERE)
        return;
    vec3 normal =
        unit_or(cross(tangent(point, pixel, vec2(0.0, 1.0)), tangent(point, pixel, vec2(1.0, 0.0))),
                vec3(0.0, 0.0, -1.0));
    float radius = min(occlusion.reach / pixel_size(point.z), 0.25 * frame.height);
    float reach = radius * pixel_size(point.z);
    vec2 block = mod(pixel, 4.0);
    float angle = (block.x * 4.0 + block.y + 0.5) * (TAU / float(16u * WAYS));
    float start = (mod(block.x * 7.0 + block.y * 6.0 + floor(0.5 * block.y), 16.0) + 0.5) / 16.0;
    vec2 way = vec2(cos(angle), sin(angle));

    // Light falls off as the cosine, so a horizon at an angle hides the square of its sine.
    float lost = 0.0;
    UNROLLED (i, WAYS) {
        float horizon = 0.0;
        UNROLLED (k, STEPS) {
            float out_to = (float(k) + start) / float(STEPS);
            vec3 other = point_at(round(pixel + way * (1.0 + radius * out_to * out_to))) - point;
            float gap = length(other), sine = saturate(dot(other, normal) / gap * 1.1 - 0.1);
            horizon = max(horizon, sine * sine * saturate(2.0 - 2.0 * gap / reach));
        }
        lost += horizon / float(WAYS);
        way = perpendicular(way);
    }
    result.x = lost;
}
