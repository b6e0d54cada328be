#version 450
// Turned metal under studio lights that move with the eye, so that it looks well from any side.
#include "gear/surface.glsl"

#include "common/depth.glsl"

layout(location = 0) in Surface surface;
layout(location = 3) flat in Finish finish;
layout(location = 0) out vec4 result;

const vec3 KEY = normalize(vec3(-0.55, 0.65, 0.52)), KEY_COLOR = vec3(1.0, 0.94, 0.84);
const vec3 RIM = normalize(vec3(0.85, -0.1, 0.1)), RIM_COLOR = vec3(0.4, 0.55, 0.9);

// A bell that is 1 where `offset`, a squared distance, is 0.
float lobe(float offset, float width) {
    float x = width / (width + offset);
    return x * x;
}

// The slope of a face, outward, where it steps down from the hub and up again to the rim. The
// steps soften as they near the size of a pixel.
float relief(float radius, float pixel) {
    const float RIM_RADIUS = 0.84, STEP = 0.03;
    float width = max(STEP, pixel);
    float down = saturate(1.5 - abs(radius - finish.hub) / width * 1.5);
    float up = saturate(1.5 - abs(radius - RIM_RADIUS) / width * 1.5);
    return finish.hub < RIM_RADIUS - 0.1 ? (down - up) * STEP / width : 0.0;
}

vec3 shade() {
    vec3 to_eye = frame.perspective != 0.0 ? normalize(-surface.position) : vec3(0.0, 0.0, 1.0);
    float radius = length(surface.outward);
    vec3 outward = surface.outward / max(radius, 1e-9);
    float face = radius > 0.0 ? 1.0 : 0.0;
    vec3 normal = normalize(surface.normal + outward * (0.7 * relief(radius, fwidth(radius))));
    vec3 reflected = reflect(-to_eye, normal);
    float blur = 0.03 + finish.roughness * finish.roughness;

    vec3 light = vec3(0.05, 0.055, 0.07) + 0.16 * smoothstep(-0.5, 1.0, reflected.y);
    light += KEY_COLOR * (0.16 * saturate(dot(normal, KEY)) +
                          1.5 * lobe(1.0 - dot(reflected, KEY), 2.0 * blur));
    light += RIM_COLOR * lobe(1.0 - dot(reflected, RIM), 2.0 * blur);

    // The lathe's circular grooves smear each light into a streak through the axis.
    vec3 groove = cross(surface.normal, outward);
    float key = dot(groove, normalize(KEY + to_eye)), rim = dot(groove, normalize(RIM + to_eye));
    light += face * (0.62 * KEY_COLOR * lobe(key * key, 0.3 * blur) +
                     0.26 * RIM_COLOR * lobe(rim * rim, 0.4 * blur));

    float grazing = 1.0 - saturate(dot(normal, to_eye));
    grazing *= grazing;
    float recess = face * step(finish.hub, radius) * smoothstep(0.86, 0.82, radius);
    return light * mix(finish.color, vec3(1.0), 0.02 + 0.5 * grazing * grazing) *
           (1.0 - 0.35 * recess);
}

void main() {
    float view_distance = -surface.position.z;
    vec3 color = shade() * frame.pre_exposure;
    if (HAS(KS_FOGGED))
        color = mix(frame.fog.rgb, color, exp(-frame.fog.w * max(view_distance, 0.0)));
    result = vec4(min(color, 60000.0), 1.0);
#ifdef BEHIND_HOST
    int mask = 0;
    for (int quarter = 0; quarter < 4; quarter++)
        mask |= int(view_distance <= host_distance(ivec2(gl_FragCoord.xy), quarter)) << quarter;
    gl_SampleMask[0] = mask;
#endif
}
