// Turned metal under studio lights that move with the eye, so that it looks well from any side.
#ifndef METAL_GLSL
#define METAL_GLSL

#include "gear/surface.glsl"

#include "common/depth.glsl"

const vec3 KEY = normalize(vec3(-0.55, 0.65, 0.52)), KEY_COLOR = vec3(1.0, 0.95, 0.86);
const vec3 RIM = normalize(vec3(0.8, 0.35, -0.45)), RIM_COLOR = vec3(0.5, 0.68, 1.0);

// A bell that is 1 where `offset`, a squared distance, is 0.
float lobe(float offset, float width) {
    float x = width / (width + offset);
    return x * x;
}

// The normal of a face, leant over a chamfer along the gear's outline. `pixel` is in root radii.
vec3 chamfered(Surface surface, Finish finish, Tooth tooth, float pixel) {
    float radius = length(surface.outward);
    vec3 outward = surface.outward / max(radius, 1e-9);
    float to_flank = tooth.half_width - abs(tooth.across), to_tip = tooth.tip - radius;
    float in_tooth = min(to_flank, to_tip), to_outline = max(1.0 - radius, in_tooth);
    float to_bore = finish.bore > 0.0 ? radius - finish.bore : 1.0;
    vec3 way = to_bore < to_outline ? -outward
               : to_outline == to_flank
                   ? cross(surface.normal, outward) * sign(tooth.across) + 0.3 * outward
                   : outward;
    float width = 0.1 * (tooth.tip - 1.0);
    float lean =
        saturate((width - min(to_outline, to_bore)) / pixel + 0.5) * saturate(width / pixel);
    return surface.normal + way * (radius > 0.0 ? 0.9 * lean : 0.0);
}

// A face is recessed between its hub and its rim. Gives the outward slope of the steps, which
// soften as they near the size of a pixel, and the share of the light that gets in.
vec2 relief(float radius, float bore, float pixel) {
    const float STEP = 0.022;
    float hub = bore + 0.15, rim = 0.85, width = max(STEP, pixel);
    float inside = min(radius - hub, rim - radius);
    float slope = saturate(2.0 - 2.0 * abs(inside) / width) * STEP / width;
    float light =
        1.0 - saturate(inside / width + 0.5) * (0.42 + 0.4 * lobe(inside * inside, 0.006));
    return hub < rim - 0.1 ? vec2(2.0 * radius < hub + rim ? slope : -slope, light)
                           : vec2(0.0, 1.0);
}

// The uneven rings that a lathe leaves. They fade out before they could shimmer.
float tool_marks(float radius, float pixel) {
    const float RINGS = 55.0;
    vec2 waves = abs(fract(radius * RINGS * vec2(1.0, 0.3819)) - 0.5) - 0.25;
    return 1.0 + dot(waves, clamp(1.0 - pixel * RINGS * vec2(2.2, 0.85), 0.0, 1.0)) * 0.55;
}

// The squared cosine between a groove and the way that a face would have to tilt to mirror a light.
float alignment(vec3 groove, vec3 normal, vec3 halfway) {
    float along = dot(groove, halfway), up = dot(normal, halfway);
    return along * along / max(dot(halfway, halfway) - 0.98 * up * up, 1e-9);
}

// What trails give: a glow on the side that they are on, and the glints of one more light. A
// source that all but touches the metal has no one direction, and is taken to be just above it.
vec3 spilt_light(Spill spill, Surface surface, vec3 normal, vec3 to_eye, vec3 groove, float blur,
                 float marks) {
    vec3 way = unit_or(spill.pull + 0.3 * normal, normal);
    float glint = 2.5 * lobe(1.0 - dot(reflect(-to_eye, normal), way), 0.03 + blur) +
                  2.0 * marks * lobe(alignment(groove, surface.normal, way + to_eye), 0.02 + blur);
    float facing = dot(normal, way);
    return spill.light * (0.25 * smoothstep(-0.5, 1.0, facing) + glint * saturate(4.0 * facing));
}

vec3 shade(Surface surface, Finish finish, Spill spill, vec3 normal, float pixel) {
    vec3 to_eye = frame.perspective != 0.0 ? normalize(-surface.position) : vec3(0.0, 0.0, 1.0);
    float radius = length(surface.outward);
    vec3 outward = surface.outward / max(radius, 1e-9);
    vec2 recess = relief(radius, finish.bore, pixel);
    normal = normalize(normal + outward * (0.8 * recess.x));
    vec3 reflected = reflect(-to_eye, normal);
    float blur = 0.02 + finish.roughness * finish.roughness;

    // A flat face would mirror a light all over at once, so it shows little but streaks.
    float mirror = radius > 0.0 ? 0.03 + saturate(8.0 * (1.0 - dot(normal, surface.normal))) : 1.0;
    vec3 light = vec3(0.014, 0.015, 0.02) + 0.035 * smoothstep(-0.3, 1.0, reflected.y);
    light += KEY_COLOR * (0.035 * saturate(dot(normal, KEY)) +
                          2.4 * mirror * lobe(1.0 - dot(reflected, KEY), 1.6 * blur));
    light += RIM_COLOR * (0.9 * mirror * lobe(1.0 - dot(reflected, RIM), 1.6 * blur));

    // The lathe's circular grooves smear each light into a streak through the axis.
    vec3 groove = cross(surface.normal, outward);
    float key = alignment(groove, surface.normal, KEY + to_eye);
    float rim = alignment(groove, surface.normal, RIM + to_eye);
    vec3 streaks = KEY_COLOR * (0.95 * lobe(key, 0.35 * blur) + 0.2 * lobe(key, 3.0 * blur)) +
                   RIM_COLOR * (0.32 * lobe(rim, 0.7 * blur));
    float marks = radius > 0.0 ? tool_marks(radius, pixel) : 0.0;
    light += streaks * marks;
    if (HAS(KS_SPILLED))
        light += spilt_light(spill, surface, normal, to_eye, groove, blur, marks);

    float grazing = 1.0 - saturate(dot(normal, to_eye));
    grazing *= grazing;
    return light * recess.y * mix(finish.color, vec3(1.0), 0.01 + 0.35 * grazing * grazing);
}

vec4 lit(Surface surface, Finish finish, Spill spill, vec3 normal, float pixel) {
    vec3 color = shade(surface, finish, spill, normal, pixel) * frame.pre_exposure;
    if (HAS(KS_FOGGED))
        color = mix(frame.fog.rgb, color, exp(frame.fog.w * min(surface.position.z, 0.0)));
    return vec4(min(color, 60000.0), 1.0);
}

#if defined(BEHIND_HOST)
// A bit for each quarter of the pixel in which the host's solids are no nearer than this.
int unhidden(float view_distance) {
    int mask = 0;
    for (int quarter = 0; quarter < 4; quarter++)
        mask |= int(view_distance <= host_distance(ivec2(gl_FragCoord.xy), quarter)) << quarter;
    mask = HAS(KS_HOST_DEPTH) ? mask : 15;
    return HAS(KS_OBLIQUE) && is_cut_off(floor(gl_FragCoord.xy), view_distance) ? 0 : mask;
}
#endif

#endif
