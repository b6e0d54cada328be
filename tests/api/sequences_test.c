/* Seeded random sequences of calls, with stale ids, nulls, zero counts and extreme numbers.
 * Whatever is asked, a failure is explained and changes nothing, results are finite, and nothing
 * leaks.
 *
 * usage: api.sequences [FIRST_SEED COUNT PICTURES]. Only so many pictures are drawn, since most
 * need shaders that have not been compiled yet. */
#include <stdlib.h>
#include <string.h>

#include "probe.h"
#include "scene/scene.h"
#include "schema/camera_options.h"
#include "support/budget.h"
#include "support/chance.h"
#include "support/check.h"
#include "support/device.h"

enum {
    CALLS = 300,
    ROWS = 80, /* more than one track holds */
    IDS = 4,   /* remembered of each kind, whether alive or not */
    SIDE = 24, /* of the largest picture */
};

static unsigned long seed, first_seed = 0, seed_count = 300, picture_count = 4;

static budget memory;
static ks_host host;
static ks_context *context;
static ks_scene *scene;
static ks_spline *spline;
static double now;
static bool may_draw, had_scene;
static unsigned successes, pictures, lit_pictures, images, rehearsals;

static ks_trails sets[IDS];
static ks_gear gears[IDS];
static ks_spiral spirals[IDS];
static ks_texture textures[IDS];
static ks_material materials[IDS];

#define ANY(ids) ((ids)[below(IDS)])

/* With no scene, a call has nowhere to send its message. */
static ks_scene *any_scene(void) {
    had_scene = !one_in(60);
    return had_scene ? scene : NULL;
}

#define assert_finite(values, count)     \
    for (size_t k = 0; k < (count); k++) \
    assert_between((values)[k], -1e100, 1e100)

static void any_points(double *values, size_t count) {
    const double scale = one_in(10) ? any_number(0, 1e6) : 3;
    for (size_t i = 0; i < count; i++)
        values[i] = i >= 12 && one_in(2) ? values[i - 12] : scale * (below(9) / 4.0 - 1);
}

/* Trails ----------------------------------------------------------------------------------------
 */

static float colors[4 * ROWS], widths[ROWS], sides[3 * ROWS];
static uint8_t flags[ROWS];

static void any_attributes(void) {
    any_floats(colors, KS_COUNT(colors), 0, 1);
    any_floats(widths, KS_COUNT(widths), 0, 2);
    any_floats(sides, KS_COUNT(sides), -1, 1);
    for (size_t i = 0; i < ROWS; i++)
        flags[i] = (uint8_t)(one_in(8) ? below(256) : 0);
}

static ks_keys any_keys(void) {
    static double rows[4 * ROWS];
    static size_t ends[3];
    DEFAULTS(ks_keys, keys);
    any_points(rows, KS_COUNT(rows));
    any_attributes();
    const double step = any_number(0, 0.2);
    for (size_t i = 0; i < ROWS; i++)
        rows[4 * i] = i ? rows[4 * i - 4] + step * below(3) : now - 1;
    keys.rows = OR_NULL(rows);
    keys.row_count = below(one_in(2) ? 4 : ROWS + 1);
    keys.trail_count = below(4);
    for (uint32_t i = 0; i < keys.trail_count; i++)
        ends[i] = i + 1 == keys.trail_count ? keys.row_count : any_count(2) * keys.row_count / 2;
    keys.trail_ends = OR_NULL(ends);
    keys.colors = one_in(3) ? colors : NULL;
    keys.widths = one_in(3) ? widths : NULL;
    keys.sides = one_in(3) ? sides : NULL;
    keys.velocities = one_in(5) ? sides : NULL;
    keys.data = one_in(5) ? colors : NULL;
    keys.breaks = one_in(3) ? flags : NULL;
    return keys;
}

static ks_result put_trails(void) {
    ks_trails *set = &ANY(sets);
    DEFAULTS(ks_trails_desc, desc);
    DEFAULTS(ks_wander, wander);
    DEFAULTS(ks_route, route);
    const ks_keys keys = any_keys();
    desc.count = 4;
    desc.capacity = one_in(3) ? 0 : 2 + below(8);
    desc.fed = one_in(6) ? below(32) : 0;
    const bool is_update = one_in(2);
    if (is_update)
        KS_TRY(ks_trails_get_desc(any_scene(), *set, &desc));
    disturb(&ks_trails_schema, &desc);
    disturb(&ks_wander_schema, &wander);
    disturb(&ks_route_schema, &route);
    route.spline = spline;
    desc.wander = one_in(6) ? &wander : NULL;
    desc.keys = one_in(6) ? &keys : NULL;
    desc.route = one_in(8) ? &route : NULL;
    desc.texture = one_in(5) ? ANY(textures) : desc.texture;
    desc.material = one_in(5) ? ANY(materials) : desc.material;
    if (one_in(8)) {
        desc.material_textures[below(KS_MAX_MATERIAL_TEXTURES)] = ANY(textures);
        any_floats(desc.material_parameters[below(3)], 4, -1, 9);
    }
    return is_update ? ks_trails_update(any_scene(), *set, OR_NULL(&desc))
                     : ks_trails_create(any_scene(), OR_NULL(&desc), OR_NULL(set));
}

