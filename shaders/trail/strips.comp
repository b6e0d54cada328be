#version 450
// One invocation for each job, of one span: writes it into a host's buffer, as part of one
// triangle strip. It repeats its first and last vertex, so that only empty triangles join it to the
// next.
#include "common/bindings.glsl"

layout(local_size_x = KS_GROUP) in;
READS_FRAME;
READS_PASS(ks_trail_pass);
READS_PUSH(ks_strip_range, range);
READS_SCENE;
READS_BATCHES;
USES_TRAIL_WORK;
READS_SECTIONS;
USES_JOBS;
layout(binding = KS_BIND_COUNTERS) buffer Report {
    uint dropped;
};
layout(binding = KS_BIND_OUTPUT) buffer Strips { // ks_strips_header and ks_strip_vertex
    uvec4 draw, wanted, unused[2];
    uvec4 cells[];
};

#include "trail/jobs.glsl"
#include "trail/solid.glsl"
#include "trail/tessellate.glsl"

void put_vertex(uint index, Cut cut, float v) {
    vec3 position = range.eye + (cut.middle + cut.to_edge * (2.0 * v - 1.0));
    cells[4u * index] = floatBitsToUint(vec4(position, cut.look.age));
    cells[4u * index + 1u] = uvec4(floatBitsToUint(cut.normal), track.trail);
    cells[4u * index + 2u] = floatBitsToUint(cut.color);
    cells[4u * index + 3u] =
        floatBitsToUint(vec4(cut.look.uw.x, v, cut.look.uw.y, cut.look.age * style.lifetime));
}

// Whatever finds room comes before whatever does not, so the strip has no holes.
void put_span(Plan plan) {
    uint count = 2u * uint(plan.body) + 4u;
    uint first = wanted.x < 1u << 31 ? atomicAdd(wanted.x, count) : 1u << 31;
    if (first + count <= range.room) {
        atomicMax(draw.x, first + count);
        draw.y = 1u;
        uint i = 0u;
        do {
            uint own = clamp(i, 1u, count - 2u) - 1u;
            float s = rib_parameter(plan, plan.lead + int(own / 2u));
            put_vertex(first + i, cut_at(plan.span, plan.sweep, s), float(own % 2u));
        } while (++i < count);
    } else {
        atomicAdd(dropped, count);
    }
}

// Not all that select.comp lists has bounds that it could cull by.
bool is_in_view(Span span) {
    Cubic c = span.curve;
    vec4 center = vec4(position_at(c, 0.5), 1.0);
    float radius = length(c.leg0) + length(c.leg1) + length(c.leg2);
    radius += 2.0 * world_half_width(largest(span.half_widths) * style.widening,
                                     clip_vector(center.xyz).z + radius);
    return SPHERE_IN_VIEW(frame.cull, center, radius);
}

void main() {
    if (invocation_number() >= work.small.w)
        return;
    Job job = load_job(invocation_number());
    open_section(job.batch, job.section);
    Plan plan = plan_span(load_span(track.first_slot + job.start, load_variety()));
    plan.sweep = sweep_of(plan.span);
    if (plan.span.live.y > plan.span.live.x && is_in_view(plan.span))
        put_span(plan);
}
