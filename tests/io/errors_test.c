/* Every kind of fault in a scene file gives one message, which says where it is. */
#include "io/documents.h"

static void assert_rejected(const char *text, const char *const *overrides, const char *message) {
    ks_document *document = NULL;
    assert_invalid(try_load(text, overrides, &document), message);
    assert_null(document);
    assert_memory_equal(test_log(), "test.json:", strlen("test.json:"));
    assert_string_equal(strchr(test_log(), '\n'), "\n");
}

typedef struct fault {
    const char *text, *message;
} fault;

#define TRAIL(keys) "{'trails': [{'wander': {}}, {'wander': {}, " keys "}]}"
#define CAMERA(keys) "{'trails': [{'wander': {}}], 'gears': [{}], 'camera': {" keys "}}"
#define PATH "'path': {'points': [[0, 0, 0], [1, 0, 0]]}"

static void assert_all_rejected(const fault *faults, size_t count) {
    for (size_t i = 0; i < count; i++)
        assert_rejected(faults[i].text, NULL, faults[i].message);
}

TEST(syntax_errors_give_the_line) {
    const fault faults[] = {
        {"", "test.json:1:"},
        {"{\r\n'bloom': 1,\r\n}", "test.json:3:"},
        {"{'bloom': 1,\n 'bloom': 2}", "test.json:2:8: duplicate"},
        {"{'bloom': NaN}", "test.json:1:"},
        {"{'bloom': 1e999}", "overflow"},
        {"{'bloom': 1 // glow\n}", "JSON has no comments"},
        {"{'bloom': 1,}", "remove the comma"},
        {"{'gears': [{},]}", "remove the comma"},
        {"{'bloom': 1 'fog': 2}", "is a comma missing"},
        {"{'description': 'caf\xe9 noir'}", "save the file as UTF-8"},
        {"{} {}", "test.json:1:4"},
    };
    assert_all_rejected(faults, KS_COUNT(faults));
}

TEST(bad_structure_gives_the_key_path) {
    const fault faults[] = {
        {"[]", "test.json: expected an object, not a list"},
        {"{'novelty': 1, 'version': 2}", "version: the file is version 2"},
        {"{'version': 0}", "version: 0 is not between"},
        {TRAIL("'widht': 1"), "trails[1].widht: unknown key; did you mean \"width\"?"},
        {TRAIL("'life': 1"), "did you mean \"lifetime\"?"},
        {TRAIL("'capacity': 9"), "trails[1].capacity: unknown key"},
        {"{'gear': []}", "did you mean \"gears\"?"},
        {"{'trails': {}}", "trails: expected a list, not an object"},
        {"{'gears': [3]}", "gears[0]: expected an object, not a number"},
        {"{'description': 'a\\nb'}", "description: must be one line"},
        {"{'trails': [{}]}", "trails[0]: needs one of \"keys\""},
        {TRAIL("'keys': []"), "trails[1]: has both \"keys\" and \"wander\""},
        {TRAIL("'widths': []"), "trails[1].widths: goes only with \"keys\""},
        {"{'trails': [{'keys': [[0, 0, 0, 0]], 'colors': []}]}",
         "colors: needs one entry for each"},
        {"{'trails': [{'keys': [[0, 0, 0, 0], [1, 0, 0]]}]}", "keys[1]: expected 4 numbers, not 3"},
        {"{'trails': [{'spline': {}}]}", "trails[0].spline: needs \"points\""},
    };
    assert_all_rejected(faults, KS_COUNT(faults));
}

TEST(bad_values_give_the_key_path) {
    const fault faults[] = {
        {TRAIL("'width': -1"), "test.json: trails[1].width: -1 is not between 0 and 1e+12\n"},
        {TRAIL("'width': '1'"), "trails[1].width: expected a number, not text"},
        {TRAIL("'blend': 'sum'"), "blend: \"sum\" is not one of add, screen, weighted"},
        {TRAIL("'palette_blend': 1"), "palette_blend: expected true or false"},
        {TRAIL("'color': '#12345'"), "color: expected a colour"},
        {TRAIL("'color': [1, null, 1]"), "color[1]: expected a number, not null"},
        {TRAIL("'axis': [0, 0, 0]"), "trails[1].axis: must not be all zeros"},
        {TRAIL("'palette': 'oceans'"), "palette: \"oceans\" is not one of ocean"},
        {TRAIL("'palette': [[1, 1, 1e300]]"), "palette[0]: 1e+300 is not between"},
        {TRAIL("'width_curve': [[1, 1], [0, 1]]"), "width_curve: positions must rise"},
        {TRAIL("'width_curve': [[0, 1], 1]"), "width_curve[1]: expected [position, value]"},
        {TRAIL("'width_curve': [1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1]"), "has 17 entries"},
        {TRAIL("'gradient': [[0, '#ffffff'], '#ffffff']"),
         "gradient[1]: expected [position, colour]"},
        {TRAIL("'gradient': [[0, '#ffffff', 2]]"), "gradient[0][2]: 2 is not between 0 and 1"},
        {"{'spirals': [{'count': 1.5}]}", "spirals[0].count: expected a whole number"},
        {"{'spirals': [{'count': 99999999999999999999}]}", "count: 1e+20 is not between"},
        {"{'spirals': [{'orientation': [1, 2]}]}", "orientation: expected degrees"},
        {"{'gears': [{}, {'mesh': 1}]}", "gears[1].mesh: 1 is not one of the earlier gears"},
    };
    assert_all_rejected(faults, KS_COUNT(faults));
}

