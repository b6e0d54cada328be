/* Geometry read back from the GPU, against formulas and reference values. */
#include <stdlib.h>
#include <string.h>

#include "support/check.h"

static ks_context *context;
static ks_scene *scene;
static ks_env heap;
static KS_ARRAY(ks_vertex) mesh;
static KS_ARRAY(uint64_t) objects; /* of each vertex */

static ks_result keep(void *user, uint64_t object, const ks_vertex *vertices, size_t count) {
    (void)user;
    KS_TRY(KS_RESERVE(&heap, mesh, mesh.count + count));
    KS_TRY(KS_RESERVE(&heap, objects, mesh.count + count));
    for (size_t i = 0; i < count; i++) {
        objects.items[mesh.count] = object;
        mesh.items[mesh.count++] = vertices[i];
    }
    return KS_OK;
}

static ks_view view_of(const ks_camera *camera) {
    DEFAULTS(ks_pose, pose);
    DEFAULTS(ks_view, view);
    view.width = view.height = 32;
    assert_ok(ks_camera_get_pose(&test_host, camera, 0, 1, &pose));
    assert_ok(ks_view_set_pose(&test_host, &view, &pose));
    return view;
}

/* From far above the XY plane, looking away from it: nothing is in view, and all is tiny. */
static ks_view distant_view(void) {
    DEFAULTS(ks_camera, camera);
    vec3_store((vec3){0, 0, 100}, camera.eye);
    vec3_store((vec3){0, 0, 200}, camera.target);
    return view_of(&camera);
}

static void read_back(ks_geometry geometry) {
    const ks_view view = distant_view();
    mesh.count = 0;
    assert_ok(ks_context_read_geometry(context, scene, &view, geometry, keep, NULL));
}

static void read_gear(const ks_gear_desc *desc) {
    ks_gear gear;
    assert_ok(ks_gear_create(scene, desc, &gear));
    read_back(KS_GEOMETRY_GEARS);
    assert_ok(ks_gear_destroy(scene, gear));
}

static vec3 vertex(size_t i) {
    return vec3_load(mesh.items[i].position);
}

static double distance_to_vertices(vec3 point) {
    double least = HUGE_VAL;
    for (size_t i = 0; i < mesh.count; i++)
        least = fmin(least, vec3_distance(vertex(i), point));
    return least;
}

/* Twice its area, along its normal. */
static vec3 span_of(size_t first) {
    return vec3_cross(vec3_sub(vertex(first + 1), vertex(first)),
                      vec3_sub(vertex(first + 2), vertex(first)));
}

/* Gears -----------------------------------------------------------------------------------------
 */

static double mesh_volume(void) {
    double volume = 0;
    for (size_t i = 0; i < mesh.count; i += 3)
        volume += vec3_dot(vertex(i), span_of(i)) / 6;
    return volume;
}

typedef struct edge {
    vec3 from, to;
} edge;

static int compare_edges(const void *a, const void *b) {
    return memcmp(a, b, sizeof(edge));
}

/* Each edge is walked once in each direction, so there is no hole, fold or inner wall. */
static void assert_closed(void) {
    edge *edges = ks_alloc(&heap, mesh.count, sizeof *edges);
    for (size_t i = 0; i < mesh.count; i++)
        edges[i] = (edge){vertex(i), vertex(i % 3 == 2 ? i - 2 : i + 1)};
    qsort(edges, mesh.count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < mesh.count; i++) {
        const edge back = {edges[i].to, edges[i].from};
        assert_non_null(bsearch(&back, edges, mesh.count, sizeof *edges, compare_edges));
        assert_true(i == 0 || compare_edges(&edges[i - 1], &edges[i]) != 0);
    }
    ks_free(&heap, edges);
}

/* A bore's normals are those of the cylinder, up to half of an edge's angle from its facets'. */
static void assert_is_the_solid(const ks_gear_desc *desc) {
    DEFAULTS(ks_gear_mass, mass);
    assert_ok(ks_gear_get_mass(&test_host, desc, &mass));
    assert_near(mesh_volume() / mass.volume, 1, 1e-5);
    assert_closed();
    for (size_t i = 0; i < mesh.count; i++)
        assert_near_vec3(vec3_load_floats(mesh.items[i].normal), vec3_unit(span_of(i - i % 3)),
                         desc->bore_radius > 0 ? 0.05 : 0.002);
}

