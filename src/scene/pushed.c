/* Trails whose samples the host pushes into rings. Old samples are never removed by age: the GPU
 * draws only the part of a ring that the time covers. */
#include "scene/rings.h"

enum {
    FRAME_KNOTS = 4 /* whose frames a new head can change: it alters the tangent before any pause */
};

void ks_samples_init(ks_samples *samples, size_t struct_size) {
    ks_struct_init(samples, struct_size, NULL);
}

static void reanchor(ks_trail_set *set, uint32_t trail, vec3 position, double time) {
    ks_emitter *emitter = &set->emitters[trail];
    const ks_emitter old = *emitter;
    float high, low;
    ks_split(time, &high, &low);
    emitter->anchor_time = (double)high + low;
    vec3_store_floats(position, emitter->anchor);
    emitter->edits += emitter->count;

    const vec3 shift = vec3_sub(vec3_load_floats(old.anchor), vec3_load_floats(emitter->anchor));
    const ks_track track = ks_track_at(set, trail);
    for (uint32_t i = track.count; ks_style_is_fitted(&set->desc) && i-- > 0;) {
        float *length = &set->shapes[ks_track_index(&track, i)].tile;
        const float oldest = set->shapes[ks_track_index(&track, 0)].tile;
        *length = copysignf(fabsf(*length) - fabsf(oldest), *length);
    }
    for (uint32_t i = 0; i < track.count; i++) {
        struct ks_knot *knot = &set->knots[ks_track_index(&track, i)];
        *knot = ks_knot_pack(vec3_add(vec3_load_floats(knot->offset), shift),
                             ks_with_break(knot->time, false) +
                                 (old.anchor_time - emitter->anchor_time),
                             ks_track_is_broken(&track, i));
    }
}

/* What is the same for every sample of a push. */
typedef struct push_rules {
    double time, clock; /* the second is from the set's epoch */
    double least_square, most_square, most_gap;
    double far_age, least_interval;
} push_rules;

static push_rules rules_of(const ks_trail_set *set, double time) {
    const ks_trails_desc *desc = &set->desc;
    return (push_rules){
        .time = time,
        .clock = time - set->epoch,
        /* Samples at one place will drift apart, and none may stand for another. */
        .least_square = ks_trail_set_drifts(set) ? -1 : desc->min_distance * desc->min_distance,
        .most_square = desc->max_jump > 0 ? desc->max_jump * desc->max_jump : HUGE_VAL,
        .most_gap = desc->max_gap > 0 ? desc->max_gap : HUGE_VAL,
        .far_age = KS_FAR_LIFETIMES * desc->lifetime,
        .least_interval = ks_trail_set_least_interval(set),
    };
}

/* Offsets are compared as they are stored, so that a repeated place is at no distance. */
static inline double square_distance(const struct ks_knot *a, const struct ks_knot *b) {
    const vec3 step = {a->offset[0] - b->offset[0], a->offset[1] - b->offset[1],
                       a->offset[2] - b->offset[2]};
    return vec3_dot(step, step);
}

static inline bool is_far_from_anchor(const push_rules *rules, uint32_t trail, vec3 offset,
                                      double age, double square_step) {
    const double square = vec3_dot(offset, offset);
    /* Blocks of trails take turns, which spreads the uploads over frames. */
    return (square > KS_FAR_UNITS * KS_FAR_UNITS &&
            square > KS_FAR_STEPS * KS_FAR_STEPS * square_step) ||
           (age > rules->far_age &&
            age > rules->far_age * (1 + trail / KS_UPLOAD_ITEMS % 256 / 256.0));
}

/* Whether a new side vector moves the ribbon's edge by more than the least distance from a knot's.
 */
static bool swings(const ks_trail_set *set, size_t index, const float side[3]) {
    const uint32_t old = set->shapes[index].given_side, own = ks_side_pack(vec3_load_floats(side));
    return set->desc.facing == KS_FACING_FIXED &&
           (!old || vec3_distance(ks_side_unpack(old), ks_side_unpack(own)) * set->desc.width / 2 >
                        set->desc.min_distance);
}

