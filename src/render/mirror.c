#include "render/mirror.h"

#include <string.h>

#include "common/layout.h"
#include "ks_shaders.h"
#include "scene/texture.h"
#include "scene/trail_set.h"

enum {
    IDLE_FRAMES = 64,
    MOST_STAGED = 1 << 20, /* bytes of a first upload; more would swell the staging for nothing */
};

/* One pass over a scene. */
typedef struct visit {
    ks_mirrors *mirrors;
    ks_cmd *cmd;
    const ks_scene *scene;
} visit;

static size_t place_of(const ks_mirrors *mirrors, uint64_t serial) {
    size_t low = 0, high = mirrors->all.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (mirrors->all.items[middle].serial < serial)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const ks_mirror *ks_mirror_find(const ks_mirrors *mirrors, uint64_t serial) {
    const size_t place = place_of(mirrors, serial);
    const bool found = place < mirrors->all.count && mirrors->all.items[place].serial == serial;
    return found ? &mirrors->all.items[place] : NULL;
}

/* Finds or adds a mirror, and marks it as in use. Null after a failure. */
static ks_mirror *touch(const visit *v, uint64_t serial) {
    ks_mirrors *mirrors = v->mirrors;
    const size_t place = place_of(mirrors, serial);
    if (!ks_mirror_find(mirrors, serial)) {
        if (!KS_STEP(v->cmd, KS_RESERVE(v->cmd->gpu->env, mirrors->all, mirrors->all.count + 1)))
            return NULL;
        ks_mirror *items = mirrors->all.items;
        memmove(&items[place + 1], &items[place], (mirrors->all.count++ - place) * sizeof *items);
        items[place] = (ks_mirror){.serial = serial, .scene = v->scene->serial};
    }
    mirrors->all.items[place].last_frame = v->cmd->gpu->frame;
    return &mirrors->all.items[place];
}

/* Like ks_cmd_stage, for data that is sent once. */
static ks_range stage_once(const visit *v, const void *data, size_t bytes) {
    if (bytes <= MOST_STAGED || !v->cmd->handle)
        return ks_cmd_stage(v->cmd, data, KS_MIN(bytes, MOST_STAGED));
    const ks_buffer_desc desc = {"kiseki upload", bytes, KS_PLACE_UPLOAD, KS_TEXELS_NONE};
    ks_buffer buffer;
    if (!KS_STEP(v->cmd, ks_buffer_create(v->cmd->gpu, &desc, &buffer)))
        return (ks_range){0};
    const ks_range range = ks_buffer_range(&buffer, 0, bytes);
    memcpy(range.data, data, bytes); /* NOLINT(*NonNullParamChecker): uploads are mapped */
    v->mirrors->written_bytes += bytes;
    ks_buffer_destroy(v->cmd->gpu, &buffer); /* once this frame has finished with it */
    return range;
}

static void scatter(ks_cmd *cmd, const ks_mirror *mirror, const ks_store *store, uint32_t count) {
    const ks_range indices = ks_cmd_stage(cmd, NULL, count * sizeof(uint32_t));
    const ks_range cells = ks_cmd_stage(cmd, NULL, count * sizeof(ks_cell));
    for (uint32_t i = 0; ks_cmd_is_recording(cmd) && i < count; i++) {
        const uint32_t index = store->journal[(mirror->changes + i) & (store->journal_size - 1)];
        ((uint32_t *)indices.data)[i] = index;
        ((ks_cell *)cells.data)[i] = store->cells[index];
    }
    const ks_binding bindings[] = {ks_storage(indices), ks_storage(cells),
                                   ks_storage(ks_buffer_whole(&mirror->buffer))};
    ks_set set = ks_cmd_set(cmd, bindings, KS_COUNT(bindings));
    ((uint32_t *)(void *)set.push)[0] = count;
    ks_cmd_dispatch(cmd, SHADER_COMMON_SCATTER_COMP, 0, &set, KS_DIV_UP(count, KS_GROUP), 1);
}

static void update_store(const visit *v, const ks_store *store) {
    ks_cmd *cmd = v->cmd;
    ks_mirror *mirror = store->count ? touch(v, store->serial) : NULL;
    if (!mirror)
        return;
    const size_t bytes = store->count * sizeof(ks_cell);
    const ks_buffer_desc desc = {"kiseki scene", bytes, KS_PLACE_SHARED, KS_TEXELS_4};
    if (!mirror->buffer.handle &&
        KS_STEP(cmd, ks_buffer_create(cmd->gpu, &desc, &mirror->buffer)) &&
        mirror->buffer.memory.range.mapped) { /* no frame can be reading it yet */
        memcpy(mirror->buffer.memory.range.mapped, store->cells, bytes);
        v->mirrors->written_bytes += bytes;
        mirror->changes = store->changes;
        mirror->filled = true;
    }
    if (!cmd->handle) {
        scatter(cmd, mirror, store, 1);
        return;
    }

    const uint64_t behind = store->changes - mirror->changes;
    if (!mirror->filled)
        ks_cmd_copy(cmd, stage_once(v, store->cells, bytes), &mirror->buffer, 0);
    else if (behind > store->journal_size)
        ks_cmd_copy(cmd, ks_cmd_stage(cmd, store->cells, bytes), &mirror->buffer, 0);
    else if (behind > 0)
        scatter(cmd, mirror, store, (uint32_t)behind);
    mirror->changes = store->changes;
    mirror->filled = true;
}

static void update_texture(const visit *v, const ks_texture_data *texture) {
    ks_cmd *cmd = v->cmd;
    ks_mirror *mirror = texture ? touch(v, texture->serial) : NULL;
    if (!mirror || mirror->filled)
        return;
    const ks_image_desc desc = {
        .name = "kiseki texture",
        .format = VK_FORMAT_R8G8B8A8_SRGB,
        .extent = {texture->width, texture->height},
        .role = KS_IMAGE_TEXTURE,
        .levels = texture->levels,
    };
    if (KS_STEP(cmd, ks_image_reserve(cmd->gpu, &desc, &mirror->image)))
        ks_cmd_fill_texture(cmd, stage_once(v, texture->pixels, texture->bytes), &mirror->image,
                            texture->levels);
    mirror->filled = ks_cmd_is_recording(cmd);
}

/* Drops the mirrors last used before a frame: of one scene, or of any if `scene` is 0. */
static void drop(ks_mirrors *mirrors, ks_gpu *gpu, uint64_t scene, uint64_t frame) {
    size_t kept = 0;
    for (size_t i = 0; i < mirrors->all.count; i++) {
        ks_mirror *mirror = &mirrors->all.items[i];
        if (mirror->last_frame >= frame || (scene && mirror->scene != scene)) {
            mirrors->all.items[kept++] = *mirror;
        } else {
            ks_buffer_destroy(gpu, &mirror->buffer);
            ks_image_destroy(gpu, &mirror->image);
        }
    }
    mirrors->all.count = kept;
}

void ks_mirrors_update(ks_mirrors *mirrors, ks_cmd *cmd, const ks_scene *scene) {
    const visit v = {mirrors, cmd, scene};
    for (size_t i = 0; i < scene->trail_sets.slots.count; i++) {
        const ks_trail_set *set = ks_slots_at(&scene->trail_sets, i);
        for (size_t p = 0; set && p < set->pages.count; p++) {
            const ks_page *page = &set->pages.items[p];
            update_store(&v, &page->tracks);
            update_store(&v, &page->knots);
            update_store(&v, &page->colors);
            update_store(&v, &page->shapes);
        }
    }
    for (size_t i = 0; i < scene->gear_pages.count; i++)
        update_store(&v, &scene->gear_pages.items[i].store);
    for (size_t i = 0; i < scene->textures.slots.count; i++)
        update_texture(&v, ks_slots_at(&scene->textures, i));
    drop(mirrors, cmd->gpu, scene->serial, cmd->gpu->frame);
}

void ks_mirrors_begin_frame(ks_mirrors *mirrors, ks_gpu *gpu) {
    mirrors->written_bytes = 0;
    if (gpu->frame > IDLE_FRAMES)
        drop(mirrors, gpu, 0, gpu->frame - IDLE_FRAMES);
}

void ks_mirrors_distrust(ks_mirrors *mirrors) {
    for (size_t i = 0; i < mirrors->all.count; i++)
        mirrors->all.items[i].filled = false;
}

void ks_mirrors_destroy(ks_mirrors *mirrors, ks_gpu *gpu) {
    drop(mirrors, gpu, 0, UINT64_MAX);
    ks_free(gpu->env, mirrors->all.items);
}