TEST(trapezoid_gears_match_the_reference_table) {
    static const struct {
        uint32_t teeth;
        double thickness, radius, height, width, gap, corners[3][2], volume;
    } rows[] = {
        {10,
         0.1,
         0.5,
         0.1,
         0.1,
         0.15,
         {{0.081431, 0.493324}, {0.05, 0.593324}, {0.152760, 0.470148}},
         0.0903908},
        {12,
         0.25,
         0.75,
         0.15,
         0.15,
         0.15,
         {{0.120697, 0.740224}, {0.075, 0.890224}, {0.193141, 0.720813}},
         0.5239960},
    };
    for (size_t i = 0; i < KS_COUNT(rows); i++) {
        DEFAULTS(ks_gear_desc, desc);
        desc.teeth = rows[i].teeth;
        desc.thickness = rows[i].thickness;
        desc.body_radius = rows[i].radius;
        desc.tooth_height = rows[i].height;
        desc.tooth_width = rows[i].width;
        desc.tooth_gap = rows[i].gap;
        desc.markers = true; /* which are left out */
        read_gear(&desc);
        for (size_t k = 0; k < 12; k++) {
            const double *xy = rows[i].corners[k / 4];
            const vec3 corner = {k & 1 ? -xy[0] : xy[0], xy[1], k & 2 ? desc.thickness : 0};
            assert_near(distance_to_vertices(corner), 0, 2e-6);
        }
        assert_near(mesh_volume(), rows[i].volume, 1e-6);
    }
}

/* A vertex turned back into the first section, and mirrored to its right. */
static vec3 folded(size_t i, uint32_t teeth) {
    const vec3 v = vertex(i);
    const double angle = fabs(remainder(atan2(v.x, v.y), KS_TAU / teeth)), r = hypot(v.x, v.y);
    return (vec3){r * sin(angle), r * cos(angle), 0};
}

static void assert_trapezoid_vertices(const ks_gear_desc *d) {
    const double half = KS_PI / d->teeth, alpha = asin(d->tooth_gap / (2 * d->body_radius));
    const double middle = d->body_radius * cos(alpha), y = d->body_radius * cos(half - alpha);
    const vec3 corners[] = {{d->body_radius * sin(half - alpha), y, 0},
                            {d->tooth_width / 2, y + d->tooth_height, 0},
                            {middle * sin(half), middle * cos(half), 0}};
    for (size_t i = 0; i < mesh.count; i++) {
        const vec3 v = folded(i, d->teeth);
        double least = fabs(vec3_length(v) - d->bore_radius);
        for (size_t k = 0; k < KS_COUNT(corners); k++)
            least = fmin(least, vec3_distance(v, corners[k]));
        assert_near(least, 0, 2e-6);
    }
}

TEST(any_number_of_trapezoid_teeth_makes_a_solid) {
    static const uint32_t counts[] = {3, 7, 11, 13, 97, 1000};
    for (size_t i = 0; i < 2 * KS_COUNT(counts); i++) {
        DEFAULTS(ks_gear_desc, desc);
        desc.teeth = counts[i / 2];
        desc.tooth_gap = 1.2 / desc.teeth;
        desc.tooth_width = 0.9 / desc.teeth;
        desc.bore_radius = i % 2 ? 0.15 : 0;
        read_gear(&desc);
        assert_trapezoid_vertices(&desc);
        assert_is_the_solid(&desc);
    }
}

TEST(pointed_teeth_and_teeth_with_no_gap_are_closed) {
    for (int i = 1; i < 8; i++) {
        DEFAULTS(ks_gear_desc, desc);
        desc.teeth = 7;
        desc.tooth_width *= !(i & 1);
        desc.tooth_gap *= !(i & 2);
        desc.bore_radius = i & 4 ? 0.2 : 0;
        read_gear(&desc);
        assert_is_the_solid(&desc);
    }
}

static double involute(double pressure) {
    return tan(pressure) - pressure;
}

