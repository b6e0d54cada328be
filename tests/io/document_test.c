/* Scene files that load: their values, cameras, overrides and dumps. */
#include <locale.h>
#include <sys/stat.h>

#include "io/document.h"
#include "io/documents.h"

#define VEC(x, y, z) ((vec3){x, y, z})

/* Has every kind of entry, value and camera. */
static const char everything[] =
    "{'description': 'A \\\"quoted\\\" \xc3\xa9', 'playback': 2.5, 'background': '#102030',"
    " 'trails': ["
    "  {'keys': [[1, 0, 0, 0], [3, 4, 0, 0], [5, 4, 0, 6]], 'width': 0.30000000000000004,"
    "   'colors': ['#ff000080', [1, 1, 1], [0, 1, 0, 0.5]], 'widths': [1, 2, 0],"
    "   'sides': [[0, 1, 0], [0, 1, 0], [1, 0, 0]], 'facing': 'fixed', 'gradient': 'ember'},"
    "  {'wander': {'count': 5, 'seed': 4294967295}, 'palette': ['#808080', [2, 0, 0]],"
    "   'width_curve': [1, 3, 0], 'gradient': [[0, 1, 0], [1, 0, 1]]},"
    "  {'spline': {'points': [[0, 0, 0], [8, 0, 0]], 'start': 2, 'duration': 4},"
    "   'width_curve': [[0.25, 2]], 'gradient': [[0, [1, 0, 0]], [0.5, '#0000ff', 0.25]]}],"
    " 'spirals': [{'count': 50, 'height': [0, 1]}],"
    " 'gears': [{'profile': 'involute', 'position': [1, 2, 3], 'speed': 30},"
    "  {'profile': 'involute', 'teeth': 20, 'mesh': 0}, {'axle': 1, 'offset': 1},"
    "  {'orientation': [90, 90, 0]}],"
    " 'gear_fields': [{'count': 6, 'palette': 'gold'}],"
    " 'cameras': ["
    "  {'eye': [0, 0, 9], 'track': {'trails': 0}, 'zoom': [[0, 1], [4, 4]], 'ortho_height': 8},"
    "  {'follow': {'target': {'trails': 1, 'index': 3}}, 'shakes': [{'duration': 9, 'randomize': "
    "1}]},"
    "  {'eye': [0, 0, 0], 'track': {'gear': 1, 'position': [0, 1, 0]}, 'orbit': {}},"
    "  {'path': {'points': [[0, 0, 0], [5, 0, 0], [5, 3, 5]], 'closed': true}, 'aim': 'ahead'},"
    "  {'path': {'points': [[0, 0, 0], [5, 0, 0]], 'easing': 'in_out'}, 'aim': 'orientations',"
    "   'orientations': [[0, 0, 0], [0, 90, 0]]},"
    "  {'eye': [0, 0, 1], 'track': {'path': {'points': [[0, 0, 0], [10, 0, 0]]}}},"
    "  {'target': [4, 0, 6], 'framing': {'fill': 0.5}}]}";

static ks_trails_desc trails_of(const ks_document *document, size_t entry) {
    DEFAULTS(ks_trails_desc, desc);
    assert_ok(ks_trails_get_desc(document->scene, document->trails.items[entry], &desc));
    return desc;
}

static ks_gear_desc gear_of(const ks_document *document, size_t entry) {
    DEFAULTS(ks_gear_desc, desc);
    assert_ok(ks_gear_get_desc(document->scene, document->gears.items[entry], &desc));
    return desc;
}

static ks_document_info info_of(const ks_document *document) {
    DEFAULTS(ks_document_info, info);
    assert_ok(ks_document_get_info(document, &info));
    return info;
}

static ks_scene_info scene_info_of(ks_document *document) {
    DEFAULTS(ks_scene_info, info);
    assert_ok(ks_scene_get_info(ks_document_scene(document), &info));
    return info;
}

#define assert_floats(array, ...) \
    assert_memory_equal(array, ((float[]){__VA_ARGS__}), sizeof((float[]){__VA_ARGS__}))

