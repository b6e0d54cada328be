#include "scene/generated.h"

#include "geometry/frame.h"
#include "scene/track.h"
#include "schema/schema.h"

enum {
    MAX_SPANS = 4096,
    BLOCK = 16, /* spans between the anchors of a rotation-minimising frame or a tiled texture */
};

void ks_wander_init(ks_wander *wander, size_t struct_size) {
    ks_schema_init(&ks_wander_schema, wander, struct_size);
}

static ks_cubic span_between(ks_waypoint from, ks_waypoint to) {
    return (ks_cubic){{from.position, vec3_add(from.position, from.handle),
                       vec3_sub(to.position, to.handle), to.position}};
}

/* The number of the knot that a trail has last passed. */
static int64_t knot_before(const ks_trail_set *set, uint32_t trail, double time) {
    return (int64_t)floor(ks_clamp(time / set->interval - ks_wander_phase(trail), -4e18, 4e18));
}

static double knot_time(const ks_trail_set *set, uint32_t trail, int64_t k) {
    return ((double)k + ks_wander_phase(trail)) * set->interval;
}

static int64_t modulo(int64_t k, int64_t n) {
    return (k % n + n) % n;
}

static vec3 tangent_of(ks_waypoint knot) {
    return vec3_unit_or(knot.handle, (vec3){1, 0, 0});
}

static vec3 plain_side(const ks_trail_set *set, ks_waypoint knot) {
    const vec3 tangent = tangent_of(knot);
    return ks_side_nearest(vec3_cross(tangent, vec3_unit(vec3_load(set->desc.axis))), tangent);
}

/* An endless path has no start to carry a frame or a texture from. So they are carried from the
 * start of each block of spans, and whatever fails to meet at its end is spread over the block. */
static void carry_through_block(const ks_trail_set *set, uint32_t trail, int64_t k, vec3 *side,
                                double *phase) {
    const int64_t place = modulo(k, BLOCK);
    ks_waypoint from = ks_wander_knot(&set->wander, trail, k - place);
    vec3 carried = plain_side(set, from), tangent = tangent_of(from);
    double length = 0, length_to_knot = 0;
    for (int64_t i = 0; i < BLOCK; i++) {
        if (i == place) {
            *side = carried;
            tangent = tangent_of(from);
            length_to_knot = length;
        }
        const ks_waypoint to = ks_wander_knot(&set->wander, trail, k - place + i + 1);
        const ks_cubic span = span_between(from, to);
        const vec3 middle = vec3_unit_or(ks_cubic_tangent(&span, 0.5), tangent_of(to));
        carried = ks_side_transport(carried, tangent_of(from), middle);
        carried = ks_side_transport(carried, middle, tangent_of(to));
        length += ks_tiling_length(&span);
        from = to;
    }
    const double misfit = ks_side_angle(carried, plain_side(set, from), tangent_of(from));
    *side = ks_side_turn(*side, tangent, misfit * (double)place / BLOCK);
    if (set->desc.texture_length > 0 && length > 0)
        *phase =
            ks_fract(length_to_knot / length * fmax(round(length / set->desc.texture_length), 1));
}

struct ks_anchor ks_generated_anchor(const ks_trail_set *set, uint32_t trail) {
    const vec3 home = ks_wander_home(&set->wander, trail);
    struct ks_anchor anchor = {0};
    vec3_store_floats(home, anchor.place);
    const vec3 rest = vec3_sub(home, vec3_load_floats(anchor.place));
    anchor.bounds = (vec4){(float)rest.x, (float)rest.y, (float)rest.z, (float)set->wander.radius};
    return anchor;
}

void ks_generated_knot(const ks_trail_set *set, uint32_t trail, int64_t k, struct ks_knot *knot,
                       vec4 *handle, struct ks_shape *shape) {
    const ks_waypoint point = ks_wander_knot(&set->wander, trail, k);
    const vec4 home = ks_generated_anchor(set, trail).bounds;
    *knot = ks_knot_pack(vec3_add(point.position, (vec3){home.x, home.y, home.z}), 0, false);
    *handle = (vec4){(float)point.handle.x, (float)point.handle.y, (float)point.handle.z, 0};
    if (!shape)
        return;

    const bool transport = set->desc.facing == KS_FACING_TRANSPORT;
    vec3 side = {0};
    double phase = 0;
    if (transport || set->desc.texture_length > 0)
        carry_through_block(set, trail, k, &side, &phase);
    *shape = (struct ks_shape){0, ks_side_pack(transport ? side : plain_side(set, point)), 1,
                               (float)phase};
}

ks_window ks_generated_window(const ks_trail_set *set, double time) {
    const double tail = ks_clamp((time - set->desc.lifetime) / set->interval, -4e18, 4e18);
    uint32_t low = 0, high = set->trail_count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (ks_wander_phase(set->by_phase[middle]) <= ks_fract(tail))
            low = middle + 1;
        else
            high = middle;
    }
    return (ks_window){(int64_t)floor(tail), low};
}

vec3 ks_generated_position(const ks_trail_set *set, uint32_t trail, double time) {
    const int64_t k = knot_before(set, trail, time);
    const ks_cubic span = span_between(ks_wander_knot(&set->wander, trail, k),
                                       ks_wander_knot(&set->wander, trail, k + 1));
    const double s = ks_clamp((time - knot_time(set, trail, k)) / set->interval, 0, 1);
    return vec3_add(ks_wander_home(&set->wander, trail), ks_cubic_position(&span, s));
}

ks_result ks_generated_build(ks_trail_set *set, ks_env *env, const ks_wander *wander) {
    ks_wander *own = &set->wander;
    KS_TRY(ks_schema_read(&ks_wander_schema, env, wander, own));
    set->source = KS_PATH_GENERATED;
    set->trail_count = own->count;
    set->interval = ks_wander_interval(own);
    const double spans = ceil(set->desc.lifetime / set->interval);
    if (spans > MAX_SPANS)
        return KS_INVALID(env, "lifetime is %g, but at this speed and radius it can be at most %g",
                          set->desc.lifetime, MAX_SPANS * set->interval);
    set->ring = (uint32_t)spans + 2;
    if (own->count)
        set->bounds = box3_around(
            vec3_load(own->center),
            vec3_add_scaled(vec3_load(own->spread), vec3_load(own->scale), own->radius));

    KS_TRY(ks_trail_set_afford_rings(set, env, 2)); /* which a renderer will hold */
    set->by_phase = ks_alloc(env, set->trail_count, sizeof *set->by_phase);
    if (!set->by_phase)
        return KS_ERROR_OUT_OF_MEMORY;
    ks_wander_order(set->trail_count, set->by_phase);
    return KS_OK;
}
