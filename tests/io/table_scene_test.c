/* Tables as scenes and in scenes: their keys, and the defaults that their data gives. */
#include <sys/stat.h>

#include "io/document.h"
#include "io/documents.h"
#include "io/table/styling.h"

static const char two_birds[] = "bird,t,x,y,z,fuel\n"
                                "a,1000,0,0,0,9\nb,1000,0,40,10,8\n"
                                "a,1600,100,0,20,3\nb,1300,,,,\nb,1600,100,40,30,2\n";

static ks_result try_open(const char *path, const char *const *overrides, ks_document **document) {
    DEFAULTS(ks_document_desc, desc);
    desc.path = path;
    desc.overrides = overrides;
    while (overrides && overrides[desc.override_count])
        desc.override_count++;
    test_log_clear();
    return ks_document_create(&test_host, &desc, document);
}

/* What the tests look at in a loaded file. */
typedef struct loaded {
    ks_scene_info scene;
    ks_document_info info;
    ks_trails_desc style;
    ks_look look;
    ks_pose pose;
} loaded;

static loaded open_file(const char *path, const char *const *overrides) {
    ks_document *document;
    assert_ok(try_open(path, overrides, &document));
    loaded l = {.look = look_of(document), .pose = pose_of(document, 0, 0)};
    ks_scene_info_init(&l.scene, sizeof l.scene);
    ks_document_info_init(&l.info, sizeof l.info);
    ks_trails_desc_init(&l.style, sizeof l.style);
    assert_ok(ks_scene_get_info(document->scene, &l.scene));
    assert_ok(ks_document_get_info(document, &l.info));
    assert_ok(ks_trails_get_desc(document->scene, document->trails.items[0], &l.style));
    ks_document_destroy(document);
    return l;
}

static loaded open_table(const char *text, const char *const *overrides) {
    write_text("t.csv", text);
    const loaded l = open_file("t.csv", overrides);
    remove("t.csv");
    return l;
}

TEST(a_table_is_a_scene_on_its_own_clock_with_z_up) {
    const loaded l = open_table(two_birds, NULL);
    assert_non_null(strstr(test_log(), "t.csv: 4 rows in 2 trails: id = \"bird\""));
    assert_true(l.scene.trails == 2 && l.scene.samples == 4);
    assert_true(l.scene.time_range[0] == 1000 && l.scene.time_range[1] == 1600);
    assert_near_vec3(vec3_load(l.scene.bounds[1]), ((vec3){100, 40, 30}), 0);
    assert_true(l.pose.up[2] > 0.5 && l.pose.eye[2] > 30);
    assert_near(l.info.still_time, 1600, 0);
    assert_near(l.info.playback, 20, 0);
    assert_near(l.style.lifetime, 600, 0);
    assert_between(l.style.width, 0.1, 1);
    assert_true(l.style.palette.count > 1 && l.look.bloom > 0);
}

TEST(a_flat_table_is_seen_as_a_map) {
    const loaded l = open_table("lat,lon\n50,8\n50.1,8.01\n", NULL);
    assert_near_vec3(vec3_load(l.pose.forward), ((vec3){0, 0, -1}), 1e-12);
    assert_near_vec3(vec3_load(l.pose.up), ((vec3){0, 1, 0}), 1e-12);
}

TEST(the_up_axis_is_the_users_or_the_formats) {
    assert_true(open_table(two_birds, OVERRIDES("trails.0.up=y")).pose.up[1] > 0.5);
    assert_true(open_table(two_birds, OVERRIDES("camera.up=[-1,0,0]")).pose.up[0] < -0.5);
    assert_true(open_table(two_birds, OVERRIDES("camera.eye=[9,0,0]")).pose.up[2] > 0.5);
    assert_true(open_table("1 0 0 0 0 1 0 0 0 0 1 0\n1 0 0 4 0 1 0 5 0 0 1 6\n", NULL).pose.up[1] <
                -0.5);
}

TEST(given_keys_win) {
    const loaded l = open_table(
        two_birds, OVERRIDES("trails.0.width=7", "trails.0.lifetime=5", "bloom=0",
                             "trails.0.color=#ff0000", "playback=2", "still_time=1",
                             "trails.0.fade=3", "trails.0.columns=id=none,time=none,z=fuel"));
    assert_true(l.style.width == 7 && l.style.lifetime == 5 && l.style.fade == 3);
    assert_true(l.look.bloom == 0 && l.info.playback == 2 && l.info.still_time == 1);
    assert_true(l.style.palette.count == 0 && l.scene.trails == 1 && l.scene.bounds[1][2] == 9);
}

