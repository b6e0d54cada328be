/* Changing a scene as it loads. */
#include "io/documents.h"

static const char SCENE[] = "{\"trails\": [{\"wander\": {\"count\": 50}, \"gradient\": \"ember\"},"
                            "             {\"keys\": [[0, 0, 0, 0], [1, 1, 0, 0]]}],"
                            " \"spirals\": [{\"count\": 300}], \"gear_fields\": [{\"count\": 5}],"
                            " \"cameras\": [{\"track\": {\"trails\": 0, \"index\": 6}}]}";

static ks_result load_edited(ks_edit_callback edit, void *user, ks_document **document) {
    DEFAULTS(ks_document_desc, desc);
    desc.text = SCENE;
    desc.edit = edit;
    desc.edit_user = user;
    return ks_document_create(&test_host, &desc, document);
}

static void assert_dumps_as(ks_document *edited, const char *const *overrides) {
    ks_document *written = load(SCENE, overrides);
    char *found = dump_of(edited), *expected = dump_of(written);
    assert_string_equal(found, expected);
    free(found);
    free(expected);
    ks_document_destroy(written);
    ks_document_destroy(edited);
}

static void count_entries(void *user, const ks_document_entry *entry) {
    assert_int_equal(!!entry->trails + !!entry->spiral + !!entry->gear_field, 1);
    ++*(int *)user;
}

TEST(each_entry_is_lent_once_and_may_be_left_alone) {
    int count = 0;
    ks_document *document;
    assert_ok(load_edited(count_entries, &count, &document));
    assert_int_equal(count, 4);
    assert_dumps_as(document, NULL);
}

static void change(__attribute__((unused)) void *user, const ks_document_entry *entry) {
    if (entry->wander) {
        entry->wander->count = entry->min_count;
        entry->trails->blend = KS_BLEND_SCREEN;
    } else if (entry->trails) {
        entry->trails->width_curve = (ks_ramp){2, {{0, 1}, {1, 0.5f}}};
    } else if (entry->spiral) {
        entry->spiral->position[1] = 0.1;
    } else {
        entry->gear_field->count *= 2;
    }
}

TEST(a_change_counts_as_written_in_the_file) {
    ks_document *document;
    assert_ok(load_edited(change, NULL, &document));
    assert_dumps_as(document,
                    OVERRIDES("trails.0.wander.count=7", "trails.0.blend=screen",
                              "trails.1.width_curve=[[0.0,1.0],[1.0,0.5]]",
                              "spirals.0.position=[0.0,0.1,0.0]", "gear_fields.0.count=10"));
}

static void spoil(void *user, const ks_document_entry *entry) {
    if (entry->trails && user)
        entry->trails->width = NAN;
    else if (entry->trails)
        entry->trails->palette.count = 1000;
}

TEST(a_bad_change_is_named) {
    ks_document *document;
    assert_invalid(load_edited(spoil, &document, &document), "trails[0].width");
    assert_invalid(load_edited(spoil, NULL, &document), "trails[0].palette");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_entry_is_lent_once_and_may_be_left_alone),
        cmocka_unit_test(a_change_counts_as_written_in_the_file),
        cmocka_unit_test(a_bad_change_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
