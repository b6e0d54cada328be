// The fragment that a hit makes. Needs READS_TABLE and READS_TEXTURES.
#ifndef SHADE_GLSL
#define SHADE_GLSL

#include "raster/blend.glsl"
#include "raster/quad.glsl"
#include "raster/texture.glsl"
#ifdef MATERIALS
#include "raster/material.glsl"
#endif

bool is_oriented(uint flags) {
    return HAS(KS_FLAT) || HAS(KS_ORIENTED) && any_of(flags, KS_ORIENTED);
}

ks_finish finish_of(uint flags, uint cell) {
    return HAS(KS_SOFT) && any_of(flags, KS_DETAILED) ? load_finish(table_cells, cell) : PLAIN;
}

// Silk: a thin middle, bright hems, and threads that fade out before they could shimmer. The hems
// go as the eighth power, and are averaged over the pixel.
float silk(float across, float radius) {
    float pixel = 1.0 / max(radius, 1e-3);
    vec2 ends = clamp(clamp(across, -1.0, 1.0) + vec2(-0.5, 0.5) * max(pixel, 1e-3), -1.0, 1.0);
    vec2 cubes = ends * ends * ends, ninths = cubes * cubes * cubes;
    const vec2 THREADS = vec2(2.3, 5.9);
    vec2 waves = abs(fract(across * THREADS + 0.3) - 0.5) - 0.25;
    return 0.5 + dot(waves, clamp(1.0 - 2.5 * pixel * THREADS, 0.0, 1.0)) * 0.7 +
           0.5 * (ninths.y - ninths.x) / (ends.y - ends.x);
}

// The mean over the pixel of the light that falls on a tube. It is lit on one side of a line, and
// the lit part of the pixel is sampled at two places, which are exact for the whole width.
float tube_light(Hit hit, float gap) {
    vec2 window =
        clamp((gap + vec2(-0.5, 0.5)) / max(hit.radius, 1e-6), vec2(-1.0), vec2(0.999, 1.0));
    window = hit.light_out < 0.0 ? -window.yx : window;
    float dark = -hit.light_z *
                 inversesqrt(hit.light_out * hit.light_out + hit.light_z * hit.light_z + 1e-20);
    vec2 lit = max(window, dark), at = LERP(lit.x, lit.y, vec2(0.19, 0.81));
    vec2 cosines = abs(hit.light_out) * at + hit.light_z * sqrt(max(1.0 - at * at, 0.0));
    return 0.5 * max(cosines.x + cosines.y, 0.0) * (lit.y - lit.x) / max(window.y - window.x, 1e-9);
}

// Too few pixels sample a small head for its sum to be steady. It becomes a square, which has the
// same light wherever it lies. The pixel's filter adds a little to a round one.
float head_cover(Hit hit, float softness, float round) {
    float light = disc_light(hit.radius, softness), half_side = 0.5 * sqrt(light);
    float square = flat_mean(abs(hit.along), half_side) * flat_mean(abs(hit.across), half_side);
    return LERP(square, round * light / (light + PI / 12.0), saturate(hit.radius / 1.5 - 1.0));
}

// `hazy` is as in texture_color.
Fragment shade(Hit hit, ks_finish finish, uint flags, bool oriented, float hazy) {
    Fragment f =
        Fragment(vec4(hit.r, hit.g, hit.b, hit.a), hit.cover, hit.cover, hit.view_distance);
    if (!HAS(KS_SOFT))
        return f;
    bool head = !oriented && is_head(flags);
    float gap = length(vec2(hit.along, hit.across)), softness = head ? hit.u : finish.softness;
    Profile profile = blurred_line(hit.radius, softness, hit.blur);
    float cover = soft_mean(gap, profile.radius, profile.softness) * profile.gain;
    if (oriented) {
        float soften = softness > 0.0 ? cover / max(flat_mean(gap, hit.radius), 1e-9) : 1.0;
        f.area = hit.kept * soften;
        f.cover *= soften;
    } else {
        f.area = f.cover = (head ? head_cover(hit, softness, cover) : cover) * hit.kept;
    }

    // Its pattern and its shading are stretched over any blur.
    float shrink = hit.radius / profile.radius, across = hit.across / profile.radius;
    float radius = hit.radius / blur_square(hit.blur);
    if (HAS(KS_SHADED)) {
        if (!oriented && finish.lighting > 0.0) {
            gap *= shrink;
            f.color.rgb *= 1.0 + finish.lighting * tube_light(hit, gap);
            f.view_distance -= sqrt(max(hit.radius * hit.radius - gap * gap, 0.0)) * hit.pixel;
        }
        f.color.rgb *= max(LERP(1.0, silk(across, radius), finish.sheen), 0.0);
    }
    if (HAS(KS_TEXTURED)) {
        across = LERP(across, sign(across) * gap / profile.radius, hazy);
        vec4 pattern = vec4(hit.u, 0.5 + 0.5 * across, hit.u_rate, 0.5 / max(radius, 1e-3));
        f.color *= texture_color(finish, pattern.xy, pattern.zw, hit.age, hazy);
#ifdef MATERIALS
        if (any_of(flags, KS_PAINTED) && f.area > 0.0)
            f.color = paint(f.color, hit, finish, oriented, pattern, hazy);
#endif
    }
    f.view_distance -= finish.depth_bias;
    return f;
}

#endif