/* Outside the pitch circle, where nothing is undercut. */
static void assert_involute_flanks(const ks_gear_desc *d) {
    const double pitch = d->module * d->teeth / 2, pressure = ks_radians(d->pressure_angle);
    const double half_thickness = KS_PI * d->module / 4 - d->backlash / 4;
    double tip = 0;
    for (size_t i = 0; i < mesh.count; i++) {
        const vec3 v = folded(i, d->teeth);
        const double radius = vec3_length(v);
        tip = fmax(tip, radius);
        if (radius > pitch)
            assert_near(atan2(v.x, v.y),
                        half_thickness / pitch + involute(pressure) -
                            involute(acos(pitch * cos(pressure) / radius)),
                        3e-6);
    }
    assert_near(tip / (pitch + d->module), 1, 1e-6);
}

TEST(involute_gears_follow_the_involute) {
    static const uint32_t counts[] = {8, 13, 17, 49, 131};
    for (size_t i = 0; i < 2 * KS_COUNT(counts); i++) {
        DEFAULTS(ks_gear_desc, desc);
        desc.profile = KS_PROFILE_INVOLUTE;
        desc.teeth = counts[i / 2];
        desc.pressure_angle = i < 4 ? 20 : 25;
        desc.bore_radius = i % 2 ? 0.02 * desc.teeth : 0;
        desc.backlash = i % 3 ? 0.01 : 0;
        read_gear(&desc);
        assert_involute_flanks(&desc);
        assert_is_the_solid(&desc);
    }
}

TEST(a_gear_is_where_its_pose_and_the_time_put_it) {
    DEFAULTS(ks_gear_desc, desc);
    const vec3 place = {5e6 + 0.123, -2, 3};
    vec3_store(place, desc.position);
    quat_store(quat_about((vec3){1, 0, 0}, KS_PI / 2), desc.orientation);
    desc.phase = 3;
    desc.speed = 7;
    assert_ok(ks_scene_set_time(scene, 360 * 7200 + 1)); /* thirty days of whole turns, and 7° */
    read_gear(&desc);
    const double c = cos(ks_radians(10)), s = sin(ks_radians(10)), x = 0.05, y = 0.593324;
    assert_near(distance_to_vertices(vec3_add(place, (vec3){c * x - s * y, -0.1, s * x + c * y})),
                0, 2e-6);
    assert_near(mesh.items[0].color[1], desc.color[1], 1e-6);
}

TEST(every_gear_of_many_pages_arrives_once) {
    DEFAULTS(ks_gear_desc, desc);
    desc.teeth = 3;
    read_gear(&desc);
    const size_t each = mesh.count, count = 4100;
    for (size_t i = 0; i < count; i++) {
        desc.position[0] = (double)i;
        assert_ok(ks_gear_create(scene, &desc, &(ks_gear){0}));
    }
    read_back(KS_GEOMETRY_GEARS);
    assert_int_equal(mesh.count, count * each);
    for (size_t i = 0; i < mesh.count; i++) {
        assert_int_equal(objects.items[i], i / each);
        assert_near(vertex(i).x, (double)objects.items[i], 0.6);
    }
}

/* Ribbons ---------------------------------------------------------------------------------------
 */

static double area_of(uint64_t object) {
    double area = 0;
    for (size_t i = 0; i < mesh.count; i += 3)
        area += objects.items[i] == object ? vec3_length(span_of(i)) / 2 : 0;
    return area;
}

TEST(a_ribbon_covers_the_live_part_of_its_path) {
    static const double rows[][4] = {{0, -2, 0, 0}, {1, -1, 0, 0}, {4, 2, 0, 0}};
    DEFAULTS(ks_keys, keys);
    keys.rows = rows[0];
    keys.row_count = KS_COUNT(rows);
    DEFAULTS(ks_trails_desc, desc);
    desc.keys = &keys;
    desc.lifetime = 3;
    desc.width = 0.5;
    assert_ok(ks_trails_create(scene, &desc, &(ks_trails){0}));
    desc.facing = KS_FACING_FIXED;
    vec3_store((vec3){0, 0, 1}, desc.side);
    assert_ok(ks_trails_create(scene, &desc, &(ks_trails){0}));
    assert_ok(ks_scene_set_time(scene, 3.5));
    read_back(KS_GEOMETRY_RIBBONS);
    for (size_t i = 0; i < mesh.count; i++) {
        assert_between(vertex(i).x, -1.5001, 1.5001);
        assert_near(fabs(objects.items[i] ? vertex(i).z : vertex(i).y), 0.25, 1e-4);
        assert_near(mesh.items[i].color[3], (vertex(i).x + 1.5) / 3, 1e-3);
    }
    assert_near(area_of(0), 1.5, 1e-4);
    assert_near(area_of(1), 1.5, 1e-4);
}

