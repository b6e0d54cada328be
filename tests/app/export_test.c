/* kiseki export, read back by admesh and by plain parsers. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "support/midway.h"

/* The first number after a label of admesh's report. */
static double figure(const char *report, const char *label) {
    assert_contains(report, label);
    return strtod(strchr(strstr(report, label), ':') + 1, NULL);
}

static void assert_sound_stl(const char *scene, double parts, double volume) {
    put_text("a.json", scene);
    assert_done(KISEKI("export", "a.json", "-o", "a.stl", "--time=1.3", "--validate"));
    const char *report = assert_done(RUN("admesh", "a.stl")).out;
    static const char *const repairs[] = {"Total disconnected facets",
                                          "Degenerate facets",
                                          "Edges fixed",
                                          "Facets removed",
                                          "Facets added",
                                          "Facets reversed",
                                          "Backwards edges",
                                          "Normals fixed"};
    for (size_t i = 0; i < KS_COUNT(repairs); i++)
        assert_near(figure(report, repairs[i]), 0, 0);
    assert_near(figure(report, "Number of parts"), parts, 0);
    assert_near(figure(report, "Volume   "), volume, 1e-4 * volume);
}

TEST(admesh_finds_nothing_to_repair) {
    assert_sound_stl("{\"gears\": [{\"markers\": true}], \"camera\": {\"eye\": [0, 0, 900], "
                     "\"target\": [0, 0, 999]}}",
                     1, 0.0903908);

    DEFAULTS(ks_gear_desc, desc);
    DEFAULTS(ks_gear_mass, mass);
    double volume = 0;
    for (uint32_t i = 0; i < 4; i++) {
        desc.profile = i < 2 ? KS_PROFILE_TRAPEZOID : KS_PROFILE_INVOLUTE;
        desc.teeth = (uint32_t[]){7, 11, 13, 31}[i];
        desc.bore_radius = i % 2 ? 0.2 : 0;
        assert_ok(ks_gear_get_mass(&test_host, &desc, &mass));
        volume += mass.volume;
    }
    assert_sound_stl(
        "{\"gears\": [{\"teeth\": 7, \"speed\": 33, \"position\": [0, 0, 3]},"
        "{\"teeth\": 11, \"bore_radius\": 0.2, \"mesh\": 0},"
        "{\"profile\": \"involute\", \"teeth\": 13, \"orientation\": [20, 30, 40]},"
        "{\"profile\": \"involute\", \"teeth\": 31, \"bore_radius\": 0.2, \"mesh\": 2}]}",
        4, volume);
}

typedef struct obj {
    vec3 positions[256];
    size_t position_count, normal_count, faces;
    double volume, area;
} obj;

/* Sums over the faces of the object with that name. */
static obj read_obj(const char *path, const char *name) {
    obj o = {0};
    bool inside = false;
    for (const char *line = slurp(path, NULL); *line; line = strchr(line, '\n') + 1) {
        vec3 *next = &o.positions[o.position_count], p[3];
        size_t v[3], n[3];
        assert_true(o.position_count < KS_COUNT(o.positions));
        o.position_count += sscanf(line, "v %lf %lf %lf", &next->x, &next->y, &next->z) == 3;
        o.normal_count += strncmp(line, "vn ", 3) == 0;
        if (*line == 'o')
            inside = strncmp(line + 2, name, strlen(name)) == 0;
        if (!inside ||
            sscanf(line, "f %zu//%zu %zu//%zu %zu//%zu", v, n, v + 1, n + 1, v + 2, n + 2) != 6)
            continue;
        for (size_t k = 0; k < 3; k++) {
            assert_in_range(v[k], 1, o.position_count);
            assert_in_range(n[k], 1, o.normal_count);
            p[k] = o.positions[v[k] - 1];
        }
        o.volume += vec3_dot(p[0], vec3_cross(p[1], p[2])) / 6;
        o.area += vec3_length(vec3_cross(vec3_sub(p[1], p[0]), vec3_sub(p[2], p[0]))) / 2;
        o.faces++;
    }
    return o;
}

TEST(an_obj_has_welded_gears_and_ribbons) {
    put_text("b.json",
             "{\"gears\": [{}], \"camera\": {\"eye\": [0, 0, 10]}, \"trails\": [{\"width\": 0.5,"
             " \"keys\": [[0, -1, 0, 0], [1, 0, 0, 0], [2, 2, 0, 0]]}]}");
    assert_done(KISEKI("export", "b.json", "-o", "b.obj", "--validate"));
    const obj gear = read_obj("b.obj", "gear_0"), ribbon = read_obj("b.obj", "trail_0");
    assert_near(gear.volume, 0.0903908, 1e-6);
    assert_near(ribbon.area, 1.5, 1e-5);
    assert_int_equal(ribbon.faces, 4);
    /* By Euler's formula for a closed solid; and the ribbon has three ribs. */
    assert_int_equal(gear.position_count, gear.faces / 2 + 2 + 6);
}

TEST(a_ply_has_every_point) {
    put_text("c.json",
             "{\"spirals\": [{\"count\": 101, \"color\": \"#ff8000\", \"intensity\": 4}]}");
    assert_done(KISEKI("export", "c.json", "-o", "c.ply", "--validate"));
    size_t size;
    const char *file = slurp("c.ply", &size);
    assert_contains(file, "\nelement vertex 101\nproperty double x\n");
    const char *records = strstr(file, "end_header\n") + strlen("end_header\n");
    assert_int_equal(file + size - records, 101 * 28);
    double last[3];
    memcpy(last, file + size - 28, sizeof last);
    assert_near_vec3(vec3_load(last), ((vec3){-4.389685, 0, -3.544243}), 1e-4);
    assert_memory_equal(file + size - 4, "\xff\x80\x00\xff", 4);
}

TEST(failures_say_what_to_do_and_keep_the_earlier_file) {
    put_text("old.obj", "earlier");
    put_text("d.json", "{\"trails\": [{\"keys\": [[5, 0, 0, 0], [6, 1, 0, 0]]}]}");
    assert_exits(KISEKI("export", "d.json"), 2, ".obj, .ply or .stl");
    assert_exits(KISEKI("export", "d.json", "-o", "d.gltf"), 2, ".obj, .ply or .stl");
    assert_exits(KISEKI("export", "d.json", "-o", "d.stl"), 2, "has no gears");
    assert_exits(KISEKI("export", "d.json", "-o", "old.obj", "--time=0"), 2, "another --time");
    put_text("old.ply", "earlier");
#define ENDLESS \
    START(KISEKI_PROGRAM, "export", "d.json", "--set=spirals.0.count=2e9", "-o", "old.ply")
    assert_exits(fill_disk_at(".*tmp", 100000, ENDLESS), 1, "old.ply: File too large");
    assert_exits(interrupt_at(".*tmp", 100000, ENDLESS), 128 + SIGINT, "interrupted");
    assert_string_equal(slurp("old.ply", NULL), "earlier");
    assert_null(strstr(RUN("ls", "-A").out, ".tmp"));
    assert_string_equal(slurp("old.obj", NULL), "earlier");
    assert_false(file_exists("d.stl"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(admesh_finds_nothing_to_repair),
        cmocka_unit_test(an_obj_has_welded_gears_and_ribbons),
        cmocka_unit_test(a_ply_has_every_point),
        cmocka_unit_test(failures_say_what_to_do_and_keep_the_earlier_file),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