TEST(whole_paths_never_fade) {
    const loaded l = open_table(two_birds, OVERRIDES("trails.0.whole=true", "trails.0.lifetime=1"));
    assert_true(l.style.lifetime > 1e6 && l.style.fade == 0 && l.info.still_time == 1600);
}

TEST(tables_with_no_extent_still_load) {
    assert_int_equal(open_table("x,y\n1,2\n", NULL).scene.samples, 1);
    assert_int_equal(open_table("t,x,y\n5,1,2\n5,1,2\n", NULL).scene.samples, 2);
    assert_int_equal(open_table("t,x,y\n-1e9,-1e12,0\n5e8,1e12,1e-300\n", NULL).scene.samples, 2);
}

TEST(a_scene_finds_its_table_beside_it) {
    assert_int_equal(mkdir("data", 0700), 0);
    write_text("data/t.csv", two_birds);
    write_text("data/scene", "\xef\xbb\xbf\r\n {\"trails\": [{\"file\": \"t.csv\"}]}\r\n");
    const loaded l = open_file("data/scene", NULL);
    assert_true(l.scene.trails == 2 && l.style.lifetime == 600 && l.pose.up[2] > 0.5);
    assert_true(l.look.bloom == 0 && l.style.head_glow == 0);

    ks_document *document;
    open_file("data/scene", OVERRIDES("trails.0.color_by=time"));
    assert_true(strstr(test_log(), "coloured by time") && !strstr(test_log(), "trails[0]."));
    assert_invalid(try_open("data/scene", OVERRIDES("trails.0.color_by=mass"), &document),
                   "no column \"mass\" for color");
    assert_fails(try_open("data/scene", OVERRIDES("trails.0.file=u.csv"), &document), KS_ERROR_FILE,
                 "cannot read data/u.csv");
    assert_fails(try_open("data", NULL, &document), KS_ERROR_FILE, "cannot read data");
    assert_invalid(try_load("{'trails': [{'wander': {}, 'whole': true}]}", NULL, &document),
                   "trails[0].whole: goes only with \"file\"");
    remove("data/scene");
    remove("data/t.csv");
    remove("data");
}

TEST(a_table_or_a_scene_may_be_a_pipe) {
    const char *const texts[] = {two_birds, "{\"trails\": [{\"wander\": {\"count\": 2}}]}"};
    for (size_t i = 0; i < KS_COUNT(texts); i++) {
        int ends[2];
        char path[32];
        assert_true(pipe(ends) == 0 && write(ends[1], texts[i], strlen(texts[i])) > 0);
        close(ends[1]);
        snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
        assert_int_equal(open_file(path, NULL).scene.trails, 2);
        close(ends[0]);
    }
}

TEST(a_dump_of_a_table_is_the_same_scene) {
    const char *const *const cases[] = {NULL, OVERRIDES("trails.0.columns=id=none"),
                                        OVERRIDES("trails.0.color_by=fuel", "trails.0.whole=true")};
    write_text("t.csv", two_birds);
    for (size_t i = 0; i < KS_COUNT(cases); i++) {
        ks_document *document;
        assert_ok(try_open("t.csv", cases[i], &document));
        char *text = dump_of(document);
        write_text("dump.json", text);
        const loaded a = open_file("t.csv", cases[i]), b = open_file("dump.json", NULL);
        assert_memory_equal(&a.style, &b.style, sizeof a.style);
        assert_memory_equal(&a.look, &b.look, sizeof a.look);
        assert_memory_equal(&a.pose, &b.pose, sizeof a.pose);
        assert_true(a.info.playback == b.info.playback && a.info.still_time == b.info.still_time);
        assert_int_equal(a.scene.host_bytes, b.scene.host_bytes);
        free(text);
        ks_document_destroy(document);
    }
    remove("t.csv");
    remove("dump.json");
}

TEST(colours_run_through_the_palette_by_speed) {
    ks_env env = {0};
    ks_row rows[] = {{0, 0, 0, 0}, {1, 0, 1, 0}, {2, 90, 0, 0}, {4, 90, 0, 4},
                     {0, 0, 0, 0}, {1, 5, 0, 0}, {0, 0, 0, 0}};
    ks_table table = {
        rows, 7, (size_t[]){4, 6, 7}, 3, .breaks = (uint8_t[7]){[2] = 1}, .pool.env = &env};
    assert_ok(ks_table_measure(&table, KS_MEASURE_SPEED, (vec3){0, 0, 1}));
    double range[2];
    ks_table_value_range(&table, range);
    assert_true(range[0] == 1 && range[1] == 5);

    const ks_palette blue_to_red = {2, {{0, 0, 1}, {1, 0, 0}}};
    const double reds[] = {0, 0, 0.25, 0.25, 1, 1, 0.2};
    assert_ok(ks_table_paint(&table, &blue_to_red, range));
    for (size_t i = 0; i < KS_COUNT(reds); i++)
        assert_near(table.colors[4 * i], reds[i], 1e-7);
    ks_table_free(&table);
}

