/* Trails whose knots come from a generator. Each ring holds the knots that the scene's time needs,
 * and only those that a change of time brings in are made. */
#include "geometry/frame.h"
#include "scene/track.h"
#include "schema/schema.h"

enum {
    MAX_SPANS = 4096,
    BLOCK = 16, /* spans between the anchors of a rotation-minimising frame or a tiled texture */
};

#define NO_KNOTS INT64_MIN

void ks_wander_init(ks_wander *wander, size_t struct_size) {
    ks_schema_init(&ks_wander_schema, wander, struct_size);
}

static ks_cubic span_between(ks_knot from, ks_knot to) {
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

static vec3 tangent_of(ks_knot knot) {
    return vec3_unit_or(knot.handle, (vec3){1, 0, 0});
}

static vec3 plain_side(const ks_trail_set *set, ks_knot knot) {
    const vec3 tangent = tangent_of(knot);
    return ks_side_nearest(vec3_cross(tangent, vec3_unit(vec3_load(set->desc.axis))), tangent);
}

/* An endless path has no start to carry a frame or a texture from. So they are carried from the
 * start of each block of spans, and whatever fails to meet at its end is spread over the block. */
static void carry_through_block(const ks_trail_set *set, uint32_t trail, int64_t k, vec3 *side,
                                double *phase) {
    const int64_t place = modulo(k, BLOCK);
    ks_knot from = ks_wander_knot(&set->wander, trail, k - place);
    vec3 carried = plain_side(set, from), tangent = tangent_of(from);
    double length = 0, length_to_knot = 0;
    for (int64_t i = 0; i < BLOCK; i++) {
        if (i == place) {
            *side = carried;
            tangent = tangent_of(from);
            length_to_knot = length;
        }
        const ks_knot to = ks_wander_knot(&set->wander, trail, k - place + i + 1);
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

static void make_knot(const ks_track *track, uint32_t trail, uint32_t number, int64_t k) {
    const ks_trail_set *set = track->set;
    const ks_knot knot = ks_wander_knot(&set->wander, trail, k);
    const vec3 place =
        vec3_add(vec3_sub(ks_wander_home(&set->wander, trail), track->anchor), knot.position);
    const vec3 points[] = {vec3_sub(place, knot.handle), place, vec3_add(place, knot.handle)};
    ks_track_put_bezier(track, number, points, 0);
    if (!track->page->shapes.cells)
        return;

    const bool transport = set->desc.facing == KS_FACING_TRANSPORT;
    vec3 side = {0};
    double phase = 0;
    if (transport || set->desc.texture_length > 0)
        carry_through_block(set, trail, k, &side, &phase);
    ks_cell *shape = ks_store_edit(&track->page->shapes, ks_track_slot(track, number));
    shape->u[1] = ks_side_pack(transport ? side : plain_side(set, knot));
    shape->f[3] = (float)phase;
}

static void move_ring(ks_trail_set *set, uint32_t trail, int64_t first) {
    const int64_t held = set->first_knots[trail];
    const vec3 home = ks_wander_home(&set->wander, trail);
    ks_track track = ks_track_of_trail(set, trail);
    ks_track_set_anchor(&track, home, knot_time(set, trail, first));
    track.oldest = (uint32_t)modulo(first, set->ring);
    track.count = set->ring;
    ks_track_save_ring(&track);
    if (held == NO_KNOTS) {
        ks_cell *sphere = ks_track_edit(&track, KS_TRACK_SPHERE);
        vec3_store_floats(vec3_sub(home, track.anchor), sphere->f);
        sphere->f[3] = (float)set->wander.radius;
    }
    for (uint32_t i = 0; i < set->ring; i++)
        if (first + i < held || first + i >= held + set->ring)
            make_knot(&track, trail, i, first + i);
    set->first_knots[trail] = first;
}

void ks_generated_advance(ks_trail_set *set, double time) {
    for (uint32_t trail = 0; trail < set->trail_count; trail++) {
        const int64_t first = knot_before(set, trail, time - set->desc.lifetime);
        if (first != set->first_knots[trail])
            move_ring(set, trail, first);
    }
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
    set->source = KS_SOURCE_GENERATED;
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

    KS_TRY(ks_trail_set_add_rings(set, env));
    set->first_knots = ks_alloc(env, set->trail_count, sizeof *set->first_knots);
    if (!set->first_knots)
        return KS_ERROR_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < set->trail_count; i++)
        set->first_knots[i] = NO_KNOTS;
    return KS_OK;
}
