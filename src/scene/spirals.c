#include <kiseki/spirals.h>

#include "scene/scene.h"
#include "schema/schema.h"

void ks_spiral_desc_init(ks_spiral_desc *desc, size_t struct_size) {
    ks_schema_init(&ks_spiral_schema, desc, struct_size);
}

ks_result ks_spiral_create(ks_scene *scene, const ks_spiral_desc *desc, ks_spiral *spiral) {
    KS_REQUIRE(NULL, scene);
    KS_REQUIRE(&scene->env, spiral);
    ks_spiral_desc own;
    KS_TRY(ks_schema_read(&ks_spiral_schema, &scene->env, desc, &own));
    KS_TRY(ks_slots_reserve(&scene->spirals, &scene->env, 1));
    *(ks_spiral_desc *)ks_slots_add(&scene->spirals, &spiral->id) = own;
    return KS_OK;
}

ks_result ks_spiral_update(ks_scene *scene, ks_spiral spiral, const ks_spiral_desc *desc) {
    KS_FIND(ks_spiral_desc, held, scene, spirals, spiral.id, "spiral");
    ks_spiral_desc own;
    KS_TRY(ks_schema_read(&ks_spiral_schema, &scene->env, desc, &own));
    *held = own;
    return KS_OK;
}

ks_result ks_spiral_get_desc(const ks_scene *scene, ks_spiral spiral, ks_spiral_desc *desc) {
    KS_FIND(const ks_spiral_desc, held, scene, spirals, spiral.id, "spiral");
    return ks_struct_write(&scene->env, "ks_spiral_desc", desc, held);
}

ks_result ks_spiral_destroy(ks_scene *scene, ks_spiral spiral) {
    KS_FIND(const ks_spiral_desc, held, scene, spirals, spiral.id, "spiral");
    ks_slots_remove(&scene->spirals, spiral.id);
    return KS_OK;
}

bool ks_spiral_next(const ks_scene *scene, ks_spiral *spiral) {
    return scene && spiral && ks_slots_next(&scene->spirals, &spiral->id);
}

/* The bounds of the circle at a fraction of the radius, at a height. */
static box3 circle_bounds(const ks_spiral_desc *desc, double fraction, double height) {
    const vec3 up = quat_rotate(quat_load(desc->orientation), (vec3){0, 1, 0});
    const vec3 reach = {hypot(up.y, up.z), hypot(up.x, up.z), hypot(up.x, up.y)};
    const double radius = fraction * desc->spacing * sqrt((desc->count - 1) / KS_PI);
    return box3_around(vec3_add_scaled(vec3_load(desc->position), up, height),
                       vec3_scale(reach, radius));
}

box3 ks_spiral_bounds(const ks_spiral_desc *desc) {
    if (desc->count == 0)
        return box3_empty();
    const ks_ramp *height = &desc->height;
    box3 bounds = circle_bounds(desc, 1, height->count ? height->stops[height->count - 1][1] : 0);
    for (uint32_t k = 0; k < height->count; k++)
        bounds = box3_union(bounds, circle_bounds(desc, height->stops[k][0], height->stops[k][1]));
    return bounds;
}

void ks_spirals_survey(const ks_scene *scene, ks_survey *survey) {
    for (size_t i = 0; i < scene->spirals.slots.count; i++) {
        const ks_spiral_desc *desc = ks_slots_at(&scene->spirals, i);
        if (!desc || desc->count == 0)
            continue;
        survey->info->points += desc->count;
        survey->info->margin = fmax(survey->info->margin, desc->size / 2);
        survey->bounds = box3_union(survey->bounds, ks_spiral_bounds(desc));
    }
}
