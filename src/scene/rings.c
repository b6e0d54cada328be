/* The rings of pushed trails, apart from pushing: making, resizing, breaking and cutting them. */
#include "scene/rings.h"

ks_result ks_pushed_build(ks_trail_set *set, ks_env *env, uint32_t slots) {
    set->source = set->desc.fed ? KS_PATH_FED : KS_PATH_PUSHED;
    set->trail_count = set->desc.count;
    set->ring = set->desc.capacity
                    ? set->desc.capacity
                    : KS_MIN(KS_MAX(slots, KS_FIRST_SLOTS), ks_trail_set_most_slots(set));
    if (set->desc.fed)
        return KS_OK;
    set->knot_count = (size_t)set->trail_count * set->ring;
    KS_TRY(ks_trail_set_afford_rings(set, env, 1));
    const size_t blocks = KS_DIV_UP(set->trail_count, KS_UPLOAD_ITEMS);
    set->knots = ks_alloc(env, set->knot_count, sizeof *set->knots);
    set->emitters = set->knots ? ks_alloc(env, set->trail_count, sizeof *set->emitters) : NULL;
    set->pushed_at = set->emitters ? ks_alloc(env, blocks, sizeof *set->pushed_at) : NULL;
    return set->pushed_at ? KS_OK : KS_ERROR_OUT_OF_MEMORY;
}

void ks_pushed_take_history(ks_trail_set *set, const ks_trail_set *old) {
    set->epoch = old->epoch;
    set->first_time = old->first_time;
    set->last_time = old->last_time;
    set->bounds = old->bounds;
    set->widest = old->widest;
    set->brightest = old->brightest;
    set->fastest = old->fastest;
    set->velocity_range = old->velocity_range;
    for (uint32_t trail = 0; trail < KS_MIN(set->trail_count, old->trail_count); trail++) {
        const ks_track from = ks_ring_at(old, trail);
        const uint32_t count = KS_MIN(from.count, set->ring);
        set->emitters[trail] = old->emitters[trail];
        /* In the same slots, its spans merge as they did. */
        set->emitters[trail].oldest = set->ring == old->ring ? (uint16_t)from.oldest : 0;
        set->emitters[trail].count = (uint16_t)count;
        const ks_track to = ks_ring_at(set, trail);
        for (uint32_t i = 0; i < count; i++) {
            const size_t source = ks_track_index(&from, from.count - count + i),
                         target = ks_track_index(&to, i);
            set->knots[target] = old->knots[source];
            if (old->colors)
                set->colors[target] = old->colors[source];
            if (old->shapes)
                set->shapes[target] = old->shapes[source];
            if (old->velocities)
                set->velocities[target] = old->velocities[source];
            if (old->data)
                set->data[target] = old->data[source];
        }
    }
}

ks_result ks_pushed_grow(ks_trail_set *set, ks_env *env, uint32_t slots) {
    ks_trail_set grown = {.desc = set->desc,
                          .serial = ks_next_serial(),
                          .lineage = set->lineage,
                          .warned_empty = set->warned_empty};
    ks_result result = ks_pushed_build(&grown, env, slots);
    if (result == KS_OK)
        result = ks_trail_set_add_attributes(&grown, env, ks_trail_set_attributes(set));
    if (result == KS_OK)
        ks_pushed_take_history(&grown, set);
    ks_trail_set_free(result == KS_OK ? set : &grown, env);
    if (result == KS_OK)
        *set = grown;
    return result;
}

void ks_rings_carry_frames(ks_trail_set *set, const struct ks_rules *rules, uint32_t trail) {
    const ks_track track = ks_ring_at(set, trail);
    const uint32_t changed = ks_carry_to_head(&track, *rules);
    set->emitters[trail].edits += KS_MAX(track.count - changed, KS_FRAME_KNOTS) - 1;
}

void ks_rings_note_change(ks_trail_set *set, uint32_t first, uint32_t count) {
    set->push_version++;
    for (uint32_t block = first / KS_UPLOAD_ITEMS; block * KS_UPLOAD_ITEMS < first + count; block++)
        set->pushed_at[block] = set->push_version;
}

