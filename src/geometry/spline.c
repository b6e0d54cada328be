#include "geometry/spline.h"

#include "schema/schema.h"

void ks_spline_desc_init(ks_spline_desc *desc, size_t struct_size) {
    ks_schema_init(&ks_spline_schema, desc, struct_size);
}

/* The first point that differs from point `index`, stepping by `step`; that point if none does. */
static vec3 distinct_neighbour(const ks_spline *spline, uint32_t index, int step) {
    const int64_t count = spline->point_count;
    const vec3 own = spline->points[index];
    for (int64_t k = 1; k < count; k++) {
        const int64_t at = index + k * step;
        if (!spline->closed && (at < 0 || at >= count))
            break;
        const vec3 other = spline->points[(at + count) % count];
        if (!vec3_equal(other, own))
            return other;
    }
    return own;
}

static ks_cubic make_span(const ks_spline *spline, uint32_t span) {
    const vec3 *points = spline->points;
    if (spline->curve == KS_CURVE_BEZIER) {
        const vec3 *p = &points[(size_t)3 * span];
        return (ks_cubic){{p[0], p[1], p[2], points[(3 * span + 3) % spline->point_count]}};
    }
    const uint32_t next = (span + 1) % spline->point_count;
    if (spline->curve == KS_CURVE_LINEAR || vec3_equal(points[span], points[next]))
        return ks_cubic_line(points[span], points[next]);
    return ks_cubic_smooth(distinct_neighbour(spline, span, -1), points[span], points[next],
                           distinct_neighbour(spline, next, 1));
}

/* Quadrature needs a smooth speed, and at a hairpin the speed has a corner. So halve the interval
 * until the velocity changes little across it. */
static double arc_length(const ks_cubic *span, double from, double to) {
    const double middle = (from + to) / 2;
    const vec3 velocity = ks_cubic_velocity(span, middle);
    const double change = fmax(vec3_distance(ks_cubic_velocity(span, from), velocity),
                               vec3_distance(ks_cubic_velocity(span, to), velocity));
    if (change <= vec3_length(velocity) / 4 || to - from < 1e-6)
        return ks_cubic_length(span, from, to);
    return arc_length(span, from, middle) + arc_length(span, middle, to);
}

static void measure(ks_spline *spline) {
    double *distance = spline->distances;
    for (uint32_t span = 0; span < spline->span_count; span++) {
        spline->spans[span] = make_span(spline, span);
        for (int step = 0; step < KS_SPLINE_STEPS; step++, distance++)
            distance[1] =
                distance[0] + arc_length(&spline->spans[span], (double)step / KS_SPLINE_STEPS,
                                         (double)(step + 1) / KS_SPLINE_STEPS);
    }
}

static ks_result check_point(const ks_env *env, uint32_t index, const double position[3]) {
    if (vec3_in_range(vec3_load(position)))
        return KS_OK;
    return KS_INVALID(env, "spline point %u is (%g, %g, %g); coordinates must be within %g", index,
                      position[0], position[1], position[2], KS_HUGE);
}

static ks_result build(ks_spline *spline, const ks_spline_desc *given) {
    ks_env *env = &spline->env;
    ks_spline_desc desc;
    KS_TRY(ks_schema_read(&ks_spline_schema, env, given, &desc));
    const uint32_t count = desc.point_count;
    if (!desc.points || count < 1 || count > 1 << 24)
        return KS_INVALID(env, "a spline needs from 1 to %d points", 1 << 24);
    const uint32_t steps = desc.closed ? count : count - 1;
    if (desc.curve == KS_CURVE_BEZIER && (steps % 3 != 0 || steps == 0))
        return KS_INVALID(env, "%s Bezier spline needs %s points, not %u",
                          desc.closed ? "a closed" : "an open",
                          desc.closed ? "3, 6, 9, ..." : "4, 7, 10, ...", count);

    spline->curve = desc.curve;
    spline->closed = desc.closed;
    spline->point_count = count;
    spline->span_count = desc.curve == KS_CURVE_BEZIER ? steps / 3 : KS_MAX(steps, 1);
    spline->points = ks_alloc(env, count, sizeof(vec3));
    spline->spans = ks_alloc(env, spline->span_count, sizeof(ks_cubic));
    spline->distances =
        ks_alloc(env, (size_t)spline->span_count * KS_SPLINE_STEPS + 1, sizeof(double));
    if (!spline->points || !spline->spans || !spline->distances)
        return KS_ERROR_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        KS_TRY(check_point(env, i, &desc.points[(size_t)3 * i]));
        spline->points[i] = vec3_load(&desc.points[(size_t)3 * i]);
    }
    measure(spline);
    return KS_OK;
}

