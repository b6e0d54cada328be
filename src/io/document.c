/* A scene file's way from text to scene: parse, override, check, load. */
#include "io/document.h"

#include <errno.h>
#include <string.h>

#include "base/vec.h"
#include "io/json.h"
#include "io/values.h"
#include "os/files.h"

void ks_document_desc_init(ks_document_desc *desc, size_t struct_size) {
    ks_struct_init(desc, struct_size, NULL);
}

void ks_document_info_init(ks_document_info *info, size_t struct_size) {
    ks_struct_init(info, struct_size, NULL);
}

static ks_result enter_c_locale(const ks_env *env, ks_locale **previous) {
    *previous = ks_locale_enter();
    return *previous ? KS_OK : KS_FAIL(env, KS_ERROR_OUT_OF_MEMORY, "out of memory for a locale");
}

/* Comes before any other check: a newer file's new keys are not the news. */
static ks_result check_version(const ks_node *root) {
    const ks_node version = ks_node_key(root, "version");
    if (json_number_value(version.json) <= KS_FORMAT_VERSION)
        return KS_OK;
    return KS_REJECT(&version, "the file is version %g, but Kiseki %s reads up to version %d",
                     json_number_value(version.json), ks_version(), KS_FORMAT_VERSION);
}

static ks_result load_each(ks_document *document, const ks_node *root, const char *key,
                           ks_result (*load)(ks_document *, const ks_node *)) {
    const ks_node list = ks_node_key(root, key);
    for (size_t i = 0; i < ks_node_count(&list); i++) {
        const ks_node entry = ks_node_item(&list, i);
        KS_TRY(load(document, &entry));
    }
    return KS_OK;
}

/* By the end of the given paths, there is something to see. */
static ks_result choose_still_time(ks_document *document) {
    ks_scene_info info;
    ks_scene_info_init(&info, sizeof info);
    KS_TRY(ks_scene_get_info(document->scene, &info));
    const double end = fmax(document->last_arrival, info.samples ? info.time_range[1] : -HUGE_VAL);
    document->settings.still_time = isinf(end) ? 0 : fmin(end, KS_HUGE);
    return KS_OK;
}

static ks_result load_scene(ks_document *document, const ks_node *root) {
    KS_TRY(ks_scene_create(&ks_blame(root)->host, &document->scene));
    KS_TRY(ks_load_preset(document, root));
    KS_TRY(ks_load_tables(document, root));
    KS_TRY(load_each(document, root, "trails", ks_load_trails));
    KS_TRY(load_each(document, root, "spirals", ks_load_spiral));
    KS_TRY(load_each(document, root, "gears", ks_load_gear));
    KS_TRY(load_each(document, root, "gear_fields", ks_load_gear_field));

    /* After the trails, since a table fills in what these leave out. */
    KS_TRY(ks_read_options(root, &ks_settings_schema, &document->settings));
    KS_TRY(ks_read_options(root, &ks_look_schema, &document->look));
    KS_TRY(ks_load_annotation(document, root));

    /* There is always a first camera, and a dump should show it. */
    if (!ks_node_has(root, "camera") && json_object_set_new(root->json, "camera", json_object()))
        return KS_FAIL(ks_blame(root), KS_ERROR_OUT_OF_MEMORY, "out of memory");
    const ks_node camera = ks_node_key(root, "camera");
    KS_TRY(ks_scene_set_time(document->scene, document->settings.still_time)); /* to frame drift */
    KS_TRY(ks_load_camera(document, &camera));
    KS_TRY(load_each(document, root, "cameras", ks_load_camera));
    KS_TRY(ks_scene_set_time(document->scene, 0));
    return ks_node_has(root, "still_time") ? KS_OK : choose_still_time(document);
}

/* A table stands for a scene with an entry that names it, and one for each further table. */
static ks_result make_scene_of_tables(ks_document *document, ks_source *source) {
    const ks_document_desc *desc = document->reader.desc;
    document->table_source = source;
    document->json = json_pack("{s[]}", "trails");
    for (size_t i = 0; i <= desc->more_table_count; i++) {
        json_t *name = json_string_nocheck(i ? desc->more_tables[i - 1] : desc->path);
        if (json_array_append_new(json_object_get(document->json, "trails"),
                                  json_pack("{so}", "file", name)) != 0)
            return KS_FAIL(&document->env, KS_ERROR_OUT_OF_MEMORY, "out of memory");
    }
    return KS_OK;
}