static inline void push_one(ks_trail_set *set, const push_rules *rules, uint32_t trail,
                            vec3 position, const float *side) {
    ks_emitter *emitter = &set->emitters[trail];
    struct ks_knot *slots = &set->knots[trail];
    const size_t stride = set->trail_count;
    const uint32_t ring = set->ring, count = emitter->count, end = emitter->oldest + count;
    uint32_t slot = end >= ring ? end - ring : end; /* the one after the newest */
    const uint32_t newest = (slot ? slot : ring) - 1;

    vec3 offset = vec3_sub(position, vec3_load_floats(emitter->anchor));
    const struct ks_knot knot = ks_knot_pack(offset, 0, false);
    const double step = count ? square_distance(&slots[newest * stride], &knot) : 0;
    const bool broken = count == 0 || emitter->broken || step > rules->most_square ||
                        rules->time - emitter->last_time > rules->most_gap;
    const size_t before = ((newest ? newest : ring) - 1) * stride + trail;
    const bool near = !broken && step <= rules->least_square &&
                      !(side && swings(set, newest * stride + trail, side));
    const bool replaces = (near && emitter->provisional) || (emitter->early && !broken);
    emitter->early = rules->least_interval > 0 && !broken &&
                     rules->clock - emitter->anchor_time -
                             set->knots[replaces ? before : newest * stride + trail].time <
                         rules->least_interval * (1 - emitter->brevity);
    emitter->provisional =
        replaces ? square_distance(&set->knots[before], &knot) <= rules->least_square &&
                       !(side && swings(set, before, side))
                 : near;
    emitter->broken = false;
    emitter->last_time = rules->time;
    if (count == 0 || is_far_from_anchor(rules, trail, offset, rules->clock - emitter->anchor_time,
                                         broken ? 0 : step)) {
        reanchor(set, trail, position, rules->clock);
        offset = vec3_sub(position, vec3_load_floats(emitter->anchor));
    }

    if (replaces)
        slot = newest;
    else if (count < ring)
        emitter->count++;
    else
        emitter->oldest = (uint16_t)(slot + 1 < ring ? slot + 1 : 0);
    slots[slot * stride] = ks_knot_pack(offset, rules->clock - emitter->anchor_time, broken);
    emitter->edits++;
}

static void push_attributes(ks_trail_set *set, uint32_t trail, ks_attributes attributes) {
    const ks_track track = ks_track_at(set, trail);
    ks_track_put_attributes(&track, track.count - 1, attributes);
    ks_trail_set_note_attributes(set, attributes);
    if (!ks_style_needs_frames(&set->desc))
        return;
    if (track.count == 1) {
        struct ks_shape *shape = &set->shapes[ks_track_index(&track, 0)];
        shape->frame_side = 0;
        shape->tile = 0;
    }
    const uint32_t changed =
        ks_track_carry_frames(&track, KS_MAX(track.count, FRAME_KNOTS) - FRAME_KNOTS);
    set->emitters[trail].edits += KS_MAX(track.count - changed, FRAME_KNOTS) - 1;
}

static const void *strided(const void *array, size_t stride, size_t packed, size_t index) {
    return array ? (const char *)array + index * (stride ? stride : packed) : NULL;
}

static uint8_t flags_of(const ks_samples *s, uint32_t i) {
    return s->flags ? *(const uint8_t *)strided(s->flags, s->flag_stride, 1, i) : 0;
}

static const float *offset_of(const ks_samples *s, uint32_t i) {
    return strided(s->positions, s->position_stride, 3 * sizeof(float), i);
}

static vec3 position_of(const ks_samples *s, uint32_t i) {
    return vec3_add(vec3_load(s->origin), vec3_load_floats(offset_of(s, i)));
}

static ks_attributes attributes_of(const ks_samples *s, uint32_t i) {
    return (ks_attributes){
        .color = strided(s->colors, s->color_stride, 4 * sizeof(float), i),
        .width = strided(s->widths, s->width_stride, sizeof(float), i),
        .side = strided(s->sides, s->side_stride, 3 * sizeof(float), i),
        .velocity = strided(s->velocities, s->velocity_stride, 3 * sizeof(float), i),
    };
}

static const float *lifetime_of(const ks_samples *s, uint32_t i) {
    return strided(s->lifetimes, s->lifetime_stride, sizeof(float), i);
}

