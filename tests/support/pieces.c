#include "support/pieces.h"

typedef struct placing {
    pieces result;
    vec3 position;
    quat turn;
} placing;

static void place(void *user, const double *outline, uint32_t count) {
    placing *to = user;
    pieces *p = &to->result;
    assert_ok(KS_RESERVE(&p->env, p->list, p->list.count + 1));
    assert_ok(KS_RESERVE(&p->env, p->corners, p->corners.count + count));
    box3 bounds = box3_empty();
    for (size_t i = 0; i < count; i++) {
        const vec3 own = {outline[2 * i], outline[2 * i + 1], 0};
        const vec3 corner = vec3_add(to->position, quat_rotate(to->turn, own));
        p->corners.items[p->corners.count++] = corner;
        bounds = box3_with(bounds, corner);
    }
    p->list.items[p->list.count++] =
        (piece){p->corners.count - count, count, box3_center(bounds), box3_radius(bounds)};
}

pieces pieces_of(const ks_gear_desc *desc, double time) {
    placing to = {
        .position = {desc->position[0], desc->position[1], 0},
        .turn = quat_about((vec3){0, 0, 1}, ks_radians(desc->phase + desc->speed * time)),
    };
    assert_ok(ks_gear_get_pieces(&test_host, desc, place, &to));
    return to.result;
}

void pieces_free(pieces *p) {
    ks_free(&p->env, p->list.items);
    ks_free(&p->env, p->corners.items);
}

/* Two convex outlines are apart if one has an edge that the other lies wholly outside. */
static double depth_past_edges(const vec3 *a, size_t a_count, const vec3 *b, size_t b_count) {
    double least = HUGE_VAL;
    for (size_t i = 0; i < a_count; i++) {
        const vec3 along = vec3_unit(vec3_sub(a[(i + 1) % a_count], a[i]));
        double depth = -HUGE_VAL;
        for (size_t k = 0; k < b_count; k++)
            depth = KS_MAX(depth, vec3_cross(along, vec3_sub(b[k], a[i])).z);
        least = KS_MIN(least, depth);
    }
    return least;
}

double piece_overlap(const pieces *a, size_t i, const pieces *b, size_t j) {
    const piece *p = &a->list.items[i], *q = &b->list.items[j];
    if (vec3_distance(p->center, q->center) > p->radius + q->radius)
        return -HUGE_VAL;
    const vec3 *ps = &a->corners.items[p->first], *qs = &b->corners.items[q->first];
    return fmin(depth_past_edges(ps, p->count, qs, q->count),
                depth_past_edges(qs, q->count, ps, p->count));
}

double gear_overlap(const ks_gear_desc *a, const ks_gear_desc *b, double time) {
    pieces p = pieces_of(a, time), q = pieces_of(b, time);
    DEFAULTS(ks_gear_mass, mass);
    assert_ok(ks_gear_get_mass(&test_host, b, &mass));
    const vec3 axis = {b->position[0], b->position[1], 0};
    double most = -HUGE_VAL;
    for (size_t i = 0; i < p.list.count; i++) {
        const piece *near = &p.list.items[i];
        if (vec3_distance(near->center, axis) <= near->radius + mass.outer_radius)
            for (size_t j = 0; j < q.list.count; j++)
                most = fmax(most, piece_overlap(&p, i, &q, j));
    }
    pieces_free(&p);
    pieces_free(&q);
    return most;
}