static ks_result push(void) {
    float positions[4 * ROWS];
    any_floats(positions, KS_COUNT(positions), -2, one_in(5) ? -2 : 2);
    any_attributes();
    DEFAULTS(ks_samples, samples);
    samples.first = one_in(4) ? any_count(4) : 0;
    samples.count = one_in(4) ? any_count(6) : 4;
    samples.point_count = one_in(5) && samples.count <= 8 ? below(ROWS / 8) : 0;
    samples.origin[below(3)] = any_number(0, 0);
    samples.positions = OR_NULL(positions);
    samples.position_stride = one_in(4) ? below(17) : 0;
    samples.colors = one_in(9) ? colors : NULL;
    samples.widths = one_in(9) ? widths : NULL;
    samples.sides = one_in(9) ? sides : NULL;
    samples.flags = one_in(3) ? flags : NULL;
    samples.velocities = one_in(9) ? sides : NULL;
    samples.lifetimes = one_in(9) ? colors : NULL;
    samples.data = one_in(9) ? colors : NULL;
    const double time = now + any_number(-0.01, 0.1);
    if (may_draw && samples.count <= ROWS && one_in(3))
        KS_TRY(device_feed(context, scene, ANY(sets), time, &samples));
    else
        KS_TRY(ks_trails_push(any_scene(), ANY(sets), time, OR_NULL(&samples)));
    return ks_scene_set_time(scene, now = time);
}

static ks_result cut_trails(void) {
    const uint32_t first = any_count(3), count = any_count(4);
    if (one_in(3))
        return ks_trails_rewind(any_scene(), ANY(sets), first, count, now - any_number(0, 0.5));
    return (one_in(2) ? ks_trails_break : ks_trails_clear)(any_scene(), ANY(sets), first, count);
}

static ks_result locate(void) {
    double position[3] = {NAN, NAN, NAN};
    KS_TRY(ks_trails_position(any_scene(), ANY(sets), any_count(3), now + any_number(-9, 9),
                              OR_NULL(position)));
    assert_finite(position, 3);
    return KS_OK;
}

/* Each new mixture of materials would be compiled anew, so a scene has one at most. */
static ks_result put_material(void) {
    for (size_t i = 0; i < IDS; i++)
        if (ks_slots_find(&scene->materials, materials[i].id))
            return ks_material_destroy(any_scene(), materials[i]);
    ks_material *made = &ANY(materials);
    KS_TRY(ks_material_create(any_scene(), OR_NULL(probe), one_in(4) ? below(400) : sizeof probe,
                              OR_NULL(made)));
    if (one_in(2))
        ANY(materials) = *made;
    return KS_OK;
}

static ks_result put_texture(void) {
    any_attributes();
    return ks_texture_create(any_scene(), any_count(5), any_count(5), OR_NULL(flags),
                             OR_NULL(&ANY(textures)));
}

static ks_result put_spline(void) {
    double points[3 * 13];
    any_points(points, KS_COUNT(points));
    if (spline && one_in(2))
        return ks_spline_move(spline, any_count(5), OR_NULL(points));
    DEFAULTS(ks_spline_desc, desc);
    disturb(&ks_spline_schema, &desc);
    desc.points = OR_NULL(points);
    desc.point_count = below(14);
    ks_spline *made = NULL;
    KS_TRY(ks_spline_create(&host, OR_NULL(&desc), OR_NULL(&made)));
    ks_spline_destroy(spline);
    spline = made;
    if (ks_spline_evaluate(spline, any_number(-1, 2), points, points + 3) == KS_OK)
        assert_finite(points, 6);
    return KS_OK;
}

/* Gears and spirals -----------------------------------------------------------------------------
 */

