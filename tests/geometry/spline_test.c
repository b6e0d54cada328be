/* Splines, against their definitions and against polylines of many short chords. */
#include "support/check.h"

static const double uneven[][3] = {{0, 0, 0}, {1, 0, 0}, {1.5, 0.5, 0}, {10, 1, 0}, {10, 8, 0}};

static ks_result try_spline(const void *points, size_t count, ks_curve curve, bool closed,
                            ks_spline **spline) {
    DEFAULTS(ks_spline_desc, desc);
    desc.points = points;
    desc.point_count = (uint32_t)count;
    desc.curve = curve;
    desc.closed = closed;
    return ks_spline_create(&test_host, &desc, spline);
}

static ks_spline *make(const void *points, size_t count, ks_curve curve, bool closed) {
    ks_spline *spline = NULL;
    assert_ok(try_spline(points, count, curve, closed, &spline));
    return spline;
}

static vec3 position(const ks_spline *spline, double u) {
    double out[3];
    assert_ok(ks_spline_evaluate(spline, u, out, NULL));
    return vec3_load(out);
}

static vec3 tangent(const ks_spline *spline, double u) {
    double out[3];
    assert_ok(ks_spline_evaluate(spline, u, NULL, out));
    return vec3_load(out);
}

/* Speed comes from chords too short to cut a bend, and length from a polyline. */
static void assert_steady(const ks_spline *spline) {
    const int steps = 4000;
    const double length = ks_spline_length(spline), du = 1e-7;
    double polyline = 0;
    for (int i = 0; i < steps; i++) {
        const double u = (i + 0.37) / steps;
        const vec3 chord = vec3_sub(position(spline, u + du), position(spline, u));
        assert_near(vec3_length(chord) / du / length, 1, 0.005);
        assert_near_vec3(vec3_unit(chord), tangent(spline, u + du / 2), 1e-3);
        polyline += vec3_distance(position(spline, (double)i / steps),
                                  position(spline, (double)(i + 1) / steps));
    }
    assert_near(polyline / length, 1, 0.002);
}

TEST(speed_is_steady_between_uneven_knots) {
    for (int closed = 0; closed < 2; closed++) {
        ks_spline *spline = make(uneven, KS_COUNT(uneven), KS_CURVE_SMOOTH, closed);
        assert_steady(spline);
        ks_spline_destroy(spline);
    }
}

TEST(speed_is_steady_on_random_splines) {
    for (uint64_t seed = 0; seed < 60; seed++) {
        uint64_t random = seed;
        const ks_curve curve = (ks_curve)(seed % 3);
        const bool closed = seed % 2, flat = seed % 4 < 2;
        double points[10][3] = {{0}};
        for (size_t i = 1; i < KS_COUNT(points); i++) {
            const double stride = pow(10, ks_random_between(&random, -1.5, 1.5));
            for (int k = 0; k < (flat ? 2 : 3); k++)
                points[i][k] = points[i - 1][k] + stride * ks_random_between(&random, -1, 1);
        }
        ks_spline *spline = make(points, closed ? 9 : 10, curve, closed);
        assert_steady(spline);
        ks_spline_destroy(spline);
    }
}

/* Barry and Goldman's pyramid, with knots spaced by the root of the distance. */
static vec3 catmull_rom(const double (*points)[3], double s) {
    double knots[4] = {0};
    vec3 p[4];
    for (int i = 0; i < 4; i++) {
        p[i] = vec3_load(points[i]);
        knots[i] = i ? knots[i - 1] + sqrt(vec3_distance(p[i - 1], p[i])) : 0;
    }
    const double t = knots[1] + s * (knots[2] - knots[1]);
    for (int i = 0; i < 3; i++)
        p[i] = vec3_mix(p[i], p[i + 1], (t - knots[i]) / (knots[i + 1] - knots[i]));
    for (int i = 0; i < 2; i++)
        p[i] = vec3_mix(p[i], p[i + 1], (t - knots[i]) / (knots[i + 2] - knots[i]));
    return vec3_mix(p[0], p[1], s);
}

TEST(smooth_is_centripetal_catmull_rom) {
    ks_spline *spline = make(uneven, KS_COUNT(uneven), KS_CURVE_SMOOTH, false);
    for (int i = 0; i <= 8; i++) {
        const vec3 expected = catmull_rom(&uneven[1], i / 8.0);
        double nearest = HUGE_VAL;
        for (int k = 0; k <= 10000; k++)
            nearest = fmin(nearest, vec3_distance(position(spline, k / 10000.0), expected));
        assert_near(nearest, 0, ks_spline_length(spline) / 20000);
    }
    ks_spline_destroy(spline);
}

