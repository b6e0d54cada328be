/* What the Python package calls through ctypes. Its functions take only numbers and pointers, so
 * that no struct of the libraries is declared again in Python. */
#include "bridge.h"

#include <string.h>

#include "base/spelling.h"
#include "io/document.h"

static ks_env shared = {.host.struct_size = sizeof(ks_host)};

struct bridge_scene {
    ks_env env;
    KS_ARRAY(ks_array) arrays; /* with a zeroed one after the last */
    ks_document *document;
    uint32_t pushed_count; /* of the trails of the first entry, if they are pushed */
    box3 bounds;           /* then: of the other entries, and of every sample so far */
};

void bridge_listen(void (*log)(void *user, ks_log_level level, const char *message)) {
    shared.host.log = log;
}

static const char *nearest_key(const ks_section *section, const char *key) {
    const char *best = NULL;
    const ks_option *option;
    for (size_t i = 0; (option = ks_section_option(section, i)); i++)
        best = ks_nearer(key, best, option->name);
    for (size_t i = 0; i < section->part_count; i++)
        best = ks_nearer(key, best, section->parts[i].name);
    return best;
}

bool bridge_is_scene_key(const char *key) {
    const ks_section *trails = ks_section_find_part(&ks_scene_section, "trails")->section;
    const char *own = nearest_key(&ks_scene_section, key);
    return ks_nearer(key, own, nearest_key(trails, key)) == own;
}

ks_result bridge_open_device(const char *name, bool validate, ks_context **context) {
    const ks_context_desc desc = {sizeof desc, name, validate};
    return ks_context_create(&shared.host, &desc, context);
}

void bridge_close_device(ks_context *context) {
    ks_context_destroy(context);
}

ks_result bridge_create(bridge_scene **scene) {
    return ks_object_create(&shared.host, sizeof **scene, (void **)scene);
}

void bridge_destroy(bridge_scene *scene) {
    ks_document_destroy(scene->document);
    ks_free(&scene->env, scene->arrays.items);
    ks_object_destroy(scene);
}

ks_result bridge_add_array(bridge_scene *scene, const char *name, const double *rows,
                           const size_t *trail_ends, uint32_t trail_count, const double *values) {
    KS_TRY(KS_RESERVE(&scene->env, scene->arrays, scene->arrays.count + 2));
    scene->arrays.items[scene->arrays.count++] =
        (ks_array){name, (const ks_row *)rows, trail_ends, trail_count, values};
    return KS_OK;
}

ks_result bridge_load(bridge_scene *scene, const char *path, const char *text,
                      const char *const *overrides, uint32_t override_count) {
    const ks_document_desc desc = {sizeof desc, .path = path, .text = text, .overrides = overrides,
                                   .override_count = override_count};
    return ks_document_create_with(&shared.host, &desc, scene->arrays.items, &scene->document);
}

ks_result bridge_get_times(const bridge_scene *scene, double times[4]) {
    ks_scene_info info = {.struct_size = sizeof info};
    KS_TRY(ks_scene_get_info(scene->document->scene, &info));
    times[0] = info.time_range[0];
    times[1] = info.time_range[1];
    times[2] = scene->document->settings.still_time;
    times[3] = scene->document->settings.playback;
    return KS_OK;
}

/* Pushing ------------------------------------------------------------------------------------- */

ks_result bridge_start_pushing(bridge_scene *scene, uint32_t capacity) {
    ks_scene *world = scene->document->scene;
    ks_trails *set = &scene->document->trails.items[0];
    ks_trails_desc desc = {.struct_size = sizeof desc};
    KS_TRY(ks_trails_get_desc(world, *set, &desc));
    KS_TRY(ks_trails_destroy(world, *set));
    ks_scene_info rest = {.struct_size = sizeof rest};
    KS_TRY(ks_scene_get_info(world, &rest));
    scene->bounds = rest.trails || rest.gears || rest.points
                        ? (box3){vec3_load(rest.bounds[0]), vec3_load(rest.bounds[1])}
                        : box3_empty();
    desc.capacity = capacity;
    desc.hold_lifetime = true;
    scene->pushed_count = desc.count;
    return ks_trails_create(world, &desc, set);
}

