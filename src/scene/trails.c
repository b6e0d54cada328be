/* Creating, restyling and asking about sets of trails, whatever their source. */
#include <string.h>

#include "scene/generated.h"
#include "scene/track.h"
#include "schema/schema.h"

void ks_trails_desc_init(ks_trails_desc *desc, size_t struct_size) {
    ks_schema_init(&ks_trails_schema, desc, struct_size);
}

static int path_count(const ks_trails_desc *desc) {
    return (desc->wander != NULL) + (desc->keys != NULL) + (desc->route != NULL);
}

/* A set may go on naming what it `held` before that was destroyed. */
static ks_result check_id(const ks_scene *scene, const ks_slots *pool, uint64_t id, uint64_t held,
                          const char *what) {
    return !id || id == held || ks_scene_find(scene, pool, id, what) ? KS_OK : KS_ERROR_STALE_ID;
}

static ks_result read_desc(const ks_scene *scene, const ks_trails_desc *given, ks_trails_desc *desc,
                           const ks_trails_desc *held) {
    KS_TRY(ks_schema_read(&ks_trails_schema, &scene->env, given, desc));
    if (path_count(desc) + (desc->fed != 0) > 1)
        return KS_INVALID(&scene->env, "ks_trails_desc: give at most one kind of path, or fed");
    if (desc->capacity == 1)
        return KS_INVALID(&scene->env, "ks_trails_desc.capacity is 1; it must be 0, or at least 2");
    for (unsigned i = 0; i < 4 * KS_MAX_MATERIAL_PARAMETERS; i++)
        if (!isfinite(desc->material_parameters[i / 4][i % 4]))
            return KS_INVALID(&scene->env, "ks_trails_desc.material_parameters[%u] is not finite",
                              i / 4);
    for (size_t i = 0; i < KS_MAX_MATERIAL_TEXTURES; i++)
        KS_TRY(check_id(scene, &scene->textures, desc->material_textures[i].id,
                        held->material_textures[i].id, "texture"));
    KS_TRY(check_id(scene, &scene->materials, desc->material.id, held->material.id, "material"));
    return check_id(scene, &scene->textures, desc->texture.id, held->texture.id, "texture");
}

static bool needs_new_frames(const ks_trails_desc *old, const ks_trails_desc *new) {
    return ks_style_needs_frames(new) &&
           (!ks_style_needs_frames(old) || old->facing != new->facing || old->curve != new->curve ||
            old->texture_length != new->texture_length || old->texture_fit != new->texture_fit ||
            (old->max_length > 0) != (new->max_length > 0) ||
            (new->facing == KS_FACING_TWIST && old->width != new->width && !new->fed) ||
            memcmp(old->axis, new->axis, sizeof old->axis) != 0);
}

/* `old` is null, or a pushed set whose history it takes, or a keyed one whose keys it does. */
static ks_result fill(ks_trail_set *set, ks_scene *scene, const ks_trails_desc *desc,
                      const ks_trail_set *old) {
    ks_env *env = &scene->env;
    const bool rekeyed = old && old->source == KS_PATH_KEYED;
    KS_TRY(rekeyed        ? ks_keyed_build_again(set, env, old)
           : desc->wander ? ks_generated_build(set, env, desc->wander)
           : desc->keys   ? ks_keyed_build(set, env, desc->keys)
           : desc->route  ? ks_route_build(set, env, desc->route)
                          : ks_pushed_build(set, env, old ? old->ring : 0));
    old = rekeyed ? NULL : old;
    KS_TRY(ks_trail_set_add_attributes(
        set, env, ks_trail_set_attributes(set) | (old ? ks_trail_set_attributes(old) : 0)));
    if (old)
        ks_pushed_take_history(set, old);
    if (set->shapes && ks_style_needs_frames(desc) && (!old || needs_new_frames(&old->desc, desc)))
        ks_trail_set_make_frames(set);
    return KS_OK;
}

static ks_result build(ks_trail_set *set, ks_scene *scene, const ks_trails_desc *desc,
                       const ks_trail_set *old) {
    *set = (ks_trail_set){
        .desc = *desc,
        .widest = 1,
        .brightest = 1,
        .serial = ks_next_serial(),
        .lineage = ks_next_serial(),
        .bounds = box3_empty(),
        .first_time = HUGE_VAL,
        .last_time = -HUGE_VAL,
    };
    set->desc.wander = NULL;
    set->desc.keys = NULL;
    set->desc.route = NULL;
    const ks_result result = fill(set, scene, desc, old);
    if (result != KS_OK)
        ks_trail_set_free(set, &scene->env);
    return result;
}