TEST(values_mean_what_the_manual_says) {
    ks_document *document = load(everything, NULL);
    const ks_document_info info = info_of(document);
    assert_string_equal(info.description, "A \"quoted\" \xc3\xa9");
    assert_near(info.playback, 2.5, 0);
    assert_near(info.still_time, 6, 0);
    assert_int_equal(info.camera_count, 8);
    const ks_look look = look_of(document);
    assert_near_vec3(vec3_load(look.background), VEC(0.0051815, 0.0144438, 0.0295568), 1e-6);
    const ks_scene_info scene = scene_info_of(document);
    assert_int_equal(scene.trails, 7);
    assert_int_equal(scene.gears, 10);
    assert_int_equal(scene.points, 50);

    const ks_trails_desc named = trails_of(document, 0);
    const ks_trails_desc even = trails_of(document, 1), placed = trails_of(document, 2);
    assert_int_equal(named.gradient.count, 5);
    assert_floats(named.gradient.stops[1], 0.25f, 1);
    assert_floats(even.width_curve.stops, 0, 1, 0.5f, 3, 1, 0);
    assert_floats(even.gradient.stops, 0, 0, 1, 0, 1, 1, 1, 0, 1, 1);
    assert_near(even.palette.colors[0][1], 0.2158605, 1e-6);
    assert_floats(placed.width_curve.stops, 0.25f, 2);
    assert_floats(placed.gradient.stops, 0, 1, 0, 0, 1, 0.5f, 0, 0, 1, 0.25f);

    assert_near(gear_of(document, 2).speed, -15, 1e-12);
    const ks_gear_desc turned = gear_of(document, 3);
    assert_near_vec3(quat_rotate(quat_load(turned.orientation), VEC(0, 1, 0)), VEC(1, 0, 0), 1e-12);
    ks_document_destroy(document);
}

static void assert_looks_at(ks_pose pose, vec3 point) {
    assert_near_vec3(vec3_add_scaled(vec3_load(pose.eye), vec3_load(pose.forward), pose.distance),
                     point, 1e-6);
}

TEST(cameras_find_their_targets) {
    ks_document *document = load(everything, NULL);
    double head[3];
    assert_ok(ks_trails_position(document->scene, document->trails.items[1], 3, 20, head));
    assert_looks_at(pose_of(document, 1, 2), VEC(2, 0, 0));
    assert_near(pose_of(document, 1, 2).ortho_height, 4, 1e-12);
    assert_looks_at(pose_of(document, 2, 20), vec3_load(head));
    assert_looks_at(pose_of(document, 3, 7), VEC(2.5, 3, 3));
    assert_near(pose_of(document, 5, 10).forward[0], -1, 1e-12);
    assert_looks_at(pose_of(document, 6, 3), VEC(3, 0, 0));
    assert_looks_at(pose_of(document, 7, 0), VEC(4, 0, 6));
    DEFAULTS(ks_pose, pose);
    assert_invalid(ks_document_get_pose(document, 8, 0, 1, &pose), "no camera 8");
    ks_document_destroy(document);
}

TEST(without_a_camera_the_scene_is_framed) {
    ks_document *document =
        load("{'trails': [{'keys': [[0, 5e6, 0, 0], [1, 5000009, 3, 0]], 'width': 0}]}", NULL);
    const ks_pose pose = pose_of(document, 0, 0);
    assert_looks_at(pose, VEC(5000004.5, 1.5, 0));
    assert_near(pose.distance, 3 / 0.92 / tan(ks_radians(22.5)), 1e-6);
    ks_document_destroy(document);
    document = load("{}", NULL);
    assert_looks_at(pose_of(document, 0, 0), VEC(0, 0, 0));
    assert_near(info_of(document).still_time, 0, 0);
    ks_document_destroy(document);
}

TEST(a_pose_ignores_how_its_time_was_reached) {
    ks_document *fresh = load(everything, NULL), *played = load(everything, NULL);
    for (uint32_t camera = 0; camera < info_of(fresh).camera_count; camera++) {
        const ks_pose alone = pose_of(fresh, camera, 4);
        const int rates[] = {30, 240, -7};
        for (size_t i = 0; i < KS_COUNT(rates); i++) {
            for (int frame = -abs(rates[i]); frame < 0; frame++) {
                const double time = 4 + (double)frame / rates[i];
                assert_ok(ks_scene_set_time(ks_document_scene(played), time));
                pose_of(played, camera, time);
            }
            const ks_pose reached = pose_of(played, camera, 4);
            assert_memory_equal(&reached, &alone, sizeof alone);
        }
    }
    ks_document_destroy(fresh);
    ks_document_destroy(played);
}