/* The box around the samples that are not skipped. Gives whether all of those are in range. */
static bool measure_samples(const ks_samples *s, box3 *bounds) {
    float low[3] = {HUGE_VALF, HUGE_VALF, HUGE_VALF},
          high[3] = {-HUGE_VALF, -HUGE_VALF, -HUGE_VALF};
    bool any_nan = false;
    for (uint32_t i = 0; i < s->count; i++) {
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
    if (!ks_in_range(time))
        return KS_INVALID(env, "the time of a push is %g; it must be within %g", time, KS_HUGE);
    if (!vec3_in_range(vec3_load(s->origin)))
        return KS_INVALID(env, "ks_samples: the origin must be finite, and within %g", KS_HUGE);
    if (s->count && !s->positions)
        return KS_INVALID(env, "ks_samples: positions is null");
    if ((s->position_stride | s->color_stride | s->width_stride | s->side_stride |
         s->velocity_stride | s->lifetime_stride) %
        sizeof(float))
        return KS_INVALID(env, "ks_samples: the strides of floats must be multiples of 4");

    const bool has_attributes = ks_attribute_kinds(attributes_of(s, 0)) || s->lifetimes;
    if (measure_samples(s, bounds) && !has_attributes && time >= set->last_time)
        return KS_OK;
    for (uint32_t i = 0; i < s->count; i++) {
        if (flags_of(s, i) & KS_SAMPLE_SKIP)
            continue;
        const uint32_t trail = s->first + i;
        const char *fault = has_attributes ? ks_attributes_fault(attributes_of(s, i)) : NULL;
        if (!vec3_in_range(position_of(s, i)))
            fault = "its position must be finite, and within 1e12";
        if (s->lifetimes && !(*lifetime_of(s, i) > 0 && *lifetime_of(s, i) <= 1))
            fault = "its lifetime must be above 0, and at most 1";
        if (fault)
            return KS_INVALID(env, "the sample for trail %u: %s", trail, fault);
        if (time < set->emitters[trail].last_time && set->emitters[trail].count &&
            !(flags_of(s, i) & KS_SAMPLE_CLEAR))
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

/* For a trail that has just lost a sample. Each push looks at one, since most are alike. */
static void warn_if_cut_short(ks_trail_set *set, const ks_env *env, uint32_t trail) {
    const ks_track track = ks_track_at(set, trail);
    if (set->warned || track.count < track.ring)
        return;
    const double held = ks_track_time(&track, track.count - 1) - ks_track_time(&track, 0);
    const double lifetime = set->desc.lifetime * (1 - set->emitters[trail].brevity);
    set->warned = held < 0.99 * lifetime;
    if (set->warned)
        ks_log(env, KS_LOG_WARNING,
               "a capacity of %u holds %.3g s of trail %u, whose lifetime is %.3g s; raise it, or "
               "set hold_lifetime",
               set->ring, held, trail, lifetime);
}

ks_result ks_trails_push(ks_scene *scene, ks_trails trails, double time,
                         const ks_samples *samples) {
    KS_FIND(ks_trail_set, set, scene, trail_sets, trails.id, "set of trails");
    ks_samples s = {.struct_size = sizeof s};
    KS_TRY(ks_struct_read(&scene->env, "ks_samples", samples, &s));
    box3 bounds;
    KS_TRY(check_samples(set, &scene->env, time, &s, &bounds));
    KS_TRY(ks_trail_set_add_attributes(set, &scene->env, ks_attribute_kinds(attributes_of(&s, 0))));
    if (set->last_time == -HUGE_VAL)
        set->epoch = time;
    set->first_time = KS_MIN(set->first_time, time);
    set->last_time = KS_MAX(set->last_time, time);
    set->bounds = box3_union(set->bounds, bounds);
    ks_rings_note_change(set, s.first, s.count);

    const push_rules rules = rules_of(set, time);
    const bool has_attributes = set->colors || set->shapes || set->velocities;
    const uint32_t watched = s.count ? s.first + (uint32_t)(set->push_version % s.count) : 0;
    const uint32_t oldest = s.count ? set->emitters[watched].oldest : 0;
    for (uint32_t i = 0; i < s.count; i++) {
        ks_emitter *emitter = &set->emitters[s.first + i];
        const uint8_t flags = flags_of(&s, i);
        if (flags & KS_SAMPLE_CLEAR)
            ks_emitter_clear(emitter);
        if (flags & KS_SAMPLE_BREAK)
            ks_emitter_break(emitter);
        if (flags & KS_SAMPLE_SKIP)
            continue;
        if (s.lifetimes)
            set_lifetime(emitter, *lifetime_of(&s, i));
        push_one(set, &rules, s.first + i, position_of(&s, i), attributes_of(&s, i).side);
        if (has_attributes)
            push_attributes(set, s.first + i, attributes_of(&s, i));
    }
    if (s.count && set->emitters[watched].oldest != oldest)
        warn_if_cut_short(set, &scene->env, watched);
    return KS_OK;
}