ks_result ks_spline_create(const ks_host *host, const ks_spline_desc *desc, ks_spline **spline) {
    void *made;
    KS_TRY(ks_object_create(host, sizeof(ks_spline), &made));
    const ks_result result =
        spline ? build(made, desc) : KS_INVALID(made, "ks_spline_create: spline is null");
    if (result == KS_OK)
        *spline = made;
    else
        ks_spline_destroy(made);
    return result;
}

void ks_spline_destroy(ks_spline *spline) {
    if (!spline)
        return;
    ks_free(&spline->env, spline->points);
    ks_free(&spline->env, spline->spans);
    ks_free(&spline->env, spline->distances);
    ks_object_destroy(spline);
}

ks_result ks_spline_move(ks_spline *spline, uint32_t index, const double position[3]) {
    KS_REQUIRE(NULL, spline);
    KS_REQUIRE(&spline->env, position);
    if (index >= spline->point_count)
        return KS_INVALID(&spline->env, "a spline of %u points has no point %u",
                          spline->point_count, index);
    KS_TRY(check_point(&spline->env, index, position));
    spline->points[index] = vec3_load(position);
    measure(spline);
    return KS_OK;
}

double ks_spline_length(const ks_spline *spline) {
    return spline ? spline->distances[(size_t)spline->span_count * KS_SPLINE_STEPS] : 0;
}

/* The first step with any length that ends at or beyond `distance`. */
static size_t find_step(const ks_spline *spline, double distance) {
    size_t low = 0, high = (size_t)spline->span_count * KS_SPLINE_STEPS - 1;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        const double end = spline->distances[middle + 1];
        if (end < distance || end == 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The parameter in [from, to] that lies `length` beyond `from`: Newton's method, kept inside a
 * shrinking bracket because the speed may vanish. */
static double invert_length(const ks_cubic *span, double from, double to, double length,
                            double step_length) {
    double low = from, high = to;
    double s = from + (to - from) * length / step_length;
    for (int i = 0; i < 40; i++) {
        const double excess = arc_length(span, from, s) - length;
        if (fabs(excess) <= 1e-11 * step_length)
            break;
        *(excess > 0 ? &high : &low) = s;
        const double speed = vec3_length(ks_cubic_velocity(span, s));
        const double next = speed > 0 ? s - excess / speed : low;
        s = next > low && next < high ? next : (low + high) / 2;
    }
    return s;
}

ks_result ks_spline_evaluate(const ks_spline *spline, double u, double position[3],
                             double tangent[3]) {
    KS_REQUIRE(NULL, spline);
    if (!isfinite(u))
        return KS_INVALID(&spline->env, "ks_spline_evaluate: u is %g", u);
    const double distance =
        (spline->closed ? ks_fract(u) : ks_clamp(u, 0, 1)) * ks_spline_length(spline);
    const size_t step = find_step(spline, distance);
    const ks_cubic *span = &spline->spans[step / KS_SPLINE_STEPS];
    const double start = spline->distances[step];
    const double step_length = spline->distances[step + 1] - start;
    double s = (double)(step % KS_SPLINE_STEPS) / KS_SPLINE_STEPS;
    if (step_length > 0)
        s = invert_length(span, s, s + 1.0 / KS_SPLINE_STEPS, distance - start, step_length);
    if (position)
        vec3_store(ks_cubic_position(span, s), position);
    if (tangent)
        vec3_store(ks_cubic_tangent(span, s), tangent);
    return KS_OK;
}
