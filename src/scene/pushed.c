/* Trails whose samples the host pushes into rings, by the rules of shared/pushing.h. Old samples
 * are never removed by age: the GPU draws only the part of a ring that the time covers. */
#include "scene/rings.h"

void ks_samples_init(ks_samples *samples, size_t struct_size) {
    ks_struct_init(samples, struct_size, NULL);
}

KS_COLD static void reanchor(ks_trail_set *set, struct ks_rules rules, uint32_t trail,
                             vec3 position, double time) {
    ks_emitter *emitter = &set->emitters[trail];
    const ks_emitter old = *emitter;
    float high, low;
    ks_split(time, &high, &low);
    emitter->anchor_time = (double)high + low;
    vec3_store_floats(position, emitter->anchor);
    emitter->edits += emitter->count;

    const vec3 shift = vec3_sub(vec3_load_floats(old.anchor), vec3_load_floats(emitter->anchor));
    const ks_track track = ks_ring_at(set, trail);
    ks_restart_lengths(&track, rules);
    for (uint32_t i = 0; i < track.count; i++) {
        struct ks_knot *knot = &set->knots[ks_track_index(&track, i)];
        *knot = ks_knot_pack(vec3_add(vec3_load_floats(knot->offset), shift),
                             ks_with_break(knot->time, false) +
                                 (old.anchor_time - emitter->anchor_time),
                             ks_track_is_broken(&track, i));
    }
}

static inline struct ks_knot knot_at(const ks_emitter *emitter, vec3 position, double time) {
    return ks_knot_pack(vec3_sub(position, vec3_load_floats(emitter->anchor)),
                        time - emitter->anchor_time, false);
}

/* It is rounded as it will be stored, so that a repeated value is at no distance. */
static inline struct ks_sample sample_of(struct ks_knot knot, ks_attributes given) {
    struct ks_sample own = ks_plain_sample(vec3_load_floats(knot.offset), knot.time);
    if (given.color) {
        own.color = vec3_load_floats(given.color);
        own.alpha = given.color[3];
    }
    if (given.width)
        own.width = *given.width;
    if (given.side)
        own.side = ks_side_unpack(ks_side_pack(vec3_load_floats(given.side)));
    if (given.data)
        memcpy(&own.data, given.data, sizeof own.data);
    if (given.velocity)
        own.velocity = vec3_load_floats(given.velocity);
    return own;
}

/* `time` is from the set's epoch. */
static inline void push_one(ks_trail_set *set, const struct ks_rules *rules, uint32_t trail,
                            vec3 position, double time, ks_attributes attributes) {
    ks_emitter *emitter = &set->emitters[trail];
    ks_track track = ks_anchored_ring_at(set, trail);
    struct ks_knot knot = knot_at(emitter, position, time);
    const struct ks_push push =
        ks_push_sample(&track, *rules, ks_emitter_pen(emitter), sample_of(knot, attributes), trail);
    if (push.far) {
        reanchor(set, *rules, trail, position, time);
        knot = knot_at(emitter, position, time);
    }
    knot.time = ks_with_break(knot.time, push.broken);
    ks_emitter_put_pen(emitter, push.pen);
    track.oldest = push.pen.oldest;
    set->knots[ks_track_index(&track, push.pen.count - 1)] = knot;
    emitter->edits++;
}

static void push_attributes(ks_trail_set *set, const struct ks_rules *rules, uint32_t trail,
                            ks_attributes attributes) {
    const ks_track track = ks_ring_at(set, trail);
    ks_track_put_attributes(&track, track.count - 1, attributes);
    ks_trail_set_note_attributes(set, attributes);
    if ((rules->flags & (KS_RULE_FRAMED | KS_RULE_POINTS)) == KS_RULE_FRAMED)
        ks_rings_carry_frames(set, rules, trail);
}

static const void *strided(const void *array, size_t stride, size_t packed, size_t index) {
    return array ? (const char *)array + index * (stride ? stride : packed) : NULL;
}