TEST(overrides_change_create_append_and_remove) {
    ks_document *document =
        load("{'bloom': 3, 'trails': [{'wander': {}}]}",
             OVERRIDES("trails.0.wander.count=4", "trails[0].wander.count=50", "bloom=null",
                       "trails.0.blend=screen", "trails.0.color=#ff0000", "gears.0.teeth=7",
                       "gears.1={}", "camera.eye=[1, 2, 3]", "camera.eye.1=5", "description=a=b"));
    assert_int_equal(scene_info_of(document).trails, 50);
    assert_int_equal(scene_info_of(document).gears, 2);
    assert_near(look_of(document).bloom, 0, 0);
    assert_int_equal(trails_of(document, 0).blend, KS_BLEND_SCREEN);
    assert_near(trails_of(document, 0).color[1], 0, 0);
    assert_int_equal(gear_of(document, 0).teeth, 7);
    assert_near(pose_of(document, 0, 0).eye[1], 5, 0);
    assert_string_equal(info_of(document).description, "a=b");
    ks_document_destroy(document);
}

TEST(an_override_of_text_is_taken_as_written) {
    static const char *const texts[] = {"description=1.50", "description=true", "description=4"};
    for (size_t i = 0; i < KS_COUNT(texts); i++) {
        ks_document *document = load("{}", OVERRIDES(texts[i], "annotate.title=2024", "bloom=2"));
        assert_string_equal(info_of(document).description, strchr(texts[i], '=') + 1);
        ks_document_destroy(document);
    }
    ks_document *document = load("{'description': 'a'}", OVERRIDES("description=null"));
    assert_string_equal(info_of(document).description, "");
    ks_document_destroy(document);
}

TEST(a_dump_loads_to_the_same_scene) {
    ks_document *first = load(everything, OVERRIDES("fog=0.1"));
    char *text = dump_of(first);
    assert_non_null(strstr(text, "\n  \"fog\": 0.1,\n  \"fog_color\": [0, 0, 0],\n"));
    assert_non_null(strstr(text, "\"width\": 0.30000000000000004,"));
    assert_non_null(strstr(text, "\"tooth_gap\": 0.15,"));
    ks_document *second = load(text, NULL);
    char *again = dump_of(second);
    assert_string_equal(again, text);

    const ks_scene_info scenes[] = {scene_info_of(first), scene_info_of(second)};
    assert_memory_equal(&scenes[0], &scenes[1], offsetof(ks_scene_info, host_bytes));
    assert_memory_equal(&first->look, &second->look, sizeof first->look);
    assert_memory_equal(&first->settings, &second->settings, sizeof first->settings);
    for (size_t i = 0; i < first->trails.count; i++) {
        const ks_trails_desc descs[] = {trails_of(first, i), trails_of(second, i)};
        assert_memory_equal(&descs[0], &descs[1], sizeof descs[0]);
    }
    for (size_t i = 0; i < first->gears.count; i++) {
        const ks_gear_desc descs[] = {gear_of(first, i), gear_of(second, i)};
        assert_memory_equal(&descs[0], &descs[1], sizeof descs[0]);
    }
    for (uint32_t i = 0; i < first->cameras.count; i++) {
        const ks_pose poses[] = {pose_of(first, i, 3.3), pose_of(second, i, 3.3)};
        assert_memory_equal(&poses[0], &poses[1], sizeof poses[0]);
    }
    free(text);
    free(again);
    ks_document_destroy(first);
    ks_document_destroy(second);
}

