#version 450
// Makes the glowing head that is on each span: one soft disc, as a segment of no length.
#define HEADS true
#include "trail/emitter.glsl"

#include "trail/emit.glsl"

int draw_span(uint slot, uint strand_number, Variety variety, int index) {
    Span span = load_head_span(slot, variety);
    enter_strand(span, strand_number);
    float s = span.live.x, weight = weight_at(span, s);
    Look look = look_at(span, s, 0.0);
    vec3 point = project(position_at(span.curve, s) + stray_from(span, s).place);
    bool shows = LERP(span.ages.x, span.ages.y, s) < style.lifetime && weight > 0.0 &&
                 point.z >= frame.near_distance && point.z <= frame.far_distance;

    // It is blurred here, as a disc, and not in its pixels, as a line.
    Profile disc = blurred_disc(clip_radius(look.half_width, point.z) / clip_w(point.z), 1.0,
                                abs(signed_blur(point.z)));
    uint flags = common_flags() | KS_FIRST | KS_LAST | KS_ROUND_FIRST | KS_ROUND_LAST;
    vec4 color = look.color * disc.gain * (blend_of(flags) == BLEND_ADD ? weight : 1.0);
    vec2 place = on_screen(point);
    uvec2 light = pack_color(color.rgb);
    float reach = disc.radius + 0.25; // the corners of a small one
    emit(Piece(ks_segment(place.x, place.y, place.x, place.y, reach, reach, point.z, point.z,
                          light.x, light.y, light.x, light.y),
               ks_detail(color.a, color.a, disc.softness, disc.softness, disc.radius, 0.0,
                         disc.radius, 0.0, 0.0, 0.0, 0u, 0u, 0.0, 0.0,
                         packHalf2x16(vec2(blend_of(flags) == BLEND_ADD ? 1.0 : weight)),
                         batch.finish),
               NO_EXTRA, flags, vec2(0.0),
               shows && color.a > 0.0 && is_finite(place.x + place.y + reach)),
         0, 1);
    return 0;
}
