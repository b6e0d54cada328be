/* Pushed trails, in the style of a scene's first entry. */
#include "bridge.h"
#include "io/palettes.h"

ks_result bridge_start_pushing(bridge_scene *scene, uint32_t capacity, double *lifetime) {
    ks_document *document = scene->loaded.document;
    ks_trails *set = &document->trails.items[0];
    ks_trails_desc desc = {.struct_size = sizeof desc};
    KS_TRY(ks_trails_get_desc(document->scene, *set, &desc));
    KS_TRY(ks_trails_destroy(document->scene, *set));
    ks_scene_info rest = {.struct_size = sizeof rest};
    KS_TRY(ks_scene_get_info(document->scene, &rest));
    scene->bounds = rest.trails || rest.gears || rest.points
                        ? (box3){vec3_load(rest.bounds[0]), vec3_load(rest.bounds[1])}
                        : box3_empty();
    const ks_annotation *about = &document->annotation;
    if (!desc.palette.count && about->legends.count &&
        about->legends.items->coloring > KS_COLORED_BY_CATEGORY)
        vec3_store((vec3){1, 1, 1}, desc.color); /* which the legend's palette includes */
    desc.capacity = capacity;
    desc.hold_lifetime = true;
    scene->pushed_count = desc.count;
    *lifetime = desc.lifetime;
    return ks_trails_create(document->scene, &desc, set);
}

/* The columns of a row. */
enum {
    TIME,
    PLACE,
    VALUE = PLACE + 3,
    DATA,
};

typedef struct sample {
    float offset[3], color[4], data[4];
    uint8_t flags;
} sample;

/* The rows have one time, and `samples` points into `room`. Floats stay exact about the first. */
static ks_result push(bridge_scene *scene, const double *rows, size_t columns, ks_samples samples,
                      sample *room) {
    const ks_document *document = scene->loaded.document;
    const ks_annotation *about = &document->annotation;
    const vec3 factors = ks_enlargement(about->up, about->exaggeration, about->magnification);
    box3 box = box3_empty();
    for (size_t i = 0; i < samples.count; i++) {
        const double *row = &rows[i * columns];
        const vec3 position = vec3_mul(vec3_load(&row[PLACE]), factors);
        const bool absent = isnan(position.x) || isnan(position.y) || isnan(position.z);
        room[i].flags = absent ? KS_SAMPLE_SKIP | KS_SAMPLE_BREAK : 0;
        if (absent)
            continue;
        if (!vec3_in_range(position))
            return KS_INVALID(&scene->env,
                              "trail %zu: the position must be NaN, or within %g unless a "
                              "magnification below 1 brings it there",
                              samples.first + i, KS_HUGE);
        if (box3_is_empty(box))
            vec3_store(position, samples.origin);
        box = box3_with(box, position);
        vec3_store_floats(vec3_sub(position, vec3_load(samples.origin)), room[i].offset);
        if (samples.colors) {
            const ks_legend *legend = about->legends.items;
            vec3_store_floats(ks_palette_color(&legend->palette, legend->range, row[VALUE]),
                              room[i].color);
            room[i].color[3] = 1;
        }
        for (size_t k = DATA; k < columns; k++)
            room[i].data[k - DATA] = (float)row[k];
    }
    KS_TRY(ks_trails_push(document->scene, document->trails.items[0], rows[TIME], &samples));
    scene->bounds = box3_union(scene->bounds, box);
    return KS_OK;
}

ks_result bridge_push(bridge_scene *scene, const double *rows, bool has_values, bool has_data) {
    const size_t columns = has_data ? DATA + 4 : DATA;
    sample *room = ks_alloc(&scene->env, scene->pushed_count, sizeof *room);
    if (!room)
        return KS_ERROR_OUT_OF_MEMORY;
    ks_samples run = {sizeof run, .positions = room->offset, .flags = &room->flags,
                      .colors = has_values ? room->color : NULL,
                      .data = has_data ? room->data : NULL};
    run.position_stride = run.color_stride = run.data_stride = run.flag_stride = sizeof *room;
    ks_result result = KS_OK;
    for (; result == KS_OK && run.first < scene->pushed_count; run.first += run.count) {
        const double *own = &rows[run.first * columns];
        for (run.count = 1; run.first + run.count < scene->pushed_count &&
                            own[run.count * columns + TIME] == own[TIME];)
            run.count++;
        result = push(scene, own, columns, run, room);
    }
    ks_free(&scene->env, room);
    return result;
}

ks_result bridge_recolor(bridge_scene *scene, double low, double high) {
    ks_document *document = scene->loaded.document;
    document->annotation.legends.items->range[0] = low;
    document->annotation.legends.items->range[1] = high;
    return ks_trails_clear(document->scene, document->trails.items[0], 0, scene->pushed_count);
}
