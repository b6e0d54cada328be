/* Trails whose samples the host pushes into rings. Old samples are never removed by age: the GPU
 * draws only the part of a ring that the time covers. */
#include "scene/track.h"

/* A ring is anchored anew when its offsets would lose precision: beyond this many units and steps
 * from the anchor, or between one and two times this many lifetimes. */
#define FAR_UNITS 1024.0
#define FAR_STEPS 4096.0
#define FAR_LIFETIMES 256.0

enum {
    FRAME_KNOTS = 4 /* whose frames a new head can change: it alters the tangent before any pause */
};

void ks_samples_init(ks_samples *samples, size_t struct_size) {
    ks_struct_init(samples, struct_size, NULL);
}

ks_result ks_pushed_build(ks_trail_set *set, ks_env *env) {
    set->source = KS_PATH_PUSHED;
    set->trail_count = set->desc.count;
    set->ring = set->desc.capacity;
    set->knot_count = (size_t)set->trail_count * set->ring;
    KS_TRY(ks_trail_set_afford_rings(set, env, 1));
    const size_t blocks = KS_DIV_UP(set->trail_count, KS_UPLOAD_ITEMS);
    set->knots = ks_alloc(env, set->knot_count, sizeof *set->knots);
    set->emitters = set->knots ? ks_alloc(env, set->trail_count, sizeof *set->emitters) : NULL;
    set->pushed_at = set->emitters ? ks_alloc(env, blocks, sizeof *set->pushed_at) : NULL;
    return set->pushed_at ? KS_OK : KS_ERROR_OUT_OF_MEMORY;
}

static void note_change(ks_trail_set *set, uint32_t first, uint32_t count) {
    set->push_version++;
    for (uint32_t block = first / KS_UPLOAD_ITEMS; block * KS_UPLOAD_ITEMS < first + count; block++)
        set->pushed_at[block] = set->push_version;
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
    double far_age;
} push_rules;

static push_rules rules_of(const ks_trail_set *set, double time) {
    const ks_trails_desc *desc = &set->desc;
    return (push_rules){
        .time = time,
        .clock = time - set->epoch,
        .least_square = desc->min_distance * desc->min_distance,
        .most_square = desc->max_jump > 0 ? desc->max_jump * desc->max_jump : HUGE_VAL,
        .most_gap = desc->max_gap > 0 ? desc->max_gap : HUGE_VAL,
        .far_age = FAR_LIFETIMES * desc->lifetime,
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
    return (square > FAR_UNITS * FAR_UNITS && square > FAR_STEPS * FAR_STEPS * square_step) ||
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
    const bool replaces = near && emitter->provisional;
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
    };
}

static ks_result check_range(const ks_trail_set *set, const ks_env *env, uint32_t first,
                             uint32_t count) {
    if (set->source != KS_PATH_PUSHED)
        return KS_INVALID(env, "the set has paths of its own, and takes no samples");
    if (first > set->trail_count || count > set->trail_count - first)
        return KS_INVALID(env, "%u trails from trail %u do not fit a set of %u", count, first,
                          set->trail_count);
    return KS_OK;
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
    KS_TRY(check_range(set, env, s->first, s->count));
    if (!ks_in_range(time))
        return KS_INVALID(env, "the time of a push is %g; it must be within %g", time, KS_HUGE);
    if (!vec3_in_range(vec3_load(s->origin)))
        return KS_INVALID(env, "ks_samples: the origin must be finite, and within %g", KS_HUGE);
    if (s->count && !s->positions)
        return KS_INVALID(env, "ks_samples: positions is null");
    if ((s->position_stride | s->color_stride | s->width_stride | s->side_stride) % sizeof(float))
        return KS_INVALID(env, "ks_samples: the strides of floats must be multiples of 4");

    const bool has_attributes = s->colors || s->widths || s->sides;
    if (measure_samples(s, bounds) && !has_attributes && time >= set->last_time)
        return KS_OK;
    for (uint32_t i = 0; i < s->count; i++) {
        if (flags_of(s, i) & KS_SAMPLE_SKIP)
            continue;
        const uint32_t trail = s->first + i;
        const char *fault = has_attributes ? ks_attributes_fault(attributes_of(s, i)) : NULL;
        if (!vec3_in_range(position_of(s, i)))
            fault = "its position must be finite, and within 1e12";
        if (fault)
            return KS_INVALID(env, "the sample for trail %u: %s", trail, fault);
        if (time < set->emitters[trail].last_time && set->emitters[trail].count)
            return KS_INVALID(env, "time runs backward on trail %u: %.17g follows %.17g", trail,
                              time, set->emitters[trail].last_time);
    }
    return KS_OK;
}

ks_result ks_trails_push(ks_scene *scene, ks_trails trails, double time,
                         const ks_samples *samples) {
    KS_FIND(ks_trail_set, set, scene, trail_sets, trails.id, "set of trails");
    ks_samples s = {.struct_size = sizeof s};
    KS_TRY(ks_struct_read(&scene->env, "ks_samples", samples, &s));
    box3 bounds;
    KS_TRY(check_samples(set, &scene->env, time, &s, &bounds));
    KS_TRY(ks_trail_set_add_attributes(set, &scene->env, s.colors, s.widths || s.sides));
    if (set->last_time == -HUGE_VAL)
        set->epoch = time;
    set->first_time = KS_MIN(set->first_time, time);
    set->last_time = KS_MAX(set->last_time, time);
    set->bounds = box3_union(set->bounds, bounds);
    note_change(set, s.first, s.count);

    const push_rules rules = rules_of(set, time);
    const bool has_attributes = set->colors || set->shapes;
    for (uint32_t i = 0; i < s.count; i++) {
        const uint8_t flags = flags_of(&s, i);
        if (flags & KS_SAMPLE_BREAK)
            set->emitters[s.first + i].broken = true;
        if (flags & KS_SAMPLE_SKIP)
            continue;
        push_one(set, &rules, s.first + i, position_of(&s, i), attributes_of(&s, i).side);
        if (has_attributes)
            push_attributes(set, s.first + i, attributes_of(&s, i));
    }
    return KS_OK;
}

ks_result ks_trails_break(ks_scene *scene, ks_trails trails, uint32_t first, uint32_t count) {
    KS_FIND(ks_trail_set, set, scene, trail_sets, trails.id, "set of trails");
    KS_TRY(check_range(set, &scene->env, first, count));
    for (uint32_t i = 0; i < count; i++)
        set->emitters[first + i].broken = true;
    return KS_OK;
}

ks_result ks_trails_clear(ks_scene *scene, ks_trails trails, uint32_t first, uint32_t count) {
    KS_FIND(ks_trail_set, set, scene, trail_sets, trails.id, "set of trails");
    KS_TRY(check_range(set, &scene->env, first, count));
    note_change(set, first, count);
    for (ks_emitter *emitter = &set->emitters[first]; count-- > 0; emitter++)
        *emitter = (ks_emitter){.edits = emitter->edits + 1};
    return KS_OK;
}

void ks_pushed_survey(const ks_trail_set *set, ks_survey *survey) {
    for (uint32_t trail = 0; trail < set->trail_count; trail++) {
        const ks_track track = ks_track_at(set, trail);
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