static ks_result put_gear(void) {
    ks_gear *gear = &ANY(gears);
    DEFAULTS(ks_gear_desc, desc);
    DEFAULTS(ks_gear_mass, mass);
    const bool is_update = one_in(2);
    if (is_update)
        KS_TRY(ks_gear_get_desc(any_scene(), *gear, &desc));
    disturb(&ks_gear_schema, &desc);
    desc.mesh = one_in(3) ? ANY(gears) : (ks_gear){0};
    desc.axle = one_in(4) ? ANY(gears) : (ks_gear){0};
    KS_TRY(ks_gear_get_mass(&host, OR_NULL(&desc), OR_NULL(&mass)));
    assert_between(mass.volume, 0, 1e100);
    assert_finite(mass.inertia, 3);
    return is_update ? ks_gear_update(any_scene(), *gear, OR_NULL(&desc))
                     : ks_gear_create(any_scene(), OR_NULL(&desc), OR_NULL(gear));
}

static ks_result put_field(void) {
    DEFAULTS(ks_gear_field, field);
    field.count = 3;
    disturb(&ks_gear_field_schema, &field);
    return ks_gear_field_create(any_scene(), OR_NULL(&field), field.count <= IDS ? gears : NULL);
}

static ks_result put_spiral(void) {
    DEFAULTS(ks_spiral_desc, desc);
    desc.count = 50;
    disturb(&ks_spiral_schema, &desc);
    return one_in(2) ? ks_spiral_update(any_scene(), ANY(spirals), OR_NULL(&desc))
                     : ks_spiral_create(any_scene(), OR_NULL(&desc), OR_NULL(&ANY(spirals)));
}

/* The id stays in its list, to be used again. */
#define DESTROY_TWICE(destroy, ids)                                    \
    do {                                                               \
        const uint32_t i = below(IDS);                                 \
        if (one_in(10))                                                \
            (ids)[i].id ^= (uint64_t)1 << below(64);                   \
        KS_TRY(destroy(any_scene(), (ids)[i]));                        \
        assert_int_equal(destroy(scene, (ids)[i]), KS_ERROR_STALE_ID); \
    } while (0)

static ks_result destroy_something(void) {
    const uint32_t kind = below(4);
    if (kind == 0)
        DESTROY_TWICE(ks_trails_destroy, sets);
    else if (kind == 1)
        DESTROY_TWICE(ks_gear_destroy, gears);
    else if (kind == 2)
        DESTROY_TWICE(ks_spiral_destroy, spirals);
    else
        DESTROY_TWICE(ks_texture_destroy, textures);
    return KS_OK;
}

static ks_result set_time(void) {
    const double time = one_in(4) ? any_number(-5, 5) : now + any_number(0, 1);
    KS_TRY(ks_scene_set_time(any_scene(), time));
    now = time;
    return KS_OK;
}

/* Looking ---------------------------------------------------------------------------------------
 */

static ks_scene_info contents(void) {
    DEFAULTS(ks_scene_info, info);
    assert_ok(ks_scene_get_info(scene, &info));
    assert_finite((const double *)info.bounds, 6);
    assert_finite(info.time_range, 2);
    info.host_bytes = info.allocations = 0;
    return info;
}

static ks_result any_pose(ks_pose *pose) {
    DEFAULTS(ks_camera, camera);
    DEFAULTS(ks_path, path);
    DEFAULTS(ks_target, target);
    DEFAULTS(ks_follow, follow);
    DEFAULTS(ks_framing, framing);
    DEFAULTS(ks_orbit, orbit);
    DEFAULTS(ks_shake, shake);
    path.spline = spline;
    target.path = one_in(2) ? &path : NULL;
    follow.target = OR_NULL(&target);
    const ks_scene_info info = contents();
    memcpy(framing.bounds, info.bounds, sizeof framing.bounds);
    camera.path = one_in(6) ? &path : NULL;
    camera.follow = one_in(6) ? &follow : NULL;
    camera.framing = one_in(6) ? &framing : NULL;
    camera.track = one_in(4) ? &target : NULL;
    camera.orbit = one_in(2) ? &orbit : NULL;
    camera.shakes = OR_NULL(&shake);
    camera.shake_count = below(2);
    disturb(&ks_camera_schema, &camera);
    disturb(&ks_path_schema, &path);
    disturb(&ks_target_schema, &target);
    disturb(&ks_follow_schema, &follow);
    disturb(&ks_framing_schema, &framing);
    disturb(&ks_orbit_schema, &orbit);
    disturb(&ks_shake_schema, &shake);
    KS_TRY(ks_camera_get_pose(&host, OR_NULL(&camera), now + any_number(0, 0), any_number(0.5, 2),
                              OR_NULL(pose)));
    assert_finite(pose->eye, 3);
    assert_near(vec3_length(vec3_cross(vec3_load(pose->forward), vec3_load(pose->up))), 1, 1e-6);
    return KS_OK;
}