ks_result ks_rings_check_range(const ks_trail_set *set, const ks_env *env, uint32_t first,
                               uint32_t count) {
    if (set->source == KS_PATH_FED)
        return KS_INVALID(env, "the set is fed from a device; use ks_renderer_feed and its flags");
    if (set->source != KS_PATH_PUSHED)
        return KS_INVALID(env, "the set has paths of its own, and takes no samples");
    if (first > set->trail_count || count > set->trail_count - first)
        return KS_INVALID(env, "%u trails from trail %u do not fit a set of %u", count, first,
                          set->trail_count);
    return KS_OK;
}

static ks_result change_each(ks_scene *scene, ks_trails trails, uint32_t first, uint32_t count,
                             void (*change)(ks_emitter *)) {
    KS_FIND(ks_trail_set, set, scene, trail_sets, trails.id, "set of trails");
    KS_TRY(ks_rings_check_range(set, &scene->env, first, count));
    ks_rings_note_change(set, first, count);
    for (uint32_t i = 0; i < count; i++)
        change(&set->emitters[first + i]);
    return KS_OK;
}

ks_result ks_trails_break(ks_scene *scene, ks_trails trails, uint32_t first, uint32_t count) {
    return change_each(scene, trails, first, count, ks_emitter_break);
}

ks_result ks_trails_clear(ks_scene *scene, ks_trails trails, uint32_t first, uint32_t count) {
    return change_each(scene, trails, first, count, ks_emitter_clear);
}

static void put_head(ks_trail_set *set, const struct ks_rules *rules, uint32_t trail,
                     const struct ks_sample *head) {
    const ks_track track = ks_ring_at(set, trail);
    float color[4] = {[3] = (float)head->alpha}, width = (float)head->width, side[3], velocity[3];
    const float data[] = {head->data.x, head->data.y, head->data.z, head->data.w};
    vec3_store_floats(head->color, color);
    vec3_store_floats(head->side, side);
    vec3_store_floats(head->velocity, velocity);
    set->knots[ks_track_index(&track, track.count - 1)] =
        ks_knot_pack(head->place, head->time, false);
    ks_track_put_attributes(
        &track, track.count - 1,
        (ks_attributes){color, &width, vec3_length(head->side) > 0 ? side : NULL, velocity, data});
    if (rules->flags & KS_RULE_FRAMED)
        ks_rings_carry_frames(set, rules, trail);
}

static void rewind_trail(ks_trail_set *set, const struct ks_rules *rules, uint32_t trail,
                         double time) {
    ks_emitter *emitter = &set->emitters[trail];
    const ks_track track = ks_anchored_ring_at(set, trail);
    const struct ks_rewind left = ks_rewind_ring(&track, *rules, ks_emitter_pen(emitter),
                                                 time - set->epoch - emitter->anchor_time);
    ks_emitter_put_pen(emitter, left.pen);
    emitter->last_time = fmin(emitter->last_time, time);
    emitter->edits += left.shortened || emitter->count != track.count;
    if (left.shortened)
        put_head(set, rules, trail, &left.head);
}

ks_result ks_trails_rewind(ks_scene *scene, ks_trails trails, uint32_t first, uint32_t count,
                           double time) {
    KS_FIND(ks_trail_set, set, scene, trail_sets, trails.id, "set of trails");
    KS_TRY(ks_rings_check_range(set, &scene->env, first, count));
    if (!ks_in_range(time))
        return KS_INVALID(&scene->env, "the time of a rewind is %g; it must be within %g", time,
                          KS_HUGE);
    ks_rings_note_change(set, first, count);
    const struct ks_rules rules = ks_trail_set_rules(set, set->ring);
    for (uint32_t i = 0; i < count; i++)
        rewind_trail(set, &rules, first + i, time);
    return KS_OK;
}

void ks_pushed_survey(const ks_trail_set *set, ks_survey *survey) {
    for (uint32_t trail = 0; trail < set->trail_count; trail++) {
        const ks_track track = ks_ring_at(set, trail);
        if (track.count == 0)
            continue;
        survey->first_time = KS_MIN(survey->first_time, set->epoch + ks_track_time(&track, 0));
        survey->last_time = KS_MAX(survey->last_time, set->emitters[trail].last_time);
        survey->info->samples += track.count;
        survey->info->spans += track.count - 1;
        for (uint32_t i = 0; i < track.count; i++)
            survey->bounds = box3_with(survey->bounds, ks_track_place(&track, i));
    }
}