static size_t item_count(const ks_samples *s) {
    return (size_t)s->count * KS_MAX(s->point_count, 1u);
}

static uint8_t flags_of(const ks_samples *s, size_t i) {
    return s->flags ? *(const uint8_t *)strided(s->flags, s->flag_stride, 1, i) : 0;
}

static const float *offset_of(const ks_samples *s, size_t i) {
    return strided(s->positions, s->position_stride, 3 * sizeof(float), i);
}

static vec3 position_of(const ks_samples *s, size_t i) {
    return vec3_add(vec3_load(s->origin), vec3_load_floats(offset_of(s, i)));
}

static ks_attributes attributes_of(const ks_samples *s, size_t i) {
    return (ks_attributes){
        .color = strided(s->colors, s->color_stride, 4 * sizeof(float), i),
        .width = strided(s->widths, s->width_stride, sizeof(float), i),
        .side = strided(s->sides, s->side_stride, 3 * sizeof(float), i),
        .velocity = strided(s->velocities, s->velocity_stride, 3 * sizeof(float), i),
        .data = strided(s->data, s->data_stride, 4 * sizeof(float), i),
    };
}

static const float *lifetime_of(const ks_samples *s, size_t i) {
    return strided(s->lifetimes, s->lifetime_stride, sizeof(float), i);
}

/* The box around the samples that are not skipped. Gives whether all of those are in range. */
static bool measure_samples(const ks_samples *s, box3 *bounds) {
    float low[3] = {HUGE_VALF, HUGE_VALF, HUGE_VALF},
          high[3] = {-HUGE_VALF, -HUGE_VALF, -HUGE_VALF};
    bool any_nan = false;
    for (size_t i = 0, count = item_count(s); i < count; i++) {
        if (flags_of(s, i) & KS_SAMPLE_SKIP)
            continue;
        const float *offset = offset_of(s, i);
        for (int k = 0; k < 3; k++) {
            low[k] = KS_MIN(low[k], offset[k]);
            high[k] = KS_MAX(high[k], offset[k]);
        }
        any_nan |= isnan(offset[0] + offset[1] + offset[2]) != 0;
    }
    *bounds = (box3){vec3_add(vec3_load(s->origin), vec3_load_floats(low)),
                     vec3_add(vec3_load(s->origin), vec3_load_floats(high))};
    return !any_nan && vec3_in_range(bounds->low) && vec3_in_range(bounds->high);
}

static ks_result check_samples(const ks_trail_set *set, const ks_env *env, double time,
                               const ks_samples *s, box3 *bounds) {
    KS_TRY(ks_rings_check_range(set, env, s->first, s->count));
    KS_TRY(ks_trail_set_check_points(set, env, s->point_count));
    if (!ks_in_range(time))
        return KS_INVALID(env, "the time of a push is %g; it must be within %g", time, KS_HUGE);
    if (!vec3_in_range(vec3_load(s->origin)))
        return KS_INVALID(env, "ks_samples: the origin must be finite, and within %g", KS_HUGE);
    if (s->count && !s->positions)
        return KS_INVALID(env, "ks_samples: positions is null");
    if ((s->position_stride | s->color_stride | s->width_stride | s->side_stride |
         s->velocity_stride | s->lifetime_stride | s->data_stride) %
        sizeof(float))
        return KS_INVALID(env, "ks_samples: the strides of floats must be multiples of 4");

    const bool has_attributes = ks_attribute_kinds(attributes_of(s, 0)) || s->lifetimes;
    if (measure_samples(s, bounds) && !has_attributes && time >= set->last_time)
        return KS_OK;
    for (size_t i = 0, count = item_count(s); i < count; i++) {
        if (flags_of(s, i) & KS_SAMPLE_SKIP)
            continue;
        const uint32_t trail = s->first + (uint32_t)(s->point_count ? i / s->point_count : i);
        const char *fault = has_attributes ? ks_attributes_fault(attributes_of(s, i)) : NULL;
        if (!vec3_in_range(position_of(s, i)))
            fault = "its position must be finite, and within 1e12";
        if (s->lifetimes && !(*lifetime_of(s, i) > 0 && *lifetime_of(s, i) <= 1))
            fault = "its lifetime must be above 0, and at most 1";
        if (fault)
            return KS_INVALID(env, "the sample for trail %u: %s", trail, fault);
        if (time < set->emitters[trail].last_time && set->emitters[trail].count &&
            !(flags_of(s, i) & KS_SAMPLE_CLEAR) && !s->point_count)
            return KS_INVALID(env, "time runs backward on trail %u: %.17g follows %.17g", trail,
                              time, set->emitters[trail].last_time);
    }
    return KS_OK;
}