/* It is named .json or opens with a brace, and is not named as GeoJSON or as a sequence. */
static bool may_be_scene(const ks_source *source) {
    ks_text name = ks_text_of(source->name);
    ks_text_take_last(&name, ks_text_of(".gz"));
    const ks_text ending = ks_text_scan_back(&(ks_text){name.at, name.end}, "^.");
    return !ks_text_in(ending, "geojson geojsonl geojsons ndjson jsonl") &&
           (ks_text_take_last(&name, ks_text_of(".json")) ||
            ks_text_peek(ks_text_trim(source->window)) == '{');
}

static ks_result parse(ks_document *document, ks_source *source) {
    const ks_document_desc *desc = document->reader.desc;
    if (source && !may_be_scene(source))
        return make_scene_of_tables(document, source);
    json_t *json;
    KS_TRY(ks_json_parse(&document->reader, source, &json));
    if (source && ks_is_geojson(json)) {
        json_decref(json); /* it is parsed again, with its whole numbers exact */
        return make_scene_of_tables(document, source);
    }
    document->json = json;
    if (source && ks_json_is_foreign(json))
        return KS_INVALID(
            &document->env,
            "%s: this is JSON, but neither a scene nor GeoJSON; save it as CSV, or " KS_USE_PYTHON,
            desc->path);
    if (desc->more_table_count)
        return KS_INVALID(&document->env,
                          "\"%s\" is one argument too many: %s is a scene, and only tables can be "
                          "given together",
                          desc->more_tables[0], ks_reader_name(&document->reader));
    return KS_OK;
}

static ks_result load(ks_document *document, const ks_document_desc *desc, ks_source *source) {
    KS_TRY(parse(document, source));
    const ks_node root = {.json = document->json, .reader = &document->reader};
    for (size_t i = 0; i < desc->override_count; i++) {
        KS_TRY(ks_json_override(&root, desc->overrides[i]));
        KS_TRY(ks_preset_clear_way(&root, desc->overrides[i]));
    }
    KS_TRY(check_version(&root));
    KS_TRY(ks_section_check(&ks_scene_section, &root));
    if (desc->edit) {
        KS_TRY(load_each(document, &root, "trails", ks_edit_trails));
        KS_TRY(load_each(document, &root, "spirals", ks_edit_spiral));
        KS_TRY(load_each(document, &root, "gear_fields", ks_edit_gear_field));
    }
    return load_scene(document, &root);
}

static ks_result open_and_load(ks_document *document, const ks_document_desc *desc) {
    if (desc->text)
        return load(document, desc, NULL);
    ks_source source;
    ks_result result = ks_source_open(&source, &document->env, desc->path);
    if (result == KS_OK)
        result = load(document, desc, &source);
    document->table_source = NULL;
    ks_source_close(&source);
    return result;
}

static ks_result build(ks_document *document, const ks_document_desc *given) {
    ks_env *env = &document->env;
    ks_document_desc desc = {.struct_size = sizeof desc};
    KS_TRY(ks_struct_read(env, "ks_document_desc", given, &desc));
    if (!desc.path && !desc.text)
        return KS_INVALID(env, "ks_document_desc: give a path or text");
    for (size_t i = 0; i < desc.override_count; i++)
        if (!desc.overrides || !desc.overrides[i])
            return KS_INVALID(env, "ks_document_desc: override %zu is null", i);

    for (size_t i = 0; i < desc.more_table_count; i++)
        if (!desc.more_tables || !desc.more_tables[i])
            return KS_INVALID(env, "ks_document_desc: table %zu of more_tables is null", i);

    ks_locale *previous;
    KS_TRY(enter_c_locale(env, &previous));
    document->pool.env = env;
    document->last_arrival = -HUGE_VAL;
    ks_reader_init(&document->reader, env, &desc);
    const ks_result result = open_and_load(document, &desc);
    document->reader.desc = NULL;
    ks_locale_leave(previous);
    return result;
}