TEST(a_windows_file_finds_its_texture_and_so_does_its_dump) {
    const ks_image image = {sizeof image, 1, 1, KS_PIXELS_SRGB8, .pixels = (uint8_t[]){9, 9, 9, 9}};
    assert_int_equal(mkdir("art", 0777), 0);
    assert_ok(ks_png_write(&test_host, "art/dot.png", &image));
    write_text(
        "art/a.json",
        "\xef\xbb\xbf{\r\n\"trails\": [{\"wander\": {}, \"texture\": \"dot.png\"}]\r\n}\r\n");
    DEFAULTS(ks_document_desc, desc);
    desc.path = "art/a.json";
    ks_document *document = NULL;
    assert_ok(ks_document_create(&test_host, &desc, &document));
    assert_true(trails_of(document, 0).texture.id);
    char *text = dump_of(document);
    ks_document_destroy(document);
    ks_document_destroy(load(text, NULL));
    free(text);

    desc.text = "\xef\xbb\xbf{\"trails\": [{\"wander\": {}, \"texture\": \"dot.png\"},"
                " {\"wander\": {}, \"texture\": \"../art/dot.png\"}]}";
    desc.path = NULL;
    desc.folder = "art";
    assert_ok(ks_document_create(&test_host, &desc, &document));
    assert_int_equal(trails_of(document, 0).texture.id, trails_of(document, 1).texture.id);
    ks_document_destroy(document);
    remove("art/a.json");
    remove("art/dot.png");
    remove("art");
}

TEST(the_look_is_given_as_far_as_the_caller_s_struct_goes) {
    ks_document *document = load("{'bloom': 0.5, 'ambient': 0.75}", NULL);
    assert_near(look_of(document).ambient, 0.75, 0);
    ks_look older = {.ambient = -1};
    ks_look_init(&older, offsetof(ks_look, ambient));
    assert_ok(ks_document_get_look(document, &older));
    assert_near(older.bloom, 0.5, 0);
    assert_near(older.ambient, -1, 0);
    ks_document_destroy(document);
}

TEST(a_decimal_comma_in_the_locale_changes_nothing) {
    if (!setlocale(LC_NUMERIC, "de_DE"))
        skip();
    ks_document *document = load("{'bloom': 0.5}", OVERRIDES("fog=0.25"));
    char *text = dump_of(document);
    assert_non_null(strstr(text, "\"bloom\": 0.5,"));
    assert_non_null(strstr(text, "\"fog\": 0.25,"));
    free(text);
    ks_document_destroy(document);
    assert_invalid(try_load("{'bloom': -0.5}", NULL, &document), "-0.5 is not");
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_NUMERIC, "C");
}

typedef struct ration {
    int left, held;
} ration;

static void *allocate_rationed(void *user, size_t bytes) {
    ration *r = user;
    if (r->left-- <= 0)
        return NULL;
    r->held++;
    return malloc(bytes);
}

static void release_rationed(void *user, void *memory) {
    ((ration *)user)->held--;
    free(memory);
}

TEST(running_out_of_memory_anywhere_leaks_nothing) {
    ks_document *document = load(everything, NULL);
    char *text = dump_of(document);
    ks_document_destroy(document);
    DEFAULTS(ks_document_desc, desc);
    desc.text = text;
    ks_result result;
    int allowed = 0;
    do {
        ration r = {.left = allowed++};
        const ks_host host = {sizeof host, &r, NULL, allocate_rationed, release_rationed};
        document = NULL;
        result = ks_document_create(&host, &desc, &document);
        ks_document_destroy(document);
        assert_int_equal(r.held, 0);
    } while (result == KS_ERROR_OUT_OF_MEMORY);
    assert_int_equal(result, KS_OK);
    assert_between(allowed, 30, 1000);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_mean_what_the_manual_says),
        cmocka_unit_test(cameras_find_their_targets),
        cmocka_unit_test(without_a_camera_the_scene_is_framed),
        cmocka_unit_test(a_pose_ignores_how_its_time_was_reached),
        cmocka_unit_test(overrides_change_create_append_and_remove),
        cmocka_unit_test(an_override_of_text_is_taken_as_written),
        cmocka_unit_test(a_dump_loads_to_the_same_scene),
        cmocka_unit_test(a_windows_file_finds_its_texture_and_so_does_its_dump),
        cmocka_unit_test(the_look_is_given_as_far_as_the_caller_s_struct_goes),
        cmocka_unit_test(a_decimal_comma_in_the_locale_changes_nothing),
        cmocka_unit_test(running_out_of_memory_anywhere_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
