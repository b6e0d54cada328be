// Depth of field, by a thin lens. A blurred line or disc is drawn as a wider and softer one, with
// the same light. Several shaders must get the very same numbers from this.
#ifndef DEFOCUS_GLSL
#define DEFOCUS_GLSL

#include "common/frame.glsl"

// The radius in pixels over which a point is spread. It is negative in front of the focus.
float signed_blur(float view_distance) {
    float z = max(view_distance, frame.near_distance);
    return DEFOCUSED ? clamp(frame.blur_scale * (z - frame.focus) / clip_w(z), -frame.most_blur,
                             frame.most_blur)
                     : 0.0;
}

// The least and the greatest over a range of view distances.
vec2 blur_range(float nearest, float farthest) {
    float front = signed_blur(nearest), back = signed_blur(farthest);
    return vec2(max(max(front, -back), 0.0), max(-front, back));
}

// Pixels beyond a shape that its light may reach.
float blur_margin() {
    return DEFOCUSED ? KS_BLUR_REACH * frame.most_blur : 0.0;
}

// Light that is `gain` inside, and falls as a smoothstep over the outer `softness` of the radius.
struct Profile {
    float radius, softness, gain;
};

// Across a line. Its variance gains that of the lens's disc, a quarter of the blur squared.
Profile blurred_line(float radius, float softness, float blur) {
    precise float edge = softness * radius, middle = radius - 0.5 * edge; // where it is half
    precise float variance =
        middle * middle / 3.0 + edge * edge / 20.0 + 0.25 * blur * blur + 1e-20;
    precise float wide_edge = sqrt(min(edge * edge + 5.0 * blur * blur, 7.5 * variance));
    precise float wide_middle = sqrt(3.0 * variance - 0.15 * wide_edge * wide_edge);
    precise float outer = wide_middle + 0.5 * wide_edge;
    precise Profile profile = Profile(outer, wide_edge / outer, middle / wide_middle);
    return profile;
}

// A quad is blurred by measuring how much it covers of a square that is larger than the pixel.
// This is the side that adds as much variance.
float blur_square(float blur) {
    precise float side = sqrt(1.0 + 3.0 * blur * blur);
    return side;
}

// The area of a disc, times the mean of its profile.
float disc_light(float radius, float softness) {
    return PI * radius * radius * (1.0 - softness + 0.3 * softness * softness);
}

// Whichever is the smaller of the disc and the lens's softens the edge of the other. Their
// variances add up, each a quarter of a `square`.
Profile blurred_disc(float radius, float softness, float blur) {
    float edge = softness * radius, middle = radius - 0.5 * edge;
    float square = middle * middle + 0.25 * edge * edge + blur * blur + 1e-20;
    float wide_edge = min(length(vec2(edge, 2.0 * min(middle, blur))), sqrt(2.0 * square));
    float wide_middle = sqrt(square - 0.25 * wide_edge * wide_edge);
    float outer = wide_middle + 0.5 * wide_edge;
    return Profile(outer, wide_edge / outer,
                   disc_light(radius, softness) / disc_light(outer, wide_edge / outer));
}

#endif
