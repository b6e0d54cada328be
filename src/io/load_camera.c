/* Cameras, and the links from their targets to the scene. */
#include <string.h>

#include "base/vec.h"
#include "io/document.h"
#include "io/values.h"
#include "schema/camera_options.h"

static ks_result load_path(ks_document *document, const ks_node *owner, const ks_path **out) {
    const ks_node node = ks_node_key(owner, "path");
    if (!node.json)
        return KS_OK;
    KS_POOL_NEW(&document->pool, ks_path, path, 1);
    *out = path;
    KS_TRY(ks_read_options(&node, &ks_path_schema, path));
    return ks_load_spline(document, &node, &path->spline);
}

typedef struct trail_head {
    const ks_scene *scene;
    const ks_trails *trails; /* the document's, which may be replaced */
    uint32_t index;
} trail_head;

static ks_result locate_head(void *user, double time, double position[3]) {
    const trail_head *head = user;
    return ks_trails_position(head->scene, *head->trails, head->index, time, position);
}

static ks_result link_trail(ks_document *document, const ks_node *node, ks_target *target) {
    const ks_node trails = ks_node_key(node, "trails"), index = ks_node_key(node, "index");
    const ks_node id = ks_node_key(node, "id");
    if (id.json && index.json)
        return KS_REJECT(node, "has both \"id\" and \"index\"; give one");
    if (!trails.json && !id.json)
        return index.json ? KS_REJECT(&index, "goes only with \"trails\"") : KS_OK;
    uint32_t entry = 0, named = 0;
    if (trails.json)
        KS_TRY(ks_load_index(&trails, document->trails.count, "entries of trails", &entry));
    if (id.json)
        KS_TRY(ks_find_trail(document, &id, !trails.json, &entry, &named));
    KS_POOL_NEW(&document->pool, trail_head, head, 1);
    *head = (trail_head){document->scene, &document->trails.items[entry], 0};
    if (index.json)
        KS_TRY(ks_read_integer(&index, 0, UINT32_MAX, &head->index));
    else
        head->index = named;
    target->locate = locate_head;
    target->user = head;

    double position[3];
    ks_blame(node);
    return locate_head(head, 0, position) == KS_OK ? KS_OK : KS_ERROR_INVALID_ARGUMENT;
}

static ks_result link_gear(const ks_document *document, const ks_node *node, ks_target *target) {
    const ks_node gear = ks_node_key(node, "gear");
    if (!gear.json)
        return KS_OK;
    uint32_t index;
    ks_gear_desc desc;
    ks_gear_desc_init(&desc, sizeof desc);
    KS_TRY(ks_load_index(&gear, document->gears.count, "gears", &index));
    KS_TRY(ks_gear_get_desc(document->scene, document->gears.items[index], &desc));
    vec3_store(vec3_add(vec3_load(target->position), vec3_load(desc.position)), target->position);
    return KS_OK;
}

static ks_result load_target(ks_document *document, const ks_node *owner, const char *key,
                             const ks_target **out) {
    const ks_node node = ks_node_key(owner, key);
    if (!node.json)
        return KS_OK;
    const bool is_trail = ks_node_has(&node, "trails") || ks_node_has(&node, "id");
    if (is_trail + ks_node_has(&node, "gear") + ks_node_has(&node, "path") > 1)
        return KS_REJECT(&node, "takes at most one of \"trails\", \"gear\" and \"path\"");
    KS_POOL_NEW(&document->pool, ks_target, target, 1);
    *out = target;
    KS_TRY(ks_read_options(&node, &ks_target_schema, target));
    KS_TRY(link_trail(document, &node, target));
    KS_TRY(link_gear(document, &node, target));
    return load_path(document, &node, &target->path);
}

static ks_result load_follow(ks_document *document, const ks_node *entry, ks_camera *camera) {
    const ks_node node = ks_node_key(entry, "follow");
    if (!node.json)
        return KS_OK;
    KS_POOL_NEW(&document->pool, ks_follow, follow, 1);
    camera->follow = follow;
    KS_TRY(ks_read_options(&node, &ks_follow_schema, follow));
    return load_target(document, &node, "target", &follow->target);
}

