/* A gear's shape on the CPU: its pieces, its mass, and what is refused. */
#include <stdlib.h>
#include <string.h>

#include "geometry/gear.h"
#include "support/pieces.h"

static ks_gear_mass mass_of(const ks_gear_desc *desc) {
    DEFAULTS(ks_gear_mass, mass);
    assert_ok(ks_gear_get_mass(&test_host, desc, &mass));
    return mass;
}

static ks_result check(const ks_gear_desc *desc) {
    DEFAULTS(ks_gear_mass, mass);
    return ks_gear_get_mass(&test_host, desc, &mass);
}

static ks_gear_desc involute_gear(uint32_t teeth, double pressure_angle) {
    DEFAULTS(ks_gear_desc, desc);
    desc.profile = KS_PROFILE_INVOLUTE;
    desc.teeth = teeth;
    desc.module = 1;
    desc.pressure_angle = pressure_angle;
    return desc;
}

static ks_gear_desc random_gear(uint64_t *random) {
    for (;;) {
        ks_gear_desc desc = involute_gear((uint32_t)ks_random_between(random, 3, 30),
                                          ks_random_between(random, 10, 35));
        desc.profile = ks_random(random) < 0.5 ? KS_PROFILE_TRAPEZOID : KS_PROFILE_INVOLUTE;
        desc.backlash = fmax(ks_random_between(random, -0.3, 0.3), 0);
        desc.bore_radius = fmax(ks_random_between(random, -0.5, 0.5), 0);
        desc.tooth_gap = fmax(ks_random_between(random, -0.05, 0.5), 0);
        desc.tooth_width = fmax(ks_random_between(random, -0.05, 0.5), 0);
        desc.tooth_height = ks_random_between(random, 0.001, 0.5);
        if (check(&desc) == KS_OK)
            return desc;
    }
}

/* From the outline, as triangles about the axis, less the bore's polygon. */
static double outline_area(const ks_gear_desc *desc) {
    ks_level levels[KS_MAX_LEVELS + 1];
    const uint32_t count = ks_gear_levels(desc, levels);
    const ks_level tip = levels[count - 1];
    levels[count] = (ks_level){tip.radius * cos(tip.angle), 0};
    double area = 0;
    for (uint32_t i = 0; i < count; i++)
        area +=
            levels[i].radius * levels[i + 1].radius * sin(levels[i].angle - levels[i + 1].angle);
    const double edges = KS_MAX(ks_gear_bore_edges(desc), 1) * desc->teeth;
    return area * desc->teeth -
           edges * desc->bore_radius * desc->bore_radius * sin(KS_TAU / edges) / 2;
}

/* Also checks that it is convex and anticlockwise. */
static double piece_area(const vec3 *corners, size_t count) {
    double area = 0;
    for (size_t i = 0; i < count; i++) {
        const vec3 a = corners[i], b = corners[(i + 1) % count], c = corners[(i + 2) % count];
        assert_between(vec3_cross(vec3_unit(vec3_sub(b, a)), vec3_unit(vec3_sub(c, b))).z, -1e-9,
                       1.001);
        area += vec3_cross(a, b).z / 2;
    }
    assert_true(area > 0);
    return area;
}

TEST(volumes_match_the_reference_table) {
    DEFAULTS(ks_gear_desc, desc);
    assert_near(mass_of(&desc).volume, 0.0903908, 1e-7);
    assert_near(mass_of(&desc).outer_radius, hypot(0.05, 0.593324), 1e-6);
    pieces p = pieces_of(&desc, 0);
    assert_int_equal(p.list.count, 1 + desc.teeth);
    pieces_free(&p);
    desc.teeth = 12;
    desc.thickness = 0.25;
    desc.body_radius = 0.75;
    desc.tooth_height = desc.tooth_width = 0.15;
    assert_near(mass_of(&desc).volume, 0.5239960, 1e-7);
}

TEST(convex_pieces_add_up_to_the_gear_without_overlap) {
    uint64_t random = 1;
    for (int trial = 0; trial < 200; trial++) {
        const ks_gear_desc desc = random_gear(&random);
        pieces p = pieces_of(&desc, 0);
        double area = 0;
        for (size_t i = 0; i < p.list.count; i++) {
            area += piece_area(&p.corners.items[p.list.items[i].first], p.list.items[i].count);
            for (size_t j = 0; j < i; j++)
                assert_between(piece_overlap(&p, i, &p, j), -HUGE_VAL, 1e-9);
        }
        assert_near(area / outline_area(&desc), 1, 1e-9);
        assert_near(area * desc.thickness / mass_of(&desc).volume, 1, 1e-9);
        pieces_free(&p);
    }
}