TEST(the_librarys_own_errors_get_the_key_path) {
    const fault faults[] = {
        {"{'gears': [{}, {'tooth_gap': 5}]}", "test.json: gears[1]: "},
        {"{'trails': [{'keys': [[1, 0, 0, 0], [0, 1, 0, 0]]}]}", "test.json: trails[0]: "},
        {"{'trails': [{'spline': {'points': []}}]}", "trails[0].spline.points: a spline needs"},
        {"{'cameras': [{'near': 2, 'far': 1}]}", "cameras[0]: far (1) must be beyond near"},
    };
    assert_all_rejected(faults, KS_COUNT(faults));
}

TEST(bad_cameras_give_the_key_path) {
    const fault faults[] = {
        {CAMERA("'track': {'trails': 1}"), "camera.track.trails: 1 is not one of"},
        {CAMERA("'track': {'trails': 0, 'index': 1}"), "camera.track: "},
        {CAMERA("'track': {'trails': 0, 'gear': 0}"), "camera.track: takes at most one"},
        {CAMERA("'track': {'index': 0}"), "camera.track.index: goes only with"},
        {CAMERA("'follow': {}"), "camera.follow: needs \"target\""},
        {CAMERA("'follow': {'target': {}}, " PATH), "camera: a camera takes at most one"},
        {CAMERA("'eye': [0, 0, 1], 'framing': {}"), "camera.framing: is for a camera with no eye"},
        {CAMERA("'aim': 'ahead'"), "camera: a camera needs a path"},
        {CAMERA("'aim': 'orientations', 'orientations': [[0, 0, 0, 0]], " PATH), "orientation 0"},
        {CAMERA("'zoom': [[1, 1], [0, 2]]"), "camera: zoom key 1"},
        {CAMERA("'zoom': 0"), "camera.zoom: 0 is not between"},
        {CAMERA("'shakes': [{}, {'wave': 'noise'}]"), "camera.shakes[1].wave"},
    };
    assert_all_rejected(faults, KS_COUNT(faults));
}

TEST(a_bad_override_is_named) {
    const fault faults[] = {
        {"bloom", "\"bloom\" is not PATH=VALUE"},
        {"=1", "\"=1\" is not PATH=VALUE"},
        {"background=[1, 2", "the override background=[1, 2: "},
        {"trails.1.width=-1", "(with the override trails.1.width=-1)"},
        {"trails[0].wandr.count=5", "\"wander\"? (with the override trails[0].wandr.count=5)"},
        {"trails.3.width=1", "trails: has 2 items, so 3 is neither"},
        {"trails.width=1", "trails: is a list, which has no \"width\" (with the override"},
        {"gears.0.tooth_gap=5", "(with the override gears.0.tooth_gap=5)"},
    };
    for (size_t i = 0; i < KS_COUNT(faults); i++)
        assert_rejected(TRAIL("'fade': 1"), OVERRIDES("fog=1", faults[i].text, "exposure=2"),
                        faults[i].message);
    assert_rejected(TRAIL("'fade': -1"), OVERRIDES("trails.1.width=1"), "and 64\n");
}

TEST(missing_files_are_file_errors) {
    ks_document *document = NULL;
    assert_fails(try_load(TRAIL("'texture': 'absent.png'"), NULL, &document), KS_ERROR_FILE,
                 "test.json: trails[1].texture: cannot read absent.png: No such file");
    DEFAULTS(ks_document_desc, desc);
    assert_invalid(ks_document_create(&test_host, &desc, &document), "path or text");
    desc.path = "absent.json";
    assert_fails(ks_document_create(&test_host, &desc, &document), KS_ERROR_FILE, "absent.json");
    desc.path = ".";
    assert_fails(ks_document_create(&test_host, &desc, &document), KS_ERROR_FILE, "directory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(syntax_errors_give_the_line),
        cmocka_unit_test(bad_structure_gives_the_key_path),
        cmocka_unit_test(bad_values_give_the_key_path),
        cmocka_unit_test(the_librarys_own_errors_get_the_key_path),
        cmocka_unit_test(bad_cameras_give_the_key_path),
        cmocka_unit_test(a_bad_override_is_named),
        cmocka_unit_test(missing_files_are_file_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