TEST(a_wandering_ribbon_has_its_length_times_its_width) {
    DEFAULTS(ks_wander, wander);
    wander.count = 40;
    DEFAULTS(ks_trails_desc, desc);
    desc.wander = &wander;
    desc.facing = KS_FACING_TWIST;
    desc.lifetime = 20;
    desc.width = 0.02;
    ks_trails set;
    assert_ok(ks_trails_create(scene, &desc, &set));
    read_back(KS_GEOMETRY_RIBBONS);
    for (uint32_t trail = 0; trail < wander.count; trail++) {
        double length = 0, from[3], to[3];
        for (int step = 0; step < 500; step++) {
            assert_ok(ks_trails_position(scene, set, trail, -step / 25.0, from));
            assert_ok(ks_trails_position(scene, set, trail, -(step + 1) / 25.0, to));
            length += vec3_distance(vec3_load(from), vec3_load(to));
        }
        assert_near(area_of(trail) / (length * desc.width), 1, 0.02);
    }
}

/* Spirals ---------------------------------------------------------------------------------------
 */

static vec3 true_point(double index) {
    const long double r = sqrtl(index / acosl(-1)), angle = 2 * acosl(-1) * r;
    return (vec3){(double)(r * sinl(angle)), 0, (double)(r * cosl(angle))};
}

static ks_result check_points(void *user, uint64_t object, const ks_vertex *points, size_t count) {
    size_t *index = user;
    assert_int_equal(object, 0);
    for (size_t i = 0; i < count; i++, ++*index)
        assert_near_vec3(vec3_load(points[i].position), vec3_scale(true_point((double)*index), 2),
                         0.002);
    return KS_OK;
}

TEST(points_arrive_in_order_and_in_place) {
    DEFAULTS(ks_spiral_desc, desc);
    desc.count = 2000000000;
    desc.growth = 1000001;
    desc.spacing = 2;
    assert_ok(ks_spiral_create(scene, &desc, &(ks_spiral){0}));
    assert_ok(ks_scene_set_time(scene, 1));
    const ks_view view = distant_view();
    size_t count = 0;
    assert_ok(
        ks_context_read_geometry(context, scene, &view, KS_GEOMETRY_POINTS, check_points, &count));
    assert_int_equal(count, 1000001);
}

TEST(points_have_their_spin_height_and_colour) {
    DEFAULTS(ks_spiral_desc, desc);
    desc.count = 101;
    desc.spin = 90;
    desc.position[0] = 10;
    desc.height = (ks_ramp){2, {{0, 0}, {1, 3}}};
    desc.gradient = (ks_gradient){2, {{0, 1, 1, 1, 1}, {1, 0.25f, 1, 1, 0.5f}}};
    assert_ok(ks_spiral_create(scene, &desc, &(ks_spiral){0}));
    assert_ok(ks_scene_set_time(scene, 1));
    read_back(KS_GEOMETRY_POINTS);
    assert_int_equal(mesh.count, 101);
    assert_near_vec3(vertex(100), ((vec3){10 - 3.544243, 3, 4.389685}), 1e-4);
    assert_near(mesh.items[100].color[0], 0.25, 1e-4);
    assert_near(mesh.items[100].color[3], 0.5, 1e-4);
}

/* How far the light in a picture one spacing wide is from its middle, in spacings. */
static double miss_at(vec3 point) {
    DEFAULTS(ks_camera, camera);
    vec3_store(point, camera.target);
    vec3_store(vec3_add(point, (vec3){0, 5, 0}), camera.eye);
    vec3_store((vec3){0, 0, 1}, camera.up);
    camera.ortho_height = 1;
    const ks_view view = view_of(&camera);
    float pixels[32][32][4];
    assert_ok(ks_context_render(context, scene, &view, KS_PIXELS_FLOAT, pixels));
    vec3 sum = {0}; /* the two moments, and the light */
    for (int y = 0; y < 32; y++)
        for (int x = 0; x < 32; x++)
            sum = vec3_add_scaled(sum, (vec3){x - 15.5, y - 15.5, 1}, pixels[y][x][0]);
    return hypot(sum.x, sum.y) / sum.z / 32;
}

