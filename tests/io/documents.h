/* What the tests of kiseki-io share. They write JSON with ' in place of ". */
#ifndef TESTS_IO_DOCUMENTS_H
#define TESTS_IO_DOCUMENTS_H

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <kiseki/io.h>

#include "support/check.h"

#define OVERRIDES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* `overrides` is null, or ends with null. */
static inline ks_result try_load(const char *text, const char *const *overrides,
                                 ks_document **document) {
    char *json = strdup(text);
    assert_non_null(json);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    DEFAULTS(ks_document_desc, desc);
    desc.path = "test.json";
    desc.text = json;
    desc.overrides = overrides;
    while (overrides && overrides[desc.override_count])
        desc.override_count++;
    const ks_result result = ks_document_create(&test_host, &desc, document);
    free(json);
    return result;
}

static inline ks_document *load(const char *text, const char *const *overrides) {
    ks_document *document = NULL;
    assert_ok(try_load(text, overrides, &document));
    return document;
}

static inline ks_pose pose_of(const ks_document *document, uint32_t camera, double time) {
    DEFAULTS(ks_pose, pose);
    assert_ok(ks_document_get_pose(document, camera, time, 1.5, &pose));
    return pose;
}

static inline ks_look look_of(const ks_document *document) {
    DEFAULTS(ks_look, look);
    assert_ok(ks_document_get_look(document, &look));
    return look;
}

/* The caller frees the text. */
static inline char *dump_of(const ks_document *document) {
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    assert_ok(ks_document_dump(document, stream));
    fclose(stream);
    return text;
}

static inline void write_text(const char *path, const char *text) {
    FILE *stream = fopen(path, "wb");
    assert_non_null(stream);
    fputs(text, stream);
    assert_int_equal(fclose(stream), 0);
}

/* A group's set-up and tear-down: its tests run in a new folder, and must leave it empty. */
static inline int enter_scratch_folder(void **state) {
    static char folder[] = "scratch-XXXXXX";
    *state = folder;
    return !mkdtemp(folder) || chdir(folder) != 0;
}

static inline int leave_scratch_folder(void **state) {
    return chdir("..") != 0 || rmdir(*state) != 0;
}

static inline int count_files(void) {
    DIR *folder = opendir(".");
    int count = -2;
    while (folder && readdir(folder))
        count++;
    if (folder)
        closedir(folder);
    return count;
}

#endif
