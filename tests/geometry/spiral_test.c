/* The spiral on the CPU: its points, and the search along it. */
#include "support/check.h"

static vec3 point_at(double spacing, double index) {
    double position[3];
    assert_ok(ks_spiral_point(spacing, index * spacing, position));
    return vec3_load(position);
}

TEST(points_match_the_reference_table) {
    static const double rows[][3] = {
        {0, 0, 0},
        {1, -0.221427, -0.518922},
        {2, -0.762043, 0.236452},
        {100, -4.389685, -3.544243},
        {1e6, 524.024956, 209.063940},
        {1e9, 17813.737051, 990.282003},
    };
    for (size_t i = 0; i < KS_COUNT(rows); i++) {
        const vec3 expected = {rows[i][1], 0, rows[i][2]};
        assert_near_vec3(point_at(1, rows[i][0]), expected, 2e-6);
        assert_near_vec3(point_at(0.003, rows[i][0]), vec3_scale(expected, 0.003), 1e-8);
    }
}

TEST(neighbours_are_a_spacing_apart) {
    for (int power = 2; power <= 9; power++) {
        const double index = 2 * pow(10, power), coil = sqrt(index / KS_PI) + 1;
        assert_near(vec3_distance(point_at(3, index), point_at(3, index + 1)), 3, 0.01);
        assert_near(vec3_distance(point_at(3, index), point_at(3, KS_PI * coil * coil)), 3, 1e-4);
    }
}

typedef struct seeker {
    double clear_beyond; /* the radius from which places are accepted */
    double last_radius;
    int offers;
} seeker;

static bool is_clear(void *user, const double position[3]) {
    seeker *s = user;
    const double radius = vec3_length(vec3_load(position));
    assert_true(radius >= s->last_radius);
    s->last_radius = radius;
    s->offers++;
    return radius >= s->clear_beyond;
}

TEST(a_search_finds_the_first_place_and_can_go_on) {
    seeker s = {.clear_beyond = 5};
    double distance = 0;
    assert_ok(ks_spiral_search(0.5, 1000, is_clear, &s, &distance));
    assert_near(distance, 0.5 * ceil(KS_PI * 10 * 10), 0);
    assert_int_equal(s.offers, 316);
    s.clear_beyond = 6;
    assert_ok(ks_spiral_search(0.5, 1000, is_clear, &s, &distance));
    assert_near(distance, 0.5 * ceil(KS_PI * 12 * 12), 0);
}

TEST(a_search_that_fails_changes_nothing) {
    seeker s = {.clear_beyond = 99};
    double distance = 2;
    assert_int_equal(ks_spiral_search(1, 10, is_clear, &s, &distance), KS_ERROR_NOT_FOUND);
    assert_int_equal(s.offers, 9);
    assert_near(distance, 2, 0);
}

TEST(bad_arguments_are_refused) {
    static const double pairs[][2] = {{0, 1},  {-1, 1},  {NAN, 1},      {INFINITY, 1},
                                      {1, -1}, {1, NAN}, {1, INFINITY}, {1e-300, 1}};
    double position[3], zero = 0;
    for (size_t i = 0; i < KS_COUNT(pairs); i++) {
        double distance = pairs[i][1];
        assert_invalid(ks_spiral_point(pairs[i][0], distance, position), "");
        assert_invalid(ks_spiral_search(pairs[i][0], 1, is_clear, NULL, &distance), "");
        assert_invalid(ks_spiral_search(pairs[i][0], distance, is_clear, NULL, &zero), "");
    }
    assert_invalid(ks_spiral_point(1, 1, NULL), "");
    assert_invalid(ks_spiral_search(1, 1, NULL, NULL, &zero), "");
    assert_invalid(ks_spiral_search(1, 1, is_clear, NULL, NULL), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_match_the_reference_table),
        cmocka_unit_test(neighbours_are_a_spacing_apart),
        cmocka_unit_test(a_search_finds_the_first_place_and_can_go_on),
        cmocka_unit_test(a_search_that_fails_changes_nothing),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