ks_result ks_trails_create(ks_scene *scene, const ks_trails_desc *desc, ks_trails *trails) {
    KS_REQUIRE(NULL, scene);
    KS_REQUIRE(&scene->env, trails);
    static const ks_trails_desc nothing;
    ks_trails_desc own;
    KS_TRY(read_desc(scene, desc, &own, &nothing));
    KS_TRY(ks_slots_reserve(&scene->trail_sets, &scene->env, 1));
    ks_trail_set set;
    KS_TRY(build(&set, scene, &own, NULL));
    *(ks_trail_set *)ks_slots_add(&scene->trail_sets, &trails->id) = set;
    return KS_OK;
}

ks_result ks_trails_destroy(ks_scene *scene, ks_trails trails) {
    KS_FIND(ks_trail_set, set, scene, trail_sets, trails.id, "set of trails");
    ks_trail_set_free(set, &scene->env);
    ks_slots_remove(&scene->trail_sets, trails.id);
    return KS_OK;
}

bool ks_trails_next(const ks_scene *scene, ks_trails *trails) {
    return scene && trails && ks_slots_next(&scene->trail_sets, &trails->id);
}

ks_result ks_trails_get_desc(const ks_scene *scene, ks_trails trails, ks_trails_desc *desc) {
    KS_FIND(const ks_trail_set, set, scene, trail_sets, trails.id, "set of trails");
    ks_trails_desc own = set->desc;
    own.count = set->trail_count;
    return ks_struct_write(&scene->env, "ks_trails_desc", desc, &own);
}

/* Renderers hold its history, and move that to whatever pages it now needs. */
static void update_fed(ks_trail_set *set, const ks_trails_desc *new) {
    const bool new_frames = needs_new_frames(&set->desc, new);
    if (new_frames || new->fed != set->desc.fed || new->capacity != set->desc.capacity ||
        new->count != set->trail_count ||
        ks_style_needs_frames(new) != ks_style_needs_frames(&set->desc))
        set->serial = ks_next_serial();
    set->frames_version += new_frames;
    set->style_version++;
    set->desc = *new;
    (void)ks_pushed_build(set, NULL, 0); /* which allocates nothing for it */
}

ks_result ks_trails_update(ks_scene *scene, ks_trails trails, const ks_trails_desc *desc) {
    KS_FIND(ks_trail_set, set, scene, trail_sets, trails.id, "set of trails");
    ks_trails_desc own;
    KS_TRY(read_desc(scene, desc, &own, &set->desc));
    if (own.fed && set->desc.fed) {
        update_fed(set, &own);
        return KS_OK;
    }
    /* A ring's frames go by the drift that each sample met. */
    const bool new_frames = needs_new_frames(&set->desc, &own) ||
                            (ks_trail_set_is_stored(set) && ks_style_needs_frames(&own) &&
                             ks_style_drift_speed(&own) != ks_style_drift_speed(&set->desc));
    if (path_count(&own) == 0 && !own.fed && set->source == KS_PATH_GENERATED &&
        (new_frames || own.lifetime != set->desc.lifetime ||
         ks_style_needs_frames(&own) != ks_style_needs_frames(&set->desc)))
        own.wander = &set->wander;

    const bool resized = set->source == KS_PATH_PUSHED && !path_count(&own) && !own.fed &&
                         (own.count != set->trail_count || own.capacity != set->desc.capacity);
    const bool stirred = set->rest_count && !path_count(&own) && !own.fed && ks_style_drifts(&own);
    if (path_count(&own) || resized || stirred || own.fed || set->desc.fed) {
        ks_trail_set rebuilt;
        KS_TRY(build(&rebuilt, scene, &own, resized || stirred ? set : NULL));
        ks_trail_set_free(set, &scene->env);
        *set = rebuilt;
        return KS_OK;
    }
    KS_TRY(ks_trail_set_add_attributes(set, &scene->env, new_frames ? KS_FED_SHAPES : 0));
    set->desc = own;
    set->style_version++;
    if (new_frames && set->shapes) {
        ks_trail_set_make_frames(set);
        set->serial = ks_next_serial();
    }
    return KS_OK;
}