/* A swarm that circles for the first 100 s, and one straggler that rests until 1000 s. */
TEST(a_crowd_gets_short_trails_and_a_still_while_it_moves) {
    enum {
        TRAILS = 50,
        STEPS = 1000
    };
    static ks_row rows[TRAILS * STEPS];
    size_t ends[TRAILS];
    for (size_t i = 0; i < KS_COUNT(rows); i++) {
        const double time = (double)(i % STEPS) / 10;
        rows[i] = (ks_row){time, cos(time), sin(time), 0};
        ends[i / STEPS] = i + 1;
    }
    rows[KS_COUNT(rows) - 1].time = 1000;
    ks_outline outline;
    static uint8_t breaks[TRAILS * STEPS];
    ks_tables_outline(&(ks_table){rows, KS_COUNT(rows), ends, TRAILS, .breaks = breaks}, 1,
                      &outline);
    const double lifetime = ks_suggest_lifetime(&outline);
    assert_between(lifetime, 0.3, 3);
    assert_between(ks_suggest_still_time(&outline, lifetime), lifetime, 100);
}

static ks_document *open_tables(const char *const *paths, const char *const *overrides) {
    DEFAULTS(ks_document_desc, desc);
    desc.path = paths[0];
    desc.more_tables = paths + 1;
    desc.overrides = overrides;
    while (paths[desc.more_table_count + 1])
        desc.more_table_count++;
    while (overrides && overrides[desc.override_count])
        desc.override_count++;
    ks_document *document = NULL;
    assert_ok(ks_document_create(&test_host, &desc, &document));
    return document;
}

static ks_scene_info contents_of(const ks_document *document) {
    DEFAULTS(ks_scene_info, info);
    assert_ok(ks_scene_get_info(document->scene, &info));
    return info;
}

TEST(tables_share_an_origin_and_one_with_no_time_stays_off_the_clock) {
    write_text("border.csv", "lat,lon\n50,0\n50,1\n");
    write_text("north.csv", "time,lat,lon\n1700000000,51.50,-0.12\n1700000600,51.51,-0.10\n");
    write_text("south.csv", "time,lat,lon\n1700000600,48.85,2.35\n1700001200,48.86,2.33\n");
    ks_document *given = open_tables(OVERRIDES("border.csv", "north.csv", "south.csv"), NULL);
    char *dump = dump_of(given);
    ks_document *const documents[] = {
        given, load(dump, NULL),
        load("{'trails': [{'file': 'border.csv'}, {'file': 'north.csv'}, {'file': 'south.csv'}]}",
             NULL)};
    ks_trails_desc styles[3][3];
    for (size_t i = 0; i < KS_COUNT(documents); i++) {
        const ks_scene_info info = contents_of(documents[i]);
        assert_near(info.bounds[1][0] - info.bounds[0][0], 176e3, 1e3);
        assert_near(info.bounds[1][1] - info.bounds[0][1], 296e3, 1e3);
        assert_true(info.time_range[0] == 1700000000 && info.time_range[1] == 1700001200);
        DEFAULTS(ks_document_info, about);
        assert_ok(ks_document_get_info(documents[i], &about));
        assert_true(about.playback == 40 && about.still_time > 1700000600 && about.id_count == 3);
        assert_string_equal(about.ids[1], "north");
        for (size_t k = 0; k < 3; k++) {
            ks_trails_desc_init(&styles[i][k], sizeof styles[i][k]);
            assert_ok(ks_trails_get_desc(documents[i]->scene, documents[i]->trails.items[k],
                                         &styles[i][k]));
        }
        assert_true(styles[i][0].lifetime > 1e6 && styles[i][1].width > 300);
        ks_document_destroy(documents[i]);
    }
    assert_memory_equal(styles[0], styles[1], sizeof styles[0]);
    assert_memory_equal(styles[0][2].palette.colors[0], styles[0][1].palette.colors[1], 12);

    given = open_tables(OVERRIDES("north.csv", "south.csv"), OVERRIDES("only=south"));
    assert_true(contents_of(given).trails == 1 && contents_of(given).bounds[1][1] < 1000);
    ks_document_destroy(given);
    free(dump);
    remove("border.csv");
    remove("north.csv");
    remove("south.csv");
}

