/* Gears as instances of a mesh for each shape. The vertex shader turns them, so a frame uploads
 * nothing. */
#include <stdlib.h>
#include <string.h>

#include "app/bench/baseline/gear_mesh.h"
#include "app/bench/baseline/parts.h"

struct mesh {
    uint32_t first_index, index_count;
    uint32_t first_instance, instance_count;
};

typedef struct instance {
    float place[3], speed; /* radians a second */
    float turn[4];         /* at the first time */
    float color[3], roughness;
} instance;

static int by_shape(const void *left, const void *right) {
    const ks_gear_desc *a = left, *b = right;
    if (a->profile != b->profile || a->teeth != b->teeth)
        return a->profile != b->profile ? (int)a->profile - (int)b->profile
                                        : (int)a->teeth - (int)b->teeth;
    return memcmp(&a->thickness, &b->thickness,
                  offsetof(ks_gear_desc, position) - offsetof(ks_gear_desc, thickness));
}

/* A gear's description, with the phase of any axle that it shares added to its own. */
static ks_result describe(const ks_scene *scene, ks_gear gear, ks_gear_desc *desc) {
    ks_gear_desc_init(desc, sizeof *desc);
    KS_TRY(ks_gear_get_desc(scene, gear, desc));
    for (ks_gear_desc driver = *desc; driver.axle.id; desc->phase += driver.phase)
        KS_TRY(ks_gear_get_desc(scene, driver.axle, &driver));
    return KS_OK;
}

static instance instance_of(const ks_gear_desc *desc, const shot *frame) {
    const double angle = ks_radians(fmod(desc->phase + desc->speed * frame->first_time, 360));
    const quat turn = quat_mul(quat_load(desc->orientation), quat_about((vec3){0, 0, 1}, angle));
    instance made = {
        .speed = (float)ks_radians(desc->speed),
        .turn = {(float)turn.x, (float)turn.y, (float)turn.z, (float)turn.w},
        .roughness = (float)desc->roughness,
    };
    vec3_store_floats(vec3_sub(vec3_load(desc->position), frame->origin), made.place);
    vec3_store_floats(vec3_load(desc->color), made.color);
    return made;
}

/* `descs` is in order of shape. */
static ks_result list_shapes(meshes *gears, ks_env *env, const ks_gear_desc *descs, size_t count,
                             gear_meshes *all) {
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_shape(&descs[first], &descs[end]) == 0)
            end++;
        const uint32_t first_index = (uint32_t)all->indices.count;
        KS_TRY(KS_RESERVE(env, gears->shapes, gears->shapes.count + 1));
        KS_TRY(gear_meshes_add(all, env, &descs[first]));
        gears->shapes.items[gears->shapes.count++] = (struct mesh){
            first_index, (uint32_t)all->indices.count - first_index, first, end - first};
    }
    return KS_OK;
}

static void upload(ks_cmd *cmd, const void *data, size_t bytes, ks_buffer *buffer) {
    void *mapped = fill_buffer(cmd, "baseline meshes", bytes, buffer);
    if (mapped)
        memcpy(mapped, data, bytes);
}

static void build(meshes *gears, ks_cmd *cmd, ks_gear_desc *descs, size_t count,
                  const shot *frame) {
    ks_env *env = cmd->gpu->env;
    gear_meshes all = {0};
    qsort(descs, count, sizeof *descs, by_shape);
    if (KS_STEP(cmd, list_shapes(gears, env, descs, count, &all))) {
        upload(cmd, all.vertices.items, all.vertices.count * sizeof(gear_vertex), &gears->vertices);
        upload(cmd, all.indices.items, all.indices.count * sizeof(uint32_t), &gears->indices);
    }
    ks_free(env, all.vertices.items);
    ks_free(env, all.indices.items);
    instance *instances =
        fill_buffer(cmd, "baseline gears", count * sizeof *instances, &gears->instances);
    for (size_t i = 0; instances && i < count; i++)
        instances[i] = instance_of(&descs[i], frame);
}

void meshes_create(meshes *gears, ks_cmd *cmd, const ks_scene *scene, const shot *frame) {
    KS_ARRAY(ks_gear_desc) descs = {0};
    for (ks_gear gear = {0}; ks_gear_next(scene, &gear);)
        if (KS_STEP(cmd, KS_RESERVE(cmd->gpu->env, descs, descs.count + 1)))
            ks_cmd_check(cmd, describe(scene, gear, &descs.items[descs.count++]));
    if (descs.count && cmd->result == KS_OK)
        build(gears, cmd, descs.items, descs.count, frame);
    ks_free(cmd->gpu->env, descs.items);
}

void meshes_draw(const meshes *gears, ks_cmd *cmd, const shot *frame) {
    const ks_program program = {
        .vertex = "bench/baseline/gear.vert",
        .fragment = "bench/baseline/gear.frag",
        .depth = frame->depth,
        .cull = VK_CULL_MODE_BACK_BIT,
        .stride = sizeof(gear_vertex),
        .attributes = {{VK_FORMAT_R32G32B32_SFLOAT, offsetof(gear_vertex, position)},
                       {VK_FORMAT_R32G32B32_SFLOAT, offsetof(gear_vertex, normal)},
                       {VK_FORMAT_R32G32_SFLOAT, offsetof(gear_vertex, inverse_root)}},
        .instance_stride = sizeof(instance),
        .instance_attributes = {{VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(instance, place)},
                                {VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(instance, turn)},
                                {VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(instance, color)}},
    };
    const struct baseline_item item = item_at(frame, frame->origin, (quat){0, 0, 0, 1});
    const VkBuffer buffers[] = {gears->vertices.handle, gears->instances.handle};
    use_program(cmd, frame, &program, &item);
    KS_CMD(cmd, BindVertexBuffers, 0, 2, buffers, (VkDeviceSize[2]){0});
    KS_CMD(cmd, BindIndexBuffer, gears->indices.handle, 0, VK_INDEX_TYPE_UINT32);
    for (size_t i = 0; i < gears->shapes.count; i++) {
        const struct mesh *mesh = &gears->shapes.items[i];
        KS_CMD(cmd, DrawIndexed, mesh->index_count, mesh->instance_count, mesh->first_index, 0,
               mesh->first_instance);
    }
}

void meshes_destroy(meshes *gears, ks_gpu *gpu) {
    ks_free(gpu->env, gears->shapes.items);
    ks_buffer_destroy(gpu, &gears->vertices);
    ks_buffer_destroy(gpu, &gears->indices);
    ks_buffer_destroy(gpu, &gears->instances);
}