ks_result ks_document_create(const ks_host *host, const ks_document_desc *desc,
                             ks_document **document) {
    return ks_document_create_with(host, desc, NULL, document);
}

ks_result ks_document_create_with(const ks_host *host, const ks_document_desc *desc,
                                  const ks_frame *frames, ks_document **document) {
    void *made;
    KS_TRY(ks_object_create(host, sizeof(ks_document), &made));
    ((ks_document *)made)->frames = frames;
    const ks_result result =
        document ? build(made, desc) : KS_INVALID(made, "ks_document_create: document is null");
    if (result == KS_OK)
        *document = made;
    else
        ks_document_destroy(made);
    return result;
}

void ks_document_destroy(ks_document *document) {
    if (!document)
        return;
    ks_scene_destroy(document->scene);
    for (size_t i = 0; i < document->splines.count; i++)
        ks_spline_destroy(document->splines.items[i]);
    EACH_TABLE (document, table) {
        ks_table_free(table);
    }
    json_decref(document->reader.files);
    ks_free(&document->env, document->tables);
    ks_free(&document->env, document->ids.items);
    ks_free(&document->env, document->splines.items);
    ks_free(&document->env, document->trails.items);
    ks_free(&document->env, document->textures.items);
    ks_free(&document->env, document->materials.items);
    ks_free(&document->env, document->gears.items);
    ks_free(&document->env, document->cameras.items);
    ks_free(&document->env, document->annotation.legends.items);
    ks_pool_free(&document->pool);
    json_decref(document->json);
    ks_object_destroy(document);
}

ks_scene *ks_document_scene(ks_document *document) {
    return document ? document->scene : NULL;
}

ks_result ks_document_get_look(const ks_document *document, ks_look *look) {
    KS_REQUIRE(NULL, document);
    return ks_struct_write(&document->env, "ks_look", look, &document->look);
}

ks_result ks_document_get_info(const ks_document *document, ks_document_info *info) {
    KS_REQUIRE(NULL, document);
    const char *description = json_string_value(json_object_get(document->json, "description"));
    const ks_document_info own = {
        .struct_size = sizeof own,
        .description = description ? description : "",
        .playback = document->settings.playback,
        .still_time = document->settings.still_time,
        .camera_count = (uint32_t)document->cameras.count,
        .ids = document->ids.items,
        .id_count = document->ids.count,
    };
    return ks_struct_write(&document->env, "ks_document_info", info, &own);
}

ks_result ks_document_get_pose(const ks_document *document, uint32_t camera, double time,
                               double aspect, ks_pose *pose) {
    KS_REQUIRE(NULL, document);
    if (camera >= document->cameras.count)
        return KS_INVALID(&document->env,
                          "there is no camera %u: the scene's are numbered 0 to %zu", camera,
                          document->cameras.count - 1);
    return ks_camera_get_pose(&document->env.host, &document->cameras.items[camera], time, aspect,
                              pose);
}

static ks_result dump(const ks_document *document, FILE *stream) {
    const char *name = ks_json_find_unwritable(document->json);
    if (name)
        return KS_INVALID(&document->env, "JSON cannot hold the name %s, which is not UTF-8", name);
    json_t *whole = ks_section_complete(&ks_scene_section, document->json);
    if (!whole)
        return KS_FAIL(&document->env, KS_ERROR_OUT_OF_MEMORY, "out of memory for a dump");
    ks_json_write(whole, stream);
    fputc('\n', stream);
    json_decref(whole);
    if (fflush(stream) != 0 || ferror(stream))
        return KS_FAIL(&document->env, KS_ERROR_FILE, "cannot write the scene: %s",
                       strerror(errno));
    return KS_OK;
}

ks_result ks_document_dump(const ks_document *document, FILE *stream) {
    KS_REQUIRE(NULL, document);
    KS_REQUIRE(&document->env, stream);
    ks_locale *previous;
    KS_TRY(enter_c_locale(&document->env, &previous));
    const ks_result result = dump(document, stream);
    ks_locale_leave(previous);
    return result;
}