TEST(what_max_jump_cuts_off_is_not_framed) {
    const char text[] = "t,lat,lon\n0,50,8\n1,50.001,8.001\n2,25,4\n3,25,4\n4,50.002,8.003\n"
                        "5,50.003,8.002\n";
    const loaded l = open_table(text, OVERRIDES("trails.0.max_jump=1000"));
    assert_non_null(strstr(test_log(), "2 rows cut off by max_jump (from line 4)"));
    assert_near(l.scene.bounds[1][0] - l.scene.bounds[0][0], 215.1, 0.1);
    assert_near(l.scene.bounds[1][1] - l.scene.bounds[0][1], 333.7, 0.1);
    assert_true(l.style.width < 2);
}

TEST(the_bounds_hold_a_smooth_curve) {
    write_text("t.csv", "t,x,y\n0,0,0\n1,10,0\n100,10.1,0\n101,10.1,10\n102,20,10\n");
    ks_document *document = open_tables(OVERRIDES("t.csv"), OVERRIDES("trails.0.curve=smooth"));
    double position[3], highest = 0;
    for (int i = 0; i <= 100; i++) {
        assert_ok(ks_trails_position(document->scene, document->trails.items[0], 0, 101 + i / 100.0,
                                     position));
        highest = fmax(highest, position[1]);
    }
    assert_true(highest > 11);
    assert_near(contents_of(document).bounds[1][1], highest, 0.01);
    ks_document_destroy(document);
    remove("t.csv");
}

TEST(a_following_camera_keeps_its_distance_at_any_scale) {
    for (int power = -5; power <= 7; power += 6) {
        char text[128];
        const double size = pow(10, power);
        snprintf(text, sizeof text, "id,t,x,y\na,0,0,0\na,9,0,0\nb,0,%g,0\nb,9,%g,%g\n", size, size,
                 size);
        const char *const *const targets[] = {
            OVERRIDES("camera.follow.target.id=b"),
            OVERRIDES("camera.follow.target.trails=0", "camera.follow.target.index=1")};
        for (size_t i = 0; i < KS_COUNT(targets); i++) {
            const loaded l = open_table(text, targets[i]);
            const double distance = vec3_distance(vec3_load(l.pose.eye), (vec3){size, 0, 0});
            assert_between(distance, 20 * l.style.width, size / 2);
            assert_true(l.pose.eye[2] > 5 * l.style.width && l.pose.near_plane < distance / 10);
        }
    }
}

TEST(trails_are_chosen_by_id) {
    const char text[] = "id,t,x,y\n7,0,0,0\n7,1,1,0\n\"a,b\",0,0,1\n\"a,b\",1,2,1\n"
                        "Zo\u00eb,0,0,2\nZo\u00eb,1,3,2\n";
    assert_near(open_table(text, OVERRIDES("only=7")).scene.bounds[1][0], 1, 0);
    assert_near(open_table(text, OVERRIDES("only=a,b")).scene.bounds[1][0], 2, 0);
    assert_int_equal(open_table(text, OVERRIDES("only=7, zoe\u0308")).scene.trails, 2);
    assert_int_equal(open_table(text, OVERRIDES("only=[7, \"a,b\"]")).scene.trails, 2);

    ks_document *document;
    write_text("t.csv", text);
    assert_invalid(try_open("t.csv", OVERRIDES("highlight=Zoey,8"), &document),
                   "no trail has the id \"Zoey\" (did you mean \"Zo\u00eb\"?), nor \"8\"");
    assert_invalid(try_open("t.csv", OVERRIDES("only=7", "trails.0.columns=id=none"), &document),
                   "the table has no ids");
    assert_invalid(try_load("{'only': 'a'}", NULL, &document), "the scene has none");
    assert_invalid(try_load("{'trails': [{'file': 't.csv'}, {'file': 't.csv'}]}",
                            OVERRIDES("camera.track.id=7"), &document),
                   "several tables have it");
    remove("t.csv");
}