/* The default gear's section, from its formulas. */
static bool is_in_default_gear(double x, double y) {
    const double angle = fabs(remainder(atan2(x, y), KS_TAU / 10)), radius = hypot(x, y);
    const vec3 p = {radius * sin(angle), radius * cos(angle), 0};
    const bool in_body =
        p.y < 0.493324 && radius * cos(KS_PI / 10 - angle) < hypot(0.152760, 0.470148);
    return in_body ||
           (p.y >= 0.493324 && p.y < 0.593324 && p.x < 0.05 + 0.31431 * (0.593324 - p.y));
}

TEST(inertia_matches_a_sum_over_a_grid) {
    const double step = 1.0 / 600, thickness = 0.1;
    double about_x = 0, about_z = 0;
    for (int row = -360; row < 360; row++)
        for (int column = -360; column < 360; column++) {
            const double x = (column + 0.5) * step, y = (row + 0.5) * step;
            const double mass = is_in_default_gear(x, y) ? step * step * thickness : 0;
            about_x += mass * (y * y + thickness * thickness / 12);
            about_z += mass * (x * x + y * y);
        }
    DEFAULTS(ks_gear_desc, desc);
    const ks_gear_mass solid = mass_of(&desc);
    assert_near(solid.inertia[0] / about_x, 1, 1e-3);
    assert_near(solid.inertia[1] / about_x, 1, 1e-3);
    assert_near(solid.inertia[2] / about_z, 1, 1e-3);

    desc.bore_radius = 0.3;
    const ks_gear_mass bored = mass_of(&desc);
    const double core = KS_PI * 0.3 * 0.3 * thickness;
    assert_near((solid.volume - bored.volume) / core, 1, 0.002);
    assert_near((solid.inertia[2] - bored.inertia[2]) / (core * 0.3 * 0.3 / 2), 1, 0.004);
}

/* The message for an impossible value ends with a bound, and the bound is right. */
static void assert_bound_is_given(ks_gear_desc *desc, double *field, double bad, const char *text) {
    const double good = *field;
    *field = bad;
    assert_invalid(check(desc), text);
    const double bound = strtod(strrchr(test_log(), ' '), NULL);
    *field = bound * 0.999;
    assert_ok(check(desc));
    *field = bound * 1.001;
    assert_invalid(check(desc), "must be from");
    *field = good;
}

TEST(impossible_shapes_get_their_valid_range) {
    DEFAULTS(ks_gear_desc, desc);
    assert_bound_is_given(&desc, &desc.tooth_gap, 2, "tooth_gap is 2");
    assert_bound_is_given(&desc, &desc.tooth_width, 2, "tooth_width is 2");
    assert_bound_is_given(&desc, &desc.bore_radius, 0.5, "bore_radius is 0.5");
    desc.teeth = 2;
    assert_invalid(check(&desc), "teeth: 2 is not between 3 and 1000");
    desc = involute_gear(3, 20);
    assert_bound_is_given(&desc, &desc.pressure_angle, 60, "with 3 teeth");
    desc = involute_gear(20, 20);
    assert_bound_is_given(&desc, &desc.backlash, 50, "backlash is 50");
    assert_bound_is_given(&desc, &desc.bore_radius, 9, "bore_radius is 9");
    desc.module = NAN;
    assert_invalid(check(&desc), "module: nan");
}

TEST(a_pointed_tip_is_an_error_and_flanks_never_cross) {
    ks_gear_desc desc = involute_gear(15, 20);
    assert_bound_is_given(&desc, &desc.pressure_angle, 45, "pointed tip");
    for (uint32_t teeth = 3; teeth <= 1000; teeth++)
        for (int angle = 5; angle <= 60; angle += 5) {
            desc = involute_gear(teeth, angle);
            ks_level levels[KS_MAX_LEVELS];
            ks_gear_desc own;
            const uint32_t count =
                ks_gear_read(NULL, &desc, &own) == KS_OK ? ks_gear_levels(&desc, levels) : 0;
            assert_true(count || angle > 20);
            for (uint32_t i = 1; i < count; i++)
                assert_between(levels[i].angle, 1e-9, KS_PI / teeth);
        }
}

TEST(eight_teeth_are_undercut) {
    const ks_gear_desc desc = involute_gear(8, 20);
    ks_level levels[KS_MAX_LEVELS];
    const uint32_t count = ks_gear_levels(&desc, levels);
    const double pressure = ks_radians(20), at_base = KS_PI / 16 + tan(pressure) - pressure;
    double neck = HUGE_VAL;
    for (uint32_t i = 1; i < count && levels[i].radius < 4 * cos(pressure); i++)
        neck = fmin(neck, levels[i].angle);
    assert_between(neck, 0.5 * at_base, 0.95 * at_base);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(volumes_match_the_reference_table),
        cmocka_unit_test(convex_pieces_add_up_to_the_gear_without_overlap),
        cmocka_unit_test(inertia_matches_a_sum_over_a_grid),
        cmocka_unit_test(impossible_shapes_get_their_valid_range),
        cmocka_unit_test(a_pointed_tip_is_an_error_and_flanks_never_cross),
        cmocka_unit_test(eight_teeth_are_undercut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
