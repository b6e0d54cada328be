#include "fuzz/fuzz.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "io/table/text.h"
#include "support/budget.h"

enum {
    MEMORY_CAP = 4 << 20 /* which also bounds the time that a scene takes to build */
};

static char path[4096];

static void remove_file(void) {
    remove(path);
}

const char *fuzz_file(const uint8_t *data, size_t size) {
    static int file = -1;
    if (file < 0) {
        const char *folder = getenv("TMPDIR");
        snprintf(path, sizeof path, "%s/kiseki-fuzz-XXXXXX", folder ? folder : "/tmp");
        file = mkstemp(path);
        REQUIRE(file >= 0 && atexit(remove_file) == 0);
    }
    REQUIRE(pwrite(file, data, size, 0) == (ssize_t)size && ftruncate(file, (off_t)size) == 0);
    return path;
}

char *fuzz_text(const uint8_t *data, size_t size) {
    char *text = calloc(size + 1, 1);
    REQUIRE(text);
    return memcpy(text, data, size);
}

/* What a user can learn of a document without drawing it. */
typedef struct summary {
    ks_scene_info contents;
    ks_pose pose;
} summary;

static summary summarise(ks_document *document) {
    summary s;
    ks_document_info about;
    ks_document_info_init(&about, sizeof about);
    ks_scene_info_init(&s.contents, sizeof s.contents);
    ks_pose_init(&s.pose, sizeof s.pose);
    REQUIRE(ks_document_get_info(document, &about) == KS_OK);
    for (size_t i = 0; i < about.id_count; i++)
        REQUIRE(ks_text_is_utf8(ks_text_of(about.ids[i])));
    REQUIRE(ks_scene_set_time(ks_document_scene(document), about.still_time) == KS_OK);
    REQUIRE(ks_scene_get_info(ks_document_scene(document), &s.contents) == KS_OK);
    s.contents.host_bytes = s.contents.allocations = 0;
    for (size_t k = 0; k < 3; k++)
        REQUIRE(isfinite(s.contents.bounds[0][k] + s.contents.bounds[1][k]));
    for (uint32_t camera = about.camera_count; camera-- > 0;)
        if (ks_document_get_pose(document, camera, about.still_time, 1.5, &s.pose) == KS_OK)
            for (size_t k = 0; k < 3; k++)
                REQUIRE(isfinite(s.pose.eye[k] + s.pose.forward[k] + s.pose.up[k]));
    return s;
}

static void check_dump(ks_document *document) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    REQUIRE(stream && ks_document_dump(document, stream) == KS_OK && fclose(stream) == 0);

    budget memory = {.cap = SIZE_MAX};
    const ks_host host = budget_host(&memory);
    ks_document *again;
    const ks_document_desc desc = {sizeof desc, .text = text};
    if (ks_document_create(&host, &desc, &again) != KS_OK)
        fprintf(stderr, "%s%s\n", text, memory.last_error);
    REQUIRE(memory.errors == 0);
    const summary before = summarise(document), after = summarise(again);
    REQUIRE(before.contents.trails == after.contents.trails);
    REQUIRE(before.contents.samples == after.contents.samples);
    REQUIRE(before.contents.gears == after.contents.gears);
    REQUIRE(before.contents.points == after.contents.points);
    for (size_t k = 0; k < 3; k++)
        REQUIRE(before.pose.eye[k] == after.pose.eye[k]);
    ks_document_destroy(again);
    free(text);
}

void fuzz_document(const ks_document_desc *desc) {
    budget memory = {.cap = MEMORY_CAP};
    const ks_host host = budget_host(&memory);
    ks_document *document = NULL;
    const ks_result result = ks_document_create(&host, desc, &document);
    REQUIRE((result == KS_OK) == (memory.errors == 0));
    if (result == KS_OK)
        check_dump(document);
    ks_document_destroy(document);
    REQUIRE(memory.held == 0);
}