/* Reading them all back would take minutes, so these are found in pictures. */
TEST(two_billion_points_are_each_in_place) {
    DEFAULTS(ks_spiral_desc, desc);
    desc.count = 2000000000;
    desc.size = 0.3;
    assert_ok(ks_spiral_create(scene, &desc, &(ks_spiral){0}));
    assert_near(miss_at((vec3){524.024956, 0, 209.063940}), 0, 0.05);
    assert_near(miss_at((vec3){17813.737051, 0, 990.282003}), 0, 0.05);
    assert_near(miss_at(true_point(desc.count - 1)), 0, 0.05);
    uint64_t random = 4;
    for (int i = 0; i < 24; i++)
        assert_near(miss_at(true_point(floor(ks_random_between(&random, 1e3, 2e9)))), 0, 0.05);
}

/* The call --------------------------------------------------------------------------------------
 */

static ks_result refuse(void *user, uint64_t object, const ks_vertex *vertices, size_t count) {
    (void)object, (void)vertices, (void)count;
    ++*(int *)user;
    return KS_ERROR_FILE;
}

TEST(a_callback_can_stop_it_and_mistakes_are_named) {
    for (ks_geometry geometry = KS_GEOMETRY_GEARS; geometry <= KS_GEOMETRY_POINTS; geometry++) {
        read_back(geometry);
        assert_int_equal(mesh.count, 0);
    }
    DEFAULTS(ks_spiral_desc, desc);
    desc.count = 2000000000;
    assert_ok(ks_spiral_create(scene, &desc, &(ks_spiral){0}));
    ks_view view = distant_view();
    int calls = 0;
    assert_fails(
        ks_context_read_geometry(context, scene, &view, KS_GEOMETRY_POINTS, refuse, &calls),
        KS_ERROR_FILE, "");
    assert_int_equal(calls, 1);
    assert_invalid(ks_context_read_geometry(context, scene, &view, 3, keep, NULL), "geometry");
    assert_invalid(ks_context_read_geometry(context, scene, &view, 0, NULL, NULL), "callback");
    view.view[5] = NAN;
    assert_invalid(ks_context_read_geometry(context, scene, &view, 2, keep, NULL), "view");
    read_back(KS_GEOMETRY_GEARS);
}

static int open_context(void **state) {
    (void)state;
    DEFAULTS(ks_context_desc, desc);
    desc.validate = true;
    assert_ok(ks_context_create(&test_host, &desc, &context));
    return 0;
}

static int close_context(void **state) {
    (void)state;
    ks_context_destroy(context);
    ks_scene_destroy(scene);
    return 0;
}

static int new_scene(void **state) {
    (void)state;
    ks_scene_destroy(scene);
    test_log_clear();
    return (int)ks_scene_create(&test_host, &scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(trapezoid_gears_match_the_reference_table, new_scene),
        cmocka_unit_test_setup(any_number_of_trapezoid_teeth_makes_a_solid, new_scene),
        cmocka_unit_test_setup(pointed_teeth_and_teeth_with_no_gap_are_closed, new_scene),
        cmocka_unit_test_setup(involute_gears_follow_the_involute, new_scene),
        cmocka_unit_test_setup(a_gear_is_where_its_pose_and_the_time_put_it, new_scene),
        cmocka_unit_test_setup(every_gear_of_many_pages_arrives_once, new_scene),
        cmocka_unit_test_setup(a_ribbon_covers_the_live_part_of_its_path, new_scene),
        cmocka_unit_test_setup(a_wandering_ribbon_has_its_length_times_its_width, new_scene),
        cmocka_unit_test_setup(points_arrive_in_order_and_in_place, new_scene),
        cmocka_unit_test_setup(points_have_their_spin_height_and_colour, new_scene),
        cmocka_unit_test_setup(two_billion_points_are_each_in_place, new_scene),
        cmocka_unit_test_setup(a_callback_can_stop_it_and_mistakes_are_named, new_scene),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
