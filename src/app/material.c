#include "app/material.h"

#include <string.h>

#include "app/glslc.h"
#include "io/output.h"
#include "os/os.h"

#define HEADER "kiseki/material.glsl"

enum {
    MOST_INCLUDES = 64 /* that are followed */
};

/* The program may have been installed without its headers, so glslc is given a copy. */
static ks_result provide_header(const ks_env *env, char folder[KS_MAX_PATH]) {
    if (!os_user_path(OS_CACHE, "include/" HEADER, folder, KS_MAX_PATH))
        return KS_FAIL(env, KS_ERROR_FILE, "to compile a material, set HOME or XDG_CACHE_HOME");
    os_make_folders_of(folder);
    ks_output output;
    KS_TRY(ks_output_open(env, folder, &output));
    fputs(app_material_header, output.stream);
    folder[strlen(folder) - strlen("/" HEADER)] = 0;
    return ks_output_close(&output, KS_OK);
}

/* A file, and those that led to it. */
typedef struct inclusion {
    const char *path;
    const struct inclusion *by;
} inclusion;

static bool is_within(const inclusion *chain, const char *path) {
    return chain && (strcmp(chain->path, path) == 0 || is_within(chain->by, path));
}

typedef struct search {
    const char *material;
    void (*visit)(void *user, const char *path);
    void *user;
    unsigned left;
} search;

static void follow_includes(search *s, inclusion own) {
    FILE *file = ks_file_describe(own.path).kind == KS_FILE_REGULAR ? ks_file_read(own.path) : NULL;
    char line[512], mark[2], name[256], included[KS_MAX_PATH];
    while (file && s->left && fgets(line, sizeof line, file)) {
        if (sscanf(line, " # include %1[\"<]%255[^\">]", mark, name) != 2 || !strcmp(name, HEADER))
            continue;
        const char *beside = mark[0] == '<' ? s->material : own.path;
        const int folder = ks_file_is_rooted(name) ? 0 : (int)(ks_file_name(beside) - beside);
        snprintf(included, sizeof included, "%.*s%s", folder, beside, name);
        if (is_within(&own, included))
            continue;
        s->left--;
        s->visit(s->user, included);
        follow_includes(s, (inclusion){included, &own});
    }
    if (file)
        fclose(file);
}

/* The compiler lists them only when all is well, and a broken one must be followed too. */
void app_visit_includes(const char *material, void (*visit)(void *user, const char *path),
                        void *user) {
    follow_includes(&(search){material, visit, user, MOST_INCLUDES}, (inclusion){material, NULL});
}

/* glslc cannot read a file that starts with the mark of UTF-8, and so is given the rest of it. */
static ks_result compile(ks_env *env, const char *path, const char *headers, app_spirv *spirv) {
    char folder[KS_MAX_PATH], start[4] = "";
    snprintf(folder, sizeof folder, "%.*s", (int)(ks_file_name(path) - path), path);
    FILE *file = ks_file_read(path);
    const bool marked =
        file && fgets(start, sizeof start, file) && strcmp(start, "\xef\xbb\xbf") == 0;
    const char *arguments[] = {"-fshader-stage=compute", "-I", headers, "-I", folder,
                               marked ? "-" : path,      NULL};
    const ks_result result =
        app_glslc(env, arguments, (app_piped){marked ? file : NULL, path}, spirv);
    if (file)
        fclose(file);
    return result;
}

ks_result app_compile_material(void *user, const ks_host *host, const char *path, ks_scene *scene,
                               ks_material *material) {
    const ks_document_desc *desc = user;
    ks_env env = {.host = *host};
    char folder[KS_MAX_PATH];
    if (desc->read)
        app_visit_includes(path, desc->read, desc->read_user);
    KS_TRY(provide_header(&env, folder));
    app_spirv spirv;
    ks_result result = compile(&env, path, folder, &spirv);
    if (result == KS_OK)
        result = ks_material_create(scene, spirv.words, spirv.bytes, material);
    ks_free(&env, spirv.words);
    return result;
}
