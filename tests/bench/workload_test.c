#include "support/program.h"

#include "app/bench/workload.h"
#include "app/material.h"
#include "app/scene.h"

static uint64_t hash_of(const char *text) {
    const ks_env env = {.host = test_host};
    DEFAULTS(ks_document_desc, desc);
    desc.text = text;
    desc.compile = app_compile_material;
    desc.compile_user = &desc;
    ks_document *document;
    json_t *dump;
    uint64_t hash;
    assert_ok(ks_document_create(&test_host, &desc, &document));
    assert_ok(workload_dump(&env, document, &dump));
    assert_ok(workload_hash(&env, dump, &hash));
    json_decref(dump);
    ks_document_destroy(document);
    return hash;
}

#define SPIRAL(keys) "{\"spirals\": [{" keys "}]}"

TEST(layout_description_and_defaults_do_not_count) {
    const uint64_t hash = hash_of(SPIRAL("\"count\": 500, \"size\": 2"));
    assert_int_equal(hash_of(SPIRAL("\"size\":2.0,\n\"count\":5e2")), hash);
    assert_int_equal(hash_of(SPIRAL("\"count\": 500, \"size\": 2, \"blend\": \"add\"")), hash);
    assert_int_equal(
        hash_of("{\"description\": \"x\", \"spirals\": [{\"count\": 500, \"size\": 2}]}"), hash);
}

TEST(every_difference_in_the_work_counts) {
    const char *const scenes[] = {
        "{}",
        "{\"antialias\": false}",
        "{\"gears\": [{}]}",
        "{\"spirals\": [{}, {}]}",
        "{\"trails\": [{\"wander\": {}}]}",
        "{\"trails\": [{\"wander\": {\"seed\": 77}}]}",
        SPIRAL(""),
        SPIRAL("\"count\": 500"),
        SPIRAL("\"count\": 501"),
        SPIRAL("\"count\": 2, \"size\": 3"),
        SPIRAL("\"count\": 3, \"size\": 2"),
        SPIRAL("\"position\": [1, 0, 0]"),
        SPIRAL("\"position\": [0, 1, 0]"),
        SPIRAL("\"blend\": \"screen\""),
    };
    uint64_t hashes[KS_COUNT(scenes)];
    for (size_t i = 0; i < KS_COUNT(scenes); i++) {
        hashes[i] = hash_of(scenes[i]);
        for (size_t k = 0; k < i; k++)
            assert_int_not_equal(hashes[i], hashes[k]);
    }
}

TEST(a_table_counts_by_its_contents) {
    put_text("a.csv", "t,x,y\n0,0,0\n1,1,0\n2,1,2\n3,0,2\n");
    put_text("b.csv", "t,x,y\n0,0,0\n1,1,0\n2,1,2\n3,0,2\n");
    put_text("c.csv", "t,x,y\n0,0,0\n1,0,2\n2,1,2\n3,1,0\n");
    const uint64_t hash = hash_of("{\"trails\": [{\"file\": \"a.csv\"}]}");
    assert_int_equal(hash_of("{\"trails\": [{\"file\": \"b.csv\"}]}"), hash);
    assert_int_not_equal(hash_of("{\"trails\": [{\"file\": \"c.csv\"}]}"), hash);
}

static void put_texture(const char *path, uint8_t red) {
    const ks_image image = {sizeof image, 1, 1, .pixels = (const uint8_t[]){red, 0, 0, 255}};
    assert_ok(ks_png_write(&test_host, path, &image));
}

#define PAINTED(textures)                                                                       \
    "{\"trails\": [{\"wander\": {}, \"material\": \"m.glsl\", \"material_textures\": " textures \
    "}]}"

TEST(a_material_counts_by_all_that_it_includes_and_by_its_textures) {
    put_text("m.glsl", "#version 450\n#include <kiseki/material.glsl>\n#include \"outer.glsl\"\n"
                       "#if 0\n#include \"missing.glsl\"\n#endif\n"
                       "vec4 material(ks_fragment f) { return f.color * GAIN; }\n");
    put_text("outer.glsl", "#include \"inner.glsl\"\n");
    put_text("inner.glsl", "const float GAIN = 1.0;\n");
    put_texture("a.png", 1);
    put_texture("b.png", 2);
    put_texture("c.png", 2);
    const uint64_t hash = hash_of(PAINTED("[\"a.png\", \"b.png\"]"));
    assert_int_equal(hash_of(PAINTED("[\"a.png\", \"c.png\"]")), hash);
    assert_int_not_equal(hash_of(PAINTED("[\"b.png\", \"a.png\"]")), hash);
    put_texture("c.png", 3);
    assert_int_not_equal(hash_of(PAINTED("[\"a.png\", \"c.png\"]")), hash);
    put_text("inner.glsl", "const float GAIN = 2.0;\n");
    assert_int_not_equal(hash_of(PAINTED("[\"a.png\", \"b.png\"]")), hash);
}

/* Stored results hold these. To change one is to cut every user off from their history. */
TEST(the_suite_keeps_its_hashes) {
    assert_int_equal(hash_of(app_find_builtin("bench-thin")), 0xa64543daebe81488);
    assert_int_equal(hash_of(app_find_builtin("bench-wide")), 0xd9f548fb61b0bb58);
    assert_int_equal(hash_of(app_find_builtin("bench-points")), 0x53d385e2a2f3efbf);
    assert_int_equal(hash_of(app_find_builtin("bench-gears")), 0x959238fb1410c724);
    assert_int_equal(hash_of(app_find_builtin("bench-mixed")), 0xf93b9a1a2be000f7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layout_description_and_defaults_do_not_count),
        cmocka_unit_test(every_difference_in_the_work_counts),
        cmocka_unit_test(a_table_counts_by_its_contents),
        cmocka_unit_test(a_material_counts_by_all_that_it_includes_and_by_its_textures),
        cmocka_unit_test(the_suite_keeps_its_hashes),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
