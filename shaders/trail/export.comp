#version 450
// The live part of every span, in even steps and in eye space.
#include "trail/sheet.glsl"

#include "common/export.glsl"

// On the screen a stroke needs no side vector. In the world it is square to the line of sight.
vec3 facing_side(Span span, Sheet sheet, vec3 point, float s) {
    vec3 sight =
        frame.perspective != 0.0 ? unit_or(point, frame.to_clip[2].xyz) : frame.to_clip[2].xyz;
    vec3 own = tangent_at(span.curve, s);
    vec3 tangent = normalize(own + LERP(sheet.mitre0, sheet.mitre1, s));
    return mitred(nearest_side(cross(tangent, sight), tangent), own);
}

void main() {
    uint index = min(item_index() / batch.ring, batch.track_count - 1u),
         knot = item_index() % batch.ring;
    Track track = load_track(index);
    Span span = load_span(index * batch.ring + knot);
    Sheet sheet = sheet_of(span);
    uint corner = vertex_index() % 4u, rib = vertex_index() / 4u + corner / 2u,
         steps = item_size / 4u;
    float s =
        rib == steps ? span.live.y : LERP(span.live.x, span.live.y, float(rib) / float(steps));

    Style style = style_at(span, s);
    vec3 point = position_at(span.curve, s);
    vec3 side = HAS(KS_SHEET) ? side_at(span, sheet, s) : facing_side(span, sheet, point, s);
    float half_width = world_half_width(style.half_width, clip_vector(point).z);
    put(point + side * (corner == 1u || corner == 2u ? half_width : -half_width),
        unit_or(cross(side, tangent_at(span.curve, s)), vec3(0.0, 0.0, 1.0)),
        vec4(style.color.rgb / max(style.color.a, 1e-30), style.color.a), span.trail,
        knot >= track.first && knot < track.last && span.live.y > span.live.x);
}
