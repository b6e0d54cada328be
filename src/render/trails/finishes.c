#include "render/trails/finishes.h"

#include "render/raster/textures.h"
#include "render/trails/style.h"

#define MATERIAL_PERIOD 3600.0 /* seconds, after which a float would be coarse */

_Static_assert(KS_TEXTURES == KS_MAX_MATERIAL_TEXTURES &&
                   KS_PARAMETERS == KS_MAX_MATERIAL_PARAMETERS,
               "the shaders have room for what a style has");

/* Strips always need a finish, for the frame of a flip-book that the host draws. */
uint32_t ks_finish_cells(const ks_recorder *rec, const ks_listed_batch *batch) {
    const uint32_t flags = batch->record.flags;
    return (flags & KS_DETAILED || !rec->pictured ? KS_FINISH_CELLS : 0) +
           (flags & KS_PAINTED ? KS_FIRST_PARAMETER + KS_PARAMETERS : 0);
}

static void write_settings(const ks_recorder *rec, const ks_trail_set *set, vec4 *cells) {
    const ks_trails_desc *desc = &set->desc;
    const bool exists = ks_slots_find(&rec->scene->materials, desc->material.id);
    const struct ks_material_settings settings = {
        .number = exists ? ks_slot_index(desc->material.id) + 1 : 0,
        .time = (float)(MATERIAL_PERIOD *
                        ks_fract(ks_trail_set_time(set, rec->scene->time) / MATERIAL_PERIOD)),
    };
    memcpy(cells, &settings, sizeof settings);
    for (size_t i = 0; i < KS_TEXTURES; i++) {
        struct ks_finish finish = {.columns = 1, .rows = 1, .flags = KS_REPEATS};
        ks_place_texture(rec, desc->material_textures[i], &finish);
        memcpy(&cells[1 + i * KS_FINISH_CELLS], &finish, sizeof finish);
    }
    memcpy(&cells[KS_FIRST_PARAMETER], desc->material_parameters, sizeof desc->material_parameters);
}

void ks_finish_write(const ks_recorder *rec, const ks_listed_batch *batch, vec4 *table) {
    const uint32_t flags = batch->record.flags, settings = batch->record.finish + KS_FINISH_CELLS;
    if (!ks_finish_cells(rec, batch))
        return;
    struct ks_finish finish = ks_style_finish(batch->set, flags & KS_HEAD,
                                              ks_trail_set_time(batch->set, rec->scene->time));
    if (flags & KS_TEXTURED)
        ks_place_texture(rec, batch->set->desc.texture, &finish);
    if (flags & KS_SHADED && !(flags & KS_ORIENTED)) { /* as shaded() in trail/lighting.glsl */
        const double ambient = rec->targets->viewpoint.look.ambient;
        finish.lighting =
            (float)(1 / fmax(1 - batch->set->desc.lighting * (1 - ambient), 0x1p-12) - 1);
    }
    if (flags & KS_PAINTED) {
        finish.flags |= settings << KS_SETTINGS_SHIFT;
        write_settings(rec, batch->set, &table[settings]);
    }
    memcpy(&table[batch->record.finish], &finish, sizeof finish);
}