/* Tracks are in order of trail, then time. Finds the trail's last that has begun, or its first. */
static bool find_track(const ks_trail_set *set, uint32_t trail, double time, ks_track *found) {
    size_t low = set->emitters ? trail : 0, high = set->emitters ? trail + 1 : set->track_count;
    bool any = false, begun = false;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        const ks_track track = ks_track_at(set, middle);
        const uint32_t owner = track.trail & KS_TRACK_TRAIL_MASK;
        const bool own = owner == trail && track.count > 0;
        const bool started = own && ks_track_time(&track, ks_track_first(&track)) <= time;
        if (started || (own && !begun))
            *found = track;
        any |= own;
        begun |= started;
        if (owner < trail || started)
            low = middle + 1;
        else
            high = middle;
    }
    return any;
}

ks_result ks_trails_position(const ks_scene *scene, ks_trails trails, uint32_t index, double time,
                             double position[3]) {
    KS_FIND(const ks_trail_set, set, scene, trail_sets, trails.id, "set of trails");
    KS_REQUIRE(&scene->env, position);
    if (index >= set->trail_count)
        return KS_INVALID(&scene->env, "a set of %u trails has no trail %u", set->trail_count,
                          index);
    if (!isfinite(time))
        return KS_INVALID(&scene->env, "ks_trails_position: the time is %g", time);
    time = ks_trail_set_time(set, time);
    if (set->source == KS_PATH_GENERATED) {
        vec3_store(ks_trail_set_to_world(set, ks_generated_position(set, index, time)), position);
        return KS_OK;
    }
    if (set->source == KS_PATH_FED)
        return KS_FAIL(&scene->env, KS_ERROR_NOT_FOUND,
                       "the set is fed, so its samples are on a device");
    time = ks_trail_set_clock(set, time);
    ks_track track;
    if (!find_track(set, index, time, &track))
        return KS_FAIL(&scene->env, KS_ERROR_NOT_FOUND, "trail %u has no samples", index);
    vec3_store(ks_trail_set_to_world(set, ks_track_position(&track, time)), position);
    return KS_OK;
}

static uint64_t spans_held(const ks_trail_set *set) {
    if (set->source == KS_PATH_GENERATED)
        return (uint64_t)set->trail_count * (set->ring - 1);
    return set->samples - KS_MIN(set->samples, set->trail_count);
}

/* That a sample reaches by the last one's time, or by `time` if that is later. */
static double oldest_age(const ks_trail_set *set, double time) {
    const bool endless = set->source == KS_PATH_GENERATED || set->period > 0;
    const double seconds = fmax(set->last_time, time) - set->first_time;
    return endless ? set->desc.lifetime : ks_clamp(seconds, 0, set->desc.lifetime);
}

/* A set whose clock stands still has no times of the scene's. */
static void add_times(ks_survey *survey, const ks_trails_desc *desc, double first, double last) {
    if (first > last || desc->clock_rate == 0)
        return;
    first = ks_clamp((first - desc->clock_offset) / desc->clock_rate, -KS_HUGE, KS_HUGE);
    last = ks_clamp((last - desc->clock_offset) / desc->clock_rate, -KS_HUGE, 2 * KS_HUGE);
    survey->first_time = fmin(survey->first_time, first);
    survey->last_time = fmax(survey->last_time, last);
}

void ks_trails_survey(const ks_scene *scene, ks_survey *survey) {
    for (size_t i = 0; i < scene->trail_sets.slots.count; i++) {
        const ks_trail_set *set = ks_slots_at(&scene->trail_sets, i);
        if (!set)
            continue;
        survey->info->trails += set->trail_count;
        if (set->desc.width_units == KS_UNITS_WORLD)
            survey->info->margin = fmax(survey->info->margin, ks_trail_set_widest(set) / 2);
        ks_survey own = {survey->info, box3_empty(), HUGE_VAL, -HUGE_VAL};
        if (set->source == KS_PATH_PUSHED) {
            ks_pushed_survey(set, &own);
        } else {
            own = (ks_survey){survey->info, set->bounds, set->first_time, set->last_time};
            survey->info->samples += set->samples;
            survey->info->spans += spans_held(set);
        }
        const double age = oldest_age(set, ks_trail_set_time(set, scene->time));
        const box3 drifted = ks_trail_set_drifted(set, own.bounds, age);
        survey->bounds = box3_union(survey->bounds, ks_trail_set_box_to_world(set, drifted));
        add_times(survey, &set->desc, own.first_time, own.last_time);
    }
}