static bool is_gap(vec3 position) {
    return isnan(position.x) || isnan(position.y) || isnan(position.z);
}

/* `offsets` and `flags` are room for the samples. Floats stay exact about the first position. */
static ks_result push(bridge_scene *scene, double time, const double *positions, float *offsets,
                      uint8_t *flags) {
    const ks_document *document = scene->document;
    ks_samples samples = {sizeof samples, .count = scene->pushed_count, .positions = offsets,
                          .flags = flags};
    box3 box = box3_empty();
    for (size_t i = 0; i < samples.count; i++) {
        vec3 position = vec3_load(&positions[3 * i]);
        if (is_gap(position)) {
            flags[i] = KS_SAMPLE_SKIP | KS_SAMPLE_BREAK;
            continue;
        }
        position =
            ks_exaggerate(position, document->annotation.up, document->settings.exaggeration);
        if (!vec3_in_range(position))
            return KS_INVALID(&scene->env, "trail %zu: the position must be NaN, or within %g", i,
                              KS_HUGE);
        if (box3_is_empty(box))
            vec3_store(position, samples.origin);
        box = box3_with(box, position);
        vec3_store_floats(vec3_sub(position, vec3_load(samples.origin)), &offsets[3 * i]);
    }
    KS_TRY(ks_trails_push(document->scene, document->trails.items[0], time, &samples));
    scene->bounds = box3_union(scene->bounds, box);
    return KS_OK;
}

ks_result bridge_push(bridge_scene *scene, double time, const double *positions) {
    float *offsets = ks_alloc(&scene->env, scene->pushed_count, 3 * sizeof *offsets);
    uint8_t *flags = ks_alloc(&scene->env, scene->pushed_count, sizeof *flags);
    const ks_result result =
        offsets && flags ? push(scene, time, positions, offsets, flags) : KS_ERROR_OUT_OF_MEMORY;
    ks_free(&scene->env, offsets);
    ks_free(&scene->env, flags);
    return result;
}

/* Drawing ------------------------------------------------------------------------------------- */

/* A camera that frames a scene of pushed trails frames all that they have reached. */
static ks_result get_pose(const bridge_scene *scene, uint32_t index, double time, double aspect,
                          ks_pose *pose) {
    const ks_document *document = scene->document;
    if (index >= document->cameras.count || !document->cameras.items[index].framing ||
        !scene->pushed_count || box3_is_empty(scene->bounds))
        return ks_document_get_pose(document, index, time, aspect, pose);
    ks_camera camera = document->cameras.items[index];
    ks_framing framing = *camera.framing;
    vec3_store(scene->bounds.low, framing.bounds[0]);
    vec3_store(scene->bounds.high, framing.bounds[1]);
    camera.framing = &framing;
    return ks_camera_get_pose(&shared.host, &camera, time, aspect, pose);
}

ks_result bridge_render(ks_context *context, const bridge_scene *scene, uint32_t camera,
                        double time, uint32_t width, uint32_t height, uint8_t *pixels) {
    ks_view view;
    ks_view_init(&view, sizeof view);
    view.width = width;
    view.height = height;
    view.look = &scene->document->look;
    ks_pose pose;
    ks_pose_init(&pose, sizeof pose);
    KS_TRY(ks_scene_set_time(scene->document->scene, time));
    KS_TRY(get_pose(scene, camera, time, (double)width / height, &pose));
    KS_TRY(ks_view_set_pose(&shared.host, &view, &pose));
    return ks_context_render(context, scene->document->scene, &view, KS_PIXELS_SRGB8, pixels);
}

ks_result bridge_write_png(const char *path, uint32_t width, uint32_t height, bool alpha,
                           const uint8_t *pixels) {
    const ks_image image = {sizeof image, width, height, KS_PIXELS_SRGB8, pixels, .alpha = alpha};
    return ks_png_write(&shared.host, path, &image);
}

bool bridge_is_annotated(const bridge_scene *scene) {
    return scene->document->annotation.options.show;
}

uint32_t bridge_largest_side(void) {
    return KS_MAX_VIEW_SIZE;
}