/* The same picture in another order, with light that is a number. */
static ks_result draw(ks_view *view) {
    float pixels[2][SIDE * SIDE * 4] = {{0}};
    KS_TRY(ks_context_render(context, OR_NULL(scene), OR_NULL(view), KS_PIXELS_FLOAT,
                             OR_NULL(pixels[0])));
    pictures++;
    view->shuffle = 1 + below(1000);
    assert_ok(ks_context_render(context, scene, view, KS_PIXELS_FLOAT, pixels[1]));
    assert_memory_equal(pixels[0], pixels[1], sizeof pixels[0]);
    bool is_lit = false;
    for (size_t i = 0; i < (size_t)4 * view->width * view->height; i++) {
        assert_between(pixels[0][i], -0.01, 1e30);
        is_lit |= pixels[0][i] != pixels[0][i % 4];
    }
    lit_pictures += is_lit;
    return KS_OK;
}

/* Whatever is drawn of them is within the buffer. */
static ks_result make_strips(const ks_view *view) {
    const size_t room = below(200);
    ks_buffer buffer =
        device_buffer(context, sizeof(ks_strips_header) + room * sizeof(ks_strip_vertex));
    const ks_strips_header *header = buffer.memory.range.mapped;
    const ks_result result =
        device_strips(context, scene, view, &buffer, (double[3]){any_number(0, 0)});
    assert_true(result != KS_OK || header->draw.vertexCount <= KS_MIN(room, header->wanted));
    ks_buffer_destroy(&context->queue.gpu, &buffer);
    return result;
}

static ks_storage_image any_image(void) {
    DEFAULTS(ks_storage_image, target);
    target.format = one_in(8) ? VK_FORMAT_R8_UINT : VK_FORMAT_R16G16B16A16_SFLOAT;
    target.linear = one_in(2);
    return target;
}

/* A warm-up for trails or points would make every pipeline, which takes a minute. */
static ks_result rehearse(const ks_view *view) {
    const ks_storage_image target = any_image();
    const ks_scene_info info = contents();
    KS_TRY(info.trails || info.points || one_in(2)
               ? ks_renderer_check_view(context->renderer, OR_NULL(scene), OR_NULL(view))
               : ks_renderer_warm_up_for_image(context->renderer, OR_NULL(scene), OR_NULL(view),
                                               NULL, OR_NULL(&target)));
    rehearsals++;
    return ks_renderer_begin_frame(context->renderer);
}

/* The image may be smaller than the view. */
static ks_result draw_to_image(const ks_view *view) {
    const ks_storage_image target = any_image();
    const VkExtent2D size = {1 + below(SIDE), 1 + below(SIDE)};
    KS_TRY(device_draw_to_image(context, OR_NULL(scene), OR_NULL(view), size, target));
    images++;
    return KS_OK;
}

static ks_result look(void) {
    DEFAULTS(ks_pose, pose);
    DEFAULTS(ks_view, view);
    DEFAULTS(ks_look, style);
    KS_TRY(any_pose(&pose));
    disturb(&ks_look_schema, &style);
    style.dither = false;
    view.look = one_in(2) ? &style : NULL;
    view.width = any_count(SIDE + 1);
    view.height = any_count(SIDE + 1);
    view.index = any_count(2);
    view.raster = (ks_raster)any_count(3);
    view.lod = !one_in(4);
    view.flip_y = one_in(4);
    view.pre_exposure = any_number(0.5, 2);
    KS_TRY(ks_view_set_pose(&host, OR_NULL(&view), OR_NULL(&pose)));
    if (one_in(20))
        (one_in(2) ? view.view : view.projection)[below(16)] = any_number(-1, 1);
    view.layers = one_in(4) ? any_count(256) : view.layers;
    if (images < picture_count / 2 && contents().points < 10000 && contents().trails && one_in(4))
        return draw_to_image(&view);
    if (may_draw && one_in(3))
        return make_strips(&view);
    if (contents().points >= 10000)
        return KS_OK;
    return may_draw                                 ? draw(&view)
           : contents().trails < 10000 && one_in(4) ? rehearse(&view)
                                                    : KS_OK;
}

/* The sequences ---------------------------------------------------------------------------------
 */