/* It goes to the device with the anchor, and so with the whole ring. */
static void set_lifetime(ks_emitter *emitter, float share) {
    const float brevity = 1 - fmaxf(share, KS_LEAST_LIFETIME);
    emitter->edits += emitter->brevity != brevity ? emitter->count : 0;
    emitter->brevity = brevity;
}

static inline bool is_crowded(const ks_trail_set *set, uint32_t trail, double time,
                              double lifetimes) {
    const ks_track track = ks_ring_at(set, trail);
    return ks_is_crowded(&track, track.ring, time - set->epoch,
                         lifetimes * set->desc.lifetime * (1 - track.emitter->brevity));
}

/* Before anything changes, so that a failure leaves all as it was. */
static ks_result make_room(ks_trail_set *set, ks_env *env, double time, const ks_samples *s) {
    if (s->point_count > set->ring)
        return ks_pushed_grow(set, env, KS_MAX(s->point_count, 2 * set->ring));
    const uint32_t count =
        set->ring < ks_trail_set_most_slots(set) && !s->point_count ? s->count : 0;
    for (uint32_t i = 0; i < count; i++)
        if (!(flags_of(s, i) & (KS_SAMPLE_SKIP | KS_SAMPLE_CLEAR)) &&
            is_crowded(set, s->first + i, time, KS_KEPT_LIFETIMES))
            return ks_pushed_grow(set, env, 2 * set->ring);
    return KS_OK;
}

static void push_all(ks_trail_set *set, const struct ks_rules *rules, double time,
                     const ks_samples *s) {
    const bool has_attributes = rules->flags & KS_RULE_ATTRIBUTES;
    const double clock = time - set->epoch;
    for (uint32_t i = 0; i < s->count; i++) {
        ks_emitter *emitter = &set->emitters[s->first + i];
        const uint8_t flags = flags_of(s, i);
        if (flags & KS_SAMPLE_CLEAR)
            ks_emitter_clear(emitter);
        if (flags & KS_SAMPLE_BREAK)
            ks_emitter_break(emitter);
        if (flags & KS_SAMPLE_SKIP)
            continue;
        if (s->lifetimes)
            set_lifetime(emitter, *lifetime_of(s, i));
        const ks_attributes attributes = has_attributes ? attributes_of(s, i) : (ks_attributes){0};
        push_one(set, rules, s->first + i, position_of(s, i), clock, attributes);
        emitter->last_time = time;
        if (has_attributes)
            push_attributes(set, rules, s->first + i, attributes);
    }
}

static void replace_trail(ks_trail_set *set, const struct ks_rules *rules, double time,
                          const ks_samples *s, uint32_t number) {
    const uint32_t trail = s->first + number;
    const size_t first = (size_t)number * s->point_count, end = first + s->point_count;
    ks_emitter *emitter = &set->emitters[trail];
    uint32_t given = 0;
    ks_emitter_clear(emitter);
    for (size_t i = first; i < end; i++)
        if (!(flags_of(s, i) & KS_SAMPLE_SKIP)) {
            given++;
            set_lifetime(emitter, s->lifetimes ? *lifetime_of(s, i) : 1);
        }
    for (size_t i = first; i < end; i++) {
        emitter->ended |= (flags_of(s, i) & KS_SAMPLE_BREAK) != 0;
        if (flags_of(s, i) & KS_SAMPLE_SKIP)
            continue;
        const double age = ks_age_of_point(*rules, ks_emitter_pen(emitter), given);
        push_one(set, rules, trail, position_of(s, i), time - age - set->epoch,
                 attributes_of(s, i));
        if (rules->flags & KS_RULE_ATTRIBUTES)
            push_attributes(set, rules, trail, attributes_of(s, i));
    }
    emitter->last_time = time;
    const ks_track track = ks_ring_at(set, trail);
    if (given && rules->flags & KS_RULE_FRAMED) {
        ks_start_frames(&track, 0);
        ks_carry_frames(&track, *rules, 0, given - 1);
    }
}

