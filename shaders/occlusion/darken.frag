#version 450
// Averages what horizon.frag found over a block of pixels on one surface, and darkens the
// gears by it. At an edge that is the mean over the pixel's samples.
#include "common/bindings.glsl"

READS_FRAME;
READS_PUSH(ks_occlusion, occlusion);
READS_HOST_DEPTH;
READS_GEAR_DEPTH;
layout(binding = KS_BIND_TEXTURE) uniform sampler2D horizons;
layout(location = 0) out vec4 result;

#include "post/gear_depth.glsl"

const float SAME_SURFACE = 6.0; // pixels of depth

void main() {
    ivec2 pixel = whole_pixel(floor(gl_FragCoord.xy));
    vec4 distances = vec4(gear_distance(pixel, 0));
    if (HAS(KS_GEAR_SAMPLES))
        distances.yzw =
            vec3(gear_distance(pixel, 1), gear_distance(pixel, 2), gear_distance(pixel, 3));
    vec4 covered = vec4(lessThan(distances, vec4(NOWHERE)));
    result = vec4(0.0);
    if (covered == vec4(0.0))
        return;

    float nearest = -largest(max(-distances.xy, -distances.zw));
    float sharpness = 1.0 / (SAME_SURFACE * pixel_size(nearest));
    vec4 lost = vec4(0.0), weights = vec4(0.0);
    UNROLLED (i, 16u) {
        ivec2 other = clamp(pixel + ivec2(i % 4u, i / 4u) - 2, ivec2(0), ivec2(screen_size()) - 1);
        vec2 found = texelFetch(horizons, other, 0).xy;
        vec4 apart = min(abs(distances - found.y) * sharpness, 100.0);
        apart *= apart;
        vec4 weight = 1.0 / (1.0 + apart * apart);
        lost += found.x * weight;
        weights += weight;
    }
    vec4 kept = pow(max(1.0 - lost / weights, 1e-3), vec4(occlusion.strength));
    result.a = 1.0 - dot(kept, covered) / dot(covered, covered);
    if (HAS(KS_FOGGED)) // what lies before a gear is not shaded
        result.rgb = frame.fog.rgb * ((1.0 - exp(-frame.fog.w * max(nearest, 0.0))) * result.a *
                                      dot(covered, vec4(0.25)));
}