static ks_result load_framing(ks_document *document, const ks_node *entry, ks_camera *camera) {
    const ks_node node = ks_node_key(entry, "framing");
    if (ks_node_has(entry, "eye") || camera->path || camera->follow)
        return node.json ? KS_REJECT(&node, "is for a camera with no eye, path or follow") : KS_OK;
    KS_POOL_NEW(&document->pool, ks_framing, framing, 1);
    camera->framing = framing;
    KS_TRY(ks_read_options(&node, &ks_framing_schema, framing));
    ks_scene_info info;
    ks_scene_info_init(&info, sizeof info);
    KS_TRY(ks_scene_get_info(document->scene, &info));
    memcpy(framing->bounds, info.bounds, sizeof info.bounds);
    framing->margin = info.margin;
    if (camera->track || !ks_node_has(entry, "target"))
        return KS_OK;

    /* Framing looks at the scene's middle, so a target that the file gives has to be tracked. */
    KS_POOL_NEW(&document->pool, ks_target, target, 1);
    camera->track = target;
    ks_target_init(target, sizeof *target);
    memcpy(target->position, camera->target, sizeof camera->target);
    return KS_OK;
}

static ks_result load_orbit(ks_document *document, const ks_node *entry, ks_camera *camera) {
    const ks_node node = ks_node_key(entry, "orbit");
    if (!node.json)
        return KS_OK;
    KS_POOL_NEW(&document->pool, ks_orbit, orbit, 1);
    camera->orbit = orbit;
    return ks_read_options(&node, &ks_orbit_schema, orbit);
}

static ks_result load_orientations(ks_document *document, const ks_node *entry, ks_camera *camera) {
    const ks_node list = ks_node_key(entry, "orientations");
    KS_POOL_NEW(&document->pool, double, orientations, 4 * ks_node_count(&list));
    camera->orientations = orientations;
    camera->orientation_count = (uint32_t)ks_node_count(&list);
    for (size_t i = 0; i < camera->orientation_count; i++) {
        const ks_node item = ks_node_item(&list, i);
        KS_TRY(ks_read_rotation(&item, &orientations[4 * i]));
    }
    return KS_OK;
}

static ks_result load_shakes(ks_document *document, const ks_node *entry, ks_camera *camera) {
    const ks_node list = ks_node_key(entry, "shakes");
    KS_POOL_NEW(&document->pool, ks_shake, shakes, ks_node_count(&list));
    camera->shakes = shakes;
    camera->shake_count = (uint32_t)ks_node_count(&list);
    for (size_t i = 0; i < camera->shake_count; i++) {
        const ks_node item = ks_node_item(&list, i);
        KS_TRY(ks_read_options(&item, &ks_shake_schema, &shakes[i]));
    }
    return KS_OK;
}

/* A list under `zoom` is its keys, which the option table must not see. */
static ks_result load_options(ks_document *document, const ks_node *entry, ks_camera *camera) {
    const ks_node zoom = ks_node_key(entry, "zoom");
    if (!json_is_array(zoom.json))
        return ks_read_options(entry, &ks_camera_schema, camera);
    ks_node rest = *entry;
    rest.json = json_copy(entry->json);
    if (json_object_del(rest.json, "zoom") != 0)
        return KS_FAIL(ks_blame(entry), KS_ERROR_OUT_OF_MEMORY, "out of memory");
    const ks_result result = ks_read_options(&rest, &ks_camera_schema, camera);
    json_decref(rest.json);
    KS_TRY(result);
    camera->zoom_key_count = (uint32_t)ks_node_count(&zoom);
    return ks_load_rows(&document->pool, &zoom, 2, &camera->zoom_keys);
}

ks_result ks_load_camera(ks_document *document, const ks_node *entry) {
    KS_TRY(KS_RESERVE(&document->env, document->cameras, document->cameras.count + 1));
    ks_camera *camera = &document->cameras.items[document->cameras.count++];
    KS_TRY(load_options(document, entry, camera));
    KS_TRY(load_path(document, entry, &camera->path));
    KS_TRY(load_orientations(document, entry, camera));
    KS_TRY(load_follow(document, entry, camera));
    KS_TRY(load_target(document, entry, "track", &camera->track));
    KS_TRY(load_framing(document, entry, camera));
    KS_TRY(load_orbit(document, entry, camera));
    KS_TRY(load_shakes(document, entry, camera));

    /* A description is checked whole at every time, so one pose finds any fault in it. */
    ks_pose pose;
    ks_pose_init(&pose, sizeof pose);
    return ks_camera_get_pose(&ks_blame(entry)->host, camera, 0, 1, &pose);
}
