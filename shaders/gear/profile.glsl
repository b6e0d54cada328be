// The outline of a tooth, as src/geometry/gear.c has it. Levels are polar, as in section.glsl.
#ifndef PROFILE_GLSL
#define PROFILE_GLSL

#include "gear/section.glsl"

// Half the angle that an involute tooth spans at a radius, with its undercut. Lengths in modules.
float flank_angle(float teeth, float slope, float backlash, float radius) {
    float pitch = 0.5 * teeth, base = pitch * inversesqrt(1.0 + slope * slope);
    float roll = sqrt(max((radius - base) * (radius + base), 0.0)) / base;
    float involute = (slope - arc_tangent(slope, 1.0)) - (roll - arc_tangent(roll, 1.0));

    float y = pitch - KS_CUTTER_DEPTH, x = sqrt(max((radius - y) * (radius + y), 0.0));
    float trochoid = (KS_CUTTER_DEPTH * slope + x) / pitch - arc_tangent(x, y);
    return PI / (2.0 * teeth) - backlash / (4.0 * pitch) + min(involute, trochoid);
}

// Level 1 is the root of the flank, and level `rungs` the corner of the tip.
vec2 involute_level(vec4 profile, float teeth, uint level, uint rungs) {
    float height = (KS_ADDENDUM + KS_DEDENDUM) * float(level - 1u) / float(rungs - 1u);
    float radius = 0.5 * teeth - KS_DEDENDUM + height;
    return vec2(radius * profile.x,
                flank_angle(teeth, profile.y, profile.z / profile.x, radius) * teeth / PI);
}

vec2 trapezoid_level(vec4 profile, float teeth, uint level) {
    float half_gap = 0.5 * profile.w / profile.x;
    float root = 1.0 - arc_tangent(half_gap, sqrt(1.0 - half_gap * half_gap)) * teeth / PI;
    vec2 tip =
        vec2(0.5 * profile.z, profile.x * sin_cos(phase_of(0.5 * root / teeth)).y + profile.y);
    return level == 1u ? vec2(profile.x, root)
                       : vec2(length(tip), arc_tangent(tip.x, tip.y) * teeth / PI);
}

#endif