TEST(repeated_knots_change_nothing) {
    const double repeated[][3] = {{0, 0, 0},  {0, 0, 0},  {1, 0, 0},  {1.5, 0.5, 0}, {1.5, 0.5, 0},
                                  {10, 1, 0}, {10, 1, 0}, {10, 1, 0}, {10, 8, 0},    {10, 8, 0}};
    for (int kind = 0; kind < 4; kind++) {
        ks_spline *plain = make(uneven, KS_COUNT(uneven), (ks_curve)(kind / 2), kind % 2);
        ks_spline *other = make(repeated, KS_COUNT(repeated), (ks_curve)(kind / 2), kind % 2);
        for (int i = 0; i <= 100; i++) {
            assert_near_vec3(position(other, i / 100.0), position(plain, i / 100.0), 1e-9);
            assert_near_vec3(tangent(other, i / 100.0), tangent(plain, i / 100.0), 1e-9);
        }
        ks_spline_destroy(plain);
        ks_spline_destroy(other);
    }
}

TEST(one_point_has_no_length_or_tangent) {
    ks_spline *spline = make(&uneven[2], 1, KS_CURVE_SMOOTH, false);
    assert_near(ks_spline_length(spline), 0, 0);
    assert_near_vec3(position(spline, 0.5), vec3_load(uneven[2]), 0);
    assert_near(vec3_length(tangent(spline, 0.5)), 0, 0);
    ks_spline_destroy(spline);
}

TEST(a_handle_on_its_knot_gives_the_tangent_of_the_limit) {
    const double points[][3] = {{0, 0, 0}, {1, 0, 0}, {4, 4, 0}, {4, 4, 0}};
    ks_spline *spline = make(points, 4, KS_CURVE_BEZIER, false);
    assert_near_vec3(position(spline, 1), vec3_load(points[3]), 1e-9);
    assert_near_vec3(tangent(spline, 1), ((vec3){0.6, 0.8, 0}), 1e-4);
    assert_steady(spline);
    ks_spline_destroy(spline);
}

/* x runs out to sqrt(3) / 2, back to its negative, and home, stopping dead at each turn. */
TEST(speed_is_steady_through_cusps) {
    const double points[][3] = {{0, 0, 0}, {3, 0, 0}, {-3, 0, 0}, {0, 0, 0}};
    ks_spline *spline = make(points, 4, KS_CURVE_BEZIER, false);
    assert_near(ks_spline_length(spline), 2 * sqrt(3), 1e-9);
    assert_steady(spline);
    ks_spline_destroy(spline);
}

TEST(closed_splines_wrap_and_open_ones_clamp) {
    const double square[][3] = {{0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}};
    ks_spline *closed = make(square, 4, KS_CURVE_LINEAR, true);
    ks_spline *open = make(square, 4, KS_CURVE_LINEAR, false);
    assert_near_vec3(position(closed, -1.125), ((vec3){0, 1, 0}), 1e-9);
    assert_near_vec3(position(open, 7), vec3_load(square[3]), 1e-9);
    assert_near_vec3(position(open, -7), vec3_load(square[0]), 1e-9);
    assert_ok(ks_spline_move(open, 3, (double[]){2, 7, 0}));
    assert_near(ks_spline_length(open), 9, 1e-9);
    ks_spline_destroy(closed);
    ks_spline_destroy(open);
}

TEST(bad_arguments_are_named_and_change_nothing) {
    ks_spline *spline = NULL;
    assert_invalid(try_spline(uneven, 0, KS_CURVE_SMOOTH, false, &spline), "needs from 1");
    assert_invalid(try_spline(uneven, 5, KS_CURVE_BEZIER, false, &spline), "4, 7, 10");
    spline = make(uneven, 2, KS_CURVE_LINEAR, false);
    assert_invalid(ks_spline_move(spline, 1, (double[]){0, NAN, 0}), "point 1");
    assert_invalid(ks_spline_move(spline, 2, uneven[0]), "no point 2");
    assert_invalid(ks_spline_evaluate(spline, INFINITY, NULL, NULL), "u is inf");
    assert_near(ks_spline_length(spline), 1, 1e-12);
    ks_spline_destroy(spline);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(speed_is_steady_between_uneven_knots),
        cmocka_unit_test(speed_is_steady_on_random_splines),
        cmocka_unit_test(smooth_is_centripetal_catmull_rom),
        cmocka_unit_test(repeated_knots_change_nothing),
        cmocka_unit_test(one_point_has_no_length_or_tangent),
        cmocka_unit_test(a_handle_on_its_knot_gives_the_tangent_of_the_limit),
        cmocka_unit_test(speed_is_steady_through_cusps),
        cmocka_unit_test(closed_splines_wrap_and_open_ones_clamp),
        cmocka_unit_test(bad_arguments_are_named_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
