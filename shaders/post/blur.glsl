// One step of the bloom's pyramid. Going down, it blurs and halves a level. Going up (variant 1),
// it mixes a level with the blurred sum of all the coarser ones.
layout(constant_id = 0) const uint RISING = 0u;
layout(push_constant) uniform Push {
    vec4 used; // texels of the fine level and of the coarse, whose images may be larger
    float coarse_share;
    float fine_reach; // going up: the first level is of sharp squares, which must not show
};
layout(binding = 0) uniform sampler2D fine;
layout(binding = 1) uniform sampler2D coarse;

// `place` is in the level's own texels.
vec4 blurred(sampler2D level, vec2 size, vec2 place, float reach) {
    vec2 texel = 1.0 / vec2(textureSize(level, 0));
    vec4 at = min(place.xyxy + vec4(-reach, -reach, reach, reach), size.xyxy - 0.5) * texel.xyxy;
    return 0.25 * (textureLod(level, at.xy, 0.0) + textureLod(level, at.zy, 0.0) +
                   textureLod(level, at.xw, 0.0) + textureLod(level, at.zw, 0.0));
}

vec4 next_level(vec2 place) {
    return RISING != 0u ? mix(blurred(fine, used.xy, place, fine_reach),
                              blurred(coarse, used.zw, 0.5 * place, 0.5), coarse_share)
                        : blurred(fine, used.xy, 2.0 * place, 0.8);
}