static void replace_all(ks_trail_set *set, double time, const ks_samples *s) {
    const struct ks_rules rules = ks_rules_for_points(ks_trail_set_rules(set, set->ring));
    for (uint32_t i = 0; i < s->count; i++)
        replace_trail(set, &rules, time, s, i);
}

/* Most pushes in a crowd have only places, and this lets the compiler drop all the rest. */
KS_FLATTEN static void push_places(ks_trail_set *set, struct ks_rules rules, double time,
                                   ks_samples s) {
    if (rules.flags & KS_RULE_DRIFTS) {
        rules.flags = KS_RULE_DRIFTS;
        push_all(set, &rules, time, &s);
    } else if (rules.pace > 0) {
        rules.flags = 0;
        push_all(set, &rules, time, &s);
    } else {
        rules.flags = 0;
        rules.pace = 0;
        push_all(set, &rules, time, &s);
    }
}

/* Each push watches one trail, since most are alike. */
static void push_and_watch(ks_trail_set *set, const ks_env *env, double time, const ks_samples *s) {
    const struct ks_rules rules = ks_trail_set_rules(set, set->ring);
    const uint32_t watched = s->first + (uint32_t)(set->push_version % s->count);
    const uint32_t oldest = set->emitters[watched].oldest;
    const bool crowded = rules.pace == 0 && is_crowded(set, watched, time, KS_SHORT_LIFETIMES);
    if (rules.flags & KS_RULE_ATTRIBUTES)
        push_all(set, &rules, time, s);
    else
        push_places(set, rules, time, *s);
    if (crowded && !set->warned_short && set->emitters[watched].count == set->ring &&
        set->emitters[watched].oldest != oldest) {
        ks_warn_cut_short(env, set->ring, set->desc.lifetime);
        set->warned_short = true;
    }
}

ks_result ks_trails_push(ks_scene *scene, ks_trails trails, double time,
                         const ks_samples *samples) {
    KS_FIND(ks_trail_set, set, scene, trail_sets, trails.id, "set of trails");
    ks_env *env = &scene->env;
    ks_samples s = {.struct_size = sizeof s};
    KS_TRY(ks_struct_read(env, "ks_samples", samples, &s));
    box3 bounds;
    KS_TRY(check_samples(set, env, time, &s, &bounds));
    const bool is_first = set->last_time == -HUGE_VAL;
    if (s.count == 0) {
        if (is_first && s.positions && !set->warned_empty)
            ks_log(env, KS_LOG_WARNING, "ks_samples: count is 0, so the set has no samples yet");
        set->warned_empty |= s.positions != NULL;
        return KS_OK;
    }
    KS_TRY(ks_trail_set_add_attributes(set, env, ks_attribute_kinds(attributes_of(&s, 0))));
    KS_TRY(make_room(set, env, time, &s));
    if (is_first)
        set->epoch = time;
    set->first_time = KS_MIN(set->first_time, time - (s.point_count ? set->desc.lifetime : 0));
    set->last_time = KS_MAX(set->last_time, time);
    set->bounds = box3_union(set->bounds, bounds);
    ks_rings_note_change(set, s.first, s.count);
    if (s.point_count)
        replace_all(set, time, &s);
    else
        push_and_watch(set, env, time, &s);
    return KS_OK;
}