static void make_a_call(void) {
    static ks_result (*const calls[])(void) = {
        put_trails,
        put_trails,
        put_trails,
        push,
        push,
        push,
        push,
        push,
        push,
        cut_trails,
        locate,
        put_texture,
        put_material,
        put_spline,
        put_gear,
        put_gear,
        put_field,
        put_spiral,
        destroy_something,
        destroy_something,
        set_time,
        look,
        look,
    };
    const ks_scene_info before = contents();
    memory.errors = 0;
    had_scene = true;
    const ks_result result = calls[below(KS_COUNT(calls))]();
    successes += result == KS_OK;
    if (result == KS_OK)
        return;
    if (result > KS_ERROR_OUT_OF_MEMORY && result != KS_ERROR_NOT_FOUND)
        fail_msg("%s: %s", ks_result_name(result), memory.last_error);
    assert_int_equal(memory.errors, had_scene);
    const ks_scene_info after = contents();
    assert_memory_equal(&before, &after, sizeof before);
}

static void run_sequence(void) {
    chance_seed(seed);
    const size_t held = memory.held;
    assert_ok(ks_scene_create(&host, &scene));
    now = 0;
    for (size_t i = 0; i < IDS; i++)
        sets[i].id = gears[i].id = spirals[i].id = textures[i].id = materials[i].id = 0;
    for (int i = 0; i < CALLS; i++) {
        may_draw = i > CALLS / 4 && pictures < picture_count;
        make_a_call();
    }
    ks_scene_destroy(scene);
    ks_spline_destroy(spline);
    spline = NULL;
    assert_int_equal(memory.held, held);
}

TEST(any_sequence_of_calls_is_safe) {
    memory.cap = 8 << 20;
    host = budget_host(&memory);
    const ks_host logger = {sizeof logger, host.user, .log = host.log};
    DEFAULTS(ks_context_desc, desc);
    desc.validate = true;
    assert_ok(ks_context_create(&logger, &desc, &context));
    for (seed = first_seed; seed < first_seed + seed_count; seed++)
        run_sequence();
    memory.errors = 0;
    ks_context_destroy(context);
    assert_int_equal(memory.errors, 0);
    assert_between(successes / (double)seed_count / CALLS, 0.2, 0.8);
    assert_true(lit_pictures >= pictures / 4);
    assert_int_equal(images, picture_count / 2);
    assert_true(rehearsals >= seed_count / 2);
}

TEST(what_longer_runs_found_stays_fixed) {
    DEFAULTS(ks_wander, wander);
    DEFAULTS(ks_trails_desc, desc);
    wander.speed = -0.0;
    desc.wander = &wander;
    double position[3];
    assert_ok(ks_scene_create(&test_host, &scene));
    assert_ok(ks_trails_create(scene, &desc, sets));
    assert_ok(ks_trails_position(scene, sets[0], 0, 1, position));
    assert_finite(position, 3);
    ks_scene_destroy(scene);

    DEFAULTS(ks_camera, camera);
    DEFAULTS(ks_framing, framing);
    DEFAULTS(ks_pose, pose);
    framing.margin = 1e308;
    camera.framing = &framing;
    assert_invalid(ks_camera_get_pose(&test_host, &camera, 0, 1, &pose), "margin");
}

/* Some compilers folded the tone map's guard against 0 / 0 away, over a bright background. */
TEST(a_gear_over_white_is_a_number) {
    DEFAULTS(ks_gear_desc, desc);
    DEFAULTS(ks_pose, pose);
    DEFAULTS(ks_view, view);
    DEFAULTS(ks_look, style);
    desc.body_radius = 3;
    vec3_store((vec3){1, 1, 1}, style.background);
    view.width = view.height = 8;
    view.look = &style;
    float pixels[8][8][4];
    assert_ok(ks_scene_create(&test_host, &scene));
    assert_ok(ks_gear_create(scene, &desc, gears));
    assert_ok(ks_view_set_pose(&test_host, &view, &pose));
    assert_ok(ks_context_create(
        &test_host, &(ks_context_desc){sizeof(ks_context_desc), .validate = true}, &context));
    assert_ok(ks_context_render(context, scene, &view, KS_PIXELS_FLOAT, pixels));
    assert_between(pixels[4][5][2], 0, 0.9);
    ks_context_destroy(context);
    ks_scene_destroy(scene);
}

int main(int argc, char **argv) {
    if (argc == 4) {
        first_seed = strtoul(argv[1], NULL, 10);
        seed_count = strtoul(argv[2], NULL, 10);
        picture_count = strtoul(argv[3], NULL, 10);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_sequence_of_calls_is_safe),
        cmocka_unit_test(what_longer_runs_found_stays_fixed),
        cmocka_unit_test(a_gear_over_white_is_a_number),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    if (failures)
        print_error("at seed %lu, after \"%s\"\n", seed, memory.last_error);
    return failures;
}
