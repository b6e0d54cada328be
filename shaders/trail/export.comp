#version 450
// The live part of every span, in even steps and in eye space.
#include "common/bindings.glsl"

layout(local_size_x = KS_GROUP) in;
READS_FRAME;
READS_PUSH(ks_export_range, range);
READS_SCENE;
READS_BATCHES;
READS_SECTIONS; // declared only: nothing is merged here
WRITES_EXPORT;

#include "common/export.glsl"
#include "trail/oriented.glsl"

// On the screen a stroke needs no side vector. In the world it is square to the line of sight.
vec3 facing_side(Span span, Sweep sweep, vec3 point, float s) {
    vec3 own = tangent_at(span.curve, s);
    vec3 tangent = normalize(own + LERP(sweep.mitre0, sweep.mitre1, s));
    return mitred(nearest_side(cross(tangent, line_of_sight(point)), tangent), own);
}

void main() {
    uint own = item_index() % range.section_items;
    open_section(0u, min(item_index(), range.last_item) / range.section_items);
    uint knot = track.first_slot + own;
    Span span = load_span(wrapped(track.oldest + min(knot, track.ring - 1u)), load_variety());
    Sweep sweep = sweep_of(span);
    uint corner = vertex_index() % 4u, rib = vertex_index() / 4u + corner / 2u,
         steps = range.item_size / 4u;
    float s =
        rib == steps ? span.live.y : LERP(span.live.x, span.live.y, float(rib) / float(steps));

    Look look = look_at(span, s);
    vec3 point = position_at(span.curve, s);
    vec3 side = HAS(KS_ORIENTED) ? side_at(span, sweep, s) : facing_side(span, sweep, point, s);
    float half_width = world_half_width(look.half_width, clip_vector(point).z);
    put(point + side * (corner == 1u || corner == 2u ? half_width : -half_width),
        unit_or(cross(side, tangent_at(span.curve, s)), vec3(0.0, 0.0, 1.0)),
        vec4(look.color.rgb / max(look.color.a, 1e-30), look.color.a), track.trail,
        knot >= track.first && knot < track.last && span.live.y > span.live.x);
}