TEST(geojson_is_no_scene_whatever_its_name) {
    const char line[] = "{\"type\": \"LineString\", \"coordinates\": [[8, 50], [8, 51]]}";
    write_text("t.json", line);
    assert_int_equal(open_file("t.json", NULL).scene.samples, 2);
    int ends[2];
    char path[32];
    assert_true(pipe(ends) == 0 && write(ends[1], line, strlen(line)) > 0 && close(ends[1]) == 0);
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    assert_int_equal(open_file(path, NULL).scene.samples, 2);
    close(ends[0]);

    ks_document *document;
    FILE *wide = fopen("t.json", "wb");
    fputs("\xff\xfe", wide);
    for (const char *c = line; *c; c++)
        fwrite((char[]){*c, 0}, 1, 2, wide);
    fclose(wide);
    assert_int_equal(open_file("t.json", NULL).scene.samples, 2);
    write_text("t.json", "{\"locations\": []}");
    assert_invalid(try_open("t.json", NULL, &document), "neither a scene nor GeoJSON");
    write_text("t.json", "{\"trials\": []}");
    assert_invalid(try_open("t.json", NULL, &document), "did you mean \"trails\"");
    remove("t.json");
}

TEST(a_table_is_the_same_scene_at_any_scale) {
    static const int powers[] = {0, -9, -30, 12, 40};
    loaded first = {0};
    for (size_t i = 0; i < KS_COUNT(powers); i++) {
        char text[128], jump[64];
        snprintf(text, sizeof text, "t,x,y,z\n0,0,0,0\n1,3e%d,0,1e%d\n2,0,4e%d,0\n", powers[i],
                 powers[i], powers[i]);
        snprintf(jump, sizeof jump, "trails.0.max_jump=9e%d", powers[i]);
        const loaded l = open_table(text, OVERRIDES(jump));
        first = i ? first : l;
        assert_near(l.style.width, first.style.width, 1e-12);
        assert_near(l.style.max_jump, 9, 1e-12);
        assert_near_vec3(vec3_load(l.pose.eye), vec3_load(first.pose.eye), 1e-6);
    }
    const loaded brief = open_table("t,x,y\n0,0,0\n2e-15,1,1\n", NULL);
    assert_near(brief.scene.time_range[1], 2, 1e-12);
    assert_non_null(strstr(test_log(), "counted in fs"));
}

TEST(trails_with_no_times_are_there_from_the_start) {
    const loaded l = open_table("id,t,x,y\nplan,,0,0\nplan,,9,9\nwalk,5,0,0\nwalk,6,1,1\n", NULL);
    assert_true(l.scene.trails == 2 && l.scene.bounds[1][0] == 9 && l.scene.time_range[0] == 5);
}

TEST(what_the_picture_leaves_out_or_shows_in_place_of_a_column_is_told) {
    static char text[1 << 14] = "t,x,y,speed\n";
    for (int i = 0; i < 900; i++)
        KS_APPEND(text, "%d,%d,%d,1\n", i, i * 7 % 10, i * 3 % 10);
    open_table(text, NULL);
    assert_true(strstr(test_log(), "--whole shows all") && !strstr(test_log(), "color_by"));
    open_table(text, OVERRIDES("trails.0.whole=true", "trails.0.color_by=speed"));
    assert_true(!strstr(test_log(), "--whole") && strstr(test_log(), "trails.0.color_by=4"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_is_a_scene_on_its_own_clock_with_z_up),
        cmocka_unit_test(a_flat_table_is_seen_as_a_map),
        cmocka_unit_test(the_up_axis_is_the_users_or_the_formats),
        cmocka_unit_test(given_keys_win),
        cmocka_unit_test(whole_paths_never_fade),
        cmocka_unit_test(tables_with_no_extent_still_load),
        cmocka_unit_test(a_scene_finds_its_table_beside_it),
        cmocka_unit_test(a_table_or_a_scene_may_be_a_pipe),
        cmocka_unit_test(a_dump_of_a_table_is_the_same_scene),
        cmocka_unit_test(colours_run_through_the_palette_by_speed),
        cmocka_unit_test(a_crowd_gets_short_trails_and_a_still_while_it_moves),
        cmocka_unit_test(tables_share_an_origin_and_one_with_no_time_stays_off_the_clock),
        cmocka_unit_test(what_max_jump_cuts_off_is_not_framed),
        cmocka_unit_test(the_bounds_hold_a_smooth_curve),
        cmocka_unit_test(a_following_camera_keeps_its_distance_at_any_scale),
        cmocka_unit_test(trails_are_chosen_by_id),
        cmocka_unit_test(geojson_is_no_scene_whatever_its_name),
        cmocka_unit_test(a_table_is_the_same_scene_at_any_scale),
        cmocka_unit_test(trails_with_no_times_are_there_from_the_start),
        cmocka_unit_test(what_the_picture_leaves_out_or_shows_in_place_of_a_column_is_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
